package classroom

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/inbox"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// personalData is the file that mydata sends.
type personalData struct {
	Schema     string                                 `json:"schema"`
	Course     string                                 `json:"course"`
	Member     course.Member                          `json:"member"`
	Roster     course.Student                         `json:"roster,omitzero"`
	Extensions map[course.ActivityID]course.Extension `json:"extensions,omitempty"`
	// StaffActions leaves out their details, which may hold a grade not yet released.
	StaffActions []staffAction              `json:"staff_actions,omitempty"`
	Records      map[string]json.RawMessage `json:"records"`
}

type staffAction struct {
	At      time.Time `json:"at"`
	Command string    `json:"command"`
}

func (r classroom) myData(c *command.Call) error {
	me := c.User.ID
	data := personalData{
		Schema: "agon-mydata-v1", Course: c.Course.Title,
		Extensions: map[course.ActivityID]course.Extension{}, Records: map[string]json.RawMessage{},
	}
	data.Member, _ = c.Member(me)
	data.Roster, _ = c.Student(data.Member.Student)
	for _, a := range c.Activities() {
		if none := (course.Extension{User: me}); c.Extension(a.ID, none) != none {
			data.Extensions[a.ID] = c.Extension(a.ID, none)
		}
	}
	for _, e := range c.AuditRecord() {
		if e.About == me || e.By == me {
			data.StaffActions = append(data.StaffActions, staffAction{e.At, e.Command})
		}
	}
	for _, f := range r.others {
		if f.Data == nil {
			continue
		}
		records, err := f.Data(c.Scope, me)
		if err != nil {
			return err
		}
		data.Records[f.Name] = records
	}
	file, err := json.MarshalIndent(data, "", "  ")
	if err != nil {
		return err
	}
	m := view.Say("Here is what *%s* stores about you, but for grades that are not yet released.", c.Course.Title)
	return c.Reply(m.Line("To have it deleted, ask the staff or an administrator.").File("mydata.json", file))
}

func (r classroom) erase(c *command.Call) error {
	p, err := c.PersonArg("user")
	switch {
	case err != nil:
		return err
	case p.Staff:
		return view.Refuse("%s is on the staff. Take them off it first.", p.Name).Then("Staff", "admin staff list")
	case !c.Has("confirmed"):
		m := view.Say("Delete all that *%s* stores about *%s*: transcripts, grades, entries and their roster row? This cannot be undone.", c.Course.Title, p.Name)
		if p.Student == "" {
			m = view.Say("Delete the transcripts, grades and entries of *%s* in *%s*? This cannot be undone.", p.Name, c.Course.Title).Append(rosterStays(c.Scope, p))
		}
		return c.Reply(m.Offer("Erase", chat.Danger, view.Action{Line: c.Line, Args: chat.Args{"user": p.Mention(), "confirmed": "yes"}}))
	}
	if err := r.forget(c.Scope, p.User); err != nil {
		return err
	}
	if err := r.forgetIfLast(c.Scope, p.User); err != nil {
		return err
	}
	c.Concerns(course.Erased)
	m := view.Say("Their data is deleted.").Append(rosterStays(c.Scope, p))
	return c.Reply(m.Note("Messages already in the chat, files already exported and older backups are not the bot's to delete.").Button("Audit record", "admin course audit"))
}

// rosterStays warns that erasing someone who is not linked leaves the roster as it is.
func rosterStays(s *course.Scope, p course.Person) *view.Message {
	if p.Student != "" || len(s.Students()) == 0 {
		return new(view.Message)
	}
	return view.Say("They are not linked to the roster, so it stays as it is. If it lists them, upload a file without them.")
}

// forgetIfLast deletes what belongs to no course, such as what a person
// practised before they joined one, once no course of the space has them.
func (r classroom) forgetIfLast(s *course.Scope, user chat.UserID) error {
	platform, space := s.Course.Platform, s.Course.Space
	if slices.ContainsFunc(course.Knowing(s.Tx, platform, user), func(other course.Course) bool { return other.Space == space }) {
		return nil
	}
	inbox.Forget(s.Tx, platform, space, user)
	outbox.Erase(s.Tx, platform, 0, user)
	if commons, ok := course.InChannel(s.Tx, platform, space, ""); ok {
		return r.forget(&course.Scope{Tx: s.Tx, Now: s.Now, Course: commons}, user)
	}
	return nil
}

func (r classroom) forget(s *course.Scope, user chat.UserID) error {
	for _, f := range r.others {
		if f.Erase == nil {
			continue
		}
		if err := f.Erase(s, user); err != nil {
			return err
		}
	}
	outbox.Erase(s.Tx, s.Course.Platform, s.Course.ID, user)
	s.Forget(user)
	return r.kinds.Refresh(s) // their extension may have been the last
}
