package page

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/base/language"
	"github.com/agon-chat/agon/store"
)

// A Request is one request for a route, in its course if the path names one.
type Request struct {
	*course.Scope
	HTTP *http.Request
	// Session is zero if nobody is signed in.
	Session signin.Session

	site    *site
	route   Route
	arrived time.Time
	counted string // identifies the request to the limit on commands, if that counts it
	form    url.Values

	limited  bool // the limit on requests has counted it
	admitted bool // the caller's rights have been checked
	pass     course.Pass
	staff    *course.Staff
	about    course.MemberID
	language *language.Language
	offer    *Offer

	problem *refusal.Error
	live    string
	frames  string
	status  int
	header  http.Header
	answer  func(http.ResponseWriter) error
}

func (s *site) newRequest(route Route, httpRequest *http.Request) *Request {
	r := &Request{
		Scope: s.Env.ReadScope(nil, s.Now(), course.Course{}), HTTP: httpRequest,
		site: s, route: route, arrived: s.Now(), status: http.StatusOK, header: http.Header{},
		answer: func(http.ResponseWriter) error { return errors.New("the handler gave no answer") },
	}
	if !route.reads() && !route.Turn {
		r.counted = rand.Text()
	}
	return r
}

// View checks the caller's rights and runs fn, in a transaction that reads. Only a Slow route's handler calls it.
func (r *Request) View(ctx context.Context, fn func() error) error {
	return r.site.View(ctx, func(tx *store.Tx) error {
		return r.within(r.site.Env.ReadScope(tx, r.site.Now(), course.Course{}), fn)
	})
}

// Update is like [Request.View], in a transaction that writes. The function may be run again.
func (r *Request) Update(ctx context.Context, fn func() error) error {
	return r.site.Update(ctx, func(tx *store.Tx) error {
		return r.within(r.site.Env.Scope(tx, r.site.Now(), course.Course{}), fn)
	})
}

const (
	errSignedOut refusal.Cause = "nobody is signed in"
	errTooLarge  refusal.Cause = "the body is too large"
)

func (r *Request) within(s *course.Scope, fn func() error) error {
	r.Scope, r.staff, r.admitted = s, nil, false
	r.Session, _ = signin.Find(s, r.Cookie(sessionCookie))
	r.chooseLanguage()
	if err := r.limit(); err != nil {
		return err
	}
	if err := r.admit(); err != nil {
		return err
	}
	r.admitted = true
	r.chooseLanguage() // now that the course is known
	return fn()
}

// admit has the core check the caller's rights. The request enters its course only if they may see that it exists.
func (r *Request) admit() (err error) {
	switch who := r.route.Who; {
	case who == Public:
		return nil
	case !r.IsSignedIn():
		return refusal.Forbidden("Agon has no passwords. You sign in by opening a link that is yours alone.").Because(errSignedOut)
	case who == Operator && !r.Session.IsOperator():
		return course.NoSuchPage()
	case who < Known:
		return nil
	}
	id, _ := strconv.ParseInt(r.HTTP.PathValue("course"), 10, 64)
	found, ok := course.Get(r.Tx, id)
	if !ok || found.IsCommons() || found.Draft {
		return course.NoSuchPage()
	}
	s := r.In(found)
	caller := r.caller(s)
	caller.At, caller.Request = r.arrived, r.counted
	r.pass, err = s.Admit(caller, course.Need{Role: r.route.Who.role(), Archives: r.route.reads() || r.route.Archives})
	if err == nil {
		r.Scope = s
	}
	// A limit or an archived course leaves the caller their form, with what they typed.
	r.admitted = errors.Is(err, refusal.CodeLimit) || errors.Is(err, course.ErrArchived)
	return err
}

// IsSignedIn reports whether the request has a session.
func (r *Request) IsSignedIn() bool { return r.Session.ID != "" }

// Visitor returns the caller of any route in a course.
func (r *Request) Visitor() course.Visitor { return r.pass.Visitor() }

// Participant returns the caller of a route that is for members or for staff.
func (r *Request) Participant() course.Participant { return r.pass.Participant() }

// Staff returns the caller of a route that is for staff. In a transaction that writes, it puts the route's Action in the audit record.
func (r *Request) Staff() course.Staff {
	if r.staff == nil {
		r.staff = new(r.pass.Staff(r.route.Action, r.HTTP.PathValue("id")))
	}
	return *r.staff
}

// Teacher returns the caller of a route that is for teachers, as [Request.Staff] does.
func (r *Request) Teacher() course.Teacher {
	by, err := r.Staff().Teacher()
	if err != nil {
		panic("page: " + r.route.Pattern + " is open to assistants")
	}
	return by
}

// About names the person whose work a GET shows, for the audit record.
func (r *Request) About(member course.MemberID) { r.about = member }

// ReplyTo is the address for a use case that answers later. Chat sends nothing to it.
func (r *Request) ReplyTo() course.Address { return r.Visitor().SiteAddress() }

// Activity returns the id that the path has as {id}.
func (r *Request) Activity() course.ActivityID { return course.ActivityID(r.HTTP.PathValue("id")) }

// Path returns the path of one of the course's pages. Each part is escaped.
func (r *Request) Path(parts ...any) string { return CoursePath(r.Course.ID, parts...) }

// CoursePath is [Request.Path] for any course.
func CoursePath(id int64, parts ...any) string {
	path := fmt.Sprint("/courses/", id)
	for _, part := range parts {
		path += "/" + url.PathEscape(fmt.Sprint(part))
	}
	return path
}

// ActivityPath returns the path of the page at which students do an activity.
func ActivityPath(courseID int64, a course.Activity) string {
	if a.Kind == course.Contest {
		return CoursePath(courseID, "contests", a.ID)
	}
	return CoursePath(courseID, "dialogues", a.ID)
}

// Form returns a field of the form or, failing that, of the query. Its line breaks are "\n".
func (r *Request) Form(name string) string {
	value := r.HTTP.URL.Query().Get(name)
	if r.form.Has(name) {
		value = r.form.Get(name)
	}
	return strings.ToValidUTF8(strings.ReplaceAll(value, "\r\n", "\n"), "\uFFFD")
}

// Number returns a field that a page itself fills in with a whole number, or 0 if it holds anything else.
func (r *Request) Number(name string) int {
	n, err := strconv.Atoi(r.Form(name))
	if err != nil {
		return 0
	}
	return n
}

// Upload returns the file that was sent in a field, or no data if none was.
func (r *Request) Upload(field string) (name string, data []byte, err error) {
	if r.HTTP.MultipartForm == nil || len(r.HTTP.MultipartForm.File[field]) == 0 {
		return "", nil, nil
	}
	header := r.HTTP.MultipartForm.File[field][0]
	file, err := header.Open()
	if err != nil {
		return "", nil, err
	}
	defer file.Close()
	data, err = io.ReadAll(file)
	return header.Filename, data, err
}

// bodyTimeout is how long a client has to send a form.
const bodyTimeout = time.Minute

func (r *Request) readForm(w http.ResponseWriter) error {
	if r.route.reads() {
		return nil
	}
	limit := cmp.Or(r.route.MaxBody, 1<<20)
	r.HTTP.Body = http.MaxBytesReader(w, r.HTTP.Body, limit)
	connection := http.NewResponseController(w)
	connection.SetReadDeadline(time.Now().Add(bodyTimeout)) //nolint:errcheck // a writer with no connection has no slow client
	err := r.HTTP.ParseForm()
	if err == nil {
		err = r.HTTP.ParseMultipartForm(limit)
	}
	r.form = r.HTTP.PostForm
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return refusal.Limit("That is too large: the limit is %s.", phrase.Size(limit)).Because(errTooLarge)
	}
	if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return refusal.Invalid("The form did not arrive whole. Send it again.")
	}
	connection.SetReadDeadline(time.Time{}) //nolint:errcheck // as above
	return nil
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:16])
}

// Command returns the slash command's name, which is empty if there is no chat.
func (r *Request) Command() string { return r.site.Command }
