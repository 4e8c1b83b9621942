package classrooms

import (
	"time"

	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

func (r commands) showClock(c *command.Call) error {
	switch {
	case !r.clock.Doubted():
		return c.Reply(view.Say("It is %s by the bot's clock.", c.Date(c.Now)).Button("What is open", "list"))
	case !c.Has("confirmed"):
		return c.Reply(doubt(c.Scope, r.clock.Machine()))
	}
	if err := classroom.ConfirmClock(c.Teacher(), r.clock); err != nil {
		return err
	}
	return c.Reply(view.Say("It is %s, and all that was due by then is being carried out.", c.Date(r.clock.Machine())).Button("What is open", "list"))
}

func tellClock(s *course.Scope, n classroom.ClockNotice) { send.Staff(s, doubt(s, n.Machine)) }

func doubt(s *course.Scope, machine time.Time) *view.Message {
	m := view.Say("The clock of the bot's machine says %s, far ahead of when the bot last ran.", s.Date(machine).String())
	m.Also("In case that clock is wrong, the bot goes on from %s: it ends no dialogue, reveals no salt and releases no grade by the machine's date.", s.Date(s.Now).String())
	return m.Line("Have the clock put right. If it is right, an administrator can confirm it.").Danger("That date is right", "admin course clock confirmed=yes")
}
