package bot

import (
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/dialogue"
	"github.com/agon-chat/agon/bot/internal/core/feature"
	"github.com/agon-chat/agon/bot/internal/core/gradebook"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/slash/activities"
	"github.com/agon-chat/agon/bot/internal/face/slash/classrooms"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/coursefiles"
	"github.com/agon-chat/agon/bot/internal/face/slash/dialogues"
	"github.com/agon-chat/agon/bot/internal/machinery/clock"
	"github.com/agon-chat/agon/bot/internal/machinery/scheduler"
)

// The core is all that the bot does, whichever way people reach it.
type core struct {
	kinds     activity.Kinds
	dialogues dialogue.Dialogues
	classroom classroom.Classroom
	features  []feature.Feature

	roster command.Feature
}

func newCore(cfg Config, calls *scheduler.Scheduler, platforms map[chat.PlatformName]chat.Platform) core {
	c := core{dialogues: dialogue.New(cfg.Agent, cfg.Judge, calls)}
	contests, entering := contest.New(platforms)
	c.kinds = activity.Kinds{c.dialogues.Kind, contests}
	roster, rosterChat := gradebook.Feature(c.kinds)
	c.roster = rosterChat
	c.features = []feature.Feature{c.kinds.Feature(), template.Feature(), c.dialogues.Feature(), entering, roster}
	c.classroom = classroom.Classroom{Kinds: c.kinds, Features: c.features}
	return c
}

// chatFace returns the chat's side of each feature, in the order that help lists their commands.
func (c core) chatFace(time *clock.Clock) []command.Feature {
	contestKind, contestChat := contest.Chat()
	kinds := activities.Kinds{Core: c.kinds, Chat: []activities.Kind{dialogues.Kind{}, contestKind}}
	features := []command.Feature{
		template.Chat(),
		dialogues.Feature(c.dialogues),
		contestChat,
		coursefiles.Feature(kinds),
		c.roster,
		classrooms.Feature(c.classroom, time),
	}
	return append([]command.Feature{kinds.Feature(features)}, features...)
}
