package load

import (
	"context"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/e2e/rig"
	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

// BenchmarkRush has 1,000 people each submit a program to the binary. The
// targets are for ten seconds; one second shows what there is to spare.
func BenchmarkRush(b *testing.B) {
	for _, span := range []time.Duration{10 * time.Second, time.Second} {
		b.Run(span.String(), func(b *testing.B) {
			everywhere(b, func(b *testing.B, data string, site *rig.Site) figures { return deadline(b, data, site, 1000, span) })
		})
	}
}

func deadline(tb testing.TB, data string, site *rig.Site, n int, span time.Duration) figures {
	people := gather(site, n)
	process := rig.Serve(tb, append(site.Settings, "AGON_DATA="+data)...)
	defer process.Kill()
	site.CreateCourse()
	f := rush(tb, people, span)
	standings := site.Standings()
	for _, p := range people {
		if standings[p.name] == nil {
			tb.Errorf("the entry of %s is lost", p.name)
		}
	}
	return f
}

// rush times each acknowledgement, and the wait from the last entry's sending
// until everyone has been shown a score.
func rush(tb testing.TB, people []*person, span time.Duration) figures {
	return rushWith(tb, people, span, (*person).nextEntry, rig.Scored)
}

// rushWith is rush for any entry, whose score has that text in it.
func rushWith(tb testing.TB, people []*person, span time.Duration, entry func(*person) fakechat.Command, scored string) figures {
	var acknowledged, sent sample
	began := time.Now()
	within(tb, people, span, func(p *person, ctx context.Context) error {
		typed := time.Now()
		if err := p.command(ctx, entry(p)); err != nil {
			return err
		}
		acknowledged.add(time.Since(typed))
		sent.add(typed.Sub(began))
		return p.hear(ctx, scored)
	})
	return figures{
		"ack-p50-ms":    acknowledged.percentile(50),
		"ack-p99-ms":    acknowledged.percentile(99),
		"all-scored-ms": ms(time.Since(began)) - sent.percentile(100),
	}
}
