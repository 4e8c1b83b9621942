// Package platforms has the routes that an LMS uses, and the operator's page of registrations. A course's LMS page is in package manage.
package platforms

import (
	"embed"

	"github.com/agon-chat/agon/bot/internal/core/account"
	"github.com/agon-chat/agon/bot/internal/core/lms"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/lti"
)

//go:embed *.html
var files embed.FS

type pages struct {
	lms.LMS
	accounts account.Accounts
}

// Routes returns the pages.
func Routes(core lms.LMS, accounts account.Accounts) []page.Route {
	p := pages{core, accounts}
	forStudents := page.Translated([]page.Route{
		{Pattern: "GET " + lti.LoginPath, Who: page.Public, Handle: p.login, FromLMS: true, Slow: true},
		{Pattern: "POST " + lti.LoginPath, Who: page.Public, Handle: p.login, FromLMS: true, Slow: true},
		{Pattern: "GET " + page.InCourse + "/logins", Who: page.Member, Handle: showJoin},
		{Pattern: "POST " + page.InCourse + "/logins", Who: page.Member, Handle: p.join, Form: showJoin},
	}...)
	return append(forStudents, []page.Route{
		{Pattern: "GET " + lti.KeysPath, Who: page.Public, Handle: publishKeys, Slow: true},
		{Pattern: "GET " + lti.RegisterPath, Who: page.Public, Handle: showInvitation, FromLMS: true},
		{Pattern: "POST " + lti.RegisterPath, Who: page.Public, Handle: p.register, Form: showInvitation, FromLMS: true, Slow: true},
		{Pattern: "POST " + lti.LaunchPath, Who: page.Public, Handle: p.launch, FromLMS: true, Slow: true},
		{Pattern: "POST /lti/tie", Who: page.Public, Handle: p.tie, Form: showTie, FromLMS: true},
		{Pattern: "POST /lti/choose", Who: page.Public, Handle: p.choose, FromLMS: true},

		{Pattern: "GET /operator/lms", Who: page.Operator, Handle: showRegistrations},
		{Pattern: "POST /operator/lms", Who: page.Operator, Handle: changeRegistrations, Form: showRegistrations},
	}...)
}
