// Package home has the pages that list what is open, due and graded.
package home

import (
	"embed"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

//go:embed *.html
var files embed.FS

var (
	homePage   = page.Parse(files, "home.html", "listing.html")
	coursePage = page.Parse(files, "course.html", "listing.html", "steps.html")
)

type pages struct{ kinds activity.Kinds }

// Routes returns the pages.
func Routes(kinds activity.Kinds) []page.Route {
	p := pages{kinds}
	return []page.Route{
		{Pattern: "GET /{$}", Who: page.SignedIn, Handle: p.home},
		{Pattern: "GET " + page.InCourse, Who: page.Member, Handle: p.course, Tab: phrase.New("Overview")},
	}
}

func (p pages) home(r *page.Request) error {
	var data struct{ Running, Ended []listing }
	for _, pass := range r.Session.Passes(r.Scope) {
		if by := pass.Participant(); by.Course.Archived {
			data.Ended = append(data.Ended, listing{Course: by.Course, Path: page.CoursePath(by.Course.ID)})
		} else {
			data.Running = append(data.Running, p.list(by))
		}
	}
	if len(data.Running) == 1 && len(data.Ended) == 0 && !r.Session.IsOperator() {
		return r.Redirect(data.Running[0].Path)
	}
	return r.Show(homePage, data)
}

func (p pages) course(r *page.Request) error {
	l := p.list(r.Participant())
	if r.Participant().IsTeacher() && !r.Course.Archived {
		l.Steps = firstSteps(r)
	}
	return r.Show(coursePage, l)
}

// A listing is a course's activities, sorted by what one person has to do about them.
type listing struct {
	Course             course.Course
	Path               string
	ToDo, Coming, Past []item
	Steps              []step // for the teacher of a course that is not yet under way
}

// An item is an activity as it stands for that person.
type item struct {
	course.Activity
	Path  string
	When  phrase.Phrase
	Soon  bool          // it is due, or closes, within two days
	State phrase.Phrase // such as "Under way"
	Tone  string        // the class of the State's badge
	Next  phrase.Phrase // such as "Continue"
	Mark  *report.Mark
	// Done of Total measures work under way, as Progress says in words.
	Done, Total int
	Progress    phrase.Phrase
}

const soon = 48 * time.Hour

func (p pages) list(by course.Participant) listing {
	all := p.kinds.List(by)
	l := listing{Course: by.Course, Path: page.CoursePath(by.Course.ID)}
	for _, a := range all.Open {
		it := describe(by.Scope, a)
		it.When = phrase.New("No closing date")
		if !a.Due.IsZero() {
			it.When = phrase.New("Due %s", by.Date(a.Due))
			it.Soon = a.Due.Sub(by.Now) < soon
		} else if !a.Closes.IsZero() {
			it.When = phrase.New("Closes %s", by.Date(a.Closes))
			it.Soon = a.Closes.Sub(by.Now) < soon
		}
		if st, ok := a.Standing.Detail.(report.Standing); ok && (a.Standing.Done || it.Mark != nil) && st.UnderWay == nil {
			l.Past = append(l.Past, it)
		} else {
			l.ToDo = append(l.ToDo, it)
		}
	}
	for _, a := range all.Coming {
		l.Coming = append(l.Coming, item{Activity: a.Activity, Path: page.ActivityPath(by.Course.ID, a.Activity), When: phrase.New("Opens %s", by.Date(a.Opens))})
	}
	for _, a := range all.Closed {
		it := describe(by.Scope, a)
		it.When = phrase.New("Closed %s", by.Date(a.Closes))
		l.Past = append(l.Past, it)
	}
	return l
}

func describe(s *course.Scope, a activity.Listed) item {
	it := item{Activity: a.Activity, Path: page.ActivityPath(s.Course.ID, a.Activity)}
	switch st := a.Standing.Detail.(type) {
	case report.Standing:
		it.describeDialogue(st)
	case contest.Standing:
		it.describeContest(st)
	}
	return it
}

func (it *item) describeDialogue(st report.Standing) {
	it.State, it.Next = phrase.New("Not started"), phrase.New("Begin")
	switch {
	case st.UnderWay != nil:
		it.State, it.Tone, it.Next = phrase.New("Under way"), "accent", phrase.New("Continue")
		if !st.UnderWay.Live {
			it.State = phrase.New("Paused")
		}
		it.Done, it.Total = st.UnderWay.Reached()
		it.Progress = phrase.New("%d of %d milestones", it.Done, it.Total)
	case st.Main == nil:
	case st.Main.Mark != nil && st.Main.Mark.Excused:
		it.State = phrase.New("Excused")
		it.Path += "/report"
	case st.Main.Mark != nil:
		it.Mark = st.Main.Mark
		it.State, it.Tone = phrase.New("Not passed"), "warn"
		if it.Mark.Passed {
			it.State, it.Tone = phrase.New("Passed"), "good"
		}
		it.Path += "/report"
	case st.Main.HandedIn:
		it.State, it.Tone = phrase.New("Handed in"), "accent"
		it.Path += "/report"
	default:
		it.State, it.Next = phrase.New("Given up"), phrase.New("Try again")
	}
}

func (it *item) describeContest(st contest.Standing) {
	it.State, it.Next = phrase.New("Not entered"), phrase.New("Enter")
	switch {
	case st.Disqualified:
		it.State, it.Tone, it.Next = phrase.New("Disqualified"), "bad", phrase.New("Open")
	case st.Entries > 0:
		it.State, it.Tone, it.Next = phrase.Count(st.Entries, "entry", "entries"), "accent", phrase.New("Open")
		it.Done, it.Total = st.Earned, st.Challenges
		it.Progress = phrase.New("Beat par on %d of %d", st.Earned, st.Challenges)
		if st.HasPassMark {
			it.Progress = phrase.New("Reached the pass mark on %d of %d", st.Earned, st.Challenges)
		}
	}
}
