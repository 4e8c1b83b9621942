package dialogue_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/internal/scripted"
	"github.com/agon-chat/agon/session"
)

// crowd founds a course whose jobs run side by side, and in which n students have begun week1.
func crowd(t testing.TB, n int, call time.Duration) (*class, []bottest.Person) {
	// A new scripted model for each call, since one keeps every request.
	model := modelFunc(func(ctx context.Context, req session.Request) (session.Response, error) {
		m := new(scripted.Model)
		m.SetDelay(call)
		return m.Complete(ctx, req)
	})
	c := found(t, bottest.NewParallel(t, bot.Config{Agent: model, ModelCalls: 500}), nil)
	people := make([]bottest.Person, n)
	for i := range people {
		people[i] = c.Person(fmt.Sprint("p", i)).Hurried()
	}
	for some := range slices.Chunk(people, 500) {
		together(some, func(p bottest.Person) { p.Do("/challenge start week1") })
	}
	c.Settle()
	return c, people
}

func together(people []bottest.Person, do func(bottest.Person)) {
	var all sync.WaitGroup
	for _, p := range people {
		all.Go(func() { do(p) })
	}
	all.Wait()
}

func TestAClassThatWritesInBurstsLosesNothing(t *testing.T) {
	t.Parallel()
	c, people := crowd(t, 20, 0)
	said := []string{"One, I dunno.", "Two, I dunno.", "Three, I dunno.", "Four, I dunno.", "Five, I dunno."}
	together(people, func(p bottest.Person) {
		for _, text := range said {
			p.Say(text)
		}
	})
	c.Settle()
	closing := c.Wait(untilClosed)
	for _, p := range people {
		once(t, closing.To(p.User.Name), "Score: 20")
		file := string(c.Person(p.User.Name).Do("/challenge report").File(".md"))
		inOrder(t, file, said...)
		if strings.Contains(file, "not counted") {
			t.Errorf("a message went uncounted:\n%s", file)
		}
	}
}

// BenchmarkTurn measures the bot's own share of a turn: from a message to its
// reply's reaching the platform, less two calls of two seconds. Five hundred
// students each take one turn an iteration, beginning within four seconds.
func BenchmarkTurn(b *testing.B) {
	const talking, call = 500, 2 * time.Second
	for _, open := range []int{talking, 10_000} {
		b.Run(fmt.Sprint("open=", open), func(b *testing.B) {
			c, people := crowd(b, open, call)
			replied := map[chat.UserID]chan time.Time{}
			for _, p := range people[:talking] {
				replied[p.User.ID] = make(chan time.Time, 1)
			}
			c.FailSends(func(d chat.Delivery) error {
				replied[d.To.User] <- time.Now()
				return nil
			})
			var (
				mu     sync.Mutex
				shares []time.Duration
			)
			for turn := 1; b.Loop(); turn++ {
				if turn == session.MaxTurns {
					b.Fatal("a session has too few turns for this -benchtime")
				}
				together(people[:talking], func(p bottest.Person) {
					time.Sleep(rand.N(2 * call))
					sent := time.Now()
					p.Say(strings.Repeat(weak+" ", 10))
					share := (<-replied[p.User.ID]).Sub(sent) - 2*call
					mu.Lock()
					defer mu.Unlock()
					shares = append(shares, share)
				})
			}
			slices.Sort(shares)
			b.ReportMetric(shares[len(shares)/2].Seconds()*1000, "p50-ms")
			b.ReportMetric(shares[len(shares)*99/100].Seconds()*1000, "p99-ms")
		})
	}
}
