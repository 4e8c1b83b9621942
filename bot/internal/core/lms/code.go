package lms

import (
	"crypto/rand"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/account"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/lti"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/store"
)

// CodeLife is how long an invitation and a code work. An LMS's administrator may take days to get to it.
const CodeLife = 14 * 24 * time.Hour

// A code lets whoever has it register an LMS, or tie one of an LMS's courses to a course. It works once.
type code struct {
	Course  int64     `json:"course"`
	Expires time.Time `json:"expires"`
	Used    bool      `json:"used,omitempty"`
}

// Both tables are keyed by the hash of a code's text.
var (
	invitations = store.NewTable[code]("lms.invitation")
	tieCodes    = store.NewTable[code]("lms.code")
)

// An Invitation is what a teacher needs to connect their course.
type Invitation struct {
	Address string // for the LMS's dynamic registration
	Code    string // for the first launch from the LMS's course
}

// Invite makes an invitation.
func Invite(by course.Teacher) (Invitation, error) {
	if by.SiteURL() == "" {
		return Invitation{}, refusal.Conflict("An LMS needs Agon's site, which is off. The operator turns it on with `AGON_WEB`.")
	}
	secret, text := rand.Text(), account.NewCode()
	issue(by.Scope, invitations, secret)
	issue(by.Scope, tieCodes, text)
	return Invitation{by.SiteURL() + lti.RegisterPath + "?invitation=" + secret, text}, nil
}

func issue(s *course.Scope, table store.Table[code], text string) {
	for key, old := range table.Scan(s.Tx, store.K()) {
		if s.Now.Sub(old.Expires) > CodeLife {
			table.Delete(s.Tx, key)
		}
	}
	table.Put(s.Tx, account.CodeKey(text), code{Course: s.Course.ID, Expires: s.Now.Add(CodeLife)})
}

// find returns the Scope of the course whose code that is.
func find(s *course.Scope, table store.Table[code], text string) (*course.Scope, error) {
	c, ok := table.Get(s.Tx, account.CodeKey(text))
	switch {
	case !ok:
		return nil, refusal.NotFound("There is no such code. Check it, or get a new one from the course's LMS page or with `course lms`.").At("code")
	case c.Used:
		return nil, refusal.Conflict("That code has been used. Get a new one from the course's LMS page or with `course lms`.").At("code")
	case !s.Now.Before(c.Expires):
		return nil, refusal.Conflict("That code has expired: one lasts 14 days. Get a new one from the course's LMS page or with `course lms`.").At("code")
	}
	return s.Enter(c.Course)
}

// redeem is like find, and uses the code up.
func redeem(s *course.Scope, table store.Table[code], text string) (*course.Scope, error) {
	s, err := find(s, table, text)
	if err == nil {
		table.Put(s.Tx, account.CodeKey(text), code{s.Course.ID, s.Now, true})
	}
	return s, err
}
