package record

import (
	"iter"
	"maps"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/session"
	"github.com/agon-chat/agon/store"
)

// A directScore is what staff gave a person without an attempt. It stays
// under the id that it was made with, which may be a roster row's.
type directScore struct {
	Ref
	Title     string                 `json:"title"`
	Overrides []transcripts.Override `json:"overrides"`
	Released  bool                   `json:"released,omitempty"`
	Untold    bool                   `json:"untold,omitempty"`
}

var direct = store.NewTable[directScore]("dialogue.direct")

// attempt returns the score as an attempt with the number 0 and an empty session, so that the rules of release apply to it unchanged.
func (d directScore) attempt() *Attempt {
	return &Attempt{Ref: d.Ref, Title: d.Title, Session: new(session.Session), Overrides: d.Overrides, Released: d.Released, Untold: d.Untold}
}

func loadDirect(s *course.Scope, prefix store.Key) (all Attempts) {
	for _, d := range direct.Scan(s.Tx, prefix) {
		all = append(all, d.attempt())
	}
	return all
}

// Direct reports whether r names a score that was given without an attempt.
func (r Ref) Direct() bool { return r.Number == 0 }

// OwnDirect returns the direct score that is stored under an id, or else a new one with no score yet.
func (as Assignment) OwnDirect(s *course.Scope, id course.MemberID) *Attempt {
	ref := Ref{Assignment: as.ID, User: id}
	if d, ok := direct.Get(s.Tx, ref.key(s)); ok {
		return d.attempt()
	}
	ref.ID = s.Tx.Next("dialogue.direct")
	return directScore{Ref: ref, Title: as.Title}.attempt()
}

// directOf returns a person's direct score, if they have one. Of their own and their roster row's, the later stands.
func directOf(s *course.Scope, id course.ActivityID, user course.MemberID) Attempts {
	var found Attempts
	for _, under := range s.Person(user).IDs() {
		found = append(found, loadDirect(s, s.Key(string(id), string(under)))...)
	}
	if len(found) < 2 {
		return found
	}
	return Attempts{slices.MaxFunc(found, func(a, b *Attempt) int {
		first, _ := a.Override()
		second, _ := b.Override()
		return first.At.Compare(second.At)
	})}
}

// WorkOf returns a person's direct score, if they have one, and then their attempts.
func WorkOf(s *course.Scope, id course.ActivityID, user course.MemberID) Attempts {
	return append(directOf(s, id, user), AttemptsOf(s, id, s.Person(user).ID())...)
}

// AllWork yields [WorkOf] for everyone who has any, under their [course.Person.ID].
func AllWork(s *course.Scope, id course.ActivityID) iter.Seq2[course.MemberID, Attempts] {
	return withDirect(s, id, ByPerson(s, id))
}

// withDirect adds an assignment's direct scores to its attempts.
func withDirect(s *course.Scope, id course.ActivityID, byPerson iter.Seq[Attempts]) iter.Seq2[course.MemberID, Attempts] {
	return func(yield func(course.MemberID, Attempts) bool) {
		scored := map[course.MemberID]Attempts{}
		for _, at := range loadDirect(s, s.Key(string(id))) {
			if p := s.Person(at.User); p.Student != "" || !at.User.IsRow() { // a row may have left the roster
				scored[p.ID()] = directOf(s, id, p.ID())
			}
		}
		for theirs := range byPerson {
			user := theirs[0].User
			if !yield(user, append(scored[user], theirs...)) {
				return
			}
			delete(scored, user)
		}
		for _, user := range slices.Sorted(maps.Keys(scored)) {
			if !yield(user, scored[user]) {
				return
			}
		}
	}
}

// DirectUnder returns the direct scores that are stored under one id, in all assignments.
func DirectUnder(s *course.Scope, user course.MemberID) (all Attempts) {
	for _, id := range s.ActivityIDs(course.Assignment, true) {
		all = append(all, loadDirect(s, s.Key(string(id), string(user)))...)
	}
	return all
}

// ForgetMarker takes a person's id off the scores that they gave as staff.
func ForgetMarker(s *course.Scope, marker course.MemberID) {
	gave := func(o transcripts.Override) bool { return o.By == string(marker) }
	scored := loadDirect(s, s.Key())
	for _, at := range Everything(s) {
		if slices.ContainsFunc(at.Overrides, gave) {
			scored = append(scored, at)
		}
	}
	for _, at := range scored {
		for i, o := range at.Overrides {
			if gave(o) {
				at.Overrides[i].By = ""
				at.Save(s)
			}
		}
	}
}
