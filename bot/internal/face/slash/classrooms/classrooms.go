// Package classrooms has the commands about a course itself and its people.
package classrooms

import (
	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/clock"
)

type commands struct {
	core  classroom.Classroom
	clock *clock.Clock
}

// Feature returns the commands.
func Feature(core classroom.Classroom, time *clock.Clock) command.Feature {
	r := commands{core, time}
	user := command.Arg{Name: "user", Type: command.User, Required: true, Help: "Who"}
	confirm := command.Arg{Name: "confirmed", Type: command.Hidden}
	return command.Feature{Notices: []course.Listener{course.On(welcomeStaff), course.On(eraseLetters), course.On(tellClock)}, Commands: []*command.Command{
		{Name: "alias", Who: command.Member, Help: "Choose your name on boards", Run: r.alias,
			Args: []command.Arg{{Name: "name", Type: command.Text, Required: true, Help: "Up to 24 characters, or none"}}},
		{Name: "mydata", Who: command.Visitor, Archives: true, Help: "All that is stored about you, as a file", Work: command.Query(r.myData)},

		{Name: "erase", Who: command.Teacher, Archives: true, Help: "Delete all of a person's data", Run: r.erase, Args: []command.Arg{user, confirm}},
		{Name: "staff add", Who: command.Founder, Help: "Let someone use the staff commands", Run: addStaff, Args: []command.Arg{
			user,
			{Name: "role", Type: command.Key, Choices: []string{"teacher", "assistant"}, Help: "Default teacher; an assistant only marks and extends"},
			{Name: "section", Type: command.Key, Help: "Holds an assistant to one section"},
		}},
		{Name: "staff remove", Who: command.Teacher, Archives: true, Help: "Take someone off the staff", Run: removeStaff, Args: []command.Arg{user}},
		{Name: "staff list", Who: command.Teacher, Archives: true, Help: "Who is on the staff", Run: listStaff},
		{Name: "course set", Who: command.Teacher, Help: "Change the course's title, time zone or members", Run: setCourse, Args: keys},
		{Name: "course copy", Who: command.Founder, Help: "Start this course from another that you teach", Work: r.copyCourse, Args: []command.Arg{
			{Name: "course", Required: true, Help: "Its title"},
			{Name: "shift", Type: command.Key, Required: true, Help: "Moves every date, e.g. +33w"},
		}},
		{Name: "course audit", Who: command.Teacher, Archives: true, Help: "Who changed what", Work: command.Query(showAudit)},
		{Name: "course archive", Who: command.Teacher, Help: "End the course, freeing its channel and keeping its exports", Run: r.archive, Args: []command.Arg{confirm}},
		{Name: "course clock", Who: command.Teacher, Archives: true, Help: "The bot's date and time", Run: r.showClock, Args: []command.Arg{confirm}},
	}}
}
