package page

import (
	"bytes"
	"crypto/rand"
	"html/template"
	"io/fs"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/base/language"
)

// A Template is one page. Its files define "title" and "main", and may define
// "head", for a script, and "class", for the body.
type Template struct {
	source     fs.FS
	names      []string
	byLanguage sync.Map
}

// Parse makes a Template of some files, which can use all of templates/parts.html. They are read when first shown.
func Parse(source fs.FS, names ...string) *Template { return &Template{source: source, names: names} }

func (t *Template) in(l *language.Language) (*template.Template, error) {
	if parsed, ok := t.byLanguage.Load(l); ok {
		return parsed.(*template.Template), nil
	}
	parsed, err := template.New("").Funcs(functions(l)).ParseFS(files, "templates/layout.html", "templates/parts.html")
	if err == nil {
		parsed, err = parsed.ParseFS(t.source, t.names...)
	}
	if err == nil {
		t.byLanguage.Store(l, parsed)
	}
	return parsed, err
}

// A View is what a template is given.
type View struct {
	Data any // the handler's

	Course     course.Course // zero outside a course
	Now        time.Time
	Name       string // of whoever is signed in
	IsSignedIn bool
	IsOperator bool
	IsStaff    bool
	IsTeacher  bool
	Command    string // the slash command's name, or empty if there is no chat

	// The rest is for the layout.
	Language string
	Offer    *Offer
	Tabs     []Tab
	Notice   *Notice
	Live     string
	Main     template.HTML

	request      *Request
	problemShown bool
}

// A Tab is a link in a course's navigation.
type Tab struct {
	Label   phrase.Phrase
	Path    string
	Current bool
}

func (r *Request) render(w http.ResponseWriter, t *Template, data any) error {
	parsed, err := t.in(r.language)
	if err != nil {
		return err
	}
	v := &View{
		Data: data, Course: r.Course, Now: r.Now, Name: r.Session.Name, IsSignedIn: r.IsSignedIn(), IsOperator: r.Session.IsOperator(),
		IsStaff: r.pass.IsStaff(), IsTeacher: r.pass.IsTeacher(), Command: r.site.Command,
		Language: r.language.Tag(), Offer: r.offer, Tabs: r.tabs(), Notice: r.takeNotice(), Live: r.live, request: r,
	}
	// The main part comes first, so that the layout knows whether a field has shown the problem.
	var main strings.Builder
	if err := parsed.ExecuteTemplate(&main, "main", v); err != nil {
		return err
	}
	v.Main = template.HTML(main.String())
	var whole bytes.Buffer
	if err := parsed.ExecuteTemplate(&whole, "layout", v); err != nil {
		return err
	}
	maps.Copy(w.Header(), r.header)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(r.status)
	write(w, whole.Bytes())
	return nil
}

// tabs lists the course's pages that the caller may open. The current tab is that with the longest path that starts the request's.
func (r *Request) tabs() (tabs []Tab) {
	current := -1
	for _, route := range r.site.routes {
		allowed := route.Who < Staff || r.pass.IsTeacher() || route.Who == Staff && r.pass.IsStaff()
		if r.Course.ID == 0 || route.Tab.String() == "" || !allowed {
			continue
		}
		path := r.Path() + strings.TrimPrefix(route.path(), InCourse)
		if strings.HasPrefix(r.HTTP.URL.Path+"/", path+"/") && (current < 0 || len(path) > len(tabs[current].Path)) {
			current = len(tabs)
		}
		tabs = append(tabs, Tab{Label: route.Tab, Path: path})
	}
	if current >= 0 {
		tabs[current].Current = true
	}
	return tabs
}

// Path returns the path of one of the course's pages.
func (v *View) Path(parts ...any) string { return v.request.Path(parts...) }

// Date makes a moment a value for t. It is shown in the reader's zone or, without JavaScript, the course's.
func (v *View) Date(t time.Time) phrase.Time { return phrase.Date(t, v.Course.Zone()) }

// Once returns a new value for the template "once".
func (v *View) Once() string { return rand.Text() }

// Draft returns a value for data-draft, with which the browser keeps what this person types in a field.
func (v *View) Draft(parts ...any) string { return digest(v.request.person(), v.Path(parts...)) }

// Problem returns the refusal of the form, unless a field has shown it.
func (v *View) Problem() *refusal.Error {
	if v.problemShown {
		return nil
	}
	return v.request.problem
}

// Failed reports whether the page shows a form that was refused.
func (v *View) Failed() bool { return v.request.problem != nil }

// IsAt reports whether the page is the one at that path of the course.
func (v *View) IsAt(parts ...any) bool { return v.request.HTTP.URL.EscapedPath() == v.Path(parts...) }

// IsUnder reports whether the page is at that path of the course or below it, as the answer to one of its forms is.
func (v *View) IsUnder(parts ...any) bool {
	return strings.HasPrefix(v.request.HTTP.URL.EscapedPath()+"/", v.Path(parts...)+"/")
}
