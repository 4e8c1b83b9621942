package load

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"golang.org/x/time/rate"

	"github.com/agon-chat/agon/adapters/internal/e2e/rig"
	"github.com/agon-chat/agon/adapters/internal/fakemodel"
	"github.com/agon-chat/agon/internal/app/scripted"
)

// callsPerTurn is one to the judge and then one to the agent.
const callsPerTurn = 2

// A dialogue is three turns that get nowhere and two that complete it, each of
// about 500 characters.
var (
	thought  = strings.Repeat("The night bus takes the hospital's cleaners home, and they have no other way. ", 6)
	stuck    = thought + scripted.Stuck
	dialogue = []string{stuck, stuck, stuck, thought, thought}
)

// A hall is a class in which each student answers the moment that they get a reply.
type hall struct {
	students int
	call     time.Duration // how long the model takes
	span     time.Duration // within which they begin, at random
	outage   time.Duration // for how long the model fails, a turn after they began
}

// BenchmarkDialogues has a model that takes 2 s a call. 500 students who begin
// within the length of a turn make 125 turns a second.
func BenchmarkDialogues(b *testing.B) {
	const call, turn = 2 * time.Second, callsPerTurn * 2 * time.Second
	for _, c := range []struct {
		name string
		hall
	}{
		{"300", hall{students: 300, call: call, span: turn}},
		{"300-together", hall{students: 300, call: call}},
		{"300-outage", hall{students: 300, call: call, span: turn, outage: 10 * time.Second}},
		{"500", hall{students: 500, call: call, span: turn}},
	} {
		b.Run(c.name, func(b *testing.B) {
			everywhere(b, func(b *testing.B, data string, site *rig.Site) figures { return c.play(b, data, site) })
		})
	}
}

// play counts as Agon's share all of a turn but the model's delay, so the fakes' own work is in it.
func (h hall) play(tb testing.TB, data string, site *rig.Site) figures {
	people := gather(site, h.students)
	model := fakemodel.Start(tb)
	defer serve(tb, data, site, model).stop()
	site.CreateCourse()
	model.SetDelay(h.call)
	within(tb, people, h.span, (*person).start)

	modelTime := callsPerTurn * h.call
	if h.outage > 0 {
		time.AfterFunc(modelTime, func() { model.SetOutage(true) })
		time.AfterFunc(modelTime+h.outage, func() { model.SetOutage(false) })
	}
	var turns sample
	within(tb, people, h.span, func(p *person, ctx context.Context) error {
		for _, text := range dialogue {
			said := time.Now()
			if err := p.say(ctx, text); err != nil {
				return err
			}
			turns.add(time.Since(said))
		}
		return p.hear(ctx, rig.Graded)
	})
	least := ms(modelTime)
	if turns.percentile(1) < least {
		tb.Errorf("a turn of %.0f ms no longer takes %d calls in a row", turns.percentile(1), callsPerTurn)
	}
	return figures{
		"turn-p50-x": turns.percentile(50) / least, "turn-p99-x": turns.percentile(99) / least, "longest-s": turns.percentile(100) / 1000,
		"share-p50-ms": turns.percentile(50) - least, "share-p99-ms": turns.percentile(99) - least, "calls-at-once": float64(model.Peak()),
	}
}

// BenchmarkRateLimit has 40 students start and take two turns, on a provider that allows 60 calls a minute.
func BenchmarkRateLimit(b *testing.B) {
	for b.Loop() {
		site := rig.Slack(b)
		model := fakemodel.Start(b)
		model.Quirks.RateLimit = rate.NewLimiter(1, 60)
		model.SetDelay(2 * time.Second)
		people := gather(site, 40)
		server := serve(b, rig.Bolt.New(b), site, model)
		site.CreateCourse()
		began := time.Now()
		within(b, people, 0, func(p *person, _ context.Context) error {
			ctx := b.Context() // the queue outlasts the usual patience
			return errors.Join(p.start(ctx), p.say(ctx, stuck), p.say(ctx, stuck))
		})
		calls, answered := float64(len(model.Received())), float64(len(model.Requests()))
		figures{"calls": calls, "refused-%": 100 * (calls - answered) / calls, "all-done-s": time.Since(began).Seconds()}.report(b)
		server.stop()
	}
}
