package lesson

import (
	"bytes"
	"errors"
	"image/color"
	"image/png"
	"strings"
	"testing"

	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/base/canvas"
)

func TestEachLessonIsPassedByOneChoiceThatIsNotItsStarter(t *testing.T) {
	answers := map[string]string{
		"move": "move forward", "if": "turn left", "order": "else last", "carry": "pickup", "and": "at_beacon and carrying",
		"worlds": "if not blocked right: move right", "wall": "right, forward, left", "memory": "remember m0 = 1",
		"work": "else: move back", "compass": "east with a spark, west without",
		"valve": "route 30 1", "signal": "send 0 m2", "chart": "m0 = 12",
	}
	if len(All()) != len(answers) {
		t.Fatalf("there are %d lessons, and %d answers", len(All()), len(answers))
	}
	for id, answer := range answers {
		l, ok := find(id)
		if !ok {
			t.Fatalf("there is no lesson %q", id)
		}
		var passing []string
		for _, choice := range l.Choices {
			attempt, err := l.Play([]byte(choice.Program))
			if err != nil {
				t.Fatalf("%s, %s: %v", id, choice.Label, err)
			}
			t.Logf("%s, %s: %s %s", id, choice.Label, attempt.Verdict, attempt.Example.Explanation)
			if attempt.Passed {
				passing = append(passing, choice.Label)
			}
		}
		if len(passing) != 1 || passing[0] != answer || l.Choices[0].Label == answer {
			t.Errorf("%s is passed by %q; want only %q, and not as the starter", id, passing, answer)
		}
		if p, err := l.Picture(); err != nil || len(p.Data) == 0 {
			t.Errorf("%s has no picture: %v", id, err)
		}
	}
}

func TestTypedAnswers(t *testing.T) {
	for _, c := range []struct {
		id, program string
		passed      bool
		explanation string
	}{
		{"move", "Move forward.", true, "The courier reached the beacon at tick 4."},
		{"move", "turn left", false, "Time ran out at tick 6. From tick 1 the courier stayed at (0, 1)"},
		{"if", "if blocked forward move left\nmove forward", true, "reached the beacon at tick 6"},
		{"carry", "if at beacon then drop\nif not carrying then pick up\nmove forward", true, "arrived at tick 6"},
	} {
		l, _ := find(c.id)
		got, err := l.Play([]byte(c.program))
		if err != nil || got.Passed != c.passed || !strings.Contains(got.Example.Explanation, c.explanation) {
			t.Errorf("%q: passed %v, %q, %v; want %v, %q", c.program, got.Passed, got.Example.Explanation, err, c.passed, c.explanation)
		}
	}
}

func TestOneProgramInALessonOfTwoCells(t *testing.T) {
	l, _ := find("valve")
	_, err := l.Play([]byte("move forward"))
	if e, ok := errors.AsType[*notation.Error](err); !ok || !strings.Contains(e.Message, "[keeper]") {
		t.Errorf("got %v, want an error that shows the headings", err)
	}
}

func TestAPictureShowsTheCourierAndSaysWhatToDo(t *testing.T) {
	for _, l := range All() {
		p, err := l.Picture()
		if err != nil || strings.Contains(p.Alt, " 0 sparks") {
			t.Fatalf("%s: %q, %v", l.ID, p.Alt, err)
		}
		drawn, err := png.Decode(bytes.NewReader(p.Data))
		if err != nil {
			t.Fatal(err)
		}
		blue := 0 // only the courier is, and the legend is left out
		for y := range drawn.Bounds().Dy() - 60 {
			for x := range drawn.Bounds().Dx() {
				if color.RGBAModel.Convert(drawn.At(x, y)) == canvas.Blue {
					blue++
				}
			}
		}
		if blue == 0 && !l.AgainstPar() {
			t.Errorf("the picture of %s has no courier", l.ID)
		}
	}
}

func find(id string) (Lesson, bool) {
	for _, l := range All() {
		if l.ID == id {
			return l, true
		}
	}
	return Lesson{}, false
}
