package command

import (
	"context"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/upload"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// Upload returns the command's Input, which is there and not known to be too large.
func (c *Call) Upload() upload.Upload {
	a, _ := c.command.input()
	return upload.Upload{What: a.Name, Limit: a.Limit, Text: c.Arg(a.Name), File: c.File, Platform: c.ReplyTo.Platform}
}

// Read returns the command's Input. It is for Work, outside any transaction.
func (c *Call) Read(ctx context.Context) ([]byte, error) { return c.Upload().Read(ctx, c.Platform) }

// takeInput reports whether the command has any Input that it needs. If it
// is missing, a form asks for it.
func (c *Call) takeInput() (bool, error) {
	a, needed := c.command.input()
	if !needed || a.Needed != nil && !a.Needed(c) {
		return true, nil
	}
	u := c.Upload()
	typed := strings.TrimSpace(u.Text) != ""
	switch {
	case typed && u.File != nil:
		return false, view.Refuse("There is both a file and typed text. Send the %s as one or the other.", a.Name).At(a.Name)
	case u.Check() != nil:
		return false, u.Check()
	case typed || u.File != nil:
		return true, nil
	case c.Filled != nil:
		return false, view.Refuse("The %s is missing.", a.Name)
	}
	return false, c.Ask(a.form(), c.action())
}

func (a Arg) form() chat.Form {
	f := chat.Form{Title: phrase.Shorten("Send a "+a.Name, 24)}
	if a.Type == File {
		f.Fields = []chat.Field{{Name: fileOption, Label: "File", Hint: a.Help, Kind: chat.FieldFile, Required: true}}
		return f
	}
	f.Fields = []chat.Field{
		{Name: a.Name, Label: "Paste it here", Hint: a.Help, Kind: chat.FieldParagraph},
		{Name: fileOption, Label: "Or choose a file", Kind: chat.FieldFile},
	}
	return f
}
