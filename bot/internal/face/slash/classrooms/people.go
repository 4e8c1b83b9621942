package classrooms

import (
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/inbox"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

func (r commands) alias(c *command.Call) error {
	shown, err := r.core.SetAlias(c.Participant(), c.Arg("name"))
	if err != nil {
		return err
	}
	return c.Reply(view.Say("Boards now show you as *%s*.", shown).Note("Staff still see your own name.").Button("Board", "board"))
}

func (r commands) myData(c *command.Call) error {
	file, err := r.core.MyData(c.Visitor())
	if err != nil {
		return err
	}
	m := view.Say("Here is what *%s* stores about you, but for grades that are not yet released.", c.Course.Title)
	return c.Reply(m.Line("To have it deleted, ask the staff or an administrator.").File("mydata.json", file))
}

func (r commands) erase(c *command.Call) error {
	p, err := c.PersonArg("user")
	if err != nil {
		return err
	}
	erasure, err := classroom.PlanErasure(c.Teacher(), p.ID())
	if err != nil {
		return view.Advise(err, classroom.ErrOnStaff, view.Next("Staff", "admin staff list"))
	}
	rosterStays := new(view.Message)
	if erasure.RosterStays {
		rosterStays.Line("They are not linked to the roster, so it stays as it is. If it lists them, upload a file without them.")
	}
	if !c.Has("confirmed") {
		m := view.Say("Delete all that *%s* stores about *%s*: transcripts, grades, entries and their roster row? This cannot be undone.", c.Course.Title, p.Name)
		if !erasure.RosterRow {
			m = view.Say("Delete the transcripts, grades and entries of *%s* in *%s*? This cannot be undone.", p.Name, c.Course.Title).Append(rosterStays)
		}
		return c.Reply(m.Offer("Erase", chat.Danger, view.Action{Line: c.Line, Args: chat.Args{"user": command.Mention(p.ID()), "confirmed": "yes"}}))
	}
	if _, err := r.core.Erase(c.Teacher(), p.ID()); err != nil {
		return err
	}
	m := view.Say("Their data is deleted.").Append(rosterStays)
	return c.Reply(m.Note("Messages already in the chat, files already exported and older backups are not the bot's to delete.").Button("Audit record", "admin course audit"))
}

// eraseLetters deletes a person's buttons, kept letters and conversations.
func eraseLetters(s *course.Scope, n classroom.ErasedNotice) {
	for _, l := range n.Logins {
		outbox.Erase(s.Tx, l.Platform, s.Course.ID, l.User)
		for _, v := range n.Left {
			if v.Platform == l.Platform {
				inbox.Forget(s.Tx, v.Platform, v.Space, l.User)
				outbox.Erase(s.Tx, v.Platform, 0, l.User)
			}
		}
	}
	for _, v := range s.Course.Venues() { // staff on any platform may have buttons about them
		for _, id := range n.IDs {
			outbox.Erase(s.Tx, v.Platform, s.Course.ID, chat.UserID(id))
		}
	}
}

func addStaff(c *command.Call) error {
	p, err := c.MemberArg("user")
	if err != nil {
		return err
	}
	role, err := classroom.AddStaff(c.Teacher(), p.User, classroom.Role{Assistant: c.Arg("role") == "assistant", Section: c.Arg("section")})
	if err != nil {
		return err
	}
	m := view.Say("%s is on the staff of *%s*.", p.Name, c.Course.Title)
	if role.Section != "" {
		m = view.Say("%s is an assistant in *%s*, for section %s.", p.Name, c.Course.Title, role.Section)
	} else if role.Assistant {
		m = view.Say("%s is an assistant in *%s*.", p.Name, c.Course.Title)
	}
	return c.Reply(m.Button("Staff", "admin staff list"))
}

func welcomeStaff(s *course.Scope, n classroom.StaffNotice) {
	if !n.Assistant {
		send.Private(s, n.User, view.Say("You are now on the staff of *%s*.", s.Course.Title).Primary("Commands for staff", "admin help"))
		return
	}
	m := view.Say("You are now an assistant in *%s*.", s.Course.Title)
	if n.Section != "" {
		m = view.Say("You are now an assistant in *%s*, for section %s.", s.Course.Title, n.Section)
	}
	m.Line("After `/challenge-admin` you can use `progress`, `review`, `report`, `override`, `extend`, `export` and `class student`.")
	send.Private(s, n.User, m.Primary("Review", "admin review"))
}

func removeStaff(c *command.Call) error {
	p, err := c.PersonArg("user")
	if err != nil {
		return err
	}
	if err := classroom.RemoveStaff(c.Teacher(), p.User); err != nil {
		return view.Advise(err, refusal.CodeNotFound, view.Next("Staff", "admin staff list"))
	}
	return c.Reply(view.Say("%s is no longer on the staff.", p.Name).Button("Staff", "admin staff list"))
}

func listStaff(c *command.Call) error {
	m := view.Title("Staff of %s", c.Course.Title)
	for _, p := range classroom.Staff(c.Teacher()) {
		switch {
		case p.Role.Section != "":
			m.Item("%s, assistant for section %s", p.Name, p.Role.Section)
		case p.Role.Assistant:
			m.Item("%s, assistant", p.Name)
		default:
			m.Item("%s", p.Name)
		}
	}
	return c.Reply(m.Note("Administrators count as staff in every course.").Button("Help", "admin help staff"))
}
