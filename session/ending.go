package session

import "time"

// A Status says how far a session has come.
type Status string

// The statuses.
const (
	InProgress     Status = "in-progress"
	Completed      Status = "completed"
	Partial        Status = "completed-partial"
	TimedOut       Status = "timed-out"
	Abandoned      Status = "abandoned"
	AwaitingReview Status = "awaiting-review" // a worksheet, which only staff can score
)

var statusLabels = map[Status]string{
	InProgress: "In progress", Completed: "Completed", Partial: "Completed (partial)",
	TimedOut: "Timed out", Abandoned: "Abandoned", AwaitingReview: "Awaiting review",
}

// Label returns st's name for people.
func (st Status) Label() string { return statusLabels[st] }

// An Ending says why a session ended.
type Ending string

// The endings.
const (
	EndDone      Ending = "done" // every required checkpoint is met, or every question answered
	EndTurns     Ending = "turns"
	EndTime      Ending = "time"
	EndClosed    Ending = "closed"
	EndAbandoned Ending = "abandoned"
)

var statusAfter = map[Ending]Status{
	EndDone: Completed, EndTurns: Partial, EndTime: TimedOut, EndClosed: Partial, EndAbandoned: Abandoned,
}

// Status returns the status of a session that ends with e, unless the session is a worksheet.
func (e Ending) Status() Status { return statusAfter[e] }

// Over reports whether the session has ended, or waits only for its closing reply.
func (s *Session) Over() bool { return s.Status != InProgress || s.ending() != "" }

// Pending reports whether the session has ended and a model still owes it a
// grade.
func (r *Record) Pending() bool {
	return r.Status != InProgress && r.Status != Abandoned && r.Status != AwaitingReview && r.Turns > 0 && r.Grade == nil
}

// ending says why the session must end, if it must. It is worked out afresh
// until the closing reply is written, so an extension can still undo it.
func (s *Session) ending() Ending {
	switch _, more := s.focus(s.Turns); {
	case !more:
		return EndDone
	case s.Terms.TimeLimit > 0 && s.clock.Used >= s.Terms.TimeLimit && !s.clock.LastTurn:
		return EndTime
	case s.Turns >= MaxTurns:
		return EndTurns
	}
	return s.flow.CutoffBy
}

func (s *Session) end(why Ending) {
	s.Ending = why
	s.Status = why.Status()
	s.Ended = s.flow.Cutoff
	if why == EndAbandoned || s.Turns == 0 {
		return
	}
	if s.Terms.Worksheet {
		s.Status = AwaitingReview
	}
	s.countHeld() // held messages were sent in time, and no later turn will count them
	if why != s.flow.CutoffBy {
		s.Ended = s.lastHeard()
	}
}

func (s *Session) lastHeard() time.Time {
	last := s.Started
	for _, l := range s.Transcript {
		if l.Speaker == Student && !l.Uncounted && l.At.After(last) {
			last = l.At
		}
	}
	return last
}

// Abandon gives the session up, ungraded, even during a model call. It reports
// false if another ending has come first.
func (s *Session) Abandon(at time.Time) bool {
	s.catchUp(at)
	if s.Over() {
		return false
	}
	s.end(EndAbandoned)
	s.Ended = at
	s.flow.Reply = nil
	s.enter(finished)
	return true
}
