package habitat

import (
	"math"

	"github.com/agon-chat/agon/engine/internal/jsondoc"
)

// MaxRecordFile is the size in bytes of the largest receipt or result that is read.
const MaxRecordFile = 64 << 20

// ParseExperiment reads and validates an experiment in JSON. An error gives
// the line, column and path of the first mistake.
func ParseExperiment(data []byte) (Experiment, error) {
	limit := jsondoc.Limit{What: "an experiment file", Bytes: MaxExperimentFile}
	return jsondoc.Read(data, limit, func(v jsondoc.Value) Experiment {
		e := readExperiment(v)
		_, err := NewWorld(e)
		v.Check(err)
		return e
	})
}

func readExperiment(v jsondoc.Value) Experiment {
	// Check the version first: a later version has other fields, and an error about those would
	// mislead.
	v.Check(checkVersion(v.Field("version").Int()))
	f := v.Object("version", "seed", "width", "height", "walls", "sources", "depots", "beacons",
		"valves", "cells", "links", "events", "ticks", "fuel", "activation_fuel")
	return Experiment{
		Version:        f["version"].Int(),
		Seed:           f["seed"].Uint(math.MaxUint64),
		Width:          f["width"].Int(),
		Height:         f["height"].Int(),
		Walls:          jsondoc.List(f["walls"], maxWalls, readPoint),
		Sources:        jsondoc.List(f["sources"], maxStations, readSource),
		Depots:         jsondoc.List(f["depots"], maxStations, readDepot),
		Beacons:        jsondoc.List(f["beacons"], maxStations, readBeacon),
		Valves:         jsondoc.List(f["valves"], maxStations, readValve),
		Cells:          jsondoc.List(f["cells"], MaxCells, readCell),
		Links:          jsondoc.List(f["links"], maxLinks, readLink),
		Events:         jsondoc.List(f["events"], maxEvents, readTimedEvent),
		Ticks:          f["ticks"].Int(),
		Fuel:           f["fuel"].Int(),
		ActivationFuel: f["activation_fuel"].Int(),
	}
}

func readID(v jsondoc.Value) uint16 { return uint16(v.Uint(math.MaxUint16)) }

func readPoint(v jsondoc.Value) Point {
	f := v.Object("x", "y")
	return Point{f["x"].Int(), f["y"].Int()}
}

func readSpark(v jsondoc.Value) Spark {
	f := v.Object("id", "bit")
	return Spark{uint32(f["id"].Uint(math.MaxUint32)), f["bit"].Bool()}
}

func readSource(v jsondoc.Value) Source {
	f := v.Object("id", "position", "sparks")
	return Source{readID(f["id"]), readPoint(f["position"]), jsondoc.List(f["sparks"], maxSparks, readSpark)}
}

func readDepot(v jsondoc.Value) Depot {
	f := v.Object("id", "position", "capacity")
	return Depot{readID(f["id"]), readPoint(f["position"]), f["capacity"].Int()}
}

func readBeacon(v jsondoc.Value) Beacon {
	f := v.Object("id", "position", "accepts", "initial_charge", "drain_every", "drain_amount",
		"spark_charge", "required_deliveries")
	return Beacon{
		ID:                 readID(f["id"]),
		Position:           readPoint(f["position"]),
		Accepts:            f["accepts"].Bool(),
		InitialCharge:      f["initial_charge"].Int(),
		DrainEvery:         f["drain_every"].Int(),
		DrainAmount:        f["drain_amount"].Int(),
		SparkCharge:        f["spark_charge"].Int(),
		RequiredDeliveries: f["required_deliveries"].Int(),
	}
}

func readValve(v jsondoc.Value) Valve {
	f := v.Object("id", "position", "depot", "beacon_zero", "beacon_one", "enabled")
	return Valve{
		ID:         readID(f["id"]),
		Position:   readPoint(f["position"]),
		Depot:      readID(f["depot"]),
		BeaconZero: readID(f["beacon_zero"]),
		BeaconOne:  readID(f["beacon_one"]),
		Enabled:    f["enabled"].Bool(),
	}
}

func readCell(v jsondoc.Value) Cell {
	f := v.Object("id", "position", "heading", "mobile", "memory", "program")
	cell := Cell{
		ID:       readID(f["id"]),
		Position: readPoint(f["position"]),
		Heading:  readHeading(f["heading"]),
		Mobile:   f["mobile"].Bool(),
		Program:  readProgram(f["program"]),
	}
	memory := jsondoc.List(f["memory"], Slots, func(v jsondoc.Value) uint8 { return uint8(v.Uint(math.MaxUint8)) })
	if copy(cell.Memory[:], memory) < Slots {
		f["memory"].Failf("expected %d numbers, found %d", Slots, len(memory))
	}
	return cell
}

func readLink(v jsondoc.Value) Link {
	f := v.Object("id", "from", "to_cell", "to_port", "delay", "enabled")
	return Link{
		ID:      readID(f["id"]),
		From:    readEndpoint(f["from"]),
		ToCell:  readID(f["to_cell"]),
		ToPort:  f["to_port"].Int(),
		Delay:   f["delay"].Int(),
		Enabled: f["enabled"].Bool(),
	}
}

func readEndpoint(v jsondoc.Value) Endpoint {
	if v.Field("kind").OneOf("cell", "depot") == 1 {
		return Endpoint{Depot: true, ID: readID(v.Object("kind", "id")["id"])}
	}
	f := v.Object("kind", "id", "port")
	return Endpoint{ID: readID(f["id"]), Port: f["port"].Int()}
}

func readTimedEvent(v jsondoc.Value) TimedEvent {
	f := v.Object("tick", "event")
	return TimedEvent{f["tick"].Int(), readEvent(f["event"])}
}

func readEvent(v jsondoc.Value) Event {
	e := Event{Kind: EventKind(v.Field("kind").OneOf(eventNames...))}
	switch e.Kind {
	case ClearMemory:
		e.ID = readID(v.Object("kind", "cell")["cell"])
	case EdgeBlocked:
		f := v.Object("kind", "edge", "blocked")
		ends := f["edge"].Object("a", "b")
		e.Edge, e.Blocked = Edge{readPoint(ends["a"]), readPoint(ends["b"])}, f["blocked"].Bool()
	default:
		f := v.Object("kind", "id", "enabled")
		e.ID, e.Enabled = readID(f["id"]), f["enabled"].Bool()
	}
	return e
}
