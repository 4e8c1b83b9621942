package grade

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/internal/base/cell"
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

// A Comparison has a regrade's old and new grades side by side.
type Comparison struct {
	Regrade
	Left   int    // sessions still to be graded; until there are none, it has no pairs
	Graded []Pair // those that would move furthest first
	Failed []Pair
}

// A ComparisonNotice tells whoever asked for a regrade that it is ready. With nothing Graded, there is nothing to apply.
type ComparisonNotice struct {
	Comparison
	Title   string
	ReplyTo course.Address
}

// Comparisons returns an assignment's regrades that have been neither applied nor discarded.
func Comparisons(by course.Teacher, id course.ActivityID) (all []Comparison) {
	for _, r := range regradings.All(by.Tx, by.Key(string(id))) {
		all = append(all, r.compare(by.Scope))
	}
	return all
}

// CountRegrades returns how many [Comparisons] would, without reading them.
func CountRegrades(by course.Teacher, id course.ActivityID) int {
	return regradings.Count(by.Tx, by.Key(string(id)))
}

func (r regrading) compare(s *course.Scope) Comparison {
	c := Comparison{Regrade: r.name(), Left: r.Left}
	if r.Left > 0 {
		return c
	}
	for _, p := range proposals.All(s.Tx, r.key(s)) {
		at, _ := record.Get(s, p.Ref)
		pair := Pair{Student: s.Person(at.User), Attempt: at.Number, Failure: p.Failure, Overridden: len(at.Overrides) > 0}
		if old, ok := at.Grade(); ok {
			pair.Old = &old
		}
		if p.Failure != "" {
			c.Failed = append(c.Failed, pair)
			continue
		}
		pair.New = &p.Grade
		c.Graded = append(c.Graded, pair)
	}
	slices.SortStableFunc(c.Graded, func(a, b Pair) int { return cmp.Or(b.distance()-a.distance(), course.ByName(a.Student, b.Student)) })
	return c
}

// show sends the comparison, and notes which grades it was made against.
func (r regrading) show(s *course.Scope) {
	for _, p := range proposals.All(s.Tx, r.key(s)) {
		at, _ := record.Get(s, p.Ref)
		p.Grades = new(len(at.Grades))
		proposals.Put(s.Tx, r.key(s).Int(p.Ref.ID), p)
	}
	n := ComparisonNotice{r.compare(s), record.Find(s, r.Assignment).Title, r.ReplyTo}
	// The site has no message in which to give the failures, so they stay until they are discarded.
	if len(n.Graded) == 0 && !course.OnlyOnSite(r.ReplyTo.Platform) {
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

// CSV returns every pair, with its feedback, as a file.
func (c Comparison) CSV() []byte {
	cells := func(g *transcripts.Grade) []string {
		if g == nil {
			return []string{"", "", ""}
		}
		return []string{strconv.Itoa(g.Score), strconv.FormatBool(g.Passed), g.Feedback}
	}
	var rows [][]string
	for _, p := range slices.Concat(c.Graded, c.Failed) {
		rest := []string{strconv.Itoa(p.Attempt), strconv.FormatBool(p.Overridden), p.Failure}
		rows = append(rows, slices.Concat(p.Student.Cells(), rest, cells(p.Old), cells(p.New)))
	}
	columns := []string{"attempt", "overridden", "failure", "old_score", "old_passed", "old_feedback", "new_score", "new_passed", "new_feedback"}
	return cell.CSV(append(course.PersonColumns(), columns...), rows)
}
