package signin

import (
	"cmp"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// How long each kind of link works.
const (
	shortLife      = 10 * time.Minute
	operatorLife   = 24 * time.Hour
	invitationLife = 14 * 24 * time.Hour
	termLife       = 200 * 24 * time.Hour
	// adminLife is how long a chat administrator counts as a teacher on the site.
	adminLife = 24 * time.Hour
)

// A Landing is where a link leads. It may name a course, and an activity in that.
type Landing struct {
	Course   int64             `json:"course,omitempty"`
	Activity course.ActivityID `json:"activity,omitempty"`
}

// issueLink stores a link, and returns its address.
func issueLink(s *course.Scope, k kind, g Grant, to Landing, life time.Duration) string {
	return s.SiteURL() + "/login/" + issue(s, secret{Kind: k, Grant: g, Landing: to}, life)
}

func needSite(s *course.Scope) error {
	if s.SiteURL() == "" {
		return refusal.Conflict("The site is off. Whoever runs the bot can turn it on with `AGON_WEB`.")
	}
	return nil
}

// ChatLink returns a link that signs the caller in as their chat login. It is good once, for 10 minutes.
func ChatLink(by course.Visitor, activity course.ActivityID) (string, error) {
	if err := cmp.Or(needSite(by.Scope), by.WholeAccount()); err != nil {
		return "", err
	}
	g := Grant{Login: by.Login(), Name: cmp.Or(by.User.Name, string(by.User.ID))}
	if by.IsTeacher() && by.User.Admin {
		g.AdminOf, g.AdminUntil = by.Course.ID, by.Now.Add(adminLife)
	}
	return issueLink(by.Scope, onceLink, g, Landing{by.Course.ID, activity}, shortLife), nil
}

// The causes for which a link is refused.
const (
	ErrNoLink refusal.Cause = "there is no such link"
	ErrSpent  refusal.Cause = "the link is used or has expired"
)

// A Link says whose a link is.
type Link struct {
	Name    string
	Title   string // of the only course that it reaches, if it reaches only one
	Landing Landing
}

func findLink(s *course.Scope, token string) (secret, error) {
	c, ok := find(s.Tx, token)
	_, _, onRoster := c.row(s)
	switch {
	case !ok || c.Kind != onceLink && c.Kind != termLink:
		return c, refusal.NotFound("There is no such link. It may have been cut short, or replaced by a newer one.").Because(ErrNoLink)
	case c.Used:
		return c, refusal.Conflict("This link has been used, and works only once. Here is how to get another.").Because(ErrSpent)
	case !s.Now.Before(c.Expires):
		return c, refusal.Conflict("This link has expired. Here is how to get another.").Because(ErrSpent)
	case c.hasRow() && !onRoster:
		return c, refusal.Conflict("This link is for someone who is no longer on the course's roster.").Because(ErrSpent)
	}
	return c, nil
}

// Peek says whose a link is. It changes nothing, since previews and mail scanners open links too.
func Peek(s *course.Scope, token string) (Link, error) {
	c, err := findLink(s, token)
	if err != nil {
		return Link{}, err
	}
	only, _ := course.Get(s.Tx, c.Course)
	return Link{c.Name, only.Title, c.Landing}, nil
}

// Redeem signs in with a link, and returns the token of the new session. Device describes the browser.
func Redeem(s *course.Scope, token, device string) (sessionToken string, to Landing, err error) {
	c, err := findLink(s, token)
	if err != nil {
		return "", to, err
	}
	if c.Kind == onceLink {
		c.Used = true
		c.save(s.Tx)
	}
	if in, row, ok := c.row(s); ok && row.User == "" {
		in.Link(in.UpsertMember(course.Web, chat.User{ID: c.Login.User, Name: row.Name}).User, row.Key)
	}
	if c.IsOperator() {
		operatorCame.Put(s.Tx, loginKey(Operator), true)
	}
	return Open(s, c.Grant, device), c.Landing, nil
}
