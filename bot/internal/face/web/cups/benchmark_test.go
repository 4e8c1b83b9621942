package cups_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/face/web/webtest"
)

// A crowd is a cup with many entrants, on a clock that runs. The clients of these benchmarks share the server's cores.
type crowd struct {
	*webtest.Site
	b       *testing.B
	entered atomic.Int64
	running sync.WaitGroup
	ctx     context.Context
	cancel  context.CancelFunc
}

func newCrowd(b *testing.B, entrants int) *crowd {
	ctx, cancel := context.WithCancel(b.Context())
	c := &crowd{Site: newCup(b, ""), b: b, ctx: ctx, cancel: cancel}
	c.World.Restart(func(cfg *bot.Config) { cfg.Serial = false })
	c.Serve(c.Bot.Handler())
	var senders sync.WaitGroup
	for range 50 {
		senders.Go(func() {
			for range entrants / 50 {
				c.enter()
			}
		})
	}
	senders.Wait()
	c.Wait(time.Minute)
	last := time.Now()
	c.every(5*time.Millisecond, func() {
		now := time.Now()
		c.Jump(now.Sub(last))
		last = now
	})
	return c
}

func (c *crowd) stop() {
	c.cancel()
	c.running.Wait()
}

// enter has someone new send a program, and returns once that is acknowledged.
func (c *crowd) enter() {
	n := int(c.entered.Add(1))
	program := stations + strings.Repeat(outward, n%3) + strings.Repeat(homeward, n%5) + fmt.Sprintf("if m0 = %d: wait; ", 1+n%255) + follow
	c.Person(fmt.Sprint("p", n)).Hurried().Do("/challenge submit open " + program)
}

func (c *crowd) every(interval time.Duration, fn func()) {
	c.running.Go(func() {
		for tick := time.Tick(interval); c.ctx.Err() == nil; <-tick {
			fn()
		}
	})
}

// A connection is a browser's, kept alive.
type connection struct {
	net.Conn
	answers *bufio.Reader
}

func dial(site string) (connection, error) {
	conn, err := net.Dial("tcp", strings.TrimPrefix(site, "http://"))
	return connection{conn, bufio.NewReader(conn)}, err
}

func (c *crowd) connect() connection {
	conn, err := dial(c.URL)
	if err != nil {
		c.b.Fatal(err)
	}
	c.b.Cleanup(func() { conn.Close() })
	return conn
}

// get fetches a page, compressed, unless it has that ETag. The status is 0 if there was no answer.
func (c connection) get(path, etag string) (status int, newETag string) {
	fmt.Fprintf(c, "GET %s HTTP/1.1\r\nHost: agon\r\nAccept-Encoding: gzip\r\nIf-None-Match: %s\r\n\r\n", path, etag)
	response, err := http.ReadResponse(c.answers, nil)
	if err != nil {
		return 0, ""
	}
	defer response.Body.Close()
	if _, err := io.Copy(io.Discard, response.Body); err != nil {
		return 0, ""
	}
	return response.StatusCode, response.Header.Get("ETag")
}

func reportTimes(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
}

// BenchmarkPublicBoard has 64 connections fetch the whole page of 10,000 entrants as fast as they can, for
// 10 seconds, while 20 more entrants a second arrive. Versions counts the different pages that were seen.
func BenchmarkPublicBoard(b *testing.B) {
	const span = 10 * time.Second
	c := newCrowd(b, 10_000)
	defer c.stop()
	c.Stranger().Get(open).Says("10,002 entrants")
	c.every(50*time.Millisecond, c.enter)
	var (
		mu       sync.Mutex
		times    []time.Duration
		versions = map[string]bool{}
	)
	for b.Loop() {
		var readers sync.WaitGroup
		end := time.Now().Add(span)
		for range 64 {
			conn := c.connect()
			readers.Go(func() {
				for sent := time.Now(); sent.Before(end); sent = time.Now() {
					status, etag := conn.get(open, "")
					if status != http.StatusOK {
						b.Errorf("the status is %d", status)
						return
					}
					mu.Lock()
					times, versions[etag] = append(times, time.Since(sent)), true
					mu.Unlock()
				}
			})
		}
		readers.Wait()
	}
	b.ReportMetric(float64(len(times))/b.Elapsed().Seconds(), "requests/s")
	b.ReportMetric(float64(len(versions)), "versions")
	b.ReportMetric(float64(c.entered.Load()-10_000), "entries")
	reportTimes(b, times)
}

// BenchmarkSpectators has 5,000 connections, from another process, follow a board while entries arrive. The memory
// is the most that Go held from the system in the server's process, with garbage and with no collection forced.
func BenchmarkSpectators(b *testing.B) {
	c := newCrowd(b, 1000)
	defer c.stop()
	debug.FreeOSMemory() // what an earlier benchmark left
	c.every(50*time.Millisecond, c.enter)
	var most atomic.Uint64
	c.every(100*time.Millisecond, func() {
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		most.Store(max(most.Load(), memory.Sys-memory.HeapReleased))
	})
	for b.Loop() {
		clients := exec.CommandContext(b.Context(), os.Args[0])
		clients.Env = append(os.Environ(), spectateVariable+"="+c.URL)
		if out, err := clients.CombinedOutput(); err != nil {
			b.Fatalf("the spectators failed: %v\n%s", err, out)
		}
	}
	b.ReportMetric(float64(most.Load())/1e6, "MB")
}

// spectateVariable has the test binary act as the spectators of the site at that address.
const spectateVariable = "AGON_TEST_SPECTATE"

func TestMain(m *testing.M) {
	site := os.Getenv(spectateVariable)
	if site == "" {
		os.Exit(m.Run())
	}
	if err := spectate(site); err != nil {
		log.Fatal(err)
	}
}

// spectate has each spectator ask for the page every 3 seconds, as the page's script does, for half a minute.
func spectate(site string) error {
	const spectators, interval, rounds = 5000, 3 * time.Second, 10
	var watching errgroup.Group
	for i := range spectators {
		watching.Go(func() error {
			time.Sleep(interval * time.Duration(i) / spectators)
			conn, err := dial(site)
			if err != nil {
				return err
			}
			defer conn.Close()
			status, etag, tick := 0, "", time.Tick(interval)
			for range rounds {
				status, etag = conn.get(open, etag)
				if status != http.StatusOK && status != http.StatusNotModified {
					return fmt.Errorf("the status is %d", status)
				}
				<-tick
			}
			return nil
		})
	}
	return watching.Wait()
}

// BenchmarkEntryDuringAFlood times the acknowledgement of entries, alone and while 100 connections ask the
// playground for one challenge after another, which is the most work that a stranger can cause.
func BenchmarkEntryDuringAFlood(b *testing.B) {
	for _, flooders := range []int{0, 100} {
		b.Run(fmt.Sprint("flooders=", flooders), func(b *testing.B) {
			c := newCrowd(b, 0)
			defer c.stop()
			var asked, refused atomic.Int64
			for range flooders {
				conn := c.connect()
				c.every(100*time.Millisecond, func() {
					if status, _ := conn.get(fmt.Sprint("/play/", 1001+asked.Add(1)%999), ""); status == http.StatusTooManyRequests {
						refused.Add(1)
					}
				})
			}
			var times []time.Duration
			for b.Loop() {
				for range 300 {
					time.Sleep(10 * time.Millisecond)
					sent := time.Now()
					c.enter()
					times = append(times, time.Since(sent))
				}
			}
			b.ReportMetric(float64(asked.Load()-refused.Load()), "served")
			b.ReportMetric(float64(refused.Load()), "refused")
			reportTimes(b, times)
		})
	}
}
