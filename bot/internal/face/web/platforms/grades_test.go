package platforms_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/internal/base/fakelms"
)

// failScores has the LMS answer the next n scores with a status.
func (s *school) failScores(n int64, status int) {
	var seen atomic.Int64
	s.LMS.SetFault(func(r *http.Request) int {
		if strings.HasSuffix(r.URL.Path, "/scores") && seen.Add(1) <= n {
			return status
		}
		return 0
	})
}

func TestGradesSurviveFaults(t *testing.T) {
	t.Parallel()
	s := connected(t, fakelms.Moodle)
	for i, status := range []int{401, 409, 429, 500, 404} {
		s.failScores(2, status)
		s.score("week1", "ana", fmt.Sprint(i+1, "/20"))
		s.hasMarks("c", bus, marks{"ana": float64(i + 1)})
	}
	s.LMS.ForgetTokens()
	s.score("week1", "ana", "10/20")
	s.hasMarks("c", bus, marks{"ana": 10})

	s.LMS.SetFault(func(*http.Request) int { return 503 })
	s.score("week1", "ana", "11/20")
	s.Wait(time.Hour)
	s.score("week1", "ana", "12/20")
	s.SignIn(s.Teacher()).Get("/courses/1/manage/lms").Says("Grades are waiting", "503", "The night bus 0 1 0")
	before, _ := s.LMS.Counts()
	s.LMS.SetFault(nil)
	s.hasMarks("c", bus, marks{"ana": 12})
	if after, _ := s.LMS.Counts(); after != before+1 {
		t.Errorf("%d scores were sent, and not only the latest", after-before)
	}

	s.LMS.DeleteColumn("c", bus)
	s.score("week1", "ben", "7/20")
	s.hasMarks("c", bus, marks{"ana": 12, "ben": 7})
}

func TestAGradeThatIsHeldAgainWhileTheLMSIsDownNeverArrives(t *testing.T) {
	t.Parallel()
	s := connected(t, fakelms.Canvas)
	s.LMS.SetFault(func(r *http.Request) int { return map[bool]int{true: 503}[strings.Contains(r.URL.Path, "/lineitems")] })
	ana, _ := s.Launch("ana", bus)
	work(ana, "week1")
	s.Wait(time.Minute)
	s.Teacher().Do("/challenge-admin set week1 release=review")
	s.LMS.SetFault(nil)
	s.hasMarks("c", bus, nil)
}

func TestAStopInMidSendLosesNoGrade(t *testing.T) {
	t.Parallel()
	s := connected(t, fakelms.Moodle)
	s.score("week1", "ana", "5/20")
	s.score("week1", "ben", "6/20")
	var scores atomic.Int64
	stuck := make(chan struct{})
	s.LMS.SetFault(func(r *http.Request) int { // takes the first score, and never answers the second
		if !strings.HasSuffix(r.URL.Path, "/scores") || scores.Add(1) != 2 {
			return 0
		}
		io.Copy(io.Discard, r.Body) //nolint:errcheck // a server sees its client go only once it has read the body
		close(stuck)
		<-r.Context().Done()
		return 502
	})
	s.Jump(5 * time.Second)
	ctx, stopWaiting := context.WithCancel(t.Context())
	go func() {
		<-stuck
		stopWaiting()
	}()
	if _, err := s.Bot.Settle(ctx); err == nil {
		t.Fatal("the bot was not stopped in mid-send")
	}
	s.Restart()
	s.score("week1", "ana", "9/20")
	s.hasMarks("c", bus, marks{"ana": 9, "ben": 6}).Lacks("did not take")
}

func TestATeachersMarkStaysUntilTheyOverwriteIt(t *testing.T) {
	t.Parallel()
	s := connected(t, fakelms.Canvas)
	s.score("week1", "ana", "10/20")
	s.hasMarks("c", bus, marks{"ana": 10})
	s.LMS.SetMark("c", bus, "ana", 19)
	s.score("week1", "ana", "12/20")
	s.hasMarks("c", bus, marks{"ana": 19}).To("teacher").Says("did not take 1 grade")
	teacher := s.SignIn(s.Teacher())
	teacher.Get("/courses/1/manage/lms").Says("Ana Student", "someone gave 95%", "Agon has 60%")
	teacher.Get("/courses/1/class").Says("0 sent, 0 waiting, 1 refused", "See why")
	teacher.Post("/courses/1/manage/lms/refresh", "tie", "1")
	s.hasMarks("c", bus, marks{"ana": 19})
	teacher.Post("/courses/1/manage/lms/refresh", "tie", "1", "overwrite", "yes")
	s.hasMarks("c", bus, marks{"ana": 12})

	s.failScores(1, 422)
	s.score("week1", "ben", "3/20")
	s.hasMarks("c", bus, marks{"ana": 12})
	teacher.Get("/courses/1/manage/lms").Says("Ben Student", "422")
	teacher.Post("/courses/1/manage/lms/refresh", "tie", "1")
	s.hasMarks("c", bus, marks{"ana": 12, "ben": 3})

	teacher.Post("/courses/1/manage/lms/untie", "tie", "1").Lacks("Course c")
	s.score("week1", "ben", "4/20")
	s.hasMarks("c", bus, marks{"ana": 12, "ben": 3})
}

func TestACopiedCourseGetsItsOwnGrades(t *testing.T) {
	t.Parallel()
	s := connected(t, fakelms.Brightspace)
	s.LMS.Copy("c", "next")
	s.LMS.Enrol("next", instructor, student("dee"))
	s.Follow(s.Stranger(), s.LMS.StartURL("next", "dee", bus)).Says("not connected")
	_, code := s.Invitation()
	s.Tie("next", code)
	dee := s.Stranger()
	s.Follow(dee, s.LMS.StartURL("next", "dee", bus)).Says("Harwick")
	work(dee, "week1")
	s.score("week1", "ana", "3/20")
	s.hasMarks("next", bus, marks{"dee": 16})
	s.hasMarks("c", bus, marks{"ana": 3})
}

// sendClass gives each of a class a grade at once, to an LMS that takes 25 requests a second. It returns how long they took to arrive.
func sendClass(t testing.TB, size int) (took time.Duration) {
	s := connected(t, fakelms.Canvas)
	for i := range size {
		s.LMS.Enrol("c", student(fmt.Sprint("s", i)))
	}
	teacher := s.SignIn(s.Teacher())
	teacher.Post("/courses/1/manage/lms/refresh", "tie", "1")
	s.LMS.SetRateLimit(25)
	for i := range size {
		s.score("week1", fmt.Sprint("s", i), "75")
	}
	s.Wait(4 * time.Second)
	teacher.Get("/courses/1/manage/lms").Says(fmt.Sprint("The night bus 20 ", phrase.Number(size-20), " 0"))
	for took = 4 * time.Second; len(s.LMS.Marks("c", bus)) < size && took < time.Hour; took += 2 * time.Second {
		s.Wait(2 * time.Second)
	}
	if sent, throttled := s.LMS.Counts(); sent != size || throttled > 0 {
		t.Errorf("%d of %d were sent, and %d requests were over the limit", sent, size, throttled)
	}
	return took
}

func TestGradesKeepWithinTheRateLimit(t *testing.T) {
	t.Parallel()
	if took := sendClass(t, 60); took != 12*time.Second {
		t.Errorf("60 grades took %v by the test's clock", took)
	}
}

func BenchmarkGradesOfAHall(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(sendClass(b, 1500).Seconds(), "simulated-s")
	}
}
