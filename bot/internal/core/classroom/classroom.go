// Package classroom has the commands about a course itself and its people:
// its settings and staff, aliases, the audit record, and each person's right
// to see their data and have it deleted.
package classroom

import (
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/feature"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
)

type classroom struct {
	kinds  activity.Kinds
	others []feature.Feature
}

// Feature returns the commands. The other features are asked for what they
// store about a person.
func Feature(kinds activity.Kinds, others []feature.Feature) feature.Feature {
	r := classroom{kinds, others}
	user := command.Arg{Name: "user", Type: command.User, Required: true, Help: "Who"}
	confirm := command.Arg{Name: "confirmed", Type: command.Hidden}
	return feature.Feature{Name: "course", Commands: []*command.Command{
		{Name: "alias", Who: command.Member, Help: "Choose your name on boards", Run: r.alias,
			Args: []command.Arg{{Name: "name", Type: command.Text, Required: true, Help: "Up to 24 characters, or none"}}},
		{Name: "mydata", Who: command.Visitor, Archives: true, Help: "All that is stored about you, as a file", Work: command.Query(r.myData)},

		{Name: "erase", Who: command.Staff, Archives: true, Help: "Delete all of a person's data", Run: r.erase, Args: []command.Arg{user, confirm}},
		{Name: "staff add", Who: command.Founder, Help: "Let someone use the staff commands", Run: addStaff, Args: []command.Arg{user}},
		{Name: "staff remove", Who: command.Staff, Archives: true, Help: "Take someone off the staff", Run: removeStaff, Args: []command.Arg{user}},
		{Name: "staff list", Who: command.Staff, Archives: true, Help: "Who is on the staff", Run: listStaff},
		{Name: "course set", Who: command.Staff, Help: "Change the course's title, time zone or members", Run: setCourse, Args: Keys},
		{Name: "course audit", Who: command.Staff, Archives: true, Help: "Who changed what", Work: command.Query(showAudit)},
		{Name: "course archive", Who: command.Staff, Help: "End the course, freeing its channel and keeping its exports", Run: r.archive, Args: []command.Arg{confirm}},
	}}
}
