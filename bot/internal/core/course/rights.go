package course

import (
	"cmp"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/store"
)

// A Caller is someone who asks for something, as a face has identified them.
type Caller struct {
	Platform chat.PlatformName
	// User.Admin says that they administer Space.
	User  chat.User
	Space chat.SpaceID
	// At is when they asked, which decides whether it was in time.
	At time.Time
	// Request identifies what they asked, so that the rate limit counts it once.
	// It is empty if it has been counted already, or is a turn of a dialogue.
	Request string
	// OnSite says that they ask through the site, whichever platform their login is of.
	OnSite bool
	Reach  Reach
	// Language is the tag of the language that their LMS or their browser asks for, if any.
	Language string
}

// Login returns the caller's login.
func (c Caller) Login() Login { return Login{c.Platform, c.User.ID} }

// A Role is what a caller must be to a course.
type Role int

// The roles. Each includes those before it.
const (
	AsVisitor     Role = iota // anyone
	AsParticipant             // admitted to the course
	AsStaff                   // an assistant or a teacher
	AsTeacher
)

// A Need is what a request demands of its caller and their course.
type Need struct {
	Role     Role
	Archives bool // it also works in a course that has ended
}

// The causes for which [Scope.Admit] refuses.
const (
	ErrArchived    refusal.Cause = "the course has ended"
	ErrNotStaff    refusal.Cause = "not staff"
	ErrNotAdmitted refusal.Cause = "not admitted"
)

// Admit checks a caller's rights and the rate limit. Every use case takes a [Visitor], a
// [Participant], a [Staff] or a [Teacher], and those come only from the Pass that Admit returns.
func (s *Scope) Admit(c Caller, need Need) (Pass, error) {
	m, known := Member{User: MemberID(c.User.ID)}, true
	if s.Course.ID != 0 {
		m, known = s.Member(c.MemberIn(s))
	}
	m = c.Reach.limit(m)
	a := actor{Scope: s, Caller: c, ID: m.User, teacher: s.Course.TaughtBy(m, c), section: m.Section}
	a.staff = a.teacher || m.Staff
	// Chat shows a course to its whole space. The site shows it only to its own people.
	outsider := !a.teacher && (!known || need.Role > AsVisitor && !s.Course.Admits(m))
	switch {
	case !c.Reaches(s.Course.ID), c.OnSite && outsider:
		return Pass{}, NoSuchPage()
	case s.Course.Archived && !need.Archives:
		return Pass{}, refusal.Conflict("*%s* has ended.", s.Course.Title).Because(ErrArchived)
	case a.teacher, m.Staff && need.Role < AsTeacher:
	case m.Staff:
		return Pass{}, s.onlyTeachers()
	case need.Role >= AsStaff:
		return Pass{}, refusal.Forbidden("Only the staff of *%s* can do that.", s.Course.Title).Because(ErrNotStaff)
	case need.Role == AsParticipant && !s.Course.Admits(m):
		return Pass{}, s.notAdmitted()
	case c.Request != "" && !s.env.limiter.Allow(Account(s.Tx, c.Login())[0], c.Request, c.At, perMinute, time.Minute):
		return Pass{}, refusal.Limit("That is more than %d commands in a minute. Wait a moment, then send it again.", perMinute)
	}
	return Pass{a, need.Role}, nil
}

func (s *Scope) onlyTeachers() error {
	return refusal.Forbidden("Only the teachers of *%s* can do that. An assistant can follow progress, read reports, give scores and extend dates.", s.Course.Title)
}

func (s *Scope) notAdmitted() error {
	if s.Course.Members == ByRoster {
		return refusal.Forbidden("*%s* is for those on its roster.", s.Course.Title).Because(ErrNotAdmitted)
	}
	return refusal.Forbidden("You have not joined *%s*.", s.Course.Title).Because(ErrNotAdmitted)
}

// administeredBy reports whether a caller administers the space of the course's home. To administer that of a further venue gives no rights.
func (c Course) administeredBy(caller Caller) bool {
	return caller.User.Admin && !caller.Confined() && c.Platform == caller.Platform && c.Space == caller.Space
}

// TaughtBy reports whether a caller, who is that member, counts as a teacher.
func (c Course) TaughtBy(m Member, caller Caller) bool {
	return m.IsTeacher() || c.administeredBy(caller)
}

// HasOnStaff reports whether a caller, who is that member, counts as staff.
func (c Course) HasOnStaff(m Member, caller Caller) bool { return m.Staff || c.administeredBy(caller) }

// An actor is a caller in a course whose rights have been checked.
type actor struct {
	*Scope
	Caller
	ID MemberID

	teacher, staff bool
	section        string // to which an assistant is held, if to any
}

// IsTeacher reports whether they are a teacher, whatever the use case demands.
func (a actor) IsTeacher() bool { return a.teacher }

// A Visitor is any caller. Use cases that take one touch only the caller's own records.
type Visitor struct{ actor }

// A Participant is a caller who is admitted to the course.
type Participant struct{ actor }

// Visitor returns the same caller, for a use case that demands less.
func (p Participant) Visitor() Visitor { return Visitor(p) }

// Staff is a caller who is an assistant or a teacher. A use case that takes
// one must keep to the people whom they cover: see [Staff.Reach] and [Staff.ClassIn].
type Staff struct {
	actor
	entry store.Key // of what they are doing, in the audit record; empty if they only read
}

// Participant returns the same caller, for a use case that demands less.
func (st Staff) Participant() Participant { return Participant{st.actor} }

// Covers reports whether staff may see and mark a person's work. An assistant may only in their section, and never their own.
func (st Staff) Covers(id MemberID) bool {
	if st.teacher {
		return true
	}
	p := st.Person(id)
	return p.User != st.ID && (st.section == "" || p.InSection(st.section))
}

// Reach refuses a person whom staff do not cover, and otherwise names them in the audit record.
func (st Staff) Reach(id MemberID) error {
	switch {
	case st.Covers(id):
		st.Concerns(id)
		return nil
	case st.Person(id).User == st.ID:
		return refusal.Forbidden("An assistant cannot do that for their own work.")
	}
	return refusal.Forbidden("You assist in section %s, and %s is not in it.", st.section, st.Person(id).Name)
}

// ClassIn is like [Scope.ClassIn], but keeps an assistant to those whom they cover.
func (st Staff) ClassIn(typed string) (class []Person, section string, err error) {
	if st.teacher {
		return st.Scope.ClassIn(typed)
	}
	class, section, err = st.Scope.ClassIn(cmp.Or(typed, st.section))
	if err == nil && st.section != "" && !strings.EqualFold(section, st.section) {
		return nil, "", refusal.Forbidden("You assist in section %s only.", st.section).At("section")
	}
	return class, section, err
}

// A Teacher is a caller who is staff with all powers.
type Teacher struct{ staffMember }

// staffMember is Staff under a name that keeps other packages from making a Teacher of one.
type staffMember = Staff

// Staff returns the same caller, for a use case that demands less.
func (t Teacher) Staff() Staff { return t.staffMember }

// Teacher returns the same caller as a Teacher, or refuses an assistant.
func (st Staff) Teacher() (Teacher, error) {
	if !st.teacher {
		return Teacher{}, st.onlyTeachers()
	}
	return Teacher{st}, nil
}

// A Pass shows that a caller has a role.
type Pass struct {
	actor actor
	role  Role
}

// IsTeacher reports whether the caller is a teacher, whatever role was checked.
func (p Pass) IsTeacher() bool { return p.actor.teacher }

// IsStaff reports whether the caller is an assistant or a teacher, whatever role was checked.
func (p Pass) IsStaff() bool { return p.actor.staff }

// Visitor returns the caller as a Visitor.
func (p Pass) Visitor() Visitor { return Visitor{p.as(AsVisitor)} }

// Participant returns the caller as a Participant. It panics unless that role was checked.
func (p Pass) Participant() Participant { return Participant{p.as(AsParticipant)} }

// Staff returns the caller as Staff, and panics unless that role was checked.
// In a transaction that writes, it puts the action in the audit record, and so
// nothing that staff change can be missing there. Their first action in a draft course completes it.
func (p Pass) Staff(action, detail string) Staff {
	by := Staff{actor: p.as(AsStaff)}
	if by.readOnly {
		return by
	}
	by.entry = by.record(AuditEntry{By: by.ID, Command: action, Detail: detail})
	if by.Course.Draft {
		by.Course.Draft = false
		by.SaveCourse()
		founder, _ := by.Member(by.ID)
		founder.Staff, founder.Assistant = true, false
		by.SaveMember(founder)
	}
	return by
}

func (p Pass) as(role Role) actor {
	checked := p.role >= role || role == AsParticipant && p.actor.teacher
	if p.actor.Scope == nil || !checked {
		panic("course: a use case is called without the check of its role")
	}
	return p.actor
}
