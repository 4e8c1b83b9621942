// Package insights finds out what a class misunderstood, and whether a follow-up put it right.
//
// When a session ends, a background job has the judge tag it with the assignment's
// misconceptions (tag.go). [Of] counts the tags. A discovery reads the class's work for errors that nobody listed,
// and those that a teacher keeps are tagged in the same way. A follow-up is an
// assignment for just the students who made one error, and its sessions are tagged with that error.
//
// All of it is for staff. Only a tag with a quote that code found in the student's words is counted.
package insights

import (
	"iter"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/internal/app/insight"
	"github.com/agon-chat/agon/session"
)

// A Report says what a class, or one section of it, made of an assignment.
type Report struct {
	Assignment course.Activity
	Section    string
	Class      int // those for whom it is set
	Finished   int // those of them with work to count

	Misconceptions []Misconception // the commonest first
	Rubric         []insight.Spread
	Agreement      Agreement

	// Unread counts the finished students whose work has not been read for every misconception.
	Unread int
	// Reading says that the model is at work on them. If it is not, OverBudget may be why.
	Reading, OverBudget bool
	// Follows is the assignment that this one follows up, if any.
	Follows course.ActivityID
}

// A Misconception is how the class stands on one error.
type Misconception struct {
	insight.Count
	Discovered bool
	Students   []course.Person // those who make the error
	FollowUps  []FollowUp
	// NotFollowedUp counts the Students for whom none of the FollowUps is set.
	NotFollowedUp int
}

// A FollowUp is what became of the students who were set an assignment for one misconception.
type FollowUp struct {
	Assignment course.Activity
	Template   string
	insight.Outcome
}

// Set counts those for whom the follow-up is set.
func (f FollowUp) Set() int { return len(f.Changed) + len(f.Still) + len(f.Unclear) + len(f.Waiting) }

// Of counts an assignment's misconceptions and rubric levels, in the class or, if one is named, in a section.
func Of(by course.Staff, id course.ActivityID, section string) (Report, error) {
	as, err := record.Named(by.Scope, by.FindActivity, id)
	if err != nil {
		return Report{}, err
	}
	class, section, err := by.ClassIn(section)
	if err != nil {
		return Report{}, err
	}
	class = by.SetFor(as.Activity, class)
	people, watched := course.ByID(class), as.Watched(by.Scope)
	all := slices.Collect(as.Summaries(by.Scope))
	works := worksOf(slices.Values(all), people)
	r := Report{
		Assignment: as.Activity, Section: section, Class: len(class), Finished: len(works),
		Rubric:  insight.Spreads(as.Version(by.Scope).Materials.Rubric, works),
		Reading: isTagging(by.Scope, id), OverBudget: as.OverBudget(by.Scope), Agreement: agreementOf(all, people),
	}
	if as.Follows != nil {
		r.Follows = as.Follows.Assignment
	}
	for _, w := range works {
		if len(untagged(watched, w.Tags)) > 0 {
			r.Unread++
		}
	}
	for _, count := range insight.Misconceptions(watched, works) {
		m := Misconception{Count: count, Discovered: slices.Contains(as.Kept, count.Misconception)}
		for _, student := range count.Mistaken {
			m.Students = append(m.Students, people[course.MemberID(student)])
		}
		slices.SortFunc(m.Students, course.ByName)
		left := slices.Clone(m.Students)
		for _, later := range followUpsOf(by.Scope, id, count.ID) {
			m.FollowUps = append(m.FollowUps, outcomeOf(by.Scope, later, works, people))
			left = slices.DeleteFunc(left, func(p course.Person) bool { return by.IsSetFor(later.Activity, p.User) })
		}
		m.NotFollowedUp = len(left)
		r.Misconceptions = append(r.Misconceptions, m)
	}
	return r, nil
}

func outcomeOf(s *course.Scope, later record.Assignment, first []insight.Work, people map[course.MemberID]course.Person) FollowUp {
	notSet := func(w insight.Work) bool { return !s.IsSetFor(later.Activity, course.MemberID(w.Student)) }
	first = slices.DeleteFunc(slices.Clone(first), notSet)
	return FollowUp{later.Activity, later.Template, insight.FollowUp(later.Follows.Misconception.ID, first, worksOf(later.Summaries(s), people))}
}

// eachWork calls fn with the attempt that stands for each of some people: the
// one that counts or, while none has a score, the last that they handed in.
func eachWork(all iter.Seq[record.Attempts], people map[course.MemberID]course.Person, fn func(*record.Attempt)) {
	for theirs := range all {
		at, ok := theirs.Main()
		if _, wanted := people[theirs[0].User]; ok && wanted && at.HandedIn() {
			fn(at)
		}
	}
}

func worksOf(all iter.Seq[record.Attempts], people map[course.MemberID]course.Person) (works []insight.Work) {
	eachWork(all, people, func(at *record.Attempt) {
		works = append(works, insight.Work{Student: string(at.User), Tags: at.Tags, Rows: at.Rows()})
	})
	return works
}

// agreementOf looks at every attempt of some people, since the one that staff marked down may no longer count.
func agreementOf(all []record.Attempts, people map[course.MemberID]course.Person) Agreement {
	a := Agreement{Rows: map[string]RowAgreement{}}
	for _, at := range slices.Concat(all...) {
		if _, wanted := people[at.User]; wanted {
			a.add(at)
		}
	}
	return a
}

// untagged returns the misconceptions that have no tag.
func untagged(list []session.Misconception, tags []session.Tag) []session.Misconception {
	return slices.DeleteFunc(slices.Clone(list), func(m session.Misconception) bool {
		return slices.ContainsFunc(tags, func(t session.Tag) bool { return t.ID == m.ID })
	})
}
