package crash

import (
	"net/http"
	"os"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/agon-chat/agon/adapters/internal/e2e/rig"
)

// limitFiles makes a process's writes fail past an offset, as on a full disk.
func limitFiles(t *testing.T, p *rig.Process, size uint64) {
	t.Helper()
	var limit unix.Rlimit
	rig.Must(t, unix.Prlimit(p.PID(), unix.RLIMIT_FSIZE, nil, &limit))
	limit.Cur = min(size, limit.Max)
	rig.Must(t, unix.Prlimit(p.PID(), unix.RLIMIT_FSIZE, &limit, nil))
}

func TestFullDisk(t *testing.T) {
	s := newSchool(t, rig.Bolt)
	p := s.serve()
	s.createCourse()

	// First the file cannot grow, so that some writes fit and others do not.
	file, err := os.Stat(s.data)
	rig.Must(t, err)
	limitFiles(t, p, uint64(file.Size()))
	c := s.startClass()
	p.AwaitLog("the disk is full")

	limitFiles(t, p, 0)
	for _, site := range s.sites {
		site.Ask("late", rig.Submit(0), rig.NotSaved)
	}
	p.AwaitHealth(http.StatusServiceUnavailable, "the disk is full")

	limitFiles(t, p, unix.RLIM_INFINITY)
	p.AwaitHealth(http.StatusOK, "ok")
	c.awaitMoment()
	c.dismiss()
	for _, site := range s.sites {
		if site.Standings()["late"] != nil {
			t.Errorf("%s: an entry that was refused is on the board", site.Name)
		}
	}
	c.closeAssignment()
	c.audit()
}

func TestAModelsAnswerWaitsForAFullDiskAndIsNotAskedForAgain(t *testing.T) {
	s := newSchool(t, rig.Bolt)
	p := s.serve()
	s.createCourse()
	s.model.SetDelay(2 * time.Second)
	s.startDialogues("ana")
	limitFiles(t, p, 0)
	calls := len(s.model.Requests())
	p.AwaitHealth(http.StatusServiceUnavailable, "the disk is full")
	rig.Poll(t, "the model to answer", func() bool { return s.model.InFlight() == 0 })
	for _, site := range s.sites {
		site.Ask("late", rig.Submit(0), rig.NotSaved)
	}

	limitFiles(t, p, unix.RLIM_INFINITY)
	for _, site := range s.sites {
		_, _, err := site.Hear(rig.Context(t), "ana", 0, rig.Opening)
		rig.Must(t, err)
	}
	if more := len(s.model.Requests()) - calls; more != 0 {
		t.Errorf("the model was called %d more times", more)
	}
	s.check()
}
