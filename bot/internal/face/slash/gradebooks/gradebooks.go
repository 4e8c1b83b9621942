// Package gradebooks is the chat's side of the roster and the gradebook: join, the roster commands and export grades.
package gradebooks

import (
	"context"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/gradebook"
	"github.com/agon-chat/agon/bot/internal/core/gradebook/sheet"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

type commands struct{ core gradebook.Gradebook }

// Feature returns the commands and the notices.
func Feature(core gradebook.Gradebook) command.Feature {
	g := commands{core}
	user := command.Arg{Name: "user", Type: command.User, Required: true, Help: "Who"}
	return command.Feature{
		Commands: []*command.Command{
			{Name: "join", Who: command.Visitor, Help: "Claim your place on the course's roster", Run: join,
				Args: []command.Arg{{Name: claimArg, Type: command.Text, Help: "Your school e-mail address or student number"}}},
			{Name: "roster upload", Who: command.Teacher, Help: "Read the class from a gradebook export or any table",
				Work: g.upload, Args: []command.Arg{
					{Name: "roster", Type: command.Input, Limit: sheet.MaxBytes, Help: "Names, with e-mail addresses or ids"},
				}},
			{Name: "roster claims", Who: command.Teacher, Help: "Approve those who have asked to join", Work: g.claims,
				Args: []command.Arg{{Name: "approve", Type: command.Hidden}, {Name: "decline", Type: command.Hidden}}},
			{Name: "roster link", Who: command.Teacher, Help: "Link a person to a roster row", Work: g.link, Args: []command.Arg{
				user,
				{Name: "row", Type: command.Text, Help: "Its address, id or name; default their claim"},
				{Name: "from", Type: command.Hidden},
			}},
			{Name: "roster unlink", Who: command.Teacher, Help: "Undo a person's link, or decline their claim", Run: g.unlink,
				Args: []command.Arg{user}},
		},
		Exports: map[string]func(context.Context, *command.Call) error{"grades": g.export},
		Notices: []course.Listener{
			course.On(tellClaims), course.On(tellLinked), course.On(tellUnlinked), course.On(tellDeclined),
		},
	}
}

func tellClaims(s *course.Scope, n gradebook.ClaimsNotice) {
	m := view.Say("%s waiting to be linked to the roster.", phrase.Count(n.Waiting, "person is", "people are"))
	send.Staff(s, m.Primary("Claims", "admin roster claims"))
}

func tellLinked(s *course.Scope, n gradebook.LinkedNotice) {
	m := view.Say("You are now on the roster of *%s*, as *%s*.", s.Course.Title, n.RowName)
	send.Bulk(s, n.User, m.Primary("What is open", "list"))
}

func tellUnlinked(s *course.Scope, n gradebook.UnlinkedNotice) {
	m := view.Say("The staff of *%s* have unlinked you from its roster. Your work is kept.", s.Course.Title)
	send.Bulk(s, n.User, m.Button("Claim your place", "join"))
}

func tellDeclined(s *course.Scope, n gradebook.DeclinedNotice) {
	m := view.Say("The staff of *%s* could not confirm `%s`. Check it, or ask them.", s.Course.Title, n.Claim)
	send.Bulk(s, n.User, m.Button("Try again", "join"))
}
