package session

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agon-chat/agon/internal/base/spell"
)

// The limits of an exercise's materials.
const (
	MaxReadingLength  = 100_000 // characters, in all the readings together
	MaxExamples       = 6
	MaxMisconceptions = 12

	maxCheckpoints = 8
	maxRows        = 12
	leastLevels    = 2
	maxLevels      = 7
	maxPoints      = 1000
	longestTitle   = 200  // characters
	longestText    = 4000 // characters
)

// A Mistake is something wrong with an exercise.
type Mistake struct {
	// Path names the place by a template's keys, counting from 0, such as
	// "rubric[1].levels[0].points". It is empty for a mistake in the brief.
	Path    string
	Message string // whole sentences, for a teacher
}

func (m Mistake) Error() string { return m.Message }

// Validate returns the first of e's [Exercise.Mistakes], or nil.
func (e Exercise) Validate() error {
	if found := e.Mistakes(); len(found) > 0 {
		return found[0]
	}
	return nil
}

// Mistakes lists all that is wrong with e.
func (e Exercise) Mistakes() []Mistake {
	var found mistakes
	if err := e.Brief.Validate(); err != nil {
		found.add("", "%s", err)
	}
	m := e.Materials
	switch {
	case e.Brief.Type == Custom:
		found.checkpoints(m.Checkpoints)
		found.length("agent", "The agent's manner", m.Agent, longestText)
	case len(m.Checkpoints) > 0:
		found.add("checkpoints", "The %s type has its own checkpoints. Leave yours out, or set the type to custom.", e.Brief.Type)
	case m.Agent != "":
		found.add("agent", "The %s type has its own agent. Leave yours out, or set the type to custom.", e.Brief.Type)
	}
	found.readings(m.Readings)
	found.rubric(m.Rubric)
	found.passMark(m)
	found.examples(m)
	found.misconceptions(m.Misconceptions)
	return found
}

type mistakes []Mistake

func (ms *mistakes) add(path, format string, values ...any) {
	*ms = append(*ms, Mistake{path, fmt.Sprintf(format, values...)})
}

// validID matches an id. Ids are simple because each becomes part of a column's name, and a model has
// to copy it.
var validID = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,39}$`)

// id checks the id of the next item of a list, given the ids before it.
func (ms *mistakes) id(path, noun, id string, earlier []string) {
	switch {
	case id == "":
		ms.add(path+".id", "%s %d needs an id.", noun, len(earlier)+1)
	case !validID.MatchString(id):
		ms.add(path+".id", "%s %d has the id %.50q. Use up to 40 of a-z, 0-9, - and _, starting with a letter or digit.", noun, len(earlier)+1, id)
	case slices.Contains(earlier, id):
		ms.add(path+".id", "%s %d has the id %q, as an earlier one does. Give each its own.", noun, len(earlier)+1, id)
	}
}

// text checks a field that must be filled in.
func (ms *mistakes) text(path, owner, key, text string, limit int) {
	if strings.TrimFunc(text, blank) == "" {
		ms.add(path+"."+key, "%s needs %q.", owner, key)
	}
	ms.length(path+"."+key, fmt.Sprintf("%s's %q", owner, key), text, limit)
}

func (ms *mistakes) length(path, what, text string, limit int) {
	if n := utf8.RuneCountInString(text); n > limit {
		ms.add(path, "%s has %d characters. The most is %d.", what, n, limit)
	}
}

func (ms *mistakes) checkpoints(list []CustomCheckpoint) {
	if len(list) < 1 || len(list) > maxCheckpoints {
		ms.add("checkpoints", "A custom exercise needs 1 to %d checkpoints, not %d.", maxCheckpoints, len(list))
		return
	}
	var ids []string
	for i, c := range list {
		path, name := fmt.Sprintf("checkpoints[%d]", i), fmt.Sprintf("Checkpoint %d", i+1)
		ms.id(path, "Checkpoint", c.ID, ids)
		ms.text(path, name, "title", c.Title, longestTitle)
		ms.text(path, name, "met_when", c.MetWhen, longestText)
		if !c.Optional { // the agent never asks for an optional checkpoint
			ms.text(path, name, "ask", c.Ask, longestText)
		}
		switch before := slices.Index(ids, c.After); {
		case c.After == "":
		case i == 0:
			ms.add(path+".after", "The first checkpoint cannot come after another. List them in the order in which they open.")
		case before < 0:
			ms.add(path+".after", "%s comes after %.50q, which is not listed before it. %s", name, c.After, spell.Hint(c.After, ids))
		case list[before].Optional && !c.Optional:
			ms.add(path+".after", "%s is required but comes after %q, which is optional, so it might never open.", name, c.After)
		}
		ids = append(ids, c.ID)
	}
	if !slices.ContainsFunc(list, func(c CustomCheckpoint) bool { return !c.Optional }) {
		ms.add("checkpoints", "Every checkpoint is optional, so the dialogue would end at once. Make at least one required.")
	}
}

func (ms *mistakes) readings(list []Reading) {
	length := 0
	for i, r := range list {
		text := strings.Join(r.Paragraphs, "")
		if strings.TrimFunc(text, blank) == "" {
			ms.add(fmt.Sprintf("readings[%d]", i), "The reading %.80q has no text.", r.Name)
		}
		length += utf8.RuneCountInString(text)
	}
	if length > MaxReadingLength {
		ms.add("readings", "The readings have %d characters in all. The most is %d: remove one, or take fewer pages.", length, MaxReadingLength)
	}
}

func (ms *mistakes) rubric(rubric Rubric) {
	if len(rubric) > maxRows {
		ms.add("rubric", "A rubric may have %d rows, not %d.", maxRows, len(rubric))
		return
	}
	var ids []string
	for i, row := range rubric {
		path, name := fmt.Sprintf("rubric[%d]", i), fmt.Sprintf("Rubric row %d", i+1)
		ms.id(path, "Rubric row", row.ID, ids)
		ms.text(path, name, "title", row.Title, longestTitle)
		ms.length(path+".about", name+"'s description", row.About, longestText)
		ms.levels(path+".levels", i+1, row.Levels)
		ids = append(ids, row.ID)
	}
}

func (ms *mistakes) levels(path string, row int, levels []Level) {
	if len(levels) < leastLevels || len(levels) > maxLevels {
		ms.add(path, "Rubric row %d needs %d to %d levels, not %d.", row, leastLevels, maxLevels, len(levels))
		return
	}
	for i, level := range levels {
		path, name := fmt.Sprintf("%s[%d]", path, i), fmt.Sprintf("Level %d of rubric row %d", i+1, row)
		switch inRange := level.Points >= 0 && level.Points <= maxPoints; {
		case !inRange || float64(hundredths(level.Points))/100 != level.Points:
			ms.add(path+".points", "%s has %v points. Use 0 to %d, with at most two decimals.", name, level.Points, maxPoints)
		case slices.ContainsFunc(levels[:i], func(l Level) bool { return l.Points == level.Points }):
			ms.add(path+".points", "%s has %v points, as an earlier level does. Give each its own.", name, level.Points)
		}
		ms.text(path, name, "means", level.Means, longestText)
	}
}

func (ms *mistakes) passMark(m Materials) {
	switch {
	case m.PassMark == 0:
	case len(m.Rubric) == 0:
		ms.add("pass_mark", "A pass mark needs a rubric. Without one, %d passes.", PassMark)
	case m.PassMark < 1 || m.PassMark > 100:
		ms.add("pass_mark", "Set the pass mark to 1%% to 100%%, not %d%%.", m.PassMark)
	}
}

func (ms *mistakes) examples(m Materials) {
	if len(m.Examples) > MaxExamples {
		ms.add("examples", "A template may have %d marked examples, not %d.", MaxExamples, len(m.Examples))
	}
	for i, x := range m.Examples {
		path := fmt.Sprintf("examples[%d]", i)
		if len(studentTurns(x.Transcript)) == 0 {
			ms.add(path, "Marked example %d has no student turn.", i+1)
		}
		if x.Score < 0 || x.Score > 100 {
			ms.add(path, "Marked example %d has the score %d. Use 0 to 100.", i+1, x.Score)
		}
		if _, err := m.Mark(x.Rows); len(x.Rows) > 0 && err != nil {
			ms.add(path, "Marked example %d was marked by another rubric. %s Mark it again, or remove it.", i+1, err)
		}
	}
}

func (ms *mistakes) misconceptions(list []Misconception) {
	if len(list) > MaxMisconceptions {
		ms.add("misconceptions", "A template may have %d misconceptions, not %d.", MaxMisconceptions, len(list))
		return
	}
	var ids []string
	for i, m := range list {
		path := fmt.Sprintf("misconceptions[%d]", i)
		ms.id(path, "Misconception", m.ID, ids)
		ms.text(path, fmt.Sprintf("Misconception %d", i+1), "means", m.Means, longestText)
		ids = append(ids, m.ID)
	}
}
