package transcripts

import (
	"strings"
	"testing"
)

const withRubric = `{"schema": "agon-transcripts-v1",
"materials": [{"id": "coffee@2", "pass_mark": 50, "readings": [{"name": "a.txt", "paragraphs": ["Text."]}],
	"checkpoints": [{"id": "measure", "title": "Means", "met_when": "Explains.", "ask": "What?"}],
	"rubric": [{"id": "evidence", "title": "Evidence", "levels": [{"points": 0, "means": "None."}, {"points": 3, "means": "Some."}, {"points": 4, "means": "All."}]}]}],
"sessions": [{"brief": {"type": "custom", "scenario": "Coffee?"}, "materials": "coffee@2",
	"overrides": [{"excused": true}, {"score": 9, "rows": [{"id": "of-an-older-rubric", "level": 0}]}, {"rows": [{"id": "evidence", "level": 1}]}]}]}`

func TestLevelsAloneMakeAScore(t *testing.T) {
	f, err := Read([]byte(withRubric))
	if err != nil {
		t.Fatal(err)
	}
	o, _ := f.Sessions[0].Override()
	if e := f.Exercise(f.Sessions[0]); o.Score != 75 || o.Rows[0].Points != 3 || e.Materials.Checkpoints[0].MetWhen != "Explains." {
		t.Errorf("got %+v and %+v", o, e)
	}
	if warnings := UnknownKeys([]byte(withRubric)); len(warnings) > 0 {
		t.Error(warnings)
	}
}

func TestMistakesInMaterials(t *testing.T) {
	for _, c := range [][3]string{
		{`"materials": "coffee@2"`, `"materials": "coffee@3"`, "lists none with that id"},
		{`"id": "coffee@2", `, ``, `needs an "id"`},
		{`"level": 1`, `"level": 3`, "levels 0 to 2, not 3"},
		{`, "level": 1`, ``, `needs a "level"`},
		{`"points": 3`, `"points": 4`, "as an earlier level does"},
	} {
		if _, err := Read([]byte(strings.Replace(withRubric, c[0], c[1], 1))); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %q", err, c[2])
		}
	}
}
