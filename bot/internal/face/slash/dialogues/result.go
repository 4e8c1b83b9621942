package dialogues

import (
	"math"

	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/session"
)

// result tells a student in short how a session has come out.
func result(r report.Result) *view.Message {
	m := view.Say("*%s* · %s", r.Title, stateAndCause(r.Session)).Append(verdict(r))
	switch {
	case r.Best.Direct && !r.Direct():
		m.Note("What counts is what staff gave without an attempt: %s.", score(r.Best.Mark))
	case r.Best.Number == 0, r.Best.Number == r.Number:
	case r.Best.Excused:
		m.Note("Staff have excused you from it, so no attempt counts.")
	case r.Best.SoFar:
		m.Note("Attempt %d, with %s, is the best of those with a score so far.", r.Best.Number, score(r.Best.Mark))
	default:
		m.Note("Attempt %d, with %s, is the one that counts.", r.Best.Number, score(r.Best.Mark))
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
	m.Append(offerRetry(r))
	if len(m.Buttons) == 0 {
		m.Button("What is open", "list")
	}
	return m
}

// offerRetry has the button for another attempt, if the student can start one and has reason to.
func offerRetry(r report.Result) *view.Message {
	switch {
	case !r.MayRetry, r.Best.Excused:
		return new(view.Message)
	case r.Attempts == 0:
		return view.Next("Start", "start "+string(r.Assignment))
	}
	return new(view.Message).Button("Try again", "start "+string(r.Assignment))
}

func score(m report.Mark) phrase.Phrase {
	if m.Excused {
		return phrase.New("excused")
	}
	return phrase.New("%g", m.Score)
}

func mark(m report.Mark) phrase.Phrase { return markOutOf(m, 0) }

// markOutOf also gives the mark in an assignment's points, unless those are 0.
func markOutOf(m report.Mark, points float64) phrase.Phrase {
	text := score(m)
	if points > 0 && !m.Excused {
		text = phrase.New("%g (%g/%g)", m.Score, math.Round(m.Score*points)/100, points)
	}
	switch {
	case m.Excused:
		return text
	case m.Passed:
		return phrase.New("%s, passed", text)
	}
	return phrase.New("%s, not passed", text)
}

func daysLate(n int) phrase.Phrase { return phrase.Count(n, "day late", "days late") }

// lateness says how late an attempt was, and what that has cost. It is empty if it was in time.
func lateness(r report.Result) *view.Message {
	switch {
	case r.DaysLate == 0, r.Mark != nil && r.Mark.Excused:
		return new(view.Message)
	case r.Mark != nil && r.Mark.Penalty > 0:
		return view.Say("It was %s, which has taken %g off the score.", daysLate(r.DaysLate), r.Mark.Penalty)
	}
	return view.Say("It was %s.", daysLate(r.DaysLate))
}

func state(s report.Session) phrase.Phrase {
	if s.Direct() {
		return phrase.New("No attempt")
	}
	if s.UnderWay() && !s.Live {
		return phrase.New("Paused")
	}
	return phrase.New("%s", phrase.Word(s.Status.Label()))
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
	case r.Mark != nil && r.Mark.Excused:
		return view.Say("*Excused* by staff:").Quote(r.StaffReason)
	case r.StaffReason != "":
		return view.Say("*Score: %s*, given by staff:", markOutOf(*r.Mark, r.Points)).Quote(r.StaffReason).Append(lateness(r))
	case r.Mark != nil:
		return view.Say("*Score: %s*", markOutOf(*r.Mark, r.Points)).Append(lateness(r)).Markdown(r.Feedback)
	case r.Withheld && r.ReleaseAtClose:
		return view.Say("Your work is handed in. Grades come out when it closes, and you will be told.").Append(lateness(r))
	case r.Withheld:
		return view.Say("Your work is handed in. Grades come out once staff have looked them over, and you will be told.").Append(lateness(r))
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
	used := phrase.New("%s used", phrase.Duration(s.TimeUsed))
	if s.Terms.TimeLimit > 0 {
		used = phrase.New("%s of %s used", phrase.Duration(s.TimeUsed), phrase.Duration(s.Terms.TimeLimit))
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
			m.Item("%s: not needed, from turn %d", phrase.Word(c.Label), met.Turn)
		case met != nil && evidence:
			m.Item("%s: turn %d, “%s”", phrase.Word(c.Label), met.Turn, phrase.Shorten(met.Quote, 160))
		case met != nil:
			m.Item("%s: turn %d", phrase.Word(c.Label), met.Turn)
		case c.Optional || s.Terms.Worksheet:
		case s.UnderWay():
			m.Item("%s: not yet", phrase.Word(c.Label))
		default:
			m.Item("%s: not reached", phrase.Word(c.Label))
		}
	}
	return m
}
