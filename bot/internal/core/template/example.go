package template

import (
	"encoding/json"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/session"
	"github.com/agon-chat/agon/store"
)

// An Example is a copy of a session that staff have marked. Only its session.Example reaches a model.
type Example struct {
	ID         int64             `json:"id"`
	Student    course.MemberID   `json:"student"`
	Assignment course.ActivityID `json:"assignment"`
	session.Example
}

var examples = store.NewTable[Example]("template.example")

// markedExamples returns v's examples, less those that have been erased. One that
// was marked by another rubric keeps its score, and loses its levels.
func (v Version) markedExamples(s *course.Scope) (list []Example) {
	samePoints := func(a, b session.RowGrade) bool { return a.ID == b.ID && a.Points == b.Points }
	for _, id := range v.Examples {
		x, ok := examples.Get(s.Tx, s.Key().Int(id))
		if !ok {
			continue
		}
		if g, err := v.Materials.Mark(x.Rows); err != nil || !slices.EqualFunc(g.Rows, x.Rows, samePoints) {
			x.Rows = nil
		}
		list = append(list, x)
	}
	return list
}

// ListExamples returns what [Show] does, and its marked examples.
func ListExamples(by course.Teacher, name string) (Details, []Example, error) {
	d, err := Show(by, name)
	return d, d.markedExamples(by.Scope), err
}

// AddExample puts an example in a template's draft, in place of any of the same student and assignment.
func AddExample(by course.Teacher, name string, x Example) (Details, error) {
	base, err := ShowEditable(by, name)
	if err != nil {
		return Details{}, err
	}
	kept := base.examplesBut(by.Scope, x.Assignment, x.Student)
	if len(kept) >= session.MaxExamples {
		return Details{}, refusal.Limit("`%s` has %d marked examples, which is the most. Remove one first.", base.Template, len(kept))
	}
	x.ID = by.Tx.Next("template.example")
	examples.Put(by.Tx, by.Key().Int(x.ID), x)
	base.Examples = append(kept, x.ID)
	return draftFrom(by.Scope, base.Version, nil)
}

// RemoveExample takes a student's session out of the examples of a template's draft.
func RemoveExample(by course.Teacher, name string, assignment course.ActivityID, student course.MemberID) (Details, error) {
	base, err := ShowEditable(by, name)
	if err != nil {
		return Details{}, err
	}
	kept := base.examplesBut(by.Scope, assignment, student)
	if len(kept) == len(base.markedExamples(by.Scope)) {
		return Details{}, refusal.NotFound("`%s` has no example by %s from `%s`.", base.Template, by.Person(student).Name, assignment).At("user")
	}
	by.Concerns(student)
	base.Examples = kept
	return draftFrom(by.Scope, base.Version, nil)
}

// examplesBut returns the ids of v's examples, but for that of one student at one assignment.
func (v Version) examplesBut(s *course.Scope, assignment course.ActivityID, student course.MemberID) (ids []int64) {
	for _, x := range v.markedExamples(s) {
		if x.Assignment != assignment || x.Student != student {
			ids = append(ids, x.ID)
		}
	}
	return ids
}

// exampleData lists the assignments from which a person's work was copied as an example.
// It leaves out the marks, which may not have been released.
func exampleData(s *course.Scope, user course.MemberID) (json.RawMessage, error) {
	from := []course.ActivityID{}
	for _, x := range examples.Scan(s.Tx, s.Key()) {
		if x.Student == user && !slices.Contains(from, x.Assignment) {
			from = append(from, x.Assignment)
		}
	}
	return json.Marshal(map[string]any{"marked_examples_from": from})
}

func eraseExamples(s *course.Scope, user course.MemberID) error {
	for key, x := range examples.Scan(s.Tx, s.Key()) {
		if x.Student == user {
			examples.Delete(s.Tx, key)
		}
	}
	return nil
}
