package coach

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/notation"
)

// A Report is how a program did on a challenge's training worlds.
type Report struct {
	Score    challenge.Score `json:"score"`
	Par      challenge.Score `json:"par"`
	BeatsPar bool            `json:"beats_par"`
	Work     []Share         `json:"work"` // adds up to the two scores' totals
	Rules    []RuleUse       `json:"rules"`
	Failed   []int           `json:"failed"` // the numbers of the worlds, from 1
	// Example is the first world that failed or, if none did, the first.
	Example Case `json:"example"`
}

// A Share is one part of the work, summed over the worlds.
type Share struct {
	Part string `json:"part"`
	Work int    `json:"work"`
	Par  int    `json:"par"`
}

// A RuleUse counts the ticks on which a rule was chosen, in all the worlds.
type RuleUse struct {
	// Cell is "courier" or "keeper", and empty where there is only one program.
	Cell   string `json:"cell,omitempty"`
	Number int    `json:"number"` // in its program, from 1
	Text   string `json:"text"`
	Fired  int    `json:"fired"`
	Failed int    `json:"failed"` // of those, the ticks on which its action failed
}

// Try runs a program for each cell on the first [Cases] training worlds of a challenge. It
// accepts every program that [notation.File.For] does.
func Try(id challenge.ID, programs ...habitat.Program) (Report, error) {
	t, err := trainingOf(id)
	if err != nil {
		return Report{}, err
	}
	mine, err := t.run(programs)
	if err != nil {
		return Report{}, err
	}
	r := Report{Score: mine.score, Par: t.par.score, Failed: []int{}}
	r.BeatsPar = BeatsPar(r.Score, r.Par)
	for i, part := range workParts {
		r.Work = append(r.Work, Share{part, mine.work[i], t.par.work[i]})
	}
	firstRule := make([]int, len(programs)) // the index in r.Rules of each cell's first rule
	for cell, p := range programs {
		firstRule[cell] = len(r.Rules)
		name := ""
		if len(programs) > 1 {
			name = challenge.CellNames()[cell]
		}
		for i, rule := range p.Rules {
			r.Rules = append(r.Rules, RuleUse{Cell: name, Number: i + 1, Text: notation.FormatRule(rule)})
		}
	}
	for i, w := range mine.worlds {
		receipt := w.Receipt()
		r.countRules(receipt.Result.Frames, firstRule)
		failed := !receipt.Result.Outcome.Passed
		if i == 0 || failed && len(r.Failed) == 0 {
			r.Example = newCase(title(id), i+1, receipt)
		}
		if failed {
			r.Failed = append(r.Failed, i+1)
		}
	}
	return r, nil
}

// Watch runs a program for each cell in one training world, counted from 1.
func Watch(id challenge.ID, number int, programs ...habitat.Program) (Case, error) {
	return Sample{}.Watch(id, number, programs)
}

func (r *Report) countRules(frames []habitat.Frame, firstRule []int) {
	for i := range frames {
		for _, a := range frames[i].Activations {
			if a.Rule == habitat.NoRule {
				continue
			}
			use := &r.Rules[firstRule[a.Cell-1]+a.Rule]
			use.Fired++
			if a.Error != "" {
				use.Failed++
			}
		}
	}
}

// Verdict gives the score beside par's, in a few short sentences.
func (r Report) Verdict() string {
	mine, par := r.Score, r.Par
	return fmt.Sprintf("Passed %d of %d training worlds, with %s work. Par passes %d, with %s. %s",
		mine.CasesPassed, mine.CasesTotal, Number(mine.TotalWork), par.CasesPassed, Number(par.TotalWork), AgainstPar(mine, par, "world"))
}

// BeatsPar reports whether a score passes more of the same worlds than par, or
// as many with less work.
func BeatsPar(mine, par challenge.Score) bool {
	return cmp.Or(mine.CasesPassed-par.CasesPassed, par.TotalWork-mine.TotalWork) > 0
}

// AgainstPar says in a sentence how far a score is from par's. Unit is what
// the text around it calls a world.
func AgainstPar(mine, par challenge.Score, unit string) string {
	switch more, saved := mine.CasesPassed-par.CasesPassed, par.TotalWork-mine.TotalWork; {
	case more > 0:
		return fmt.Sprintf("That beats par by %s.", count(more, unit))
	case more < 0:
		return fmt.Sprintf("That is %s short of par.", count(-more, unit))
	case saved > 0:
		return fmt.Sprintf("That beats par by %s work.", Number(saved))
	case saved < 0:
		return fmt.Sprintf("That is %s more work than par.", Number(-saved))
	}
	return "That is level with par."
}

// Notes returns remarks on rules that do no good, each a sentence or two.
func (r Report) Notes() []string {
	var notes []string
	for _, cell := range append([]string{""}, challenge.CellNames()...) {
		rules := slices.DeleteFunc(slices.Clone(r.Rules), func(u RuleUse) bool { return u.Cell != cell })
		notes = append(notes, notesOnProgram(cell, rules)...)
	}
	return notes
}

func notesOnProgram(cell string, rules []RuleUse) []string {
	whose := ""
	if cell != "" {
		whose = fmt.Sprintf("the %s's ", cell)
	}
	var idle, failing []int
	for i, rule := range rules {
		switch rule.Fired {
		case 0:
			idle = append(idle, i+1)
		case rule.Failed:
			failing = append(failing, i+1)
		}
	}
	var notes []string
	if len(idle) > 0 {
		why := "A rule costs work even so."
		catchAll := slices.IndexFunc(rules, func(u RuleUse) bool { return strings.HasPrefix(u.Text, "else") }) + 1
		if catchAll > 0 && catchAll < len(rules) {
			why = fmt.Sprintf("Rule %d has no conditions, so no rule after it is ever tried.", catchAll)
		}
		notes = append(notes, fmt.Sprintf("Never fired: %s. %s", whose+ruleList(idle), why))
	}
	if len(failing) > 0 {
		notes = append(notes, fmt.Sprintf("Failed every time: %s.", whose+ruleList(failing)))
	}
	return notes
}
