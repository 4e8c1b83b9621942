package templates

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/coursefile"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/spell"
	"github.com/agon-chat/agon/session"
)

// A form holds only five fields, so three edit a template. These name the second and the third.
const (
	limitsPart = "limits"
	listsPart  = "lists"
)

func storyFields(guide session.Guide) []chat.Field {
	return []chat.Field{
		{Name: "title", Label: "Title", Required: true},
		{Name: "scenario", Label: "Scenario", Kind: chat.FieldParagraph, Required: true, Hint: guide.Advice},
		{Name: "description", Label: "Description", Kind: chat.FieldParagraph,
			Hint: "For the card that students see. No model reads it."},
		{Name: "criteria", Label: "Criteria", Kind: chat.FieldParagraph,
			Hint: "What to reward. Only staff and the grading read it."},
	}
}

func limitFields(guide session.Guide) []chat.Field {
	fields := []chat.Field{
		{Name: "constraints", Label: "Constraints", Kind: chat.FieldParagraph,
			Hint: "What students must keep to, such as: no new money."},
		{Name: "goal", Label: "Goal", Kind: chat.FieldParagraph, Hint: "If empty: " + guide.Goal},
		{Name: "time_limit", Label: "Time limit", Hint: "Such as 20m. If empty, there is none."},
	}
	if guide.SizeKey == "" {
		return fields
	}
	return append(fields, chat.Field{Name: guide.SizeKey, Label: label(guide.SizeKey),
		Hint: fmt.Sprintf("From 1 to %d. If empty, %d.", guide.MaxSize, guide.DefaultSize)})
}

// customFields are those that only the custom type has. Lists are typed as in the course file.
func customFields() []chat.Field {
	return []chat.Field{
		{Name: "agent", Label: "The agent's manner", Kind: chat.FieldParagraph, Hint: "Such as: You are a sceptical minister."},
		{Name: "checkpoints", Label: "Checkpoints", Kind: chat.FieldParagraph, Required: true,
			Value: "- id: first\n  title: \n  met_when: \n  ask: ",
			Hint:  "1 to 8. Students see the title and are asked the ask. Only the judge reads met_when."},
	}
}

func listFields(t session.Type) []chat.Field {
	fields := []chat.Field{
		{Name: "rubric", Label: "Rubric", Kind: chat.FieldParagraph,
			Hint: "As in the course file. The command template rubric reads one from a spreadsheet."},
		{Name: "pass_mark", Label: "Pass mark", Hint: "With a rubric. If empty, 60%."},
		{Name: "misconceptions", Label: "Misconceptions", Kind: chat.FieldParagraph,
			Hint: `One to a line: - {id: odds, means: "Reads odds as risk."}`},
	}
	if t == session.Custom {
		return append(customFields(), fields...)
	}
	return fields
}

// filledSettings returns the fields of a form as settings.
func filledSettings(c *command.Call) (setting.Values, error) {
	settings := maps.Clone(setting.Values(c.Args))
	for _, key := range template.Keys {
		if text := settings[key]; template.ItemKeys[key] != nil && text != "" {
			value, err := coursefile.ParseList(key, text)
			if err != nil {
				return nil, err
			}
			settings[key] = value
		}
	}
	return settings, nil
}

// typeField leaves out the custom type, which needs its checkpoints in the same form.
func typeField() chat.Field {
	f := chat.Field{Name: "type", Label: "Type", Kind: chat.FieldChoice, Required: true}
	for _, t := range session.Types() {
		f.Choices = append(f.Choices, chat.Choice{Label: t.Guide().Title, Value: string(t)})
	}
	return f
}

func label(key string) string { return strings.ToUpper(key[:1]) + key[1:] }

// create asks for the type, then for the story, and saves a draft.
func create(c *command.Call) error {
	if c.Filled != nil {
		settings, err := filledSettings(c)
		if err != nil {
			return err
		}
		saved, err := template.Create(c.Teacher(), c.Arg("id"), settings)
		if err != nil {
			return err
		}
		return c.Reply(describeSaved(saved))
	}
	id, err := proposedID(c)
	if err != nil {
		return err
	}
	if c.Has("type") {
		idField := chat.Field{Name: "id", Label: "Id", Required: true, Value: id,
			Hint: "A short name for commands, such as night-bus."}
		fields := append([]chat.Field{idField}, storyFields(session.Type(c.Arg("type")).Guide())...)
		if session.Type(c.Arg("type")) == session.Custom {
			fields = append(fields[:3], customFields()...) // in place of the description and the criteria
		}
		return c.Ask(chat.Form{Title: "New template", Fields: fields}, c.Again("id", id))
	}
	m := view.Title("Which type of dialogue?")
	for _, t := range template.Types() {
		m.Line("*%s.* %s", t.Guide().Title, t.Guide().Advice)
		m.Offer(t.Guide().Title, chat.Plain, c.Again("type", string(t)))
	}
	return c.Reply(m)
}

// proposedID checks the id that came with the command, if any did, before the form is filled in.
func proposedID(c *command.Call) (string, error) {
	if c.Arg("id") == "" {
		return "", nil
	}
	by, err := c.TeacherReader()
	if err != nil {
		return "", err
	}
	return template.CheckNewID(by, c.Arg("id"))
}

func edit(c *command.Call, name string) error {
	switch {
	case c.Has("discard"):
		return discard(c, name)
	case c.Filled == nil:
		return askForEdits(c, name)
	}
	maps.DeleteFunc(c.Args, func(key, text string) bool { return c.Arg(shownAs+key) == checksum(text) })
	settings, err := filledSettings(c)
	if err != nil {
		return err
	}
	saved, err := template.Edit(c.Teacher(), name, settings)
	if err != nil {
		return err
	}
	return c.Reply(describeSaved(saved))
}

func askForEdits(c *command.Call, name string) error {
	by, err := c.TeacherReader()
	if err != nil {
		return err
	}
	v, err := template.ShowEditable(by, name)
	if err != nil {
		return err
	}
	form := chat.Form{Title: "Edit template", Fields: storyFields(v.Brief.Type.Guide())}
	switch {
	case c.Arg("part") == limitsPart:
		form = chat.Form{Title: "Goal and limits", Fields: limitFields(v.Brief.Type.Guide())}
	case c.Arg("part") == listsPart:
		form = chat.Form{Title: "Rubric and lists", Fields: listFields(v.Brief.Type)}
	case v.Brief.Type != session.Custom:
		form.Fields = slices.Insert(form.Fields, 1, typeField())
	}
	then := view.Action{Line: c.Line, Args: chat.Args{"id": v.ShortName()}}
	tooLong := prefill(&form, v.Settings())
	for _, f := range form.Fields {
		then.Args[shownAs+f.Name] = checksum(f.Value)
	}
	if len(tooLong) == 0 {
		return c.Ask(form, then)
	}
	then.Form = &form
	m := view.Say("A form holds %s characters a field, so this one leaves out the %s, which stays as it is. "+
		"To change that, export the course, edit the file and apply it.",
		phrase.Number(chat.MaxFieldLength), spell.List(tooLong, "and"))
	return c.Reply(m.Offer("Edit the rest", chat.Primary, then).Button("Export course", "admin export course"))
}

// shownAs is the prefix of the arguments that hold a checksum of each field's text when its form
// opened. A field that is left alone must not undo what a colleague has saved since.
const shownAs = "shown."

func checksum(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))[:16] }

// prefill gives each field its present value. It removes and names the fields
// that a platform would cut short, which count characters as UTF-16 does.
func prefill(form *chat.Form, settings setting.Values) (tooLong []string) {
	var fields []chat.Field
	for _, f := range form.Fields {
		f.Value = settings[f.Name]
		if template.ItemKeys[f.Name] != nil {
			f.Value = coursefile.FormatList(f.Name, f.Value)
		}
		if len(utf16.Encode([]rune(f.Value))) > chat.MaxFieldLength {
			tooLong = append(tooLong, f.Name)
		} else {
			fields = append(fields, f)
		}
	}
	form.Fields = fields
	return tooLong
}

func describeSaved(v template.Details) *view.Message {
	if !v.IsDraft() {
		return addNextSteps(view.Say("That is the same as `%s`, so there is nothing to publish.", v.Name()), v)
	}
	return view.Say("Saved as a draft. Students see none of it until it is published and assigned.").Append(card(v))
}

func discard(c *command.Call, name string) error {
	v, err := template.Show(c.Teacher(), name)
	if err != nil {
		return err
	}
	if v.IsDraft() && c.Arg("discard") != "yes" {
		m := view.Say("Throw away the draft of *%s*? This cannot be undone.", v.Title)
		return c.Reply(m.Offer("Discard", chat.Danger, c.Again("discard", "yes")))
	}
	if err := template.DiscardDraft(c.Teacher(), name); err != nil {
		return err
	}
	return c.Reply(view.Say("The draft of *%s* is gone.", v.Title).Button("Templates", "admin template list"))
}
