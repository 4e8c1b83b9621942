package session

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/internal/base/spell"
)

// A Brief is what a teacher wrote for the models to read. It has no title or
// description, which are for people only.
type Brief struct {
	Type        Type   `json:"type"`
	Scenario    string `json:"scenario"`
	Constraints string `json:"constraints,omitempty"`
	Goal        string `json:"goal,omitempty"`     // empty means the type's
	Criteria    string `json:"criteria,omitempty"` // read in grading only
	Rounds      int    `json:"rounds,omitempty"`   // 0 means the type's default
	Depth       int    `json:"depth,omitempty"`    // 0 means the type's default
	// StudentsLanguage has the agent and the feedback use the language in which the student writes, and not the scenario's.
	StudentsLanguage bool `json:"students_language,omitempty"`
}

// Validate says what is wrong with b, in a sentence for a teacher.
func (b Brief) Validate() error {
	guide := b.Type.Guide()
	if guide.Title == "" {
		return fmt.Errorf("There is no dialogue type %q. %s", b.Type, spell.Hint(string(b.Type), append(Types(), Custom)))
	}
	if strings.TrimSpace(b.Scenario) == "" {
		return errors.New("The scenario is empty. " + guide.Advice)
	}
	return cmp.Or(b.validateSize("rounds", b.Rounds), b.validateSize("depth", b.Depth))
}

func (b Brief) validateSize(key string, size int) error {
	switch guide := b.Type.Guide(); {
	case size == 0:
		return nil
	case key != guide.SizeKey:
		return fmt.Errorf("The %s type has no %s. Leave it out.", b.Type, key)
	case size < 1 || size > guide.MaxSize:
		return fmt.Errorf("Set %s to a number from 1 to %d, not %d.", key, guide.MaxSize, size)
	}
	return nil
}

func (b Brief) size() int { return cmp.Or(b.Rounds, b.Depth, b.Type.Guide().DefaultSize) }

// A Checkpoint is something that a student has to do, or may do.
type Checkpoint struct {
	ID       string
	Label    string // for people, in the past tense: "Took a position"
	Optional bool
	After    string // the id of the checkpoint that must be met first, if any
}

// Checkpoints lists b's checkpoints in order. Those of the Custom type are not
// in its brief: use [Exercise.Checkpoints] or [Record.Checkpoints].
func (b Brief) Checkpoints() []Checkpoint { return listed(b.rules(nil)) }

func listed(rules []rule) []Checkpoint {
	var list []Checkpoint
	for _, r := range rules {
		list = append(list, Checkpoint{ID: r.id, Label: r.label, Optional: r.optional, After: r.after})
	}
	return list
}

// A rule says when a checkpoint is open and what it takes.
type rule struct {
	id       string
	label    string
	question string // what a worksheet asks
	optional bool
	labelled bool   // the turn must say what changed and why
	series   bool   // stands for ID-1 … ID-size, each after the last, with # as the number
	after    string // the rule opens on the turn after this checkpoint is met; a series' id means its last member
	with     string // the rule opens when this checkpoint does, and exists only if that checkpoint does
	meets    string // meeting the rule also meets what remains of this series

	passages string // the name of the rule's texts in the prompt file, if that is not its topic

	topic  string // the id in the table
	number int    // its place in a series
}

// rules returns the type's rules or, for the Custom type, the teacher's outline, with each series
// expanded to b's size.
func (b Brief) rules(outline []Outline) []rule {
	table := slices.Clone(b.Type.design().rules)
	for _, o := range outline {
		table = append(table, rule{id: o.ID, label: o.Title, question: o.Ask, after: o.After, optional: o.Optional, passages: "checkpoint"})
	}
	var rules []rule
	last := map[string]string{}  // a table's id → the last checkpoint it stands for
	after := map[string]string{} // a checkpoint → the checkpoint that it comes after
	for _, r := range table {
		r.topic = r.id
		r.after = cmp.Or(last[r.after], r.after)
		if r.with != "" {
			var exists bool
			r.after, exists = after[r.with]
			if !exists {
				continue
			}
		}
		for _, r := range r.expand(b.size()) {
			rules = append(rules, r)
			last[r.topic] = r.id
			after[r.id] = r.after
		}
	}
	return rules
}

func (r rule) expand(size int) []rule {
	if !r.series {
		return []rule{r}
	}
	series := make([]rule, size)
	for i := range series {
		member := r
		n := strconv.Itoa(i + 1)
		member.id = r.id + "-" + n
		member.number = i + 1
		member.label = strings.ReplaceAll(r.label, "#", n)
		member.question = strings.ReplaceAll(r.question, "#", n)
		if i > 0 {
			member.after = series[i-1].id
		}
		series[i] = member
	}
	return series
}
