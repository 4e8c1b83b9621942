package page

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

func TestAFullPoolRefusesAtOnceAndNamesItsLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, release := NewPool(), make(chan struct{})
		var started atomic.Int32
		do := func(host int) error {
			r := &Request{site: new(site), HTTP: &http.Request{RemoteAddr: fmt.Sprintf("192.0.2.%d:1", host)}}
			return p.Do(r, func() error {
				started.Add(1)
				<-release
				return nil
			})
		}
		fill := func(from, to, host int, want string) {
			for i := from; i < to; i++ {
				go do(i / pooledPerCaller) //nolint:errcheck // the count of those started shows any refusal
			}
			synctest.Wait()
			if err := do(host); !errors.Is(err, refusal.CodeLimit) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want a refusal with %q", err, want)
			}
		}
		fill(0, pooledPerCaller, 0, "the limit is 16")
		fill(pooledPerCaller, pooledInAll, 99, "the limit is 64")
		if int(started.Load()) != cap(p.workers) {
			t.Errorf("%d are at work", started.Load())
		}
		close(release)
		synctest.Wait()
		if err := do(0); err != nil || started.Load() != pooledInAll+1 || len(p.byCaller) != 0 {
			t.Errorf("afterwards: %v, with %d done", err, started.Load())
		}
	})
}
