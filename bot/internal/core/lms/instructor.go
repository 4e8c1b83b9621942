package lms

import (
	"crypto/rand"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/account"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/machinery/lti"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/store"
)

// Tie ties an instructor's LMS course to the course whose code they have, and takes their launch.
func (l LMS) Tie(s *course.Scope, in Launch, typedCode string) (_ Arrival, err error) {
	if s, err = redeem(s, tieCodes, typedCode); err != nil {
		return Arrival{}, err
	}
	return l.tieHere(s, in)
}

// CreateCourse starts a course for an instructor's LMS course, if the operator allows that, and takes their launch.
func (l LMS) CreateCourse(s *course.Scope, in Launch) (Arrival, error) {
	if reg, _ := RegistrationByID(s.Tx, in.Registration); !reg.MayCreate {
		return Arrival{}, refusal.Forbidden("The operator has not allowed this LMS's instructors to start courses.")
	}
	s = s.In(signin.NewCourse(s))
	s.Course.Title, s.Course.Members, s.Course.Draft = in.tie().Title, course.ByRoster, false
	s.SaveCourse()
	return l.tieHere(s, in)
}

func (l LMS) tieHere(s *course.Scope, in Launch) (Arrival, error) {
	reg, err := in.check(s.Tx)
	t := in.tie()
	switch {
	case err != nil:
		return Arrival{}, err
	case in.Person.Role != lti.Teacher:
		return Arrival{}, refusal.Forbidden("Only a course's instructors can connect it to Agon.")
	case tiesByContext.Has(s.Tx, t.contextKey()):
		return Arrival{}, refusal.Conflict("This course has been connected in the meantime. Open Agon from it again.")
	}
	if len(reg.Deployments) == 0 {
		reg.Deployments = []string{in.Deployment}
		reg.save(s.Tx)
	}
	t.ID, t.Course = s.Tx.Next("lms.tie"), s.Course.ID
	ties.Put(s.Tx, t.key(), t)
	tiesByContext.Put(s.Tx, t.contextKey(), tieRef{t.Course, t.ID})
	in.Custom = nil // a link of a copied course may name an activity that is not here yet
	arrival, err := l.Arrive(s, in)
	s.RecordAs(s.MemberOf(arrival.Grant.Login), "lms tie")
	return arrival, err
}

// A pending launch waits for its instructor to type a code, or to choose links.
type pending struct {
	Launch  Launch    `json:"launch"`
	Expires time.Time `json:"expires"`
}

var pendingLaunches = store.NewTable[pending]("lms.launch") // by the hash of a ticket

// Keep stores a launch for an hour, and returns the ticket that a form carries for it.
func Keep(s *course.Scope, in Launch) (ticket string) {
	for key, old := range pendingLaunches.Scan(s.Tx, store.K()) {
		if s.Now.After(old.Expires) {
			pendingLaunches.Delete(s.Tx, key)
		}
	}
	ticket = rand.Text()
	pendingLaunches.Put(s.Tx, account.CodeKey(ticket), pending{in, s.Now.Add(time.Hour)})
	return ticket
}

// Kept returns the launch that a ticket is for.
func Kept(s *course.Scope, ticket string) (Launch, error) {
	p, ok := pendingLaunches.Get(s.Tx, account.CodeKey(ticket))
	if !ok || s.Now.After(p.Expires) {
		return Launch{}, refusal.Conflict("This page has been open for too long. Open Agon from the LMS again.")
	}
	return p.Launch, nil
}

// Choices returns what an instructor may link to in their tied course.
func Choices(s *course.Scope) []course.Activity {
	return slices.DeleteFunc(s.Activities(), func(a course.Activity) bool { return a.Withdrawn || a.Limited })
}

// AnswerDeepLink returns the token with which the browser tells the LMS of the chosen activities.
func (l LMS) AnswerDeepLink(s *course.Scope, in Launch, chosen []string) (_ string, err error) {
	ref, tied := tiesByContext.Get(s.Tx, in.tie().contextKey())
	if !tied || in.DeepLink == nil {
		return "", refusal.Conflict("This course is not connected to Agon yet. Its instructor has to open Agon from it once.")
	}
	if s, err = s.Enter(ref.Course); err != nil {
		return "", err
	}
	var items []lti.Item
	for _, a := range Choices(s) {
		if slices.Contains(chosen, string(a.ID)) {
			column := columnFor(s, a)
			items = append(items, lti.Item{Title: column.Label, Custom: map[string]string{activityParameter: string(a.ID)}, Column: column})
		}
	}
	reg, err := in.check(s.Tx)
	switch {
	case err != nil:
		return "", err
	case len(items) > 1 && !in.DeepLink.AcceptsMany():
		return "", refusal.Invalid("The LMS takes only one link here.").At("activity")
	}
	return l.Tool.DeepLinkResponse(reg.Platform, Keys(s.Tx), in.Deployment, *in.DeepLink, items)
}
