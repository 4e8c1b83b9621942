// Package learning keeps who has passed which of the lessons in package lesson.
package learning

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/feature"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/app/lesson"
	"github.com/agon-chat/agon/store"
)

var passed = store.NewTable[Progress]("lesson.passed") // by person

// Feature returns what is stored about people.
func Feature() feature.Feature {
	return feature.Feature{
		Name: "lessons",
		Data: func(s *course.Scope, user course.MemberID) (json.RawMessage, error) {
			return json.Marshal(progressOf(s, user))
		},
		Erase: func(s *course.Scope, user course.MemberID) error {
			passed.Delete(s.Tx, s.Key(string(user)))
			return nil
		},
		Retire: func(s *course.Scope, user course.MemberID) error {
			merged, _ := s.Member(user)
			add(s, merged.MergedInto, progressOf(s, user)...)
			return nil
		},
	}
}

// Progress holds the ids of the lessons that a person has passed.
type Progress []string

// Has reports whether a lesson is passed.
func (p Progress) Has(l lesson.Lesson) bool { return slices.Contains(p, l.ID) }

// Next returns the first lesson that is not passed, if there is one.
func (p Progress) Next() (Lesson, bool) {
	for i, l := range lesson.All() {
		if !p.Has(l) {
			return Lesson{l, i + 1}, true
		}
	}
	return Lesson{}, false
}

// ProgressOf returns the caller's progress.
func ProgressOf(by course.Participant) Progress { return progressOf(by.Scope, by.ID) }

func progressOf(s *course.Scope, user course.MemberID) Progress {
	p, _ := passed.Get(s.Tx, s.Key(string(user)))
	return p
}

func add(s *course.Scope, user course.MemberID, ids ...string) {
	if len(ids) == 0 {
		return
	}
	p := append(progressOf(s, user), ids...)
	slices.Sort(p)
	passed.Put(s.Tx, s.Key(string(user)), slices.Compact(p))
}

// A Lesson is a lesson with its place in the course, from 1.
type Lesson struct {
	lesson.Lesson
	Number int
}

// Find returns the lesson with a number or an id.
func Find(typed string) (Lesson, error) {
	for i, l := range lesson.All() {
		if strings.EqualFold(typed, l.ID) || typed == strconv.Itoa(i+1) {
			return Lesson{l, i + 1}, nil
		}
	}
	return Lesson{}, refusal.NotFound("There is no lesson `%s`. They are numbered from 1 to %d.",
		phrase.Shorten(typed, 40), len(lesson.All())).At("lesson")
}

// An Attempt is how a program did in a lesson.
type Attempt struct {
	lesson.Attempt
	passedID string // unexported, so that only Play can pass a lesson
}

// Play runs a program. It needs no transaction, and is too slow for one that writes.
// A mistake in the program is refused as contest.Submit refuses it.
func (l Lesson) Play(program []byte) (Attempt, error) {
	result, err := l.Lesson.Play(program)
	if err != nil {
		return Attempt{}, contest.ProgramRefusal(err)
	}
	a := Attempt{Attempt: result}
	if result.Passed {
		a.passedID = l.ID
	}
	return a, nil
}

// Record notes an attempt that passed, and returns the caller's progress.
func Record(by course.Participant, a Attempt) Progress {
	if a.passedID != "" {
		add(by.Scope, by.ID, a.passedID)
	}
	return ProgressOf(by)
}
