package manage

import (
	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/session"
)

var (
	usagePage = parse("usage.html")
	auditPage = parse("audit.html")
)

func showUsage(r *page.Request) error {
	type cost struct {
		course.Activity // zero for previews and rehearsals
		Used, Budget    int64
	}
	var data struct {
		Costs          []cost
		Dialogues      session.Usage
		Prompts, Total int64
	}
	add := func(id course.ActivityID, used, budget int64) {
		a, _ := r.Scope.Activity(id)
		data.Costs = append(data.Costs, cost{a, used, budget})
		data.Total += used
	}
	for _, c := range report.Costs(r.Teacher()) {
		add(c.Assignment, c.Input+c.Output, c.Budget)
		data.Dialogues.Input += c.Input
		data.Dialogues.Cached += c.Cached
		data.Dialogues.Output += c.Output
	}
	for _, c := range contest.Costs(r.Teacher()) {
		add(c.Contest, int64(c.Tokens), int64(c.Budget))
		data.Prompts += int64(c.Tokens)
	}
	return r.Show(usagePage, data)
}

func showAudit(r *page.Request) error {
	actions, total := classroom.RecentActions(r.Teacher(), skipped(r), perPage)
	return r.Show(auditPage, struct {
		Actions []classroom.Action
		Pager   pager
	}{actions, pagerOf(r, total)})
}
