package classroom

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/account"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// personalData is the file that MyData returns.
type personalData struct {
	Schema     string                                 `json:"schema"`
	Course     string                                 `json:"course"`
	Member     course.Member                          `json:"member"`
	Logins     []course.Login                         `json:"logins,omitempty"`   // if they have joined several
	Language   string                                 `json:"language,omitempty"` // if they have chosen one
	Roster     course.Student                         `json:"roster,omitzero"`
	Extensions map[course.ActivityID]course.Extension `json:"extensions,omitempty"`
	// Accommodation is for every assignment.
	Accommodation course.Accommodation `json:"accommodation,omitzero"`
	// StaffActions leaves out their details, which may hold a grade not yet released.
	StaffActions []staffAction              `json:"staff_actions,omitempty"`
	Records      map[string]json.RawMessage `json:"records"`
	FollowUps    []course.ActivityID        `json:"follow_ups,omitempty"`
	// Others holds, by id, the same for their roster row before they claimed it, and for logins that were joined to theirs.
	Others map[course.MemberID]personalData `json:"other_ids,omitempty"`
}

type staffAction struct {
	At      time.Time `json:"at"`
	Command string    `json:"command"`
}

// MyData returns, as JSON, all that the course stores about the caller but grades not yet released.
func (r Classroom) MyData(by course.Visitor) ([]byte, error) {
	data, err := r.dataOf(by.Scope, by.ID)
	if logins := account.Logins(by); len(logins) > 1 {
		data.Logins = logins
	}
	data.Language = course.ChosenLanguage(by.Tx, by.Login())
	data.Others = map[course.MemberID]personalData{}
	for _, id := range idsOf(by.Scope, by.ID)[1:] {
		other, otherErr := r.dataOf(by.Scope, id)
		_, isMember := by.Member(id)
		if isMember || by.RowHasWork(data.Member.Student) && id == course.RowID(data.Member.Student) {
			data.Others[id] = other
		}
		err = errors.Join(err, otherErr)
	}
	if err != nil {
		return nil, err
	}
	return json.MarshalIndent(data, "", "  ")
}

// idsOf returns a person's id, and then all the others under which the course may hold records of any of their logins.
func idsOf(s *course.Scope, id course.MemberID) []course.MemberID {
	ids := s.AllIDs(id)
	for _, other := range s.MembersOf(course.Account(s.Tx, s.Course.LoginOf(id))) {
		if other != id {
			ids = append(ids, s.AllIDs(other)...)
		}
	}
	return ids
}

func (r Classroom) dataOf(s *course.Scope, me course.MemberID) (personalData, error) {
	data := personalData{
		Schema: "agon-mydata-v1", Course: s.Course.Title,
		Extensions: map[course.ActivityID]course.Extension{}, Records: map[string]json.RawMessage{},
	}
	data.Member, _ = s.Member(me)
	data.FollowUps = s.LimitedTo(me, "")
	data.Roster, _ = s.Student(data.Member.Student)
	data.Accommodation = s.AccommodationOf(course.Person{User: me})
	for _, a := range s.Activities() {
		if none := (course.Extension{User: me}); s.Extension(a.ID, none) != none {
			data.Extensions[a.ID] = s.Extension(a.ID, none)
		}
	}
	for _, e := range s.AuditRecord() {
		if e.About == me || e.By == me {
			data.StaffActions = append(data.StaffActions, staffAction{e.At, e.Command})
		}
	}
	for _, f := range r.Features {
		if f.Data == nil {
			continue
		}
		records, err := f.Data(s, me)
		if err != nil {
			return data, err
		}
		data.Records[f.Name] = records
	}
	return data, nil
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
func PlanErasure(by course.Teacher, user course.MemberID) (Erasure, error) {
	p := by.Person(user)
	if p.Staff {
		return Erasure{}, refusal.Conflict("%s is on the staff. Take them off it first.", p.Name).Because(ErrOnStaff)
	}
	return Erasure{RosterRow: p.Student != "", RosterStays: p.Student == "" && len(by.Students()) > 0}, nil
}

// An ErasedNotice has each face delete what it holds about a person in the course.
type ErasedNotice struct {
	IDs    []course.MemberID
	Logins []course.Login
	// Left has the venues in whose spaces no course has them now, so that what belongs to no course goes too.
	Left []course.Venue
}

// Erase deletes all that the course stores about a person, under any of their logins.
// If it was their last course in a space, what they practised there before joining one goes too.
func (r Classroom) Erase(by course.Teacher, user course.MemberID) (Erasure, error) {
	erasure, err := PlanErasure(by, user)
	if err != nil {
		return erasure, err
	}
	by.Concerns(course.Erased)
	logins := course.Account(by.Tx, by.Course.LoginOf(user))
	others := slices.DeleteFunc(course.ForUser(by.Tx, logins[0]), func(c course.Course) bool { return c.ID == by.Course.ID })
	left := slices.DeleteFunc(by.Course.Venues(), func(v course.Venue) bool {
		return slices.ContainsFunc(others, func(c course.Course) bool {
			_, there := c.VenueIn(v.Platform, v.Space)
			return there
		})
	})
	errs := []error{r.forget(by.Scope, ErasedNotice{idsOf(by.Scope, user), logins, left})}
	for _, v := range left {
		if commons, ok := course.InChannel(by.Tx, v.Platform, v.Space, ""); ok {
			s := by.In(commons)
			for _, id := range s.MembersOf(logins) {
				errs = append(errs, r.forget(s, ErasedNotice{IDs: s.AllIDs(id), Logins: logins}))
			}
		}
	}
	if len(others) == 0 {
		account.Forget(by.Tx, logins)
	}
	return erasure, errors.Join(errs...)
}

func (r Classroom) forget(s *course.Scope, n ErasedNotice) error {
	for _, id := range n.IDs {
		for _, f := range r.Features {
			if f.Erase == nil {
				continue
			}
			if err := f.Erase(s, id); err != nil {
				return err
			}
		}
	}
	s.Notify(n)
	for _, id := range n.IDs {
		s.Forget(id)
	}
	return r.Kinds.Refresh(s) // their extension may have been the last
}
