package crash

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/e2e/rig"
	"github.com/agon-chat/agon/bot/chat"
)

func TestKilledAgainAndAgain(t *testing.T) {
	s := newSchool(t, rig.Bolt)
	p := s.serveSite()
	s.createCourse()
	c := s.startClass()
	for range *kills {
		if s.random.IntN(5) == 0 { // kill it again while it recovers from the last kill
			p.AwaitLog("msg=starting")
			time.Sleep(time.Duration(s.random.Int64N(int64(20 * time.Millisecond))))
		} else {
			c.awaitMoment()
		}
		s.kill(p)
		p = s.serveSite()
	}
	c.dismiss()

	// The close is acknowledged by one process and carried out by the next.
	c.closeAssignment()
	s.kill(p)
	s.serveSite()
	c.audit()
}

// Most kills are of a replica that only does jobs. Every tenth is of one that
// holds a platform, after which the class can only wait for its lease.
func TestReplicasKilledAgainAndAgain(t *testing.T) {
	s := newSchool(t, rig.Postgres)
	replicas := []*rig.Process{s.serveSite(), s.serveSite(), s.serveSite()}
	s.createCourse()
	c := s.startClass()
	for n := range *kills {
		var victim int
		rig.Poll(t, "a replica to kill", func() bool {
			victim = slices.IndexFunc(replicas, func(p *rig.Process) bool {
				if n%10 == 4 {
					return p.State(s.sites[n/10%2]) != chat.Disconnected
				}
				return p.State(s.slack) == chat.Disconnected && p.State(s.discord) == chat.Disconnected
			})
			return victim >= 0
		})
		c.awaitMoment()
		s.kill(replicas[victim])
		replicas[victim] = s.serveSite()
	}
	c.dismiss()
	c.closeAssignment()
	c.audit()
}

// The replica that dies holds both platforms, and is waiting for the model.
func TestTakeOver(t *testing.T) {
	s := newSchool(t, rig.Postgres)
	first := s.serve()
	s.createCourse()
	s.model.SetDelay(time.Hour)
	s.startDialogues("ana")
	s.model.SetDelay(0)
	s.serve().AwaitHealth(http.StatusOK, "ok")

	s.kill(first)
	killed := time.Now()
	for _, site := range s.sites {
		_, _, err := site.Hear(rig.Context(t), "ana", 0, rig.Opening)
		rig.Must(t, err)
	}
	logTakeOver(t, killed)
	s.check()
}

// logTakeOver gives the figure for the manual. Package job holds the lease to
// its length, on a clock of its own.
func logTakeOver(t *testing.T, since time.Time) {
	t.Helper()
	t.Logf("the take-over took %v", time.Since(since).Round(100*time.Millisecond))
}
