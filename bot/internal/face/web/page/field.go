package page

import (
	"html/template"

	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// A Field is what the template "field" shows. [View.Field] makes one, and the functions below change it:
//
//	{{template "field" ($.Field "text" (t "Your reason") | rows 5 | required)}}
type Field struct {
	Name        string
	Label, Hint template.HTML
	Value       string
	Type        string // of an input, such as "email", "checkbox" or "file"
	Rows        int    // makes it a text area
	Choices     []Choice
	Required    bool
	Code        bool   // it holds a program
	Draft       string // see [View.Draft]
	Problem     *refusal.Error

	typed bool // Value is what the person sent
}

// A Choice is an option of a menu.
type Choice struct {
	Value string
	Label any // a string or a phrase
}

// Problem returns the refusal for which a form is being shown again, or nil.
func (r *Request) Problem() *refusal.Error { return r.problem }

// Field returns a field. If its form has been sent, it holds what was typed, and any refusal at that name.
func (v *View) Field(name string, label template.HTML) Field {
	r := v.request
	f := Field{Name: name, Label: label, Type: "text", Value: r.Form(name), typed: r.form.Has(name)}
	if r.problem != nil && r.problem.Field == name {
		f.Problem = r.problem
		v.problemShown = true
	}
	return f
}

var fieldFunctions = template.FuncMap{
	"hint":     func(hint template.HTML, f Field) Field { f.Hint = hint; return f },
	"type":     func(name string, f Field) Field { f.Type = name; return f },
	"rows":     func(rows int, f Field) Field { f.Rows = rows; return f },
	"choices":  func(choices []Choice, f Field) Field { f.Choices = choices; return f },
	"draft":    func(key string, f Field) Field { f.Draft = key; return f },
	"required": func(f Field) Field { f.Required = true; return f },
	"code":     func(f Field) Field { f.Code = true; return f },
	// value fills a field that the person has not sent.
	"value": func(value string, f Field) Field {
		if !f.typed {
			f.Value = value
		}
		return f
	},
}
