// Package coach helps someone learn to play a challenge: it shows the worlds,
// hands over a first program, and says in words and pictures what a program
// did and why it failed.
//
// It looks only at a challenge's training root, so nothing here can give away
// a world on which entries are scored. Its findings are read off the frames of
// real runs; it knows none of the habitat's laws itself. The chat and the
// command line lay out the same [Report], each in its own way.
package coach

import (
	"bytes"
	_ "embed"
	"fmt"
	"text/template"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/picture"
)

// Cases is the number of training worlds on which a program is tried.
const Cases = 64

// shownWorlds are those that a challenge's bundle has.
const shownWorlds = 4

// A Primer is all that a newcomer needs to begin a challenge.
type Primer struct {
	Worlds picture.Picture // the bundle's training worlds
	Par    challenge.Score // on the training worlds that Try uses
	// Starter is par, as text. It has no comments, so that it survives being
	// pasted into a box that drops line breaks.
	Starter string
	Hint    string // where to look for something better
	Rules   []byte // the whole game in Markdown, for someone's coding agent
}

var families = map[challenge.Family]struct{ worlds, hint string }{
	challenge.Crossing: {
		worlds: "These are `crossing` worlds: open ground with scattered walls, and 2 to 5 sparks. Par passes every one of them, so only less work beats it.",
		hint:   `The starter passes every world, so beat it on work: look for a condition that it can do without. A rule with none begins "else:".`,
	},
	challenge.Warren: {
		worlds: "These are `warren` worlds: tunnels 13 tiles wide, and 2 sparks. The source is on the west side and the beacon lies to the east. " +
			"Junctions are on tiles whose x and y are both even. Time is short: a courier that explores every side tunnel is too slow.",
		hint: `The starter wanders, and time is short. The beacon always lies to the east: could a rule that tests "heading east" help?`,
	},
}

//go:embed rules.md.tmpl
var rulesText string

var rulesTemplate = template.Must(template.New("rules").Parse(rulesText))

// Introduce returns a challenge's primer. It is shared, and must not be changed.
func Introduce(id challenge.ID) (Primer, error) {
	t, err := trainingOf(id)
	if err != nil {
		return Primer{}, err
	}
	return t.primer()
}

func (t *training) newPrimer() (Primer, error) {
	family := families[t.id.Family()]
	p := Primer{Par: t.par.score, Starter: notation.Format(challenge.Par()), Hint: family.hint}
	var shown []habitat.Experiment
	for _, w := range t.par.worlds[:shownWorlds] {
		shown = append(shown, w.Experiment())
	}
	p.Worlds = picture.Worlds(t.title()+": training worlds", shown)

	var rules bytes.Buffer
	err := rulesTemplate.Execute(&rules, struct {
		Name, Worlds, Starter string
		Index, Cases          int
	}{t.id.String(), family.worlds, p.Starter, int(t.id), Cases})
	p.Rules = rules.Bytes()
	return p, err
}

func (t *training) title() string { return fmt.Sprintf("Challenge %d", int(t.id)) }
