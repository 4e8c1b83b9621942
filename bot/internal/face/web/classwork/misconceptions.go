package classwork

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/insights"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

var (
	misconceptionsPage = parse("misconceptions.html")
	followUpPage       = parse("followup.html")
)

// mostNames is how many people a list names.
const mostNames = 100

// A group is some students, each with a link to their work in one activity.
type group struct {
	course   int64
	activity course.ActivityID
	People   []course.Person
	More     int // those who are left out
}

// Path returns the path of a student's work.
func (g group) Path(p course.Person) string {
	return page.CoursePath(g.course, "class", "students", p.ID(), g.activity)
}

func groupOf(r *page.Request, id course.ActivityID, people []course.Person) group {
	return group{r.Course.ID, id, people[:min(len(people), mostNames)], max(0, len(people)-mostNames)}
}

type misconception struct {
	insights.Misconception
	Bar      bar
	Who      group
	Outcomes []outcome
}

type outcome struct {
	insights.FollowUp
	Bar                  bar
	WhoChanged, WhoStill group
}

func misconceptionOf(r *page.Request, id course.ActivityID, m insights.Misconception) misconception {
	shown := misconception{Misconception: m, Who: groupOf(r, id, m.Students), Bar: barOf(
		part{Label: phrase.New("Make this error"), Count: len(m.Mistaken), Tone: "warn"},
		part{Label: phrase.New("Get it right"), Count: m.Sound, Tone: "main"},
		part{Label: phrase.New("Show neither"), Count: m.Silent, Tone: "rest"},
		part{Label: phrase.New("Unread, or with no quote"), Count: m.Unread + m.Unsupported, Tone: "grey"},
	)}
	for _, f := range m.FollowUps {
		named := func(ids []string) group {
			var people []course.Person
			for _, id := range ids {
				people = append(people, r.Person(course.MemberID(id)))
			}
			slices.SortFunc(people, course.ByName)
			return groupOf(r, f.Assignment.ID, people)
		}
		shown.Outcomes = append(shown.Outcomes, outcome{FollowUp: f, WhoChanged: named(f.Changed), WhoStill: named(f.Still), Bar: barOf(
			part{Label: phrase.New("Changed their minds"), Count: len(f.Changed), Tone: "main"},
			part{Label: phrase.New("Still make the error"), Count: len(f.Still), Tone: "warn"},
			part{Label: phrase.New("Unclear"), Count: len(f.Unclear), Tone: "grey"},
			part{Label: phrase.New("Yet to finish"), Count: len(f.Waiting), Tone: "rest"},
		)})
	}
	return shown
}

func showMisconceptions(r *page.Request) (err error) {
	v := struct {
		subject
		insights.Report
		List      []misconception
		Discovery insights.Discovery
	}{subject: subjectOf(r, "misconceptions", course.Assignment)}
	if v.Picker.ID == "" {
		return r.Show(misconceptionsPage, v)
	}
	if v.Report, err = insights.Of(r.Staff(), v.Picker.ID, r.Form("section")); err != nil {
		return err
	}
	v.Sections = sectionChoices(r)
	for _, m := range v.Misconceptions {
		v.List = append(v.List, misconceptionOf(r, v.Picker.ID, m))
	}
	if r.Staff().IsTeacher() {
		if v.Discovery, err = insights.DiscoveryOf(r.Teacher(), v.Picker.ID); err != nil {
			return err
		}
	}
	return r.Show(misconceptionsPage, v)
}

func backToMisconceptions(r *page.Request, what phrase.Phrase) error {
	return r.Done(query{}.On(r.Path("insights", "misconceptions"), "in", r.Activity()), what)
}

// withClass finds the class's work in a transaction that reads, which is slow, and hands it to fn in one that writes.
func withClass(r *page.Request, fn func(insights.Class) error) error {
	var class insights.Class
	err := r.View(r.HTTP.Context(), func() (err error) {
		class, err = insights.ClassOf(r.Teacher(), r.Activity())
		return err
	})
	if err != nil {
		return err
	}
	return r.Update(r.HTTP.Context(), func() error { return fn(class) })
}

func (p pages) discover(r *page.Request) error {
	return withClass(r, func(class insights.Class) error {
		if err := p.Dialogues.Reader.Discover(r.Teacher(), class, r.ReplyTo()); err != nil {
			return err
		}
		return backToMisconceptions(r, phrase.New("The model is reading the class’s work, which is about %s.", phrase.Count(class.Tokens, "token", "tokens")))
	})
}

// count has the class's work read for what it has not been read for, after keeping any discovered error that the form names.
func (p pages) count(r *page.Request) error {
	return withClass(r, func(class insights.Class) error {
		if id := r.Form("keep"); id != "" {
			if err := insights.Keep(r.Teacher(), r.Activity(), id); err != nil {
				return err
			}
		}
		if err := p.Dialogues.Reader.Count(r.Teacher(), class, r.ReplyTo()); err != nil {
			return err
		}
		return backToMisconceptions(r, phrase.New("The model is counting who makes each error."))
	})
}

func stopDiscovery(r *page.Request) error {
	if err := insights.StopDiscovery(r.Teacher(), r.Activity()); err != nil {
		return err
	}
	return backToMisconceptions(r, phrase.New("The search has stopped. What it found is kept."))
}

func drop(r *page.Request) error {
	if err := insights.Drop(r.Teacher(), r.Activity(), r.Form("drop")); err != nil {
		return err
	}
	return backToMisconceptions(r, phrase.New("That error is dropped."))
}

func showFollowUp(r *page.Request) error {
	plan, err := insights.PlanFollowUp(r.Teacher(), r.Activity(), r.Form("misconception"))
	if err != nil {
		return err
	}
	v := struct {
		insights.Plan
		Who       group
		Templates []page.Choice
		Earlier   string // the template of the follow-up that the error has already
	}{Plan: plan, Who: groupOf(r, plan.Assignment, plan.Students)}
	for _, t := range template.List(r.Teacher()) {
		v.Templates = append(v.Templates, page.Choice{Value: t.Template, Label: phrase.New("%s (%s)", t.Title, t.Template)})
	}
	if n := len(plan.FollowUps); n > 0 {
		v.Earlier = plan.FollowUps[n-1].Template
	}
	return r.Show(followUpPage, v)
}

func (p pages) followUp(r *page.Request) error {
	plan, err := insights.PlanFollowUp(r.Teacher(), r.Activity(), r.Form("misconception"))
	if err != nil {
		return err
	}
	done, err := insights.SetFollowUp(r.Teacher(), p.Dialogues.Kind, plan, r.Form("id"), typed(r, "template", "closes"))
	if err != nil {
		return err
	}
	return backToMisconceptions(r, phrase.New("`%s` is set for %s.", done.Activity.ID, phrase.Count(done.Students, "student", "students")))
}
