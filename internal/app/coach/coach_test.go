package coach

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/notation"
)

const (
	stations = "if at_beacon and carrying: drop; if at_source and not carrying: pickup;"
	walk     = "if not blocked right: move right; if not blocked forward: move forward; if not blocked left: move left; else: move back"
)

// halfSpeed waits before each step.
var halfSpeed = stations + "if m0 = 0: wait, remember m0 = 1;" + strings.ReplaceAll(walk+";", ";", ", remember m0 = 0;")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func program(t rapid.TB, text string) habitat.Program { return programs(t, text)[0] }

func programs(t rapid.TB, text string) challenge.Programs {
	t.Helper()
	file, err := notation.Read([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return file.Programs()
}

func try(t rapid.TB, id challenge.ID, p ...habitat.Program) Report {
	t.Helper()
	r, err := Try(id, p...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func watch(t rapid.TB, id challenge.ID, number int, text string) Case {
	t.Helper()
	c, err := Watch(id, number, programs(t, text)...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// World 1 of challenge 1 is open ground, with the source at (0, 3), a wall east
// of it, and the beacon at (2, 0).
func TestExplanations(t *testing.T) {
	never := strings.Repeat("m0 = 0 and ", 7) + "m1 = 1: wait;"
	for text, want := range map[string]string{
		"else: wait":                      "never picked up a spark, though it starts on the source: at tick 1 the first rule to match was rule 1 (wait). From tick 1 the courier stood at (0, 3), because rule 1 (wait) kept matching first.",
		stations:                          "From tick 2 the courier stood at (0, 3), facing east, because no rule matched.",
		stations + "else: move forward":   "From tick 2 the courier was stuck at (0, 3), walking into a wall by rule 3 (move forward).",
		stations + "else: turn left":      "From tick 2 the courier stayed at (0, 3), repeating rule 3 without taking a step.",
		"if at_source: pickup;" + walk:    "rule 1 (pickup) kept failing: it already has a spark.",
		"if not carrying: pickup;" + walk: "At tick 19 the courier was on the beacon with a spark, but the first rule to match was rule 3 (move forward).",

		stations + "if heading east: move left; else: move back":                                         "From tick 3 the courier paced between (0, 2) and (0, 3), by rule 4.",
		stations + "if at_source: move right; if m0 = 0: move forward, remember m0 = 1; else: move left": "went round and round these 4 tiles",
		halfSpeed: "It lost 16 ticks standing still, first at tick 2",
		"if m3 = 0: pickup, remember m3 = 1; if at_beacon and carrying: drop;" + walk: "was on the source with no spark",

		strings.Repeat("if "+never, 8) + stations + walk: "The rules took too much work at tick 1, with 0 of 3 sparks delivered. This world allows 128 work in one tick",
		stations + walk: "The last spark arrived at tick 67",
	} {
		if got := watch(t, 1, 1, text).Explanation; !strings.Contains(got, want) {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestAClosureIsBlamedOnlyForWhatFollowsIt(t *testing.T) {
	for n := 1; n <= Cases; n++ {
		if got := watch(t, 30, n, "if not carrying: pickup; else: turn left").Explanation; strings.Contains(got, "closed") || !strings.Contains(got, "From tick 2 ") {
			t.Errorf("world %d: %s", n, got)
		}
	}
}

func TestRunningOutOfFuel(t *testing.T) {
	heavy := strings.Repeat("if "+strings.Repeat("not at_depot and ", 7)+"at_depot: wait;", 6) + stations + walk +
		strings.Repeat(";if "+strings.Repeat("not blocked forward and ", 7)+"not blocked forward: move forward, remember m0 = 255", 20)
	for n := 1; n <= Cases; n++ {
		if c := watch(t, 30, n, heavy); strings.HasPrefix(c.Explanation, "The fuel ran out") {
			if want := "allows " + Number(c.Work) + " work in all"; !strings.Contains(c.Explanation, want) {
				t.Errorf("got %s\nwant %s", c.Explanation, want)
			}
			return
		}
	}
	t.Error("the fuel never ran out")
}

func TestNotes(t *testing.T) {
	for text, want := range map[string][]string{
		stations + walk: nil,
		"if at_depot: wait; if m0 = 0: drop, remember m0 = 1;" + stations + walk: {"Never fired: rule 1. A rule costs work even so.", "Failed every time: rule 2."},
		"else: wait;" + stations: {"Never fired: rules 2 and 3. Rule 1 has no conditions, so no rule after it is ever tried."},
	} {
		if got := try(t, 1, program(t, text)).Notes(); !slices.Equal(got, want) {
			t.Errorf("%s\ngot  %q\nwant %q", text, got, want)
		}
	}
}

func TestEveryFailureHasACause(t *testing.T) {
	conditions := rapid.SampledFrom([]string{"carrying", "not blocked right", "not blocked forward", "blocked left", "heading east", "m0 = 0", "at_beacon"})
	actions := rapid.SampledFrom([]string{"move right", "move forward", "move back, remember m0 = 1", "turn left", "drop", "write m0 = 0", "send 0 1", "take_message 0 m0"})
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom([]string{stations, ""}).Draw(t, "start")
		for range rapid.IntRange(0, 3).Draw(t, "rules") {
			text += fmt.Sprintf("if %s and %s: %s;", conditions.Draw(t, "first"), conditions.Draw(t, "second"), actions.Draw(t, "action"))
		}
		id, number := rapid.SampledFrom([]challenge.ID{30, 1003}).Draw(t, "id"), rapid.IntRange(1, Cases).Draw(t, "world")
		c := watch(t, id, number, text+walk)
		_, cause, _ := strings.Cut(c.Explanation, " sparks delivered. ")
		if c.Passed == strings.Contains(cause, "courier") || strings.Contains(cause, "rule 0") {
			t.Fatalf("passed is %v, and the explanation is: %s", c.Passed, c.Explanation)
		}
	})
}

func TestTheReportAddsUp(t *testing.T) {
	for _, text := range []string{"else: send 0 m1", stations + walk, halfSpeed} {
		r := try(t, 1003, program(t, text))
		var work, par int
		for _, share := range r.Work {
			work, par = work+share.Work, par+share.Par
		}
		if work != r.Score.TotalWork || par != r.Par.TotalWork || len(r.Failed) != Cases-r.Score.CasesPassed || r.Example.Number != r.Failed[0] {
			t.Errorf("%s: the parts disagree with the score: %+v, %+v, %v", text, r.Score, r.Work, r.Failed)
		}
	}
}

func TestPrimer(t *testing.T) {
	for _, id := range []challenge.ID{7, 1002, 2003} {
		p := must(Introduce(id))
		if r := try(t, id, programs(t, p.Starter)...); r.Score != p.Par || r.BeatsPar {
			t.Errorf("the starter of %s scores %+v, and par %+v", id, r.Score, p.Par)
		}
		if rules := string(p.Rules); p.Hint == "" || !strings.Contains(rules, "`"+string(id.Family())+"` worlds") || !strings.Contains(rules, p.Starter) {
			t.Errorf("the primer of %s lacks its hint, family or starter:\n%s", id, rules)
		}
	}
	if _, err := Introduce(1000); err == nil {
		t.Error("a challenge that does not exist has a primer")
	}
}

func BenchmarkTry(b *testing.B) {
	for b.Loop() {
		must(Try(1001, challenge.Par()))
	}
}

func BenchmarkAnimation(b *testing.B) {
	longest := must(Try(1001, challenge.Par())).Example // 128 ticks
	for b.Loop() {
		b.ReportMetric(float64(len(longest.Animation().Data))/1024, "KiB")
	}
}
