//go:build unix

package crash

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/e2e/rig"
)

func TestTerminatedProcessDrains(t *testing.T) {
	s := newSchool(t, rig.Bolt)
	p := s.serve()
	s.createCourse()
	s.model.SetDelay(time.Second)
	s.startDialogues("ana")

	p.Signal(syscall.SIGTERM)
	if code := p.Wait(); code != 0 {
		t.Errorf("the exit code is %d", code)
	}
	for _, site := range s.sites {
		if shown := site.Shown("ana"); !strings.Contains(shown, rig.Opening) {
			t.Errorf("%s: the answer that was under way was not delivered:\n%s", site.Name, shown)
		}
	}
	s.check()
}

// A process that was frozen, as in a virtual machine that is moved, wakes up
// still believing that it holds the platforms and its jobs.
func TestFrozenReplica(t *testing.T) {
	s := newSchool(t, rig.Postgres)
	if *kills <= usualKills {
		t.Skip("waits out every lease; runs with more -kills than the default")
	}
	frozen := s.serve()
	frozen.AwaitReady(s.sites...)
	other := s.serve()
	s.createCourse()
	c := s.startClass()
	c.awaitMoment()
	frozen.Signal(syscall.SIGSTOP)
	since := time.Now()
	for _, site := range s.sites {
		other.AwaitLog("msg=connected platform=" + site.Name)
	}
	logTakeOver(t, since)
	c.awaitMoment()
	frozen.Signal(syscall.SIGCONT)
	rig.Poll(t, "it to give up both platforms", func() bool { return len(frozen.Log("standing by")) == len(s.sites) })
	c.awaitMoment()
	c.dismiss()
	c.closeAssignment()
	c.audit()
}
