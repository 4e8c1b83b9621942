package insights_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/agon-chat/agon/bot/internal/core/coretest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/insights"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/session"
)

const (
	students = 1500
	turns    = 6
	words    = 60 // in each message
)

// largeClass stores a graded and tagged dialogue of random words for each student, with 12 misconceptions and 12 rubric rows.
func largeClass(b *testing.B) *coretest.World {
	var rows, misconceptions []string
	for i := range 12 {
		rows = append(rows, fmt.Sprintf("{id: row-%d, title: Row, levels: [{points: 0, means: Weak}, {points: 2, means: Good}]}", i))
		misconceptions = append(misconceptions, fmt.Sprintf("{id: error-%c, means: Wrong}", 'a'+i))
	}
	w := coretest.New(b, fmt.Sprintf(`
templates: [{id: bus, title: Bus, type: socratic, scenario: Choose., rubric: [%s], misconceptions: [%s]}]
assignments: [{id: week1, template: bus}]`, strings.Join(rows, ", "), strings.Join(misconceptions, ", ")))
	w.Play("ana", "week1", "The night bus should stay, by error-a.", "The families can share their cars.")
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := rand.NewZipf(random, 1.1, 3, 5000)
	w.Must(w.Teacher("teacher", func(by course.Teacher) error {
		played := record.AttemptsOf(by.Scope, "week1", "ana")[0]
		for i := range students - 1 {
			at, copied := *played, *played.Session
			at.User, at.ID, at.Session = course.MemberID(fmt.Sprint("s", i)), int64(100+i), &copied
			copied.Transcript = nil
			for n := range 2 * turns {
				var text strings.Builder
				for range words {
					fmt.Fprintf(&text, "word%d ", vocabulary.Uint64())
				}
				speaker := []session.Speaker{session.Agent, session.Student}[n%2]
				copied.Transcript = append(copied.Transcript, session.Line{Speaker: speaker, Turn: (n + 1) / 2, Text: text.String()})
			}
			by.SaveMember(course.Member{User: at.User, Joined: true})
			at.Save(by.Scope)
		}
		return nil
	}))
	return w
}

// BenchmarkClass includes reading the work from the store.
func BenchmarkClass(b *testing.B) {
	w := largeClass(b)
	b.Run("insights", func(b *testing.B) {
		for b.Loop() {
			w.Must(w.Staff("teacher", func(by course.Staff) error {
				r, err := insights.Of(by, "week1", "")
				if !slices.ContainsFunc(r.Misconceptions, func(m insights.Misconception) bool { return len(m.Students) == students }) {
					b.Errorf("no error is counted %d times among %d", students, r.Finished)
				}
				return err
			}))
		}
	})
	b.Run("similar", func(b *testing.B) {
		for b.Loop() {
			w.Must(w.Staff("teacher", func(by course.Staff) error {
				found, err := insights.Similar(by, "week1")
				if found.Compared != students || len(found.Pairs) > 0 {
					b.Errorf("compared %d, and found %d pairs", found.Compared, len(found.Pairs))
				}
				return err
			}))
		}
	})
}
