package dialogues

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/talk"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/session"
)

// A sentNotice is a message that is sent again by DM if its conversation will not take it.
type sentNotice struct {
	Ref     report.Ref    `json:"ref"`
	Message *view.Message `json:"message"`
}

const noticeHook outbox.Hook[sentNotice] = "dialogue.notice"

// tell writes in a session's conversation, and puts that away if it is no longer needed. Bulk is as in a Letter.
func tell(s *course.Scope, to report.Session, m *view.Message, bulk bool) {
	l := outbox.Letter{Message: m, Bulk: bulk}
	if to.Address.Channel != "" {
		l.Archive = to.MayArchive
		l.Then = noticeHook.With(sentNotice{to.Ref, m.Rendered(s.LanguageAt(to.Address))})
	}
	send.To(s, to.Address, l)
}

// inChat returns where to tell a student news that comes long after their session, when its page is no longer open.
func inChat(s *course.Scope, about report.Session) course.Address {
	if about.Address.Platform == course.Web {
		return s.AddressOf(about.User)
	}
	return about.Address
}

func resendByDM(s *course.Scope, n sentNotice, r outbox.Result) error {
	if r.Failed != nil && talk.Exists(s, n.Ref) {
		send.Private(s, n.Ref.User, n.Message)
	}
	return nil
}

func tellEvent(s *course.Scope, n talk.EventNotice) {
	m := new(view.Message)
	switch n.Event {
	case talk.Flooded:
		m.Line("That is %d messages ahead of the reply, which is the limit. Wait for it: this one, and any more until then, are not kept.", talk.MostWaiting)
	case talk.TooLong, talk.TooLongWithHeld:
		m.Line("That is too long: a turn may have %s characters. It was not counted, so shorten it and send it again.", phrase.Decimal(session.MaxTurnLength))
		if n.Event == talk.TooLongWithHeld {
			m.Line("That includes your earlier messages that no reply has read yet. Any short message brings them in.")
		}
	case talk.Late:
		m.Line("That came after *%s* had ended, so it does not count. All that you sent in time does.", n.Title)
	case talk.Unreadable:
		m.Line("Your file could not be downloaded, so that message was not counted. It has cost you no time. Please send it again, perhaps as shorter messages.")
	case talk.Withdrawn:
		m.Line("Staff have withdrawn *%s*, so your dialogue is paused. Your work is kept.", n.Title).Button("What is open", "list")
	case talk.Abandoned:
		m.Note("%s · %s", n.Title, phrase.Word(n.Status.Label()))
	}
	tell(s, n.Session, m, n.Event == talk.Withdrawn)
}

func tellRefused(s *course.Scope, n talk.RefusedNotice) {
	m := view.Say("%s", n.Refusal.Phrase)
	if n.Refusal.Code == refusal.CodeNotFound {
		m.Line("Nothing of that message was counted. Please send it again.")
	}
	tell(s, n.Session, m, false)
}

func tellUnplayed(s *course.Scope, n talk.UnplayedNotice) {
	m := view.Say("*%s* closed before your first turn, so this used no attempt.", n.Title)
	if n.Ending == session.EndTime {
		m = view.Say("*%s* ran out of time before your first turn, so this used no attempt.", n.Title)
	}
	tell(s, n.Session, nextSteps(n.Result, m), n.Away)
}

func tellUndelivered(s *course.Scope, n talk.UndeliveredNotice) {
	m := view.Say("A reply in *%s* could not reach you. %s", n.Title, n.Failed.Text)
	m.Line("The dialogue is paused. Nothing is lost, and this costs you no time.")
	send.Private(s, n.User, m.Primary("Resume", about("resume", n.Ref)))
}

func tellWait(s *course.Scope, n talk.WaitNotice) {
	var m *view.Message
	switch {
	case !n.UnderWay():
		m = result(n.Result)
	case n.Turns == 0:
		m = view.Say("Your dialogue will begin here by itself, and the wait costs you no time.")
	default:
		m = view.Say("Your turn is safe. The reply will come here by itself, and the wait costs you no time.")
	}
	switch {
	case n.Failing:
		m.Note("The model is not answering just now.")
	case n.Place > 0:
		m.Note("The model is busy, and you are number %s in the queue.", phrase.Decimal(n.Place))
	default:
		m.Note("The model is taking longer than usual to answer.")
	}
	tell(s, n.Session, m, false)
}

func tellGrade(s *course.Scope, n grade.GradeNotice) {
	m := new(view.Message)
	switch n.Occasion {
	case grade.Finished:
	case grade.Released:
		m.Line("Your grade is out.")
	case grade.Scored:
		m.Line("Staff have scored your work.")
	case grade.Regraded:
		m.Line("Staff have had your work graded again.")
	case grade.AppealAnswered:
		m.Line("Staff have answered your appeal.")
	}
	if n.Occasion != grade.Finished {
		n.Address = inChat(s, n.Session)
	}
	tell(s, n.Session, m.Append(result(n.Result)), n.Bulk)
}

func tellRestored(s *course.Scope, n grade.RestoredNotice) {
	m := view.Say("*%s* closed after you had waited long for the bot, so that attempt is given back.", n.Title)
	m.Also("You can start again until %s, and your best attempt counts.", s.Date(n.Closes))
	n.Address = inChat(s, n.Session)
	tell(s, n.Session, m.Primary("Start", "start "+string(n.Assignment)), true)
}
