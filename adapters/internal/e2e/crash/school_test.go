package crash

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/e2e/rig"
	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/fakemodel"
	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/session"
)

const usualKills = 20

var (
	kills = flag.Int("kills", usualKills, "how many times each test kills a process or cuts the database off")
	seed  = flag.Uint64("seed", 1, "chooses the moments of faults")
)

func TestMain(m *testing.M) { rig.Main(m) }

// A school is all that outlives a process: its data, platforms and model.
type school struct {
	t              *testing.T
	data           string
	slack, discord *rig.Site
	sites          []*rig.Site
	model          *fakemodel.Server
	random         *rand.Rand
	processes      []*rig.Process

	frontsMu sync.Mutex
	fronts   []*rig.Process // those that serve the site
}

func newSchool(t *testing.T, backend rig.Backend) *school {
	t.Parallel()
	s := &school{t: t, data: backend.New(t), slack: rig.Slack(t), discord: rig.Discord(t), model: fakemodel.Start(t), random: rand.New(rand.NewPCG(*seed, 0))}
	s.sites = []*rig.Site{s.slack, s.discord}
	s.model.SetDelay(10 * time.Millisecond) // so that faults find calls in flight
	t.Cleanup(s.readLogs)
	return s
}

// serve starts a process. Its settings override the school's.
func (s *school) serve(settings ...string) *rig.Process {
	s.t.Helper()
	p := rig.Serve(s.t, slices.Concat([]string{"AGON_DATA=" + s.data}, s.slack.Settings, s.discord.Settings, s.model.Env(fakemodel.OpenAI), settings)...)
	s.processes = append(s.processes, p)
	return p
}

// createCourse applies the course on both platforms.
func (s *school) createCourse() {
	s.t.Helper()
	for _, site := range s.sites {
		site.CreateCourse()
	}
}

// startDialogues has a person start on each platform, and waits until the
// model has been asked for both openings.
func (s *school) startDialogues(who fakechat.Person) {
	s.t.Helper()
	for _, site := range s.sites {
		site.Ask(who, rig.Start(), "")
	}
	rig.Poll(s.t, "both calls to reach the model", func() bool {
		openings := slices.DeleteFunc(s.model.Requests(), func(r session.Request) bool {
			return r.Call != session.CallAgent || !strings.Contains(scripted.Prompt(r), "night bus")
		})
		return len(openings) == len(s.sites)
	})
}

// kill kills a process that must have been alive.
func (s *school) kill(p *rig.Process) {
	s.t.Helper()
	if p.Exited() {
		s.t.Fatalf("a process ended by itself:\n%s", p)
	}
	p.Kill()
}

// check ends every process, and checks the store's invariants.
func (s *school) check() {
	s.t.Helper()
	for _, p := range s.processes {
		p.Kill()
	}
	rig.Check(s.t, s.data)
}

func (s *school) readLogs() {
	for _, p := range s.processes {
		for _, line := range slices.Concat(p.Log("panic"), p.Log("job parked"), p.Log(words)) {
			s.t.Errorf("the log holds: %s", line)
		}
	}
	if s.t.Failed() {
		for _, p := range s.processes[max(0, len(s.processes)-4):] {
			lines := p.Log("")
			s.t.Logf("the end of a log:\n%s", strings.Join(lines[max(0, len(lines)-25):], "\n"))
		}
	}
}
