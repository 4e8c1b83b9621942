package classroom

import (
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

func addStaff(c *command.Call) error {
	p, err := c.MeetMentioned("user")
	if err != nil {
		return err
	}
	m, _ := c.Member(p.User)
	if !m.Staff {
		m.Staff = true
		c.SaveMember(m)
		c.Tell(p.User, view.Say("You are now on the staff of *%s*.", c.Course.Title).Primary("Commands for staff", "admin help"))
	}
	return c.Reply(view.Say("%s is on the staff of *%s*.", p.Name, c.Course.Title).Button("Staff", "admin staff list"))
}

func removeStaff(c *command.Call) error {
	p, err := c.PersonArg("user")
	switch {
	case err != nil:
		return err
	case !p.Staff:
		return view.Refuse("%s is not on the staff.", p.Name).Then("Staff", "admin staff list")
	case len(c.Staff()) == 1:
		return view.Refuse("%s is the last of the staff, and someone has to hear of appeals and faults. Add another first.", p.Name)
	}
	m, _ := c.Member(p.User)
	m.Staff = false
	c.SaveMember(m)
	return c.Reply(view.Say("%s is no longer on the staff.", p.Name).Button("Staff", "admin staff list"))
}

func listStaff(c *command.Call) error {
	m := view.Title("Staff of %s", c.Course.Title)
	for _, p := range c.Staff() {
		m.Item("%s", p.Name)
	}
	return c.Reply(m.Note("Administrators count as staff in every course.").Button("Help", "admin help staff"))
}
