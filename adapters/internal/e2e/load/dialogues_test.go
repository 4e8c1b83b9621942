package load

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/e2e/rig"
	"github.com/agon-chat/agon/adapters/internal/fakemodel"
	"github.com/agon-chat/agon/internal/scripted"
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

// BenchmarkDialogues has 500 students each answer the moment that they get a
// reply, from a model that takes 2 s a call. They begin at random within the
// length of a turn, or else all in the same instant.
func BenchmarkDialogues(b *testing.B) {
	const call = 2 * time.Second
	for _, c := range []struct {
		name string
		span time.Duration
	}{{"spread", callsPerTurn * call}, {"together", 0}} {
		b.Run(c.name, func(b *testing.B) {
			everywhere(b, func(b *testing.B, data string, site *rig.Site) figures {
				return dialogues(b, data, site, 500, call, c.span)
			})
		})
	}
}

// dialogues counts as Agon's share all of a turn but the model's delay, so the
// fakes' own work is in it.
func dialogues(tb testing.TB, data string, site *rig.Site, n int, call, span time.Duration) figures {
	people, model := gather(site, n), fakemodel.Start(tb)
	defer serve(tb, data, site, model).stop()
	site.Found()
	inTurn(tb, people, 16, (*person).start)

	model.SetDelay(call)
	var share sample
	within(tb, people, span, func(p *person, ctx context.Context) error {
		for _, text := range dialogue {
			said := time.Now()
			if err := p.say(ctx, text); err != nil {
				return err
			}
			share.add(time.Since(said) - callsPerTurn*call)
		}
		return p.hear(ctx, rig.Graded)
	})
	if least := share.percentile(1); least < 0 {
		tb.Errorf("a share of %.0f ms means that a turn no longer takes %d calls in a row", least, callsPerTurn)
	}
	return figures{"share-p50-ms": share.percentile(50), "share-p99-ms": share.percentile(99), "calls-at-once": float64(model.Peak())}
}
