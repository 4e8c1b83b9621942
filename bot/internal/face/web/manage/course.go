package manage

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/account"
	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/coursefile"
	"github.com/agon-chat/agon/bot/internal/face/web/form"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/internal/base/language"
)

var coursePage = parse("course.html")

var admissions = []form.Choice{
	{Value: "roster", Label: phrase.New("The roster"), Hint: phrase.New("Only those whom it lists.")},
	{Value: "channel", Label: phrase.New("The channel"), Hint: phrase.New("Also whoever uses a command in its chat channel.")},
	{Value: "anyone", Label: phrase.New("Anyone"), Hint: phrase.New("Everyone in its chat workspace or server.")},
}

// settingFields returns a field for each of classroom.Keys.
func settingFields() []form.Group {
	return []form.Group{{Name: "course", Title: phrase.New("The course"), About: phrase.New("Dates that are already set stay the same moments in a new time zone."), Fields: []form.Field{
		{Name: "title", Label: phrase.New("Title"), Required: true},
		{Name: "timezone", Label: phrase.New("Time zone"), Hint: phrase.New("Such as `Europe/Berlin`. The dates that you type are read in it.")},
		{Name: "members", Label: phrase.New("Who may take part"), Type: form.Radio, Choices: admissions},
		{Name: "language", Label: phrase.New("Language"), Hint: phrase.New("Of Agon’s own words to students. Each can choose another."), Choices: languages(), Half: true},
	}}}
}

func languages() (choices []form.Choice) {
	for _, l := range language.Choices() {
		choices = append(choices, form.Choice{Value: l.Tag(), Label: form.Text(l.String())})
	}
	return choices
}

func backToCourse(r *page.Request) form.Link {
	return form.Link{Label: phrase.New("The course"), Path: r.Path("manage")}
}

func showCourse(r *page.Request) error {
	var admitted phrase.Phrase
	for _, choice := range admissions {
		if choice.Value == string(r.Course.Members) {
			admitted = choice.Label
		}
	}
	return r.Show(coursePage, struct {
		Settings setting.Values
		Admitted phrase.Phrase
		Language string
	}{classroom.Settings(r.Course), admitted, language.ByTag(r.Course.Language).String()})
}

func askSettings(r *page.Request) error {
	groups := form.Settings(settingFields(), classroom.Settings(r.Course))
	return form.Form{Title: phrase.New("Settings"), Back: backToCourse(r), Groups: groups, Submit: phrase.New("Save")}.Show(r)
}

func (p pages) configure(r *page.Request) error {
	change, err := classroom.Configure(r.Teacher(), form.Changed(r, settingFields()))
	if err != nil {
		return err
	}
	for _, key := range change.Keys {
		r.Staff().Audit("%s=%s", key, change.Settings[key])
	}
	if slices.Contains(change.Keys, "timezone") { // schedules follow the zone
		err = p.Kinds.Refresh(r.Scope)
	}
	return cmp.Or(err, r.Done(r.Path("manage"), phrase.New("The settings are saved.")))
}

func venueCode(r *page.Request) error {
	return form.Form{
		Title: phrase.New("Add a chat channel"), Back: backToCourse(r), Copy: "/" + cmp.Or(r.Command(), "challenge") + "-admin course venue " + account.VenueCode(r.Teacher()),
		Lead: phrase.New("Have an administrator send this in the channel within 10 minutes. The course’s cards and boards will then come there too."),
	}.Show(r)
}

func (p pages) removeVenue(r *page.Request) error {
	if err := p.Accounts.RemoveVenue(r.Teacher(), r.Number("number")); err != nil {
		return err
	}
	return r.Done(r.Path("manage"), phrase.New("That channel is no longer the course’s. Those who came by it keep their work."))
}

func askFile(r *page.Request) error {
	f := form.Form{
		Title: phrase.New("Apply a course file"), Back: backToCourse(r), Submit: phrase.New("Apply the file"),
		Lead:   phrase.New("It creates or updates templates, assignments and contests, and deletes nothing."),
		Fields: []form.Field{{Name: "course", Label: phrase.New("YAML file"), Type: form.File, Required: true}},
	}
	if refused := r.Problem(); refused != nil {
		mistakes, _ := errors.AsType[coursefile.Mistakes](refused)
		addRemarks(&f, mistakes.Remarks)
	}
	return f.Show(r)
}

func addRemarks(f *form.Form, remarks coursefile.Remarks) {
	first, more := remarks.First()
	for _, remark := range first {
		f.Warn(remark)
	}
	if more {
		f.Note(phrase.New("…and more after these."))
	}
}

func (p pages) apply(r *page.Request) error {
	_, data, err := form.Upload(r, "course")
	if err != nil {
		return err
	}
	file, err := coursefile.Read(data, p.Kinds)
	if err == nil {
		err = r.Update(r.HTTP.Context(), func() error {
			applied, err := file.Apply(r.Teacher())
			return cmp.Or(err, describeApplied(r, applied).Show(r))
		})
	}
	if mistakes, ok := errors.AsType[coursefile.Mistakes](err); ok {
		return refusal.Invalid("Nothing was applied. Mend what is listed above, and choose the file again.").At("course").Because(mistakes)
	}
	return form.At("course", err)
}

func describeApplied(r *page.Request, applied coursefile.Applied) form.Form {
	f := form.Form{Title: phrase.New("The file is applied"), Back: backToCourse(r), Links: []form.Link{{Label: phrase.New("See the assignments"), Path: r.Path("author")}}}
	if len(applied.Changes) == 0 {
		f.Note(phrase.New("Nothing changed: the course has all that this file says, or was changed here since."))
	}
	for _, c := range applied.Changes {
		switch {
		case c.Course != nil:
			f.Note(phrase.New("Changed in the course: %s.", strings.Join(c.Course.Keys, ", ")))
		case c.Template != nil:
			f.Note(phrase.New("Published version %d of the template `%s`.", c.Template.After.Number, c.ID))
			if awaited := c.Template.After.Awaited(); len(awaited) > 0 {
				f.Warn(phrase.New("Nobody can start `%s` until you upload %s.", c.ID, phrase.Few(awaited)))
			}
		case c.Activity.IsNew:
			f.Note(phrase.New("Set `%s`, from %s.", c.ID, r.Date(c.Activity.Activity.Opens)))
		default:
			f.Note(phrase.New("Changed in `%s`: %s.", c.ID, strings.Join(c.Activity.Keys, ", ")))
		}
	}
	if len(applied.Gone) > 0 {
		f.Note(phrase.New("No longer in the file, but kept: %s.", phrase.Few(applied.Gone)))
	}
	addRemarks(&f, applied.Notes)
	return f
}

func askCopy(r *page.Request) error {
	f := form.Form{
		Title: phrase.New("Copy an earlier course"), Back: backToCourse(r),
		Lead: phrase.New("This course, which must be empty, gets its templates, readings, assignments, contests and staff, and nothing of its students."),
	}
	from := form.Field{Name: "course", Label: phrase.New("Course")}
	for _, c := range slices.Backward(classroom.OtherCourses(r.Teacher())) {
		from.Choices = append(from.Choices, form.Choice{Value: strconv.FormatInt(c.ID, 10), Label: phrase.New("%s (%d)", c.Title, c.ID)})
	}
	if len(from.Choices) == 0 {
		f.Note(phrase.New("This sign-in reaches no other course that you teach. You can export a course file from the other, and apply it here."))
		return f.Show(r)
	}
	f.Fields = []form.Field{from, {Name: "shift", Label: phrase.New("Move every date by"), Hint: phrase.New("Such as `+33w` for 33 weeks, or `+364d`."), Required: true}}
	f.Submit = phrase.New("Copy the course")
	return f.Show(r)
}

func (p pages) copyCourse(r *page.Request) error {
	copied, err := p.Classroom.Copy(r.Teacher(), r.Form("course"), r.Form("shift"))
	if err != nil {
		return err
	}
	said := []phrase.Phrase{phrase.New("Copied %s from %s. Please check the dates below.", phrase.Count(copied.Templates, "template", "templates"), copied.From)}
	if len(copied.Staff) > 0 {
		said = append(said, phrase.New("Its staff are on the staff here too."))
	}
	if copied.LeftOutExamples {
		said = append(said, phrase.New("Marked examples were left out, since they are students’ work."))
	}
	return r.Done(r.Path("author"), phrase.Join(" ", said...))
}

func askArchive(r *page.Request) error {
	return form.Form{
		Title: phrase.New("End the course?"), Back: backToCourse(r), Submit: phrase.New("End the course"), Danger: true,
		Notes:  []form.Note{{Text: phrase.New("Everything in it closes now, extensions too, and any chat channel is free for a new course. Its reports and exports stay.")}},
		Fields: []form.Field{form.Confirm(phrase.New("I know that this cannot be undone"))},
	}.Show(r)
}

func (p pages) archive(r *page.Request) error {
	if err := form.Confirmed(r); err != nil {
		return err
	}
	if err := p.Classroom.Archive(r.Teacher()); err != nil {
		return err
	}
	return r.Done(r.Path("manage", "exports"), phrase.New("The course has ended. Its exports stay here."))
}
