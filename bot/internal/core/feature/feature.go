// Package feature is the shape in which a part of the core plugs in.
package feature

import (
	"encoding/json"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/store"
)

// A Feature is all that one part of the core adds beside its use cases. Any field but Name may be empty.
type Feature struct {
	Name string // heads its part of a person's data
	Jobs []job.Handler

	// Live lists the conversations in which a message may be a turn, and so
	// must be fetched if it was missed.
	Live func(*store.Tx, chat.PlatformName) []chat.ChannelID

	// Names lists the names on boards that are no person's, and that an alias must not pass for.
	Names func(*course.Scope) []string
	// Renamed follows a change of someone's alias.
	Renamed func(*course.Scope)

	// Work reports whether a member has done any work, and whether some of it is in an activity that is still open.
	Work func(*course.Scope, course.MemberID) (some, open bool)
	// Retire takes a member's work out of play, and keeps it. They have been merged into another member, whose work counts.
	Retire func(*course.Scope, course.MemberID) error
	// Data returns all that is stored about a person and is not being held
	// back from them, as JSON. It only reads.
	Data func(*course.Scope, course.MemberID) (json.RawMessage, error)
	// Erase deletes all that is stored about a person.
	Erase func(*course.Scope, course.MemberID) error

	// Check returns an error if a course's records contradict one another. It only reads.
	Check func(*course.Scope) error
}
