package templates

import (
	"cmp"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/spell"
)

func noneYet() *view.Message {
	return view.Say("This course has no templates yet. Write one by form, or apply a course file.").
		Primary("New template", "admin template new").Button("Apply a file", "admin apply")
}

func list(c *command.Call) error {
	all := template.List(c.Teacher())
	if len(all) == 0 {
		return c.Reply(noneYet())
	}
	m := view.Title("Templates")
	for i, v := range all {
		switch {
		case v.IsDraft():
			m.Item("`%s` *%s*: %s, draft", v.Template, v.Title, v.Brief.Type)
		case v.HasDraft:
			m.Item("`%s` *%s*: %s, version %d and a draft", v.Template, v.Title, v.Brief.Type, v.Number)
		default:
			m.Item("`%s` *%s*: %s, version %d", v.Template, v.Title, v.Brief.Type, v.Number)
		}
		if i < mostButtons {
			m.Button(v.Template, "admin template show "+v.Template)
		}
	}
	return c.Reply(m.Primary("New template", "admin template new"))
}

func show(c *command.Call, name string) error {
	v, err := template.Show(c.Teacher(), name)
	if err != nil {
		return err
	}
	return c.Reply(card(v))
}

// card shows all of a template, criteria included, so it is for staff only.
func card(v template.Details) *view.Message {
	guide := v.Brief.Type.Guide()
	settings := v.Settings()
	m := view.Title("%s", v.Title)
	switch {
	case v.IsDraft() && v.Newest.Number > 0:
		m.Line("Draft of `%s`. It differs from `%s` in its %s.",
			v.Template, v.Newest.Name(), spell.List(v.Newest.Differences(v.Version), "and"))
	case v.IsDraft():
		m.Line("Draft of `%s`, not yet published.", v.Template)
	case v.Number < v.Newest.Number:
		m.Line("`%s`. The newest is `%s`.", v.Name(), v.Newest.Name())
	default:
		m.Line("`%s`, the newest version.", v.Name())
	}
	m.Item("Type: %s", guide.Title)
	if guide.SizeKey != "" {
		m.Item("%s: %d", label(guide.SizeKey), cmp.Or(v.Brief.Rounds, v.Brief.Depth, guide.DefaultSize))
	}
	m.Item("Time limit: %s", cmp.Or(settings["time_limit"], "none"))
	settings["goal"] = cmp.Or(settings["goal"], guide.Goal)
	for _, key := range []string{"description", "scenario", "constraints", "goal", "criteria"} {
		if text := settings[key]; text != "" {
			m.Line("*%s*", label(key)).Markdown(text)
		}
	}
	m.Append(materials(v.Version))
	if v.IsDraft() {
		m.Note("Advice: %s", guide.Advice)
	}
	return addNextSteps(m, v)
}

func addNextSteps(m *view.Message, v template.Details) *view.Message {
	name := v.ShortName()
	if v.IsDraft() {
		m.Primary("Publish", "admin template publish "+name)
	} else {
		offerAssign(m, name)
	}
	m.Button("Preview", "admin preview "+name).
		Button("Rehearse", "admin template rehearse "+name).
		Button("Edit", "admin template edit "+name).
		Button("Goal and limits", "admin template edit "+name+" part="+limitsPart).
		Button("Rubric and lists", "admin template edit "+name+" part="+listsPart)
	if v.IsDraft() {
		m.Button("Discard draft", "admin template edit "+name+" discard=ask")
	}
	return m
}

// offerAssign adds a button that opens a form for the terms, since assigning at once would post to the whole class.
func offerAssign(m *view.Message, name string) *view.Message {
	id, _, _ := strings.Cut(name, "@")
	form := &chat.Form{Title: "Assign", Fields: []chat.Field{
		{Name: "id", Label: "Id", Value: id, Required: true, Hint: "What students type, such as week1."},
		{Name: "opens", Label: "Opens", Hint: "If empty, now. Its card is then posted in the channel."},
		{Name: "closes", Label: "Closes", Hint: "Such as friday 17:00. If empty, never."},
		{Name: "attempts", Label: "Attempts", Hint: "If empty, 3. The best counts."},
		{Name: "release", Label: "Students see grades", Kind: chat.FieldChoice, Value: "now", Required: true,
			Choices: []chat.Choice{
				{Label: "At once", Value: "now"},
				{Label: "At the close", Value: "close"},
				{Label: "After my review", Value: "review"},
			}},
	}}
	return m.Offer("Assign", chat.Primary, view.Action{Line: "admin assign " + name, Form: form})
}
