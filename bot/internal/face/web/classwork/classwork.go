// Package classwork has the pages on which staff follow and mark a class's work: the class, the desk and insights.
package classwork

import (
	"cmp"
	"embed"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/internal/core"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

//go:embed *.html
var files embed.FS

func parse(name string) *page.Template { return page.Parse(files, name, "shared.html") }

type pages struct{ core.Core }

// Routes returns the pages.
func Routes(c core.Core) []page.Route {
	const (
		get, post = "GET " + page.InCourse, "POST " + page.InCourse
		student   = "/class/students/{student}"
		session   = "/desk/{id}/{session}"
	)
	p := pages{c}
	return []page.Route{
		{Pattern: get + "/class", Who: page.Staff, Handle: p.showClass, Tab: phrase.New("Class")},
		{Pattern: get + "/class/search", Who: page.Staff, Handle: search, Action: "search"},
		{Pattern: get + "/class/exceptions", Who: page.Teacher, Handle: showExceptions},
		{Pattern: get + student, Who: page.Staff, Handle: p.showStudent, Action: "student"},
		{Pattern: post + student, Who: page.Teacher, Handle: p.allow, Form: p.showStudent, Action: "allow"},
		{Pattern: get + student + "/{id}", Who: page.Staff, Handle: p.showWork, Action: "report"},
		{Pattern: post + student + "/{id}/score", Who: page.Staff, Handle: score, Form: p.showWork, Action: "override"},
		{Pattern: post + student + "/{id}/extend", Who: page.Staff, Handle: p.extend, Form: p.showWork, Action: "extend"},

		{Pattern: get + "/desk", Who: page.Staff, Handle: showQueues, Tab: phrase.New("Desk")},
		{Pattern: post + "/desk", Who: page.Staff, Handle: stopMarking, Action: "desk stop"},
		{Pattern: post + "/desk/{id}", Who: page.Staff, Handle: nextSession, Action: "desk next"},
		{Pattern: get + session, Who: page.Staff, Handle: showDesk, Action: "report"},
		{Pattern: post + session, Who: page.Staff, Handle: mark, Form: showDesk, Action: "mark"},
		{Pattern: post + session + "/edit", Who: page.Staff, Handle: editDesk, Form: showDesk, Action: "desk"},

		{Pattern: get + "/insights", Who: page.Staff, Handle: showInsights, Tab: phrase.New("Insights")},
		{Pattern: get + "/insights/misconceptions", Who: page.Staff, Handle: showMisconceptions},
		{Pattern: get + "/insights/similar", Who: page.Staff, Handle: showSimilar, Action: "similar"},
		{Pattern: post + "/insights/{id}/discover", Who: page.Teacher, Handle: p.discover, Form: showMisconceptions, Action: "class discover", Slow: true},
		{Pattern: post + "/insights/{id}/count", Who: page.Teacher, Handle: p.count, Form: showMisconceptions, Action: "class count", Slow: true},
		{Pattern: post + "/insights/{id}/stop", Who: page.Teacher, Handle: stopDiscovery, Form: showMisconceptions, Action: "class discover stop"},
		{Pattern: post + "/insights/{id}/drop", Who: page.Teacher, Handle: drop, Form: showMisconceptions, Action: "class drop"},
		{Pattern: get + "/insights/{id}/followup", Who: page.Teacher, Handle: showFollowUp},
		{Pattern: post + "/insights/{id}/followup", Who: page.Teacher, Handle: p.followUp, Form: showFollowUp, Action: "class followup"},
	}
}

// A query is the filters of a page, which its links and forms carry along.
type query url.Values

func queryOf(r *page.Request, names ...string) query {
	q := url.Values{}
	for _, name := range names {
		if value := r.Form(name); value != "" {
			q.Set(name, value)
		}
	}
	return query(q)
}

// Get returns the value of one filter.
func (q query) Get(name string) string { return url.Values(q).Get(name) }

// On returns a path with the filters, and with further names and values in place of any that they have.
func (q query) On(path string, more ...any) string {
	all := url.Values{}
	maps.Copy(all, q)
	for pair := range slices.Chunk(more, 2) {
		all.Set(fmt.Sprint(pair[0]), fmt.Sprint(pair[1]))
	}
	return strings.TrimSuffix(path+"?"+all.Encode(), "?")
}

// typed returns those of some fields that are not blank.
func typed(r *page.Request, names ...string) setting.Values {
	values := setting.Values{}
	for _, name := range names {
		if value := strings.TrimSpace(r.Form(name)); value != "" {
			values[name] = value
		}
	}
	return values
}

// sectionChoices returns the menu of sections, or none unless the caller has two to choose from.
func sectionChoices(r *page.Request) []page.Choice {
	sections := r.Staff().Sections()
	if len(sections) < 2 {
		return nil
	}
	choices := []page.Choice{{Label: phrase.New("All sections")}}
	for _, name := range sections {
		choices = append(choices, page.Choice{Value: name, Label: name})
	}
	return choices
}

// A picker is the menu of activities, with the one that the page is about.
type picker struct {
	Choices []page.Choice
	ID      course.ActivityID // empty if none has opened
}

// pick offers the activities of some kinds that have opened. Unless the request
// names one, it picks the assignment that was last due or, failing that, the first.
func pick(r *page.Request, kinds ...course.Kind) (p picker) {
	var lastDue time.Time
	for _, a := range r.Activities() {
		if a.Withdrawn || a.Opens.After(r.Now) || !slices.Contains(kinds, a.Kind) {
			continue
		}
		p.Choices = append(p.Choices, page.Choice{Value: string(a.ID), Label: phrase.New("%s (%s)", a.Title, a.ID)})
		p.ID = cmp.Or(p.ID, a.ID)
		if due := a.Terms().Deadline(); a.Kind == course.Assignment && !a.Limited && due.After(lastDue) && due.Before(r.Now) {
			p.ID, lastDue = a.ID, due
		}
	}
	p.ID = cmp.Or(r.Activity(), course.ActivityID(r.Form("in")), p.ID)
	return p
}

// A pager says which part of a long list a page shows. First and Last count from 1.
type pager struct {
	First, Last, Total int
	Previous, Next     string // empty at the list's ends
}

func pagerOf(q query, path string, number, total int) pager {
	p := pager{First: number*report.PageSize + 1, Last: min(total, (number+1)*report.PageSize), Total: total}
	if number > 0 {
		p.Previous = q.On(path, "page", number-1)
	}
	if p.Last < total {
		p.Next = q.On(path, "page", number+1)
	}
	return p
}
