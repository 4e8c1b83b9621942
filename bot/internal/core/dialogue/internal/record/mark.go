package record

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/session"
)

// An Appeal is a student's request for a review.
type Appeal struct {
	Text    string    `json:"text"`
	At      time.Time `json:"at"`
	Settled time.Time `json:"settled,omitzero"`
	Added   bool      `json:"added,omitempty"` // to an appeal that was still open
}

// A Mark is the result that stands for an attempt.
type Mark struct {
	Score   float64 // out of 100, after any Penalty
	Passed  bool    // lateness does not change it
	Excused bool    // the other fields mean nothing
	Penalty float64 // what lateness has taken off the score
}

// Marked reports whether the attempt has a score.
func (at *Attempt) Marked() bool { return len(at.Grades)+len(at.Overrides) > 0 }

// Earned returns the teacher's latest score or, failing that, the model's, before any penalty for lateness.
func (at *Attempt) Earned() (Mark, bool) {
	o, overridden := at.Override()
	switch {
	case !overridden:
		g, ok := at.Grade()
		return Mark{Score: float64(g.Score), Passed: g.Passed}, ok
	case o.Excused:
		return Mark{Excused: true}, true
	case o.Passed != nil:
		return Mark{Score: o.Value(), Passed: *o.Passed}, true
	}
	return Mark{Score: o.Value(), Passed: o.Value() >= session.PassMark}, true
}

// Mark returns what the attempt has earned, less any penalty for lateness.
func (at *Attempt) Mark() (Mark, bool) {
	m, ok := at.Earned()
	m.Penalty = min(m.Score, at.Penalty)
	m.Score = Round(m.Score - m.Penalty)
	return m, ok
}

// Round rounds a score to two decimals.
func Round(score float64) float64 { return math.Round(score*100) / 100 }

func (at *Attempt) setLateness(s *course.Scope) {
	if at.Played() {
		a, _ := s.Activity(at.Assignment)
		at.setPenalty(s, a, at.lastTurn())
	}
}

// setPenalty goes by the student's last turn, so that neither a slow model nor waiting for the close makes work late.
func (at *Attempt) setPenalty(s *course.Scope, a course.Activity, lastTurn time.Time) {
	if a.Terms().DaysLate(lastTurn) == 0 { // nobody's due date is earlier than the class's
		return
	}
	at.DaysLate = s.Terms(a, at.User).DaysLate(lastTurn)
	at.Penalty = Round(float64(at.DaysLate) * a.Late)
}

// lastTurn returns when the student sent their last turn, or zero unless the attempt is played.
func (at *Attempt) lastTurn() time.Time {
	for _, l := range slices.Backward(at.Session.Transcript) {
		if at.Played() && l.Speaker == session.Student && !l.Uncounted {
			return l.At
		}
	}
	return time.Time{}
}

// Stamp changes whenever the attempt gets a grade, a score or an appeal. It tells whether a marker's view of it is out of date.
func (at *Attempt) Stamp() string {
	return fmt.Sprintf("%d.%d.%d.%d.%d", at.Number, at.ID, len(at.Grades), len(at.Overrides), len(at.Appeals))
}

// Grade returns the model's latest grade.
func (at *Attempt) Grade() (transcripts.Grade, bool) { return last(at.Grades) }

// Override returns the teacher's latest score.
func (at *Attempt) Override() (transcripts.Override, bool) { return last(at.Overrides) }

// Appeal returns the latest appeal, and whether it is still open.
func (at *Attempt) Appeal() (Appeal, bool) {
	a, ok := last(at.Appeals)
	return a, ok && a.Settled.IsZero()
}

// Flagged reports whether the grade that stands is one that a teacher should look at.
func (at *Attempt) Flagged() bool {
	g, _ := at.Grade()
	return g.Flagged && len(at.Overrides) == 0
}

// Pending reports whether a model owes the attempt its first score.
func (at *Attempt) Pending() bool {
	return at.HandedIn() && !at.Session.Terms.Worksheet && !at.Marked() && !at.Withheld
}

// NeedsReview reports whether the attempt is appealed or flagged, lacks its score, or is held up by a failing model.
func (at *Attempt) NeedsReview() bool {
	_, appealed := at.Appeal()
	return appealed || at.Flagged() || at.Pending() || at.Status() == session.AwaitingReview || at.UnderWay() && at.Trouble.Reason != ""
}

func last[T any](list []T) (none T, ok bool) {
	if len(list) == 0 {
		return none, false
	}
	return list[len(list)-1], true
}

// Attempts are one person's, oldest first. A direct score may come before them; see [WorkOf].
type Attempts []*Attempt

// Begun leaves out any direct score.
func (all Attempts) Begun() Attempts {
	if len(all) > 0 && all[0].Direct() {
		return all[1:]
	}
	return all
}

// Latest returns the newest that was begun.
func (all Attempts) Latest() (*Attempt, bool) { return last(all.Begun()) }

// Used counts those that have a turn.
func (all Attempts) Used() int {
	if at, ok := all.Latest(); ok && at.Session.Turns == 0 {
		return len(all.Begun()) - 1
	}
	return len(all.Begun())
}

// Counting returns the one that counts: one that is excused, else the best, and of equals the latest.
func (all Attempts) Counting() (best *Attempt, ok bool) {
	top := 0.0
	for _, at := range all {
		m, marked := at.Mark()
		if m.Excused {
			return at, true
		}
		if marked && m.Score >= top {
			best, top = at, m.Score
		}
	}
	return best, best != nil
}

// Main returns the one that is meant when none is named: that which counts,
// else the latest that was handed in, else the latest that has a turn.
func (all Attempts) Main() (*Attempt, bool) {
	if at, ok := all.Counting(); ok {
		return at, true
	}
	for _, at := range slices.Backward(all) {
		if at.HandedIn() {
			return at, true
		}
	}
	return all[:max(all.Used(), min(len(all), 1))].Latest()
}

// Numbered returns the attempt of that number or, with 0, the main one. There must be at least one.
func (all Attempts) Numbered(n int) (*Attempt, error) {
	begun := all.Begun()
	if n != 0 && len(begun) == 0 {
		return nil, refusal.NotFound("There is no attempt %d: the score was given without one.", n).At("attempt")
	}
	if n < 0 || n > len(begun) {
		return nil, refusal.NotFound("`attempt` takes a whole number from 1 to %d, not \"%d\".", len(begun), n).At("attempt")
	}
	if n > 0 {
		return begun[n-1], nil
	}
	at, _ := all.Main()
	return at, nil
}
