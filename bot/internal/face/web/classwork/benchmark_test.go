//go:build unix

package classwork_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/dialoguetest"
	"github.com/agon-chat/agon/bot/internal/face/web/webtest"
	"github.com/agon-chat/agon/session"
	"github.com/agon-chat/agon/store"
)

const (
	students    = 1500
	assignments = 20
	// longestCase cuts short the repeats of a slow page.
	longestCase = 10 * time.Second
)

// largeClass has every student's graded session of about 600 words at every assignment, and staff have marked none.
// There are 30 sections, and tia assists in S1. The odd assignments have a rubric. The even ones have closed,
// which released their grades.
func largeClass(b *testing.B) *webtest.Site {
	s := newClass(b)
	for i := range assignments {
		terms := []string{"bus closes=2027-01-13 release=close", "coffee due=2027-01-20"}[i%2]
		s.Teacher().Do(fmt.Sprintf("/challenge-admin assign %s id=a%d", terms, i))
	}
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := rand.NewZipf(random, 1.1, 3, 5000)
	more := func() (lines []session.Line) {
		for i := range 10 {
			var text strings.Builder
			for range 60 {
				fmt.Fprintf(&text, "w%dx ", vocabulary.Uint64())
			}
			lines = append(lines, session.Line{Speaker: []session.Speaker{session.Student, session.Agent}[i%2], Turn: 2, Text: text.String(), At: s.Now()})
		}
		return lines
	}
	update := func(fn func(*course.Scope)) {
		err := s.Store.Update(b.Context(), func(tx *store.Tx) error {
			c, _ := course.Get(tx, 1)
			fn(new(course.Env).Scope(tx, s.Now(), c))
			return nil
		})
		if err != nil {
			b.Fatal(err)
		}
	}
	var ids []course.MemberID
	roster := "Name,Email,Section\nAna Lima,ana@example.edu,A\n"
	for i := range students {
		ids = append(ids, course.MemberID(fmt.Sprint("s", i)))
		roster += fmt.Sprintf("Student %d,s%d@example.edu,S%d\n", random.IntN(1e6), i, i%30)
	}
	s.Teacher().Do("/challenge-admin roster upload", bottest.File{Name: "roster.csv", Data: roster})
	update(func(in *course.Scope) {
		for _, id := range ids {
			row, ok := in.StudentByEmail(string(id) + "@example.edu")
			if !ok {
				b.Fatalf("%s is not on the roster", id)
			}
			in.Link(id, row.Key)
		}
	})
	for i := range assignments {
		from := []course.ActivityID{"bus", "coffee"}[i%2]
		update(func(in *course.Scope) {
			dialoguetest.Copy(in, from, course.ActivityID(fmt.Sprint("a", i)), "ana", ids, more)
		})
	}
	s.Teacher().Do("/challenge-admin staff add @tia role=assistant section=S1")
	s.Wait(4 * 24 * time.Hour)
	return s
}

// processorTime returns how much this process has used: the server and its client, but not Chromium.
func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func reportTimes(b *testing.B, times []time.Duration, processorBefore time.Duration) {
	b.ReportMetric((processorTime(b)-processorBefore).Seconds()*1000/float64(len(times)), "cpu-ms")
	b.ReportMetric(0, "ns/op") // which would count the repeats that were skipped
	b.ReportMetric(float64(len(times)), "requests")
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
}

// BenchmarkLargeClass times each page from the request to its last byte, on loopback. It also times the desk
// in Chromium, from the Enter key to the end of the frame that shows the next session.
func BenchmarkLargeClass(b *testing.B) {
	s := largeClass(b)
	teacher, tia := s.SignIn(s.Teacher()), s.SignIn(s.Person("tia"))
	for _, page := range []struct {
		name string
		as   *webtest.Client
		path string
	}{
		{"class", teacher, class + "?page=12"},
		{"class-by-state", teacher, class + "?state=done&in=a1"},
		{"class-assistant", tia, class},
		{"student", teacher, class + "/students/s7"},
		{"work", teacher, class + "/students/s7/a1"},
		{"queues", teacher, desk},
		{"queues-assistant", tia, desk},
		{"desk", teacher, desk + "/a1/2000"},
		{"insights", teacher, insights + "?in=a1"},
		{"misconceptions", teacher, insights + "/misconceptions?in=a1"},
		{"exceptions", teacher, class + "/exceptions"},
		{"overview", teacher, "/courses/1"},
		{"assignments", teacher, "/courses/1/author"},
		{"assignment", teacher, "/courses/1/author/activities/a1"},
		{"settings", teacher, "/courses/1/author/activities/a1/edit"},
		{"release", teacher, "/courses/1/author/activities/a1/release"},
		{"template", teacher, "/courses/1/author/templates/coffee"},
		{"example", teacher, "/courses/1/author/templates/coffee/example"},
		{"publish", teacher, "/courses/1/author/templates/coffee/publish"},
		{"course", teacher, "/courses/1/manage"},
		{"roster", teacher, "/courses/1/manage/roster?page=12"},
		{"invitations", teacher, "/courses/1/manage/roster/invite"},
		{"person", teacher, "/courses/1/manage/people/s7"},
		{"link", teacher, "/courses/1/manage/people/s7/link"},
		{"erase", teacher, "/courses/1/manage/people/s7/erase"},
		{"staff", teacher, "/courses/1/manage/staff"},
		{"usage", teacher, "/courses/1/manage/usage"},
		{"audit", teacher, "/courses/1/manage/audit"},
		{"lms", teacher, "/courses/1/manage/lms"},
		{"exports", teacher, "/courses/1/manage/exports"},
		{"course-file", teacher, "/courses/1/manage/exports/course"},
		{"gradebook", teacher, "/courses/1/manage/exports/grades"},
		{"search", teacher, class + "/search?in=a1&text=w900x"},
		{"compare", teacher, insights + "/similar?in=a1&compare=yes"},
	} {
		b.Run(page.name, func(b *testing.B) {
			var times []time.Duration
			before, end := processorTime(b), time.Now().Add(longestCase)
			for b.Loop() {
				if time.Now().After(end) {
					continue
				}
				s.Jump(time.Second) // for the limit on one person
				start := time.Now()
				page.as.Get(page.path).Is(http.StatusOK)
				times = append(times, time.Since(start))
			}
			reportTimes(b, times, before)
		})
	}
	b.Run("key-to-paint", func(b *testing.B) {
		browser := s.Browser(teacher).Go(desk).Follow("Mark a1")
		var times []time.Duration
		before := processorTime(b)
		for b.Loop() {
			s.Jump(time.Second)
			browser.Eval(timeNextKey)
			taken, err := time.ParseDuration(browser.Keys("\r").Eval("window.painted") + "ms")
			if err != nil {
				b.Fatal(err)
			}
			times = append(times, taken)
		}
		reportTimes(b, times, before)
	})
}

const timeNextKey = `void (window.painted = new Promise((resolve) => addEventListener("keydown", (key) => {
	new MutationObserver((_, observer) => {
		observer.disconnect();
		requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - key.timeStamp).toFixed(1))));
	}).observe(document.getElementById("main"), {childList: true});
}, {once: true})))`
