package command

import (
	"context"
	"errors"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// An Upload is a command's Input: typed text, or a file not yet downloaded.
// It may be stored.
type Upload struct {
	What  string     `json:"what"` // "program"
	Limit int64      `json:"limit"`
	Text  string     `json:"text,omitempty"`
	File  *chat.File `json:"file,omitempty"`
}

// Upload returns the command's Input, which is there and not known to be too large.
func (c *Call) Upload() Upload {
	a, _ := c.command.input()
	return Upload{What: a.Name, Limit: a.Limit, Text: c.Arg(a.Name), File: c.File}
}

// Read returns the command's Input. It is for Work, outside any transaction.
func (c *Call) Read(ctx context.Context) ([]byte, error) { return c.Upload().Read(ctx, c.Platform) }

// Read returns the text, or downloads the file. An error that is no refusal
// is worth another try.
func (u Upload) Read(ctx context.Context, p chat.Platform) ([]byte, error) {
	if u.File == nil {
		return []byte(u.Text), nil
	}
	fetcher, ok := p.(chat.Fetcher)
	if !ok {
		return nil, view.Refuse("Files cannot be read here. Type the %s after the command.", u.What)
	}
	data, err := fetcher.Fetch(ctx, *u.File, u.Limit)
	failure, known := errors.AsType[*chat.Error](err)
	switch {
	case !known:
		return data, err
	case failure.Cause == chat.Busy:
		return nil, job.Later(failure.Wait, err)
	case failure.Cause == chat.TooLarge:
		return nil, u.tooLarge()
	}
	return nil, view.Refuse("`%s` could not be downloaded. %s", u.File.Name, failure.Text)
}

func (u Upload) tooLarge() error {
	return view.Refuse("That %s is too large: the limit is %s.", u.What, view.Size(u.Limit)).At(fileOption)
}

// takeInput reports whether the command has any Input that it needs. If it
// is missing, a form asks for it.
func (c *Call) takeInput() (bool, error) {
	a, needed := c.command.input()
	if !needed {
		return true, nil
	}
	u := c.Upload()
	typed := strings.TrimSpace(u.Text) != ""
	switch {
	case typed && u.File != nil:
		return false, view.Refuse("There is both a file and typed text. Send the %s as one or the other.", a.Name).At(a.Name)
	case int64(len(u.Text)) > u.Limit || u.File != nil && u.File.Size > u.Limit:
		return false, u.tooLarge()
	case typed || u.File != nil:
		return true, nil
	case c.Filled != nil:
		return false, view.Refuse("The %s is missing.", a.Name)
	}
	return false, c.Ask(a.form(), c.action())
}

func (a Arg) form() chat.Form {
	f := chat.Form{Title: view.Shorten("Send a "+a.Name, 24)}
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
