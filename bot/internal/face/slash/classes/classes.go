// Package classes has the commands that look at a whole class's work: what it
// misunderstood, follow-ups for that, and work that is much alike.
package classes

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue"
	"github.com/agon-chat/agon/bot/internal/face/slash/activities"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/templates"
)

type commands struct {
	dialogue.Dialogues
	assignments activities.Kind
}

// Feature returns the commands and the notices. Assignments is the chat's side of that kind.
func Feature(core dialogue.Dialogues, assignments activities.Kind) command.Feature {
	f := commands{core, assignments}
	one := command.Arg{Name: "assignment", Type: command.Activity, Of: course.Assignment, Required: true, Help: "The assignment"}
	keys := slices.Clone(assignments.Keys()[1:]) // all but the template
	for i, key := range keys {
		keys[i].More = key.Name != activities.ClosesKey.Name
	}
	return command.Feature{
		Commands: []*command.Command{
			{Name: "class insights", Who: command.Staff, Archives: true, Help: "What the class misunderstood", Work: showInsights,
				Args: []command.Arg{one, {Name: "section", Type: command.Key, Help: "Only this section"}}},
			{Name: "class discover", Who: command.Teacher, Help: "Find errors that you did not list", Work: f.discover,
				Args: []command.Arg{one, {Name: "do", Type: command.Hidden}, {Name: "errors", Type: command.Hidden}}},
			{Name: "class followup", Who: command.Teacher, Help: "Set work for just those who made an error", Work: f.followUp,
				Args: append([]command.Arg{
					one, {Name: "misconception", Required: true, Help: "Its id"},
					{Name: "template", Help: "What to set", Complete: templates.Complete},
					{Name: "id", Type: command.Key, More: true, Help: "The follow-up's id, which its students see"},
				}, keys...)},
			{Name: "class similar", Who: command.Staff, Archives: true, Help: "Work that is much alike", Work: command.Query(showSimilar),
				Args: []command.Arg{{Name: "id", Type: command.Activity, Required: true, Help: "Assignment or contest"}}},
		},
		Notices: []course.Listener{course.On(tellDiscovered), course.On(tellCounted)},
	}
}
