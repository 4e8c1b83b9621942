package templates

import (
	"cmp"
	"context"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/author"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/app/reading"
)

func materialCommands() []*command.Command {
	id := command.Arg{Name: "id", Required: true, Help: "The template", Complete: Complete}
	return []*command.Command{
		{Name: "template rubric", Who: command.Teacher, Help: "Read a rubric from a spreadsheet", Work: importRubric,
			Args: []command.Arg{id, {Name: "rubric", Type: command.File, Limit: template.MaxRubricBytes, Help: "CSV or Excel"}}},
		{Name: "template reading", Who: command.Teacher, Help: "Add, list or remove readings", Work: readings, Args: []command.Arg{
			{Name: "action", Required: true, Choices: []string{"add", "list", "remove"}, Help: "What to do"}, id,
			{Name: "name", Help: "Default: the file's"},
			{Name: "pages", Type: command.Key, Help: "Of a PDF, such as 3-9"},
			{Name: "reading", Type: command.File, Limit: reading.MaxSize, Help: "Text, PDF or Word",
				Needed: func(c *command.Call) bool { return c.Arg("action") == "add" }},
		}},
	}
}

func readings(ctx context.Context, c *command.Call) error {
	switch c.Arg("action") {
	case "add":
		return addReading(ctx, c)
	case "list":
		return c.View(ctx, func() error { return listReadings(c) })
	}
	return c.Update(ctx, func() error {
		if c.Arg("name") == "" {
			return listReadings(c)
		}
		v, err := template.RemoveReading(c.Teacher(), c.Arg("id"), c.Arg("name"))
		if err != nil {
			return err
		}
		return c.Reply(Saved(view.Say("Removed `%s` from *%s*.", c.Arg("name"), v.Title), v))
	})
}

func addReading(ctx context.Context, c *command.Call) error {
	if c.File == nil {
		return view.Refuse("Attach the reading as a file: text, Markdown, PDF or Word.")
	}
	// A PDF is slow to read, so a mistyped template is refused first.
	err := c.View(ctx, func() error {
		_, err := template.ShowEditable(c.Teacher(), c.Arg("id"))
		return err
	})
	if err != nil {
		return err
	}
	data, err := c.Read(ctx)
	if err != nil {
		return err
	}
	text, err := reading.Read(ctx, c.File.Name, data, c.Arg("pages"))
	if err != nil {
		return cmp.Or(ctx.Err(), error(view.Refuse("%s", err)))
	}
	text.Name = cmp.Or(c.Arg("name"), text.Name)
	return c.Update(ctx, func() error {
		v, err := author.AddReading(c.Teacher(), template.ReadingInput{Template: c.Arg("id"), Text: text.Reading, Pages: c.Arg("pages"), File: data})
		if err != nil {
			return err
		}
		m := view.Say("Added `%s` to *%s*, as %s. It begins:", text.Name, v.Title, phrase.Count(len(text.Paragraphs), "paragraph", "paragraphs"))
		m.Quote(phrase.Shorten(text.Paragraphs[0], 300))
		for _, warning := range text.Warnings {
			m.Item("%s", warning)
		}
		m.Line("Please check the attached text, which is all that the models will read of it.").Append(ReadingAdvice(c.Scope, v.Version))
		return c.Reply(Saved(m.File(NumberedName, []byte(v.NumberedReadings(c.Scope))), v))
	})
}

// NumberedName names the file that has the readings' text, with its paragraph numbers.
const NumberedName = "readings-numbered.md"

func listReadings(c *command.Call) error {
	v, err := template.Show(c.Teacher(), c.Arg("id"))
	if err != nil {
		return err
	}
	m := view.Say("*%s* has %s.", v.Title, phrase.Count(len(v.Readings), "reading", "readings")).Append(Readings(v.Readings))
	for _, r := range v.Readings {
		remove := view.Action{Line: "admin template reading", Args: chat.Args{"action": "remove", "id": v.Template, "name": r.Name}}
		m.Offer("Remove "+phrase.Shorten(r.Name, 30), chat.Plain, remove)
	}
	if text := v.NumberedReadings(c.Scope); text != "" {
		m.File(NumberedName, []byte(text))
	}
	return c.Reply(m.Append(ReadingAdvice(c.Scope, v.Version)).Button("Add a reading", "admin template reading add "+v.Template))
}

// Attach adds readings' files to a message, as far as a platform takes them in one, and names any that it leaves out.
func Attach(m *view.Message, files []template.File) *view.Message {
	const mostBytes, mostFiles = 8 << 20, 8
	var left []string
	room, places := mostBytes, mostFiles
	for _, f := range files {
		if len(f.Data) > room || places == 0 {
			left = append(left, f.Name)
			continue
		}
		room -= len(f.Data)
		places--
		m.File(f.Name, f.Data)
	}
	if len(left) > 0 {
		m.Note("Too large to attach here: %s.", phrase.Few(left))
	}
	return m
}
