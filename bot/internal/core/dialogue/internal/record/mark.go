package record

import (
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/session"
)

// An Appeal is a student's request for a review.
type Appeal struct {
	Text    string    `json:"text"`
	At      time.Time `json:"at"`
	Settled time.Time `json:"settled,omitzero"`
}

// A Mark is the result that stands for an attempt.
type Mark struct {
	Score  int
	Passed bool
}

// Marked reports whether the attempt has a score.
func (at *Attempt) Marked() bool { return len(at.Grades)+len(at.Overrides) > 0 }

// Mark returns the teacher's latest score or, failing that, the model's.
func (at *Attempt) Mark() (Mark, bool) {
	if o, ok := at.Override(); ok && o.Passed != nil {
		return Mark{o.Score, *o.Passed}, true
	} else if ok {
		return Mark{o.Score, o.Score >= session.PassMark}, true
	}
	g, ok := at.Grade()
	return Mark{g.Score, g.Passed}, ok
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

func last[T any](list []T) (none T, ok bool) {
	if len(list) == 0 {
		return none, false
	}
	return list[len(list)-1], true
}

// Attempts are one person's, oldest first.
type Attempts []*Attempt

// Latest returns the newest.
func (all Attempts) Latest() (*Attempt, bool) { return last(all) }

// Used counts those that have a turn.
func (all Attempts) Used() int {
	if at, ok := all.Latest(); ok && at.Session.Turns == 0 {
		return len(all) - 1
	}
	return len(all)
}

// Counting returns the one that counts: the best, and of equals the latest.
func (all Attempts) Counting() (best *Attempt, ok bool) {
	top := 0
	for _, at := range all {
		if m, marked := at.Mark(); marked && m.Score >= top {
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
	if n < 0 || n > len(all) {
		return nil, refusal.NotFound("`attempt` takes a whole number from 1 to %d, not \"%d\".", len(all), n).At("attempt")
	}
	if n > 0 {
		return all[n-1], nil
	}
	at, _ := all.Main()
	return at, nil
}
