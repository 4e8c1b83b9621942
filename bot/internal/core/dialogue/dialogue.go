// Package dialogue runs dialogue challenges. The rules are package session's;
// this package makes assignments of them, and assembles the rest:
//
//   - record: what is stored, and what of it a student may see
//   - report: cards, reports, progress and exports
//   - grade: release, review, appeal, override and regrade
//   - talk: a session's way through the chat, the model and the clock
//
// Each imports only those listed before it.
package dialogue

import (
	"errors"
	"slices"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/talk"
	"github.com/agon-chat/agon/bot/internal/core/feature"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/scheduler"
	"github.com/agon-chat/agon/session"
)

// New returns the kind of activity that assignments are, and the feature.
// With no models, dialogues are worksheets.
func New(agent, judge session.Model, calls *scheduler.Scheduler, platforms map[chat.PlatformName]chat.Platform) (activity.Kind, feature.Feature) {
	host := talk.Host{Agent: agent, Judge: judge, Scheduler: calls, Platforms: platforms}
	k := kind{host}
	grader := grade.Grader{Judge: judge, Scheduler: calls, Extended: func(s *course.Scope, a course.Activity) error { return activity.Save(s, k, &a) }}
	return k, feature.Feature{
		Name:      "dialogues",
		Commands:  slices.Concat([]*command.Command{k.assignCommand()}, host.Commands(), reportCommands(), grader.Commands()),
		Jobs:      append(host.Jobs(), grader.Jobs()...),
		Listeners: host.Listeners(),
		Hear:      host.Hear,
		Live:      record.LiveConversations,
		Data:      report.Data,
		Erase: func(s *course.Scope, user chat.UserID) error {
			grade.Erase(s, user)
			talk.Erase(s, user)
			return nil
		},
		Check: func(s *course.Scope) error { return errors.Join(record.Check(s), talk.Check(s)) },
	}
}

func reportCommands() []*command.Command {
	attempt := command.Arg{Name: "attempt", Type: command.Key, Help: "Default: the one that counts"}
	return []*command.Command{
		{Name: "report", Who: command.Member, Archives: true, Help: "Your score, feedback and transcript", Work: command.Query(report.Own), Args: []command.Arg{
			{Name: "assignment", Type: command.Activity, Of: course.Assignment, Help: "Default: your latest"}, attempt, {Name: "preview", Type: command.Hidden},
		}},
		{Name: "report", Who: command.Staff, Archives: true, Help: "One student's grade, evidence and transcript", Work: command.Query(report.ForStaff), Args: []command.Arg{
			{Name: "assignment", Type: command.Activity, Of: course.Assignment, Required: true, Help: "The assignment"},
			{Name: "user", Type: command.User, Required: true, Help: "The student"}, attempt,
		}},
		{Name: "course usage", Who: command.Staff, Archives: true, Help: "Model tokens by assignment", Work: command.Query(report.Usage)},
	}
}
