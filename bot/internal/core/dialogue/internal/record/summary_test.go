package record_test

import (
	"maps"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/coretest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/core/gradebook"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

func errOf[T any](_ T, err error) error { return err }

// newTerm returns a course on the morning of 14 January.
func newTerm(t *testing.T) *coretest.World {
	w := coretest.New(t, `
templates: [{id: bus, title: The bus, type: socratic, scenario: "Which route stays?"}]
assignments:
  - {id: late, template: bus, attempts: 3, due: 2027-01-12 09:00, late: 10% a day}
  - {id: review, template: bus, attempts: 3, release: review}
  - {id: close, template: bus, release: close, closes: 2027-01-15 09:00}`)
	play := func(user chat.UserID, id course.ActivityID, score int) {
		w.Model.SetScore(score)
		w.Play(user, id, "The night bus should stay.", "The families can share their cars.")
	}
	do := func(fn func(course.Teacher) error) { w.Must(w.Teacher("teacher", fn)) }
	score := func(user course.MemberID, id course.ActivityID, score grade.Score) {
		in := grade.OverrideInput{AttemptInput: report.AttemptInput{Assignment: id, User: user}, Score: score, Reason: "As agreed."}
		do(func(by course.Teacher) error { return errOf(grade.Override(by.Staff(), in)) })
	}
	extend := func(user course.MemberID, id course.ActivityID, terms setting.Values) {
		do(func(by course.Teacher) error {
			return errOf(w.Kinds.Extend(by.Staff(), activity.ExtendInput{ID: id, User: user, Terms: terms}))
		})
	}

	play("ana", "late", 80)
	play("ana", "review", 70)
	play("ben", "review", 90)
	score("ben", "review", grade.Score{Percent: 42.5})
	do(func(by course.Teacher) error { return errOf(grade.ReleaseAll(by, "review", "")) })
	play("ana", "review", 85) // better than her released attempt, and held
	do(func(by course.Teacher) error {
		at := record.AttemptsOf(by.Scope, "review", "ana")[1]
		at.Grades[0].Flagged = true
		at.Save(by.Scope)
		return nil
	})
	play("ana", "close", 80)
	play("ben", "close", 80)
	score("ben", "close", grade.Score{Excused: true})
	extend("ana", "close", setting.Values{"closes": "2027-01-17 09:00"})
	extend("ben", "late", setting.Values{"due": "2027-01-13 12:00"})

	w.Wait(71 * time.Hour)
	play("ana", "late", 95) // two days late, so worse than her first
	play("ben", "late", 90) // one day late, with his extension
	return w
}

func released(w *coretest.World) map[course.ActivityID]activity.Released {
	all := map[course.ActivityID]activity.Released{}
	w.Must(w.Teacher("teacher", func(by course.Teacher) error {
		for _, a := range by.Activities() {
			all[a.ID] = w.Kinds.Released(by.Scope, a)
		}
		return nil
	}))
	return all
}

func TestGradesAreTheSameWithAndWithoutSummaries(t *testing.T) {
	t.Parallel()
	type grades = map[course.MemberID]activity.Grade
	for name, c := range map[string]struct {
		wait     time.Duration
		held     int
		released grades
	}{
		"before the close":    {0, 2, nil},
		"during an extension": {48 * time.Hour, 1, grades{"ben": {Excused: true}}},
		"after the extension": {96 * time.Hour, 0, grades{"ana": {Score: 80}, "ben": {Excused: true}}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newTerm(t)
			w.Wait(c.wait)
			book, toLMS := w.Export("teacher"), released(w)
			lines := strings.Fields(string(book.Data))
			if rows := lines[len(lines)-2:]; !strings.HasSuffix(rows[0], ",80,85,80") || !strings.HasSuffix(rows[1], ",80,42.5,EX") {
				t.Errorf("the gradebook is:\n%s", book.Data)
			}
			caveats := []gradebook.Caveat{{Activity: "review", Held: 1, Flagged: 1}}
			if c.held > 0 {
				caveats = append(caveats, gradebook.Caveat{Activity: "close", Held: c.held})
			}
			if !reflect.DeepEqual(book.Caveats, caveats) {
				t.Errorf("the caveats are %+v, want %+v", book.Caveats, caveats)
			}
			if !maps.Equal(toLMS["close"].Grades, c.released) || !maps.Equal(toLMS["review"].Grades, grades{"ana": {Score: 70}, "ben": {Score: 42.5}}) {
				t.Errorf("the released grades are %v", toLMS)
			}

			w.Must(w.Teacher("teacher", func(by course.Teacher) error {
				record.DropSummaries(by.Scope)
				return nil
			}))
			if full := w.Export("teacher"); !reflect.DeepEqual(book, full) {
				t.Errorf("the summaries give %s%+v, and the attempts %s%+v", book.Data, book.Caveats, full.Data, full.Caveats)
			}
			if full := released(w); !reflect.DeepEqual(toLMS, full) {
				t.Errorf("the summaries release %v, and the attempts %v", toLMS, full)
			}
		})
	}
}
