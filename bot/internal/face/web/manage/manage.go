// Package manage has the pages about a course itself: its settings, roster, staff, LMS, exports, usage and audit record.
package manage

import (
	"embed"
	"net/url"
	"slices"
	"strconv"

	"github.com/agon-chat/agon/bot/internal/core"
	"github.com/agon-chat/agon/bot/internal/core/coursefile"
	"github.com/agon-chat/agon/bot/internal/core/gradebook/sheet"
	"github.com/agon-chat/agon/bot/internal/face/web/form"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

//go:embed *.html
var files embed.FS

func parse(name string) *page.Template { return page.Parse(files, name, "shared.html") }

type pages struct{ core.Core }

// Routes returns the pages. A person is {user} in a path, since {id} would go in the audit record and outlive their erasure.
func Routes(c core.Core) []page.Route {
	p := pages{c}
	const (
		get, post = "GET " + page.InCourse + "/manage", "POST " + page.InCourse + "/manage"
		ofPerson  = "/people/{user}"
	)
	return slices.Concat(
		[]page.Route{
			{Pattern: get, Who: page.Teacher, Handle: showCourse, Tab: phrase.New("Course")},
			{Pattern: post + "/venues/add", Who: page.Teacher, Handle: venueCode, Action: "course venue"},
			{Pattern: post + "/venues/remove", Who: page.Teacher, Handle: p.removeVenue, Form: showCourse, Action: "course venue"},
			{Pattern: get + "/roster", Who: page.Teacher, Handle: showRoster},
			{Pattern: post + "/roster/claims", Who: page.Teacher, Handle: p.decideClaims, Form: showRoster, Action: "roster claims"},
			{Pattern: get + ofPerson, Who: page.Teacher, Handle: showPerson},
			{Pattern: post + ofPerson + "/unlink", Who: page.Teacher, Handle: p.unlink, Form: showPerson, Action: "roster unlink"},
			{Pattern: post + ofPerson + "/keep", Who: page.Teacher, Handle: p.keep, Form: showPerson, Action: "course keep"},
			{Pattern: get + "/staff", Who: page.Teacher, Handle: showStaff},
			{Pattern: get + "/lms", Who: page.Teacher, Handle: p.showLMS},
			{Pattern: post + "/lms/invite", Who: page.Teacher, Handle: p.inviteLMS, Form: p.showLMS, Action: "course lms"},
			{Pattern: post + "/lms/register", Who: page.Teacher, Handle: registerByHand, Form: p.showLMS, Action: "lms register"},
			{Pattern: post + "/lms/refresh", Who: page.Teacher, Handle: refreshLMS, Form: p.showLMS, Action: "lms refresh", Archives: true},
			{Pattern: post + "/lms/untie", Who: page.Teacher, Handle: untieLMS, Form: p.showLMS, Action: "lms untie", Archives: true},
			{Pattern: get + "/usage", Who: page.Teacher, Handle: showUsage},
			{Pattern: get + "/audit", Who: page.Teacher, Handle: showAudit},
			{Pattern: get + "/exports", Who: page.Staff, Handle: showExports},
			{Pattern: get + "/exports/grades", Who: page.Teacher, Handle: p.exportGrades, Slow: true, Action: "export grades"},
			{Pattern: get + "/exports/course", Who: page.Teacher, Handle: p.exportCourse, Action: "export course"},
			{Pattern: get + "/exports/links.csv", Who: page.Teacher, Handle: exportLinks, Action: "export roster"},
			{Pattern: get + "/exports/audit.csv", Who: page.Teacher, Handle: exportAudit, Action: "course audit"},
			{Pattern: get + "/exports/{id}", Who: page.Staff, Handle: exportActivity, Action: "export"},
		},
		form.Routes("/manage/settings", askSettings, page.Route{Handle: p.configure, Action: "course set"}),
		form.Routes("/manage/apply", askFile, page.Route{Handle: p.apply, Slow: true, MaxBody: coursefile.Limit + form.Room, Action: "apply"}),
		form.Routes("/manage/copy", askCopy, page.Route{Handle: p.copyCourse, Action: "course copy"}),
		form.Routes("/manage/archive", askArchive, page.Route{Handle: p.archive, Action: "course archive"}),
		form.Routes("/manage/roster/upload", askRoster, page.Route{Handle: p.upload, Slow: true, MaxBody: sheet.MaxBytes + form.Room, Action: "roster upload"}),
		form.Routes("/manage/roster/invite", askInvitations, page.Route{Handle: inviteRoster, Action: "roster invite"}),
		form.Routes("/manage"+ofPerson+"/invite", askReinvite, page.Route{Handle: reinvite, Action: "roster invite"}),
		form.Routes("/manage"+ofPerson+"/link", askLink, page.Route{Handle: p.link, Action: "roster link"}),
		form.Routes("/manage"+ofPerson+"/role", askRole, page.Route{Handle: setRole, Action: "staff role"}),
		form.Routes("/manage"+ofPerson+"/erase", askErase, page.Route{Handle: p.erase, Archives: true, Action: "erase"}),
	)
}

// perPage is how many rows of a long list a page shows.
const perPage = 50

// A pager is one page of a long list, for the template "pager".
type pager struct {
	Skip, End, Total int
	Previous, Next   string // empty if there is none
}

// skipped returns how many rows come before the page that the request asks for.
func skipped(r *page.Request) int { return min(max(r.Number("page")-1, 0), 1_000_000) * perPage }

func pagerOf(r *page.Request, total int) pager {
	p := pager{Skip: min(skipped(r), total), Total: total}
	p.End = min(p.Skip+perPage, total)
	link := func(skip int) string {
		return "?" + url.Values{"page": {strconv.Itoa(skip/perPage + 1)}, "q": {r.Form("q")}}.Encode()
	}
	if p.Skip > 0 {
		p.Previous = link(p.Skip - 1)
	}
	if p.End < total {
		p.Next = link(p.End)
	}
	return p
}
