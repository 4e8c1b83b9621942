package habitat

// Limits of a program.
const (
	MaxRules       = 32        // in a program
	MaxConditions  = 8         // in a rule
	Slots          = 4         // of memory in a cell, each holding 0 to 255
	Ports          = 4         // of a cell
	MaxProgramFile = 256 << 10 // bytes
)

// A Program is a list of rules. On each tick its cell follows the first rule
// whose conditions all hold, or waits if there is none.
type Program struct {
	Rules []Rule
}

// A Rule pairs conditions with an action.
type Rule struct {
	When     []Condition
	Action   Action
	Remember *Remember // nil for none
}

// Remember sets a slot after a rule's action, even one that failed.
type Remember struct {
	Slot, Value int
}

// A Condition is one test. Its kind says which of the other fields count.
type Condition struct {
	Kind      ConditionKind
	Value     bool      // the answer wanted, for all but Memory and Facing
	Direction Direction // Blocked
	Heading   Heading   // Facing
	Port      int       // HasMessage, MessageBit
	Slot      int       // Memory
	Number    int       // Memory: what the slot must hold
}

// ConditionKind says what a condition tests.
type ConditionKind uint8

// The kinds of condition.
const (
	Carrying ConditionKind = iota
	AtSource
	AtDepot
	AtBeacon
	AtReceiver
	Blocked
	HasMessage
	MessageBit
	Memory
	Facing // "heading" in files
)

var conditionNames = []string{
	"carrying", "at_source", "at_depot", "at_beacon", "at_receiver",
	"blocked", "has_message", "message_bit", "memory", "heading",
}

// String returns the kind's name in files.
func (k ConditionKind) String() string { return name(conditionNames, k) }

// An Action is what a rule does. Its kind says which of the other fields count.
type Action struct {
	Kind      ActionKind
	Direction Direction // Move, Turn
	Valve     uint16    // Route
	Port      int       // TakeMessage, Send
	Slot      int       // WriteMemory, TakeMessage
	Value     int       // WriteMemory
	Bit       Bit       // Send, Route
}

// ActionKind says what an action does.
type ActionKind uint8

// The kinds of action.
const (
	Wait ActionKind = iota
	Move
	Turn
	Pickup
	Drop
	WriteMemory
	TakeMessage
	Send
	Route
)

var actionNames = []string{
	"wait", "move", "turn", "pickup", "drop", "write_memory", "take_message", "send", "route",
}

// String returns the kind's name in files.
func (k ActionKind) String() string { return name(actionNames, k) }

// A Bit says where Send and Route find the bit that they act on.
type Bit struct {
	Kind  BitKind
	Value bool // FromConstant
	Slot  int  // FromMemory
	Port  int  // FromMessage
}

// BitKind says where a bit is read.
type BitKind uint8

// The kinds of bit.
const (
	FromConstant BitKind = iota
	FromMemory
	FromMessage
)

var bitNames = []string{"constant", "memory", "message"}

// String returns the kind's name in files.
func (k BitKind) String() string { return name(bitNames, k) }

func name[K ~uint8](names []string, kind K) string {
	if int(kind) >= len(names) {
		return "invalid"
	}
	return names[kind]
}
