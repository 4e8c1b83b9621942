package authoring

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/web/form"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

// typed is a template as its form has it.
type typed struct {
	values setting.Values
	rows   map[string][]row
}

// readEditor reads the form. Do is the value of a button that adds or removes a row, or empty.
func readEditor(r *page.Request, do string) typed {
	t := typed{setting.Values{}, map[string][]row{}}
	for _, g := range templateGroups {
		for _, f := range g.Fields {
			t.values[f.Name] = r.Form(f.Name)
		}
		if l, ok := lists[g.Name]; ok {
			t.rows[g.Name] = l.read(r, g.Name, do)
		}
	}
	return t
}

func typedFrom(v template.Version) typed {
	t := typed{v.Settings(), map[string][]row{}}
	for key, l := range lists {
		t.rows[key] = l.parse(t.values[key])
	}
	return t
}

func (t typed) settings() (setting.Values, error) {
	for key, all := range t.rows {
		items, err := lists[key].items(all, key)
		if err != nil {
			return nil, err
		}
		encoded, err := json.Marshal(items)
		if err != nil {
			return nil, err
		}
		t.values[key] = string(encoded)
	}
	return t.values, nil
}

func showEditor(r *page.Request) error {
	f := form.Form{Title: phrase.New("New template"), Back: backToList(r), Submit: phrase.New("Save the draft"), Problems: problemsOf(r)}
	f.Lead = phrase.New("A template is an exercise that you can set again and again. Only its title and scenario are required.")
	var t typed
	if name := templateName(r); name != "" {
		d, err := template.Show(r.Teacher(), name)
		if err != nil {
			return err
		}
		t = typedFrom(d.Version)
		f.Title, f.Back = phrase.New("Edit “%s”", d.Title), backToTemplate(r, d.Version)
		f.Lead = phrase.New("Your changes go into a draft. Students see none of them until you publish it.")
	}
	switch {
	case r.Problem() != nil:
		t = readEditor(r, "")
	case r.HTTP.Method == http.MethodPost:
		t = readEditor(r, r.Form("do"))
	}
	for _, g := range templateGroups {
		g.Fields = form.Filled(g.Fields, t.values)
		if l, ok := lists[g.Name]; ok {
			l.addTo(&g, t.rows[g.Name], g.Name)
		}
		if g.Name == "checkpoints" && len(g.Groups) == 0 && t.values["agent"] == "" {
			g.Class = "if-custom"
		}
		f.Groups = append(f.Groups, g)
	}
	if templateName(r) == "" {
		f.Groups[0].Fields = slices.Concat(f.Groups[0].Fields, form.Filled([]form.Field{idField}, setting.Values{"id": r.Form("id")}))
	}
	return f.Show(r)
}

// placeOf returns the field or the group that shows a mistake. A row's levels have no group of their own.
func placeOf(path string) string { return strings.TrimSuffix(path, ".levels") }

// problemsOf returns all the mistakes behind a refusal, by their places.
func problemsOf(r *page.Request) map[string]*refusal.Error {
	refused := r.Problem()
	if refused == nil {
		return nil
	}
	found, _ := errors.AsType[template.Mistakes](refused)
	problems := map[string]*refusal.Error{}
	for _, m := range slices.Backward(found) {
		problems[placeOf(m.Path)] = refusal.Invalid("%s", m.Message)
		if r.HTTP.PostForm.Has(m.Path) && r.Form(m.Path) == "" { // the core would name the course file's key, and not the label
			problems[m.Path] = refusal.Invalid("Fill this in.")
		}
	}
	return problems
}

func saveTemplate(r *page.Request) error {
	if r.Form("do") != "" {
		return r.View(r.HTTP.Context(), func() error { return showEditor(r) })
	}
	settings, err := readEditor(r, "").settings()
	if err != nil {
		return err
	}
	return r.Update(r.HTTP.Context(), func() (err error) {
		var d template.Details
		if name := templateName(r); name != "" {
			d, err = template.Edit(r.Teacher(), name, settings)
		} else {
			d, err = template.Create(r.Teacher(), cmp.Or(r.Form("id"), idFrom(settings["title"], "exercise")), settings)
		}
		if found, several := errors.AsType[template.Mistakes](err); several {
			return form.At(placeOf(found[0].Path), err)
		}
		if err != nil {
			return err
		}
		return saved(r, d, phrase.New("The draft is saved."))
	})
}
