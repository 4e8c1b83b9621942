package accounts_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/internal/app/scripted"
)

const (
	clubFile = `
title: The club
templates: [{id: bus, title: The bus, type: socratic, scenario: "Which route stays?", time_limit: 15m}]
assignments: [{id: week1, template: bus, closes: 2027-01-11 11:59, attempts: 1}]
contests: [{id: cup, challenges: 1, cases: 4, entries: 2, closes: 2027-01-11 11:59}]`
	untilClosed = 3*time.Hour + course.Grace

	first  = "The night bus should stay, for the cleaners."
	second = "The children's families can share their cars."
	idle   = "else: wait"
	walker = "if at_receiver and carrying: drop; if at_source and not carrying: pickup; if not blocked right: move right; " +
		"if not blocked forward: move forward; if not blocked left: move left; if not blocked back: move back"
)

// A club has a course on two platforms. Ana and annie are one person's two logins, not yet joined.
type club struct {
	*bottest.World
	t                              testing.TB
	teacher, moderator, ana, annie bottest.Person
}

func newClub(t *testing.T) *club {
	t.Parallel()
	w := bottest.NewWithTwo(t, bot.Config{Agent: new(scripted.Model)})
	c := &club{w, t, w.Teacher(), w.Elsewhere("moderator"), w.Person("ana"), w.Elsewhere("annie")}
	c.moderator.User.Admin = true
	c.teacher.Do("/challenge-admin apply", bottest.File{Name: "c.yaml", Data: clubFile}).Says("New contest")
	c.moderator.Do("/challenge-admin course venue " + c.admin("course venue").Code()).Says("The club now runs in this channel too")
	t.Cleanup(func() {
		if err := w.Bot.Check(context.Background()); err != nil {
			t.Error(err)
		}
	})
	return c
}

func (c *club) admin(line string) bottest.Heard {
	c.t.Helper()
	return c.teacher.Do("/challenge-admin " + line)
}

func (c *club) join(a, b bottest.Person) bottest.Heard {
	c.t.Helper()
	b.Do("/challenge account link " + a.Do("/challenge account link").Code())
	b.Press("That is me").Says("Now confirm it")
	return a.Press("That is me").Says("is joined to")
}

func TestBothLoginsAreShownTheOtherAndMustConfirm(t *testing.T) {
	c := newClub(t)
	typed := strings.ToLower(strings.ReplaceAll(c.ana.Do("/challenge account link").Code(), "-", " "))
	asked := c.annie.Do("/challenge account link " + typed)
	asked.To("annie").Says("Join this login to ana on Test")
	asked.To("ana").Says("Join this login to annie on Other")
	c.annie.Press("That is me")
	c.annie.Press("That is me")
	c.annie.Do("/challenge account show").Says("joined to no other")
	c.ana.Press("That is not me").To("annie").Says("has not been joined")
	c.ana.Press("That is me").Says("has expired, or has been answered")

	c.join(c.ana, c.annie).To("annie").Says("is joined to ana")
	c.annie.Do("/challenge account show").Says("Other, this one", "Test, ana")
}

func TestAWrongUsedOrExpiredCodeIsRefusedAndGuessingIsLimited(t *testing.T) {
	c := newClub(t)
	link := func(p bottest.Person, code string) bottest.Heard { return p.Do("/challenge account link " + code) }
	good := c.ana.Do("/challenge account link").Code()
	link(c.ana, good).Says("this login's own")
	link(c.annie, c.admin("course venue").Code()).Says("for adding a channel")
	link(c.annie, good).Says("Join this login")
	link(c.Elsewhere("eve"), good).Says("has been used")

	late := c.ana.Do("/challenge account link").Code()
	c.Wait(10 * time.Minute)
	link(c.annie, late).Says("has expired")
	c.Wait(time.Minute)
	c.annie.Press("That is me").Says("has expired")

	good = c.ana.Do("/challenge account link").Code()
	for i := range 5 {
		link(c.Elsewhere("eve"), fmt.Sprint("AAAAA-AAAA", i+2)).Says("no such code")
	}
	link(c.Elsewhere("eve"), good).Says("more than 5 codes")
}

func TestOnlyAnAdministratorAddsAFreeChannelAndGainsNoRights(t *testing.T) {
	c := newClub(t)
	venue := "/challenge-admin course venue " + c.admin("course venue").Code()
	c.annie.In("games").Do(venue).Says("Only an administrator")
	c.moderator.Do(venue).Says("has a course already")
	c.annie.Do("/challenge-admin course venue").Says("Only the staff")
	c.moderator.Do("/challenge-admin export grades").Says("Only the staff")
	c.admin("course audit").Says("moderator · course venue")

	posted := c.admin("assign bus id=week2")
	posted.In("general").Says("[Start]")
	posted.In("lobby").Says("[Start]")
	c.admin("course venue remove=1").Says("cannot be removed")
	c.admin("course venue remove=2")
	c.admin("assign bus id=week3").In("lobby").Silent()
	c.annie.Do("/challenge list").Says("in no course yet")
}

func TestOneBoardIsKeptLiveInBothVenuesWithOneRowAndOneQuota(t *testing.T) {
	c := newClub(t)
	live := c.admin("post cup live")
	live.In("general").Says("cup")
	live.In("lobby").Says("cup")
	c.ana.Do("/challenge submit cup " + idle)
	c.annie.Do("/challenge list")
	c.join(c.ana, c.annie)

	var both sync.WaitGroup
	both.Go(func() { c.ana.Hurried().Do("/challenge submit cup " + walker) })
	both.Go(func() { c.annie.Hurried().Do("/challenge submit cup " + walker + ", remember m0 = 1") })
	both.Wait()
	c.Settle()
	c.annie.Do("/challenge list").Says("2 entries")
	c.Elsewhere("bo").Do("/challenge submit cup " + idle)

	edits := c.Wait(time.Minute)
	for _, channel := range []string{"general", "lobby"} {
		edits.In(channel).Says("1 | ana", "2 | bo").Lacks("annie")
	}
}

func TestADialogueMovesToTheOtherPlatformWithItsClock(t *testing.T) {
	c := newClub(t)
	c.join(c.ana, c.annie)
	c.ana.Do("/challenge start week1")
	c.Wait(3 * time.Minute)
	c.ana.Say(first).Says("12 min left")
	c.Wait(2 * time.Minute)
	c.annie.Say(second).Says("not counted", "your other login")
	c.annie.Press("Continue here").To("annie").Says("your answer 1", "10 min left")
	c.ana.Say(second).Says("not counted", "your other login")

	c.Wait(7*time.Minute + course.Grace).To("annie").Says("2 min 50 s left")
	ended := c.Wait(3 * time.Minute)
	ended.To("annie").Says("Timed out", "Score: 80")
	ended.To("ana").Silent()
	c.ana.Do("/challenge start week1").Says("used 1 attempt")
}

func TestOneDialogueIsLiveAcrossLoginsAndCourses(t *testing.T) {
	c := newClub(t)
	c.moderator.In("games").Do("/challenge-admin apply", bottest.File{Name: "c.yaml", Data: clubFile})
	c.join(c.ana, c.annie)
	c.ana.Do("/challenge start week1")
	c.annie.In("games").Do("/challenge start week1").Says("One dialogue is live at a time")
	c.ana.Say(first).Says("not counted")
}

func TestATeacherDecidesWhereBothLoginsHaveWork(t *testing.T) {
	c := newClub(t)
	c.ana.Do("/challenge submit cup " + idle)
	c.annie.Do("/challenge submit cup " + walker)
	joined := c.join(c.ana, c.annie)
	joined.To("ana").Says("They stay apart there")
	joined.To("teacher").Says("Whose work is to count?")

	c.teacher.Press("Keep annie on Other").Says("count as one person")
	c.ana.Do("/challenge board cup").Says("annie (you)").Lacks("ana")
	c.admin("progress cup").Says("annie").Lacks("ana")
	c.teacher.Press("Keep ana on Test").Says("no second login")
	if data := string(c.ana.Do("/challenge mydata").File(".json")); !strings.Contains(data, "other_ids") || !strings.Contains(data, "wait") {
		t.Errorf("the work that does not count is missing from:\n%s", data)
	}
}

func TestLoginsStayJoinedWhileTheirWorkIsOpen(t *testing.T) {
	c := newClub(t)
	c.annie.Do("/challenge list")
	c.ana.Do("/challenge submit cup " + idle)
	c.join(c.ana, c.annie)
	c.annie.Do("/challenge account unlink")
	c.annie.Press("Part them").Says("still open")
	c.Wait(untilClosed)
	c.annie.Press("Part them").Says("stands by itself")
	c.annie.Do("/challenge list").Says("not entered")
	c.ana.Do("/challenge list").Says("1 entry")
}

func TestEraseCoversEveryLogin(t *testing.T) {
	c := newClub(t)
	c.ana.Do("/challenge submit cup " + idle)
	c.annie.Do("/challenge start week1")
	c.annie.Say(first)
	c.join(c.ana, c.annie)
	c.admin("erase annie")
	c.teacher.Press("Erase").Says("deleted")

	c.admin("progress week1").Lacks("ana", "annie")
	c.annie.Do("/challenge account show").Says("joined to no other")
	for _, p := range []bottest.Person{c.ana, c.annie} {
		p.Do("/challenge list").Says("not started", "not entered")
	}
}

func TestACloseWaitsForEveryVenueButNotForEver(t *testing.T) {
	for name, c := range map[string]struct {
		home, catchesUp bool
	}{"the other catches up": {false, true}, "the other stays down": {false, false}, "the home stays down": {true, false}} {
		t.Run(name, func(t *testing.T) {
			w := newClub(t)
			student, down := w.ana, w.SetStateElsewhere
			if c.home {
				student, down = w.annie, w.SetState
			}
			w.admin("extend week1 @ana time=10x")
			student.Do("/challenge start week1")
			student.Say(first)
			student.Say("leave")
			w.Wait(untilClosed - time.Minute)
			down(chat.CatchingUp)
			w.Wait(5*time.Minute).Lacks("Score", "final standings")
			if c.catchesUp {
				down(chat.Ready)
				w.Wait(time.Minute).Says("Score", "final standings")
				return
			}
			w.Wait(10*time.Minute).Says("Score", "final standings")
		})
	}
}
