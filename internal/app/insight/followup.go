package insight

import "github.com/agon-chat/agon/session"

// An Outcome says what became of the students who were set a follow-up. Each is in exactly one of its groups.
type Outcome struct {
	Changed []string // now get the point right, in words that were found
	Still   []string // make the error again
	Unclear []string // showed neither, which is no evidence of a changed mind
	Waiting []string // have not finished, or have not been read yet

	Turnarounds []Turnaround // up to three, unnamed
}

// A Turnaround is one student's words before and after they changed their mind.
type Turnaround struct{ Before, After string }

// FollowUp compares the first work of the students who were set a follow-up
// for a misconception with their work on that follow-up.
func FollowUp(misconception string, first, followUp []Work) Outcome {
	after := make(map[string]session.Tag, len(followUp))
	for _, w := range followUp {
		after[w.Student] = w.tag(misconception)
	}
	var o Outcome
	for _, w := range first {
		switch now := after[w.Student]; now.Stance {
		case session.StanceSound:
			o.Changed = append(o.Changed, w.Student)
			if before := w.tag(misconception); before.Stance == session.StanceMistaken {
				o.Turnarounds = append(o.Turnarounds, Turnaround{before.Quote, now.Quote})
			}
		case session.StanceMistaken:
			o.Still = append(o.Still, w.Student)
		case session.StanceSilent, session.StanceUnsupported:
			o.Unclear = append(o.Unclear, w.Student)
		default:
			o.Waiting = append(o.Waiting, w.Student)
		}
	}
	o.Turnarounds = sample(o.Turnarounds, func(t Turnaround) string { return t.After })
	return o
}
