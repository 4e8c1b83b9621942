package grade_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/agon-chat/agon/bot/internal/core/coretest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
)

const withRubric = `
templates:
  - id: bus
    title: The bus
    type: socratic
    scenario: Which route stays?
    pass_mark: 75%
    rubric:
      - {id: evidence, title: Evidence, levels: [{points: 6, means: Sound.}, {points: 3, means: Thin.}, {points: 0, means: None.}]}
      - {id: clarity, title: Clarity, levels: [{points: 0, means: Muddled.}, {points: 2.5, means: Uneven.}, {points: 4, means: Clear.}]}
assignments: [{id: week1, template: bus}]`

type levels = map[string]float64

// atTheTop has ana finish with the highest level on both rows.
func atTheTop(t *testing.T) *coretest.World {
	t.Parallel()
	w := coretest.New(t, withRubric)
	w.Play("ana", "week1", "The night bus should stay.", "The families can share their cars.")
	return w
}

func TestStaffSetSomeLevelsAndTheRestStand(t *testing.T) {
	w := atTheTop(t)
	for _, step := range []struct {
		score             grade.Score
		want              report.Mark
		evidence, clarity float64
	}{
		{grade.Score{Rows: levels{"clarity": 2.5}}, report.Mark{Score: 85, Passed: true}, 6, 2.5},
		{grade.Score{Rows: levels{"evidence": 3}}, report.Mark{Score: 55}, 3, 2.5},
		{grade.Score{Percent: 55}, report.Mark{Score: 55}, 3, 2.5},
		{grade.Score{Rows: levels{"clarity": 4}}, report.Mark{Score: 70}, 3, 4},
		{grade.Score{Percent: 74.5}, report.Mark{Score: 74.5}, 6, 4}, // with a plain score, the rows are the model's
	} {
		_, err := override(w, grade.OverrideInput{AttemptInput: anas, Score: step.score, Reason: "Read again."})
		w.Must(err)
		if r := own(w); *r.Mark != step.want || r.Rows[0].Points != step.evidence || r.Rows[1].Points != step.clarity {
			t.Fatalf("after %+v, the student gets %+v and %+v", step.score, r.Mark, r.Rows)
		}
	}
}

func TestLevelsNeedAReasonOnlyToAnswerAnAppeal(t *testing.T) {
	w := atTheTop(t)
	in := grade.OverrideInput{AttemptInput: anas, Score: grade.Score{Rows: levels{"clarity": 0}}}
	_, err := override(w, in)
	w.Must(err)
	w.Must(w.Student("ana", func(by course.Participant) error {
		_, err := grade.Appeal(by, "week1", 0, "It was clear.")
		return err
	}))
	if _, err := override(w, in); err == nil || !strings.Contains(err.Error(), "reason is missing") {
		t.Errorf("an appeal answered with no reason: %v", err)
	}
}

func TestLevelsFromAStaleViewAreRefused(t *testing.T) {
	w := atTheTop(t)
	var seen report.Dossier
	w.Must(w.Staff("teacher", func(by course.Staff) (err error) {
		seen, err = report.ForStaff(by, anas)
		return err
	}))
	_, err := override(w, grade.OverrideInput{AttemptInput: anas, Score: grade.Score{Rows: levels{seen.Rubric[0].ID: 3}}, Seen: seen.Stamp})
	w.Must(err)
	_, err = override(w, grade.OverrideInput{AttemptInput: anas, Score: grade.Score{Rows: levels{"clarity": 0}}, Seen: seen.Stamp})
	if _, stale := errors.AsType[grade.StaleError](err); !stale || own(w).Mark.Score != 70 {
		t.Errorf("the second change gives %v, and leaves %+v", err, own(w).Mark)
	}
}
