package habitat

func (b buffer) frame(f *Frame) buffer {
	b = b.int(`{"tick":`, f.Tick).bool(`,"complete":`, f.Complete)
	b = list(b, `,"events":`, f.Events, buffer.event)
	b = list(b, `,"signals":`, f.Signals, func(b buffer, e *LogEntry) buffer {
		return b.raw(`{"signal":`).signal(&e.Signal).word(`,"outcome":`, e.Outcome).raw(`}`)
	})
	b = list(b, `,"activations":`, f.Activations, buffer.activation)
	return b.raw(`,"state":`).state(&f.State).costs(&f.Costs).raw(`}`)
}

func (b buffer) costs(c *Costs) buffer {
	return b.int(`,"costs":{"loading":`, c.Loading).
		int(`,"scheduling":`, c.Scheduling).
		int(`,"conditions":`, c.Conditions).
		int(`,"sensors":`, c.Sensors).
		int(`,"memory_reads":`, c.MemoryReads).
		int(`,"memory_writes":`, c.MemoryWrites).
		int(`,"actions":`, c.Actions).
		int(`,"messages":`, c.Messages).
		int(`,"transfers":`, c.Transfers).
		int(`,"checking":`, c.Checking).
		int(`,"draining":`, c.Draining).raw(`}`)
}

func (b buffer) activation(a *Activation) buffer {
	b = b.id(`{"cell":`, a.Cell)
	if a.Rule == NoRule {
		b = b.raw(`,"rule":null`)
	} else {
		b = b.int(`,"rule":`, a.Rule)
	}
	b = b.raw(`,"action":`).action(&a.Action)
	if a.Error == "" {
		b = b.raw(`,"success":true,"error":null`)
	} else {
		b = b.word(`,"success":false,"error":`, string(a.Error))
	}
	return b.point(`,"position_before":`, a.PositionBefore).point(`,"position_after":`, a.PositionAfter).
		int(`,"work_before":`, a.WorkBefore).int(`,"work_after":`, a.WorkAfter).raw(`}`)
}

func (b buffer) signal(s *Signal) buffer {
	return b.int(`{"id":`, s.ID).id(`,"link":`, s.Link).ends(s.From, s.ToCell, s.ToPort).bool(`,"bit":`, s.Bit).
		int(`,"sent_tick":`, s.SentTick).int(`,"deliver_tick":`, s.DeliverTick).
		raw(`,"receipt_spark":`).evidence(&s.Evidence).raw(`}`)
}

func (b buffer) evidence(spark *Optional[uint32]) buffer {
	if !spark.Present {
		return b.raw(`null`)
	}
	return b.sparkID("", spark.Value)
}

func (b buffer) state(s *State) buffer {
	b = b.int(`{"tick":`, s.Tick)
	b = list(b, `,"cells":`, s.Cells, buffer.cellState)
	b = list(b, `,"sources":`, s.Sources, buffer.holder)
	b = list(b, `,"depots":`, s.Depots, buffer.holder)
	b = list(b, `,"beacons":`, s.Beacons, buffer.beaconState)
	b = list(b, `,"valves":`, s.Valves, buffer.switchState)
	b = list(b, `,"links":`, s.Links, buffer.switchState)
	b = list(b, `,"pending":`, s.Pending, buffer.signal)
	b = list(b, `,"delivered":`, s.Delivered, buffer.delivery)
	b = b.int(`,"next_signal":`, s.NextSignal)
	if len(s.ClosedEdges) > 0 {
		b = list(b, `,"closed_edges":`, s.ClosedEdges, buffer.edge)
	}
	return b.raw(`}`)
}

func (b buffer) cellState(c *CellState) buffer {
	b = b.id(`{"id":`, c.ID).point(`,"position":`, c.Position).word(`,"heading":`, c.Heading.String()).memory(c.Memory)
	b = list(b, `,"evidence":`, c.Evidence[:], buffer.evidence)
	if c.Cargo.Present {
		b = b.raw(`,"cargo":`).spark(&c.Cargo.Value)
	} else {
		b = b.raw(`,"cargo":null`)
	}
	return list(b, `,"inbox":`, c.Inbox[:], func(b buffer, port *Optional[Signal]) buffer {
		if !port.Present {
			return b.raw(`null`)
		}
		return b.signal(&port.Value)
	}).raw(`}`)
}

func (b buffer) holder(h *Holder) buffer {
	return list(b.id(`{"id":`, h.ID), `,"sparks":`, h.Sparks, buffer.spark).raw(`}`)
}

func (b buffer) beaconState(s *BeaconState) buffer {
	return b.id(`{"id":`, s.ID).int(`,"charge":`, s.Charge).int(`,"delivered":`, s.Delivered).
		int(`,"drained":`, s.Drained).bool(`,"exhausted":`, s.Exhausted).raw(`}`)
}

func (b buffer) switchState(s *Switch) buffer {
	return b.id(`{"id":`, s.ID).bool(`,"enabled":`, s.Enabled).raw(`}`)
}

func (b buffer) delivery(d *Delivery) buffer {
	return b.int(`{"tick":`, d.Tick).raw(`,"spark":`).spark(&d.Spark).id(`,"beacon":`, d.Beacon).raw(`}`)
}
