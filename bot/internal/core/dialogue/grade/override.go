package grade

import (
	"cmp"
	"errors"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/app/transcripts"
)

// An OverrideInput is staff's own score for an attempt or, if the student has none, for the assignment.
type OverrideInput struct {
	report.AttemptInput
	Score  Score
	Passed *bool // nil to go by the score
	// Reason is for the student. It may be empty if the Score has Rows and answers no appeal.
	Reason string
	// Seen is the Stamp of the report.Dossier from which the score is given, or [SeenNothing]. If empty, it is not checked.
	Seen string
}

// SeenNothing is the Seen of a marker who saw that the student had neither an attempt nor a score.
const SeenNothing = "nothing"

// Overridden is what a score has come to.
type Overridden struct {
	Attempt report.Ref
	Mark    report.Mark
	Before  *report.Mark // the mark that it replaces; nil if there was none
	// BeforeBy names the member of staff who gave Before, if one did and is known.
	BeforeBy string
	// Best is the attempt that now counts.
	Best     report.Ref
	BestMark report.Mark
	// Unscored is the student's latest attempt, if that is handed in and has no score.
	Unscored *report.Ref
	Held     bool // the student does not see it yet
}

// An UnplayedError is the cause of a refusal to score an attempt that is under way, or had no turn.
type UnplayedError struct{ Attempt report.Ref }

func (UnplayedError) Error() string { return "the attempt was not played" }

// A StaleError is the cause of a refusal of a score that was given from an outdated view.
type StaleError struct{ Attempt report.Ref }

func (StaleError) Error() string { return "the attempt has changed" }

// Override records a staff score, and settles the attempt's appeals.
func Override(by course.Staff, in OverrideInput) (o Overridden, err error) {
	in.User = by.Person(in.User).ID()
	as, at, _, err := in.Find(by)
	if err != nil && (!errors.Is(err, report.ErrNotStarted) || in.Attempt != 0) {
		return o, err
	}
	if err := checkSeen(by, at, in.Seen); err != nil {
		return o, err
	}
	var before report.Mark
	if at != nil && at.Marked() {
		before, _ = at.Earned()
		standing, _ := at.Mark()
		o.Before, o.BeforeBy = &standing, markerOf(by.Scope, at)
	}
	if at, err = in.target(by.Scope, as, at); err != nil {
		return o, err
	}
	given, err := in.Score.override(by.Scope, at)
	if err := cmp.Or(err, in.checkReason(at)); err != nil {
		return o, err
	}
	// To give the same score again changes neither a pass nor a fail, nor a row's level.
	if o.Before != nil && !before.Excused && !given.Excused && given.Value() == before.Score {
		given.Passed = &before.Passed
		if earlier, _ := at.Override(); given.Rows == nil {
			given.Rows = earlier.Rows
		}
	}
	given.Passed = cmp.Or(in.Passed, given.Passed)
	given.Reason, given.By, given.At = in.Reason, string(by.ID), by.Now
	at.Overrides = append(at.Overrides, given)
	by.NoteWork(at.User)
	o.Held = !settleAndAnnounce(by.Scope, as, at, Scored)

	all := record.WorkOf(by.Scope, as.ID, in.User)
	best, _ := all.Counting()
	o.Attempt, o.Best = at.Ref, best.Ref
	o.Mark, _ = at.Mark()
	o.BestMark, _ = best.Mark()
	if latest, begun := all.Latest(); begun && latest.HandedIn() && !latest.Marked() {
		o.Unscored = &latest.Ref
	}
	return o, nil
}

func (in OverrideInput) checkReason(at *record.Attempt) error {
	_, appealed := at.Appeal()
	if in.Reason == "" && len(in.Score.Rows) > 0 && !in.Score.Excused && !appealed {
		return nil
	}
	return checkWords("reason", in.Reason)
}

// target returns where a score goes: to the attempt that was found, if that
// was played, and otherwise to the student's direct score. Found is nil if they have no work.
func (in OverrideInput) target(s *course.Scope, as record.Assignment, found *record.Attempt) (*record.Attempt, error) {
	name := s.Person(in.User).Name
	switch {
	case found == nil:
	case found.Played():
		return found, nil
	case found.UnderWay() && (!in.Score.Excused || in.Attempt != 0):
		return nil, refusal.Conflict("Attempt %d of %s is still under way, so it cannot be scored.", found.Number, name).Because(UnplayedError{found.Ref})
	case in.Attempt != 0:
		return nil, refusal.Conflict("Attempt %d of %s had no turn, so it cannot be scored.", found.Number, name).Because(UnplayedError{found.Ref})
	}
	if _, isMember := s.Member(in.User); !isMember && s.Person(in.User).Student == "" {
		return nil, refusal.NotFound("%s is not in this course.", name).At("user")
	}
	at := as.OwnDirect(s, in.User)
	at.Released = at.Released || found != nil && found.Released // they may have seen their roster row's score
	return at, nil
}

// checkSeen refuses a view of an attempt that is out of date. At is nil if the student has no work.
func checkSeen(by course.Staff, at *record.Attempt, seen string) error {
	switch {
	case seen == "", at == nil && seen == SeenNothing, at != nil && seen == at.Stamp():
		return nil
	case at == nil:
		return refusal.Conflict("The score that you saw is gone, so nothing was changed.")
	}
	name := by.Person(at.User).Name
	mark, marked := at.Earned()
	_, appealed := at.Appeal()
	r := refusal.Conflict("The work of %s has changed since you opened it.", name)
	switch marker := markerOf(by.Scope, at); {
	case appealed:
		r = r.And("It has an appeal that is not yet answered.")
	case marker != "" && mark.Excused:
		r = r.And("%s has excused it.", marker)
	case marker != "":
		r = r.And("%s has given it %g.", marker, mark.Score)
	case marked:
		r = r.And("It now has %g.", mark.Score)
	}
	return r.And("Your score was not recorded: look at the work again.").Because(StaleError{at.Ref})
}

// markerOf names the member of staff whose score stands, or returns "".
func markerOf(s *course.Scope, at *record.Attempt) string {
	o, _ := at.Override()
	return s.Person(course.MemberID(o.By)).Name
}

// Confirm records that staff let the model's grade of an attempt stand, and returns the mark.
// Nothing changes for the student, who is not told. Seen is as in an [OverrideInput].
func Confirm(by course.Staff, in report.AttemptInput, seen string) (report.Mark, error) {
	_, at, _, err := in.Find(by)
	if err != nil {
		return report.Mark{}, err
	}
	if err := checkSeen(by, at, seen); err != nil {
		return report.Mark{}, err
	}
	mark, _ := at.Mark()
	g, graded := at.Grade()
	switch _, appealed := at.Appeal(); {
	case by.Course.Archived:
		return mark, refusal.Conflict("*%s* has ended.", by.Course.Title).Because(course.ErrArchived)
	case appealed:
		return mark, refusal.Conflict("This attempt is appealed. Give a score with a reason, which is the student's answer.")
	case len(at.Overrides) > 0:
		return mark, nil
	case !graded:
		return mark, refusal.Conflict("This attempt has no grade to confirm. Give it a score.")
	}
	at.Overrides = append(at.Overrides, transcripts.Override{
		Score: g.Score, Passed: &g.Passed, Rows: g.Rows, Confirmed: true, By: string(by.ID), At: by.Now,
	})
	at.Save(by.Scope)
	return mark, nil
}

// EraseScores deletes the scores that a person was given without an attempt, and their id from those that they gave.
func EraseScores(s *course.Scope, user course.MemberID) {
	for _, at := range record.DirectUnder(s, user) {
		job.Cancel(s.Tx, releaseTimer(s, at.Ref))
		at.Delete(s)
	}
	if !user.IsRow() {
		record.ForgetMarker(s, user)
	}
}
