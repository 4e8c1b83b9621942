// Package lti speaks LTI 1.3 as a tool: launches, deep links, dynamic
// registration, and the services for rosters (NRPS) and grades (AGS).
// It stores nothing, and knows no course.
package lti

import (
	"slices"
	"strings"
)

// The prefixes of the protocol's names.
const (
	spec  = "https://purl.imsglobal.org/spec/"
	vocab = "http://purl.imsglobal.org/vocab/lis/v2/"
)

// A Scope is a permission that an LMS grants.
type Scope string

// The scopes that the tool asks for.
const (
	ScopeColumns Scope = spec + "lti-ags/scope/lineitem"
	ScopeScores  Scope = spec + "lti-ags/scope/score"
	ScopeResults Scope = spec + "lti-ags/scope/result.readonly"
	ScopeRoster  Scope = spec + "lti-nrps/scope/contextmembership.readonly"
)

// A Platform is an LMS as one registration of the tool knows it.
type Platform struct {
	Issuer   string `json:"issuer"`
	ClientID string `json:"client_id"`
	AuthURL  string `json:"auth_url"`
	TokenURL string `json:"token_url"`
	KeysURL  string `json:"keys_url"`
	// TokenAudience is empty unless it differs from TokenURL, as on Brightspace.
	TokenAudience string `json:"token_audience,omitempty"`
}

// A Role is what someone is in one of an LMS's courses.
type Role int

// The roles.
const (
	Observer Role = iota // also anyone with no role in the course
	Student
	Assistant
	Teacher
)

// Roles are the names of a person's roles, as an LMS gives them.
type Roles []string

// InCourse returns the role in the course. Roles in the institution do not
// count, and an assistant is one even if they are listed as an instructor too.
func (roles Roles) InCourse() Role {
	has := func(names ...string) bool {
		return slices.ContainsFunc(roles, func(role string) bool {
			rest, ok := strings.CutPrefix(role, vocab+"membership")
			if !ok && strings.ContainsAny(role, ":/") {
				return false
			}
			return slices.ContainsFunc(strings.FieldsFunc(rest, func(r rune) bool { return r == '/' || r == '#' }), func(word string) bool {
				return slices.Contains(names, word)
			})
		})
	}
	switch {
	case has("TeachingAssistant", "TeachingAssistantSection", "TeachingAssistantGroup", "Grader"):
		return Assistant
	case has("Mentor") && !has("Instructor", "Learner"):
		return Observer
	case slices.ContainsFunc(roles, isInstructor):
		return Teacher
	case has("Learner"):
		return Student
	}
	return Observer
}

// isInstructor leaves out Learner#Instructor, which is a student who leads a group.
func isInstructor(role string) bool {
	return role == "Instructor" || role == vocab+"membership#Instructor" || strings.HasPrefix(role, vocab+"membership/Instructor#")
}

// A Person is someone of an LMS's course. All but the ID may be missing.
type Person struct {
	ID          string // the LMS's own, which a launch calls sub
	Name, Email string
	StudentID   string // the school's
	Role        Role
}
