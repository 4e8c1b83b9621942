// Package links has the commands that give links to the site, and tokens for the API.
package links

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// Feature returns the commands.
func Feature() command.Feature {
	return command.Feature{Commands: []*command.Command{
		{Name: "web", Who: command.Anyone, Help: "A link that signs you in to the site", Run: web,
			Args: []command.Arg{{Name: "assignment", Type: command.Hidden}}},
		{Name: "account token", Who: command.Member, Archives: true, Help: "A token for the terminal and coding agents", Run: token,
			Args: []command.Arg{{Name: "action", Choices: []string{"new", "end"}, Help: "end makes all your tokens stop working"}}},
		{Name: "roster invite", Who: command.Teacher, Help: "Links to the site for the roster, to send by mail merge", Run: invite,
			Args: []command.Arg{{Name: "user", Type: command.User, Help: "Only replace this person's link, and sign it out"}}},
		{Name: "course lms", Who: command.Teacher, Help: "Connect Canvas, Moodle, Blackboard or Brightspace", Run: connectLMS},
	}, Notices: []course.Listener{course.On(tellRefused)}}
}

func web(c *command.Call) error {
	link, err := signin.ChatLink(c.Visitor(), course.ActivityID(c.Arg("assignment")))
	if err != nil {
		return view.Advise(err, nil, view.Next("What is open", "list"))
	}
	m := view.Say("Open this to sign in to the site:").Line("%s", link)
	m.Note("It works once, for 10 minutes. Give it to nobody else: it signs them in as you.")
	// Unlike a plain reply, this never falls back on a thread that moderators can read.
	send.To(c.Scope, c.ReplyTo, outbox.Letter{Message: m.Button("A new link", "web"), Confidential: true})
	return c.ReplyLater()
}

func invite(c *command.Call) error {
	if c.Arg("user") != "" {
		return reinvite(c)
	}
	all, err := signin.InviteRoster(c.Teacher())
	if err != nil {
		return view.Advise(err, signin.ErrNoRoster, view.Next("Upload a roster", "admin roster upload"))
	}
	m := view.Say("Here are links to the site for %s. Send each student their own, by mail merge.", phrase.Count(len(all), "student", "students"))
	m.Note("A link lasts the term, and signs in whoever has it, so keep this file to yourself. Links that you sent before still work.")
	return c.Reply(m.File("invitations.csv", signin.InvitationsCSV(all)).Button("What is open", "list"))
}

func reinvite(c *command.Call) error {
	p, err := c.PersonArg("user")
	if err != nil {
		return err
	}
	invitation, err := signin.Reinvite(c.Teacher(), p.ID())
	if err != nil {
		return err
	}
	signin.EndTokensOf(c.Teacher(), p.ID())
	m := view.Say("The earlier links and tokens of %s no longer work, and whoever used a link is signed out. Send them this:", p.Name)
	return c.Reply(m.Line("%s", invitation.Link).Button("What is open", "list"))
}
