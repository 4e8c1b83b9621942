package dialogues

import (
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/bot/internal/machinery/when"
	"github.com/agon-chat/agon/session"
)

// result tells a student in short how a session has come out.
func result(r report.Result) *view.Message {
	m := view.Say("*%s* · %s", r.Title, stateAndCause(r.Session)).Append(verdict(r))
	switch {
	case r.Best.Number == 0, r.Best.Number == r.Number:
	case r.Best.SoFar:
		m.Note("Attempt %d, with %d, is the best of those with a score so far.", r.Best.Number, r.Best.Score)
	default:
		m.Note("Attempt %d, with %d, is the one that counts.", r.Best.Number, r.Best.Score)
	}
	return nextSteps(r, m)
}

// nextSteps adds the buttons that follow a session's end.
func nextSteps(r report.Result, m *view.Message) *view.Message {
	if r.Preview() {
		return m.Primary("Report", "report preview=yes").Button("Template", "admin template show "+r.Template)
	}
	if r.Played && !r.Withdrawn {
		m.Primary("Report", reportLine(r.Ref))
	}
	if r.MayRetry {
		m.Button("Try again", "start "+string(r.Assignment))
	}
	if len(m.Buttons) == 0 {
		m.Button("What is open", "list")
	}
	return m
}

func mark(m report.Mark) phrase.Phrase {
	if m.Passed {
		return phrase.New("%d, passed", m.Score)
	}
	return phrase.New("%d, not passed", m.Score)
}

func state(s report.Session) phrase.Phrase {
	if s.UnderWay() && !s.Live {
		return phrase.New("Paused")
	}
	return phrase.New("%s", s.Status.Label())
}

// stateAndCause says why, for the one status that has two causes.
func stateAndCause(s report.Session) phrase.Phrase {
	switch {
	case s.Status != session.Partial:
		return state(s)
	case s.Ending == session.EndClosed:
		return phrase.New("%s, at the closing date", state(s))
	}
	return phrase.New("%s, after the last turn", state(s))
}

// verdict gives the score and the reasons for it, or says why there is none.
func verdict(r report.Result) *view.Message {
	switch {
	case r.StaffReason != "":
		return view.Say("*Score: %s*, given by staff:", mark(*r.Mark)).Quote(r.StaffReason)
	case r.Mark != nil:
		return view.Say("*Score: %s*", mark(*r.Mark)).Markdown(r.Feedback)
	case r.Withheld && r.ReleaseAtClose:
		return view.Say("Your work is handed in. Grades come out when it closes, and you will be told.")
	case r.Withheld:
		return view.Say("Your work is handed in. Grades come out once staff have looked them over, and you will be told.")
	case r.Pending:
		return view.Say("The grade is pending. The work is safe, and word of its score will follow.")
	case r.HandedIn:
		return view.Say("Staff have yet to score it.")
	case r.Played:
		return view.Say("It was not graded.")
	case !r.UnderWay():
		return view.Say("It had no turn, so it used no attempt.")
	}
	return new(view.Message)
}

// effort says what a session has taken: turns, time and hints.
func effort(s report.Session) phrase.Phrase {
	used := phrase.New("%s used", when.FormatDuration(s.TimeUsed))
	if s.Terms.TimeLimit > 0 {
		used = phrase.New("%s of %s used", when.FormatDuration(s.TimeUsed), when.FormatDuration(s.Terms.TimeLimit))
	}
	facts := []phrase.Phrase{phrase.New("%d of %d turns", s.Turns, session.MaxTurns), used}
	switch {
	case s.HintLevel > 0:
		facts = append(facts, phrase.New("hint level %d", s.HintLevel))
	case !s.Terms.Worksheet:
		facts = append(facts, phrase.New("no hints"))
	}
	return phrase.Join(" · ", facts...)
}

// checkpoints lists those met and those required, perhaps with the words that met them.
func checkpoints(s report.Session, evidence bool) *view.Message {
	m := new(view.Message)
	for _, c := range s.Checkpoints {
		switch met := c.Met; {
		case met != nil && met.Via != "":
			m.Item("%s: not needed, from turn %d", c.Label, met.Turn)
		case met != nil && evidence:
			m.Item("%s: turn %d, “%s”", c.Label, met.Turn, phrase.Shorten(met.Quote, 160))
		case met != nil:
			m.Item("%s: turn %d", c.Label, met.Turn)
		case c.Optional || s.Terms.Worksheet:
		case s.UnderWay():
			m.Item("%s: not yet", c.Label)
		default:
			m.Item("%s: not reached", c.Label)
		}
	}
	return m
}
