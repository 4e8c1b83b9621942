package habitat

// A Receipt is an experiment with all that happened when it ran.
type Receipt struct {
	Experiment Experiment
	Result     Result
}

// A Result is a run in full.
type Result struct {
	Summary
	// Frames[t] ends with tick t; Frames[0] is the world as loaded. The last
	// one holds the final state.
	Frames []Frame
}

// A Summary is a run without its frames.
type Summary struct {
	Status         Status
	TicksCompleted int
	InitialSparks  int
	Costs          Costs
	Outcome        Outcome
}

// Status says whether a run kept within its fuel.
type Status string

// The statuses.
const (
	Complete        Status = "complete"
	ActivationLimit Status = "activation_limit" // some activation was cut short
	FuelExhausted   Status = "fuel_exhausted"   // the run was cut short
)

// An Outcome says whether a run did its task.
type Outcome struct {
	AllBeaconsPositive bool // no beacon ever reached zero
	QuotasMet          bool // every beacon had its required deliveries
	Conserved          bool // no spark appeared or vanished
	Passed             bool // all three, with the status Complete
}

// A Frame is one tick: what happened, and the state and costs at its end.
type Frame struct {
	Tick        int
	Complete    bool // false if the fuel ran out part of the way through
	Events      []Event
	Signals     []LogEntry
	Activations []Activation
	State       State
	Costs       Costs // since the start of the run
}

// NoRule is an activation's Rule when none was chosen.
const NoRule = -1

// An Activation is one cell's turn in one tick.
type Activation struct {
	Cell           uint16
	Rule           int // an index into the program's rules, or NoRule
	Action         Action
	Error          Failure // empty if the action succeeded
	PositionBefore Point
	PositionAfter  Point
	WorkBefore     int
	WorkAfter      int
}

// A Failure is the reason why an activation did not succeed.
type Failure string

// The failures. The last two undo the whole activation.
const (
	MovementBlocked     Failure = "movement_blocked"
	CargoFull           Failure = "cargo_full"
	CargoEmpty          Failure = "cargo_empty"
	NotAtSource         Failure = "not_at_source"
	NotAtReceiver       Failure = "not_at_receiver"
	SourceEmpty         Failure = "source_empty"
	DepotFull           Failure = "depot_full"
	DepotEmpty          Failure = "depot_empty"
	BeaconRejectsBit    Failure = "beacon_rejects_bit"
	NoMessage           Failure = "no_message"
	NoSignalQueued      Failure = "no_signal_queued"
	ValveNotAdjacent    Failure = "valve_not_adjacent"
	ValveDisabled       Failure = "valve_disabled"
	OutOfFuel           Failure = "fuel_exhausted"
	OutOfActivationFuel Failure = "activation_limit"
)

// A LogEntry says what became of a signal: "queued", "delivered", "consumed",
// "expired", "disabled", "not_adjacent" or "full".
type LogEntry struct {
	Signal  Signal
	Outcome string
}

// A Signal is one bit on its way along a link.
type Signal struct {
	ID          int
	Link        uint16
	From        Endpoint
	ToCell      uint16
	ToPort      int
	Bit         bool
	SentTick    int
	DeliverTick int
	Evidence    Optional[uint32] // the spark that the bit was read from
}

// An Optional is a value that may be absent. Unlike a pointer it needs no
// allocation, and a copy shares nothing.
type Optional[T any] struct {
	Value   T
	Present bool
}

func some[T any](value T) Optional[T] { return Optional[T]{value, true} }
