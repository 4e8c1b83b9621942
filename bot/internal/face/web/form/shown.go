package form

import (
	"cmp"
	"html/template"
	"slices"

	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// A shownForm is a Form with the methods that form.html calls.
type shownForm struct {
	Form
	request *page.Request
}

// Top returns the form's own fields as a group.
func (f shownForm) Top(v *page.View) shownGroup {
	return shownGroup{Group{Fields: f.Fields, Groups: f.Groups}, v, f}
}

// HasFile reports whether the form uploads one.
func (f shownForm) HasFile() bool {
	return slices.ContainsFunc(f.Fields, func(field Field) bool { return field.Type == File })
}

type shownGroup struct {
	Group
	View *page.View
	form shownForm
}

// Part returns one of the group's own groups.
func (g shownGroup) Part(part Group) shownGroup { return shownGroup{part, g.View, g.form} }

// Problem returns what is wrong with the field or the group of that name, if anything.
func (g shownGroup) Problem(name string) *refusal.Error {
	if name == "" {
		return nil
	}
	return cmp.Or(g.form.Problems[name], g.View.Field(name, "").Problem)
}

// Control returns a field as the template "field" takes it.
func (g shownGroup) Control(f Field, label, hint template.HTML) page.Field {
	c := page.Field{
		Name: f.Name, Label: label, Hint: hint, Value: f.Value, Type: cmp.Or(f.Type, "text"),
		Rows: f.Rows, Required: f.Required, Problem: g.Problem(f.Name),
	}
	if g.View.Failed() {
		c.Value = g.form.request.Form(f.Name)
	}
	for _, choice := range f.Choices {
		c.Choices = append(c.Choices, page.Choice{Value: choice.Value, Label: choice.Label})
	}
	// A menu keeps a value that it no longer offers.
	if len(f.Choices) > 0 && c.Value != "" && !slices.ContainsFunc(f.Choices, func(choice Choice) bool { return choice.Value == c.Value }) {
		c.Choices = append(c.Choices, page.Choice{Value: c.Value, Label: c.Value})
	}
	return c
}
