package authoring

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/web/form"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/internal/base/language"
	"github.com/agon-chat/agon/session"
)

// This file has a field for each key of the course file.

var idField = form.Field{Name: "id", Label: phrase.New("Short name"), Hint: phrase.New("For links and exports, such as `week-1`. Left empty, it is made for you."), Half: true}

var notInID = regexp.MustCompile(`[^a-z0-9]+`)

// idFrom makes an id of the first words of a text, or returns fallback if they have no letter from a to z.
func idFrom(text, fallback string) string {
	const longest = 32
	id := ""
	for word := range strings.FieldsSeq(notInID.ReplaceAllString(language.Fold(text), " ")) {
		if len(id)+len(word) > longest {
			break
		}
		id += "-" + word
	}
	if !strings.ContainsAny(id, "abcdefghijklmnopqrstuvwxyz") {
		return fallback
	}
	return id[1:]
}

func typeField() form.Field {
	f := form.Field{Name: "type", Label: phrase.New("Kind of dialogue"), Type: form.Radio, Value: "socratic"}
	for _, t := range template.Types() {
		hint := form.Text(t.Guide().Advice)
		if t == session.Custom {
			hint = phrase.New("You write the agent’s manner and the checkpoints.")
		}
		f.Choices = append(f.Choices, form.Choice{Value: string(t), Label: form.Text(t.Guide().Title), Hint: hint})
	}
	return f
}

// sizeField asks for the rounds or the depth, and says which types have it.
func sizeField(key string, label phrase.Phrase) form.Field {
	var hints []phrase.Phrase
	for _, t := range template.Types() {
		if g := t.Guide(); g.SizeKey == key {
			hints = append(hints, phrase.New("%s only: 1 to %d, by default %d.", g.Title, g.MaxSize, g.DefaultSize))
		}
	}
	return form.Field{Name: key, Label: label, Hint: phrase.Join(" ", hints...), Half: true}
}

// templateGroups are the parts of a template's form. One whose name is in lists gets those rows. Readings have a page of their own.
var templateGroups = []form.Group{
	{Name: "about", Title: phrase.New("The exercise"), About: phrase.New("What it is called, and how the agent leads the dialogue."), Fields: []form.Field{
		{Name: "title", Label: phrase.New("Title"), Required: true},
		{Name: "description", Label: phrase.New("Summary"), Hint: phrase.New("A sentence that students see before it opens."), Rows: 2},
		typeField(),
	}},
	{Name: "task", Title: phrase.New("The task"), About: phrase.New("Students and the agent both read this."), Fields: []form.Field{
		{Name: "scenario", Label: phrase.New("Scenario"), Hint: phrase.New("The case or the question. Markdown works."), Rows: 6, Required: true},
		{Name: "constraints", Label: phrase.New("Constraints"), Hint: phrase.New("What students must take as given."), Rows: 2, Half: true},
		{Name: "goal", Label: phrase.New("Goal"), Hint: phrase.New("Left empty, it is that of the kind."), Rows: 2, Half: true},
		sizeField("rounds", phrase.New("Rounds")), sizeField("depth", phrase.New("Depth")),
		{Name: "time_limit", Label: phrase.New("Time limit"), Hint: phrase.New("Of the student’s own time, such as `30m`."), Half: true},
	}},
	{Name: "checkpoints", Title: phrase.New("Checkpoints"), About: phrase.New("The steps of a custom dialogue, which ends when all that are required have been met."), Fields: []form.Field{
		{Name: "agent", Label: phrase.New("The agent’s manner"), Hint: phrase.New("Who it plays, and how it speaks."), Rows: 3},
	}},
	{Name: "rubric", Title: phrase.New("Grading"), About: phrase.New("With a rubric, the judge chooses a level in each row and quotes its evidence. Without one, it rates four general dimensions."), Fields: []form.Field{
		{Name: "criteria", Label: phrase.New("Notes for the judge"), Hint: phrase.New("What to reward. Students never see this."), Rows: 3},
		{Name: "pass_mark", Label: phrase.New("Pass mark"), Hint: phrase.New("With a rubric only. By default 60%%."), Half: true},
	}},
	{Name: "misconceptions", Title: phrase.New("Misconceptions"), About: phrase.New("Errors that you want counted across the class. They change no grade, and students never see them.")},
}

var rowID = form.Field{Name: "id", Label: phrase.New("Short name (optional)"), Half: true}

// lists describe the keys whose values are rows.
var lists = map[string]rows{
	"checkpoints": {title: func(n int) phrase.Phrase { return phrase.New("Checkpoint %d", n) }, add: phrase.New("Add a checkpoint"), fields: []form.Field{
		{Name: "title", Label: phrase.New("Title"), Half: true}, rowID,
		{Name: "ask", Label: phrase.New("What the agent asks"), Rows: 2, Half: true},
		{Name: "met_when", Label: phrase.New("Met when (only the judge reads this)"), Rows: 2, Half: true},
		{Name: "after", Label: phrase.New("Opens"), Half: true, Choices: []form.Choice{{Label: phrase.New("From the start")}}},
		{Name: "optional", Label: phrase.New("Optional: the agent never asks for it"), Type: form.Check, Half: true},
	}},
	"rubric": {title: func(n int) phrase.Phrase { return phrase.New("Row %d", n) }, add: phrase.New("Add a rubric row"), inner: "levels", fields: []form.Field{
		{Name: "title", Label: phrase.New("Title"), Half: true}, rowID,
		{Name: "about", Label: phrase.New("What it looks at (optional)"), Rows: 1},
	}},
	"levels": {title: func(n int) phrase.Phrase { return phrase.New("Level %d", n) }, add: phrase.New("Add a level"), class: "rubric-level", fields: []form.Field{
		{Name: "points", Label: phrase.New("Points")},
		{Name: "means", Label: phrase.New("Given when"), Rows: 1},
	}},
	"misconceptions": {title: func(n int) phrase.Phrase { return phrase.New("Misconception %d", n) }, add: phrase.New("Add a misconception"), fields: []form.Field{
		{Name: "means", Label: phrase.New("What the student believes"), Rows: 2}, rowID,
	}},
}

var (
	opensField  = form.Field{Name: "opens", Label: phrase.New("Opens"), Hint: phrase.New("Left empty, at once."), Type: form.Date, Half: true}
	closesField = form.Field{Name: "closes", Label: phrase.New("Closes"), Hint: phrase.New("Left empty, never."), Type: form.Date, Half: true}
	remindField = form.Field{Name: "remind", Label: phrase.New("Reminder"), Hint: phrase.New("How long before, such as `24h`. It is sent in chat."), Half: true}
	budgetField = form.Field{Name: "budget", Label: phrase.New("Budget"), Hint: phrase.New("The most model tokens in all. By default no limit."), Half: true}
	themeField  = form.Field{Name: "theme", Label: phrase.New("Theme"), Hint: phrase.New("A story for the agent to speak in, if you want one."), Rows: 2}
)

func dates(c course.Course, fields ...form.Field) form.Group {
	return form.Group{Name: "dates", Title: phrase.New("Dates"), About: phrase.New("Times are in %s.", cmp.Or(c.Timezone, "UTC")), Fields: fields}
}

func assignmentGroups(c course.Course, templates []form.Choice) []form.Group {
	return []form.Group{
		{Name: "about", Title: phrase.New("The exercise"), About: phrase.New("Once it has opened, an assignment keeps its version until you choose another here."), Fields: []form.Field{
			{Name: "template", Label: phrase.New("Template"), Choices: templates}, themeField,
			{Name: "attempts", Label: phrase.New("Attempts"), Hint: phrase.New("The best one counts."), Value: "3", Half: true}, budgetField,
			{Name: "reply_in", Label: phrase.New("The agent replies in"), Value: "scenario", Half: true, Choices: []form.Choice{
				{Value: "scenario", Label: phrase.New("The scenario’s language")}, {Value: "student", Label: phrase.New("The student’s language")},
			}},
		}},
		dates(c, opensField, closesField,
			form.Field{Name: "due", Label: phrase.New("Due"), Hint: phrase.New("Work after this is late. Left empty, none is."), Type: form.Date, Half: true},
			form.Field{Name: "late", Label: phrase.New("Penalty for lateness"), Hint: phrase.New("Such as `10%% a day`."), Half: true}, remindField),
		{Name: "grades", Title: phrase.New("Grades"), About: phrase.New("What students see, and when."), Fields: []form.Field{
			{Name: "release", Label: phrase.New("Students see their grade"), Type: form.Radio, Value: "now", Choices: []form.Choice{
				{Value: "now", Label: phrase.New("At once"), Hint: phrase.New("As soon as the judge has given it.")},
				{Value: "close", Label: phrase.New("At the close"), Hint: phrase.New("Or when you release it, if that is sooner.")},
				{Value: "review", Label: phrase.New("After review"), Hint: phrase.New("Only when you release it.")},
			}},
			{Name: "show_rubric", Label: phrase.New("Students see the rubric"), Type: form.Check, Value: "yes", Half: true},
			{Name: "dimensions", Label: phrase.New("Students see the four dimensions"), Type: form.Check, Value: "yes", Half: true},
			{Name: "points", Label: phrase.New("Points"), Hint: phrase.New("What its gradebook column is out of. By default 100."), Half: true},
		}},
	}
}

func contestGroups(c course.Course) []form.Group {
	return []form.Group{
		{Name: "about", Title: phrase.New("The contest"), About: phrase.New("Entrants write programs for a courier, and are ranked on a board."), Fields: []form.Field{
			{Name: "title", Label: phrase.New("Title"), Required: true},
			{Name: "description", Label: phrase.New("Rules and prizes"), Rows: 3},
			{Name: "challenges", Label: phrase.New("Challenges"), Value: "1001-1004", Hint: phrase.New("A range or a list. 1-999 are warm-ups, 1001-1999 suit a cup, and 2001-2999 are the hardest.")},
			{Name: "entries", Label: phrase.New("Entries"), Hint: phrase.New("For each entrant and challenge."), Value: "16", Half: true},
			{Name: "teams", Label: phrase.New("Size of a team"), Hint: phrase.New("The most in one. By default no teams."), Half: true},
		}},
		dates(c, opensField, closesField,
			form.Field{Name: "freeze", Label: phrase.New("Freeze"), Hint: phrase.New("Stop the board this long before the close, such as `1h`."), Half: true}, remindField),
		{Name: "scoring", Title: phrase.New("Scoring"), About: phrase.New("The challenges and their worlds cannot change once it has opened."), Fields: []form.Field{
			{Name: "worlds", Label: phrase.New("Worlds"), Type: form.Radio, Value: "shared", Choices: []form.Choice{
				{Value: "shared", Label: phrase.New("Shared"), Hint: phrase.New("Secret, and the same for all. The fairest.")},
				{Value: "personal", Label: phrase.New("Personal"), Hint: phrase.New("Each entrant’s own, so luck moves the ranking.")},
				{Value: "public", Label: phrase.New("Public"), Hint: phrase.New("Anyone can study them, and write a program around them.")},
			}},
			{Name: "cases", Label: phrase.New("Number of shared worlds"), Hint: phrase.New("By default 64, or 256 from challenge 2001."), Half: true},
			{Name: "pass_mark", Label: phrase.New("Pass mark"), Hint: phrase.New("Such as `60%%`. By default, beating par."), Half: true},
			{Name: "overall", Label: phrase.New("The overall board counts"), Half: true, Choices: []form.Choice{
				{Label: phrase.New("What suits the challenges")}, {Value: "cases", Label: phrase.New("Worlds passed")}, {Value: "clears", Label: phrase.New("Challenges cleared")},
			}},
		}},
		{Name: "boards", Title: phrase.New("Boards"), About: phrase.New("Who sees the standings and the programs."), Fields: []form.Field{
			{Name: "programs", Label: phrase.New("The best programs"), Value: "private", Half: true, Choices: []form.Choice{
				{Value: "private", Label: phrase.New("Stay private")}, {Value: "public", Label: phrase.New("Become public after the close")},
			}},
			{Name: "public", Label: phrase.New("Give it a page that needs no sign-in"), Type: form.Check, Half: true},
			{Name: "series", Label: phrase.New("Series"), Hint: phrase.New("Contests with the same name here share a board."), Half: true},
			{Name: "post", Label: phrase.New("Post the board in chat"), Hint: phrase.New("`live`, or a schedule such as `friday 17:00`."), Half: true},
		}},
		{Name: "prompts", Title: phrase.New("Prompts"), About: phrase.New("With an allowance, entrants may say what they want and have the model write the program."), Fields: []form.Field{
			{Name: "allowance", Label: phrase.New("Allowance"), Hint: phrase.New("Model tokens for each entrant, such as 50000."), Half: true}, budgetField,
			{Name: "entry_by", Label: phrase.New("People enter"), Value: "program", Half: true, Choices: []form.Choice{
				{Value: "program", Label: phrase.New("With a program")}, {Value: "prompt", Label: phrase.New("With a prompt only")},
			}},
			{Name: "prompt_limit", Label: phrase.New("Characters in a prompt"), Hint: phrase.New("By default 280, where entry is by prompt."), Half: true},
		}},
	}
}
