// Package accounts has the commands that join a person's logins, and a course's channels.
package accounts

import (
	"fmt"
	"strconv"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/account"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

type commands struct{ account.Accounts }

// Feature returns the commands and the notices.
func Feature(core account.Accounts) command.Feature {
	a := commands{core}
	return command.Feature{
		Commands: []*command.Command{
			{Name: "account show", Who: command.Anyone, Help: "The logins that count as you", Run: show},
			{Name: "account link", Who: command.Anyone, Help: "Join this login to another of yours, such as Slack to Discord", Run: a.link, Args: []command.Arg{
				{Name: "code", Type: command.Text, Help: "The code from your other login; leave it out to get one"},
				{Name: "confirm", Type: command.Hidden}, {Name: "decline", Type: command.Hidden},
			}},
			{Name: "account language", Who: command.Anyone, Help: "Choose the language in which the bot writes to you", Run: chooseLanguage,
				Args: []command.Arg{{Name: "language", Type: command.Text, Help: "Such as es; none follows the course"}}},
			{Name: "account unlink", Who: command.Anyone, Help: "Part this login from your others", Run: a.unlink,
				Args: []command.Arg{{Name: "confirmed", Type: command.Hidden}}},
			{Name: "course venue", Who: command.Teacher, OpenWith: "code", Help: "Run this course in a further channel, on any platform", Run: a.venue, Args: []command.Arg{
				{Name: "code", Help: "Leave it out to get one; give it in the new channel"},
				{Name: "remove", Type: command.Key, Help: "The number of a channel to take away"},
			}},
			{Name: "course keep", Who: command.Teacher, Help: "Choose whose work counts, where two joined logins both have some", Run: a.keep,
				Args: []command.Arg{{Name: "user", Type: command.User, Required: true, Help: "The login whose work counts"}}},
		},
		Notices: []course.Listener{course.On(tellProposal), course.On(tellOutcome), course.On(tellConflict), course.On(tellVenue)},
	}
}

// platformName spells a platform as people do.
func platformName(p chat.PlatformName) phrase.Phrase {
	if course.OnlyOnSite(p) {
		return phrase.New("Agon's site")
	}
	return phrase.New("%s", cases.Title(language.English).String(string(p)))
}

func show(c *command.Call) error {
	logins := account.Logins(c.Visitor())
	if len(logins) == 1 {
		m := view.Say("This login is joined to no other. If you are on both Slack and Discord, join them to have one row on each board and one grade.")
		return c.Reply(m.Primary("Get a code", "account link"))
	}
	m := view.Say("These logins count as one person:")
	for _, l := range logins {
		if l == c.Visitor().Login() {
			m.Item("%s, this one", platformName(l.Platform))
		} else {
			m.Item("%s, `%s`", platformName(l.Platform), l.User)
		}
	}
	return c.Reply(m.Button("Part this one…", "account unlink"))
}

func (a commands) link(c *command.Call) error {
	switch request, _ := strconv.ParseInt(c.Arg("confirm")+c.Arg("decline"), 10, 64); {
	case request != 0:
		o, err := a.Answer(c.Visitor(), request, c.Has("confirm"))
		if err != nil {
			return view.Advise(err, refusal.CodeNotFound, view.Next("Get a code", "account link"))
		}
		return c.Reply(outcome(o))
	case c.Arg("code") != "":
		p, err := a.Propose(c.Visitor(), c.Arg("code"))
		if err != nil {
			return view.Advise(err, nil, view.Next("Help", "help account link"))
		}
		return c.Reply(proposal(p))
	}
	code, err := account.LinkCode(c.Visitor())
	if err != nil {
		return err
	}
	m := view.Say("From your other login, within 10 minutes, send:").Line("`/challenge account link %s`", code)
	return c.Reply(m.Note("Give it to nobody else: joined logins share their work, their grades and any staff rights.").Button("Your logins", "account show"))
}

func proposal(p account.Proposal) *view.Message {
	m := view.Say("Join this login to *%s* on %s (`%s`)? Confirm only if that is you: the two will share their work, their grades and any staff rights.",
		p.Other.Name, platformName(p.Other.Login.Platform), p.Other.Login.User)
	return m.Primary("That is me", fmt.Sprint("account link confirm=", p.Request)).Danger("That is not me", fmt.Sprint("account link decline=", p.Request))
}

func outcome(o account.Outcome) *view.Message {
	platform := platformName(o.Other.Login.Platform)
	m := view.Say("Now confirm it as *%s* on %s, within 10 minutes.", o.Other.Name, platform)
	switch {
	case o.Declined:
		m = view.Say("This login has not been joined to *%s* on %s, and the code no longer works.", o.Other.Name, platform)
	case o.Joined:
		m = view.Say("This login is joined to *%s* on %s. You count as one person in every course.", o.Other.Name, platform)
	}
	for _, title := range o.Undecided {
		m.Line("Both logins have work or a roster row in *%s*. They stay apart there until its teacher, who has been asked, says which counts.", title)
	}
	return m.Button("Your logins", "account show")
}

func tellProposal(s *course.Scope, n account.ProposalNotice) {
	send.To(s, n.To.Address(), outbox.Letter{Message: proposal(n.Proposal), Confidential: true})
}

func tellOutcome(s *course.Scope, n account.OutcomeNotice) {
	send.To(s, n.To.Address(), outbox.Letter{Message: outcome(n.Outcome), Confidential: true})
}

func (a commands) unlink(c *command.Call) error {
	if len(account.Logins(c.Visitor())) > 1 && !c.Has("confirmed") {
		m := view.Say("Part this login from your others? In each course, your work and grades stay with the login that came to it first.")
		return c.Reply(m.Offer("Part them", chat.Danger, c.Again("confirmed", "yes")))
	}
	if err := a.Unlink(c.Visitor()); err != nil {
		return view.Advise(err, nil, view.Next("Your logins", "account show"))
	}
	return c.Reply(view.Say("This login now stands by itself.").Button("What is open", "list"))
}

func tellConflict(s *course.Scope, n account.ConflictNotice) {
	m := view.Say("Someone has joined logins that each have work, or a roster row, in this course. Whose work is to count?")
	for _, p := range n.Members {
		label := fmt.Sprintf("%s on %s", p.Name, platformName(s.Course.LoginOf(p.User).Platform))
		m.Item("%s (`%s`)", label, p.User)
		m.Offer("Keep "+label, chat.Plain, view.Action{Line: "admin course keep", Args: chat.Args{"user": command.Mention(p.User)}})
	}
	send.Staff(s, m.Note("The other work is kept, but leaves the boards and the gradebook. Until you choose, they count as different people."))
}

func (a commands) keep(c *command.Call) error {
	p, err := c.PersonArg("user")
	if err != nil {
		return err
	}
	if err := a.Keep(c.Teacher(), p.User); err != nil {
		return err
	}
	return c.Reply(view.Say("The logins of %s now count as one person here.", p.Name).Button("What is open", "list"))
}

func (a commands) venue(c *command.Call) error {
	if c.Arg("code") != "" {
		added, err := a.AddVenue(c.Visitor(), c.Arg("code"), c.Channel)
		if err != nil {
			return view.Advise(err, nil, view.Next("Help", "admin help course venue"))
		}
		m := view.Say("*%s* now runs in this channel too. Its cards and boards will come here, and anyone can join it by using a command here.", added.Title)
		return c.ReplyIn(added.ID, m.Note("That does not make you its staff. A teacher can add you or, if you are one on another login, `/challenge account link` joins the two.").Primary("What is open", "list"))
	}
	if c.Has("remove") {
		number, err := c.Int("remove", 1, 100)
		if err != nil {
			return err
		}
		if err := a.RemoveVenue(c.Teacher(), number); err != nil {
			return err
		}
		return c.Reply(view.Say("That channel is no longer the course's. Those who came by it keep their work.").Button("Channels", "admin course venue"))
	}
	m := view.Say("To add a channel, on any platform, have an administrator send this in it within 10 minutes:")
	m.Line("`/challenge-admin course venue %s`", account.VenueCode(c.Teacher()))
	if venues := c.Course.Venues(); len(venues) > 1 {
		m.Line("The course's channels now:")
		for i, v := range venues {
			m.Item("%d. %s, `%s`", i+1, platformName(v.Platform), v.Channel)
		}
		m.Note("`/challenge-admin course venue remove=2` takes the second away.")
	}
	return c.Reply(m.Button("What is open", "list"))
}

func tellVenue(s *course.Scope, n account.VenueNotice) {
	send.Staff(s, view.Say("%s has added a channel on %s to the course.", n.By, platformName(n.Venue.Platform)).Button("Channels", "admin course venue"))
}
