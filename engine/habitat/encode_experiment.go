package habitat

// MarshalJSON returns the canonical JSON of e.
func (e Experiment) MarshalJSON() ([]byte, error) {
	return buffer(nil).experiment(&e, func(i int) []byte { return e.Cells[i].Program.canonical() }), nil
}

// experiment appends e, asking program for the JSON of each cell's program.
func (b buffer) experiment(e *Experiment, program func(cell int) []byte) buffer {
	b = b.int(`{"version":`, e.Version).uint64(`,"seed":`, e.Seed).int(`,"width":`, e.Width).int(`,"height":`, e.Height)
	b = list(b, `,"walls":`, e.Walls, func(b buffer, p *Point) buffer { return b.point("", *p) })
	b = list(b, `,"sources":`, e.Sources, buffer.source)
	b = list(b, `,"depots":`, e.Depots, buffer.depot)
	b = list(b, `,"beacons":`, e.Beacons, buffer.beacon)
	b = list(b, `,"valves":`, e.Valves, buffer.valve)
	next := 0
	b = list(b, `,"cells":`, e.Cells, func(b buffer, c *Cell) buffer {
		b = b.id(`{"id":`, c.ID).point(`,"position":`, c.Position).word(`,"heading":`, c.Heading.String())
		b = b.bool(`,"mobile":`, c.Mobile).memory(c.Memory).raw(`,"program":`)
		next++
		return append(b, program(next-1)...).raw(`}`)
	})
	b = list(b, `,"links":`, e.Links, buffer.link)
	b = list(b, `,"events":`, e.Events, func(b buffer, t *TimedEvent) buffer {
		return b.int(`{"tick":`, t.Tick).raw(`,"event":`).event(&t.Event).raw(`}`)
	})
	return b.int(`,"ticks":`, e.Ticks).int(`,"fuel":`, e.Fuel).int(`,"activation_fuel":`, e.ActivationFuel).raw(`}`)
}

func (b buffer) sparkID(lead string, id uint32) buffer { return b.uint64(lead, uint64(id)) }

func (b buffer) spark(s *Spark) buffer {
	return b.sparkID(`{"id":`, s.ID).bool(`,"bit":`, s.Bit).raw(`}`)
}

func (b buffer) source(s *Source) buffer {
	b = b.id(`{"id":`, s.ID).point(`,"position":`, s.Position)
	return list(b, `,"sparks":`, s.Sparks, buffer.spark).raw(`}`)
}

func (b buffer) depot(d *Depot) buffer {
	return b.id(`{"id":`, d.ID).point(`,"position":`, d.Position).int(`,"capacity":`, d.Capacity).raw(`}`)
}

func (b buffer) beacon(x *Beacon) buffer {
	return b.id(`{"id":`, x.ID).point(`,"position":`, x.Position).bool(`,"accepts":`, x.Accepts).
		int(`,"initial_charge":`, x.InitialCharge).
		int(`,"drain_every":`, x.DrainEvery).
		int(`,"drain_amount":`, x.DrainAmount).
		int(`,"spark_charge":`, x.SparkCharge).
		int(`,"required_deliveries":`, x.RequiredDeliveries).raw(`}`)
}

func (b buffer) valve(v *Valve) buffer {
	return b.id(`{"id":`, v.ID).point(`,"position":`, v.Position).id(`,"depot":`, v.Depot).
		id(`,"beacon_zero":`, v.BeaconZero).id(`,"beacon_one":`, v.BeaconOne).bool(`,"enabled":`, v.Enabled).raw(`}`)
}

func (b buffer) memory(m [Slots]uint8) buffer {
	return b.int(`,"memory":[`, int(m[0])).int(`,`, int(m[1])).int(`,`, int(m[2])).int(`,`, int(m[3])).raw(`]`)
}

func (b buffer) link(l *Link) buffer {
	return b.id(`{"id":`, l.ID).ends(l.From, l.ToCell, l.ToPort).
		int(`,"delay":`, l.Delay).bool(`,"enabled":`, l.Enabled).raw(`}`)
}

// ends appends the fields that links and signals share.
func (b buffer) ends(from Endpoint, cell uint16, port int) buffer {
	if from.Depot {
		b = b.id(`,"from":{"kind":"depot","id":`, from.ID)
	} else {
		b = b.id(`,"from":{"kind":"cell","id":`, from.ID).int(`,"port":`, from.Port)
	}
	return b.id(`},"to_cell":`, cell).int(`,"to_port":`, port)
}

func (b buffer) edge(e *Edge) buffer { return b.point(`{"a":`, e.A).point(`,"b":`, e.B).raw(`}`) }

func (b buffer) event(e *Event) buffer {
	b = b.word(`{"kind":`, e.Kind.String())
	switch e.Kind {
	case ClearMemory:
		return b.id(`,"cell":`, e.ID).raw(`}`)
	case EdgeBlocked:
		return b.raw(`,"edge":`).edge(&e.Edge).bool(`,"blocked":`, e.Blocked).raw(`}`)
	default:
		return b.id(`,"id":`, e.ID).bool(`,"enabled":`, e.Enabled).raw(`}`)
	}
}
