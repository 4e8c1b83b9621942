package classwork

import (
	"fmt"
	"math"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/insights"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

var (
	insightsPage = parse("insights.html")
	similarPage  = parse("similar.html")
)

// A subject is what a page of insights is about: an activity, and perhaps a section.
type subject struct {
	Tab      string
	Picker   picker
	Sections []page.Choice
	Query    query
}

func subjectOf(r *page.Request, tab string, kinds ...course.Kind) subject {
	s := subject{Tab: tab, Picker: pick(r, kinds...), Query: queryOf(r, "section")}
	if a, _ := r.Scope.Activity(s.Picker.ID); a.Kind == course.Assignment {
		s.Query["in"] = []string{string(a.ID)}
	}
	return s
}

type insightsView struct {
	subject
	insights.Report
	Progress  report.Progress
	Median    string // empty if nobody has a score
	Stages    bar
	Steps     []labelled
	Scores    []column
	Spreads   []labelled
	Agreeing  []labelled
	Dots      []dot
	Gap, Bias float64
}

// A labelled bar is one row of a chart.
type labelled struct {
	Label string
	Note  phrase.Phrase
	Bar   bar
}

func showInsights(r *page.Request) (err error) {
	v := insightsView{subject: subjectOf(r, "overview", course.Assignment)}
	if v.Picker.ID == "" {
		return r.Show(insightsPage, v)
	}
	if v.Progress, err = report.ProgressOf(r.Staff(), v.Picker.ID, r.Form("section")); err != nil {
		return err
	}
	if v.Report, err = insights.Of(r.Staff(), v.Picker.ID, r.Form("section")); err != nil {
		return err
	}
	v.Sections = sectionChoices(r)
	v.chartProgress(r.Path("class"))
	v.chartRubric()
	v.Dots = dotsOf(v.Agreement.Scores)
	v.Gap, v.Bias = tenths(v.Agreement.MeanGap()), tenths(v.Agreement.Bias())
	return r.Show(insightsPage, v)
}

func (v *insightsView) chartProgress(classPath string) {
	class := v.Progress.Class
	if median, ok := class.Median(); ok {
		v.Median = fmt.Sprint(median)
	}
	var stages []part
	for _, stage := range [][2]string{{"done", "main"}, {"under-way", "pale"}, {"stuck", "warn"}, {"gave-up", "bad"}, {"excused", "grey"}, {"not-started", "rest"}} {
		s := states[slices.IndexFunc(states, func(s state) bool { return s.name == stage[0] })]
		p := part{Label: s.label, Tone: stage[1], Path: v.Query.On(classPath, "state", s.name)}
		for _, student := range class {
			if s.keep(student) {
				p.Count++
			}
		}
		stages = append(stages, p)
	}
	v.Stages, v.Scores = barOf(stages...), columnsOf(class)
	for _, step := range v.Progress.Steps {
		note := phrase.New("%d of %d reached it", step.Met, v.Progress.Judged)
		if step.HeldUp > 0 {
			note = phrase.New("%d of %d reached it, *%d stopped here*", step.Met, v.Progress.Judged, step.HeldUp)
		}
		v.Steps = append(v.Steps, labelled{step.Label, note, barOf(
			part{Count: step.Met, Tone: "main"}, part{Count: step.HeldUp, Tone: "warn"}, part{Count: v.Progress.Judged - step.Met - step.HeldUp, Tone: "rest"},
		)})
	}
}

func (v *insightsView) chartRubric() {
	const shades = 5 // level-0 to level-4 in the stylesheet
	for _, spread := range v.Rubric {
		var parts []part
		levels := spread.Row.Rising()
		for i, level := range levels {
			shade := i * (shades - 1) / max(1, len(levels)-1)
			parts = append(parts, part{Label: phrase.New("%s (%g pt)", level.Means, level.Points), Count: spread.Students[i], Tone: fmt.Sprint("level-", shade)})
		}
		note := phrase.New("mean %g of %g", tenths(spread.Mean), levels[len(levels)-1].Points)
		v.Spreads = append(v.Spreads, labelled{spread.Row.Title, note, barOf(parts...)})
		if a, ok := v.Agreement.Rows[spread.Row.ID]; ok {
			note = phrase.New("%d same, %d judge higher, %d judge lower", a.Same, a.Higher, a.Lower)
			v.Agreeing = append(v.Agreeing, labelled{spread.Row.Title, note, barOf(
				part{Count: a.Same, Tone: "main"}, part{Count: a.Higher, Tone: "warn"}, part{Count: a.Lower, Tone: "pale"},
			)})
		}
	}
}

// mostPairs is how many pairs of similar work a page shows.
const mostPairs = 50

func showSimilar(r *page.Request) (err error) {
	v := struct {
		subject
		activity.Similarities
		Found           int
		Asked, Programs bool
	}{subject: subjectOf(r, "similar", course.Assignment, course.Contest), Asked: r.Form("compare") != ""}
	a, _ := r.Scope.Activity(v.Picker.ID)
	v.Programs = a.Kind == course.Contest
	switch {
	case !v.Asked: // to compare reads every transcript, so it waits for the button
	case v.Programs:
		v.Similarities, err = contest.Similar(r.Staff(), contest.Target{Contest: a.ID, Challenge: contest.All})
	default:
		v.Similarities, err = insights.Similar(r.Staff(), v.Picker.ID)
	}
	if err != nil {
		return err
	}
	v.Found, v.Pairs = len(v.Pairs), v.Pairs[:min(len(v.Pairs), mostPairs)]
	for i := range v.Pairs {
		v.Pairs[i].Share = math.Round(100 * v.Pairs[i].Share)
	}
	return r.Show(similarPage, v)
}
