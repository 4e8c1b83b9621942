package chart

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/internal/base/canvas"
)

var opening = time.Date(2027, time.January, 11, 9, 0, 0, 0, time.UTC)

// decode also saves the picture under $PICTURES, if set, for a person to see.
func decode(t *testing.T, file chat.Attachment) image.Image {
	t.Helper()
	if dir := os.Getenv("PICTURES"); dir != "" {
		if err := os.WriteFile(filepath.Join(dir, t.Name()+".png"), file.Data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	picture, err := png.Decode(bytes.NewReader(file.Data))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func pixelsInRow(picture image.Image, y int, ink color.RGBA) (n int) {
	for x := range canvas.Width {
		if color.RGBAModel.Convert(picture.At(x, y)) == ink {
			n++
		}
	}
	return n
}

func TestBars(t *testing.T) {
	file := Bars{Title: "The night bus", Subtitle: "Students who reached each checkpoint", Total: 24, Rows: []Bar{
		{Label: "States a position", Count: 24},
		{Label: "Names an assumption that the position rests on, and tests it", Count: 18},
		{Label: "Answers an objection", Count: 6, Highlight: "9 held up here"},
		{Label: "結論", Count: 0},
	}}.Draw()
	picture := decode(t, file)
	for i, want := range []struct {
		ink   color.RGBA
		width int
	}{{canvas.Blue, barWidth}, {canvas.Blue, barWidth * 3 / 4}, {canvas.Red, barWidth / 4}, {canvas.Blue, 0}} {
		if got := pixelsInRow(picture, canvas.HeadingHeight+i*rowHeight+47, want.ink); got != want.width {
			t.Errorf("bar %d is %d pixels long, want %d", i+1, got, want.width)
		}
	}
	if want := "Answers an objection: 6 of 24 (9 held up here). 結論: 0 of 24."; !strings.HasSuffix(file.Alt, want) {
		t.Errorf("alt text is %q, want it to end %q", file.Alt, want)
	}
}

func TestRace(t *testing.T) {
	race := Race{Title: "Winter cup", Measure: "cases passed", From: opening, To: opening.AddDate(0, 0, 14), Par: new(66)}
	names := []string{"Zoë 🎉", "Maximiliane Featherstonehaugh", "李明", "Nguyễn", "Олена", "wallflower", "Bo", "left-hand", "ninth"}
	for i, name := range names {
		line := Line{Name: name}
		for step := range 4 {
			at := opening.Add(time.Duration(8+(i*37)%70+step*(60+i*3)) * time.Hour)
			line.Points = append(line.Points, Point{at, (220 - i*i*5/2) * (step + 2) / 5})
		}
		race.Lines = append(race.Lines, line)
	}
	file := race.Draw()
	picture := decode(t, file)
	if y := newPlot(canvas.New(1), race).y(220); pixelsInRow(picture, int(y), pens[0].ink) < 100 {
		t.Error("the leader's line does not end at its score")
	}
	if !strings.Contains(file.Alt, "Par is 66. Rank 1, Zoë 🎉, went from 88 to 220.") || strings.Contains(file.Alt, "ninth") {
		t.Errorf("alt text is %q", file.Alt)
	}
}

func TestRaceOfWork(t *testing.T) {
	race := Race{Title: "Warm-up", Measure: "work", LowerIsBetter: true, Par: new(227310), Lines: []Line{
		{Name: "ana", Points: []Point{{opening, 229000}, {opening.Add(95 * time.Minute), 221004}}},
		{Name: "ben", Rank: 1, Points: []Point{{opening.Add(20 * time.Minute), 221004}}},
	}}
	decode(t, race.Draw())
	if p := newPlot(canvas.New(1), race); p.y(221004) >= p.y(229000) {
		t.Error("less work is not drawn higher")
	}
}

func TestEmptyCharts(t *testing.T) {
	decode(t, Bars{}.Draw())
	decode(t, Race{Lines: []Line{{Name: "no entry"}}}.Draw())
}

func TestLabelsNeverOverlap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var labels []label
		for _, y := range rapid.SliceOfN(rapid.IntRange(100, 500), 1, MaxLines+1).Draw(t, "heights") {
			labels = append(labels, label{from: float64(y)})
		}
		spread(labels, 100, 500)
		for i, l := range labels {
			if l.y < 100 || l.y > 500 || i > 0 && l.y-labels[i-1].y < labelHeight {
				t.Fatalf("label %d of %v is misplaced", i, labels)
			}
		}
	})
}

func TestTimeMarksAreFew(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from := opening.Add(time.Duration(rapid.IntRange(0, 1440).Draw(t, "start")) * time.Minute)
		to := from.Add(time.Duration(rapid.IntRange(1, 1<<20).Draw(t, "minutes")) * time.Minute)
		if marks, _ := timeMarks(from, to); len(marks) > 4 {
			t.Fatalf("%d marks from %s to %s", len(marks), from, to)
		}
	})
}

func TestACloseRaceFillsTheChart(t *testing.T) {
	race := Race{Par: new(200), Lines: []Line{{Points: []Point{{opening, 203}, {opening.Add(time.Hour), 212}}}}}
	if p := newPlot(canvas.New(1), race); p.y(200)-p.y(212) < (p.bottom-p.top)/2 {
		t.Errorf("scores from 200 to 212 are on a scale from %d to %d", p.low, p.high)
	}
}

func TestNoLineIsLeftNameless(t *testing.T) {
	for name, want := range map[string]string{"Олена": "#3 Олена", "\U0003134A": "#3 (see board)", "🎉": "#3 (see board)"} {
		if got := (Line{Rank: 3, Name: name}).label(); got != want {
			t.Errorf("%s is labelled %q, want %q", name, got, want)
		}
	}
}

func TestTimeMarksDoNotTouch(t *testing.T) {
	p := newPlot(canvas.New(1), Race{From: opening, To: opening.Add(47 * time.Hour), Par: new(1_250_000)})
	marks := p.spacedMarks()
	if len(marks) != 2 || marks[1].x-marks[0].x < p.Measure(marks[0].text, canvas.Small) {
		t.Errorf("the marks are %v", marks)
	}
}

func TestALabIsNotSqueezedByTheDaysAroundIt(t *testing.T) {
	lab := opening.AddDate(0, 0, 7)
	race := Race{Title: "Lab", Measure: "cases passed", From: opening, To: lab.AddDate(0, 0, 20)}
	for i, began := range []time.Time{lab, lab.Add(10 * time.Minute), lab.Add(25 * time.Minute), lab.AddDate(0, 0, 6)} {
		race.Lines = append(race.Lines, Line{Name: "entrant", Points: []Point{
			{began, 10 + i}, {began.Add(30 * time.Minute), 40 - 5*i}, {began.Add(80 * time.Minute), 60 - 4*i},
		}})
	}
	decode(t, race.Draw())
	if p := newPlot(canvas.New(1), race); p.x(lab.Add(105*time.Minute))-p.x(lab) < (p.right-p.left)/2 {
		t.Errorf("the axis is %+v", p.stretches)
	}
}

func TestALongTitleKeepsItsSection(t *testing.T) {
	file := Bars{Title: strings.Repeat("A long title ", 9), Section: "B", Total: 1, Rows: []Bar{{Label: "One"}}}.Draw()
	if !strings.HasPrefix(file.Alt, "Bar chart: Section B · A long") {
		t.Errorf("alt text is %q", file.Alt)
	}
}
