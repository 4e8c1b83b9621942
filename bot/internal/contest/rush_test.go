package contest_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/bottest"
)

// BenchmarkRush has 1,000 people enter a warren challenge of 64 secret worlds,
// on a data file with fsync and a platform in memory. It reports how long an
// acknowledgement takes, and how long after the last entry the last score is sent.
func BenchmarkRush(b *testing.B) {
	for _, within := range []time.Duration{10 * time.Second, 0} {
		b.Run(fmt.Sprint("within=", within), func(b *testing.B) {
			var acks []time.Duration
			var drain time.Duration
			for b.Loop() {
				more, took := rush(b, 1000, within)
				acks, drain = append(acks, more...), max(drain, took)
			}
			slices.Sort(acks)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(acks[len(acks)*99/100].Seconds()*1000, "ack-p99-ms")
			b.ReportMetric(drain.Seconds()*1000, "drain-ms")
		})
	}
}

func rush(b *testing.B, people int, within time.Duration) (acks []time.Duration, drain time.Duration) {
	w := bottest.NewParallel(b, bot.Config{})
	w.Teacher().Do("/challenge-admin contest cup post=live")
	acks = make([]time.Duration, people)
	var entrants sync.WaitGroup
	start := time.Now()
	for n := range people {
		entrants.Go(func() {
			p := w.Person(fmt.Sprint("p", n)).Hurried()
			due := start.Add(within * time.Duration(n) / time.Duration(people-1))
			time.Sleep(time.Until(due))
			p.Do("/challenge submit cup/1001 " + variant(n%256))
			acks[n] = time.Since(due)
		})
	}
	entrants.Wait()
	must(w.Bot.Settle(b.Context()))
	drain = time.Since(start) - within
	if replies := len(w.Settle().Says("of 64 cases").Posts); replies != people {
		b.Fatalf("%d people got %d replies", people, replies)
	}
	return acks, drain
}
