package course_test

import (
	"errors"
	"strconv"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/coretest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

func TestTheRateLimitCountsEachOfAStudentsRequestsOnce(t *testing.T) {
	t.Parallel()
	w := coretest.New(t, "title: Ethics")
	w.Must(w.Student("ana", func(by course.Participant) error {
		admit := func(user chat.UserID, request int, after time.Duration) error {
			_, err := by.Admit(course.Caller{Platform: "test", User: chat.User{ID: user}, At: by.Now.Add(after), Request: strconv.Itoa(request)}, course.Need{})
			return err
		}
		for request := range 30 {
			if err := errors.Join(admit("ana", request, 0), admit("ana", request, 0), admit("teacher", request, 0)); err != nil {
				return err
			}
		}
		if err := admit("ana", 30, time.Second); !errors.Is(err, refusal.CodeLimit) {
			t.Errorf("the 31st request: %v", err)
		}
		return errors.Join(admit("teacher", 30, 0), admit("ben", 30, 0), admit("ana", 30, time.Minute))
	}))
}

func TestAStudentsPassMakesNoStaff(t *testing.T) {
	t.Parallel()
	w := coretest.New(t, "title: Ethics")
	w.Must(w.As("ana", course.AsParticipant, func(p course.Pass) error {
		defer func() {
			if recover() == nil {
				t.Error("Staff did not panic")
			}
		}()
		p.Staff("override", "")
		return nil
	}))
}
