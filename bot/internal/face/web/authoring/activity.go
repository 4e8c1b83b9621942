package authoring

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/web/form"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

var activityPage = page.Parse(files, "activity.html")

// A standing is an activity with its state for the class.
type standing struct {
	course.Activity
	State, When phrase.Phrase
	Tone        string
	IsOpen      bool
}

func standingOf(s *course.Scope, a course.Activity) standing {
	st := standing{Activity: a, IsOpen: a.Terms().Open(s.Now)}
	switch {
	case a.Withdrawn:
		st.State, st.When, st.Tone = phrase.New("Withdrawn"), phrase.New("Hidden from students"), "warn"
	case a.Terms().Closed(s.Now):
		st.State, st.When = phrase.New("Closed"), phrase.New("Closed %s", s.Date(a.Closes))
	case !st.IsOpen:
		st.State, st.When, st.Tone = phrase.New("Scheduled"), phrase.New("Opens %s", s.Date(a.Opens)), "accent"
	case a.Closes.IsZero():
		st.State, st.When, st.Tone = phrase.New("Open"), phrase.New("No closing date"), "good"
	default:
		st.State, st.When, st.Tone = phrase.New("Open"), phrase.New("Closes %s", s.Date(a.Closes)), "good"
	}
	return st
}

func activityPath(r *page.Request, id course.ActivityID, parts ...any) string {
	return r.Path(append([]any{"author", "activities", id}, parts...)...)
}

// askOf shows a form about the activity in the path, which must be of a kind unless that is empty.
func askOf(r *page.Request, kind course.Kind, f form.Form) error {
	a, err := r.Staff().FindActivity(r.Activity(), kind)
	if err != nil {
		return err
	}
	f.Back = form.Link{Label: form.Text(a.Title), Path: homeOf(r, a)}
	return f.Show(r)
}

// homeOf returns the page from which the caller manages an activity.
func homeOf(r *page.Request, a course.Activity) string {
	if r.Staff().IsTeacher() && a.ID != course.Practice {
		return activityPath(r, a.ID)
	}
	return page.ActivityPath(r.Course.ID, a)
}

// done goes back to the activity in the path, which has been found.
func done(r *page.Request, what phrase.Phrase) error {
	a, _ := r.Scope.Activity(r.Activity())
	return r.Done(homeOf(r, a), what)
}

func groupsOf(r *page.Request, kind course.Kind) []form.Group {
	if kind == course.Contest {
		return contestGroups(r.Course)
	}
	return assignmentGroups(r.Course, templateChoices(r.Teacher()))
}

// A fact is a setting, as its form words it.
type fact struct {
	Label phrase.Phrase
	Value any
}

func factsOf(s *course.Scope, a course.Activity, groups []form.Group, settings setting.Values) (facts []fact) {
	dates := map[string]any{"opens": s.Date(a.Opens), "closes": s.Date(a.Closes), "due": s.Date(a.Due)}
	for _, g := range groups {
		for _, f := range form.Filled(g.Fields, settings) {
			var value any = phrase.Shorten(f.Value, 200)
			switch choice := slices.IndexFunc(f.Choices, func(c form.Choice) bool { return c.Value == f.Value }); {
			case f.Value == "", f.Name == "title":
				continue
			case choice >= 0:
				value = f.Choices[choice].Label
			case f.Type == form.Date:
				value = dates[f.Name]
			case f.Type == form.Check:
				value = map[string]phrase.Phrase{"yes": phrase.New("Yes"), "no": phrase.New("No")}[f.Value]
			}
			facts = append(facts, fact{f.Label, value})
		}
	}
	return facts
}

func (p pages) showActivity(r *page.Request) error {
	settings, err := p.Kinds.Settings(r.Teacher(), r.Activity())
	if err != nil {
		return err
	}
	a, _ := r.Scope.Activity(r.Activity())
	data := struct {
		standing
		Path, Students, Template string
		Facts                    []fact
		Warnings                 []phrase.Phrase
		Holds, HasTeams          bool
		Regrades                 int
		Progress                 contest.ClassProgress
	}{standing: standingOf(r.Scope, a), Path: activityPath(r, a.ID), Students: page.ActivityPath(r.Course.ID, a)}
	data.Facts = factsOf(r.Scope, a, groupsOf(r, a.Kind), settings)
	if a.Kind == course.Contest {
		info, err := contest.Describe(r.Teacher(), a.ID)
		if err != nil {
			return err
		}
		data.HasTeams, data.Warnings = info.HasTeams(), contestWarnings(r.Teacher(), a, info)
		data.Progress, err = contest.Progress(r.Staff(), info.Target(contest.All), "")
		return cmp.Or(err, r.Show(activityPage, data))
	}
	v, _, err := template.Find(r.Scope, settings["template"])
	if err != nil {
		return err
	}
	data.Template, data.Holds, data.Regrades = v.Name(), settings["release"] != "now", grade.CountRegrades(r.Teacher(), a.ID)
	if awaited := v.Awaited(); len(awaited) > 0 {
		data.Warnings = append(data.Warnings, phrase.New("Nobody can start until you upload %s to its template.", phrase.Few(awaited)))
	}
	if template.HasDraft(r.Scope, v.Template) {
		data.Warnings = append(data.Warnings, phrase.New("It uses version %d of its template, not the draft.", v.Number))
	}
	if settings["release"] == "close" && a.Closes.IsZero() {
		data.Warnings = append(data.Warnings, phrase.New("With no closing date, its grades are held until you close it or release them."))
	}
	if p.Dialogues.Talk.Agent == nil {
		data.Warnings = append(data.Warnings, phrase.New("There is no model, so it runs as a worksheet, which you score yourself."))
	}
	return r.Show(activityPage, data)
}

// askNew shows the form for a new activity.
func askNew(r *page.Request, kind course.Kind, f form.Form) error {
	f.Back, f.Groups = backToList(r), form.Settings(groupsOf(r, kind), setting.Values{"template": r.Form("template")})
	f.Groups[0].Fields = append(f.Groups[0].Fields, idField)
	return f.Show(r)
}

func askAssignment(r *page.Request) error {
	f := form.Form{Title: phrase.New("New assignment"), Submit: phrase.New("Set the assignment")}
	if len(templateChoices(r.Teacher())) == 0 {
		return r.Warn(r.Path("author"), phrase.New("An assignment sets a published template, and this course has none yet."))
	}
	return askNew(r, course.Assignment, f)
}

func askContest(r *page.Request) error {
	return askNew(r, course.Contest, form.Form{Title: phrase.New("New contest"), Submit: phrase.New("Set up the contest")})
}

func (p pages) assign(r *page.Request) error {
	settings := form.Changed(r, groupsOf(r, course.Assignment))
	settings["template"] = r.Form("template")
	change, err := p.Dialogues.Assign(r.Teacher(), strings.TrimSpace(r.Form("id")), settings)
	if err != nil {
		return err
	}
	r.Staff().Audit("%s", change.Activity.ID)
	return r.Done(activityPath(r, change.Activity.ID), phrase.New("The assignment is set."))
}

func createContest(r *page.Request) error {
	if strings.TrimSpace(r.Form("title")) == "" {
		return refusal.Invalid("Give the contest a title.").At("title")
	}
	id := cmp.Or(r.Form("id"), idFrom(r.Form("title"), "contest"))
	change, err := activity.Configure(r.Teacher(), contest.Kind{}, id, form.Changed(r, contestGroups(r.Course)))
	if err != nil {
		return err
	}
	if !change.IsNew {
		return refusal.Conflict("There is already a contest `%s`. Give this one another short name.", change.Activity.ID).At("id")
	}
	r.Staff().Audit("%s", change.Activity.ID)
	return r.Done(activityPath(r, change.Activity.ID), phrase.New("The contest is set up."))
}

func (p pages) askSettings(r *page.Request) error {
	settings, err := p.Kinds.Settings(r.Teacher(), r.Activity())
	if err != nil {
		return err
	}
	a, _ := r.Scope.Activity(r.Activity())
	return askOf(r, "", form.Form{Title: phrase.New("Settings"), Groups: form.Settings(groupsOf(r, a.Kind), settings), Submit: phrase.New("Save")})
}

func (p pages) set(r *page.Request) error {
	a, err := r.Staff().FindActivity(r.Activity(), "")
	if err != nil {
		return err
	}
	change, err := p.Kinds.Set(r.Teacher(), a.ID, form.Changed(r, groupsOf(r, a.Kind)))
	if err != nil {
		return err
	}
	for _, key := range change.Keys {
		r.Staff().Audit("%s=%s", key, phrase.Shorten(change.Settings[key], 80))
	}
	return done(r, phrase.New("The settings are saved."))
}

func askClose(r *page.Request) error {
	return askOf(r, "", form.Form{
		Title: phrase.New("Close it now?"), Submit: phrase.New("Close it"), Danger: true,
		Notes: []form.Note{{Text: phrase.New("Dialogues under way are ended and graded, and a contest’s standings become final. Extensions run on.")}},
	})
}

func (p pages) close(r *page.Request) error {
	last, err := p.Kinds.Close(r.Teacher(), r.Activity())
	if err != nil {
		return err
	}
	if last.After(r.Now) {
		return done(r, phrase.New("It is closed. Extensions run on, the last until %s.", r.Date(last)))
	}
	return done(r, phrase.New("It is closed."))
}

func askWithdraw(r *page.Request) error {
	return askOf(r, "", form.Form{
		Title: phrase.New("Withdraw it?"), Submit: phrase.New("Withdraw it"),
		Notes: []form.Note{{Text: phrase.New("It is hidden from students and left out of the gradebook. Any work on it is kept, and you can bring it back.")}},
	})
}

func (p pages) withdraw(r *page.Request) error {
	undo := r.Form("undo") != ""
	if err := p.Kinds.SetWithdrawn(r.Teacher(), r.Activity(), !undo); err != nil {
		return err
	}
	if undo {
		r.Staff().Audit("undo")
		return done(r, phrase.New("It is back."))
	}
	return done(r, phrase.New("It is withdrawn."))
}
