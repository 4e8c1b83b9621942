package load

import (
	"context"
	"fmt"
	"maps"
	"os"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/e2e/rig"
	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/fakemodel"
	"github.com/agon-chat/agon/store"
)

const entriesEach = 10

// BenchmarkScale measures a term's data, and ten times as much: so many people,
// each with an open session and ten entries, all in one course. It is on Slack,
// since Discord allows a server about 1,000 open threads.
func BenchmarkScale(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			t := fill(b, n)
			for _, backend := range backends {
				b.Run(backend.Name, func(b *testing.B) {
					for b.Loop() {
						t.measure(b, backend, 200).report(b)
					}
				})
			}
		})
	}
}

// A term is a data file and the workspace that made it.
type term struct {
	data   string
	site   *rig.Site
	model  *fakemodel.Server
	people []*person
	used   int // people who have acted since, and so are ahead of the file
}

func fill(tb testing.TB, n int) *term {
	t := &term{data: rig.Bolt.New(tb), site: rig.Slack(tb), model: fakemodel.Start(tb)}
	t.people = gather(t.site, n)
	s := serve(tb, t.data, t.site, t.model)
	defer s.stop()
	t.site.CreateCourse()
	inTurn(tb, t.people, 128, func(p *person, ctx context.Context) error {
		err := p.start(ctx)
		if err == nil {
			err = p.say(ctx, stuck)
		}
		for err == nil && p.entries < entriesEach {
			err = p.submit(ctx)
		}
		return err
	})
	_, err := s.Settle(tb.Context())
	rig.Must(tb, err)
	return t
}

// measure works on a copy, and times each operation that many times.
func (t *term) measure(tb testing.TB, backend rig.Backend, times int) figures {
	data := backend.New(tb)
	rig.Must(tb, store.Copy(tb.Context(), t.data, data, false))
	f := t.operations(tb, data, times)
	maps.Copy(f, t.restart(tb, data))
	if file, err := os.Stat(data); err == nil {
		f["file-MB"] = float64(file.Size()) / 1e6
	}
	return f
}

// operations gives the median time from an act to its answer, one at a time.
func (t *term) operations(tb testing.TB, data string, times int) figures {
	s := serve(tb, data, t.site, t.model)
	defer s.stop()
	command := func(name, text string, args ...fakechat.Arg) act {
		return func(p *person, ctx context.Context) error {
			return p.ask(ctx, fakechat.Command{Name: name, Args: args}, text)
		}
	}
	var some []*person // from all over the board
	for i := range times {
		some = append(some, t.people[(i*len(t.people)/times+t.used)%len(t.people)])
	}
	t.used++
	f := figures{}
	for unit, a := range map[string]act{
		"submit-ms": (*person).submit,
		"turn-ms":   func(p *person, ctx context.Context) error { return p.say(ctx, stuck) },
		"list-ms":   command("list", rig.Assignment),
		"board-ms":  command("board", "student", fakechat.Arg{Name: "contest", Value: rig.Challenge}),
		"tick-ms": func(_ *person, ctx context.Context) error {
			_, err := s.Settle(ctx)
			return err
		},
	} {
		var took sample
		inTurn(tb, some, 1, func(p *person, ctx context.Context) error {
			defer func(began time.Time) { took.add(time.Since(began)) }(time.Now())
			return a(p, ctx)
		})
		f[unit] = took.percentile(50)
	}
	return f
}

// restart starts the binary, and reads how large its heap grows in a rush.
func (t *term) restart(tb testing.TB, data string) figures {
	settings := append(t.model.Env(fakemodel.OpenAI), "AGON_DATA="+data)
	process := rig.Serve(tb, append(settings, t.site.Settings...)...)
	defer process.Kill()
	process.AwaitLog("msg=starting")
	opened := process.Age()
	t.site.Ask(fakechat.Admin, fakechat.Command{Name: "list"}, rig.Assignment)
	f := figures{"open-ms": ms(opened), "start-ms": ms(process.Age())}

	crowd := t.people[:min(1000, len(t.people))]
	maps.Copy(f, rush(tb, crowd, time.Duration(len(crowd))*10*time.Millisecond))
	// What the heap has ever taken from the system, garbage included.
	f["heap-MB"] = process.Metrics()["go_memstats_heap_sys_bytes"] / 1e6
	return f
}
