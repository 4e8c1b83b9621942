package habitat

import (
	"fmt"
	"slices"

	"github.com/agon-chat/agon/engine/internal/jsondoc"
)

// A World is a valid experiment, laid out for running. It never changes, is
// cheap to copy and is safe for concurrent use. Make one with [NewWorld].
type World struct {
	layout   *layout
	programs []*Compiled // in the order of the cells
}

// NewWorld validates e, which must not be changed afterwards. An error gives
// the path of the first mistake.
func NewWorld(e Experiment) (World, error) {
	l, err := newLayout(e)
	if err != nil {
		return World{}, err
	}
	w := World{l, make([]*Compiled, len(e.Cells))}
	for i, cell := range e.Cells {
		w.programs[i], err = Compile(cell.Program)
		if err == nil {
			err = l.checkValves(w.programs[i])
		}
		if err != nil {
			return World{}, jsondoc.Under(fmt.Sprintf("cells[%d].program", i), err)
		}
	}
	return w, w.checkSize()
}

// Graft returns w with another program in the cell that has the given id.
func (w World) Graft(cell uint16, p *Compiled) (World, error) {
	i := w.layout.cellIDs.index(cell)
	if i < 0 {
		return World{}, fmt.Errorf("there is no cell with the id %d", cell)
	}
	if err := w.layout.checkValves(p); err != nil {
		return World{}, err
	}
	w.programs = slices.Clone(w.programs)
	w.programs[i] = p
	return w, w.checkSize()
}

func (l *layout) checkValves(p *Compiled) error {
	if !p.routes {
		return nil
	}
	for i, rule := range p.program.Rules {
		if a := rule.Action; a.Kind == Route && l.valveIDs.index(a.Valve) < 0 {
			return jsondoc.Errorf(fmt.Sprintf("rules[%d].action.valve", i), "this world has no valve with the id %d", a.Valve)
		}
	}
	return nil
}

// size returns the length of the canonical experiment.
func (w World) size() int {
	n := w.layout.bareSize
	for _, p := range w.programs {
		n += len(p.canonical)
	}
	return n
}

func (w World) checkSize() error {
	return jsondoc.Limit{What: "an experiment in canonical form", Bytes: MaxExperimentFile}.Check(int64(w.size()))
}

// Experiment returns the experiment that w runs, grafts included. It shares
// its lists with w, so they must not be changed.
func (w World) Experiment() Experiment {
	e := w.layout.Experiment
	e.Cells = slices.Clone(e.Cells)
	for i := range e.Cells {
		e.Cells[i].Program = w.programs[i].program
	}
	return e
}

// Score runs w without recording it.
func (w World) Score() Summary { return w.run(nil) }
