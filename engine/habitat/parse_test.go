package habitat

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	check "github.com/agon-chat/agon/engine/internal/enginetest"
)

const sampleProgram = `{"rules": [
  {"when": [{"kind": "blocked", "direction": "left", "value": false}],
   "action": {"kind": "send", "port": 3, "bit": {"kind": "memory", "slot": 1}},
   "remember": {"slot": 2, "value": 255}},
  {"action": {"kind": "wait"}, "when": []}
]}`

func TestMistakesInAProgram(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{`"blocked"`, `"bloked"`, `line 2, column 22, at rules[0].when[0].kind: "bloked" is not valid here. Did you mean "blocked"?`},
		{`"left"`, `"north"`, `at rules[0].when[0].direction: "north" is not valid here. Use forward, right, back or left.`},
		{`, "value": false`, ``, `line 2, column 13, at rules[0].when[0]: the field "value" is missing`},
		{`false`, `0`, `at rules[0].when[0].value: expected true or false, found 0`},
		{`"kind": "send"`, `"Kind": "send"`, `there is no field "Kind" here. Did you mean "kind"?`},
		{`"remember"`, `"remeber"`, `line 4, column 4, at rules[0]: there is no field "remeber" here. Did you mean "remember"?`},
		{`"wait"`, `"wait", "direction": "left"`, `at rules[1].action: there is no field "direction" here.`},
		{`"port": 3`, `"port": 4`, `line 3, column 39, at rules[0].action.port: expected a number from 0 to 3, found 4`},
		{`"slot": 1`, `"slot": -1`, `at rules[0].action.bit.slot: expected a number from 0 to 3, found -1`},
		{`255`, `256`, `at rules[0].remember.value: expected a number from 0 to 255, found 256`},
		{sampleProgram, `{"rules": []}`, `at rules: this list must hold from 1 to 32 items, and has 0`},
		{`[]}`, `[]}` + strings.Repeat(`,{"when":[],"action":{"kind":"wait"}}`, 31), `at rules[32]: this list may hold at most 32 items`},
	} {
		_, err := ParseProgram(check.Edit(t, []byte(sampleProgram), c.old, c.replacement))
		check.Refused(t, err, c.want)
	}
}

func TestMistakesInAnExperiment(t *testing.T) {
	e := yard()
	e.Events = []TimedEvent{{2, Event{Kind: EdgeBlocked, Edge: Point{1, 2}.Edge(East)}}, {3, Event{Kind: ClearMemory, ID: 2}}}
	text := check.Must(e.MarshalJSON())
	for _, c := range []struct{ old, replacement, want string }{
		{`"version":2`, `"bodies":[],"version":3`, "at version: this experiment is of version 3"},
		{`"version":2`, `"version":1`, "at events[0].event.kind: edge_blocked needs an experiment of version 2"},
		{`615,`, `616,`, "at seed: expected a whole number from 0 to 18446744073709551615"},
		{`"width":4`, `"width":33`, "at width: expected a number from 3 to 32"},
		{`"ticks":8`, `"ticks":2`, "at events[1].tick: expected a number from 1 to 2"},
		{`"fuel":100000`, `"fuel":2000001`, "at fuel:"},
		{`"activation_fuel":128`, `"activation_fuel":0`, "at activation_fuel:"},
		{`{"x":3,"y":0}`, `{"x":4,"y":0}`, "at walls[0]: (4, 0) is off the grid"},
		{`{"x":3,"y":0}`, `{"x":3,"y":0},{"x":3,"y":0}`, "at walls[1]: there is a wall at (3, 0)"},
		{`{"x":3,"y":0}`, `{"x":1,"y":0}`, "at cells[2].position: there is a wall"},
		{`{"x":3,"y":0}`, `{"x":2,"y":2}`, "at events[0].event.edge.b: there is a wall"},
		{`{"id":2,"bit"`, `{"id":1,"bit"`, "at sources[0].sparks[1].id: the id 1 is already taken"},
		{`{"x":1,"y":1}`, `{"x":0,"y":1}`, "at depots[0].position: there is already a station"},
		{`{"x":1,"y":1}`, `{"x":1,"y":2}`, "at valves[0].depot: (1, 2) must be next to (2, 1)"},
		{`"capacity":1`, `"capacity":0`, "at depots[0].capacity:"},
		{`"drain_every":4`, `"drain_every":0`, "at beacons[0].drain_every:"},
		{`"id":21`, `"id":20`, "at beacons[1].id: the id 20 is already taken"},
		{`"id":21`, `"id":65536`, "at beacons[1].id: expected a whole number from 0 to 65535"},
		{`"beacon_one":21`, `"beacon_one":20`, "at valves[0].beacon_one: beacon 20 must accept true"},
		{`"beacon_one":21`, `"beacon_one":22`, "there is no beacon with the id 22"},
		{`{"x":1,"y":0}`, `{"x":2,"y":0}`, "at cells[2].position: there is already a cell"},
		{`[0,0,0,0]`, `[0,0,0]`, "at cells[0].memory: expected 4 numbers, found 3"},
		{`"wait"`, `"route","valve":31,"bit":{"kind":"memory","slot":0}`, "at cells[0].program.rules[0].action.valve: this world has no valve"},
		{`"wait"`, `"take_message","port":0,"slot":4`, "at cells[0].program.rules[0].action.slot:"},
		{`"depot","id":11`, `"depot","id":12`, "at links[0].from.id: there is no depot"},
		{`"to_cell":3`, `"to_cell":2`, "at links[0].to_cell: (2, 0) must be next to (1, 1)"},
		{`"delay":2`, `"delay":17`, "at links[1].delay:"},
		{`"cell":2}`, `"cell":4}`, "at events[1].event.cell: there is no cell with the id 4"},
		{`"b":{"x":2`, `"b":{"x":0`, "Swap a and b"},
	} {
		_, err := ParseExperiment(check.Edit(t, text, c.old, c.replacement))
		check.Refused(t, err, c.want)
	}
}

func TestAnExperimentIsAtMost64KiBInCanonicalForm(t *testing.T) {
	rule := Rule{When: slices.Repeat([]Condition{{Kind: Blocked}}, MaxConditions)}
	e := alone(Program{slices.Repeat([]Rule{rule}, MaxRules)})
	for x := range 4 {
		e.Cells = append(e.Cells, Cell{ID: uint16(2 + x), Position: Point{x, 2}, Program: e.Cells[0].Program})
	}
	_, err := NewWorld(e)
	check.Refused(t, err, "at most 64 KiB")
}

func FuzzParseProgram(f *testing.F) {
	f.Add([]byte(sampleProgram))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := ParseProgram(data)
		if err != nil {
			return
		}
		var again Program
		check.Check(t, json.Unmarshal(check.Must(json.Marshal(p)), &again))
		check.Equal(t, again, p)
	})
}

// Whatever is accepted must run, and its receipt must verify.
func FuzzParseExperiment(f *testing.F) {
	for seed := range uint64(4) {
		f.Add(check.Must(randomYard(seed).MarshalJSON()))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		e, err := ParseExperiment(data)
		if err != nil {
			return
		}
		receipt, run := check.Must(NewWorld(e)).AppendReceipt(nil)
		check.Equal(t, json.Valid(receipt), true)
		check.Equal(t, check.Must(Verify(receipt)), run)
	})
}
