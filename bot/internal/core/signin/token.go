package signin

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/app/apiv1"
)

// apiToken is the kind of secret that the API takes. It opens no page, and makes no other secret.
const apiToken kind = "token"

// mostTokens bounds a login's tokens for one course.
const mostTokens = 10

// A Token lets the command line or a script act as one person in one course.
type Token struct {
	ID            string // which is not its text
	Made, Expires time.Time
	// Text is what its holder sends. It is set only when the token is made.
	Text string
}

// ChatToken makes a token for the caller's chat login.
func ChatToken(by course.Participant) (Token, error) {
	if err := by.WholeAccount(); err != nil {
		return Token{}, err
	}
	return issueToken(by, Grant{Login: by.Login(), Name: cmp.Or(by.User.Name, string(by.User.ID))})
}

// NewToken makes a token that reaches no further than the session, and expires no later. The caller is the session's holder.
func (own Session) NewToken(by course.Participant) (Token, error) {
	g := own.Grant
	g.Until = cmp.Or(g.Until, own.Began.Add(SessionLife))
	return issueToken(by, g)
}

// ErrManyTokens is the cause of a refusal to make one more token.
const ErrManyTokens refusal.Cause = "there are too many tokens"

// issueToken confines a grant to the caller's course, and stores it as a token.
func issueToken(by course.Participant, g Grant) (Token, error) {
	if err := needSite(by.Scope); err != nil {
		return Token{}, err
	}
	if by.Course.ID == 0 || by.Course.IsCommons() || by.Course.Draft {
		return Token{}, refusal.Conflict("A token is for one course, and you are in none here. Ask for it in your course's channel.")
	}
	if g.Course == 0 {
		g.Course, g.Role = by.Course.ID, roleOf(by)
	}
	g.AdminOf, g.AdminUntil, g.Frames = 0, time.Time{}, ""
	if _, err := by.Admit(g.Caller(by.Scope), course.Need{Role: course.AsParticipant, Archives: true}); err != nil {
		return Token{}, refusal.Forbidden("A token does not carry an administrator's rights. Add yourself to the staff of *%s* first.", by.Course.Title)
	}
	ofOtherLogin := func(c secret) bool { return c.Login != g.Login }
	if len(slices.DeleteFunc(tokensOf(by.Scope, by.ID), ofOtherLogin)) >= mostTokens {
		return Token{}, refusal.Conflict("You have %d tokens for *%s*, which is the limit. End one first.", mostTokens, by.Course.Title).
			Because(ErrManyTokens)
	}
	text := issue(by.Scope, secret{Kind: apiToken, Grant: g}, SessionLife)
	c, _ := find(by.Tx, text)
	return Token{c.ID, c.Made, c.Expires, apiv1.TokenPrefix + text}, nil
}

// roleOf returns the role that the course has given the caller, leaving aside an administrator's rights.
func roleOf(by course.Participant) course.Role {
	switch m, _ := by.Member(by.ID); {
	case m.IsTeacher():
		return course.AsTeacher
	case m.Staff:
		return course.AsStaff
	}
	return course.AsParticipant
}

// FindToken returns the grant of a token that works. One from a roster row works only while someone is linked to that row.
func FindToken(s *course.Scope, token string) (Grant, bool) {
	text, prefixed := strings.CutPrefix(token, apiv1.TokenPrefix)
	if !prefixed {
		return Grant{}, false
	}
	c, ok := find(s.Tx, text)
	if !ok || c.Kind != apiToken || !s.Now.Before(c.Expires) {
		return Grant{}, false
	}
	if _, row, _ := c.row(s); c.hasRow() && row.User == "" {
		return Grant{}, false
	}
	return c.Grant, true
}

// tokensOf returns a member's tokens for the course that have not expired, the newest first.
func tokensOf(s *course.Scope, id course.MemberID) []secret {
	all := slices.DeleteFunc(heldFor(s, id), func(c secret) bool { return c.Kind != apiToken || !s.Now.Before(c.Expires) })
	slices.SortStableFunc(all, func(a, b secret) int { return b.Made.Compare(a.Made) })
	return all
}

// ownTokens is tokensOf for the caller. A sign-in for one course has only the tokens of its own login.
func ownTokens(by course.Visitor) []secret {
	return slices.DeleteFunc(tokensOf(by.Scope, by.ID), func(c secret) bool { return by.Confined() && c.Login != by.Login() })
}

// Tokens returns the caller's tokens for the course, the newest first.
func Tokens(by course.Visitor) (all []Token) {
	for _, c := range ownTokens(by) {
		all = append(all, Token{ID: c.ID, Made: c.Made, Expires: c.Expires})
	}
	return all
}

// EndToken ends one of those tokens, if it has not ended.
func EndToken(by course.Visitor, id string) {
	for _, c := range ownTokens(by) {
		if c.ID == id {
			c.delete(by.Tx)
		}
	}
}

// EndTokensOf ends all of a person's tokens for the course, whichever of their logins made them.
func EndTokensOf(by course.Teacher, id course.MemberID) {
	by.Concerns(id)
	for _, c := range tokensOf(by.Scope, id) {
		c.delete(by.Tx)
	}
}
