package load

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/agon-chat/agon/adapters/internal/e2e/rig"
	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

func TestMain(m *testing.M) { rig.Main(m) }

var (
	backends  = []rig.Backend{rig.Bolt, rig.Postgres}
	platforms = []struct {
		name string
		open func(testing.TB) *rig.Site
	}{{"slack", rig.Slack}, {"discord", rig.Discord}}
)

// everywhere runs a benchmark on each back end and platform, and reports its figures.
func everywhere(b *testing.B, measure func(b *testing.B, data string, site *rig.Site) figures) {
	for _, backend := range backends {
		for _, platform := range platforms {
			b.Run(backend.Name+"/"+platform.name, func(b *testing.B) {
				for b.Loop() {
					measure(b, backend.New(b), platform.open(b)).report(b)
				}
			})
		}
	}
}

// figures are a run's results, by unit.
type figures map[string]float64

func (f figures) report(b *testing.B) {
	b.ReportMetric(0, "ns/op") // it would be mostly the setting up
	for unit, value := range f {
		b.ReportMetric(value, unit)
	}
}

func ms(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// A sample gathers times from many goroutines.
type sample struct {
	mu    sync.Mutex
	times []time.Duration
}

func (s *sample) add(d time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.times = append(s.times, d)
}

// percentile is by nearest rank, in milliseconds.
func (s *sample) percentile(p int) float64 {
	slices.Sort(s.times)
	return ms(s.times[(len(s.times)*p+99)/100-1])
}

// A person acts on a site, and reads on from the last thing that they read.
type person struct {
	site    *rig.Site
	name    fakechat.Person
	number  int
	unread  int // the index of a post
	entries int
	turns   int
}

// gather puts people in a site's space.
func gather(site *rig.Site, n int) []*person {
	people := make([]*person, n)
	for i := range people {
		people[i] = &person{site: site, name: fakechat.Person(fmt.Sprint("student", i)), number: i}
		site.Join(people[i].name)
	}
	return people
}

func (p *person) command(ctx context.Context, c fakechat.Command) error {
	p.unread = p.site.Count()
	if err := p.site.Command(ctx, p.name, rig.Channel, c); err != nil {
		return fmt.Errorf("%s by %s: %w", c.Name, p.name, err)
	}
	return nil
}

func (p *person) hear(ctx context.Context, text string) error {
	_, _, err := p.site.Hear(ctx, p.name, p.unread, text)
	return err
}

func (p *person) ask(ctx context.Context, c fakechat.Command, text string) error {
	if err := p.command(ctx, c); err != nil {
		return err
	}
	return p.hear(ctx, text)
}

// nextEntry is a program that the person has not sent before.
func (p *person) nextEntry() fakechat.Command {
	p.entries++
	return rig.Submit(p.number*16 + p.entries)
}

func (p *person) submit(ctx context.Context) error { return p.ask(ctx, p.nextEntry(), rig.Scored) }
func (p *person) start(ctx context.Context) error  { return p.ask(ctx, rig.Start(), rig.Opening) }

// say takes a turn, and waits for the reply.
func (p *person) say(ctx context.Context, text string) error {
	p.unread = p.site.Count()
	p.turns++
	if err := p.site.Say(ctx, p.name, text); err != nil {
		return err
	}
	return p.hear(ctx, rig.Reply(p.turns))
}

// An act is what one person does.
type act func(*person, context.Context) error

func (a act) by(tb testing.TB, p *person) error {
	ctx, cancel := context.WithTimeout(tb.Context(), rig.Timeout)
	defer cancel()
	return a(p, ctx)
}

// inTurn has everyone act, so many at a time.
func inTurn(tb testing.TB, people []*person, atOnce int, a act) {
	tb.Helper()
	group, failed := errgroup.WithContext(tb.Context())
	group.SetLimit(atOnce)
	for i := 0; i < len(people) && failed.Err() == nil; i++ {
		group.Go(func() error { return a.by(tb, people[i]) })
	}
	rig.Must(tb, group.Wait())
}

// within has everyone begin to act at a random moment of a span, however far
// behind the bot has fallen.
func within(tb testing.TB, people []*person, span time.Duration, a act) {
	tb.Helper()
	var group errgroup.Group
	random := rand.New(rand.NewPCG(1, 0))
	began := time.Now()
	for _, p := range people {
		moment := began.Add(time.Duration(random.Float64() * float64(span)))
		group.Go(func() error {
			time.Sleep(time.Until(moment))
			return a.by(tb, p)
		})
	}
	rig.Must(tb, group.Wait())
}
