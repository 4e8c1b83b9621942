package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/internal/base/canvas"
)

// corridor is a world of 5 by 3 tiles whose courier walks east into an edge
// that closes at tick 3.
func corridor(t *testing.T) habitat.Receipt {
	t.Helper()
	source := habitat.Point{X: 0, Y: 1}
	world, err := habitat.NewWorld(habitat.Experiment{
		Version: 2, Width: 5, Height: 3, Ticks: 5, Fuel: 10000, ActivationFuel: 100,
		Walls:   []habitat.Point{{X: 1, Y: 0}},
		Sources: []habitat.Source{{ID: 10, Position: source, Sparks: []habitat.Spark{{ID: 1}, {ID: 2}}}},
		Beacons: []habitat.Beacon{{ID: 20, Position: habitat.Point{X: 4, Y: 1}, InitialCharge: 5, DrainEvery: 1, DrainAmount: 1, SparkCharge: 1}},
		Events: []habitat.TimedEvent{{Tick: 3, Event: habitat.Event{
			Kind: habitat.EdgeBlocked, Edge: habitat.Point{X: 2, Y: 1}.Edge(habitat.East), Blocked: true,
		}}},
		Cells: []habitat.Cell{{ID: 1, Position: source, Heading: habitat.East, Mobile: true, Program: habitat.Program{Rules: []habitat.Rule{
			{When: []habitat.Condition{{Kind: habitat.Carrying}}, Action: habitat.Action{Kind: habitat.Pickup}},
			{Action: habitat.Action{Kind: habitat.Move}},
		}}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return world.Receipt()
}

func TestRun(t *testing.T) {
	receipt := corridor(t)
	p := Run{Title: "Corridor", World: receipt.Experiment, Frames: receipt.Result.Frames, Ending: "It went dark"}.Draw()
	file, err := gif.DecodeAll(bytes.NewReader(p.Data))
	if err != nil {
		t.Fatal(err)
	}
	var length time.Duration
	for _, delay := range file.Delay {
		length += time.Duration(delay) * 10 * time.Millisecond
	}
	// The ending; then the start, the pickup, a step, the closure, a bump and the ending again.
	if want := 2*endTime + 3*eventTime + 2*tickTime; length != want {
		t.Errorf("the animation lasts %s, want %s", length, want)
	}
	origin := image.Pt(210, boardTop)
	for _, want := range []struct {
		what string
		x, y int // from the origin, in tiles of 64 pixels
		ink  color.RGBA
	}{
		{"wall", 96, 32, canvas.Slate},
		{"floor", 32, 32, canvas.Sand},
		{"spark left in the source", 32, 96, canvas.Yellow},
		{"trail", 96, 104, canvas.Orange},
		{"courier's nose", 170, 96, canvas.Blue},
		{"cargo", 149, 96, canvas.Yellow},
		{"closed edge", 192, 72, canvas.Red},
		{"dark beacon", 288, 96, canvas.Black},
	} {
		if got := file.Image[0].At(origin.X+want.x, origin.Y+want.y); got != want.ink {
			t.Errorf("the %s is %v, want %v", want.what, got, want.ink)
		}
	}
	if !strings.HasSuffix(p.Alt, "closes at tick 3. It went dark, with the courier at (2, 1).") {
		t.Errorf("alt text is %q", p.Alt)
	}
}

func TestWorldsAreDescribed(t *testing.T) {
	world := corridor(t).Experiment
	p := Worlds("Corridors", []habitat.Experiment{world, world, world, world})
	want := "World 4 is 5 by 3 tiles, with 2 sparks to carry from (0, 1) to the beacon at (4, 1) in 5 ticks; the edge from (2, 1) to (3, 1) closes at tick 3."
	if _, format, err := image.Decode(bytes.NewReader(p.Data)); err != nil || format != "png" || !strings.HasSuffix(p.Alt, want) {
		t.Errorf("got a %s (%v) with alt text %q", format, err, p.Alt)
	}
}
