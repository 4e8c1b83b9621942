package template

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/spell"
)

func noneYet() *view.Message {
	return view.Say("This course has no templates yet. Write one by form, or apply a course file.").
		Primary("New template", "admin template new").Button("Apply a file", "admin apply")
}

func list(c *command.Call) error {
	known := IDs(c.Scope)
	if len(known) == 0 {
		return c.Reply(noneYet())
	}
	m := view.Title("Templates")
	for i, id := range known {
		v, published := Newest(c.Scope, id)
		state := "version " + strconv.Itoa(v.Number)
		if d, ok := draft(c.Scope, id); ok && published {
			state += " and a draft"
		} else if ok {
			v, state = d, "draft"
		}
		m.Item("`%s` *%s*: %s, %s", id, v.Title, v.Brief.Type, state)
		if i < mostButtons {
			m.Button(id, "admin template show "+id)
		}
	}
	return c.Reply(m.Primary("New template", "admin template new"))
}

func show(c *command.Call, v Version) error { return c.Reply(card(c.Scope, v)) }

// card shows all of a template, criteria included, so it is for staff only.
func card(s *course.Scope, v Version) *view.Message {
	guide, settings := v.Brief.Type.Guide(), v.Settings()
	newest, published := Newest(s, v.Template)
	m := view.Title("%s", v.Title)
	switch {
	case v.Number == 0 && published:
		m.Line("Draft of `%s`. It differs from `%s` in its %s.", v.Template, newest.Name(), spell.List(newest.Differences(v), "and"))
	case v.Number == 0:
		m.Line("Draft of `%s`, not yet published.", v.Template)
	case v.Number < newest.Number:
		m.Line("`%s`. The newest is `%s`.", v.Name(), newest.Name())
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
	if v.Number == 0 {
		m.Note("Advice: %s", guide.Advice)
	}
	return nextSteps(s, v, m)
}

// typed returns the shortest name that [Draft] takes for v.
func (v Version) typed(s *course.Scope) string {
	if found, _ := Draft(s, v.Template); v.Number == found.Number {
		return v.Template
	}
	return v.Name()
}

func nextSteps(s *course.Scope, v Version, m *view.Message) *view.Message {
	name := v.typed(s)
	if v.Number == 0 {
		m.Primary("Publish", "admin template publish "+name)
	} else {
		offerAssign(m, name)
	}
	m.Button("Preview", "admin preview "+name).
		Button("Edit", "admin template edit "+name).
		Button("Goal and limits", "admin template edit "+name+" part="+limitsPart)
	if v.Number == 0 {
		m.Button("Discard draft", "admin template edit "+name+" discard=ask")
	}
	return m
}

// offerAssign asks for the terms first, since assigning posts to the whole class.
func offerAssign(m *view.Message, name string) *view.Message {
	id, _, _ := strings.Cut(name, "@")
	return m.Offer("Assign", chat.Primary, view.Action{Line: "admin assign " + name, Form: &chat.Form{Title: "Assign", Fields: []chat.Field{
		{Name: "id", Label: "Id", Value: id, Required: true, Hint: "What students type, such as week1."},
		{Name: "opens", Label: "Opens", Hint: "If empty, now. Its card is then posted in the channel."},
		{Name: "closes", Label: "Closes", Hint: "Such as friday 17:00. If empty, never."},
		{Name: "attempts", Label: "Attempts", Hint: "If empty, 3. The best counts."},
		{Name: "release", Label: "Students see grades", Kind: chat.FieldChoice, Value: "now", Required: true, Choices: []chat.Choice{
			{Label: "At once", Value: "now"}, {Label: "At the close", Value: "close"}, {Label: "After my review", Value: "review"},
		}},
	}}})
}
