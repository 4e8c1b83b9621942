package report

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/session"
)

// A Stage is how far a student has come with an assignment.
type Stage int

// The stages.
const (
	NotStarted Stage = iota
	UnderWay
	Stuck
	GaveUp
	Done
	Scored // by staff, with no attempt handed in
	Excused
)

// A Student is one row of a class's progress.
type Student struct {
	course.Person
	Stage       Stage
	Score       *float64
	DaysLate    int // of the attempt that counts
	NeedsReview bool
	Stamp       string // as in the [Dossier] of their main attempt; empty if they have no work

	judged bool            // some attempt of theirs has had its checkpoints checked
	met    map[string]bool // in any attempt
}

func studentOf(theirs record.Attempts) Student {
	st := Student{met: map[string]bool{}}
	for _, at := range theirs.Begun() {
		st.NeedsReview = st.NeedsReview || at.NeedsReview()
		st.judged = st.judged || at.Session.Turns > 0 && !at.Session.Terms.Worksheet
		for _, m := range at.Session.Milestones {
			st.met[m.ID] = true
		}
		switch {
		case st.Stage == Done, at.HandedIn(), at.Marked():
			st.Stage = Done
		case at.Stuck():
			st.Stage = Stuck
		case at.UnderWay():
			st.Stage = UnderWay
		case at.Played():
			st.Stage = GaveUp
		}
	}
	if main, ok := theirs.Main(); ok {
		st.DaysLate, st.Stamp = main.DaysLate, main.Stamp()
	}
	best, scored := theirs.Counting()
	if !scored {
		return st
	}
	mark, _ := best.Mark()
	if mark.Excused {
		st.Stage, st.DaysLate = Excused, 0
		return st
	}
	st.Score = &mark.Score
	if st.Stage == NotStarted {
		st.Stage = Scored
	}
	return st
}

// studentsOf returns the progress of everyone who has work, by their id. It leaves each Person empty.
func studentsOf(s *course.Scope, as record.Assignment) map[course.MemberID]Student {
	begun := map[course.MemberID]Student{}
	for user, theirs := range as.AllSummaries(s) {
		begun[user] = studentOf(theirs)
	}
	return begun
}

// Students are a class, or a part of one.
type Students []Student

// At returns those at a stage.
func (all Students) At(stage Stage) Students {
	return slices.DeleteFunc(slices.Clone(all), func(st Student) bool { return st.Stage != stage })
}

// Median returns the median score, or false if nobody has a score.
func (all Students) Median() (float64, bool) {
	var scores []float64
	for _, st := range all {
		if st.Score != nil {
			scores = append(scores, *st.Score)
		}
	}
	if len(scores) == 0 {
		return 0, false
	}
	slices.Sort(scores)
	return record.Round((scores[len(scores)/2] + scores[(len(scores)-1)/2]) / 2), true
}

// BySection groups the students. One who is in several sections is in each group.
func (all Students) BySection() map[string]Students {
	var values []string
	for _, st := range all {
		values = append(values, st.Section)
	}
	groups, sectionsOf := map[string]Students{}, course.SplitSections(values)
	for _, st := range all {
		for _, name := range sectionsOf[st.Section] {
			groups[name] = append(groups[name], st)
		}
	}
	return groups
}

// Progress is how a class, or one section of it, is doing with an assignment.
type Progress struct {
	Assignment course.Activity
	Section    string
	Class      Students
	// Judged counts the students whose checkpoints have been checked. Steps are about them.
	Judged int
	Steps  []Step
}

// A Step is a required checkpoint, with how many have met it, and for how many it is the first that they have not.
type Step struct {
	Label       string
	Met, HeldUp int
}

// ProgressOf returns the progress of the class or, if one is named, of a section.
func ProgressOf(by course.Staff, id course.ActivityID, section string) (p Progress, err error) {
	as, err := record.Named(by.Scope, by.FindActivity, id)
	if err != nil {
		return p, err
	}
	people, section, err := by.ClassIn(section)
	if err != nil {
		return p, err
	}
	begun := studentsOf(by.Scope, as)
	required := slices.DeleteFunc(as.Version(by.Scope).Outline().Checkpoints(), func(c session.Checkpoint) bool { return c.Optional })
	p = Progress{Assignment: as.Activity, Section: section}
	for _, c := range required {
		p.Steps = append(p.Steps, Step{Label: c.Label})
	}
	for _, person := range by.SetFor(as.Activity, people) {
		st := begun[person.ID()]
		st.Person = person
		p.Class = append(p.Class, st)
		if st.judged {
			p.count(st, required)
		}
	}
	return p, nil
}

func (p *Progress) count(st Student, required []session.Checkpoint) {
	p.Judged++
	next := slices.IndexFunc(required, func(c session.Checkpoint) bool { return !st.met[c.ID] })
	if next >= 0 {
		p.Steps[next].HeldUp++
	}
	for i, c := range required {
		if st.met[c.ID] {
			p.Steps[i].Met++
		}
	}
}
