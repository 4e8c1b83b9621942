package report

import (
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/session"
)

// A Result is how an attempt has come out, among its student's others.
type Result struct {
	Session
	Transcript []session.Line
	Abridged   bool // the model read it so

	Mark *Mark // nil if there is none to show
	// Points is what the assignment is out of, and 0 for 100. DaysLate counts from the student's due date.
	Points   float64
	DaysLate int
	// Pending says that a model owes it a score, and Withheld that its score is not yet released.
	Pending, Withheld bool
	// ReleaseAtClose says that held grades come out at the close, and not after staff's review.
	ReleaseAtClose bool
	// Graded says that a model graded it, and gave the Feedback and any Dimensions.
	Graded     bool
	Feedback   string
	Dimensions []session.Rating
	// Rows are the levels that stand, if it is marked by a rubric that the reader may see.
	Rows []Row
	// StaffReason is not empty if staff gave the Mark themselves.
	StaffReason string
	Appealed    time.Time // zero unless an appeal is open

	Attempts int
	Best     Best
	// MayRetry says that the student can start another attempt now.
	MayRetry  bool
	Withdrawn bool
}

// Best is the attempt that counts. Its Number is 0 if none has a score, or if staff gave the score without an attempt.
type Best struct {
	Number int
	Mark
	Direct bool // staff gave the score without an attempt
	// SoFar says that an attempt with no score to show may yet beat it.
	SoFar bool
}

// ResultOf describes an attempt as its student may see it.
func ResultOf(s *course.Scope, as record.Assignment, at *record.Attempt) Result {
	return describe(s, as, as.Shown(s, at), as.ShownTo(s, at.User))
}

// describe tells all that at and all hold. For a student, they must have been through Assignment.Shown.
func describe(s *course.Scope, as record.Assignment, at *record.Attempt, all record.Attempts) Result {
	r := Result{
		Session: SessionOf(s, at), Transcript: at.Session.Transcript, Abridged: at.Session.Abridged,
		Pending: at.Pending(), Withheld: at.Withheld, ReleaseAtClose: releasesAtClose(as),
		Points: as.Points, DaysLate: at.DaysLate,
		Attempts: len(all.Begun()), MayRetry: mayRetry(s, as, all), Withdrawn: as.Withdrawn,
		Rows: rowsOf(s, at),
	}
	if mark, ok := at.Mark(); ok {
		r.Mark = &mark
	}
	if g, ok := at.Grade(); ok {
		r.Graded, r.Feedback, r.Dimensions = true, g.Feedback, g.Dimensions
	}
	if o, ok := at.Override(); ok {
		r.StaffReason = o.Reason
	}
	if appeal, open := at.Appeal(); open {
		r.Appealed = appeal.At
	}
	if best, ok := all.Counting(); ok {
		mark, _ := best.Mark()
		unscored := func(at *record.Attempt) bool { return at.HandedIn() && !at.Marked() }
		r.Best = Best{best.Number, mark, best.Direct(), slices.ContainsFunc(all, unscored)}
	}
	return r
}

func releasesAtClose(as record.Assignment) bool {
	return as.Release == record.AtClose && !as.Closes.IsZero()
}

func mayRetry(s *course.Scope, as record.Assignment, all record.Attempts) bool {
	if latest, begun := all.Latest(); len(all) == 0 || begun && latest.UnderWay() || as.Withdrawn {
		return false
	}
	terms := s.Terms(as.Activity, all[0].User)
	return terms.Open(s.Now) && all.Used() < terms.Attempts
}

// An OwnInput names one of the caller's attempts.
type OwnInput struct {
	Assignment course.ActivityID // empty for the one begun last
	Preview    bool              // the caller's preview, in place of an assignment
	Attempt    int               // 0 for the one that counts
}

// ErrNotStarted is the cause of a refusal to report on someone who has no attempt.
const ErrNotStarted refusal.Cause = "not started"

// Own reports on the caller's own work.
func Own(by course.Participant, in OwnInput) (r Result, err error) {
	var as record.Assignment
	switch {
	case in.Preview:
		as = record.Find(by.Scope, "")
	case in.Assignment != "":
		if as, err = record.Named(by.Scope, by.FindActivity, in.Assignment); err != nil {
			return r, err
		}
	default:
		at, ok := Newest(by.Scope, by.ID)
		if !ok {
			at, ok = newestDirect(by.Scope, by.ID)
		}
		if !ok {
			return r, refusal.NotFound("You have no dialogue to report on yet.").Because(ErrNotStarted)
		}
		as = record.Find(by.Scope, at.Assignment)
	}
	mine := as.ShownTo(by.Scope, by.ID)
	switch {
	case len(mine) == 0 && in.Preview:
		return r, refusal.NotFound("You have not started *a preview*.").Because(ErrNotStarted)
	case len(mine) == 0:
		return r, refusal.NotFound("You have not started *%s*.", as.Title).Because(ErrNotStarted)
	}
	at, err := mine.Numbered(in.Attempt)
	if err != nil {
		return r, err
	}
	return describe(by.Scope, as, at, mine), nil
}

// Newest returns the session that a person began last in a course.
func Newest(s *course.Scope, user course.MemberID) (newest *record.Attempt, ok bool) {
	for _, at := range record.EverythingOf(s, user) {
		if a, _ := s.Activity(at.Assignment); !a.Withdrawn && (newest == nil || at.ID > newest.ID) {
			newest = at
		}
	}
	return newest, newest != nil
}

// newestDirect returns what a person who has no attempts may see of a score in the last assignment that has one for them.
func newestDirect(s *course.Scope, user course.MemberID) (*record.Attempt, bool) {
	for _, as := range slices.Backward(record.Assignments(s)) {
		if mine := as.ShownTo(s, user); len(mine) > 0 && !as.Withdrawn {
			return mine[0], true
		}
	}
	return nil, false
}
