package grade

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

const reviewPage = 8

// A concern is an attempt that needs staff.
type concern struct {
	record.Ref
	name, why string
	urgency   int // the lower, the sooner it is listed
}

// concerns returns those of an assignment, and counts its held grades.
func concerns(s *course.Scope, as record.Assignment) (found []concern, held int) {
	for theirs := range record.ByPerson(s, as.ID) {
		for _, at := range theirs {
			if at.Marked() && as.Holds(s, at) {
				held++
			}
			c := concern{Ref: at.Ref, why: report.Doubt(at), urgency: 2}
			if _, open := at.Appeal(); open {
				c.why, c.urgency = "appeals: “"+view.Shorten(unanswered(at), 200)+"”", 0
			} else if at.Flagged() {
				c.urgency = 1
			}
			if c.why != "" {
				c.name = s.Person(at.User).Name
				found = append(found, c)
			}
		}
	}
	return found, held
}

// unanswered returns an open appeal, with all that has been added to it.
func unanswered(at *record.Attempt) string {
	var texts []string
	for _, a := range at.Appeals {
		if a.Settled.IsZero() {
			texts = append(texts, a.Text)
		}
	}
	return strings.Join(texts, " / ")
}

func (g Grader) review(ctx context.Context, c *command.Call) error {
	if c.Has("restore") {
		return c.Update(ctx, func() error { return g.restore(c) })
	}
	return c.View(ctx, func() error { return listConcerns(c) })
}

func listConcerns(c *command.Call) error {
	assignments := slices.DeleteFunc(record.Assignments(c.Scope), func(as record.Assignment) bool { return as.Withdrawn })
	if c.Arg("assignment") != "" {
		a, err := c.ActivityArg()
		if err != nil {
			return err
		}
		assignments = []record.Assignment{record.Of(c.Scope, a)}
	}
	var all []concern
	releases := new(view.Message)
	for _, as := range assignments {
		found, held := concerns(c.Scope, as)
		all = append(all, found...)
		releases.Append(offerRestore(c.Scope, as))
		if held > 0 {
			releases.Line("`%s` has %s held back from students.", as.ID, view.Count(held, "grade", "grades")).Button("Release "+string(as.ID), "admin release "+string(as.ID))
		}
	}
	if len(all) == 0 {
		return c.Reply(view.Say("Nothing is appealed, flagged or pending.").Append(releases).Button("What is open", "list"))
	}
	slices.SortStableFunc(all, func(a, b concern) int { return cmp.Or(cmp.Compare(a.urgency, b.urgency), cmp.Compare(a.ID, b.ID)) })
	from, _ := strconv.Atoi(c.Arg("from")) // only a button gives it
	from = min(from, (len(all)-1)/reviewPage*reviewPage)
	m := view.Title("To review: %d", len(all))
	for i, one := range all[from:min(from+reviewPage, len(all))] {
		m.Line("%d. *%s*, `%s`, attempt %d: %s", from+i+1, one.name, one.Assignment, one.Number, one.why)
		m.Button(fmt.Sprintf("%d. %s", from+i+1, view.Shorten(one.name, 24)), report.StaffLine("report", one.Ref))
	}
	if from+reviewPage < len(all) {
		m.Offer("More", chat.Plain, c.Again("from", strconv.Itoa(from+reviewPage)))
	}
	return c.Reply(m.Append(releases).Note("Giving a score, even the same one, takes a session off this list."))
}
