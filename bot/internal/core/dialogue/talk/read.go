package talk

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/upload"
	"github.com/agon-chat/agon/internal/base/plaintext"
	"github.com/agon-chat/agon/session"
)

// A message is a student's, on its way to their session. One with files waits
// for their download, as platforms make a file of a long paste; those behind it
// wait too, to keep their order.
type message struct {
	Ref      record.Ref        `json:"ref"`
	Text     string            `json:"text,omitempty"`
	Files    []chat.File       `json:"files,omitempty"`
	At       time.Time         `json:"at"`
	Platform chat.PlatformName `json:"platform,omitempty"` // empty for the course's home platform
}

const readJob job.Kind[message] = "dialogue.read"

func readLane(s *course.Scope, r record.Ref, p chat.PlatformName) job.Lane {
	return r.Lane(s, course.Requests(p), "read")
}

// readLanes returns the attempt's lane on each platform that the course has had.
func readLanes(s *course.Scope, r record.Ref) (lanes []job.Lane) {
	for _, v := range append(s.Course.Venues(), s.Course.Others...) {
		lanes = append(lanes, readLane(s, r, v.Platform))
	}
	return lanes
}

// longestFile holds any turn, in any encoding.
const longestFile = 64 << 10

func (d Dialogues) read(ctx context.Context, run *job.Run, m message) error {
	var platform chat.Platform
	if err := course.View(ctx, run, func(s *course.Scope) error { platform = s.Platform(m.Platform); return nil }); err != nil {
		return err
	}
	text, err := m.whole(ctx, platform)
	refused, isRefusal := refusal.As(err)
	if err != nil && !isRefusal {
		return err
	}
	return course.Finish(ctx, run, func(s *course.Scope) error {
		return d.change(s, m.Ref, func(at *record.Attempt) {
			at.Link.Unread--
			switch {
			case !isRefusal:
				take(s, at, text, m.At)
			case refused.Code == refusal.CodeLimit:
				tell(s, at, TooLong)
			default:
				s.Notify(RefusedNotice{report.SessionOf(s, at), refused})
			}
		})
	})
}

// whole returns the message with the text of its files.
func (m message) whole(ctx context.Context, platform chat.Platform) (string, error) {
	text := m.Text
	for _, f := range m.Files {
		notText := refusal.Invalid("Only text can be read, and `%s` is not a text file. Nothing of that message was counted, so type or paste your answer.", phrase.Shorten(f.Name, 60))
		if !slices.Contains([]string{"", ".txt", ".text", ".md", ".markdown"}, strings.ToLower(path.Ext(f.Name))) {
			return "", notText
		}
		if f.Size > longestFile || utf8.RuneCountInString(text) > session.MaxTurnLength {
			return "", refusal.Limit("That is too long.")
		}
		data, err := upload.Upload{What: "answer", Limit: longestFile, File: &f}.Read(ctx, platform)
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

// unreadable gives up a download that failed again and again, at no cost to the student.
func (d Dialogues) unreadable(s *course.Scope, m message) error {
	return d.change(s, m.Ref, func(at *record.Attempt) {
		at.Link.Unread--
		at.Session.ForgiveGap(s.Now)
		tell(s, at, Unreadable)
	})
}
