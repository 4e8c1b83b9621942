package template_test

import (
	"errors"
	"testing"

	"github.com/agon-chat/agon/bot/internal/core/coretest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

const busCourse = `templates: [{id: bus, title: The bus, type: socratic, scenario: "Which route stays?"}]`

// asTeacher runs a test in one transaction, in a course where bus@1 is published.
func asTeacher(t *testing.T, test func(*coretest.World, course.Teacher)) {
	t.Parallel()
	w := coretest.New(t, busCourse)
	w.Must(w.Teacher("teacher", func(by course.Teacher) error {
		test(w, by)
		return nil
	}))
}

func TestAnEditIsADraftUntilItIsPublished(t *testing.T) {
	asTeacher(t, func(w *coretest.World, by course.Teacher) {
		draft, err := template.Edit(by, "BUS", setting.Values{"title": "The  tram"})
		if err != nil || !draft.IsDraft() || draft.Title != "The tram" || draft.Newest.Title != "The bus" {
			t.Errorf("Edit() = %+v, %v; want a draft beside version 1", draft, err)
		}
		if v, _, err := template.Find(by.Scope, "bus"); err != nil || v.Title != "The bus" {
			t.Errorf("Find() = %+v, %v; want version 1", v, err)
		}
		before, after, err := template.PublishDraft(by, "bus")
		if err != nil || before.Number != 1 || after.Number != 2 || after.Title != "The tram" {
			t.Errorf("PublishDraft() = %+v, %+v, %v", before, after, err)
		}
		if all := template.List(by); len(all) != 1 || all[0].Name() != "bus@2" || all[0].HasDraft {
			t.Errorf("List() = %+v; want only bus@2", all)
		}
	})
}

func TestAnEditBackToTheNewestVersionLeavesNoDraft(t *testing.T) {
	asTeacher(t, func(w *coretest.World, by course.Teacher) {
		w.Must(errOf(template.Edit(by, "bus", setting.Values{"title": "The tram"})))
		got, err := template.Edit(by, "bus", setting.Values{"title": "The bus"})
		if err != nil || got.Number != 1 || got.HasDraft {
			t.Errorf("Edit() = %+v, %v; want version 1 and no draft", got, err)
		}
	})
}

func errOf[T any](_ T, err error) error { return err }

func TestRefusalsHaveACodeAndACause(t *testing.T) {
	asTeacher(t, func(w *coretest.World, by course.Teacher) {
		noDraft := template.DiscardDraft(by, "bus")
		_, _, published := template.PublishDraft(by, "bus")
		edited, err := template.Edit(by, "bus", setting.Values{"goal": "Agree."})
		w.Must(err)
		w.Must(errOf(template.Create(by, "tram", edited.Settings())))
		for _, c := range []struct {
			err  error
			code refusal.Code
			want template.Problem
		}{
			{noDraft, refusal.CodeNotFound, template.Problem{ID: "bus", Cause: template.ErrNoDraft}},
			{published, refusal.CodeConflict, template.Problem{ID: "bus", Cause: template.ErrPublished}},
			{errOf(template.Show(by, "boat")), refusal.CodeNotFound, template.Problem{ID: "boat", Cause: template.ErrUnknown}},
			{errOf(template.Show(by, "bus@2")), refusal.CodeNotFound, template.Problem{ID: "bus", Cause: template.ErrStillDraft}},
			{errOf(template.Show(by, "tram@1")), refusal.CodeConflict, template.Problem{ID: "tram", Cause: template.ErrOnlyDraft}},
			{errOf(template.Edit(by, "bus@1", nil)), refusal.CodeConflict, template.Problem{ID: "bus", Cause: template.ErrHasDraft}},
			{errOf(template.Create(by, "Tram", nil)), refusal.CodeConflict, template.Problem{ID: "tram", Cause: template.ErrIDTaken}},
		} {
			if got, _ := errors.AsType[template.Problem](c.err); got != c.want || !errors.Is(c.err, c.code) {
				t.Errorf("%q has the cause %v; want %s and %v", c.err, got, c.code, c.want)
			}
		}
	})
}
