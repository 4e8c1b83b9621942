package contests

import (
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/spell"
)

func teamCommands() []*command.Command {
	return []*command.Command{
		{Name: "team create", Who: command.Member, Help: "Start a team in a contest",
			Args: []command.Arg{wholeContest, {Name: "name", Type: command.Text, Required: true, Help: "Up to 24 characters"}},
			Run: showsTeam(func(c *command.Call, id course.ActivityID) (contest.Team, error) {
				return contest.CreateTeam(c.Participant(), id, c.Arg("name"))
			})},
		{Name: "team join", Who: command.Member, Help: "Join a team with its code",
			Args: []command.Arg{wholeContest, {Name: "code", Required: true, Help: "From one of its members"}},
			Run: showsTeam(func(c *command.Call, id course.ActivityID) (contest.Team, error) {
				return contest.JoinTeam(c.Participant(), id, c.Arg("code"))
			})},
		{Name: "team show", Who: command.Member, Help: "Your team and its code", Args: []command.Arg{wholeContest},
			Run: showsTeam(func(c *command.Call, id course.ActivityID) (contest.Team, error) {
				return contest.ShowTeam(c.Participant(), id)
			})},
		{Name: "team leave", Who: command.Member, Help: "Leave a team that has not entered", Args: []command.Arg{wholeContest}, Run: leaveTeam},
		{Name: "course team", Who: command.Teacher, Help: "Move someone into or out of a team", Run: moveToTeam,
			Args: []command.Arg{wholeContest, entrant, {Name: "team", Type: command.Text, Required: true, Help: "Its name, or none"}}},
	}
}

// showsTeam makes a handler of a use case that returns the caller's team.
func showsTeam(useCase func(*command.Call, course.ActivityID) (contest.Team, error)) func(*command.Call) error {
	return func(c *command.Call) error {
		a, err := c.ActivityArg()
		if err != nil {
			return err
		}
		t, err := useCase(c, a.ID)
		if err != nil {
			return adviseTeam(err, a.ID)
		}
		m := view.Say("Your team in *%s* is *%s*: %s.", a.Title, t.Name, spell.List(t.Members, "and"))
		switch {
		case t.Fixed:
			m.Line("Only the staff can now change who is in it.")
		case len(t.Members) < t.Most:
			m.Line("It can have up to %d people. They join with `/challenge team join %s %s`", t.Most, a.ID, t.Code)
		}
		if !t.Fixed {
			m.Note("A team has one quota and one row on the board. Nobody can join or leave after its first entry or prompt.")
		}
		return c.Reply(m.Primary("How to enter", "show "+string(a.ID)))
	}
}

func adviseTeam(err error, id course.ActivityID) error {
	err = view.Advise(err, contest.ErrNoTeam,
		view.Also("Start one with `/challenge team create %s NAME`, or join one with `/challenge team join %s CODE`.", id, id))
	return view.Advise(err, contest.ErrInTeam, view.Next("Your team", "team show "+string(id)))
}

func leaveTeam(c *command.Call) error {
	a, err := c.ActivityArg()
	if err != nil {
		return err
	}
	name, err := contest.LeaveTeam(c.Participant(), a.ID)
	if err != nil {
		return adviseTeam(err, a.ID)
	}
	return c.Reply(view.Say("You have left *%s*.", name).Button("Show", "show "+string(a.ID)))
}

func moveToTeam(c *command.Call) error {
	id, p, err := entrantArgs(c)
	if err != nil {
		return err
	}
	name, err := contest.MoveToTeam(c.Teacher(), id, p.User, c.Arg("team"))
	if err != nil {
		return err
	}
	m := view.Say("*%s* is in no team in `%s`. A team keeps the entries that they sent for it.", p.Name, id)
	if name != "" {
		m = view.Say("*%s* is in the team *%s*, and has its entries and its result in place of any others.", p.Name, name)
	}
	return c.Reply(m.Button("Board", "board "+string(id)))
}

func tellTeam(s *course.Scope, n contest.TeamNotice) {
	m := view.Say("*%s* is no longer in the team *%s* in *%s*.", n.Member, n.Team, n.Title)
	if n.Joined {
		m = view.Say("*%s* is now in your team *%s* in *%s*.", n.Member, n.Team, n.Title)
	}
	m.Button("Your team", "team show "+string(n.ID))
	for _, user := range n.To {
		send.Private(s, user, m)
	}
}
