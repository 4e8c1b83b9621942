package challenge

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/internal/digest"
	"github.com/agon-chat/agon/engine/internal/jsondoc"
	"github.com/agon-chat/agon/internal/base/spell"
)

// Programs holds a program for each cell that an entrant controls, in the order
// of [CellNames]. The program at index i is for the cell with the id i+1.
type Programs []habitat.Program

// MarshalJSON returns the canonical map from cell ids to programs.
func (ps Programs) MarshalJSON() ([]byte, error) {
	canonical := []byte("{")
	for i, p := range ps {
		if i > 0 {
			canonical = append(canonical, ',')
		}
		program, _ := p.MarshalJSON() // Program.MarshalJSON never fails
		canonical = fmt.Appendf(canonical, `"%d":%s`, i+1, program)
	}
	return append(canonical, '}'), nil
}

// UnmarshalJSON reads and validates a map from cell ids to programs, or the
// courier's program alone: {"rules": […]}.
func (ps *Programs) UnmarshalJSON(data []byte) (err error) {
	*ps, err = jsondoc.Read(data, programLimit, func(v jsondoc.Value) Programs {
		for i := range CellNames() {
			if v.Has(cellKey(i)) {
				return readPrograms(v, len(CellNames()))
			}
		}
		return Programs{jsondoc.Parse(v, habitat.ParseProgram)}
	})
	return err
}

var programLimit = jsondoc.Limit{What: "a program file", Bytes: habitat.MaxProgramFile}

// cellKey returns the key in JSON of the program at index i.
func cellKey(i int) string { return strconv.Itoa(i + 1) }

// readPrograms reads a map of at least one program and at most the given number.
func readPrograms(v jsondoc.Value, most int) Programs {
	keys := []string{cellKey(0)}
	for i := 1; i < most; i++ {
		keys = append(keys, cellKey(i)+"?")
	}
	fields := v.Object(keys...)
	var ps Programs
	for i := range most {
		if i == 0 || !fields[cellKey(i)].Absent() {
			ps = append(ps, jsondoc.Parse(fields[cellKey(i)], habitat.ParseProgram))
		}
	}
	return ps
}

// Identify returns the programs' size and hash, as a Score records them.
func (ps Programs) Identify() (programBytes int, submissionHash string) {
	canonical, _ := ps.MarshalJSON() // Programs.MarshalJSON never fails
	return len(canonical), digest.Of(canonical)
}

// Check reports the first reason why valid programs cannot run in a challenge's
// worlds: a program too few or too many, or a route to a valve that is not there.
// The error has the path of the mistake in the programs' JSON.
func (ps Programs) Check(id ID) error {
	if err := id.Validate(); err != nil {
		return err
	}
	f := id.family()
	if len(ps) < f.cells {
		var headings, keys []string
		for i, name := range CellNames()[:f.cells] {
			headings = append(headings, fmt.Sprintf("[%s] before the %[1]s's rules", name))
			keys = append(keys, strconv.Quote(cellKey(i)))
		}
		return jsondoc.Errorf("", "Challenge %d needs %d programs. Write %s. In JSON, their keys are %s.",
			id, f.cells, spell.List(headings, "and"), spell.List(keys, "and"))
	}
	if len(ps) > f.cells {
		return jsondoc.Errorf(cellKey(f.cells), "Challenge %d takes rules only for the %s. Take out this program.",
			id, strings.Join(CellNames()[:f.cells], " and the "))
	}
	for i, p := range ps {
		for j, rule := range p.Rules {
			if rule.Action.Kind != habitat.Route || slices.Contains(f.valves, rule.Action.Valve) {
				continue
			}
			path := fmt.Sprintf("%s.rules[%d].action", cellKey(i), j)
			if len(f.valves) == 0 {
				return jsondoc.Errorf(path, "Rule %d uses route, but the worlds of challenge %d have no valves. Take that rule out.", j+1, id)
			}
			return jsondoc.Errorf(path, `The worlds of challenge %d have no valve %d. Write "route %d".`, id, rule.Action.Valve, f.valves[0])
		}
	}
	return nil
}
