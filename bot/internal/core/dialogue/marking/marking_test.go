package marking_test

import (
	"reflect"
	"testing"

	"github.com/agon-chat/agon/bot/internal/core/coretest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/marking"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
)

func newClass(t *testing.T) *coretest.World {
	w := coretest.New(t, `
templates: [{id: bus, title: The bus, type: socratic, scenario: "Which route stays?"}]
assignments: [{id: week1, template: bus, release: review}]`)
	w.Play("ana", "week1", "The night bus should stay.", "The families can share their cars.")
	w.Play("ben", "week1", "The school bus should stay.", "The workers can share a taxi.")
	return w
}

// An assignment from before summaries were kept is read in full, and must look the same.
func TestSummariesAgreeWithAttempts(t *testing.T) {
	t.Parallel()
	w := newClass(t)
	w.Must(w.Staff("teacher", func(by course.Staff) error {
		s, err := marking.Open(by, "week1", 1)
		w.Must(err)
		w.Must(marking.Mark(by, marking.MarkInput{Assignment: "week1", Session: 1, Score: grade.Score{Percent: 42.5}, Comment: "Thin.", Seen: s.Stamp}))
		read := func() []any {
			grid, err := report.GridOf(by, report.GridInput{})
			w.Must(err)
			progress, err := report.ProgressOf(by, "week1", "")
			w.Must(err)
			next, err := marking.Reserve(by, marking.Queue{Assignment: "week1"}, 0)
			w.Must(err)
			ana := grid.Rows[0].Cells[0]
			return []any{next, *ana.Score, ana.Held, ana.Stamp, progress}
		}
		summarized := read()
		if want := []any{marking.Next{Session: 2, Left: 1}, 42.5, true}; !reflect.DeepEqual(summarized[:3], want) {
			t.Errorf("the summaries give %v, want %v", summarized[:3], want)
		}
		as := record.Find(by.Scope, "week1")
		as.Summarized = false
		as.Save(by.Scope)
		if full := read(); !reflect.DeepEqual(summarized, full) {
			t.Errorf("the summaries give %+v, and the attempts %+v", summarized, full)
		}
		return nil
	}))
}

func TestErasureLeavesNoSummaryOrComment(t *testing.T) {
	t.Parallel()
	w := newClass(t)
	w.Must(w.Teacher("teacher", func(by course.Teacher) error {
		w.Must(marking.SaveComment(by.Staff(), "Name the objection."))
		for _, f := range w.Features {
			if f.Erase != nil {
				w.Must(f.Erase(by.Scope, "ana"))
				w.Must(f.Erase(by.Scope, "teacher"))
			}
		}
		as := record.Find(by.Scope, "week1")
		_, found := as.RefByID(by.Scope, 1)
		term := record.SummariesOf(by.Scope, []record.Assignment{as}, []course.Person{{User: "ana"}})[0]
		if comments := marking.Comments(by.Staff()); found || len(term) > 0 || len(comments) > 0 {
			t.Errorf("session found: %t; summaries: %v; comments: %q", found, term, comments)
		}
		return nil
	}))
}
