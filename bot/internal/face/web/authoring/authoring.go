// Package authoring has the pages on which a teacher writes templates, and sets and runs assignments and contests.
package authoring

import (
	"embed"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/author"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/web/form"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/internal/app/reading"
)

//go:embed *.html
var files embed.FS

var listPage = page.Parse(files, "list.html")

type pages struct{ core.Core }

// Routes returns the pages.
func Routes(c core.Core) []page.Route {
	p := pages{c}
	const (
		get, post  = "GET " + page.InCourse, "POST " + page.InCourse
		ofTemplate = "/author/templates/{id}"
		ofActivity = "/author/activities/{id}"
		ofContest  = "/author/contests/{id}"
	)
	return slices.Concat(
		[]page.Route{
			{Pattern: get + "/author", Who: page.Teacher, Handle: list, Tab: phrase.New("Assignments")},
			{Pattern: get + ofTemplate, Who: page.Teacher, Handle: p.showTemplate},
			{Pattern: get + ofTemplate + "/text", Who: page.Teacher, Handle: showReadings},
			{Pattern: get + ofTemplate + "/versions", Who: page.Teacher, Handle: compareVersions},
			{Pattern: post + ofTemplate + "/reading/remove", Who: page.Teacher, Handle: removeReading, Form: p.showTemplate, Action: "template reading"},
			{Pattern: post + ofTemplate + "/example/remove", Who: page.Teacher, Handle: removeExample, Form: p.showTemplate, Action: "template example"},
			{Pattern: get + ofActivity, Who: page.Teacher, Handle: p.showActivity},
			{Pattern: post + ofActivity + "/regrade/decide", Who: page.Teacher, Handle: decideRegrade, Form: showComparison, Action: "regrade"},
			{Pattern: get + ofActivity + "/regrade/compare", Who: page.Teacher, Handle: showComparison},
		},
		form.Routes("/author/new-template", showEditor, page.Route{Handle: saveTemplate, Slow: true, Action: "template new"}),
		form.Routes(ofTemplate+"/edit", showEditor, page.Route{Handle: saveTemplate, Slow: true, Action: "template edit"}),
		form.Routes(ofTemplate+"/rubric", askRubric, page.Route{Handle: importRubric, Slow: true, MaxBody: template.MaxRubricBytes + form.Room, Action: "template rubric"}),
		form.Routes(ofTemplate+"/reading", askReading, page.Route{Handle: addReading, Slow: true, MaxBody: reading.MaxSize + form.Room, Action: "template reading"}),
		form.Routes(ofTemplate+"/example", askExample, page.Route{Handle: addExample, Action: "template example"}),
		form.Routes(ofTemplate+"/preview", askPreview, page.Route{Handle: p.preview, Action: "preview"}),
		form.Routes(ofTemplate+"/rehearsal", p.showRehearsal, page.Route{Handle: p.rehearse, Action: "template rehearse"}),
		form.Routes(ofTemplate+"/publish", askPublish, page.Route{Handle: publish, Action: "template publish"}),
		form.Routes(ofTemplate+"/discard", askDiscard, page.Route{Handle: discard, Action: "template discard"}),

		form.Routes("/author/new-assignment", askAssignment, page.Route{Handle: p.assign, Action: "assign"}),
		form.Routes("/author/new-contest", askContest, page.Route{Handle: createContest, Action: "contest"}),
		form.Routes(ofActivity+"/edit", p.askSettings, page.Route{Handle: p.set, Action: "set"}),
		form.Routes(ofActivity+"/close", askClose, page.Route{Handle: p.close, Action: "close"}),
		form.Routes(ofActivity+"/withdraw", askWithdraw, page.Route{Handle: p.withdraw, Action: "withdraw"}),
		form.Routes(ofActivity+"/release", askRelease, page.Route{Handle: release, Action: "release"}),
		form.Routes(ofActivity+"/regrade", askRegrade, page.Route{Handle: p.regrade, Slow: true, Action: "regrade"}),
		form.Routes(ofActivity+"/restore", askRestore, page.Route{Handle: p.restore, Action: "restore"}),

		form.Routes(ofContest+"/entries", askEntries, page.Route{Who: page.Staff, Handle: inspect, Action: "course entries"}),
		form.Routes(ofContest+"/unname", askName, page.Route{Who: page.Staff, Handle: clearName, Action: "course unname"}),
		form.Routes(ofContest+"/team", askTeam, page.Route{Handle: moveToTeam, Action: "course team"}),
		form.Routes(ofContest+"/disqualify", askDisqualify, page.Route{Handle: disqualify, Action: "disqualify"}),
		form.Routes(ofContest+"/reinstate", askReinstate, page.Route{Handle: reinstate, Action: "reinstate"}),
	)
}

// Notices refresh the page of a teacher who waits for a rehearsal or a regrade.
func Notices() []course.Listener {
	refresh := func(s *course.Scope, to course.Address) {
		if to.Platform == course.Web {
			s.WorkChanged(course.MemberID(to.User))
		}
	}
	return []course.Listener{
		course.On(func(s *course.Scope, n author.RehearsedNotice) { refresh(s, n.ReplyTo) }),
		course.On(func(s *course.Scope, n grade.ComparisonNotice) { refresh(s, n.ReplyTo) }),
	}
}

func list(r *page.Request) error {
	data := struct {
		Activities []standing
		Templates  []template.Details
		CanAssign  bool
	}{Templates: template.List(r.Teacher())}
	for _, a := range r.Activities() {
		data.Activities = append(data.Activities, standingOf(r.Scope, a))
	}
	data.CanAssign = slices.ContainsFunc(data.Templates, func(d template.Details) bool { return !d.IsDraft() })
	return r.Show(listPage, data)
}

func backToList(r *page.Request) form.Link {
	return form.Link{Label: phrase.New("Assignments"), Path: r.Path("author")}
}
