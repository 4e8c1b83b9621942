package classroom

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// personalData is the file that MyData returns.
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

// MyData returns, as JSON, all that the course stores about the caller but grades not yet released.
func (r Classroom) MyData(by course.Visitor) ([]byte, error) {
	me := by.User.ID
	data := personalData{
		Schema: "agon-mydata-v1", Course: by.Course.Title,
		Extensions: map[course.ActivityID]course.Extension{}, Records: map[string]json.RawMessage{},
	}
	data.Member, _ = by.Member(me)
	data.Roster, _ = by.Student(data.Member.Student)
	for _, a := range by.Activities() {
		if none := (course.Extension{User: me}); by.Extension(a.ID, none) != none {
			data.Extensions[a.ID] = by.Extension(a.ID, none)
		}
	}
	for _, e := range by.AuditRecord() {
		if e.About == me || e.By == me {
			data.StaffActions = append(data.StaffActions, staffAction{e.At, e.Command})
		}
	}
	for _, f := range r.Features {
		if f.Data == nil {
			continue
		}
		records, err := f.Data(by.Scope, me)
		if err != nil {
			return nil, err
		}
		data.Records[f.Name] = records
	}
	return json.MarshalIndent(data, "", "  ")
}

// An Erasure says what erasing a person deletes.
type Erasure struct {
	// RosterRow says that their roster row goes too. RosterStays says that
	// the course has a roster, which may list them, but they are not linked to it.
	RosterRow, RosterStays bool
}

// ErrOnStaff is the cause of a refusal to erase one of the staff.
const ErrOnStaff refusal.Cause = "on the staff"

// PlanErasure says what [Classroom.Erase] would delete, or why it would refuse.
func PlanErasure(by course.Staff, user chat.UserID) (Erasure, error) {
	p := by.Person(user)
	if p.Staff {
		return Erasure{}, refusal.Conflict("%s is on the staff. Take them off it first.", p.Name).Because(ErrOnStaff)
	}
	return Erasure{RosterRow: p.Student != "", RosterStays: p.Student == "" && len(by.Students()) > 0}, nil
}

// An ErasedNotice has each face delete what it holds about a person in the course.
type ErasedNotice struct {
	User chat.UserID
	// Last says that no course of the space has them now, so what belongs to no course goes too.
	Last bool
}

// Erase deletes all that the course stores about a person. If it was their
// last course in the space, what they practised before joining one goes too.
func (r Classroom) Erase(by course.Staff, user chat.UserID) (Erasure, error) {
	erasure, err := PlanErasure(by, user)
	if err != nil {
		return erasure, err
	}
	by.Concerns(course.Erased)
	here := by.Course
	last := !slices.ContainsFunc(course.ForUser(by.Tx, here.Platform, user), func(other course.Course) bool {
		return other.Space == here.Space && other.ID != here.ID
	})
	err = r.forget(by.Scope, ErasedNotice{user, last})
	if commons, ok := course.InChannel(by.Tx, here.Platform, here.Space, ""); ok && last && err == nil {
		err = r.forget(by.In(commons), ErasedNotice{User: user})
	}
	return erasure, err
}

func (r Classroom) forget(s *course.Scope, n ErasedNotice) error {
	for _, f := range r.Features {
		if f.Erase == nil {
			continue
		}
		if err := f.Erase(s, n.User); err != nil {
			return err
		}
	}
	s.Notify(n)
	s.Forget(n.User)
	return r.Kinds.Refresh(s) // their extension may have been the last
}
