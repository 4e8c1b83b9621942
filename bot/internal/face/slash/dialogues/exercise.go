package dialogues

import (
	"fmt"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/author"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/insights"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/face/slash/templates"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

func (d commands) authorCommands() []*command.Command {
	return []*command.Command{
		{Name: "template example", Who: command.Teacher, Help: "Show the judge sessions that you marked", Run: examples, Args: []command.Arg{
			{Name: "action", Required: true, Choices: []string{"add", "list", "remove"}, Help: "What to do"},
			{Name: "assignment", Type: command.Activity, Of: course.Assignment, Required: true, Help: "The assignment"},
			{Name: "user", Type: command.User, Help: "The student"},
			{Name: "attempt", Type: command.Hidden},
		}},
		{Name: "template rehearse", Who: command.Teacher, Help: "Have the model play five students", Run: d.rehearse, Args: []command.Arg{
			{Name: "id", Required: true, Help: "The template", Complete: templates.Complete},
			{Name: "do", Type: command.Hidden},
		}},
	}
}

// rubricRows gives each row's level, with the reason and the student's words that earned it.
func rubricRows(rows []report.Row) *view.Message {
	if len(rows) == 0 {
		return new(view.Message)
	}
	var points, most float64
	list := new(view.Message)
	for _, row := range rows {
		points += row.Points
		most += row.Most
		list.Line("*%s: %s of %s.* %s", row.Title, phrase.Decimal(row.Points), phrase.Decimal(row.Most), row.Means)
		if row.ByStaff {
			list.Item("Staff gave this level.")
			continue
		}
		list.Item("%s", row.Reason)
		if row.Quote != "" {
			list.Item("Evidence: “%s”", phrase.Shorten(row.Quote, 300))
		} else if row.Unsupported {
			list.Item("The judge's evidence is not in the transcript.")
		}
	}
	return view.Say("*Rubric: %s of %s points*", phrase.Decimal(points), phrase.Decimal(most)).Append(list)
}

// withReadings attaches the files of a card's readings, and their text with the numbers that the agent cites.
func withReadings(s *course.Scope, m *view.Message, c report.Card) *view.Message {
	if len(c.Readings) == 0 {
		return m
	}
	handouts := report.HandoutsOf(s, c.ID)
	templates.Attach(m, handouts.Files)
	if handouts.Numbered != "" {
		m.File(templates.NumberedName, []byte(handouts.Numbered))
	}
	return m
}

func tellFollowUp(s *course.Scope, n insights.FollowUpNotice) {
	m := view.Say("The staff of *%s* have set you a follow-up.", s.Course.Title).Append(card(s, n.Card)).Primary("Start", "start "+string(n.ID))
	if len(n.Readings) > 0 { // their files would be stored once for each student
		m.Button("Get the readings", "show "+string(n.ID))
	}
	send.Bulk(s, n.User, m)
}

func examples(c *command.Call) error {
	id, err := exampleTemplate(c)
	if err != nil {
		return err
	}
	if c.Arg("action") == "list" {
		return listExamples(c, id, new(view.Message))
	}
	if c.Arg("user") == "" {
		return view.Refuse("Name the student, as in `/challenge-admin template example %s %s @ana`.", c.Arg("action"), c.Arg("assignment")).At("user")
	}
	in, err := attemptArgs(c)
	if err != nil {
		return err
	}
	if c.Arg("action") == "remove" {
		if _, err := template.RemoveExample(c.Teacher(), id, in.Assignment, in.User); err != nil {
			return err
		}
		return listExamples(c, id, view.Say("Removed that example."))
	}
	if _, err := author.AddExample(c.Teacher(), in); err != nil {
		return view.Advise(err, author.ErrNotMarked, view.Next("Report", fmt.Sprintf("admin report %s %s", in.Assignment, command.Mention(in.User))))
	}
	return listExamples(c, id, view.Say("Added that session. The judge will read its words and your marks, with no name."))
}

// exampleTemplate returns the template whose examples are meant. A list may name it in place of an assignment.
func exampleTemplate(c *command.Call) (string, error) {
	a, err := c.ActivityArg()
	if err == nil {
		return author.TemplateOf(c.Teacher(), a.ID)
	}
	if _, unknown := template.Show(c.Teacher(), c.Arg("assignment")); unknown == nil && c.Arg("action") == "list" {
		return c.Arg("assignment"), nil
	}
	return "", err
}

func listExamples(c *command.Call, id string, m *view.Message) error {
	v, list, err := template.ListExamples(c.Teacher(), id)
	if err != nil {
		return err
	}
	m.Line("*%s* has %s.", v.Title, phrase.Count(len(list), "marked example", "marked examples"))
	for _, x := range list {
		m.Item("%s, in `%s`: %d", c.Person(x.Student).Name, x.Assignment, x.Score)
	}
	if v.IsDraft() {
		m.Note("This is the draft. Publish it, and then regrade by that version, for it to change any grade.").Primary("Publish", "admin template publish "+v.Template)
	}
	return c.Reply(m.Button("Template", "admin template show "+v.Template))
}
