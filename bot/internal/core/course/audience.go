package course

import (
	"slices"

	"github.com/agon-chat/agon/store"
)

// audiences holds, for each Limited activity, those for whom it is set.
var audiences = store.NewTable[MemberID]("course.audience")

// IsSetFor reports whether an activity is for a person: it is for the whole class, or they are in its audience.
func (s *Scope) IsSetFor(a Activity, user MemberID) bool {
	return !a.Limited || audiences.Has(s.Tx, s.Key(string(a.ID), string(user)))
}

// Audience lists those for whom a Limited activity is set.
func (s *Scope) Audience(id ActivityID) []MemberID { return audiences.All(s.Tx, s.Key(string(id))) }

// AddToAudience sets a Limited activity for one more person.
func (s *Scope) AddToAudience(id ActivityID, user MemberID) {
	audiences.Put(s.Tx, s.Key(string(id), string(user)), user)
}

func (s *Scope) removeFromAudience(id ActivityID, user MemberID) {
	audiences.Delete(s.Tx, s.Key(string(id), string(user)))
}

// SetFor returns those of some people for whom an activity is set.
func (s *Scope) SetFor(a Activity, people []Person) []Person {
	return slices.DeleteFunc(slices.Clone(people), func(p Person) bool { return !s.IsSetFor(a, p.User) })
}

// LimitedTo lists the Limited activities that are set for a person and not withdrawn, of one kind or, if that is empty, of both.
func (s *Scope) LimitedTo(user MemberID, kind Kind) (ids []ActivityID) {
	for _, a := range s.Activities() {
		if a.Limited && !a.Withdrawn && (kind == "" || a.Kind == kind) && s.IsSetFor(a, user) {
			ids = append(ids, a.ID)
		}
	}
	return ids
}
