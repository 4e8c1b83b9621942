// Package upload reads what a person sends with a request: typed text, or a file that is still on the platform.
package upload

import (
	"context"
	"errors"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// Field is the name of the field that carries the file.
const Field = "file"

// An Upload is typed text, or a file not yet downloaded. It may be stored.
type Upload struct {
	What  string     `json:"what"` // "program"
	Limit int64      `json:"limit"`
	Text  string     `json:"text,omitempty"`
	File  *chat.File `json:"file,omitempty"`
	// Platform has the file. If it is empty, the course's home platform has.
	Platform chat.PlatformName `json:"platform,omitempty"`
}

// Check refuses an upload that is known to be too large.
func (u Upload) Check() error {
	if int64(len(u.Text)) > u.Limit || u.File != nil && u.File.Size > u.Limit {
		return u.tooLarge()
	}
	return nil
}

// Read returns the text, or downloads the file. Call it outside any
// transaction. An error that is no refusal is worth another try.
func (u Upload) Read(ctx context.Context, p chat.Platform) ([]byte, error) {
	if u.File == nil {
		return []byte(u.Text), nil
	}
	fetcher, ok := p.(chat.Fetcher)
	if !ok {
		return nil, refusal.Invalid("Files cannot be read here. Type the %s after the command.", u.What)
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
	return nil, refusal.NotFound("`%s` could not be downloaded. %s", u.File.Name, failure.Text)
}

func (u Upload) tooLarge() error {
	return refusal.Limit("That %s is too large: the limit is %s.", u.What, phrase.Size(u.Limit)).At(Field)
}
