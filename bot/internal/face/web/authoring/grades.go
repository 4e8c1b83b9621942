package authoring

import (
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/author"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/face/web/form"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

var regradePage = page.Parse(files, "regrade.html")

func askRelease(r *page.Request) error {
	return askOf(r, course.Assignment, form.Form{
		Title: phrase.New("Release grades"), Submit: phrase.New("Release the grades"),
		Notes:  []form.Note{{Text: phrase.New("Students see the grades that there are now, flagged ones too. A grade that comes later is held back again.")}},
		Fields: form.Section(r, phrase.New("For"), phrase.New("The whole class")),
	})
}

func release(r *page.Request) error {
	released, err := grade.ReleaseAll(r.Teacher(), r.Activity(), r.Form("section"))
	if err != nil {
		return err
	}
	said := []phrase.Phrase{phrase.New("Released: %s.", phrase.Count(released.Shown, "grade", "grades"))}
	if released.Flagged > 0 {
		said = append(said, phrase.New("Flagged for review among them: %d.", released.Flagged))
	}
	if released.Unscored > 0 {
		said = append(said, phrase.New("Still without a score: %s.", phrase.Count(released.Unscored, "session", "sessions")))
	}
	return done(r, phrase.Join(" ", said...))
}

func askRegrade(r *page.Request) error {
	id, err := author.TemplateOf(r.Teacher(), r.Activity())
	if err != nil {
		return err
	}
	versions := append([]form.Choice{{Label: phrase.New("Those by which each session was last graded")}}, versionChoices(r.Teacher(), id)...)
	return askOf(r, course.Assignment, form.Form{
		Title: phrase.New("Grade again"), Submit: phrase.New("Start the regrade"),
		Lead: phrase.New("You will see old and new grades side by side, and nothing changes until you apply them."),
		Fields: []form.Field{
			{Name: "version", Label: phrase.New("Criteria and rubric"), Choices: versions},
			{Name: "user", Label: phrase.New("Only one student"), Hint: phrase.New("Their name, e-mail address or student number. Left empty, the whole class.")},
		},
	})
}

// regrade plans in a transaction that only reads, since it reads every session.
func (p pages) regrade(r *page.Request) error {
	var plan grade.Plan
	err := r.View(r.HTTP.Context(), func() (err error) {
		in := grade.RegradeInput{Assignment: r.Activity(), Version: r.Form("version")}
		if strings.TrimSpace(r.Form("user")) != "" {
			only, err := person(r)
			if err != nil {
				return err
			}
			in.Only = only.ID()
		}
		plan, err = p.Dialogues.Grader.PlanRegrade(r.Teacher(), in)
		return err
	})
	if err != nil {
		return err
	}
	return r.Update(r.HTTP.Context(), func() error {
		grade.StartRegrade(r.Teacher(), plan, r.ReplyTo())
		return r.Redirect(activityPath(r, r.Activity(), "regrade", "compare"))
	})
}

// mostPairs is how many of a comparison's rows a page shows. Its file has all.
const mostPairs = 50

type comparison struct {
	grade.Comparison
	Shown             []grade.Pair
	Up, Down, Flipped int
}

func summarize(c grade.Comparison) comparison {
	all := slices.Concat(c.Graded, c.Failed)
	sum := comparison{Comparison: c, Shown: all[:min(len(all), mostPairs)]}
	for _, p := range c.Graded {
		if p.Old == nil || p.Overridden {
			continue
		}
		if p.New.Score > p.Old.Score {
			sum.Up++
		} else if p.New.Score < p.Old.Score {
			sum.Down++
		}
		if p.New.Passed != p.Old.Passed {
			sum.Flipped++
		}
	}
	return sum
}

func showComparison(r *page.Request) error {
	a, err := r.Staff().FindActivity(r.Activity(), course.Assignment)
	if err != nil {
		return err
	}
	var all []comparison
	for _, c := range grade.Comparisons(r.Teacher(), a.ID) {
		if c.ID == int64(r.Number("csv")) {
			return r.Download(string(a.ID)+"-regrade.csv", c.CSV())
		}
		if c.Left > 0 {
			r.Live(activityPath(r, a.ID, "regrade", "compare"))
		}
		all = append(all, summarize(c))
	}
	return r.Show(regradePage, struct {
		Title, Path string
		All         []comparison
	}{a.Title, activityPath(r, a.ID), all})
}

func decideRegrade(r *page.Request) error {
	name := grade.Regrade{ID: int64(r.Number("regrade")), Assignment: r.Activity(), Only: course.MemberID(r.Form("only"))}
	if r.Form("do") != "apply" {
		if err := grade.DiscardRegrade(r.Teacher(), name); err != nil {
			return err
		}
		r.Staff().Audit("discard")
		return done(r, phrase.New("The regrade is discarded, and no grade has changed."))
	}
	applied, err := grade.ApplyRegrade(r.Teacher(), name)
	if err != nil {
		return err
	}
	r.Staff().Audit("apply")
	said := phrase.New("Applied %s, which changed %s. New sessions are still graded by the version in the settings.",
		phrase.Count(applied.Grades, "new grade", "new grades"), phrase.Count(applied.Changed, "result", "results"))
	if len(applied.Outdated) > 0 {
		said = phrase.Join(" ", said, phrase.New("Left as they are, since they were graded again meanwhile: %s.", phrase.Few(applied.Outdated)))
	}
	return done(r, said)
}

func askRestore(r *page.Request) error {
	return askOf(r, course.Assignment, form.Form{
		Title: phrase.New("Give back lost time"), Submit: phrase.New("Give it back"),
		Notes: []form.Note{{Text: phrase.New("Those whom the close cut short after long waits for the model get their attempt back, and a later date.")}},
	})
}

func (p pages) restore(r *page.Request) error {
	n, err := p.Dialogues.Grader.Restore(r.Teacher(), r.Activity())
	if err != nil {
		return err
	}
	return done(r, phrase.New("Time is given back to %s.", phrase.Count(n, "student", "students")))
}
