package record

import (
	"slices"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

type notice struct {
	Ref     Ref           `json:"ref"`
	Message *view.Message `json:"message"`
}

const noticeHook outbox.Hook[notice] = "dialogue.notice"

// Address reaches the student in the attempt's conversation or, if it has none, by DM.
func (at *Attempt) Address() chat.Address {
	return chat.Address{Channel: at.Line.Conversation, User: at.User}
}

// Tell writes in the attempt's conversation, and puts that away if the session
// has ended. What the conversation will not take goes by DM. Bulk is as in a Letter.
func (at *Attempt) Tell(s *course.Scope, m *view.Message, bulk bool) {
	l := outbox.Letter{To: at.Address(), Message: m, Bulk: bulk}
	if at.Line.Conversation != "" {
		l.Archive, l.Then = at.MayArchive(s), noticeHook.With(notice{at.Ref, m})
	}
	s.Send(l)
}

// MayArchive reports whether the session has ended, and no live dialogue of the
// student's may be using its conversation.
func (at *Attempt) MayArchive(s *course.Scope) bool {
	otherLive := func(seat Seat) bool { return seat.Live && seat.Course == s.Course.ID && seat.ID != at.ID }
	return !at.UnderWay() && !slices.ContainsFunc(SeatsOf(s.Tx, s.Course.Platform, at.User), otherLive)
}

// Listener redirects what [Attempt.Tell] could not deliver.
func Listener() outbox.Listener {
	return course.Listen(noticeHook, func(s *course.Scope, n notice, r outbox.Result) error {
		if r.Failed != nil && attempts.Has(s.Tx, n.Ref.key(s)) {
			s.Tell(n.Ref.User, n.Message)
		}
		return nil
	})
}
