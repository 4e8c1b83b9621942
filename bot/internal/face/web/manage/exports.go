package manage

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/coursefile"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/core/gradebook"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/web/form"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/engine/challenge"
)

var exportsPage = parse("exports.html")

func backToExports(r *page.Request) form.Link {
	return form.Link{Label: phrase.New("Exports"), Path: r.Path("manage", "exports")}
}

func showExports(r *page.Request) error {
	type listed struct {
		course.Activity
		Contest contest.Info
	}
	var all []listed
	for _, a := range r.Activities() {
		l := listed{Activity: a}
		if a.Kind == course.Contest && r.Staff().IsTeacher() {
			l.Contest, _ = contest.Describe(r.Teacher(), a.ID) // it has just been found
		}
		all = append(all, l)
	}
	return r.Show(exportsPage, all)
}

func exportActivity(r *page.Request) error {
	a, err := r.Staff().FindActivity(r.Activity(), "")
	if err != nil {
		return err
	}
	name, whole := string(a.ID), r.Form("format") == "json"
	switch {
	case a.Kind == course.Contest:
		return exportContest(r, a, whole)
	case whole:
		file, err := report.ExportFile(r.Staff(), a.ID)
		if err != nil {
			return err
		}
		data, err := json.MarshalIndent(file, "", "  ")
		return cmp.Or(err, r.Download(name+".json", data))
	}
	data, _, err := report.ExportTable(r.Staff(), a.ID)
	return cmp.Or(err, r.Download(name+".csv", data))
}

func exportContest(r *page.Request, a course.Activity, season bool) error {
	by, err := r.Staff().Teacher()
	if err != nil {
		return err
	}
	name, target := string(a.ID), contest.Target{Contest: a.ID, Challenge: contest.All}
	if season {
		data, err := contest.ExportSeason(by, target)
		return cmp.Or(err, r.Download(name+".zip", data))
	}
	if r.Number("challenge") > 0 {
		target.Challenge = challenge.ID(r.Number("challenge"))
		name += "-" + r.Form("challenge")
	}
	data, _, err := contest.ExportTable(by, target)
	return cmp.Or(err, r.Download(name+".csv", data))
}

// exportGrades says what to know of the gradebook before it is imported, or sends one of the files that it offers.
func (p pages) exportGrades(r *page.Request) error {
	gather := func() (book *gradebook.Book, err error) {
		err = r.View(r.HTTP.Context(), func() error {
			book, err = p.Gradebook.Gather(r.Teacher())
			return err
		})
		return book, err
	}
	x, err := p.Gradebook.Export(gather, r.Form("file") == "kept")
	if err != nil {
		return err
	}
	switch r.Form("file") {
	case "grades", "kept":
		return r.Download("grades"+x.Extension, x.Data)
	case "unlisted":
		return r.Download("not-on-roster.csv", x.UnlistedCSV)
	case "differences":
		return r.Download("differing-marks.csv", x.DifferencesCSV())
	}
	f := form.Form{Title: phrase.New("The gradebook"), Back: backToExports(r), Links: []form.Link{{Label: phrase.New("Download the gradebook"), Path: "?file=grades"}}}
	f.Note(phrase.New("It has %s of grades. A blank is no grade.", phrase.Count(x.Columns, "column", "columns")))
	if x.Format != "" {
		f.Note(phrase.New("They are written into the file that you uploaded as the roster."))
	}
	addCaveats(&f, x.Caveats)
	for _, warning := range x.Warnings {
		f.Warn(warning)
	}
	if len(x.Unstored) > 0 {
		f.Warn(phrase.New("The last upload missed or merged %s, which get no grade here. Upload the roster again before you import this.", phrase.Count(len(x.Unstored), "row", "rows")))
	}
	if len(x.Differences) > 0 {
		f.Warn(phrase.New("The uploaded file and Agon differ in %s.", phrase.Count(len(x.Differences), "mark", "marks")))
		f.Links = append(f.Links, form.Link{Label: phrase.New("The differences"), Path: "?file=differences"}, form.Link{Label: phrase.New("Download, keeping the LMS’s marks"), Path: "?file=kept"})
	}
	if len(x.Unlisted) > 0 {
		f.Warn(phrase.New("Graded but not on the roster, and so in a file of their own: %s.", phrase.Count(len(x.Unlisted), "person", "people")))
		f.Links = append(f.Links, form.Link{Label: phrase.New("Those not on the roster"), Path: "?file=unlisted"})
	}
	return f.Show(r)
}

func addCaveats(f *form.Form, caveats []gradebook.Caveat) {
	for _, c := range caveats {
		if c.Blank != nil {
			f.Note(phrase.New("`%s` is blank. %s", c.Activity, c.Blank.Phrase))
		}
		if c.Points > 0 {
			f.Note(phrase.New("`%s` is worth %g points.", c.Activity, c.Points))
		}
		if c.Held > 0 {
			f.Warn(phrase.New("`%s` includes %s still held back from students. An import may show them.", c.Activity, phrase.Count(c.Held, "grade", "grades")))
		}
		if c.Flagged > 0 {
			f.Warn(phrase.New("`%s` includes %s flagged for review.", c.Activity, phrase.Count(c.Flagged, "grade", "grades")))
		}
	}
}

func (p pages) exportCourse(r *page.Request) error {
	x := coursefile.Export(r.Teacher(), p.Kinds)
	if r.Form("file") == "course" {
		return r.Download("course.yaml", x.YAML)
	}
	readings := template.Files(r.Scope, x.Readings)
	if n := r.Number("reading"); n >= 1 && n <= len(readings) {
		return r.Download(readings[n-1].Name, readings[n-1].Data)
	}
	f := form.Form{Title: phrase.New("The course file"), Back: backToExports(r), Links: []form.Link{{Label: phrase.New("Download course.yaml"), Path: "?file=course"}}}
	f.Note(phrase.New("It has the settings, templates, assignments and contests as they now stand, and nothing of the students."))
	if left := slices.Concat(x.Withdrawn, x.Drafts); len(left) > 0 {
		f.Warn(phrase.New("It leaves out what is withdrawn or a draft: %s.", phrase.Few(left)))
	}
	if len(readings) > 0 {
		f.Note(phrase.New("It only names its readings. In a new course, upload each again."))
	}
	for i, file := range readings {
		f.Links = append(f.Links, form.Link{Label: form.Text(phrase.Shorten(file.Name, 30)), Path: fmt.Sprint("?reading=", i+1)})
	}
	return f.Show(r)
}

func exportLinks(r *page.Request) error {
	return r.Download("roster.csv", gradebook.ExportLinks(r.Teacher()))
}

func exportAudit(r *page.Request) error {
	return r.Download("audit.csv", classroom.ActionsCSV(classroom.Actions(r.Teacher()), r.Course.Zone()))
}
