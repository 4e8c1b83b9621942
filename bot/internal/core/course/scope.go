package course

import (
	"cmp"
	"fmt"
	"reflect"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/store"
)

// An Env is what all courses share beside the store.
type Env struct {
	Platforms map[chat.PlatformName]chat.Platform
	// CaughtUp is behind [Scope.CaughtUp]. If it is nil, every platform has.
	CaughtUp func(*store.Tx, chat.PlatformName) bool
	// SiteURL is the site's address, with no slash at its end. It is empty if the site is off.
	SiteURL string
	// Listeners hear the notices.
	Listeners []Listener
	// ModelContext is the size in tokens of the smaller of the models' contexts, or 0 if neither is known.
	ModelContext int64

	limiter Limiter
}

// A Scope is one course, in one transaction, at one moment.
type Scope struct {
	Tx     *store.Tx
	Now    time.Time
	Course Course

	env      *Env
	readOnly bool
}

// Scope makes a Scope in a transaction that writes.
func (e *Env) Scope(tx *store.Tx, now time.Time, c Course) *Scope {
	return &Scope{Tx: tx, Now: now, Course: c, env: e}
}

// ReadScope makes a Scope in a transaction that only reads.
func (e *Env) ReadScope(tx *store.Tx, now time.Time, c Course) *Scope {
	return &Scope{Tx: tx, Now: now, Course: c, env: e, readOnly: true}
}

// In returns a Scope for another course, in the same transaction.
func (s *Scope) In(c Course) *Scope {
	other := *s
	other.Course = c
	return &other
}

// Enter is [Scope.In] for the course with that id.
func (s *Scope) Enter(id int64) (*Scope, error) {
	c, ok := Get(s.Tx, id)
	if !ok {
		return nil, fmt.Errorf("course %d is missing from the store", id)
	}
	return s.In(c), nil
}

// Platform returns a platform or, with no name, the course's home platform. It is nil if this process does not run it.
func (s *Scope) Platform(name chat.PlatformName) chat.Platform {
	return s.env.Platforms[cmp.Or(name, s.Course.Platform)]
}

// CaughtUp reports whether a platform is connected, and has read what it missed.
func (s *Scope) CaughtUp(p chat.PlatformName) bool {
	return s.env.CaughtUp == nil || s.env.CaughtUp(s.Tx, p)
}

// ModelContext returns the size of the models' context in tokens, or 0 if it is not known.
func (s *Scope) ModelContext() int64 { return s.env.ModelContext }

// Key makes a key within the course.
func (s *Scope) Key(parts ...string) store.Key { return store.K().Int(s.Course.ID).Str(parts...) }

// Date shows a moment in the reader's zone, or failing that the course's.
func (s *Scope) Date(t time.Time) phrase.Time { return phrase.Date(t, s.Course.Zone()) }

// A Listener is a face's function for one type of notice.
type Listener struct {
	Type reflect.Type
	hear func(*Scope, any)
}

// On makes the Listener for notices of type N.
func On[N any](hear func(*Scope, N)) Listener {
	return Listener{reflect.TypeFor[N](), func(s *Scope, notice any) { hear(s, notice.(N)) }}
}

// Notify hands a notice to the faces, in this transaction. A notice is a struct
// whose name ends in Notice, with the facts of something that people should hear unasked.
func (s *Scope) Notify(notice any) {
	for _, l := range s.env.Listeners {
		if reflect.TypeOf(notice).AssignableTo(l.Type) {
			l.hear(s, notice)
		}
	}
}
