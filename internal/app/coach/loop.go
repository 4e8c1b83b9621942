package coach

import (
	"fmt"
	"slices"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/scene"
	"github.com/agon-chat/agon/internal/base/spell"
)

// A loop is a run of ticks after which all that a program can sense or remember is unchanged, so that
// the courier repeats those ticks.
type loop struct {
	start  int // its first tick
	length int
}

// alike reports whether a program cannot tell two moments apart.
func (s runLog) alike(t, u int) bool {
	a, b := &s.Result.Frames[t].State, &s.Result.Frames[u].State
	return sensed(a.Cells[scene.Courier]) == sensed(b.Cells[scene.Courier]) && len(a.Delivered) == len(b.Delivered) && slices.Equal(a.ClosedEdges, b.ClosedEdges)
}

// sensed returns a cell without the ids and times of its signals, which no
// program can see.
func sensed(cell habitat.CellState) habitat.CellState {
	for i, port := range cell.Inbox {
		cell.Inbox[i].Value = habitat.Signal{Bit: port.Value.Bit}
	}
	return cell
}

// fatalLoop returns the loop that made the run fail. An edge that closes starts a new loop, but if the
// courier was already looping, the earlier loop is returned.
func (s runLog) fatalLoop() (loop, bool) {
	last, ok := s.loopAt(s.end)
	for _, e := range s.Experiment.Events {
		if t := e.Tick - 1; ok && t < s.end && s.courier(t).Cargo == s.courier(s.end).Cargo && s.beacon(t).Delivered == s.beacon(s.end).Delivered {
			if earlier, ok := s.loopAt(t); ok {
				return earlier, true
			}
		}
	}
	return last, ok
}

// loopAt returns the loop that the courier was in at a tick. It looks at later
// ticks too: a beacon can go dark before the first lap is over.
func (s runLog) loopAt(tick int) (loop, bool) {
	frames := len(s.Result.Frames)
	for length := 1; length < frames; length++ {
		for _, t := range []int{tick - length, tick - 1} {
			if t < 0 || t+length >= frames || !s.alike(t, t+length) {
				continue
			}
			for t > 0 && s.alike(t-1, t-1+length) {
				t--
			}
			return loop{t + 1, length}, true
		}
	}
	return loop{}, false
}

// maxTilesNamed keeps a list of tiles short enough to follow.
const maxTilesNamed = 6

func (s runLog) describeLoop(l loop) string {
	var tiles []string
	var rules []int
	for t := l.start; t < l.start+l.length; t++ {
		if tile := s.courier(t - 1).Position.String(); !slices.Contains(tiles, tile) {
			tiles = append(tiles, tile)
		}
		rules = append(rules, s.act(t).Rule+1)
	}
	slices.Sort(rules)
	by := ruleList(slices.Compact(rules))
	from := fmt.Sprintf("From tick %d the courier ", l.start)
	switch {
	case l.length == 1:
		return from + s.describeStandstill(l.start)
	case len(tiles) == 1:
		return from + fmt.Sprintf("stayed at %s, repeating %s without taking a step.", tiles[0], by)
	case len(tiles) == 2:
		return from + fmt.Sprintf("paced between %s and %s, by %s.", tiles[0], tiles[1], by)
	case len(tiles) <= maxTilesNamed:
		return from + fmt.Sprintf("went round and round these %d tiles, by %s: %s.", len(tiles), by, spell.List(tiles, "and"))
	}
	return from + fmt.Sprintf("was caught in a loop of %d ticks over %d tiles, starting at %s, by %s.", l.length, len(tiles), tiles[0], by)
}

func (s runLog) describeStandstill(t int) string {
	a := s.act(t)
	courier := s.courier(t)
	rule := fmt.Sprintf("rule %d (%s)", a.Rule+1, notation.FormatAction(a.Action))
	const lesson = " A failed action uses up the tick, and no later rule is tried."
	switch {
	case a.Rule == habitat.NoRule:
		return fmt.Sprintf("stood at %s, facing %s, because no rule matched.", courier.Position, courier.Heading)
	case a.Error == habitat.MovementBlocked:
		obstacle := s.obstacle(courier.Position, courier.Heading.Turn(a.Action.Direction), t)
		return fmt.Sprintf("was stuck at %s, walking into %s by %s.", courier.Position, obstacle, rule) + lesson
	case a.Error != "":
		return fmt.Sprintf("stood at %s, where %s kept failing: %s.", courier.Position, rule, Reason(a.Error)) + lesson
	}
	return fmt.Sprintf("stood at %s, because %s kept matching first.", courier.Position, rule)
}

// reasons covers the failures that a challenge's world can cause.
var reasons = map[habitat.Failure]string{
	habitat.MovementBlocked:     "the way is blocked",
	habitat.CargoFull:           "it already has a spark",
	habitat.CargoEmpty:          "it has no spark",
	habitat.NotAtSource:         "it is not on the source",
	habitat.NotAtReceiver:       "it is not on the beacon or a depot",
	habitat.BeaconRejectsBit:    "that beacon takes the other bit",
	habitat.DepotEmpty:          "the depot is empty",
	habitat.ValveDisabled:       "the valve is shut",
	habitat.ValveNotAdjacent:    "the valve is out of reach",
	habitat.SourceEmpty:         "the source is empty",
	habitat.NoMessage:           "there is no message",
	habitat.NoSignalQueued:      "no link took the signal",
	habitat.OutOfFuel:           "the fuel ran out",
	habitat.OutOfActivationFuel: "too much work for one tick",
}

// Reason says in a few words why an action failed.
func Reason(f habitat.Failure) string {
	if text, ok := reasons[f]; ok {
		return text
	}
	return string(f)
}
