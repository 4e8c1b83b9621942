package talk

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/plaintext"
	"github.com/agon-chat/agon/session"
)

// A message is a student's, on its way to their session. One with files waits
// for their download, as platforms make a file of a long paste; those behind it
// wait too, to keep their order.
type message struct {
	Ref   record.Ref  `json:"ref"`
	Text  string      `json:"text,omitempty"`
	Files []chat.File `json:"files,omitempty"`
	At    time.Time   `json:"at"`
}

const readJob job.Kind[message] = "dialogue.read"

func readLane(s *course.Scope, r record.Ref) job.Lane {
	return r.Lane(s, course.Requests(s.Course.Platform), "read")
}

// longestFile holds any turn, in any encoding.
const longestFile = 64 << 10

func (h Host) read(ctx context.Context, run *job.Run, m message) error {
	var platform chat.Platform
	if err := course.View(ctx, run, func(s *course.Scope) error { platform = h.Platforms[s.Course.Platform]; return nil }); err != nil {
		return err
	}
	text, err := m.whole(ctx, platform)
	refusal, refused := errors.AsType[*view.Refusal](err)
	if err != nil && !refused {
		return err
	}
	return course.Finish(ctx, run, func(s *course.Scope) error {
		return h.change(s, m.Ref, func(at *record.Attempt) {
			if at.Line.Unread--; refused {
				at.Tell(s, refusal.Message, false)
			} else {
				take(s, at, text, m.At)
			}
		})
	})
}

// whole returns the message with the text of its files.
func (m message) whole(ctx context.Context, platform chat.Platform) (string, error) {
	text := m.Text
	for _, f := range m.Files {
		notText := view.Refuse("Only text can be read, and `%s` is not a text file. Nothing of that message was counted, so type or paste your answer.", view.Shorten(f.Name, 60))
		if !slices.Contains([]string{"", ".txt", ".text", ".md", ".markdown"}, strings.ToLower(path.Ext(f.Name))) {
			return "", notText
		}
		if f.Size > longestFile || utf8.RuneCountInString(text) > session.MaxTurnLength {
			return "", view.RefuseWith(tooLong())
		}
		data, err := command.Upload{What: "answer", Limit: longestFile, File: &f}.Read(ctx, platform)
		if refusal, ok := errors.AsType[*view.Refusal](err); ok && refusal.Key != "" { // it is the file's size that is at fault
			return "", view.RefuseWith(tooLong())
		} else if ok {
			refusal.Line("Nothing of that message was counted. Please send it again.")
		}
		if err != nil {
			return "", err
		}
		content := plaintext.Decode(data)
		if strings.ContainsRune(content, 0) {
			return "", notText
		}
		text += "\n\n" + anonymous(content, nil)
	}
	return text, nil
}

// unreadable makes amends for a download that failed again and again.
func (h Host) unreadable(s *course.Scope, m message) error {
	return h.change(s, m.Ref, func(at *record.Attempt) {
		at.Line.Unread--
		at.Session.ForgiveGap(s.Now)
		at.Tell(s, view.Say("Your file could not be downloaded, so that message was not counted. It has cost you no time. Please send it again, perhaps as shorter messages."), false)
	})
}
