package classroom

import (
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// A StaffNotice tells someone that they are now on the staff.
type StaffNotice struct{ User chat.UserID }

// AddStaff puts a person on the staff, and tells them.
func AddStaff(by course.Staff, user chat.UserID) {
	by.Concerns(user)
	m, _ := by.Member(user)
	if !m.Staff {
		m.Staff = true
		by.SaveMember(m)
		by.Notify(StaffNotice{user})
	}
}

// RemoveStaff takes a person off the staff, unless they are the last.
func RemoveStaff(by course.Staff, user chat.UserID) error {
	by.Concerns(user)
	switch p := by.Person(user); {
	case !p.Staff:
		return refusal.NotFound("%s is not on the staff.", p.Name)
	case len(by.StaffList()) == 1:
		return refusal.Conflict("%s is the last of the staff, and someone has to hear of appeals and faults. Add another first.", p.Name)
	}
	m, _ := by.Member(user)
	m.Staff = false
	by.SaveMember(m)
	return nil
}

// Staff returns those named as staff. Administrators count as staff without that.
func Staff(by course.Staff) []course.Person { return by.StaffList() }
