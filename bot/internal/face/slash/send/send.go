// Package send addresses a course's messages and gives them to the outbox.
package send

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/store"
)

// ConversationTitle names a person's private conversation, which serves all that they do in a course.
const ConversationTitle = "Private conversation"

// To queues a letter, filling in its address, platform and course. It drops one for a roster row that nobody has claimed.
func To(s *course.Scope, to course.Address, l outbox.Letter) {
	if to == (course.Address{}) {
		return
	}
	to = s.Course.Complete(to)
	if course.OnlyOnSite(to.Platform) { // its pages show how things stand
		return
	}
	l.Platform, l.Course, l.To = to.Platform, s.Course.ID, to.Address
	l.Language = s.LanguageAt(to)
	outbox.Send(s.Tx, s.Now, l)
}

// Opening queues a letter that opens a person's private conversation, under the course's channel in their space.
func Opening(s *course.Scope, to course.Address, l outbox.Letter) {
	to = s.Course.Complete(to)
	venue, _ := s.Course.VenueIn(to.Platform, to.Space)
	to.Channel, l.Open = venue.Channel, ConversationTitle
	To(s, to, l)
}

// Private sends a person a private message, where they last spoke to the course.
func Private(s *course.Scope, user course.MemberID, m *view.Message) {
	To(s, s.AddressOf(user), outbox.Letter{Message: m})
}

// Bulk is like [Private], for one of many messages that nobody is waiting for.
func Bulk(s *course.Scope, user course.MemberID, m *view.Message) {
	To(s, s.AddressOf(user), outbox.Letter{Message: m, Bulk: true})
}

// Staff sends each teacher a private message, signed with the course's title.
func Staff(s *course.Scope, m *view.Message) { Signed(s, s.Teachers(), m) }

// Signed is like [Staff], for some of the staff.
func Signed(s *course.Scope, staff []course.Person, m *view.Message) {
	signed := new(view.Message).Append(m).Note("%s", s.Course.Title)
	for _, p := range staff {
		To(s, s.AddressOf(p.User), outbox.Letter{Message: signed, Confidential: true})
	}
}

// Post posts in each of the course's channels.
func Post(s *course.Scope, m *view.Message) {
	if s.Course.IsCommons() || s.Course.Archived {
		return
	}
	for _, v := range s.Course.Venues() {
		To(s, v.Address(), outbox.Letter{Message: m})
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
