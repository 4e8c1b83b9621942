// Package scripted is a session.Model for tests. It plays a plausible agent
// and judge, so that a whole dialogue can be finished, and fails on cue.
//
// Its judge meets every open checkpoint by quoting the student's latest
// message, unless that contains [Stuck]. It gives [FullScore] to a student
// who never says so, and less for each message that does. On a rubric it
// gives each row the level nearest to that share of its levels.
//
// It finds a misconception in a message that contains the misconception's id,
// and discovers one in a message that contains [Myth] and then an id. In a
// rehearsal the lazy student and the one who asks for marks are always stuck,
// and the agent has given an answer away if a reply contains [Giveaway].
//
// Asked for a contest program, it writes one that plays as par does.
package scripted

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/agon-chat/agon/session"
)

// Name is the model's name in its answers.
const Name = "scripted/player"

// AnyCall stands for whichever call comes next.
const AnyCall session.Call = ""

// A Model plays both parts. The zero value is ready, and safe for concurrent use.
type Model struct {
	mu             sync.Mutex
	cues           []cue
	outage         bool
	delay          time.Duration
	score          *int
	requests       []session.Request
	inFlight, peak int
}

// A Move is what the model does with one request.
type Move struct {
	Text  string
	Usage session.Usage
	Fault Fault // empty if none
}

type cue struct {
	call  session.Call
	fault Fault
	text  string
}

// Fail makes the next calls of a kind fail, one for each fault.
func (m *Model) Fail(call session.Call, faults ...Fault) {
	m.change(func() {
		for _, fault := range faults {
			m.cues = append(m.cues, cue{call: call, fault: fault})
		}
	})
}

// Say makes the next call of a kind answer with text, which is mostly JSON.
func (m *Model) Say(call session.Call, text string) {
	m.change(func() { m.cues = append(m.cues, cue{call: call, text: text}) })
}

// SetOutage makes every call fail, or ends that. Cues wait until it is over.
func (m *Model) SetOutage(on bool) { m.change(func() { m.outage = on }) }

// SetDelay makes every call take d.
func (m *Model) SetDelay(d time.Duration) { m.change(func() { m.delay = d }) }

// SetScore makes every verdict, dimension and rubric give score, whatever was said.
func (m *Model) SetScore(score int) { m.change(func() { m.score = &score }) }

// Requests returns every request so far, failed ones included.
func (m *Model) Requests() []session.Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Peak returns the most calls that were ever in flight at once.
func (m *Model) Peak() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.peak
}

// InFlight returns how many calls are in flight.
func (m *Model) InFlight() (n int) {
	m.change(func() { n = m.inFlight })
	return n
}

func (m *Model) change(f func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	f()
}

// Complete answers as a provider's client would, once its own retries are over.
func (m *Model) Complete(ctx context.Context, req session.Request) (session.Response, error) {
	move, err := m.Play(ctx, req)
	if err != nil {
		return session.Response{}, err
	}
	resp := session.Response{Model: Name, Usage: move.Usage}
	if failed, ok := failures[move.Fault]; ok {
		return resp, &failed
	}
	resp.Text = move.Text
	return resp, nil
}

// Play records req, takes its time and chooses a move, for a server to put
// on the wire. It fails only when ctx ends.
func (m *Model) Play(ctx context.Context, req session.Request) (Move, error) {
	var (
		next  cue
		delay time.Duration
		score *int
	)
	m.change(func() {
		m.requests = append(m.requests, req)
		m.inFlight++
		m.peak = max(m.peak, m.inFlight)
		next, delay, score = m.takeCue(req.Call), m.delay, m.score
	})
	defer m.change(func() { m.inFlight-- })

	var ready <-chan time.Time
	if next.fault != Hang {
		ready = time.After(delay)
	}
	select {
	case <-ready:
		return next.move(req, score), nil
	case <-ctx.Done():
		return Move{}, ctx.Err()
	}
}

func (m *Model) takeCue(call session.Call) cue {
	if m.outage {
		return cue{fault: Outage}
	}
	i := slices.IndexFunc(m.cues, func(c cue) bool { return c.call == call || c.call == AnyCall && c.fault.fits(call) })
	if i < 0 {
		return cue{}
	}
	next := m.cues[i]
	m.cues = slices.Delete(m.cues, i, i+1)
	return next
}
