package authoring

import (
	"cmp"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/web/dialogues"
	"github.com/agon-chat/agon/bot/internal/face/web/form"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/session"
)

var templatePage = page.Parse(files, "template.html")

// templateName returns the name in the path: "night-bus" for the draft or else the newest version, or "night-bus@2".
func templateName(r *page.Request) string { return r.HTTP.PathValue("id") }

func templatePath(r *page.Request, id string, parts ...any) string {
	return r.Path(append([]any{"author", "templates", id}, parts...)...)
}

func backToTemplate(r *page.Request, v template.Version) form.Link {
	return form.Link{Label: form.Text(v.Title), Path: templatePath(r, v.Template)}
}

// saved goes back to a template after a change.
func saved(r *page.Request, d template.Details, what phrase.Phrase) error {
	if !d.IsDraft() {
		what = phrase.New("That is the same as version %d, so there is no draft.", d.Number)
	}
	return r.Done(templatePath(r, d.Template), what)
}

// askAbout shows a form about the template in the path.
func askAbout(r *page.Request, f form.Form) error {
	d, err := template.Show(r.Teacher(), templateName(r))
	if err != nil {
		return err
	}
	f.Back = backToTemplate(r, d.Version)
	return f.Show(r)
}

func (p pages) showTemplate(r *page.Request) error {
	d, examples, err := template.ListExamples(r.Teacher(), templateName(r))
	if err != nil {
		return err
	}
	type example struct {
		template.Example
		Name string
	}
	data := struct {
		template.Details
		Path     string
		Marked   []example
		Steps    []session.Checkpoint
		PassMark int
		HasModel bool
		// Superseded says that this is neither the draft nor, for want of one, the newest version.
		Superseded bool
	}{
		Details: d, Path: templatePath(r, d.ShortName()), Steps: d.Outline().Checkpoints(),
		PassMark: cmp.Or(d.Materials.PassMark, session.PassMark), Superseded: d.ShortName() != d.Template, HasModel: p.Dialogues.Talk.Agent != nil,
	}
	for _, x := range examples {
		data.Marked = append(data.Marked, example{x, r.Person(x.Student).Name})
	}
	return r.Show(templatePage, data)
}

func askPublish(r *page.Request) error {
	d, err := template.Show(r.Teacher(), templateName(r))
	if err != nil {
		return err
	}
	f := form.Form{
		Title: phrase.New("Publish version %d", d.Newest.Number+1), Back: backToTemplate(r, d.Version), Submit: phrase.New("Publish"),
		Lead: phrase.New("A published version never changes. Assignments that have opened keep the version that they have."),
	}
	if d.Newest.Number > 0 {
		var labels []phrase.Phrase
		for _, key := range d.Newest.Differences(d.Version) {
			labels = append(labels, labelOf(key))
		}
		f.Note(phrase.New("Changed since version %d: %s.", d.Newest.Number, phrase.Join(", ", labels...)))
		f.Links = []form.Link{{Label: phrase.New("Compare them"), Path: templatePath(r, d.Template, "versions")}}
	}
	cost := d.Cost(r.Scope)
	f.Note(phrase.New("One student’s session takes about *%s tokens*, before any saving from a cache.", roughly(cost.Session)))
	if cost.Readings > 0 {
		f.Note(phrase.New("About %s of those are the readings, which the model gets at every turn.", roughly(cost.Readings)))
	}
	if cost.Students > 1 {
		f.Note(phrase.New("For your %s students, that is about *%s tokens* an attempt.", phrase.Number(cost.Students), roughly(cost.Session*int64(cost.Students))))
	}
	if awaited := d.Awaited(); len(awaited) > 0 {
		f.Warn(phrase.New("Nobody can start it until you upload %s.", phrase.Few(awaited)))
	}
	return f.Show(r)
}

// roughly rounds an estimate up to hundreds.
func roughly(tokens int64) string { return phrase.Number((tokens + 99) / 100 * 100) }

// labelOf returns what the forms call one of a template's keys.
func labelOf(key string) phrase.Phrase {
	for _, g := range templateGroups {
		if i := slices.IndexFunc(g.Fields, func(f form.Field) bool { return f.Name == key }); i >= 0 {
			return g.Fields[i].Label
		}
	}
	return map[string]phrase.Phrase{
		"readings": phrase.New("Readings"), "examples": phrase.New("Marked examples"), "rubric": phrase.New("Rubric"),
		"checkpoints": phrase.New("Checkpoints"), "misconceptions": phrase.New("Misconceptions"),
	}[key]
}

func publish(r *page.Request) error {
	_, v, err := template.PublishDraft(r.Teacher(), templateName(r))
	if err != nil {
		return err
	}
	return r.Done(templatePath(r, v.Template), phrase.New("Version %d is published. You can now set it for the class.", v.Number))
}

func askDiscard(r *page.Request) error {
	return askAbout(r, form.Form{
		Title: phrase.New("Discard the draft?"), Submit: phrase.New("Discard the draft"), Danger: true,
		Notes: []form.Note{{Text: phrase.New("Published versions stay. A template that has never been published is deleted with its draft.")}},
	})
}

func discard(r *page.Request) error {
	if err := template.DiscardDraft(r.Teacher(), templateName(r)); err != nil {
		return err
	}
	return r.Done(r.Path("author"), phrase.New("The draft is discarded."))
}

func askPreview(r *page.Request) error {
	return askAbout(r, form.Form{
		Title: phrase.New("Preview"), Lead: phrase.New("Play it as a student would. It counts nowhere."),
		Fields: []form.Field{themeField}, Submit: phrase.New("Begin the preview"),
	})
}

func (p pages) preview(r *page.Request) error {
	if _, err := p.Dialogues.Talk.Preview(r.Teacher(), templateName(r), r.Form("theme"), r.ReplyTo()); err != nil {
		return err
	}
	return r.Redirect(r.Path("dialogues", dialogues.Preview))
}

// templateChoices offers each template's newest version, and then each version by its number.
func templateChoices(by course.Teacher) (choices []form.Choice) {
	var numbered []form.Choice
	for _, d := range template.List(by) {
		if !d.IsDraft() {
			choices = append(choices, form.Choice{Value: d.Template, Label: phrase.New("%s (newest version)", d.Title)})
			numbered = append(numbered, versionChoices(by, d.Template)...)
		}
	}
	return append(choices, numbered...)
}

// versionChoices offers a template's published versions, the newest first.
func versionChoices(by course.Teacher, id string) (choices []form.Choice) {
	for _, v := range slices.Backward(template.Versions(by, id)) {
		if !v.IsDraft() {
			choices = append(choices, form.Choice{Value: v.Name(), Label: phrase.New("%s (version %d)", v.Title, v.Number)})
		}
	}
	return choices
}
