package course

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/feed"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// The platforms of logins that only the site knows. No chat message can reach them.
const (
	Web chat.PlatformName = "web"
	LMS chat.PlatformName = "lti"
)

var sitePlatforms = []chat.PlatformName{Web, LMS}

// OnlyOnSite reports whether a platform is one of those.
func OnlyOnSite(p chat.PlatformName) bool { return slices.Contains(sitePlatforms, p) }

// SiteSpace is the space of the courses whose home is the site. The operator administers it.
const SiteSpace chat.SpaceID = "site"

// A Reach holds a caller to one course, where the source of their sign-in goes no further. The zero Reach holds nobody.
type Reach struct {
	Course int64
	// Role is the most that they may be there, whatever their member's role is.
	Role Role
	// Member, if set, is who they are there, in place of their login's own member.
	Member MemberID
}

// Confined reports whether the caller is held to one course.
func (c Caller) Confined() bool { return c.Reach.Course != 0 }

// Reaches reports whether the caller may learn anything of a course.
func (c Caller) Reaches(course int64) bool { return !c.Confined() || c.Reach.Course == course }

// MemberIn returns who the caller is in a course that they reach.
func (c Caller) MemberIn(s *Scope) MemberID {
	if c.Reach.Member != "" {
		return c.Reach.Member
	}
	return s.MemberOf(c.Login())
}

// limit returns a member with no more of a role than the reach allows.
func (r Reach) limit(m Member) Member {
	if r.Course != 0 {
		m.Joined = m.Joined || m.Staff
		m.Staff = m.Staff && r.Role >= AsStaff
		m.Assistant = m.Assistant || r.Role < AsTeacher
	}
	return m
}

// NoSuchPage is the refusal of a course that the caller may not know of. It is the same as that of one that does not exist.
func NoSuchPage() error { return refusal.NotFound("There is no such page.") }

// Enter is [Scope.Enter] for the courses that the caller reaches.
func (a actor) Enter(id int64) (*Scope, error) {
	if !a.Reaches(id) {
		return nil, NoSuchPage()
	}
	return a.Scope.Enter(id)
}

// MemberLogin returns the login whose account has the caller's work. It differs from their own if they came by a roster link.
func (a actor) MemberLogin() Login {
	if a.Reach.Member != "" {
		return a.Course.LoginOf(a.ID)
	}
	return a.Login()
}

// WholeAccount refuses a caller who is held to one course, for a use case about all of a person's logins.
func (a actor) WholeAccount() error {
	if a.Confined() {
		return refusal.Forbidden("This sign-in is for one course only, so it cannot change your logins.")
	}
	return nil
}

// SiteAddress is the caller's address while they use the site.
func (a actor) SiteAddress() Address { return Address{chat.Address{User: chat.UserID(a.ID)}, Web} }

// RowLogin returns the login of those who sign in by a roster row's link.
func (c Course) RowLogin(key StudentKey) Login {
	return SiteLogin("student", fmt.Sprint(c.ID, "/", key))
}

// SiteMemberOf returns the member that a roster row's link makes by itself, or "" once that login is joined to another.
func (s *Scope) SiteMemberOf(key StudentKey) MemberID {
	login := s.Course.RowLogin(key)
	if len(Account(s.Tx, login)) > 1 {
		return ""
	}
	return s.Course.idOf(login)
}

// SiteLogin returns a login of the site that is always the same for a name, and does not show the name.
func SiteLogin(kind, name string) Login {
	sum := sha256.Sum256([]byte(name))
	return Login{Web, chat.UserID(fmt.Sprintf("%s-%x", kind, sum[:10]))}
}

// SiteURL returns the address of the site, or "" if it is off.
func (s *Scope) SiteURL() string { return s.env.SiteURL }

// Topic names the changes to a member's work, for package feed.
// It is a hash, since topics stay in the store after their person is erased.
func (s *Scope) Topic(id MemberID) string {
	sum := sha256.Sum256([]byte(s.Key(string(id))))
	return hex.EncodeToString(sum[:8])
}

// WorkChanged has a member's open pages show their work anew.
func (s *Scope) WorkChanged(id MemberID) { feed.Publish(s.Tx, s.Topic(id)) }
