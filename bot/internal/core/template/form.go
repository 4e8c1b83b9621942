package template

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/spell"
	"github.com/agon-chat/agon/session"
)

// A form holds five fields, so a template takes two: its story, and its limits.
const limitsPart = "limits"

func storyFields(guide session.Guide) []chat.Field {
	return []chat.Field{
		{Name: "title", Label: "Title", Required: true},
		{Name: "scenario", Label: "Scenario", Kind: chat.FieldParagraph, Required: true, Hint: guide.Advice},
		{Name: "description", Label: "Description", Kind: chat.FieldParagraph, Hint: "For the card that students see. No model reads it."},
		{Name: "criteria", Label: "Criteria", Kind: chat.FieldParagraph, Hint: "What to reward. Only staff and the grading read it."},
	}
}

func limitFields(guide session.Guide) []chat.Field {
	fields := []chat.Field{
		{Name: "constraints", Label: "Constraints", Kind: chat.FieldParagraph, Hint: "What students must keep to, such as: no new money."},
		{Name: "goal", Label: "Goal", Kind: chat.FieldParagraph, Hint: "If empty: " + guide.Goal},
		{Name: "time_limit", Label: "Time limit", Hint: "Such as 20m. If empty, there is none."},
	}
	if guide.SizeKey == "" {
		return fields
	}
	return append(fields, chat.Field{Name: guide.SizeKey, Label: label(guide.SizeKey), Hint: fmt.Sprintf("From 1 to %d. If empty, %d.", guide.MaxSize, guide.DefaultSize)})
}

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
	id := c.Arg("id")
	if id != "" {
		var err error
		if id, err = freeID(c.Scope, id); err != nil {
			return err
		}
	}
	switch {
	case c.Filled != nil && id == "":
		return view.Refuse("Give it an id, such as `night-bus`.").At("id")
	case c.Filled != nil:
		return save(c, Version{Template: id})
	case c.Has("type"):
		idField := chat.Field{Name: "id", Label: "Id", Required: true, Value: id, Hint: "A short name for commands, such as night-bus."}
		fields := append([]chat.Field{idField}, storyFields(session.Type(c.Arg("type")).Guide())...)
		return c.Ask(chat.Form{Title: "New template", Fields: fields}, c.Again("id", id))
	}
	m := view.Title("Which type of dialogue?")
	for _, t := range session.Types() {
		m.Line("*%s.* %s", t.Guide().Title, t.Guide().Advice).Offer(t.Guide().Title, chat.Plain, c.Again("type", string(t)))
	}
	return c.Reply(m)
}

func freeID(s *course.Scope, typed string) (string, error) {
	id, err := course.ParseID(typed)
	if err == nil && ids.Has(s.Tx, s.Key(id)) {
		return "", view.Refuse("There is already a template `%s`. Edit it, or choose another id.", id).At("id").Then("Edit", "admin template edit "+id)
	}
	return id, err
}

func edit(c *command.Call, v Version) error {
	switch {
	case c.Has("discard"):
		return discard(c, v)
	case v.Number > 0 && HasDraft(c.Scope, v.Template):
		return view.Refuse("`%s` has a draft, which starting from version %d would replace. Edit that, or discard it first.", v.Template, v.Number).
			Then("Show the draft", "admin template show "+v.Template)
	case c.Filled != nil:
		maps.DeleteFunc(c.Args, func(key, text string) bool { return c.Arg(shownAs+key) == checksum(text) })
		return save(c, v)
	}
	form := chat.Form{Title: "Edit template", Fields: slices.Insert(storyFields(v.Brief.Type.Guide()), 1, typeField())}
	if c.Arg("part") == limitsPart {
		form = chat.Form{Title: "Goal and limits", Fields: limitFields(v.Brief.Type.Guide())}
	}
	then := view.Action{Line: c.Line, Args: chat.Args{"id": v.typed(c.Scope)}}
	tooLong := prefill(&form, v.Settings())
	for _, f := range form.Fields {
		then.Args[shownAs+f.Name] = checksum(f.Value)
	}
	if len(tooLong) == 0 {
		return c.Ask(form, then)
	}
	then.Form = &form
	m := view.Say("A form holds %s characters a field, so this one leaves out the %s, which stays as it is. To change that, export the course, edit the file and apply it.",
		phrase.Number(chat.MaxFieldLength), spell.List(tooLong, "and"))
	return c.Reply(m.Offer("Edit the rest", chat.Primary, then).Button("Export course", "admin export course"))
}

// shownAs starts the arguments that say what each field held when its form
// opened. A field left alone must not undo what a colleague has saved since.
const shownAs = "shown."

func checksum(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))[:16] }

// prefill gives each field its present value. It removes and names the fields
// that a platform would cut short, which count characters as UTF-16 does.
func prefill(form *chat.Form, settings setting.Values) (tooLong []string) {
	var fields []chat.Field
	for _, f := range form.Fields {
		if f.Value = settings[f.Name]; len(utf16.Encode([]rune(f.Value))) > chat.MaxFieldLength {
			tooLong = append(tooLong, f.Name)
		} else {
			fields = append(fields, f)
		}
	}
	form.Fields = fields
	return tooLong
}

func save(c *command.Call, base Version) error {
	d, err := base.with(setting.Values(c.Args))
	if err != nil {
		return err
	}
	saveDraft(c.Scope, d)
	if !HasDraft(c.Scope, d.Template) {
		newest, _ := Newest(c.Scope, d.Template)
		return c.Reply(nextSteps(c.Scope, newest, view.Say("That is the same as `%s`, so there is nothing to publish.", newest.Name())))
	}
	d.Number = 0
	return c.Reply(view.Say("Saved as a draft. Students see none of it until it is published and assigned.").Append(card(c.Scope, d)))
}

func discard(c *command.Call, v Version) error {
	switch {
	case v.Number > 0:
		return view.Refuse("`%s` has no draft.", v.Template).Then("Templates", "admin template list")
	case c.Arg("discard") != "yes":
		m := view.Say("Throw away the draft of *%s*? This cannot be undone.", v.Title)
		return c.Reply(m.Offer("Discard", chat.Danger, c.Again("discard", "yes")))
	}
	dropDraft(c.Scope, v.Template)
	return c.Reply(view.Say("The draft of *%s* is gone.", v.Title).Button("Templates", "admin template list"))
}
