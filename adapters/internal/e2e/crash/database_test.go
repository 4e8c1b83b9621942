package crash

import (
	"net/http"
	"testing"

	"github.com/agon-chat/agon/adapters/internal/e2e/rig"
)

func TestDatabaseLost(t *testing.T) {
	s := newSchool(t, rig.Postgres)
	cable := startProxy(t, s.data)
	first := s.serve("AGON_DATA=" + cable.url)
	first.AwaitReady(s.sites...)
	s.serve("AGON_DATA=" + cable.url)
	s.createCourse()
	c := s.startClass()

	// Cut the connection for an instant, which may fall between a commit and its answer.
	for range *kills {
		c.awaitMoment()
		cable.setCut(true)
		cable.setCut(false)
	}

	// Cut the connection for longer than the leases last.
	c.awaitMoment()
	cable.setCut(true)
	first.AwaitHealth(http.StatusServiceUnavailable, "PostgreSQL")
	first.AwaitLog("standing by")
	cable.setCut(false)
	first.AwaitHealth(http.StatusOK, "ok")

	c.awaitMoment()
	c.dismiss()
	c.closeAssignment()
	c.audit()
}
