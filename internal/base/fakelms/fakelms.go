// Package fakelms is a local LMS that speaks LTI 1.3 with one vendor's habits, and refuses what that vendor refuses.
package fakelms

import (
	"cmp"
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"golang.org/x/time/rate"
)

// A Vendor is whose habits an LMS has.
type Vendor string

// The vendors.
const (
	Canvas      Vendor = "canvas"      // a shared issuer; wants a User-Agent; 422 for a non-student; 403 past its rate limit
	Moodle      Vendor = "moodle"      // queries in service addresses; whole seconds, and 409 for the same one; no deep-link data
	Blackboard  Vendor = "blackboard"  // a shared issuer; no client id at login
	Brightspace Vendor = "brightspace" // another audience for tokens; keys with no alg
)

// Vendors lists them all.
var Vendors = []Vendor{Canvas, Moodle, Blackboard, Brightspace}

const (
	spec = "https://purl.imsglobal.org/spec/"
	// RegistrationToken is what dynamic registration takes.
	RegistrationToken = "registration-token"
	// ClientID is the tool's id in the LMS.
	ClientID = "10000000000042"
	// Deployment is the tool's only deployment.
	Deployment = "7:deployment"
)

// The roles.
const (
	Learner    = "http://purl.imsglobal.org/vocab/lis/v2/membership#Learner"
	Instructor = "http://purl.imsglobal.org/vocab/lis/v2/membership#Instructor"
	Assistant  = "http://purl.imsglobal.org/vocab/lis/v2/membership/Instructor#TeachingAssistant"
	Mentor     = "http://purl.imsglobal.org/vocab/lis/v2/membership#Mentor"
	Lecturer   = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"
)

// A Member is someone in a course.
type Member struct {
	ID, Name, Email, StudentID string
	Roles                      []string
	Inactive                   bool
}

// A Tool is what the LMS knows of the tool.
type Tool struct {
	LoginURL  string   `json:"initiate_login_uri"`
	Redirects []string `json:"redirect_uris"`
	KeysURL   string   `json:"jwks_uri"`
	Scope     string   `json:"scope"`
}

// A Link is an item of a course that launches the tool.
type Link struct {
	Title  string            `json:"title"`
	Type   string            `json:"type"`
	URL    string            `json:"url"`
	Custom map[string]string `json:"custom"`
	Column *column           `json:"lineItem"`
}

type course struct {
	members []Member
	links   []Link
	columns []*column
}

// An LMS serves on loopback until its test ends.
type LMS struct {
	Vendor Vendor
	// URL is on the host localhost, and so another site than a tool on 127.0.0.1.
	URL string

	t   testing.TB
	now func() time.Time

	mu       sync.Mutex
	key      jose.JSONWebKey
	tool     Tool
	courses  map[string]*course
	tokens   map[string]string // their scopes
	seen     map[string]bool   // the ids of assertions
	tamper   func(*Token)
	fault    func(*http.Request) int
	limit    *rate.Limiter
	accepted int // scores
	refused  int // requests past the rate limit
}

// rsaKeys spares each test the making of keys.
var rsaKeys = sync.OnceValue(func() (keys [2]*rsa.PrivateKey) {
	for i := range keys {
		keys[i], _ = rsa.GenerateKey(rand.Reader, 2048) // it fails only for a size that is too small
	}
	return keys
})

// Start starts an LMS that tells the time by now.
func Start(t testing.TB, v Vendor, now func() time.Time) *LMS {
	l := &LMS{Vendor: v, t: t, now: now, courses: map[string]*course{}, tokens: map[string]string{}, seen: map[string]bool{}}
	l.key = jose.JSONWebKey{Key: rsaKeys()[0], KeyID: "first", Use: "sig"}
	mux := http.NewServeMux()
	for pattern, handler := range map[string]func(*http.Request) (any, error){
		"GET /openid-configuration": l.configuration, "POST /register": l.register, "GET /jwks": l.keys, "POST /token": l.token,
		"GET /page": l.page, "GET /start": l.start, "/auth": l.authorize, "POST /courses/{course}/return": l.takeDeepLink,
		"GET /courses/{course}/members": l.members, "GET /courses/{course}/lineitems": l.listColumns,
		"POST /courses/{course}/lineitems": l.createColumn, "GET /courses/{course}/lineitems/{column}/results": l.results,
		"POST /courses/{course}/lineitems/{column}/scores": l.takeScore,
	} {
		mux.Handle(pattern, l.serve(handler))
	}
	mux.HandleFunc("/favicon.ico", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	l.URL = strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	return l
}

// A refusal is an answer that is no success. One with the status 0 shows a fault of the tool's, and fails the test.
type refusal struct {
	status int
	text   string
}

func (r refusal) Error() string { return r.text }

func violation(format string, values ...any) error {
	return refusal{text: fmt.Sprintf(format, values...)}
}

// A page is a part of a list.
type page struct {
	body any
	next string
}

func (l *LMS) serve(handler func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		l.mu.Lock()
		fault := l.fault
		l.mu.Unlock()
		if fault != nil {
			if status := fault(r); status != 0 {
				http.Error(w, "Not now.", status)
				return
			}
		}
		l.mu.Lock()
		answer, err := handler(r)
		l.mu.Unlock()
		if no, ok := errors.AsType[refusal](err); ok {
			if no.status == 0 {
				l.t.Errorf("%s refuses %s %s: %s", l.Vendor, r.Method, r.URL.Path, no.text)
			}
			if no.status == http.StatusTooManyRequests {
				w.Header().Set("Retry-After", "2")
			}
			http.Error(w, no.text, cmp.Or(no.status, http.StatusBadRequest))
			return
		}
		write(w, answer)
	}
}

func write(w http.ResponseWriter, answer any) {
	if p, ok := answer.(page); ok {
		if p.next != "" {
			w.Header().Set("Link", fmt.Sprintf(`<%s>; rel="current",<%s>; rel="next"`, "about:blank", p.next))
		}
		answer = p.body
	}
	if html, ok := answer.(template.HTML); ok {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprint(w, html)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer) // the tool may have gone
}

func (l *LMS) change(do func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	do()
}

func (l *LMS) course(id string) *course {
	if l.courses[id] == nil {
		l.courses[id] = new(course)
	}
	return l.courses[id]
}

// Enrol adds people to a course, or replaces those with the same ids.
func (l *LMS) Enrol(courseID string, people ...Member) {
	l.change(func() {
		c := l.course(courseID)
		c.members = slices.DeleteFunc(c.members, func(old Member) bool {
			return slices.ContainsFunc(people, func(m Member) bool { return m.ID == old.ID })
		})
		c.members = append(c.members, people...)
	})
}

// Copy makes a new course with the links of another, new columns, and nobody in it.
func (l *LMS) Copy(from, to string) {
	l.change(func() {
		for _, link := range l.course(from).links {
			l.addLink(to, link)
		}
	})
}

// Links returns the titles of a course's links.
func (l *LMS) Links(courseID string) (titles []string) {
	l.change(func() {
		for _, link := range l.course(courseID).links {
			titles = append(titles, link.Title)
		}
	})
	return titles
}

// RegisterByHand does what an administrator does who types the tool's addresses in.
func (l *LMS) RegisterByHand(tool Tool) { l.change(func() { l.tool = tool }) }

// RotateKey replaces the LMS's key, with no overlap.
func (l *LMS) RotateKey() {
	l.change(func() { l.key = jose.JSONWebKey{Key: rsaKeys()[1], KeyID: "second", Use: "sig"} })
}

// ForgetTokens makes every access token so far get a 401.
func (l *LMS) ForgetTokens() { l.change(func() { clear(l.tokens) }) }

// SetFault has each request answered with the status that fault returns, unless that is 0. Nil ends the faults.
func (l *LMS) SetFault(fault func(*http.Request) int) { l.change(func() { l.fault = fault }) }

// SetRateLimit lets the services take so many requests a second, and at once.
func (l *LMS) SetRateLimit(perSecond int) {
	l.change(func() { l.limit = rate.NewLimiter(rate.Limit(perSecond), perSecond) })
}

// Counts returns how many scores the LMS has taken, and how many requests it has refused for its rate limit.
func (l *LMS) Counts() (scores, throttled int) {
	l.change(func() { scores, throttled = l.accepted, l.refused })
	return scores, throttled
}
