package bot

import (
	"github.com/agon-chat/agon/bot/internal/core"
	"github.com/agon-chat/agon/bot/internal/face/slash/accounts"
	"github.com/agon-chat/agon/bot/internal/face/slash/activities"
	"github.com/agon-chat/agon/bot/internal/face/slash/classes"
	"github.com/agon-chat/agon/bot/internal/face/slash/classrooms"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/contests"
	"github.com/agon-chat/agon/bot/internal/face/slash/coursefiles"
	"github.com/agon-chat/agon/bot/internal/face/slash/dialogues"
	"github.com/agon-chat/agon/bot/internal/face/slash/gradebooks"
	"github.com/agon-chat/agon/bot/internal/face/slash/links"
	"github.com/agon-chat/agon/bot/internal/face/slash/templates"
	"github.com/agon-chat/agon/bot/internal/machinery/clock"
)

// chatFace returns the chat's side of each feature, in the order that help lists their commands.
func chatFace(c core.Core, time *clock.Clock) []command.Feature {
	kinds := activities.Kinds{Core: c.Kinds, Chat: []activities.Kind{dialogues.Kind{}, contests.Kind{}}}
	features := []command.Feature{
		templates.Feature(),
		dialogues.Feature(c.Dialogues),
		classes.Feature(c.Dialogues, dialogues.Kind{}),
		contests.Feature(c.Writer),
		coursefiles.Feature(kinds),
		gradebooks.Feature(c.Gradebook),
		accounts.Feature(c.Accounts),
		links.Feature(),
		classrooms.Feature(c.Classroom, time),
	}
	return append([]command.Feature{kinds.Feature(features)}, features...)
}
