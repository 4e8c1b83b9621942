package grade_test

import (
	"testing"

	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/coretest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

const held = `
templates: [{id: bus, title: The bus, type: socratic, scenario: "Which route stays?", criteria: Reward candour.}]
assignments: [{id: week1, template: bus, release: review}]`

var anas = report.AttemptInput{Assignment: "week1", User: "ana"}

func graded(t *testing.T) *coretest.World {
	t.Parallel()
	w := coretest.New(t, held)
	w.Play("ana", "week1", "The night bus should stay.", "The families can share their cars.")
	return w
}

func override(w *coretest.World, in grade.OverrideInput) (o grade.Overridden, err error) {
	err = w.Teacher("teacher", func(by course.Teacher) (err error) {
		o, err = grade.Override(by.Staff(), in)
		return err
	})
	return o, err
}

func own(w *coretest.World) (r report.Result) {
	w.Must(w.Student("ana", func(by course.Participant) (err error) {
		r, err = report.Own(by, report.OwnInput{})
		return err
	}))
	return r
}

func TestAnOverrideIsHeldUntilItIsReleased(t *testing.T) {
	w := graded(t)
	got, err := override(w, grade.OverrideInput{AttemptInput: anas, Score: grade.Score{Percent: 47}, Reason: "Thin."})
	if err != nil || !got.Held || got.Mark != (report.Mark{Score: 47}) || *got.Before != (report.Mark{Score: 80, Passed: true}) {
		t.Fatalf("Override() = %+v, %v; want a held 47 in place of 80", got, err)
	}
	if r := own(w); !r.Withheld || r.Mark != nil || r.Feedback != "" || r.StaffReason != "" || r.Best.Number != 0 {
		t.Errorf("before the release, the student gets %+v", r)
	}

	w.Must(w.Teacher("teacher", func(by course.Teacher) error {
		released, err := grade.ReleaseAll(by, "week1", "")
		if released != (grade.Release{Shown: 1, HoldsAgain: true}) {
			t.Errorf("ReleaseAll() = %+v", released)
		}
		return err
	}))
	notices := coretest.Notices[grade.GradeNotice](w)
	if last := notices[len(notices)-1]; last.Occasion != grade.Released || last.Mark.Score != 47 || own(w).StaffReason != "Thin." {
		t.Errorf("the last notice is %+v", last)
	}
}

func TestAnOverrideIsRefusedAtItsField(t *testing.T) {
	w := graded(t)
	w.Play("ben", "week1", "The night bus should stay.")
	for _, c := range []struct {
		in    grade.OverrideInput
		code  refusal.Code
		field string
	}{
		{grade.OverrideInput{AttemptInput: anas, Score: grade.Score{Percent: 101}, Reason: "Superb."}, refusal.CodeInvalid, "score"},
		{grade.OverrideInput{AttemptInput: anas, Score: grade.Score{Percent: 50}}, refusal.CodeInvalid, "reason"},
		{grade.OverrideInput{AttemptInput: report.AttemptInput{Assignment: "week1", User: "ana", Attempt: 2}, Reason: "No."}, refusal.CodeNotFound, "attempt"},
		{grade.OverrideInput{AttemptInput: report.AttemptInput{Assignment: "week1", User: "ben"}, Reason: "No."}, refusal.CodeConflict, ""},
		{grade.OverrideInput{AttemptInput: report.AttemptInput{Assignment: "week9", User: "ana"}, Reason: "No."}, refusal.CodeNotFound, ""},
	} {
		_, err := override(w, c.in)
		if r, ok := refusal.As(err); !ok || r.Code != c.code || r.Field != c.field {
			t.Errorf("Override(%+v) = %v; want %s at %q", c.in, err, c.code, c.field)
		}
	}
}

func TestAnAppealHeadsTheReviewUntilItIsAnswered(t *testing.T) {
	w := graded(t)
	concerns := func() (r grade.Review) {
		w.Must(w.Teacher("teacher", func(by course.Teacher) (err error) {
			r, err = grade.ReviewOf(by.Staff(), "", "")
			return err
		}))
		return r
	}
	for i, text := range []string{"See turn 2.", "And turn 1."} {
		w.Must(w.Student("ana", func(by course.Participant) error {
			added, err := grade.Appeal(by, "week1", 0, text)
			if added != (i > 0) {
				t.Errorf("appeal %d: added is %t", i, added)
			}
			return err
		}))
	}
	if got := concerns().Concerns; len(got) != 1 || len(got[0].Appeals) != 2 || len(coretest.Notices[grade.AppealNotice](w)) != 1 {
		t.Errorf("the concerns are %+v", got)
	}
	_, err := override(w, grade.OverrideInput{AttemptInput: anas, Score: grade.Score{Percent: 80}, Reason: "It stands."})
	if got := concerns(); err != nil || len(got.Concerns) != 0 || got.Assignments[0].Held != 1 {
		t.Errorf("after the answer: %+v, %v", got, err)
	}
}

func TestWhatStaffChangeIsInTheAuditRecordWithNoFace(t *testing.T) {
	w := graded(t)
	_, err := override(w, grade.OverrideInput{AttemptInput: anas, Score: grade.Score{Percent: 70}, Reason: "Fair."})
	w.Must(err)
	w.Must(w.Teacher("teacher", func(by course.Teacher) error {
		if got := classroom.Actions(by)[1]; got.By != "teacher" || got.About != "ana" {
			t.Errorf("the entry is %+v", got)
		}
		return nil
	}))
}
