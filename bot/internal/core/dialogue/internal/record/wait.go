package record

import (
	"time"

	"github.com/agon-chat/agon/session"
)

const (
	// usualWait is the longest wait for a reply that a student should reckon with.
	usualWait = 15 * time.Second
	// unfairWaits is the total of longer waits from which a close counts as having cut a student short.
	unfairWaits = time.Minute
)

// waits returns when each of the student's waits for the bot began and ended.
// The last has a zero end if its reply has not been delivered.
func (at *Attempt) waits() [][2]time.Time {
	waits := [][2]time.Time{{at.Session.Started}}
	for _, line := range at.Session.Transcript {
		latest := &waits[len(waits)-1]
		switch open := latest[1].IsZero(); {
		case line.Speaker == session.Agent && open:
			latest[1] = line.At
		case line.Speaker == session.Student && !open && !line.Uncounted:
			waits = append(waits, [2]time.Time{line.At})
		}
	}
	return waits
}

// OwesReply reports whether the student is waiting for the opening, or for the reply to a turn.
func (at *Attempt) OwesReply() bool {
	waits := at.waits()
	return waits[len(waits)-1][1].IsZero()
}

// CutShort reports whether the closing date ended the attempt after long waits
// for the bot, and staff have not made up for that. It returns the total of those waits.
func (at *Attempt) CutShort() (waited time.Duration, ok bool) {
	if at.Session.Ending != session.EndClosed || at.Restored {
		return 0, false
	}
	for _, wait := range at.waits() {
		from, until := wait[0], wait[1]
		if until.IsZero() || until.After(at.Session.Ended) {
			until = at.Session.Ended
		}
		if until.Sub(from) > usualWait {
			waited += until.Sub(from)
		}
	}
	return waited, waited >= unfairWaits
}
