// Package page is what every page of the site is built on: routes, the check of
// rights, transactions, forms, the layout, and the stylesheet and scripts.
//
// A page is a [Route], a handler that calls a use case, and a template. The
// handler runs in a transaction, and nothing is sent until that has ended.
package page

import (
	"net/http"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

// A Route is one row of the site's table.
type Route struct {
	// Pattern is a method and a path, as for http.ServeMux. A course's pages start with [InCourse].
	Pattern string
	Who     Who
	// Handle runs in a transaction that reads for a GET, and in one that writes for a POST.
	Handle Handler
	// Form shows the page that has a POST's form. After a refusal it is shown
	// again, with the message at its field and all that was typed.
	Form Handler
	// Action names what staff do here, in the audit record. A staff POST must
	// have one. A GET that has one is recorded too: see [Request.About].
	Action string
	// Tab, if set, puts the page in its course's navigation, for those who may open it.
	Tab phrase.Phrase

	// Slow gives Handle no transaction, so that it can do slow work between [Request.View] and [Request.Update].
	Slow bool
	// Shared has all who are not signed in get one copy of a GET's answer, which is made anew about once
	// a second. So the answer must depend on nothing but the address and the store.
	Shared bool
	// Archives lets a POST work in a course that has ended. A GET always does.
	Archives bool
	// Turn exempts a POST from the limit on commands, as a dialogue's turns are in chat.
	Turn bool
	// FromLMS is for a route that an LMS's pages post to, or put in a frame. It must not rely on the browser's session.
	FromLMS bool
	// MaxBody is the most bytes in a POST. The default is 1 MiB.
	MaxBody int64

	translated bool
}

// InCourse starts the path of each page of a course.
const InCourse = "/courses/{course}"

// A Handler calls use cases, and ends with an answer such as [Request.Show] or [Request.Redirect].
// A refusal undoes its transaction, and is shown to the person.
type Handler func(*Request) error

// Who says whom a route is for.
type Who int

// Those from Known on need a course in the path.
const (
	Public   Who = iota + 1 // anyone, signed in or not
	SignedIn                // anyone who is signed in
	Operator
	Known  // anyone of whom the course knows, even if it no longer admits them
	Member // anyone admitted, staff too
	Staff  // assistants and teachers
	Teacher
)

func (w Who) role() course.Role {
	return map[Who]course.Role{Member: course.AsParticipant, Staff: course.AsStaff, Teacher: course.AsTeacher}[w]
}

func (r Route) path() string {
	_, path, _ := strings.Cut(r.Pattern, " ")
	return path
}

func (r Route) reads() bool { return strings.HasPrefix(r.Pattern, http.MethodGet+" ") }

// check panics at a mistake in the table, so that no test can pass with one.
func (r Route) check() {
	switch {
	case r.Who == 0:
		panic("page: " + r.Pattern + " does not say whom it is for")
	case r.Who >= Known && !strings.HasPrefix(r.path(), InCourse):
		panic("page: " + r.Pattern + " names no course")
	case r.Shared && (r.Who != Public || !r.reads() || r.translated):
		panic("page: " + r.Pattern + " cannot be shared")
	case r.Who >= Staff && !r.reads() && r.Action == "":
		panic("page: " + r.Pattern + " has no action for the audit record")
	}
}
