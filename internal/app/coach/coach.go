// Package coach helps someone learn to play a challenge: it shows the worlds,
// hands over a first program, and says in words and pictures what a program
// did and why it failed.
//
// It looks only at a challenge's training root and at fresh worlds, so nothing here can give away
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

// shownWorlds is how many worlds a primer draws: those of the challenge's bundle.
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
	guide := t.id.Guide()
	p := Primer{Par: t.par.score, Starter: notation.FormatPrograms(t.id.Par()), Hint: guide.Hint}
	var shown []habitat.Experiment
	for _, w := range t.par.worlds[:shownWorlds] {
		shown = append(shown, w.Experiment())
	}
	p.Worlds = picture.Worlds(title(t.id)+": training worlds", shown)

	var err error
	p.Rules, err = writeRules(t.id, true)
	return p, err
}

// Rules returns a primer's rules without the part about commands, for a model that has none. It derives no world.
func Rules(id challenge.ID) (string, error) {
	if err := id.Validate(); err != nil {
		return "", err
	}
	rules, err := writeRules(id, false)
	return string(rules), err
}

func writeRules(id challenge.ID, withCommands bool) ([]byte, error) {
	guide := id.Guide()
	var rules bytes.Buffer
	err := rulesTemplate.Execute(&rules, struct {
		Name, Worlds, Starter string
		Index, Cases          int
		Keeper, Commands      bool
	}{id.String(), guide.Worlds, notation.FormatPrograms(id.Par()), int(id), Cases, len(guide.Cells) > 1, withCommands})
	return rules.Bytes(), err
}

func title(id challenge.ID) string { return fmt.Sprintf("Challenge %d", int(id)) }
