package e2e

import (
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/fakediscord"
)

func TestAThreadIsArchivedWhenDoneAndReopenedWhenNeeded(t *testing.T) {
	on(t, []platform{onDiscord}, func(t *testing.T, s *site) {
		archived := func() bool {
			p, _ := s.ever().post(opening)
			return p.Archived
		}
		ana := s.studying()
		ana.say(firstTurn)
		if archived() {
			t.Error("the thread is archived in the middle of the dialogue")
		}
		if s.service.(*fakediscord.Server).Requests(fakediscord.Typing) == 0 {
			t.Error("the bot showed no typing sign")
		}
		ana.say(secondTurn).says("80")
		if !archived() {
			t.Error("the thread is open after the grade")
		}
		ana.say("report").says("harder case")
		if archived() {
			t.Error("the thread is archived under its answer")
		}
	})
}

func TestWhatAClosedDMRefusesIsShownAtTheNextCommand(t *testing.T) {
	remedy := map[string]string{"slack": "workspace admin", "discord": "Privacy Settings"}
	on(t, services, func(_ *testing.T, s *site) {
		s.createCourse()
		ben := s.person("ben")
		s.service.CloseDMs(ben.name)
		s.during(func() { s.teacher().do("admin staff add @ben") }).to(ben).isSilent()
		ben.do("list").says("You are now on the staff", remedy[s.name])
		ben.do("list").lacks("You are now on the staff")
	})
}

// On Slack a dialogue is in the DM; on Discord it is a thread of the channel.
func TestADialogueThatCannotBeOpenedSaysWhy(t *testing.T) {
	remedy := map[string]string{"slack": "workspace admin", "discord": "Create Private Threads"}
	on(t, services, func(_ *testing.T, s *site) {
		s.createCourse()
		s.service.CloseDMs("ana")
		s.service.Forbid(general)
		s.person("ana").do("start week1").says(remedy[s.name])
	})
}

func TestStaffHearOfAChannelThatRefusesPosts(t *testing.T) {
	remedy := map[string]string{"slack": "posting permissions", "discord": "Edit Channel > Permissions"}
	on(t, services, func(_ *testing.T, s *site) {
		s.service.Forbid(general)
		s.createCourse().says("#general", remedy[s.name])
		s.ever().in(general).isSilent()
	})
}

func TestADialogueOutlivesItsThread(t *testing.T) {
	on(t, []platform{onDiscord}, func(_ *testing.T, s *site) {
		ana := s.studying()
		ana.say(firstTurn)
		s.service.DeleteConversation(ana.name)
		ana.do("resume").says(answerTo(1))
		ana.say(secondTurn).says(answerTo(2))
		s.expect("week1", ana, fields{"status": "Completed", "attempt": "1", "turns": "2"})
	})
}

func TestAGradeFindsAStudentWhoseThreadIsGone(t *testing.T) {
	on(t, []platform{onDiscord}, func(_ *testing.T, s *site) {
		ana := s.studying()
		ana.say(firstTurn)
		s.service.DeleteConversation(ana.name)
		s.wait(4 * time.Hour).to(ana).says("Completed (partial)")
	})
}

func TestALiveBoardIsEditedAndPostedAnewIfDeleted(t *testing.T) {
	on(t, services, func(t *testing.T, s *site) {
		s.createCourse()
		enter := func(name fakechat.Person) {
			s.person(name).do("submit 1", rest("program", wallFollower))
			s.pass(time.Minute)
		}
		enter("ana")
		posts := s.during(func() { s.teacher().do("admin post practice live") }).in(general)
		_, first := posts.post("ana")
		enter("ben")
		if board, index := posts.post("ben"); index != first || board.Edits != 1 {
			t.Errorf("ben is in post %d after %d edits, want post %d after one", index, board.Edits, first)
		}
		s.service.DeletePost(first)
		enter("cyrus")
		_, second := posts.post("cyrus")
		enter("delia")
		if _, index := posts.post("delia"); second == first || index != second {
			t.Errorf("the board was post %d, then %d, then %d", first, second, index)
		}
	})
}
