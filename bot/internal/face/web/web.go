// Package web is the site: the face of the core that people reach in a browser.
//
// Package page has what all pages share. Each other package has the routes,
// handlers and templates of one subject, and is listed here.
package web

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/web/accounts"
	"github.com/agon-chat/agon/bot/internal/face/web/authoring"
	"github.com/agon-chat/agon/bot/internal/face/web/classwork"
	"github.com/agon-chat/agon/bot/internal/face/web/contests"
	"github.com/agon-chat/agon/bot/internal/face/web/cups"
	"github.com/agon-chat/agon/bot/internal/face/web/dialogues"
	"github.com/agon-chat/agon/bot/internal/face/web/home"
	"github.com/agon-chat/agon/bot/internal/face/web/manage"
	"github.com/agon-chat/agon/bot/internal/face/web/operator"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/face/web/platforms"
	"github.com/agon-chat/agon/bot/internal/face/web/playground"
)

// Routes returns the site's table. A course's tabs come in its order.
func Routes(c core.Core) []page.Route {
	return slices.Concat(
		[]page.Route{page.Events},
		page.Translated(home.Routes(c.Kinds)...),
		page.Translated(dialogues.Routes(c.Dialogues.Talk)...),
		contests.Routes(),
		classwork.Routes(c),
		authoring.Routes(c),
		manage.Routes(c),
		page.Translated(accounts.Routes(c.Classroom)...),
		cups.Routes(),
		playground.Routes(),
		operator.Routes(),
		platforms.Routes(c.LMS, c.Accounts),
	)
}

// Notices returns the site's listeners.
func Notices() []course.Listener { return slices.Concat(contests.Notices(), authoring.Notices()) }
