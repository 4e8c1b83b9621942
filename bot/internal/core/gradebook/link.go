package gradebook

import (
	"cmp"
	"context"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

func (g gradebook) link(ctx context.Context, c *command.Call) error {
	return c.Update(ctx, func() error {
		p, err := c.AddMentioned("user")
		if err != nil {
			return err
		}
		cl, _ := claims.Get(c.Tx, c.Key(string(p.User)))
		typed := cmp.Or(c.Arg("row"), cl.Text)
		row, err := rowFor(c, p.User, typed)
		if err != nil {
			return err
		}
		name := chatName(c.Scope, p.User)
		if row.User != "" && row.User != p.User && c.Arg("from") != string(row.User) {
			m := view.Say("*%s* is linked to %s. Give the row to %s instead? The gradebook will then show %s's grades in it.", row.Name, chatName(c.Scope, row.User), name, name)
			args := chat.Args{"user": command.Mention(p.User), "row": typed, "from": string(row.User)}
			return c.Reply(m.Offer("Move the link", chat.Danger, view.Action{Line: c.Line, Args: args}))
		}
		if row.User != p.User {
			part(c.Scope, row.User)
			grant(c.Scope, p.User, row)
		}
		if err := g.kinds.Refresh(c.Scope); err != nil {
			return err
		}
		return c.Reply(view.Say("%s is linked to *%s*.", name, row.Name).Button("Claims", "admin roster claims"))
	})
}

// rowFor returns the row that staff typed, or that the person claims.
func rowFor(c *command.Call, user chat.UserID, typed string) (course.Student, error) {
	switch {
	case !hasRoster(c.Scope):
		return course.Student{}, view.Refuse("There is no roster yet.").Then("Upload a roster", "admin roster upload")
	case typed == "":
		return course.Student{}, view.Refuse("%s has claimed no row. Add its address, id or name to the command.", chatName(c.Scope, user)).Then("Help", "admin help roster link")
	}
	return newFinder(c.Scope).named(typed)
}

func (g gradebook) unlink(c *command.Call) error {
	p, err := c.PersonArg("user")
	if err != nil {
		return err
	}
	name := chatName(c.Scope, p.User)
	switch cl, claimed := claims.Get(c.Tx, c.Key(string(p.User))); {
	case p.Student == "" && claimed:
		decline(c.Scope, cl)
		return c.Reply(view.Say("Declined %s's claim.", name).Button("Claims", "admin roster claims"))
	case p.Student == "":
		return view.Refuse("%s is linked to no row, and claims none.", name).Then("Claims", "admin roster claims")
	}
	part(c.Scope, p.User)
	if err := g.kinds.Refresh(c.Scope); err != nil {
		return err
	}
	return c.Reply(view.Say("%s is no longer linked to *%s*. Their work is kept.", name, p.Name).Button("Claims", "admin roster claims"))
}

// grant links a person to a row, and tells them.
func grant(s *course.Scope, user chat.UserID, row course.Student) {
	s.Link(user, row.Key)
	forget(s, user)
	tell(s, user, view.Say("You are now on the roster of *%s*, as *%s*.", s.Course.Title, row.Name).Primary("What is open", "list"))
}

// part undoes a person's link, if there is a person, and tells them.
func part(s *course.Scope, user chat.UserID) {
	if user == "" {
		return
	}
	s.Unlink(user)
	forget(s, user)
	tell(s, user, view.Say("The staff of *%s* have unlinked you from its roster. Your work is kept.", s.Course.Title).Button("Claim your place", "join"))
}

// decline gives no reason, which would tell what the roster holds.
func decline(s *course.Scope, cl claim) {
	claims.Delete(s.Tx, s.Key(string(cl.User)))
	tell(s, cl.User, view.Say("The staff of *%s* could not confirm `%s`. Check it, or ask them.", s.Course.Title, cl.Text).Button("Try again", "join"))
}

func tell(s *course.Scope, user chat.UserID, m *view.Message) {
	send.Letter(s, outbox.Letter{To: chat.Address{User: user}, Message: m, Bulk: true})
}
