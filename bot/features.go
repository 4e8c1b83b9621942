package bot

import (
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/coursefile"
	"github.com/agon-chat/agon/bot/internal/core/dialogue"
	"github.com/agon-chat/agon/bot/internal/core/feature"
	"github.com/agon-chat/agon/bot/internal/core/gradebook"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/machinery/clock"
	"github.com/agon-chat/agon/bot/internal/machinery/scheduler"
)

// features assembles the parts of the bot, in the order that help lists their commands.
func features(cfg Config, c *clock.Clock, calls *scheduler.Scheduler, platforms map[chat.PlatformName]chat.Platform) ([]feature.Feature, activity.Kinds) {
	var (
		kinds activity.Kinds
		all   []feature.Feature
	)
	all = append(all, template.Feature())

	assignments, talking := dialogue.New(cfg.Agent, cfg.Judge, calls, platforms)
	kinds, all = append(kinds, assignments), append(all, talking)

	contests, entering := contest.New(platforms)
	kinds, all = append(kinds, contests), append(all, entering)

	all = append(all, coursefile.Feature(kinds), gradebook.Feature(kinds))
	all = append([]feature.Feature{kinds.Feature(all)}, all...)
	return append(all, classroom.Feature(kinds, all), clockFeature(c)), kinds
}
