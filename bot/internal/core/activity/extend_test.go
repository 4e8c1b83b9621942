package activity_test

import (
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/coretest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

func TestAPersonGetsTheBestOfTheirTerms(t *testing.T) {
	t.Parallel()
	w := coretest.New(t, `
templates: [{id: bus, title: The bus, type: socratic, scenario: "Which route stays?", time_limit: 10m}]
assignments: [{id: week1, template: bus, closes: 2027-01-18 12:00, attempts: 1}]`)
	extend := func(terms setting.Values) (done activity.Extended, err error) {
		err = w.Teacher("teacher", func(by course.Teacher) (err error) {
			done, err = w.Kinds.Extend(by.Staff(), activity.ExtendInput{ID: "week1", User: "ana", Terms: terms})
			return err
		})
		return done, err
	}
	_, err := extend(setting.Values{"closes": "+2d", "time": "1.5x"})
	w.Must(err)
	got, err := extend(setting.Values{"attempts": "+1"})
	if terms := got.Terms; err != nil || terms.Closes.Day() != 20 || terms.Attempts != 2 || terms.Time != 1.5 || got.Told != 1 {
		t.Errorf("Extend() = %+v, %v", got, err)
	}
	for field, value := range map[string]string{"closes": "2027-01-12", "attempts": "many", "time": "11x"} {
		_, err := extend(setting.Values{field: value})
		if r, ok := refusal.As(err); !ok || r.Field != field {
			t.Errorf("%s=%s: %v", field, value, err)
		}
	}

	w.Wait(8 * 24 * time.Hour)
	for user, open := range map[chat.UserID]int{"ana": 1, "ben": 0} {
		w.Must(w.Student(user, func(by course.Participant) error {
			if l := w.Kinds.List(by); len(l.Open) != open || len(l.Closed) != 1-open {
				t.Errorf("%s is listed %+v", user, l)
			}
			return nil
		}))
	}
}
