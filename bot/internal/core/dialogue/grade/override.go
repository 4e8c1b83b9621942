package grade

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/session"
)

// An OverrideInput is staff's own score for an attempt.
type OverrideInput struct {
	report.AttemptInput
	Score  int
	Passed *bool // nil to go by the score
	Reason string
}

// Overridden is what a score has come to.
type Overridden struct {
	Attempt report.Ref
	Mark    report.Mark
	Before  *report.Mark // nil if it had no score
	// Best is the attempt that now counts.
	Best      report.Ref
	BestScore int
	// Unscored is the student's latest attempt, if that is handed in and has no score.
	Unscored *report.Ref
	Held     bool // the student does not see it yet
}

// An UnplayedError is the cause of a refusal to score an attempt that is under way, or had no turn.
type UnplayedError struct{ Attempt report.Ref }

func (UnplayedError) Error() string { return "the attempt was not played" }

// Override records a staff score for a finished attempt, and settles its appeals.
func Override(by course.Staff, in OverrideInput) (o Overridden, err error) {
	as, at, all, err := in.Find(by)
	switch {
	case err != nil:
		return o, err
	case in.Score < 0 || in.Score > 100:
		return o, refusal.Invalid("`score` takes a whole number from 0 to 100, not \"%d\".", in.Score).At("score")
	case checkWords("reason", in.Reason) != nil:
		return o, checkWords("reason", in.Reason)
	case at.UnderWay():
		return o, refusal.Conflict("Attempt %d of %s is still under way, so it cannot be scored.", at.Number, by.Person(at.User).Name).Because(UnplayedError{at.Ref})
	case !at.Played():
		return o, refusal.Conflict("Attempt %d of %s had no turn, so it cannot be scored.", at.Number, by.Person(at.User).Name).Because(UnplayedError{at.Ref})
	}
	if before, had := at.Mark(); had {
		o.Before = &before
		// To confirm a score changes nothing.
		if in.Passed == nil && in.Score == before.Score && before.Passed != (in.Score >= session.PassMark) {
			in.Passed = &before.Passed
		}
	}
	at.Overrides = append(at.Overrides, transcripts.Override{Score: in.Score, Passed: in.Passed, Reason: in.Reason, At: by.Now})
	o.Held = !settleAndAnnounce(by.Scope, as, at, Scored)

	o.Attempt = at.Ref
	o.Mark, _ = at.Mark()
	best, _ := all.Counting()
	bestMark, _ := best.Mark()
	o.Best, o.BestScore = best.Ref, bestMark.Score
	if latest, _ := all.Latest(); latest.HandedIn() && !latest.Marked() {
		o.Unscored = &latest.Ref
	}
	return o, nil
}
