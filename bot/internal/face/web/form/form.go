// Package form makes a page from a table of fields, for the forms that need no markup of their own.
package form

import (
	"cmp"
	"embed"
	"encoding/json"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

//go:embed *.html
var files embed.FS

var formPage = page.Parse(files, "form.html")

// A Form is a page that asks for something. With no Submit, it only reports what was done.
type Form struct {
	Title, Lead phrase.Phrase
	Back        Link
	Notes       []Note
	Copy        string // an address or a command for the person to copy
	Fields      []Field
	Groups      []Group // each is a card, in a long form
	Submit      phrase.Phrase
	Danger      bool // it cannot be undone
	Links       []Link
	// Problems are the mistakes of a refused form that has several, by the name of their field or group.
	Problems map[string]*refusal.Error
}

// A Link leads to another page.
type Link struct {
	Label phrase.Phrase
	Path  string
}

// A Note is something to know. With a Tone, such as "warn", it stands out.
type Note struct {
	Tone string
	Text phrase.Phrase
}

// Note adds a plain note.
func (f *Form) Note(text phrase.Phrase) { f.Notes = append(f.Notes, Note{Text: text}) }

// Warn adds a note that stands out.
func (f *Form) Warn(text phrase.Phrase) { f.Notes = append(f.Notes, Note{"warn", text}) }

// A Group is a part of a form, such as a rubric or one of its rows.
type Group struct {
	Name         string // its anchor, and where a refusal of the whole group shows
	Title, About phrase.Phrase
	Class        string
	Fields       []Field
	Groups       []Group
	Add, Remove  *Button
}

// A Button sends the form with a value for "do", and the answer opens at the group called Anchor.
type Button struct {
	Label      phrase.Phrase
	Do, Anchor string
}

// The types of a Field that are not plain text.
const (
	Check  = "checkbox" // its value is "yes" or "no"
	Radio  = "radio"
	Date   = "datetime-local"
	File   = "file"
	Hidden = "hidden"
)

// A Field is one thing that a form asks for.
type Field struct {
	Name        string
	Label, Hint phrase.Phrase
	Type        string
	Rows        int      // makes it a text area
	Choices     []Choice // make it a menu, unless it is a Radio
	Value       string   // in a table of fields, the default
	Required    bool
	Half        bool // it shares its line, where there is room
}

// A Choice is an option of a menu or a Radio. Only a Radio shows the Hint.
type Choice struct {
	Value       string
	Label, Hint phrase.Phrase
}

// Text makes a phrase of something that a person wrote.
func Text(text string) phrase.Phrase { return phrase.New("%s", text) }

// Confirm is a field that has to be ticked. See [Confirmed].
func Confirm(label phrase.Phrase) Field {
	return Field{Name: "confirmed", Label: label, Type: Check, Required: true}
}

// Confirmed refuses a form whose [Confirm] field is not ticked.
func Confirmed(r *page.Request) error {
	if r.Form("confirmed") != "yes" {
		return refusal.Invalid("Tick this box to go on.").At("confirmed")
	}
	return nil
}

// Section returns a menu of the roster's sections, whose first choice is none of them. With no sections it returns no field.
func Section(r *page.Request, label, none phrase.Phrase) []Field {
	f := Field{Name: "section", Label: label, Choices: []Choice{{Label: none}}}
	for _, name := range r.SectionNames() {
		f.Choices = append(f.Choices, Choice{Value: name, Label: Text(name)})
	}
	if len(f.Choices) == 1 {
		return nil
	}
	return []Field{f}
}

// Room is what the body of an upload may have besides its file.
const Room = 64 << 10

// Upload returns the file in a field, and refuses a form that has none.
func Upload(r *page.Request, field string) (name string, data []byte, err error) {
	name, data, err = r.Upload(field)
	if err == nil && len(data) == 0 {
		err = refusal.Invalid("Choose a file that is not empty.").At(field)
	}
	return name, data, err
}

// At blames a field for a refusal. It returns any other error as it is.
func At(field string, err error) error {
	if refused, ok := refusal.As(err); ok {
		return refused.At(field)
	}
	return err
}

// Filled returns fields with the values of some settings.
func Filled(fields []Field, settings setting.Values) []Field {
	fields = slices.Clone(fields)
	for i, f := range fields {
		value := cmp.Or(settings[f.Name], f.Value)
		switch f.Type {
		case Check:
			yes, _ := setting.ParseBool(f.Name, value) // an empty value is no
			value = map[bool]string{true: "yes", false: "no"}[yes]
		case Date:
			value = strings.Replace(value[:min(len(value), len("2006-01-02 15:04"))], " ", "T", 1)
		}
		fields[i].Value = value
	}
	return fields
}

// Settings returns a form's groups, filled with some settings. See [Changed].
func Settings(groups []Group, settings setting.Values) []Group {
	groups = slices.Clone(groups)
	before := setting.Values{}
	for i := range groups {
		groups[i].Fields = Filled(groups[i].Fields, settings)
		for _, f := range groups[i].Fields {
			before[f.Name] = f.Value
		}
	}
	encoded, _ := json.Marshal(before) // strings always encode
	groups[0].Fields = append(groups[0].Fields, Field{Name: "before", Type: Hidden, Value: string(encoded)})
	return groups
}

// Changed returns the settings that the person changed in a form made by [Settings].
// So a form that was left open does not undo what someone else has done since.
func Changed(r *page.Request, groups []Group) setting.Values {
	var before setting.Values
	whole := json.Unmarshal([]byte(r.Form("before")), &before) == nil
	changed := setting.Values{}
	for _, g := range groups {
		for _, f := range g.Fields {
			value := r.Form(f.Name)
			if f.Type == Check {
				value = cmp.Or(value, "no")
			}
			if value == before[f.Name] || !whole && !r.HTTP.PostForm.Has(f.Name) {
				continue
			}
			if f.Type == Date {
				value = strings.Replace(value, "T", " ", 1)
			}
			changed[f.Name] = value
		}
	}
	return changed
}

// Show answers with the form. If it was refused, its fields hold what was typed.
func (f Form) Show(r *page.Request) error {
	return r.Show(formPage, shownForm{f, r})
}

// Routes returns the two routes of a form: show at a path of a course, and post, which is given its Pattern and Form.
func Routes(path string, show page.Handler, post page.Route) []page.Route {
	post.Pattern, post.Form = "POST "+page.InCourse+path, show
	post.Who = cmp.Or(post.Who, page.Teacher)
	return []page.Route{{Pattern: "GET " + page.InCourse + path, Who: post.Who, Handle: show}, post}
}
