package coursefile_test

import (
	"os"
	"strings"
	"testing"

	"github.com/agon-chat/agon/bot/internal/core/coretest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/coursefile"
	"github.com/agon-chat/agon/bot/internal/core/template"
)

func coffeeFile(t *testing.T) string {
	data, err := os.ReadFile("../../../../examples/coffee/course.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestExportGivesBackNestedLists(t *testing.T) {
	load := func(file string) (v template.Version, exported string) {
		w := coretest.New(t, file)
		w.Must(w.Teacher("teacher", func(by course.Teacher) error {
			v, _ = template.Newest(by.Scope, "coffee")
			exported = string(coursefile.Export(by, w.Kinds).YAML)
			return nil
		}))
		return v, exported
	}
	first, exported := load(strings.NewReplacer(
		"[study.md]", `["Smith, 1981: a #1 study.pdf", 咖啡.md]`, "points: 3,", "points: 2.25,",
		"ask: What does 2.1 tell me?", "ask: |-\n          “Why”: {{.Secret}}\n          - and so?",
		"after: measure", "after: measure\n        optional: yes",
	).Replace(coffeeFile(t)))
	if m := first.Materials; len(first.Readings) != 2 || m.Rubric[0].Levels[1].Points != 2.25 || !m.Checkpoints[1].Optional {
		t.Fatalf("read as %+v", first)
	}
	if second, _ := load(exported); len(first.Differences(second)) > 0 {
		t.Errorf("%v differ after reading:\n%s", first.Differences(second), exported)
	}
}

func TestMistakesInListsHaveTheirLines(t *testing.T) {
	w := coretest.New(t, "title: Empty")
	for _, c := range []struct{ from, to, want string }{
		{"after: measure", "after: mesure", `Line 21: Checkpoint 2 comes after "mesure"`},
		{"        ask: What does 2.1 tell me?\n", "", `Line 13: Checkpoint 1 needs "ask"`},
		{"points: 3,", "points: three,", "Line 27: points takes a number"},
		{"points: 3,", "points: 0,", "Line 27: Level 2 of rubric row 1 has 0 points"},
		{"points: 3, ", "", "Line 27: This level needs points"},
		{`"Cites it, but misreads it."`, "Cites it, but misreads it.", "text that has a comma"},
		{"met_when: Explains", "metwhen: Explains", "Line 15: metwhen is no key of checkpoints"},
		{"60%", "160%", "Line 35: pass_mark takes"},
		{"id: link-as-cause", "id: odds-as-risk", "Line 38: Misconception 2 has the id"},
		{"type: custom", "type: socratic", "Line 12: The socratic type has its own checkpoints"},
		{"[study.md]", "[a.md, A.md]", "Line 10: readings names A.md twice"},
	} {
		file, err := coursefile.Read([]byte(strings.Replace(coffeeFile(t), c.from, c.to, 1)), w.Kinds)
		if err == nil {
			err = w.Teacher("teacher", func(by course.Teacher) error {
				_, err := file.Apply(by)
				return err
			})
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q: %v; want %q", c.to, err, c.want)
		}
	}
}
