package authoring

import (
	"cmp"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/author"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/web/form"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/app/reading"
	"github.com/agon-chat/agon/session"
)

var readingsPage = page.Parse(files, "readings.html")

func askRubric(r *page.Request) error {
	return askAbout(r, form.Form{
		Title: phrase.New("Rubric from a spreadsheet"), Lead: phrase.New("It replaces the draft’s rubric, and you can edit it afterwards."), Submit: phrase.New("Read the rubric"),
		Fields: []form.Field{{
			Name: "rubric", Label: phrase.New("CSV or Excel file"), Type: form.File, Required: true,
			Hint: phrase.New("A row for each criterion, and a column for each level with its points in the heading."),
		}},
	})
}

func importRubric(r *page.Request) error {
	_, data, err := form.Upload(r, "rubric")
	if err != nil {
		return err
	}
	rubric, err := template.ReadRubric(data)
	if err != nil {
		return form.At("rubric", err)
	}
	return r.Update(r.HTTP.Context(), func() error {
		d, err := template.SetRubric(r.Teacher(), templateName(r), rubric)
		if err != nil {
			return err
		}
		return saved(r, d, phrase.New("The draft has a rubric of %s. Please check it below.", phrase.Count(len(rubric), "row", "rows")))
	})
}

func askReading(r *page.Request) error {
	return askAbout(r, form.Form{
		Title: phrase.New("Add a reading"), Lead: phrase.New("Students get the file. The agent and the judge get its text, which you can check next."), Submit: phrase.New("Upload"),
		Fields: []form.Field{
			{Name: "readings", Label: phrase.New("File"), Hint: phrase.New("Text, Markdown, PDF or Word, up to %s. A PDF takes some seconds.", phrase.Size(reading.MaxSize)), Type: form.File, Required: true},
			{Name: "name", Label: phrase.New("Name"), Hint: phrase.New("Left empty, the file’s."), Value: r.Form("name"), Half: true},
			{Name: "pages", Label: phrase.New("Pages"), Hint: phrase.New("Of a PDF, such as `3-9`. Left empty, all."), Half: true},
		},
	})
}

func addReading(r *page.Request) error {
	ctx := r.HTTP.Context()
	name, data, err := form.Upload(r, "readings")
	if err != nil {
		return err
	}
	text, err := reading.Read(ctx, name, data, r.Form("pages"))
	if err != nil {
		return cmp.Or(ctx.Err(), error(refusal.Invalid("%s", err).At("readings")))
	}
	text.Name = cmp.Or(strings.TrimSpace(r.Form("name")), text.Name)
	return r.Update(ctx, func() error {
		d, err := author.AddReading(r.Teacher(), template.ReadingInput{Template: templateName(r), Text: text.Reading, Pages: r.Form("pages"), File: data})
		if err != nil {
			return err
		}
		path, added := templatePath(r, d.Template, "text"), phrase.New("%s is added. Please check its text.", phrase.Shorten(text.Name, 80))
		if len(text.Warnings) > 0 {
			return r.Warn(path, phrase.Join(" ", added, form.Text(phrase.Shorten(strings.Join(text.Warnings, " "), 800))))
		}
		return r.Done(path, added)
	})
}

func showReadings(r *page.Request) error {
	d, err := template.Show(r.Teacher(), templateName(r))
	if err != nil {
		return err
	}
	return r.Show(readingsPage, struct {
		Back     form.Link
		Readings []session.Reading
	}{backToTemplate(r, d.Version), d.Exercise(r.Scope).Materials.Readings})
}

func removeReading(r *page.Request) error {
	d, err := template.RemoveReading(r.Teacher(), templateName(r), r.Form("name"))
	if err != nil {
		return err
	}
	return saved(r, d, phrase.New("The reading is out of the draft."))
}

func askExample(r *page.Request) error {
	d, err := template.Show(r.Teacher(), templateName(r))
	if err != nil {
		return err
	}
	f := form.Form{
		Title: phrase.New("Add a marked example"), Back: backToTemplate(r, d.Version),
		Lead: phrase.New("The judge reads a session that staff have marked, to learn your standard. It is not told whose it is."),
	}
	assignments := form.Field{Name: "assignment", Label: phrase.New("Assignment")}
	for _, id := range r.ActivityIDs(course.Assignment, true) {
		if set, _ := author.TemplateOf(r.Teacher(), id); set == d.Template {
			assignments.Choices = append(assignments.Choices, form.Choice{Value: string(id), Label: form.Text(string(id))})
		}
	}
	if len(assignments.Choices) == 0 {
		f.Note(phrase.New("No assignment sets this template yet, so there is no session to choose."))
		return f.Show(r)
	}
	f.Fields, f.Submit = []form.Field{assignments, personField(phrase.New("Student"))}, phrase.New("Add the example")
	return f.Show(r)
}

func addExample(r *page.Request) error {
	p, err := person(r)
	if err != nil {
		return err
	}
	d, err := author.AddExample(r.Teacher(), report.AttemptInput{Assignment: course.ActivityID(r.Form("assignment")), User: p.ID()})
	if err != nil {
		return form.At("user", err)
	}
	return saved(r, d, phrase.New("The example is in the draft."))
}

func removeExample(r *page.Request) error {
	d, err := template.RemoveExample(r.Teacher(), templateName(r), course.ActivityID(r.Form("assignment")), course.MemberID(r.Form("user")))
	if err != nil {
		return err
	}
	return saved(r, d, phrase.New("The example is out of the draft."))
}

func personField(label phrase.Phrase) form.Field {
	return form.Field{Name: "user", Label: label, Hint: phrase.New("Their name, alias, e-mail address or student number."), Required: true}
}

// person returns whom the form's personField names.
func person(r *page.Request) (course.Person, error) {
	p, err := r.FindPerson(strings.TrimSpace(r.Form("user")))
	return p, form.At("user", err)
}
