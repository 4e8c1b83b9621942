package web_test

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/face/web/webtest"
	"github.com/agon-chat/agon/session"
)

// BenchmarkOpenDialoguePages keeps 2,000 students' pages open, and then has one after another take a turn.
// The way of a reply runs from the model's answer, so it includes the commit, to the page's new HTML.
// The memory is the heap and the stacks of the whole process, which also holds the 2,000 clients.
func BenchmarkOpenDialoguePages(b *testing.B) {
	const students = 2000
	s := webtest.NewClass(b)
	s.Teacher().Do("/challenge-admin course set members=channel")
	model := &timedModel{Model: s.Model, answered: make(chan time.Time, 2*students)}
	s.World.Restart(func(cfg *bot.Config) { cfg.Agent, cfg.Serial = model, false })
	s.Serve(s.Bot.Handler())

	for i := range students {
		s.Person(fmt.Sprint("student", i)).Hurried().Do("/challenge web")
	}
	type openPage struct {
		*webtest.Client
		action string
		next   func()
	}
	var pages []openPage
	for _, post := range s.Settle().Posts {
		s.Jump(100 * time.Millisecond) // for the limit on one address
		c := s.Open(s.Link(post.Text))
		action := c.Post(week1 + "/start").Find(turnAction)
		<-model.answered
		c.HTTP.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
		pages = append(pages, openPage{c, action, listen(b, c, s.URL)})
	}
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)

	var ways []time.Duration
	for b.Loop() {
		p := pages[len(ways)%students]
		p.Post(p.action, "text", "I dunno yet.").Is(http.StatusSeeOther)
		reply := fmt.Sprintf("I have weighed your answer %d.", len(ways)/students+1)
		for p.next(); !strings.Contains(p.Get(week1).Is(http.StatusOK).Body, reply); {
			p.next()
		}
		ways = append(ways, time.Since(<-model.answered))
	}
	slices.Sort(ways)
	b.ReportMetric(float64(len(pages)), "pages")
	b.ReportMetric(float64(memory.HeapInuse+memory.StackInuse)/1e6, "MB")
	b.ReportMetric(ways[len(ways)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(ways[len(ways)*99/100].Seconds()*1000, "p99-ms")
}

// A timedModel tells when the agent has answered.
type timedModel struct {
	session.Model
	answered chan time.Time
}

func (m *timedModel) Complete(ctx context.Context, req session.Request) (session.Response, error) {
	response, err := m.Model.Complete(ctx, req)
	if req.Call == session.CallAgent {
		m.answered <- time.Now()
	}
	return response, err
}

var assets = regexp.MustCompile(`/static/\w+/[\w.]+|from "\./([\w.]+)"`)

// firstVisit returns the bytes sent for a page and all the static files that it needs, compressed.
func firstVisit(s *webtest.Site, path string) (total int) {
	plain, compressed := s.SignIn(s.Person("ana")), s.SignIn(s.Person("ana"))
	compressed.Header.Set("Accept-Encoding", "gzip")
	for paths, i := []string{path}, 0; i < len(paths); i++ {
		total += len(compressed.Get(paths[i]).Is(http.StatusOK).Body)
		for _, match := range assets.FindAllStringSubmatch(plain.Get(paths[i]).Body, -1) {
			asset := match[0]
			if imported := match[1]; imported != "" {
				asset = paths[i][:strings.LastIndex(paths[i], "/")+1] + imported
			}
			if !slices.Contains(paths, asset) {
				paths = append(paths, asset)
			}
		}
	}
	return total
}

func BenchmarkFirstVisit(b *testing.B) {
	s := webtest.NewClass(b)
	var total int
	for b.Loop() {
		s.Jump(time.Minute) // for the limits on requests
		total = firstVisit(s, week2)
	}
	b.ReportMetric(float64(total)/1000, "KB")
}

func TestAFirstVisitIsUnder100KB(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	for _, path := range []string{"/courses/1", week2, week1 + "/report", cup} {
		if total := firstVisit(s, path); total > 100_000 {
			t.Errorf("%s takes %d bytes", path, total)
		}
	}
}
