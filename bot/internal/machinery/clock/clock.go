// Package clock tells the bot's time. That is the machine's, unless the machine
// starts with its clock far ahead of the time at which the bot last ran.
//
// Closes, reveals and released grades cannot be undone. So in that case the
// bot's time goes on from where it stopped, until the machine's clock is put
// right, a platform's timestamp shows the real time, or an administrator confirms the date.
package clock

import (
	"sync"
	"time"

	"github.com/agon-chat/agon/store"
)

const (
	// FarAhead is the longest stop that the bot takes on trust.
	FarAhead = 90 * 24 * time.Hour
	// noteEvery is how often the time is stored while events come.
	noteEvery = time.Minute
)

// lastKnown holds one record: the latest time that the bot knows to have come.
var lastKnown = store.NewTable[time.Time]("clock")

// Note records that a time has come.
func Note(tx *store.Tx, t time.Time) {
	if last, _ := lastKnown.Get(tx, store.K()); t.Sub(last) > noteEvery {
		lastKnown.Put(tx, store.K(), t)
	}
}

// A Clock tells the bot's time.
type Clock struct {
	Machine func() time.Time

	mu sync.Mutex
	// Unless known is zero, the bot's time was known when the machine's was readAt.
	known, readAt time.Time
}

// Now returns the bot's time.
func (c *Clock) Now() time.Time {
	now, _ := c.read()
	return now
}

// Doubted reports whether the machine's clock is being ignored.
func (c *Clock) Doubted() bool {
	_, doubted := c.read()
	return doubted
}

func (c *Clock) read() (now time.Time, doubted bool) {
	machine := c.Machine()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.known.IsZero() || machine.Sub(c.known) <= FarAhead {
		c.known = time.Time{}
		return machine, false
	}
	return c.known.Add(machine.Sub(c.readAt)), true
}

// Compare checks the machine's clock against the last time that was noted, by this process or another.
func (c *Clock) Compare(tx *store.Tx) {
	last, _ := lastKnown.Get(tx, store.K())
	now, doubted := c.read()
	if doubted && !last.After(now) {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.known, c.readAt = last, c.Machine()
}
