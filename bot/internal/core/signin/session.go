package signin

import (
	"cmp"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
)

// SessionLife is how long a session lasts. It is about a term, since some people have no easy way to a new link.
const SessionLife = 150 * 24 * time.Hour

// mostSessions bounds a login's sessions. One more ends the oldest.
const mostSessions = 20

// A Session is a browser's sign-in.
type Session struct {
	ID string // which is not its token
	Grant
	Began  time.Time
	Device string
}

// Open begins a session for someone whose identity has been proved, and returns its token.
func Open(s *course.Scope, g Grant, device string) (token string) {
	if others := g.sessions(s); len(others) >= mostSessions {
		others[len(others)-1].delete(s.Tx)
	}
	return issue(s, secret{Kind: session, Grant: g, Device: device}, SessionLife)
}

// Find returns the session that has a token. One from a roster link lasts only while someone is linked to its row.
func Find(s *course.Scope, token string) (Session, bool) {
	c, ok := find(s.Tx, token)
	if !ok || c.Kind != session || !s.Now.Before(c.Expires) {
		return Session{}, false
	}
	if _, row, _ := c.row(s); c.hasRow() && row.User == "" {
		return Session{}, false
	}
	return c.session(), true
}

func (c secret) session() Session { return Session{c.ID, c.Grant, c.Made, c.Device} }

// sessions returns the login's sessions that reach no further than the grant, the newest first.
func (g Grant) sessions(s *course.Scope) []secret {
	all := slices.DeleteFunc(secretsOf(s.Tx, g.Login), func(c secret) bool {
		return c.Kind != session || !s.Now.Before(c.Expires) || g.Course != 0 && c.Course != g.Course
	})
	slices.SortStableFunc(all, func(a, b secret) int { return b.Made.Compare(a.Made) })
	return all
}

// All returns the sessions of the same person, this one among them, the newest first.
func (own Session) All(s *course.Scope) (all []Session) {
	for _, c := range own.sessions(s) {
		all = append(all, c.session())
	}
	return all
}

// End ends one of those sessions, if it has not ended.
func (own Session) End(s *course.Scope, id string) {
	for _, c := range own.sessions(s) {
		if c.ID == id {
			c.delete(s.Tx)
		}
	}
}

// Logins returns the logins that count as the same person, of which a session for one course learns only its own.
func (own Session) Logins(s *course.Scope) []course.Login {
	if own.Course != 0 {
		return []course.Login{own.Login}
	}
	return course.Account(s.Tx, own.Login)
}

// DeviceLink returns a link that gives another browser the same sign-in. It is good once, for 10 minutes, and replaces any such link.
func (own Session) DeviceLink(s *course.Scope) string {
	for _, c := range secretsOf(s.Tx, own.Login) {
		if c.Kind == onceLink && c.Course == own.Course && c.Landing == (Landing{}) {
			c.delete(s.Tx)
		}
	}
	g := own.Grant
	g.Until = cmp.Or(g.Until, own.Began.Add(SessionLife)) // or a session could renew itself for ever
	return issueLink(s, onceLink, g, Landing{}, shortLife)
}
