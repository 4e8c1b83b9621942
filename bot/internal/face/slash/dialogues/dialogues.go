// Package dialogues is the chat's side of dialogues: their commands, and the wording of all that students and staff read about them.
package dialogues

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/face/slash/templates"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
)

type commands struct{ dialogue.Dialogues }

// Feature returns the commands and the notices.
func Feature(core dialogue.Dialogues) command.Feature {
	d := commands{core}
	return command.Feature{
		Commands: slices.Concat(d.playCommands(), reportCommands(), d.gradeCommands(), d.authorCommands()),
		Hear:     d.hear,
		Notices: []course.Listener{
			course.On(postCard), course.On(greet), course.On(answerGreeted), course.On(sendReply), course.On(tellUndelivered),
			course.On(tellEvent), course.On(tellRefused), course.On(tellUnplayed), course.On(tellWait),
			course.On(tellGrade), course.On(tellRestored), course.On(tellAppeal), course.On(showComparison),
			course.On(tellBudget), course.On(tellFailure), course.On(tellFollowUp), course.On(tellRehearsed),
		},
		Deliveries: []outbox.Listener{
			send.Listen(greetingHook, d.greeted), send.Listen(delayHook, explainDelay),
			send.Listen(replyHook, d.delivered), send.Listen(noticeHook, resendByDM),
		},
	}
}

// playCommands are those about the live dialogue. Most are anyone's, so that nobody with two courses is asked which they mean.
func (d commands) playCommands() []*command.Command {
	which := command.Arg{Name: "session", Type: command.Hidden}
	return []*command.Command{
		{Name: "assign", Who: command.Teacher, Help: "Set a template for the class", Run: d.assign, Args: append([]command.Arg{
			{Name: "template", Required: true, Help: "Such as night-bus or night-bus@2", Complete: templates.Complete},
			{Name: "id", Type: command.Key, Help: "Default: the template's"},
		}, Kind{}.Keys()[1:]...)},
		{Name: "start", Who: command.Member, Help: "Begin a dialogue, in private", Run: d.start,
			Args: []command.Arg{{Name: "assignment", Type: command.Activity, Of: course.Assignment, Required: true, Help: "Such as week1"}}},
		{Name: "resume", Who: command.Member, Help: "Go back to a dialogue that you left", Run: d.resume, Args: []command.Arg{
			{Name: "assignment", Type: command.Activity, Of: course.Assignment, Help: "Which, if you left several"}, which, {Name: "anew", Type: command.Hidden},
		}},
		{Name: "leave", Who: command.Anyone, Help: "Pause your dialogue", Run: d.leave},
		{Name: "abandon", Who: command.Anyone, Help: "Give up your dialogue, ungraded", Run: d.abandon,
			Args: []command.Arg{which, {Name: "confirmed", Type: command.Hidden}}},
		{Name: "status", Who: command.Anyone, Help: "Turns, time and milestones so far", Run: status},
		{Name: "preview", Who: command.Teacher, Help: "Play a template as a student would; it counts nowhere", Run: d.preview, Args: []command.Arg{
			{Name: "template", Required: true, Help: "Its draft, or a version", Complete: templates.Complete},
			{Name: "theme", Type: command.Key, Help: "A story to try it in"},
		}},
	}
}

func reportCommands() []*command.Command {
	attempt := command.Arg{Name: "attempt", Type: command.Key, Help: "Default: the one that counts"}
	return []*command.Command{
		{Name: "report", Who: command.Member, Archives: true, Help: "Your score, feedback and transcript", Work: command.Query(ownReport), Args: []command.Arg{
			{Name: "assignment", Type: command.Activity, Of: course.Assignment, Help: "Default: your latest"}, attempt, {Name: "preview", Type: command.Hidden},
		}},
		{Name: "report", Who: command.Staff, Archives: true, Help: "One student's grade, evidence and transcript", Work: command.Query(staffReport), Args: []command.Arg{
			{Name: "assignment", Type: command.Activity, Of: course.Assignment, Required: true, Help: "The assignment"},
			{Name: "user", Type: command.User, Required: true, Help: "The student"}, attempt,
		}},
		{Name: "course usage", Who: command.Teacher, Archives: true, Help: "Model tokens by assignment", Work: command.Query(usage)},
	}
}

func (d commands) gradeCommands() []*command.Command {
	some := command.Arg{Name: "assignment", Type: command.Activity, Of: course.Assignment, Help: "Only this assignment"}
	one := command.Arg{Name: "assignment", Type: command.Activity, Of: course.Assignment, Required: true, Help: "The assignment"}
	section := command.Arg{Name: "section", Type: command.Key, Help: "Only this section"}
	after := command.Arg{Name: "after", Type: command.Hidden} // the id of the attempt after which marking goes on
	seen := command.Arg{Name: "seen", Type: command.Hidden}   // the stamp of the report that had the button
	return []*command.Command{
		{Name: "appeal", Who: command.Member, Help: "Ask the staff to look at your grade again", Run: appeal,
			Args: []command.Arg{one, {Name: "text", Type: command.Text, Help: "What they should look at"}, {Name: "number", Type: command.Hidden}}},
		{Name: "review", Who: command.Staff, Archives: true, Help: "Sessions that are appealed, flagged, pending or cut short", Work: d.review,
			Args: []command.Arg{
				some, section, {Name: "all", Type: command.Key, Help: "yes: every unconfirmed session, one at a time"},
				{Name: "from", Type: command.Hidden}, {Name: "restore", Type: command.Hidden},
				after, seen, {Name: "confirm", Type: command.Hidden}, {Name: "attempt", Type: command.Hidden},
			}},
		{Name: "release", Who: command.Teacher, Archives: true, Help: "Show held-back grades to students", Work: release, Args: []command.Arg{one, section}},
		{Name: "override", Who: command.Staff, Help: "Give your own score; it outlives any regrade", Run: override, Work: overrideAndGoOn, Args: []command.Arg{
			one,
			{Name: "user", Type: command.User, Required: true, Help: "The student"},
			{Name: "score", Required: true, Help: "0 to 100, 17/20, row:points or excused"},
			{Name: "reason", Type: command.Text, Required: true, Help: "The student reads it"},
			{Name: "attempt", Type: command.Key, Help: "Default: the one that counts"},
			{Name: "passed", Type: command.Key, Help: "yes or no; default by the pass mark"},
			after, seen, {Name: "section", Type: command.Hidden},
		}},
		{Name: "regrade", Who: command.Teacher, Help: "Grade again, and compare before anything changes", Work: d.regrade, Args: []command.Arg{
			one,
			{Name: "user", Type: command.User, Help: "Only this student"},
			{Name: "version", Type: command.Key, Help: "Whose criteria to use"},
			{Name: "apply", Type: command.Hidden}, {Name: "discard", Type: command.Hidden},
		}},
	}
}

// optionalAssignment returns the id of the assignment that a call names, or "" if it names none.
func optionalAssignment(c *command.Call) (course.ActivityID, error) {
	if c.Arg("assignment") == "" {
		return "", nil
	}
	a, err := c.ActivityArg()
	return a.ID, err
}

// hiddenNumber returns an argument that only a button gives, or 0.
func hiddenNumber(c *command.Call, name string) int64 {
	n, _ := strconv.ParseInt(c.Arg(name), 10, 64)
	return n
}

// about returns a command line that is about one session under way.
func about(verb string, r report.Ref) string { return fmt.Sprintf("%s session=%d", verb, r.ID) }

// staffLine returns a staff command about one attempt.
func staffLine(verb string, r report.Ref) string {
	if r.Direct() {
		return fmt.Sprintf("admin %s %s @%s", verb, r.Assignment, r.User)
	}
	return fmt.Sprintf("admin %s %s @%s attempt=%d", verb, r.Assignment, r.User, r.Number)
}

func reportLine(r report.Ref) string {
	return fmt.Sprintf("report %s attempt=%d", r.Assignment, r.Number)
}
