package lms

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/gradebook"
	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/machinery/lti"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/base/language"
	"github.com/agon-chat/agon/store"
)

// A Launch is one whose signature has been checked against its registration.
type Launch struct {
	lti.Launch
	Registration int64
}

// activityParameter is the custom parameter in which a link names its activity.
const activityParameter = "agon_activity"

// LoginLife is how long a browser has to get from the tool's login to its launch.
const LoginLife = 10 * time.Minute

// sessionLife is how long a launch signs someone in for. After that the LMS has to vouch for them again.
const sessionLife = 12 * time.Hour

// usedNonces is keyed by when the nonce was made, so that the old ones come first.
var usedNonces = store.NewTable[time.Time]("lms.nonce")

// UseNonce refuses a nonce that is old, or has been used.
func UseNonce(s *course.Scope, nonce string, made time.Time) error {
	for key, old := range usedNonces.Scan(s.Tx, store.K()) {
		if s.Now.Sub(old) <= 2*LoginLife {
			break
		}
		usedNonces.Delete(s.Tx, key)
	}
	key := store.K().Time(made).Str(nonce)
	switch {
	case s.Now.Sub(made).Abs() > LoginLife:
		return refusal.Forbidden("The launch has expired.")
	case usedNonces.Has(s.Tx, key):
		return refusal.Forbidden("The launch's nonce has been used. A launch works only once.")
	}
	usedNonces.Put(s.Tx, key, made)
	return nil
}

// An Arrival is where a launch leads.
type Arrival struct {
	// Untied is set, and nothing else but MayCreate, for an instructor who has yet to tie the LMS's course.
	Untied, MayCreate bool
	Grant             signin.Grant
	// Activity is the one that the link names. It is zero if the link names none.
	Activity course.Activity
}

func (in Launch) tie() tie {
	return tie{Registration: in.Registration, Deployment: in.Deployment, Context: in.Context, Title: phrase.Shorten(cmp.Or(in.ContextTitle, in.Context), 100)}
}

// check returns the launch's registration, or why the launch is refused wherever it would lead.
func (in Launch) check(tx *store.Tx) (Registration, error) {
	reg, err := RegistrationByID(tx, in.Registration)
	switch {
	case err != nil:
		return reg, err
	case in.Deployment == "" || len(reg.Deployments) > 0 && !slices.Contains(reg.Deployments, in.Deployment):
		return reg, refusal.Forbidden("The launch's deployment, %q, is not one that was registered. A teacher can add it on their course's LMS page.",
			phrase.Shorten(in.Deployment, 100))
	case in.Person.Role == lti.Observer:
		return reg, refusal.Forbidden("Agon is for a course's students and staff, and the LMS lists you as neither.")
	case in.DeepLink != nil && in.Person.Role != lti.Teacher:
		return reg, refusal.Forbidden("Only a course's instructors can add links to Agon.")
	}
	return reg, nil
}

// Arrive takes a launch. In a tied course it gives the person the role that the LMS has signed.
func (l LMS) Arrive(s *course.Scope, in Launch) (Arrival, error) {
	reg, err := in.check(s.Tx)
	if err != nil {
		return Arrival{}, err
	}
	ref, tied := tiesByContext.Get(s.Tx, in.tie().contextKey())
	switch {
	case !tied && in.Person.Role == lti.Teacher:
		return Arrival{Untied: true, MayCreate: reg.MayCreate}, nil
	case !tied:
		return Arrival{}, refusal.Conflict("This course is not connected to Agon yet. Its instructor has to open Agon from it once.")
	}
	if s, err = s.Enter(ref.Course); err != nil {
		return Arrival{}, err
	}
	t, _ := ties.Get(s.Tx, s.Key().Int(ref.Tie))
	t.learnEndpoints(s, in.Services)
	arrival := Arrival{Grant: t.admit(s, in.Person)}
	arrival.Grant.Until, arrival.Grant.Frames = s.Now.Add(sessionLife), strings.Join(in.Origins, " ")
	if theirs, spoken := language.Find(in.Locale); spoken {
		arrival.Grant.Language = theirs.Tag()
	}
	id := in.Custom[activityParameter]
	if id == "" || in.DeepLink != nil {
		return arrival, nil
	}
	var found bool
	if arrival.Activity, found = s.Activity(course.ActivityID(id)); !found || arrival.Activity.Withdrawn {
		return Arrival{}, refusal.NotFound("This link is for `%s`, which *%s* does not have. Tell your instructor.", phrase.Shorten(id, 40), s.Course.Title)
	}
	t.learnColumn(s, arrival.Activity.ID, in.Column)
	return arrival, nil
}

// learnEndpoints keeps what a launch says of the course's services. Some launches say nothing.
func (t *tie) learnEndpoints(s *course.Scope, told lti.Endpoints) {
	before := t.Endpoints
	t.Endpoints.Roster, t.Endpoints.Columns = cmp.Or(told.Roster, before.Roster), cmp.Or(told.Columns, before.Columns)
	if len(told.Scopes) > 0 {
		t.Endpoints.Scopes = slices.Sorted(slices.Values(told.Scopes))
	}
	if reflect.DeepEqual(t.Endpoints, before) {
		return
	}
	ties.Put(s.Tx, t.key(), *t)
	rosterJob.Schedule(s.Tx, t.rosterLane(s), s.Now, t.ID)
	t.compareAll(s)
}

// learnColumn keeps the column of a link. Of several links to one activity, the first that is launched keeps the grades.
func (t tie) learnColumn(s *course.Scope, id course.ActivityID, address string) {
	key := t.key().Str(string(id))
	before, _ := columns.Get(s.Tx, key)
	if address == "" || before.Linked {
		return
	}
	columns.Put(s.Tx, key, column{address, true})
	if before.URL != address {
		t.resend(s, id)
	}
}

// admit makes a person a member with their signed role, and returns the grant for their session.
func (t tie) admit(s *course.Scope, p lti.Person) signin.Grant {
	login := course.Login{Platform: course.LMS, User: chat.UserID(t.userID(p))}
	g := signin.Grant{Login: login, Name: phrase.Shorten(cmp.Or(p.Name, p.Email, p.ID), 100), Course: s.Course.ID}
	// The address is left out, since an LMS may let people choose theirs.
	user := chat.User{ID: login.User, Name: g.Name}
	m, known := s.Member(s.MemberOf(login))
	ownRole := len(course.Account(s.Tx, login)) == 1 // or it may have been given to a login that is joined to this one
	if p.Role != lti.Student {
		g.Role = map[lti.Role]course.Role{lti.Assistant: course.AsStaff, lti.Teacher: course.AsTeacher}[p.Role]
		m = s.UpsertMember(course.LMS, user)
		m.Staff, m.Assistant = true, p.Role == lti.Assistant && (ownRole || !m.IsTeacher())
		s.SaveMember(m)
		return g
	}
	if known && ownRole {
		m.Staff, m.Assistant = false, false
		s.SaveMember(m)
	}
	row := t.enrol(s, p)
	if row.User == "" {
		s.Link(s.UpsertMember(course.LMS, user).User, row.Key)
	}
	g.Role = course.AsParticipant
	return g
}

// enrol returns a student's roster row, and makes one if the LMS's roster has not brought them yet.
func (t tie) enrol(s *course.Scope, p lti.Person) course.Student {
	id := t.userID(p)
	row, has := s.StudentInLMS(id)
	if !has || !learners.Has(s.Tx, t.key().Str(id)) {
		learners.Put(s.Tx, t.key().Str(id), id)
		gradebook.FollowLMS(s, []course.Student{t.rowOf(p)}, nil)
		t.compareAll(s)
		row, _ = s.StudentInLMS(id)
	}
	return row
}
