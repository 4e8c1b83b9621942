package contest

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/store"
)

// An entrant is a person's part in one contest.
type entrant struct {
	User    chat.UserID `json:"user"`
	ID      string      `json:"id"` // names them in a season's files
	Entries int         `json:"entries,omitempty"`
	Latest  time.Time   `json:"latest,omitzero"` // when their newest entry was sent
	// Disqualified is the reason, if they are.
	Disqualified string `json:"disqualified,omitempty"`
}

// A place is an entry's hold on the quota, from its arrival until it is
// scored or refunded.
type place struct {
	User       chat.UserID    `json:"user"`
	Challenges []challenge.ID `json:"challenges"`
	At         time.Time      `json:"at"`
	Arrival    int64          `json:"arrival"`
}

// All are keyed by contest and person first.
var (
	entrants = store.NewTable[entrant]("contest.entrant")
	places   = store.NewTable[place]("contest.place")             // then by arrival
	entries  = store.NewTable[standings.Entry]("contest.entry")   // then by challenge and hash
	programs = store.NewTable[habitat.Program]("contest.program") // then by hash
)

func (k *contest) placeKey(p place) store.Key { return k.key(string(p.User)).Int(p.Arrival) }

func (k *contest) entriesKey(user chat.UserID, id challenge.ID) store.Key {
	return k.key(string(user)).Int(int64(id))
}

func (k *contest) entrant(user chat.UserID) (entrant, bool) {
	return entrants.Get(k.s.Tx, k.key(string(user)))
}

func (k *contest) saveEntrant(e entrant) { entrants.Put(k.s.Tx, k.key(string(e.User)), e) }

// enrol returns a person's record, which it makes if there is none.
func (k *contest) enrol(user chat.UserID) entrant {
	e, ok := k.entrant(user)
	if !ok {
		e = entrant{User: user, ID: "entrant-" + strings.ToLower(rand.Text()[:12])}
		k.saveEntrant(e)
	}
	return e
}

// entriesOf returns a person's entries, oldest first.
func (k *contest) entriesOf(user chat.UserID) []standings.Entry {
	all := entries.All(k.s.Tx, k.key(string(user)))
	slices.SortFunc(all, func(a, b standings.Entry) int { return cmp.Compare(a.Number, b.Number) })
	return all
}

func (k *contest) submission(e standings.Entry) challenge.Submission {
	program, _ := programs.Get(k.s.Tx, k.key(string(e.User), e.Score.SubmissionHash))
	return challenge.Submission{Challenge: e.Challenge, Program: program, Agent: e.Agent}
}

// left returns how many more entries a person may send to a challenge that has a quota.
func (k *contest) left(user chat.UserID, id challenge.ID) int {
	used := entries.Count(k.s.Tx, k.entriesKey(user, id))
	for _, p := range places.All(k.s.Tx, k.key(string(user))) {
		if slices.Contains(p.Challenges, id) {
			used++
		}
	}
	return k.Quota - used
}

func (k *contest) mayEnter(user chat.UserID, id challenge.ID) bool {
	return k.Quota == 0 || k.left(user, id) > 0
}

// add stores the entries that one program made, and moves the boards.
func (k *contest) add(program habitat.Program, made []standings.Entry) {
	last := made[len(made)-1]
	programs.Put(k.s.Tx, k.key(string(last.User), last.Score.SubmissionHash), program)
	for _, e := range made {
		entries.Put(k.s.Tx, k.entriesKey(e.User, e.Challenge).Str(e.Score.SubmissionHash), e)
	}
	who, _ := k.entrant(last.User)
	if who.Entries = last.Number; last.At.After(who.Latest) {
		who.Latest = last.At
	}
	k.saveEntrant(who)
	x := k.index()
	if k.shows(who, last) && x.Set(who.User, x.Sheet(who.User).With(made...)) {
		k.refreshLive()
		k.planNews()
	}
}

// shows reports whether an entry may be on the boards.
func (k *contest) shows(who entrant, e standings.Entry) bool {
	return who.Disqualified == "" && !k.holds(e.At)
}

// shown returns what the boards should hold of an entrant.
func (k *contest) shown(who entrant) standings.Sheet {
	return standings.Sheet{}.With(slices.DeleteFunc(k.entriesOf(who.User), func(e standings.Entry) bool { return !k.shows(who, e) })...)
}

// restate makes the boards anew for each entrant who has sent anything since
// that moment.
func (k *contest) restate(since time.Time) {
	for _, who := range entrants.Scan(k.s.Tx, k.key()) {
		if !who.Latest.Before(since) {
			k.index().Set(who.User, k.shown(who))
		}
	}
}

// everyone returns the entries of each entrant who is not disqualified,
// whatever the freeze. It is for staff, and for a contest that has ended.
func (k *contest) everyone() map[chat.UserID][]standings.Entry {
	all := map[chat.UserID][]standings.Entry{}
	for _, who := range entrants.Scan(k.s.Tx, k.key()) {
		if who.Disqualified == "" && who.Entries > 0 {
			all[who.User] = k.entriesOf(who.User)
		}
	}
	return all
}
