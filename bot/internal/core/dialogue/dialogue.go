// Package dialogue runs dialogue challenges. The rules are package session's;
// this package makes assignments of them, and assembles the rest:
//
//   - internal/record: what is stored, and what of it a student may see
//   - report: cards, reports, progress and exports
//   - grade: release, review, appeal, override and regrade
//   - marking: the desk's queues, reservations and saved comments
//   - insights: what the class misunderstood, follow-ups and similar work
//   - author: marked examples and rehearsals
//   - talk: a session's way through its student, the model and the clock
//
// Each imports only those listed before it.
package dialogue

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/author"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/insights"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/talk"
	"github.com/agon-chat/agon/bot/internal/core/feature"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/scheduler"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/session"
)

// Dialogues are the parts, wired together.
type Dialogues struct {
	Talk      talk.Dialogues
	Grader    grade.Grader
	Kind      activity.Kind
	Reader    insights.Reader
	Rehearser author.Rehearser
}

// New wires the parts. With no models, dialogues are worksheets.
func New(agent, judge session.Model, calls *scheduler.Scheduler) Dialogues {
	k := kind{talk.Dialogues{Agent: agent, Judge: judge, Scheduler: calls}}
	extended := func(s *course.Scope, a course.Activity) error { return activity.Save(s, k, &a) }
	return Dialogues{
		Talk: k.talk, Grader: grade.Grader{Judge: judge, Scheduler: calls, Extended: extended}, Kind: k,
		Reader: insights.Reader{Judge: judge, Scheduler: calls}, Rehearser: author.Rehearser{Agent: agent, Judge: judge, Scheduler: calls},
	}
}

// Feature returns the jobs, and what is stored about people.
func (d Dialogues) Feature() feature.Feature {
	return feature.Feature{
		Name:   "dialogues",
		Jobs:   slices.Concat(d.Talk.Jobs(), d.Grader.Jobs(), d.Reader.Jobs(), d.Rehearser.Jobs()),
		Live:   record.LiveConversations,
		Data:   report.Data,
		Work:   work,
		Retire: d.Talk.Retire,
		Erase: func(s *course.Scope, user course.MemberID) error {
			grade.Erase(s, user)
			grade.EraseScores(s, user)
			insights.Erase(s, user)
			author.Erase(s, user)
			talk.Erase(s, user)
			return nil
		},
		Check: func(s *course.Scope) error { return errors.Join(record.Check(s), talk.Check(s)) },
	}
}

// work counts a score that was given without an attempt as work too.
func work(s *course.Scope, user course.MemberID) (some, open bool) {
	some, open = talk.Work(s, user)
	return some || len(record.DirectUnder(s, user)) > 0, open
}

// A TakenError is the cause of a refusal to assign under the id of an assignment that exists.
type TakenError struct{ ID course.ActivityID }

func (TakenError) Error() string { return "the id is taken" }

// Assign sets the template that the settings name for the class. An empty id means the template's.
func (d Dialogues) Assign(by course.Teacher, id string, settings setting.Values) (activity.Change, error) {
	v, _, err := template.Find(by.Scope, settings["template"])
	if err != nil {
		return activity.Change{}, err
	}
	id = strings.ToLower(cmp.Or(id, v.Template))
	if a, taken := by.Activity(course.ActivityID(id)); taken && a.Kind == course.Assignment {
		return activity.Change{}, refusal.Conflict("There is already an assignment `%s`.", id).At("id").Because(TakenError{a.ID})
	}
	return activity.Configure(by, d.Kind, id, settings)
}
