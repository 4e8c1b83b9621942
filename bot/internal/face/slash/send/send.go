// Package send addresses a course's messages and gives them to the outbox.
package send

import (
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/store"
)

// ConversationTitle names a person's private conversation, which serves all that they do in a course.
const ConversationTitle = "Private conversation"

// Letter queues a letter, filling in its platform, course and space.
func Letter(s *course.Scope, l outbox.Letter) {
	l.Platform, l.Course, l.To.Space = s.Course.Platform, s.Course.ID, s.Course.Space
	outbox.Send(s.Tx, s.Now, l)
}

// Private sends a person a private message.
func Private(s *course.Scope, user chat.UserID, m *view.Message) {
	Letter(s, outbox.Letter{To: chat.Address{User: user}, Message: m})
}

// Bulk is like [Private], for one of many messages that nobody is waiting for.
func Bulk(s *course.Scope, user chat.UserID, m *view.Message) {
	Letter(s, outbox.Letter{To: chat.Address{User: user}, Message: m, Bulk: true})
}

// Staff sends each of the staff a private message, signed with the course's title.
func Staff(s *course.Scope, m *view.Message) {
	signed := new(view.Message).Append(m).Note("%s", s.Course.Title)
	for _, p := range s.StaffList() {
		Letter(s, outbox.Letter{To: chat.Address{User: p.User}, Message: signed, Confidential: true})
	}
}

// Post posts in the course's channel, if it has one.
func Post(s *course.Scope, m *view.Message) {
	if !s.Course.IsCommons() && !s.Course.Archived {
		Letter(s, outbox.Letter{To: chat.Address{Channel: s.Course.Channel}, Message: m})
	}
}

// Listen makes the listener that hears what became of a course's letters.
func Listen[P any](hook outbox.Hook[P], fn func(*course.Scope, P, outbox.Result) error) outbox.Listener {
	return hook.Listen(func(tx *store.Tx, payload P, r outbox.Result) error {
		s, err := course.OfJob(tx, r.Run)
		if err != nil {
			return err
		}
		s.Now = r.At
		return fn(s, payload, r)
	})
}
