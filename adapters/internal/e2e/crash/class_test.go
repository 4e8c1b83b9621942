package crash

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agon-chat/agon/adapters/internal/e2e/rig"
	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/internal/app/scripted"
)

const (
	// seats is how many students are at work on each platform at a time. One
	// who is kept waiting, as for a dead replica's lease, makes way for another,
	// until there are mostWaiting.
	seats       = 4
	keptWaiting = time.Second
	mostWaiting = 16
	// words is in each of their messages, and must be in no log.
	words = "the night bus matters more"
	// turns is how many the fake judge needs to see the dialogue completed.
	turns = 2
	// placeholderAfter is when Discord's adapter stops waiting for the store and
	// shows "thinking", which promises nothing.
	placeholderAfter = 1500 * time.Millisecond
)

// A student does one thing, once, so all that they are shown is about that.
// Nobody repeats a command: that would hide the loss of the first.
type student struct {
	site         *rig.Site
	name         fakechat.Person
	role         role
	acknowledged bool     // their command was acknowledged, and they were not told that it failed
	said         []string // in order; a platform keeps these whether the bot is up or not

	token     string       // a caller's
	locations []string     // of a caller's entries, by key
	browser   *http.Client // a surfer's
}

type role string

const (
	entrant  role = "entrant"  // submits a program
	finisher role = "finisher" // waits for each reply, to the end of the dialogue
	hurrier  role = "hurrier"  // writes without waiting, and leaves it to the closing date
	caller   role = "caller"   // submits programs by the API
	surfer   role = "surfer"   // is a finisher on the site
)

var (
	chatRoles = []role{finisher, entrant, entrant, hurrier, entrant, finisher, entrant}
	allRoles  = []role{finisher, caller, entrant, surfer, hurrier, caller, entrant, finisher, surfer, entrant, caller}
)

// A class is a stream of students, who keep coming until it is dismissed.
type class struct {
	*school
	hasSite   bool
	steps     map[*rig.Site]chan struct{} // signalled whenever a student on that site makes progress
	dismissed atomic.Bool
	seated    sync.WaitGroup

	mu       sync.Mutex
	students []*student
}

func (s *school) startClass() *class {
	c := &class{school: s, hasSite: len(s.fronts) > 0, steps: map[*rig.Site]chan struct{}{s.slack: make(chan struct{}), s.discord: make(chan struct{})}}
	s.t.Cleanup(c.dismiss)
	for _, site := range s.sites {
		room := make(chan struct{}, mostWaiting)
		for range seats {
			c.seated.Go(func() { c.fillSeat(site, room) })
		}
	}
	return c
}

// dismiss waits for those at work to finish.
func (c *class) dismiss() {
	c.dismissed.Store(true)
	c.seated.Wait()
}

func (c *class) step(s *student) {
	select {
	case c.steps[s.site] <- struct{}{}:
	default:
	}
}

// awaitMoment returns at a random moment within the next steps on one of the
// platforms. Counting both together would leave the slower one idle.
func (c *class) awaitMoment() {
	c.t.Helper()
	ctx := rig.Context(c.t)
	site := c.sites[c.random.IntN(len(c.sites))]
	for range 1 + c.random.IntN(8) {
		select {
		case <-c.steps[site]:
		case <-ctx.Done():
			c.t.Fatalf("the class on %s has stopped getting on", site.Name)
		}
	}
	time.Sleep(time.Duration(c.random.Int64N(int64(5 * time.Millisecond)))) // or it would always be just after a post
}

func (c *class) fillSeat(site *rig.Site, room chan struct{}) {
	for room <- struct{}{}; !c.dismissed.Load() && !c.t.Failed(); room <- struct{}{} {
		if err := site.AwaitConnected(rig.Context(c.t)); err != nil {
			c.report(err)
			break
		}
		done := make(chan struct{})
		c.seated.Go(func() {
			c.report(c.work(rig.Context(c.t), c.enrol(site)))
			<-room
			close(done)
		})
		select {
		case <-done:
		case <-time.After(keptWaiting):
		}
	}
}

// report fails the test with err, unless err only says that the test has ended.
func (c *class) report(err error) {
	if err != nil && c.t.Context().Err() == nil {
		c.t.Error(err)
	}
}

func (c *class) enrol(site *rig.Site) *student {
	c.mu.Lock()
	defer c.mu.Unlock()
	n, roles := len(c.students), chatRoles
	if c.hasSite {
		roles = allRoles
	}
	s := &student{site: site, role: roles[n%len(roles)]}
	s.name = fakechat.Person(fmt.Sprint(s.role, n))
	c.students = append(c.students, s)
	return s
}

func (c *class) work(ctx context.Context, s *student) error {
	command := rig.Start()
	switch s.role {
	case entrant:
		command = rig.Submit(0)
	case caller:
		command = rig.AskForToken
	case surfer:
		command = rig.AskForLink
	}
	typed := time.Now()
	if s.site.Command(ctx, s.name, rig.Channel, command) != nil || time.Since(typed) >= placeholderAfter {
		return pause(ctx)
	}
	c.step(s)
	answer, _, err := s.site.Hear(ctx, s.name, 0, "")
	if err != nil {
		return err
	}
	if strings.Contains(answer.Text, rig.NotSaved) {
		c.step(s)
		return pause(ctx)
	}
	s.acknowledged = true
	switch s.role {
	case entrant:
		return c.hear(ctx, s, rig.Scored)
	case caller:
		s.token = rig.Token.FindString(answer.Text)
		return c.call(ctx, s)
	case surfer:
		return c.browse(ctx, s, rig.Link.FindString(answer.Text))
	}
	return c.talk(ctx, s)
}

// pause waits briefly, so that a seat whose students are all refused does not run through new students
// too fast.
func pause(ctx context.Context) error {
	select {
	case <-time.After(250 * time.Millisecond):
	case <-ctx.Done():
	}
	return nil
}

func (c *class) talk(ctx context.Context, s *student) error {
	if err := c.hear(ctx, s, rig.Opening); err != nil {
		return err
	}
	if s.role == hurrier {
		for range 3 {
			if err := c.say(ctx, s, scripted.Stuck); err != nil {
				return err
			}
		}
		return c.hear(ctx, s, rig.Reply(1))
	}
	for turn := 1; turn <= turns; turn++ {
		if err := c.say(ctx, s, "on balance"); err != nil {
			return err
		}
		if err := c.hear(ctx, s, rig.Reply(turn)); err != nil {
			return err
		}
	}
	return c.hear(ctx, s, rig.Graded)
}

func (c *class) say(ctx context.Context, s *student, how string) error {
	defer c.step(s)
	text := fmt.Sprintf("Thought %d of %s: %s, %s.", len(s.said)+1, s.name, how, words)
	s.said = append(s.said, text)
	return s.site.Say(ctx, s.name, text)
}

func (c *class) hear(ctx context.Context, s *student, text string) error {
	defer c.step(s)
	_, _, err := s.site.Hear(ctx, s.name, 0, text)
	return err
}
