package e2e

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/e2e/rig"
	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/fakemodel"
	"github.com/agon-chat/agon/adapters/internal/fakeslack"
	"github.com/agon-chat/agon/adapters/openai"
	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/store"
)

// A slackHall is 300 students in a course, with a model that answers at once.
// The bot runs on the real clock, with the adapter's own pacing.
type slackHall struct {
	*testing.B
	site     *rig.Site
	slack    *fakeslack.Server
	students []fakechat.Person
}

func newSlackHall(b *testing.B) slackHall {
	h := slackHall{B: b, site: rig.Slack(b)}
	h.slack = h.site.Service.(*fakeslack.Server)
	for i := range 300 {
		h.students = append(h.students, fakechat.Person(fmt.Sprint("student", i)))
	}
	h.slack.Join(h.students...)
	model, err := openai.New(openai.Config{Model: fakemodel.Agent, URL: fakemodel.Start(b).URL(fakemodel.OpenAI), Key: fakemodel.Key})
	rig.Must(b, err)
	db, err := store.Open(b.Context(), filepath.Join(b.TempDir(), "agon.db"))
	rig.Must(b, err)
	platform := h.site.Adapter(slog.New(slog.DiscardHandler))
	ended := make(chan error, 1)
	go func() {
		ended <- bot.New(bot.Config{Store: db, Platforms: []chat.Platform{platform}, Agent: model}).Run(b.Context())
	}()
	b.Cleanup(func() {
		rig.Must(b, <-ended)
		rig.Must(b, db.Close())
	})
	h.site.CreateCourse()
	return h
}

// measure does something, and reports how long after its beginning the students were told a text.
func (h slackHall) measure(name string, do func(), text string) {
	ctx, cancel := context.WithTimeout(h.Context(), 15*time.Minute)
	defer cancel()
	from := h.site.Count()
	began := time.Now()
	do()
	var hearing sync.WaitGroup
	waits := make([]float64, len(h.students))
	for i, who := range h.students {
		hearing.Go(func() {
			if _, _, err := h.site.Hear(ctx, who, from, text); err != nil {
				h.Error(err)
			}
			waits[i] = time.Since(began).Seconds()
		})
	}
	hearing.Wait()
	slices.Sort(waits)
	h.ReportMetric(waits[len(waits)/2], name+"-median-s")
	h.ReportMetric(waits[len(waits)-1], name+"-last-s")
}

func (h slackHall) start() {
	for _, who := range h.students {
		rig.Must(h, h.slack.Command(h.Context(), who, rig.Channel, rig.Start()))
	}
}

func (h slackHall) write() {
	for _, who := range h.students {
		rig.Must(h, h.slack.Say(h.Context(), who, firstTurn))
	}
}

// BenchmarkSlackLimits has a hall act together while the fake enforces Slack's
// rate limits. Each part takes several minutes, nearly all of it waiting.
func BenchmarkSlackLimits(b *testing.B) {
	run := func(name string, part func(slackHall)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				h := newSlackHall(b)
				part(h)
				b.ReportMetric(float64(h.slack.Calls("conversations.open")), "opens")
				b.ReportMetric(float64(h.slack.Calls("conversations.history")), "reads")
			}
		})
	}
	run("start", func(h slackHall) {
		h.slack.EnforceRateLimits()
		h.measure("opening", h.start, rig.Opening)
		h.measure("turn", h.write, rig.Reply(1))
	})
	run("drop", func(h slackHall) {
		h.measure("unlimited-opening", h.start, rig.Opening)
		h.slack.EnforceRateLimits()
		rig.Must(h, h.slack.AwaitAcked(h.Context())) // an event on a socket that is cut is never acknowledged
		h.slack.Inject(fakechat.CutSocket)
		rig.Must(h, h.slack.AwaitConnected(h.Context()))
		h.measure("turn", func() {
			began := time.Now()
			h.write()
			rig.Must(h, h.slack.AwaitAcked(h.Context()))
			h.ReportMetric(time.Since(began).Seconds(), "all-acknowledged-s")
		}, rig.Reply(1))
	})
	run("close", func(h slackHall) {
		h.measure("unlimited-opening", h.start, rig.Opening)
		h.measure("unlimited-turn", h.write, rig.Reply(1))
		h.slack.EnforceRateLimits()
		h.measure("grade", func() {
			h.site.Ask(fakechat.Admin, fakechat.Command{Admin: true, Name: "close", Args: []fakechat.Arg{{Name: "id", Value: rig.Assignment}}}, "")
		}, rig.Graded)
	})
}
