// Package replay turns a run into what a page needs to step through it: a map, and the facts of each tick.
//
// The server draws the run as it ended, which is all that a browser without JavaScript shows. Each part of the
// drawing that comes or goes says when, in data-from and data-until, and static/replay.js shows it on those ticks.
package replay

import (
	"encoding/json"
	"fmt"
	"html/template"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/coach"
	"github.com/agon-chat/agon/internal/app/scene"
)

// A Replay is one program's run in one world.
type Replay struct {
	coach.Case
	Ending     string // how it ended, in a few words
	Map        template.HTML
	Ticks      []Tick // from tick 0 to the one that decided the run
	MostCharge int
	Sparks     int
	// Chart and Lanes are empty in a world with no keeper.
	Chart string
	Lanes []Lane
}

// A Tick is the state after one tick.
type Tick struct {
	// Pose is the courier's place and angle, as a CSS transform.
	Pose string `json:"pose"`
	// Lines are those of the program that have the rules that fired.
	Lines []int `json:"lines"`
	// Facts fill the elements that name them in data-fact: "charge", "delivered" and "work",
	// and with a cell's index after them "rule", "action", "failure" and "memory".
	Facts map[string]string `json:"facts"`
}

// A Lane shows the signals on one link.
type Lane struct {
	From    string // "keeper", "courier" or "depot"
	Port    int    // at which they arrive
	Signals template.HTML
}

// New returns a run's replay. lineOf gives the line of a cell's rule, and may be nil.
func New(c coach.Case, lineOf func(cell, rule int) int) Replay {
	run := c.Run()
	w := &run.World
	r := Replay{Case: c, Ending: run.Ending, Sparks: len(w.Sources[0].Sparks)}
	angle := 0
	for t := range run.Frames {
		frame := &run.Frames[t]
		courier, beacon := frame.State.Cells[scene.Courier], frame.State.Beacons[scene.Goal(w)]
		angle = turnTo(angle, courier.Heading)
		r.MostCharge = max(r.MostCharge, beacon.Charge)
		tick := Tick{
			Pose:  fmt.Sprintf("translate(%dpx,%dpx) rotate(%ddeg)", courier.Position.X*tile, courier.Position.Y*tile, angle),
			Lines: []int{},
			Facts: map[string]string{
				"charge": strconv.Itoa(beacon.Charge), "delivered": strconv.Itoa(beacon.Delivered), "work": coach.Number(frame.Costs.Total()),
			},
		}
		for cell := range w.Cells {
			tick.addCell(frame, cell, lineOf)
		}
		r.Ticks = append(r.Ticks, tick)
	}
	r.Map = drawMap(w, run.Frames)
	if scene.HasKeeper(w) {
		r.Chart = scene.ChartText(w)
		signals := scene.Signals(run.Frames)
		for _, link := range w.Links {
			r.Lanes = append(r.Lanes, Lane{scene.Sender(w, link.From), link.ToPort, drawLane(link, signals, r.Last())})
		}
	}
	return r
}

func (t *Tick) addCell(frame *habitat.Frame, cell int, lineOf func(cell, rule int) int) {
	index := strconv.Itoa(cell)
	t.Facts["memory"+index] = strings.Trim(fmt.Sprint(frame.State.Cells[cell].Memory), "[]")
	act := scene.Act(frame, cell)
	if act.Rule == habitat.NoRule {
		return
	}
	t.Facts["rule"+index] = strconv.Itoa(act.Rule + 1)
	t.Facts["action"+index] = notation.FormatAction(act.Action)
	t.Facts["failure"+index] = coach.Reason(act.Error)
	if lineOf != nil {
		t.Lines = append(t.Lines, lineOf(cell, act.Rule))
	}
}

// turnTo returns the angle nearest to another, in degrees clockwise from east, that faces a heading.
func turnTo(angle int, h habitat.Heading) int {
	turn := ((int(h)-int(habitat.East))*90-angle)%360 + 360
	return angle + (turn+90)%360 - 90
}

// Last returns the number of the last tick.
func (r Replay) Last() int { return len(r.Ticks) - 1 }

// Fact returns a fact of the last tick.
func (r Replay) Fact(name string) string { return r.Ticks[r.Last()].Facts[name] }

// JSON returns the ticks, for data-ticks.
func (r Replay) JSON() (string, error) {
	data, err := json.Marshal(r.Ticks)
	return string(data), err
}
