package course

import (
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/store"
)

// A Caller is someone who asks for something, as a face has identified them.
type Caller struct {
	// User.Admin says that they administer Space.
	User  chat.User
	Space chat.SpaceID
	// At is when they asked, which decides whether it was in time.
	At time.Time
	// Request identifies what they asked, so that the rate limit counts it once.
	// It is empty if it has been counted already, or is a turn of a dialogue.
	Request string
}

// A Role is what a caller must be to a course.
type Role int

// The roles. Each includes those before it.
const (
	AsVisitor     Role = iota // anyone
	AsParticipant             // admitted to the course
	AsStaff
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

// Admit checks a caller's rights and the rate limit. Every use case takes a
// [Visitor], a [Participant] or a [Staff], and those come only from the Pass that Admit returns.
func (s *Scope) Admit(c Caller, need Need) (Pass, error) {
	var m Member
	if s.Course.ID != 0 {
		m, _ = s.Member(c.User.ID)
	}
	staff := s.Course.HasOnStaff(m, c)
	switch {
	case s.Course.Archived && !need.Archives:
		return Pass{}, refusal.Conflict("*%s* has ended.", s.Course.Title).Because(ErrArchived)
	case staff:
	case need.Role == AsStaff:
		return Pass{}, refusal.Forbidden("Only the staff of *%s* can do that.", s.Course.Title).Because(ErrNotStaff)
	case need.Role == AsParticipant && !s.Course.Admits(m):
		return Pass{}, s.notAdmitted()
	case c.Request != "" && !s.env.limiter.allow(s.Course.Platform, c.User.ID, c.Request, c.At):
		return Pass{}, refusal.Limit("That is more than %d commands in a minute. Wait a moment, then send it again.", perMinute)
	}
	return Pass{actor{s, c.User, c.Space, c.At, staff}, need.Role}, nil
}

func (s *Scope) notAdmitted() error {
	if s.Course.Members == ByRoster {
		return refusal.Forbidden("*%s* is for those on its roster.", s.Course.Title).Because(ErrNotAdmitted)
	}
	return refusal.Forbidden("You have not joined *%s*.", s.Course.Title).Because(ErrNotAdmitted)
}

// HasOnStaff reports whether a member counts as staff. An administrator does in the space that they administer.
func (c Course) HasOnStaff(m Member, caller Caller) bool {
	return m.Staff || caller.User.Admin && c.Space == caller.Space
}

// An actor is a caller in a course whose rights have been checked.
type actor struct {
	*Scope
	User  chat.User
	Space chat.SpaceID // where they asked; empty if that is in none
	At    time.Time    // when they asked

	staff bool
}

// IsStaff reports whether they are staff, whatever the use case demands.
func (a actor) IsStaff() bool { return a.staff }

// A Visitor is any caller. Use cases that take one touch only the caller's own records.
type Visitor struct{ actor }

// A Participant is a caller who is admitted to the course.
type Participant struct{ actor }

// Visitor returns the same caller, for a use case that demands less.
func (p Participant) Visitor() Visitor { return Visitor(p) }

// Staff is a caller who is staff of the course.
type Staff struct {
	actor
	entry store.Key // of what they are doing, in the audit record; empty if they only read
}

// Participant returns the same caller, for a use case that demands less.
func (st Staff) Participant() Participant { return Participant{st.actor} }

// A Pass shows that a caller has a role.
type Pass struct {
	actor actor
	role  Role
}

// IsStaff reports whether the caller is staff, whatever role was checked.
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
	by.entry = by.record(AuditEntry{By: by.User.ID, Command: action, Detail: detail})
	if by.Course.Draft {
		by.Course.Draft = false
		by.SaveCourse()
		founder, _ := by.Member(by.User.ID)
		founder.Staff = true
		by.SaveMember(founder)
	}
	return by
}

func (p Pass) as(role Role) actor {
	if p.actor.Scope == nil || p.role < role && !(role == AsParticipant && p.actor.staff) {
		panic("course: a use case is called without the check of its role")
	}
	return p.actor
}
