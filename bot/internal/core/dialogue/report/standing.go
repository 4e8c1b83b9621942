package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/bot/internal/machinery/when"
	"github.com/agon-chat/agon/session"
)

// Standing says how a person is doing, in terms that they may see.
func Standing(s *course.Scope, as record.Assignment, user chat.UserID) activity.Standing {
	mine, terms, id := as.ShownTo(s, user), s.Terms(as.Activity, user), string(as.ID)
	main, _ := mine.Main()
	st := activity.Standing{Text: "not started"}
	if mine.Used() > 0 {
		st = activity.Standing{Text: outcome(main), Done: main.HandedIn() || main.Marked() || mine.Used() >= terms.Attempts, Label: "Report", Line: "report " + id}
	}
	switch latest, ok := mine.Latest(); {
	case ok && latest.UnderWay() && latest != main:
		st.Text, st.Label, st.Line = st.Text+"; another attempt "+outcome(latest), "Resume", "resume "+id
	case ok && latest.UnderWay():
		st = activity.Standing{Text: outcome(latest), Label: "Resume", Line: "resume " + id}
	case mine.Used() >= terms.Attempts:
		st.Spent = true
	case !st.Done && terms.Open(s.Now):
		st.Label, st.Line = "Start", "start "+id
	}
	return st
}

// outcome says in a few words how an attempt stands.
func outcome(at *record.Attempt) string {
	mark, marked := at.Mark()
	switch {
	case marked:
		return "scored " + mark.String()
	case at.Live():
		return fmt.Sprintf("under way, %d of %d turns used", at.Session.Turns, session.MaxTurns)
	case at.UnderWay():
		return fmt.Sprintf("paused, %d of %d turns used", at.Session.Turns, session.MaxTurns)
	case at.Withheld:
		return "handed in, grade not yet released"
	case at.Pending():
		return "handed in, grade pending"
	}
	return strings.ToLower(at.Status().Label())
}

// offerAnother adds the button for a further attempt, if there can be one.
func offerAnother(s *course.Scope, as record.Assignment, mine record.Attempts, m *view.Message) *view.Message {
	latest, _ := mine.Latest()
	if terms := s.Terms(as.Activity, latest.User); terms.Open(s.Now) && mine.Used() < terms.Attempts && !latest.UnderWay() && !as.Withdrawn {
		m.Button("Try again", "start "+string(as.ID))
	}
	return m
}

// NextSteps adds the buttons that follow a session's end.
func NextSteps(s *course.Scope, as record.Assignment, at *record.Attempt, m *view.Message) *view.Message {
	if at.Preview() {
		return m.Primary("Report", "report preview=yes").Button("Template", "admin template show "+at.Template)
	}
	if at.Played() && !as.Withdrawn {
		m.Primary("Report", reportLine(at))
	}
	if offerAnother(s, as, record.AttemptsOf(s, as.ID, at.User), m); len(m.Buttons) == 0 {
		m.Button("What is open", "list")
	}
	return m
}

func reportLine(at *record.Attempt) string {
	return fmt.Sprintf("report %s attempt=%d", at.Assignment, at.Number)
}

// About returns a command line that is about one session under way.
func About(command string, r record.Ref) string {
	return command + " session=" + strconv.FormatInt(r.ID, 10)
}

// closingSoon is how near the closing date must be for each reply to count down to it.
const closingSoon = time.Hour

// Clock says which turn is next, and how much time is left: of the student's
// own, or until the close if that comes first.
func Clock(s *session.Session, now time.Time) string {
	turn := fmt.Sprintf("Next: turn %d of %d", s.Turns+1, session.MaxTurns)
	if s.Turns+1 >= session.MaxTurns {
		turn = "Next: your last turn"
	} else if s.Terms.Worksheet { // it has said how many questions it has, which is fewer
		turn = fmt.Sprintf("Next: turn %d", s.Turns+1)
	}
	limited, left := s.Terms.TimeLimit > 0, s.Terms.TimeLimit-s.TimeUsed(now)
	ownTime := limited && left > 0
	if limited && !ownTime {
		turn = "Your time is used up, but you have one last turn"
	}
	switch until := s.Terms.Closes.Sub(now); {
	case until > 0 && (until < left || until <= closingSoon && !ownTime):
		return turn + " · closes in " + when.FormatDuration(until)
	case ownTime:
		return turn + " · " + when.FormatDuration(left) + " left"
	}
	return turn
}

// Status says how far a session under way has come.
func Status(s *course.Scope, at *record.Attempt) *view.Message {
	m := view.Title("%s", at.Title).Line("%s · %s", state(at), effort(at, s.Now)).Append(checkpoints(at, false))
	if closes := at.Session.Terms.Closes; !closes.IsZero() {
		m.Line("It closes %s.", s.Date(closes))
	}
	if at.Session.Next().Call != "" && at.Session.Turns > 0 {
		m.Note("A reply is on its way. Waiting for it costs you no time.")
	}
	if at.Live() {
		m.Primary("Continue", About("resume", at.Ref)).Button("Leave", "leave")
	} else {
		m.Primary("Resume", About("resume", at.Ref))
	}
	return m.Button("Give up…", About("abandon", at.Ref))
}

func state(at *record.Attempt) string {
	if at.UnderWay() && !at.Live() {
		return "Paused"
	}
	return at.Status().Label()
}

// effort says what a session has taken: turns, time and hints.
func effort(at *record.Attempt, now time.Time) string {
	s := at.Session
	used := when.FormatDuration(s.TimeUsed(now))
	if s.Terms.TimeLimit > 0 {
		used += " of " + when.FormatDuration(s.Terms.TimeLimit)
	}
	facts := []string{fmt.Sprintf("%d of %d turns", s.Turns, session.MaxTurns), used + " used"}
	switch {
	case s.HintLevel > 0:
		facts = append(facts, fmt.Sprintf("hint level %d", s.HintLevel))
	case !s.Terms.Worksheet:
		facts = append(facts, "no hints")
	}
	return strings.Join(facts, " · ")
}

// checkpoints lists those met and those required, perhaps with the words that met them.
func checkpoints(at *record.Attempt, evidence bool) *view.Message {
	m := new(view.Message)
	for _, c := range at.Session.Brief.Checkpoints() {
		met, ok := at.Session.Milestone(c.ID)
		switch {
		case ok && met.Via != "":
			m.Item("%s: not needed, from turn %d", c.Label, met.Turn)
		case ok && evidence:
			m.Item("%s: turn %d, “%s”", c.Label, met.Turn, view.Shorten(met.Quote, 160))
		case ok:
			m.Item("%s: turn %d", c.Label, met.Turn)
		case c.Optional || at.Session.Terms.Worksheet:
		case at.UnderWay():
			m.Item("%s: not yet", c.Label)
		default:
			m.Item("%s: not reached", c.Label)
		}
	}
	return m
}
