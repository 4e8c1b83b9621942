package challenge

import (
	"slices"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/internal/splitmix"
)

// A Family is a kind of world.
type Family string

// The families.
const (
	Crossing Family = "crossing" // open ground with scattered walls
	Warren   Family = "warren"   // tunnels, against the clock
	Pilot    Family = "pilot"    // two cells that must agree on a code
)

// families is the table of families. Each entry is in the file of its name.
var families = []family{crossingFamily, warrenFamily, pilotFamily}

// A family is all that sets one kind of world apart.
type family struct {
	name        Family
	first, last ID
	cells       int         // how many programs an entrant writes, for the cells with ids from 1
	valves      []uint16    // the ids that a route action may name
	references  []reference // the first is par
	witness     string      // the witness program's name in a bundle

	// band gives the band of the family's n'th challenge, counting from 0.
	band func(n int) int
	// draw returns a world and a courier that should pass it, or false to
	// abandon the attempt.
	draw func(s *splitmix.Stream, band int) (habitat.Experiment, habitat.Program, bool)

	worlds       string        // for Guide.Worlds
	hints        [bands]string // for Guide.Hint, by band
	contestCases int           // for Guide.ContestCases
}

// bands is the number of difficulties in each family.
const bands = 4

// cyclingBand gives neighbouring challenges different bands.
func cyclingBand(n int) int { return 1 + n%bands }

// CellNames lists the names of the cells that entrants program, in the order of
// their ids. A family uses the first one or more of them.
func CellNames() []string { return []string{"courier", "keeper"} }

// A Guide is what an entrant or an organiser needs to be told about a challenge.
type Guide struct {
	Cells        []string // the names of the cells that need a program
	Valves       []uint16 // the ids of the valves in every world
	Worlds       string   // what the worlds are like, in Markdown
	Hint         string   // where to look for something better than par, in this band
	ContestCases int      // how many shared worlds tell good programs apart
}

// Guide describes the challenge. It is empty if there is no such challenge.
func (id ID) Guide() Guide {
	f := id.family()
	if f == nil {
		return Guide{}
	}
	return Guide{CellNames()[:f.cells], slices.Clone(f.valves), f.worlds, f.hints[id.Band()-1], f.contestCases}
}
