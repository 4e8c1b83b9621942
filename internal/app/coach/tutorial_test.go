package coach

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/picture"
)

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile("../../../" + path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func example(t testing.TB, name string) habitat.Program {
	return program(t, readFile(t, "examples/programs/"+name+".txt"))
}

func TestTutorialFigures(t *testing.T) {
	page := readFile(t, "docs/tutorial.md")
	claim := func(format string, args ...any) {
		t.Helper()
		text := fmt.Sprintf(format, args...)
		if !strings.Contains(page, text) {
			t.Errorf("the tutorial should say:\n%s", text)
		}
		page = strings.Replace(page, text, "", 1)
	}
	for _, name := range []string{"straight", "starter", "crossing", "warren"} {
		claim("```text\n%s```", notation.Format(example(t, name)))
	}
	par := try(t, 1, example(t, "starter"))
	claim("> %s\n", try(t, 1, example(t, "straight")).Example.Explanation)
	claim("> %s\n", par.Verdict())
	claim("%s of par's work is the size", Number(par.Work[0].Par))
	claim("> %s\n", try(t, 1, example(t, "crossing")).Verdict())
	claim("> %s\n", try(t, 1001, example(t, "starter")).Example.Explanation)
	claim("> %s\n", try(t, 1001, example(t, "warren")).Verdict())
	for id := challenge.ID(1001); id <= 1004; id++ {
		r := try(t, id, example(t, "warren"))
		claim("| %d | %d | %d |", int(id), r.Score.CasesPassed, r.Par.CasesPassed)
	}
	for _, figure := range regexp.MustCompile(`\d+`).FindAllString(page, -1) {
		if !strings.Contains(" 1 999 1001 1999 ", " "+figure+" ") { // these name challenges
			t.Errorf("nothing checks the figure %s", figure)
		}
	}
}

// A reader who submits the tutorial's programs must see them beat par there too.
func TestTutorialProgramsBeatParInPractice(t *testing.T) {
	for id, name := range map[challenge.ID]string{1: "crossing", 1001: "warren"} {
		cases := must(challenge.Eval(id))
		mine, par := must(cases.Score(example(t, name))), must(cases.Score(challenge.Par()))
		if challenge.Compare(mine, par) >= 0 || mine.Passed() != (name == "crossing") {
			t.Errorf("%s scores %+v, and par %+v", name, mine, par)
		}
	}
}

func TestTutorialWarnings(t *testing.T) {
	s := watch(t, 1, 1, "if at_source and not carrying: pickup; else: move right").runLog
	if got := s.courier(2); got.Heading != habitat.South {
		t.Errorf("after move right the courier faces %s", got.Heading)
	}
	s = watch(t, 1, 1, "else: drop, remember m2 = 9; else: pickup").runLog
	if got := s.courier(1); s.act(1).Error == "" || got.Cargo.Present || got.Memory[2] != 9 {
		t.Errorf("after a failed action the courier is %+v", got)
	}
	s = watch(t, 1, 1, halfSpeed).runLog
	if later := s.beacon(s.end + 5); later.Charge == 0 || !later.Exhausted || s.Result.Outcome.Passed {
		t.Errorf("after a spark that came too late the beacon is %+v", later)
	}
	if r := try(t, 1, program(t, "if at_beacon: drop;"+stations+walk)); !strings.Contains(r.Example.Explanation, "rule 1 (drop) kept failing") {
		t.Errorf("a drop with no test for cargo: %s", r.Example.Explanation)
	}
	unused, plain := try(t, 1, program(t, stations+walk+";else: wait")), try(t, 1, program(t, stations+walk))
	if extra := unused.Score.ProgramBytes - plain.Score.ProgramBytes; unused.Score.TotalWork-plain.Score.TotalWork != extra*Cases {
		t.Errorf("%d bytes more take the work from %d to %d", extra, plain.Score.TotalWork, unused.Score.TotalWork)
	}
}

// The table of work stands in the manual and in the rules for coding agents.
func TestTableOfWork(t *testing.T) {
	work := func(text string) int {
		a := watch(t, 1, 1, text).runLog.act(1)
		return a.WorkAfter - a.WorkBefore
	}
	wait := work("else: wait")
	cost := func(action string) int { return work("else: "+action) - wait + 1 }
	condition := work("if at_source: wait") - wait
	rules := string(must(Introduce(1)).Rules)
	for row, costs := range map[string][]int{
		"each rule tried":       {work("if carrying: wait; else: wait") - wait - condition},
		"each condition tested": {condition, work("if m0 = 0: wait") - wait, work("if blocked forward: wait") - wait},
		"`turn`, `write`":       {cost("turn left"), cost("write m0 = 1"), cost("move forward"), cost("drop")},
		"`move`, `pickup`":      {cost("move left"), cost("pickup")},
		"`remember`":            {work("else: wait, remember m0 = 1") - wait},
	} {
		for _, n := range costs {
			line := regexp.MustCompile(fmt.Sprintf(`(?m)^\| %s[^|]*\| %d \|$`, row, n))
			if !line.MatchString(rules) || !line.MatchString(readFile(t, "docs/programs.md")) {
				t.Errorf("%s should cost %d in both tables", row, n)
			}
		}
	}
}

// With UPDATE set, this draws the tutorial's pictures anew.
func TestTutorialPictures(t *testing.T) {
	pilot := must(Watch(2002, 2, challenge.ID(2002).Par()...)).Animation()
	pilot.Name = "pilot.gif"
	for _, p := range []picture.Picture{pilot, must(Introduce(1001)).Worlds, try(t, 1001, challenge.Par()).Example.Animation()} {
		path := "../../../docs/img/" + p.Name
		if os.Getenv("UPDATE") != "" {
			if err := os.WriteFile(path, p.Data, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		// Processors round differently, so a few pixels on edges may differ.
		if n := differingPixels(t, p.Data, must(os.ReadFile(path))); n > 200 {
			t.Errorf("%s differs in %d pixels from what is drawn now; look at it, and run with UPDATE=1", path, n)
		}
	}
}

func differingPixels(t *testing.T, a, b []byte) (n int) {
	first, _, err := image.Decode(bytes.NewReader(a))
	if err != nil {
		t.Fatal(err)
	}
	second, _, err := image.Decode(bytes.NewReader(b))
	if err != nil {
		t.Fatal(err)
	}
	r := first.Bounds().Union(second.Bounds())
	for y := range r.Dy() {
		for x := range r.Dx() {
			if first.At(x, y) != second.At(x, y) {
				n++
			}
		}
	}
	return n
}
