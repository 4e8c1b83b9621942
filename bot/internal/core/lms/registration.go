package lms

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/machinery/lti"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/store"
)

// A Registration lets one LMS launch Agon. It may serve many courses.
type Registration struct {
	ID int64 `json:"id"`
	lti.Platform
	// Deployments are those that may launch. Where the LMS named none, the first that is tied to a course becomes the only one.
	Deployments []string `json:"deployments,omitempty"`
	// Course is the one whose teacher made the registration.
	Course int64 `json:"course"`
	// MayCreate lets the LMS's instructors start courses. The operator sets it.
	MayCreate bool `json:"may_create,omitempty"`
}

var registrations = store.NewTable[Registration]("lms.registration")

// Registrations returns them all, oldest first.
func Registrations(tx *store.Tx) []Registration { return registrations.All(tx, store.K()) }

// RegistrationByID returns a registration. Its error is a refusal.
func RegistrationByID(tx *store.Tx, id int64) (Registration, error) {
	reg, ok := registrations.Get(tx, store.K().Int(id))
	if !ok {
		return reg, refusal.NotFound("There is no such registration of an LMS.")
	}
	return reg, nil
}

func (reg Registration) save(tx *store.Tx) { registrations.Put(tx, store.K().Int(reg.ID), reg) }

// FindRegistration returns the registration that a login names. An LMS may leave out its client id, or the deployment.
func FindRegistration(tx *store.Tx, issuer, clientID, deployment string) (Registration, error) {
	found := slices.DeleteFunc(Registrations(tx), func(reg Registration) bool {
		return reg.Issuer != issuer || clientID != "" && reg.ClientID != clientID
	})
	if len(found) > 1 {
		found = slices.DeleteFunc(found, func(reg Registration) bool { return !slices.Contains(reg.Deployments, deployment) })
	}
	if len(found) != 1 {
		return Registration{}, refusal.NotFound("Agon has no registration for the issuer %q with the client id %q. A teacher makes one on their course's LMS page.",
			phrase.Shorten(issuer, 100), phrase.Shorten(clientID, 100))
	}
	return found[0], nil
}

// CheckInvitation returns the title of the course that an invitation is from, or says why it does not work.
func CheckInvitation(s *course.Scope, invitation string) (title string, err error) {
	if s, err = find(s, invitations, invitation); err != nil {
		return "", err
	}
	return s.Course.Title, nil
}

// AcceptInvitation uses an invitation up, and stores the registration that was made with it.
func AcceptInvitation(s *course.Scope, invitation string, made lti.Registered) (err error) {
	if s, err = redeem(s, invitations, invitation); err != nil {
		return err
	}
	s.RecordAs("(LMS)", "lms register")
	return register(s, made.Platform, made.Deployment)
}

// Register stores a registration that a teacher has typed, or adds a deployment to one.
// For that, the issuer and the client id are enough.
func Register(by course.Teacher, p lti.Platform, deployment string) error {
	if p.Issuer == "" {
		return refusal.Invalid("Give the LMS's issuer.").At("issuer")
	}
	if p.ClientID == "" {
		return refusal.Invalid("Give the client id that the LMS shows for Agon.").At("client_id")
	}
	by.Audit("%s %s", p.Issuer, p.ClientID)
	return register(by.Scope, p, deployment)
}

func register(s *course.Scope, p lti.Platform, deployment string) error {
	reg, err := FindRegistration(s.Tx, p.Issuer, p.ClientID, "")
	known := err == nil
	sameOrNone := p == reg.Platform || p == lti.Platform{Issuer: p.Issuer, ClientID: p.ClientID}
	switch {
	case known && !sameOrNone: // or anyone could point another school's registration at keys of their own
		return refusal.Conflict("That issuer and client id are registered already, with other addresses. The operator can remove that registration.").At("client_id")
	case !known:
		if err := checkAddresses(p); err != nil {
			return err
		}
		reg = Registration{ID: s.Tx.Next("lms.registration"), Platform: p, Course: s.Course.ID}
	}
	if deployment != "" && !slices.Contains(reg.Deployments, deployment) {
		if reg.MayCreate && reg.Course != s.Course.ID {
			return refusal.Forbidden("This registration may start courses, so only the teachers who made it can add a deployment.").At("deployment")
		}
		reg.Deployments = append(reg.Deployments, deployment)
	}
	reg.save(s.Tx)
	return EnsureKey(s)
}

func checkAddresses(p lti.Platform) error {
	for _, field := range [][2]string{{"auth_url", p.AuthURL}, {"token_url", p.TokenURL}, {"keys_url", p.KeysURL}} {
		if lti.Origin(field[1]) == "" {
			return refusal.Invalid("This needs a whole address, which starts with `https://`.").At(field[0])
		}
	}
	return nil
}

// AllowCourses says whether a registration's instructors may start courses.
func AllowCourses(s *course.Scope, by signin.Grant, id int64, allow bool) error {
	reg, err := RegistrationByID(s.Tx, id)
	if err != nil || !by.IsOperator() {
		return course.NoSuchPage()
	}
	reg.MayCreate = allow
	reg.save(s.Tx)
	return nil
}

// Ties counts the LMS's courses that are tied to one of Agon's.
func (reg Registration) Ties(tx *store.Tx) int { return tiesByContext.Count(tx, store.K().Int(reg.ID)) }

// Unregister removes a registration that no course is tied to.
func Unregister(s *course.Scope, by signin.Grant, id int64) error {
	switch {
	case !by.IsOperator():
		return course.NoSuchPage()
	case Registration{ID: id}.Ties(s.Tx) > 0:
		return refusal.Conflict("A course is tied to this LMS. Its teacher must undo that first.")
	}
	registrations.Delete(s.Tx, store.K().Int(id))
	return nil
}
