package classroom

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/when"
)

// OtherCourses returns the courses, ended ones too, that the caller teaches besides this one, oldest first.
func OtherCourses(by course.Teacher) (taught []course.Course) {
	all := append(course.ForUser(by.Tx, by.Login()), course.InSpace(by.Tx, by.Caller.Platform, by.Space)...)
	slices.SortFunc(all, func(a, b course.Course) int { return cmp.Compare(a.ID, b.ID) })
	for _, c := range slices.CompactFunc(all, func(a, b course.Course) bool { return a.ID == b.ID }) {
		if m, _ := by.In(c).Member(by.In(c).MemberOf(by.Login())); c.ID != by.Course.ID && by.Reaches(c.ID) && c.TaughtBy(m, by.Caller) {
			taught = append(taught, c)
		}
	}
	return taught
}

// ErrWhichCourse is the cause of a refusal of a name that is not that of exactly one of [OtherCourses].
const ErrWhichCourse refusal.Cause = "which course"

// Copied is what a course has taken from another.
type Copied struct {
	From            string // its title
	Templates       int
	Activities      []course.Activity
	Staff           []StaffMember // those who were added
	LeftOutExamples bool          // marked examples are students' work
}

// Copy starts the caller's course, which must be empty, from another that they teach: its templates, readings,
// assignments, contests and staff, but nothing of its students. Name is its title or id, and shift is such as "+33w".
func (r Classroom) Copy(by course.Teacher, name, shift string) (Copied, error) {
	if len(by.Activities())+len(template.IDs(by.Scope)) > 0 {
		return Copied{}, refusal.Conflict("*%s* already has templates, assignments or contests. Copy into a new channel, or archive this course first.", by.Course.Title)
	}
	from, err := enterOther(by, name)
	if err != nil {
		return Copied{}, err
	}
	if _, ok := when.Shift(shift, by.Now, time.UTC); !ok {
		return Copied{}, refusal.Invalid("`shift` says how much later every date is, as in `shift=+33w`. It cannot be %q.", phrase.Shorten(shift, 40)).At("shift")
	}
	if by.Course.Title == course.DefaultTitle {
		by.Course.Title = from.Course.Title
	}
	by.Course.Timezone = cmp.Or(by.Course.Timezone, from.Course.Timezone)
	by.Course.Language = cmp.Or(by.Course.Language, from.Course.Language)
	if by.Course.Members == course.ByChannel {
		by.Course.Members = from.Course.Members
	}
	by.SaveCourse()

	done := Copied{From: from.Course.Title, Staff: copyStaff(from, by)}
	done.Templates, done.LeftOutExamples = template.CopyAll(from.Scope, by.Scope)
	done.Activities, err = r.Kinds.CopyAll(by, from, func(date time.Time) time.Time {
		later, _ := when.Shift(shift, date, from.Course.Zone())
		return later
	})
	return done, err
}

// enterOther returns the caller as a teacher of the course that they name, and so puts the copying in its audit record.
func enterOther(by course.Teacher, name string) (course.Teacher, error) {
	found := slices.DeleteFunc(OtherCourses(by), func(c course.Course) bool {
		return !strings.EqualFold(c.Title, name) && strconv.FormatInt(c.ID, 10) != name
	})
	switch {
	case len(found) > 1:
		return course.Teacher{}, refusal.Invalid("You teach %d courses called %q.", len(found), name).At("course").Because(ErrWhichCourse)
	case len(found) == 0:
		return course.Teacher{}, refusal.NotFound("You teach no other course called %q.", phrase.Shorten(name, 60)).At("course").Because(ErrWhichCourse)
	}
	pass, err := by.In(found[0]).Admit(by.Caller, course.Need{Role: course.AsTeacher, Archives: true})
	if err != nil {
		return course.Teacher{}, err
	}
	return pass.Staff("course copy", "to another course").Teacher()
}

// copyStaff adds those who are not yet on the staff, and tells them. An assistant stays held to a section of the same name.
func copyStaff(from, to course.Teacher) (added []StaffMember) {
	for _, old := range from.StaffList() {
		m, _ := to.Member(to.MemberOf(from.Course.LoginOf(old.User)))
		if m.Staff || m.User == to.ID {
			continue
		}
		m.Name, m.Email = cmp.Or(m.Name, old.Name), cmp.Or(m.Email, old.Email)
		m.Staff, m.Assistant, m.Section = true, old.Assistant, old.Section
		if address := from.AddressOf(old.User); m.Via == (course.Address{}) && address != to.Course.OwnAddress(m.User) {
			m.Via = address
		}
		to.SaveMember(m)
		role := Role{m.Assistant, m.Section}
		to.Notify(StaffNotice{m.User, role})
		added = append(added, StaffMember{to.Person(m.User), role})
	}
	return added
}
