package classroom

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// A Role is what someone on the staff may do.
type Role struct {
	Assistant bool
	Section   string // to which an assistant is held, if to any
}

// A StaffNotice tells someone of their new role.
type StaffNotice struct {
	User course.MemberID
	Role
}

// AddStaff puts a person on the staff, or changes their role, and tells them. It returns the role with the roster's name for its section.
func AddStaff(by course.Teacher, user course.MemberID, role Role) (_ Role, err error) {
	by.Concerns(user)
	if role.Section != "" && !role.Assistant {
		return role, refusal.Invalid("Only an assistant is held to a section. A teacher has all of them.").At("section")
	}
	if _, role.Section, err = by.ClassIn(role.Section); err != nil {
		return role, err
	}
	if role.Assistant && isLastTeacher(by, user) {
		return role, lastTeacher(by, user)
	}
	before, _ := by.Member(user)
	m := before
	m.Staff, m.Assistant, m.Section = true, role.Assistant, role.Section
	if m != before {
		by.SaveMember(m)
		by.Notify(StaffNotice{user, role})
	}
	return role, nil
}

// RemoveStaff takes a person off the staff, unless they are its last teacher.
func RemoveStaff(by course.Teacher, user course.MemberID) error {
	by.Concerns(user)
	m, _ := by.Member(user)
	switch {
	case !m.Staff:
		return refusal.NotFound("%s is not on the staff.", by.Person(user).Name)
	case isLastTeacher(by, user):
		return lastTeacher(by, user)
	}
	m.Staff, m.Assistant, m.Section = false, false, ""
	by.SaveMember(m)
	return nil
}

func isLastTeacher(by course.Teacher, user course.MemberID) bool {
	teachers := by.Teachers()
	return len(teachers) == 1 && teachers[0].User == user
}

func lastTeacher(by course.Teacher, user course.MemberID) error {
	if len(by.StaffList()) > 1 {
		return refusal.Conflict("%s is the last teacher, and someone has to run the course. Add another first.", by.Person(user).Name)
	}
	return refusal.Conflict("%s is the last of the staff, and someone has to hear of appeals and faults. Add another first.", by.Person(user).Name)
}

// A StaffMember is someone on the staff.
type StaffMember struct {
	course.Person
	Role Role
}

// Staff returns those named as staff. Administrators count as teachers without that.
func Staff(by course.Teacher) (list []StaffMember) {
	for _, m := range by.StaffList() {
		list = append(list, StaffMember{by.Person(m.User), Role{m.Assistant, m.Section}})
	}
	return list
}
