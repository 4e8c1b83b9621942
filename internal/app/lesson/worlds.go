package lesson

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/internal/app/scene"
)

// drawn returns worlds from maps whose rows are separated by spaces: S is the
// source, B the beacon, # a wall and . a free tile. With no sparks, the task is
// only to reach the beacon.
func drawn(sparks, ticks int, maps ...string) func() ([]habitat.Experiment, error) {
	return func() ([]habitat.Experiment, error) {
		var worlds []habitat.Experiment
		for _, text := range maps {
			worlds = append(worlds, fromMap(strings.Fields(text), sparks, ticks))
		}
		return worlds, nil
	}
}

func fromMap(rows []string, sparks, ticks int) habitat.Experiment {
	e := habitat.Experiment{Version: 1, Width: len(rows[0]), Height: len(rows), Ticks: ticks, Fuel: 200_000, ActivationFuel: 1024}
	source := habitat.Source{ID: 10}
	for i := range sparks {
		source.Sparks = append(source.Sparks, habitat.Spark{ID: uint32(i + 1)})
	}
	beacon := habitat.Beacon{ID: 20, InitialCharge: ticks + 1, DrainEvery: 1, DrainAmount: 1, SparkCharge: 1, RequiredDeliveries: sparks}
	for y, row := range rows {
		for x, mark := range row {
			switch tile := (habitat.Point{X: x, Y: y}); mark {
			case '#':
				e.Walls = append(e.Walls, tile)
			case 'S':
				source.Position = tile
			case 'B':
				beacon.Position = tile
			}
		}
	}
	e.Sources, e.Beacons = []habitat.Source{source}, []habitat.Beacon{beacon}
	e.Cells = []habitat.Cell{{ID: 1, Position: source.Position, Heading: habitat.East, Mobile: true}}
	return e
}

// A voyage chooses a world of the first pilot challenge, by the keeper's memory
// and the spark's bit.
type voyage struct {
	chart [habitat.Slots]uint8
	bit   bool
}

// voyages returns such worlds, each changed to last for the given ticks.
func voyages(ticks int, wanted ...voyage) func() ([]habitat.Experiment, error) {
	return sync.OnceValues(func() ([]habitat.Experiment, error) {
		cases, err := challenge.Training(firstPilot, challenge.MaxCases)
		if err != nil {
			return nil, err
		}
		all, err := cases.Graft(firstPilot.Par())
		if err != nil {
			return nil, err
		}
		var worlds []habitat.Experiment
		for _, v := range wanted {
			i := slices.IndexFunc(all, func(w habitat.World) bool {
				e := w.Experiment()
				return voyage{e.Cells[scene.Keeper].Memory, e.Sources[0].Sparks[0].Bit} == v
			})
			if i < 0 {
				return nil, fmt.Errorf("no training world of %v is %+v", firstPilot, v)
			}
			worlds = append(worlds, retimed(all[i].Experiment(), ticks))
		}
		return worlds, nil
	})
}

// retimed returns a pilot world whose valve opens, and whose run ends, at another tick.
func retimed(e habitat.Experiment, ticks int) habitat.Experiment {
	e.Beacons, e.Events = slices.Clone(e.Beacons), slices.Clone(e.Events)
	for i := range e.Beacons {
		e.Beacons[i].InitialCharge += ticks - e.Ticks
	}
	e.Events[len(e.Events)-1].Tick, e.Ticks = ticks, ticks
	return e
}
