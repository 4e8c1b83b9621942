package habitat

// An Experiment is a world, the programs in it and the budget of a run.
type Experiment struct {
	Version        int // 1, or 2 if edges may close
	Seed           uint64
	Width, Height  int
	Walls          []Point
	Sources        []Source
	Depots         []Depot
	Beacons        []Beacon
	Valves         []Valve
	Cells          []Cell
	Links          []Link
	Events         []TimedEvent
	Ticks          int
	Fuel           int // the most work that the run may do
	ActivationFuel int // the most work that one cell may do in one tick
}

// A Spark is what cells carry.
type Spark struct {
	ID  uint32
	Bit bool
}

// A Source holds the sparks at the start.
type Source struct {
	ID       uint16
	Position Point
	Sparks   []Spark
}

// A Depot stores sparks, and announces the bit of each on its links.
type Depot struct {
	ID       uint16
	Position Point
	Capacity int
}

// A Beacon loses charge with time and gains it from sparks of one bit.
type Beacon struct {
	ID                 uint16
	Position           Point
	Accepts            bool
	InitialCharge      int
	DrainEvery         int
	DrainAmount        int
	SparkCharge        int
	RequiredDeliveries int
}

// A Valve lets a neighbouring cell send a depot's spark to one of two beacons.
type Valve struct {
	ID                           uint16
	Position                     Point
	Depot, BeaconZero, BeaconOne uint16
	Enabled                      bool
}

// A Cell runs a program.
type Cell struct {
	ID       uint16
	Position Point
	Heading  Heading
	Mobile   bool
	Memory   [Slots]uint8
	Program  Program
}

// A Link carries signals to a cell's port while its two ends are neighbours.
type Link struct {
	ID      uint16
	From    Endpoint
	ToCell  uint16
	ToPort  int
	Delay   int
	Enabled bool
}

// An Endpoint is where a link starts: a depot, or a port of a cell.
type Endpoint struct {
	Depot bool
	ID    uint16
	Port  int // unused for a depot
}

// A TimedEvent is an event and the tick on which it happens.
type TimedEvent struct {
	Tick  int
	Event Event
}

// An Event changes the world from outside. Its kind says which of the other
// fields count.
type Event struct {
	Kind    EventKind
	ID      uint16 // the id of the link, the valve or the cell
	Enabled bool   // LinkEnabled, ValveEnabled
	Edge    Edge   // EdgeBlocked
	Blocked bool   // EdgeBlocked
}

// EventKind says what an event changes.
type EventKind uint8

// The kinds of event.
const (
	LinkEnabled EventKind = iota
	ValveEnabled
	ClearMemory
	EdgeBlocked
)

var eventNames = []string{"link_enabled", "valve_enabled", "clear_memory", "edge_blocked"}

// String returns the kind's name in files.
func (k EventKind) String() string { return name(eventNames, k) }
