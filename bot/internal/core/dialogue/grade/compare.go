package grade

import (
	"cmp"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/app/transcripts"
)

// A Pair is an attempt's grade beside the one proposed.
type Pair struct {
	Student    course.Person
	Attempt    int
	Old        *transcripts.Grade // nil if it has none
	New        *transcripts.Grade // nil if it could not be graded
	Failure    string             // why it could not
	Overridden bool               // a score from staff goes on standing
}

// distance orders pairs by how far the score would move. A first score moves furthest.
func (p Pair) distance() int {
	if p.Old == nil {
		return 101
	}
	return max(p.New.Score-p.Old.Score, p.Old.Score-p.New.Score)
}

// A ComparisonNotice shows old and new grades side by side to whoever asked for a regrade.
type ComparisonNotice struct {
	Regrade
	Title   string
	ReplyTo course.Address
	Graded  []Pair // those that would move furthest first; with none, the regrade is over
	Failed  []Pair
}

// show sends the comparison, and notes which grades it was made against.
func (r regrading) show(s *course.Scope) {
	n := ComparisonNotice{Regrade: r.name(), Title: record.Find(s, r.Assignment).Title, ReplyTo: r.ReplyTo}
	for _, p := range proposals.All(s.Tx, r.key(s)) {
		at, _ := record.Get(s, p.Ref)
		p.Grades = new(len(at.Grades))
		proposals.Put(s.Tx, r.key(s).Int(p.Ref.ID), p)

		pair := Pair{Student: s.Person(at.User), Attempt: at.Number, Failure: p.Failure, Overridden: len(at.Overrides) > 0}
		if old, ok := at.Grade(); ok {
			pair.Old = &old
		}
		if p.Failure != "" {
			n.Failed = append(n.Failed, pair)
			continue
		}
		pair.New = &p.Grade
		n.Graded = append(n.Graded, pair)
	}
	slices.SortStableFunc(n.Graded, func(a, b Pair) int { return cmp.Or(b.distance()-a.distance(), course.ByName(a.Student, b.Student)) })
	if len(n.Graded) == 0 {
		r.delete(s)
	}
	s.Notify(n)
}

// take ends a regrade, and returns the grades that it proposed.
func take(by course.Teacher, name Regrade) ([]proposal, error) {
	by.Concerns(name.Only)
	key := regrading{Assignment: name.Assignment, Only: name.Only}.key(by.Scope)
	r, ok := regradings.Get(by.Tx, key)
	if !ok || r.ID != name.ID {
		return nil, refusal.NotFound("That regrade has been applied, discarded or replaced by a later one.").Because(ErrRegradeGone)
	}
	proposed := proposals.All(by.Tx, key)
	r.delete(by.Scope)
	return proposed, nil
}

// DiscardRegrade drops a regrade, finished or not.
func DiscardRegrade(by course.Teacher, name Regrade) error {
	_, err := take(by, name)
	return err
}

// Applied counts the new grades, and the results that they changed.
type Applied struct {
	Grades, Changed int
	// Outdated names those who were graded again after the comparison, and were left as they are.
	Outdated []string
}

// ApplyRegrade adds a regrade's grades to their attempts, and tells the students whose results change.
func ApplyRegrade(by course.Teacher, name Regrade) (done Applied, err error) {
	proposed, err := take(by, name)
	as := record.Find(by.Scope, name.Assignment)
	for _, p := range proposed {
		at, _ := record.Get(by.Scope, p.Ref)
		switch {
		case p.Failure != "", !at.HandedIn(): // a message that was sent in time may have reopened it
		case p.outdated(at):
			done.Outdated = append(done.Outdated, by.Person(at.User).Name)
		default:
			done.Grades++
			if addGrade(by.Scope, as, at, p.Grade, name.Only != "") {
				done.Changed++
			}
		}
	}
	return done, err
}

// addGrade reports whether the grade changed the attempt's result. Only a regrade of one student alone answers their appeal.
func addGrade(s *course.Scope, as record.Assignment, at *record.Attempt, g transcripts.Grade, alone bool) (changed bool) {
	before, had := at.Mark()
	g.At = s.Now
	at.Grades = append(at.Grades, g)
	at.Trouble = record.Trouble{}
	after, _ := at.Mark()
	changed = !had || after != before

	_, appealed := at.Appeal()
	switch {
	case alone && (changed || appealed && len(at.Overrides) == 0):
		settleAndAnnounce(s, as, at, Regraded)
	case changed:
		Announce(s, as, at, Regraded, true)
	default:
		at.Save(s)
	}
	return changed
}
