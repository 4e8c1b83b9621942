// Package gradebook ties the people in a chat to the school's roster, and
// hands their grades back in the school's own file.
//
// The roster's rows and links are package course's, since every export reads
// them. This package fills them from an upload, keeps the file itself, and
// keeps the claims that people make with join. Package sheet reads and writes
// the files, always outside a transaction.
package gradebook

import (
	"context"
	"sync"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/feature"
	"github.com/agon-chat/agon/bot/internal/core/gradebook/sheet"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
)

type gradebook struct {
	kinds activity.Kinds
	// working is held while a roster file is worked on. The largest takes a good
	// part of a small machine's memory, so there is room for only one.
	working *sync.Mutex
}

// Feature returns join, the roster commands and export grades.
func Feature(kinds activity.Kinds) (feature.Feature, command.Feature) {
	g := gradebook{kinds, new(sync.Mutex)}
	user := command.Arg{Name: "user", Type: command.User, Required: true, Help: "Who"}
	chatFeature := command.Feature{
		Commands: []*command.Command{
			{Name: "join", Who: command.Visitor, Help: "Claim your place on the course's roster", Run: join,
				Args: []command.Arg{{Name: "email-or-id", Type: command.Text, Help: "Your school e-mail address or student number"}}},

			{Name: "roster upload", Who: command.Staff, Help: "Read the class from a gradebook export or any table", Work: g.upload,
				Args: []command.Arg{{Name: "roster", Type: command.Input, Limit: sheet.MaxBytes, Help: "Names, with e-mail addresses or ids"}}},
			{Name: "roster claims", Who: command.Staff, Help: "Approve those who have asked to join", Work: g.claims,
				Args: []command.Arg{{Name: "approve", Type: command.Hidden}, {Name: "decline", Type: command.Hidden}}},
			{Name: "roster link", Who: command.Staff, Help: "Link a person to a roster row", Work: g.link,
				Args: []command.Arg{user, {Name: "row", Type: command.Text, Help: "Its address, id or name; default their claim"}, {Name: "from", Type: command.Hidden}}},
			{Name: "roster unlink", Who: command.Staff, Help: "Undo a person's link, or decline their claim", Run: g.unlink, Args: []command.Arg{user}},
		},
		Exports: map[string]func(context.Context, *command.Call) error{"grades": g.export},
	}
	return feature.Feature{
		Name:  "roster",
		Jobs:  []job.Handler{course.Step(noticeJob, noticeAgain), scrubJob.Handle(job.Worker[struct{}]{Run: g.scrub})},
		Data:  dataOf,
		Erase: erase,
		Check: check,
	}, chatFeature
}
