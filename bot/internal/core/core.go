// Package core assembles all that Agon does, whichever way people reach it.
//
// Each package below it has one subject's records, use cases and jobs. A use
// case is a function whose first parameter is a course.Visitor, Participant,
// Staff or Teacher, which only the rights check makes. It returns values and refusals.
// What people should hear unasked leaves as a typed notice.
package core

import (
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/account"
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/dialogue"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/marking"
	"github.com/agon-chat/agon/bot/internal/core/feature"
	"github.com/agon-chat/agon/bot/internal/core/gradebook"
	"github.com/agon-chat/agon/bot/internal/core/learning"
	"github.com/agon-chat/agon/bot/internal/core/lms"
	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/lti"
	"github.com/agon-chat/agon/bot/internal/machinery/scheduler"
	"github.com/agon-chat/agon/session"
)

// Core has the use cases that need wiring. The others are plain functions.
type Core struct {
	Kinds     activity.Kinds
	Dialogues dialogue.Dialogues
	Writer    contest.Writer
	Gradebook gradebook.Gradebook
	Classroom classroom.Classroom
	Accounts  account.Accounts
	LMS       lms.LMS
	Features  []feature.Feature
}

// Config is what the core needs from outside. With no models, dialogues are worksheets.
type Config struct {
	Agent, Judge session.Model
	Scheduler    *scheduler.Scheduler
	Platforms    map[chat.PlatformName]chat.Platform
	LTI          *lti.Tool
}

// New wires the core.
func New(cfg Config) Core {
	c := Core{Dialogues: dialogue.New(cfg.Agent, cfg.Judge, cfg.Scheduler)}
	c.Writer = contest.Writer{Model: cfg.Agent, Scheduler: cfg.Scheduler}
	contests, entering := contest.New(cfg.Platforms, c.Writer)
	c.Kinds = activity.Kinds{c.Dialogues.Kind, contests}
	c.Gradebook = gradebook.New(c.Kinds)
	c.LMS = lms.New(cfg.LTI, c.Kinds)
	c.Features = []feature.Feature{
		c.Kinds.Feature(), template.Feature(), c.Dialogues.Feature(), entering, learning.Feature(), c.Gradebook.Feature(), signin.Feature(), c.LMS.Feature(),
		marking.Feature(),
	}
	c.Classroom = classroom.Classroom{Kinds: c.Kinds, Features: c.Features}
	c.Accounts = account.New(c.Kinds, c.Features)
	c.Gradebook.JoinRow = c.Accounts.JoinRow
	return c
}

// Jobs returns the handlers of all the core's jobs.
func (c Core) Jobs() (handlers []job.Handler) {
	for _, f := range c.Features {
		handlers = append(handlers, f.Jobs...)
	}
	return handlers
}
