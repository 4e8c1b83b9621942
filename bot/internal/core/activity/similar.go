package activity

import (
	"cmp"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/internal/app/similar"
)

// Similarities are the pairs of an activity's works that are much alike. They are evidence for staff, and change no grade.
type Similarities struct {
	Compared int           // how many students' work
	Pairs    []SimilarPair // the most alike first
}

// A SimilarPair is two students whose work is much alike. First's was sent no later than Second's.
type SimilarPair struct {
	First, Second Sender
	Share         float64 // how much of the smaller work is in the other, from 0 to 1
	Shared        []similar.Match
}

// A Sender is a student, with when they sent their work.
type Sender struct {
	course.Person
	Sent time.Time
}

// SimilaritiesOf names the authors of some pairs. It keeps the closest pair of any two students, if covers is true of both.
func SimilaritiesOf(s *course.Scope, authors []similar.Author, pairs []similar.Pair, covers func(course.MemberID) bool) Similarities {
	students := map[string]bool{}
	for _, a := range authors {
		if covers(course.MemberID(a.Student)) {
			students[a.Student] = true
		}
	}
	sender := func(a similar.Author) Sender { return Sender{s.Person(course.MemberID(a.Student)), a.At} }
	found, seen := Similarities{Compared: len(students)}, map[[2]string]bool{}
	slices.SortStableFunc(pairs, func(a, b similar.Pair) int { return cmp.Compare(b.Share, a.Share) })
	for _, p := range pairs {
		first, second := authors[p.First], authors[p.Second]
		both := [2]string{min(first.Student, second.Student), max(first.Student, second.Student)}
		if students[first.Student] && students[second.Student] && !seen[both] {
			seen[both] = true
			found.Pairs = append(found.Pairs, SimilarPair{sender(first), sender(second), p.Share, p.Shared})
		}
	}
	return found
}
