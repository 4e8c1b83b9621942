// Package platforms has the routes that an LMS uses, and the pages on which teachers and the operator connect one.
package platforms

import (
	"embed"

	"github.com/agon-chat/agon/bot/internal/core/account"
	"github.com/agon-chat/agon/bot/internal/core/lms"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/lti"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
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
	const settings = page.InCourse + "/lms"
	return []page.Route{
		{Pattern: "GET " + lti.KeysPath, Who: page.Public, Handle: publishKeys, Slow: true},
		{Pattern: "GET " + lti.RegisterPath, Who: page.Public, Handle: showInvitation, FromLMS: true},
		{Pattern: "POST " + lti.RegisterPath, Who: page.Public, Handle: p.register, Form: showInvitation, FromLMS: true, Slow: true},
		{Pattern: "GET " + lti.LoginPath, Who: page.Public, Handle: p.login, FromLMS: true, Slow: true},
		{Pattern: "POST " + lti.LoginPath, Who: page.Public, Handle: p.login, FromLMS: true, Slow: true},
		{Pattern: "POST " + lti.LaunchPath, Who: page.Public, Handle: p.launch, FromLMS: true, Slow: true},
		{Pattern: "POST /lti/tie", Who: page.Public, Handle: p.tie, Form: showTie, FromLMS: true},
		{Pattern: "POST /lti/choose", Who: page.Public, Handle: p.choose, FromLMS: true},

		{Pattern: "GET " + settings, Who: page.Teacher, Handle: p.showSettings, Tab: phrase.New("LMS")},
		{Pattern: "POST " + settings + "/invite", Who: page.Teacher, Handle: p.invite, Form: p.showSettings, Action: "course lms"},
		{Pattern: "POST " + settings + "/register", Who: page.Teacher, Handle: registerByHand, Form: p.showSettings, Action: "lms register"},
		{Pattern: "POST " + settings + "/refresh", Who: page.Teacher, Handle: refresh, Form: p.showSettings, Action: "lms refresh", Archives: true},
		{Pattern: "POST " + settings + "/untie", Who: page.Teacher, Handle: untie, Form: p.showSettings, Action: "lms untie", Archives: true},

		{Pattern: "GET " + page.InCourse + "/logins", Who: page.Member, Handle: showJoin},
		{Pattern: "POST " + page.InCourse + "/logins", Who: page.Member, Handle: p.join, Form: showJoin},

		{Pattern: "GET /operator/lms", Who: page.Operator, Handle: showRegistrations},
		{Pattern: "POST /operator/lms", Who: page.Operator, Handle: changeRegistrations, Form: showRegistrations},
	}
}
