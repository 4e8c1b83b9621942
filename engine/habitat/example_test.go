package habitat_test

import (
	"fmt"
	"log"

	"github.com/agon-chat/agon/engine/habitat"
)

// A cell carries one spark to the beacon next door.
func Example() {
	program, err := habitat.ParseProgram([]byte(`{"rules": [
		{"when": [{"kind": "at_beacon", "value": true}], "action": {"kind": "drop"}},
		{"when": [{"kind": "carrying", "value": false}], "action": {"kind": "pickup"}},
		{"when": [], "action": {"kind": "move", "direction": "forward"}}
	]}`))
	if err != nil {
		log.Fatal(err)
	}
	world, err := habitat.NewWorld(habitat.Experiment{
		Version: 1, Width: 3, Height: 3, Ticks: 4, Fuel: 2000, ActivationFuel: 32,
		Sources: []habitat.Source{{ID: 1, Sparks: []habitat.Spark{{ID: 1}}}},
		Beacons: []habitat.Beacon{{
			ID: 1, Position: habitat.Point{X: 1},
			InitialCharge: 3, DrainEvery: 1, DrainAmount: 1, SparkCharge: 5, RequiredDeliveries: 1,
		}},
		Cells: []habitat.Cell{{ID: 1, Heading: habitat.East, Mobile: true, Program: program}},
	})
	if err != nil {
		log.Fatal(err)
	}

	result := world.Receipt().Result
	for _, frame := range result.Frames[1:] {
		turn := frame.Activations[0]
		fmt.Printf("tick %d: %v, error %q, charge %d\n", frame.Tick, turn.Action.Kind, turn.Error, frame.State.Beacons[0].Charge)
	}
	fmt.Println("passed:", result.Outcome.Passed)
	// Output:
	// tick 1: pickup, error "", charge 2
	// tick 2: move, error "", charge 1
	// tick 3: drop, error "", charge 5
	// tick 4: drop, error "cargo_empty", charge 4
	// passed: true
}

func ExampleParseProgram_mistake() {
	_, err := habitat.ParseProgram([]byte(`{"rules": [{"when": [], "action": {"kind": "pick_up"}}]}`))
	fmt.Println(err)
	// Output:
	// line 1, column 44, at rules[0].action.kind: "pick_up" is not valid here. Did you mean "pickup"?
}
