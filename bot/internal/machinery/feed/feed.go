// Package feed tells open pages, on any replica, that what they show has changed.
//
// A transaction publishes a topic, which is only a name. Each process follows
// the newest topics in the store, and wakes those who have subscribed to them.
package feed

import (
	"context"
	"sync"
	"time"

	"github.com/agon-chat/agon/store"
)

// kept is how many changes the store holds. A process that falls further behind wakes every subscriber.
const kept = 1024

type change struct {
	Number int64  `json:"number"`
	Topic  string `json:"topic"`
}

var changes = store.NewTable[change]("feed.change")

// Publish wakes a topic's subscribers once the transaction has committed.
func Publish(tx *store.Tx, topic string) {
	n := tx.Next("feed.change")
	changes.Put(tx, store.K().Int(n), change{n, topic})
	changes.Delete(tx, store.K().Int(n-kept))
}

// A Hub has one process's subscribers.
type Hub struct {
	stopped chan struct{}

	mu     sync.Mutex
	topics map[string]map[chan struct{}]bool
}

// NewHub makes a Hub, which does nothing until it runs.
func NewHub() *Hub {
	return &Hub{stopped: make(chan struct{}), topics: map[string]map[chan struct{}]bool{}}
}

// Subscribe returns a channel that is signalled after each change to a topic. Signals that nobody has taken merge into one.
func (h *Hub) Subscribe(topic string) (changed <-chan struct{}, cancel func()) {
	signal := make(chan struct{}, 1)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.topics[topic] == nil {
		h.topics[topic] = map[chan struct{}]bool{}
	}
	h.topics[topic][signal] = true
	return signal, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.topics[topic], signal)
		if len(h.topics[topic]) == 0 {
			delete(h.topics, topic)
		}
	}
}

// Stopped is closed when Run has returned.
func (h *Hub) Stopped() <-chan struct{} { return h.stopped }

// Run follows the store until ctx ends. Call it once.
func (h *Hub) Run(ctx context.Context, db *store.DB) {
	defer close(h.stopped)
	committed := db.Watch(ctx)
	var seen int64
	for {
		var (
			fresh []change
			retry <-chan time.Time
		)
		err := db.View(ctx, func(tx *store.Tx) error {
			for _, c := range changes.ScanFrom(tx, store.K(), store.K().Int(seen+1)) {
				fresh = append(fresh, c)
			}
			return nil
		})
		if err != nil {
			retry = time.After(time.Second)
		} else if len(fresh) > 0 {
			h.wake(fresh, fresh[0].Number != seen+1)
			seen = fresh[len(fresh)-1].Number
		}
		select {
		case <-ctx.Done():
			return
		case <-committed:
		case <-retry:
		}
	}
}

func (h *Hub) wake(fresh []change, everyone bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if everyone {
		for _, subscribers := range h.topics {
			signalAll(subscribers)
		}
		return
	}
	for _, c := range fresh {
		signalAll(h.topics[c.Topic])
	}
}

func signalAll(subscribers map[chan struct{}]bool) {
	for signal := range subscribers {
		select {
		case signal <- struct{}{}:
		default:
		}
	}
}
