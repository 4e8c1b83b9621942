package talk

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// An Event is something that has happened to a session, other than a reply or a grade.
type Event int

// The events.
const (
	Flooded         Event = iota // the student has written [MostWaiting] messages ahead of the reply
	TooLong                      // a message was over the limit, and was not counted
	TooLongWithHeld              // it was over the limit together with earlier ones that no reply has read
	Late                         // a message came after the end
	Unreadable                   // a message's file could not be downloaded, for all the tries
	Withdrawn                    // staff withdrew the assignment, which paused the session
	Abandoned
)

// An EventNotice tells a student of an Event.
type EventNotice struct {
	report.Session
	Event Event
}

func tell(s *course.Scope, at *record.Attempt, e Event) {
	s.Notify(EventNotice{report.SessionOf(s, at), e})
}

// A RefusedNotice tells a student why a message with a file was not counted.
type RefusedNotice struct {
	report.Session
	Refusal *refusal.Error
}

// An UnplayedNotice tells a student that a deadline ended their session before its first turn.
type UnplayedNotice struct {
	report.Result
	Away bool // they had left it
}
