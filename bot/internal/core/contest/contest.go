package contest

import (
	"fmt"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/store"
)

// Rules are what staff choose.
type rules struct {
	Challenges []challenge.ID    `json:"challenges"`        // in rising order
	Quota      int               `json:"entries,omitempty"` // for each person and challenge; 0 in practice
	Worlds     worldsKind        `json:"worlds"`
	Cases      int               `json:"cases"`
	Overall    standings.Overall `json:"overall,omitempty"`   // empty to follow the challenges
	PassMark   int               `json:"pass_mark,omitempty"` // per cent; 0 for beating par
	Freeze     time.Duration     `json:"freeze,omitempty"`
	Programs   visibility        `json:"programs"`
}

type worldsKind string

const (
	shared   worldsKind = "shared"
	personal worldsKind = "personal"
	public   worldsKind = "public"
)

type visibility string

const (
	privatePrograms visibility = "private"
	publicPrograms  visibility = "public"
)

// fewCases is how many worlds a personal or a public entry meets.
const fewCases = 4

// A record is a contest's rules, and how far it has got.
type record struct {
	rules
	// Started says that its worlds are fixed. It may since have been put off.
	Started bool `json:"started,omitempty"`
	// Season and Commitment are set when a secret contest starts.
	Season     int    `json:"season,omitempty"`
	Commitment string `json:"commitment,omitempty"`
	// Cutoff is the moment from which entries stay off the boards, or zero.
	Cutoff time.Time `json:"cutoff,omitzero"`
	// Ended says that the standings are final, and any salt is revealed.
	Ended bool `json:"ended,omitempty"`
}

var records = store.NewTable[record]("contest")

var practice = record{Started: true, rules: rules{
	Challenges: slices.Concat(challenge.Published(), firstWarrens), Worlds: public, Cases: fewCases, Programs: privatePrograms,
}}

// firstWarrens has one challenge of each band.
var firstWarrens = []challenge.ID{1001, 1002, 1003, 1004}

// A contest is all of one contest, in one transaction.
type contest struct {
	course.Activity
	record
	s *course.Scope
}

func load(s *course.Scope, a course.Activity) *contest {
	k := &contest{Activity: a, record: practice, s: s}
	if !k.isPractice() {
		k.record, _ = records.Get(s.Tx, k.key())
	}
	return k
}

func loadID(s *course.Scope, id course.ActivityID) *contest {
	a, _ := s.Activity(id)
	return load(s, a)
}

// loadAll returns the course's contests, withdrawn ones too: practice, then
// the others from the oldest.
func loadAll(s *course.Scope) []*contest {
	all := []*contest{loadID(s, course.Practice)}
	for _, a := range s.Activities() {
		if a.Kind == course.Contest {
			all = append(all, load(s, a))
		}
	}
	return all
}

func (k *contest) save() { records.Put(k.s.Tx, k.key(), k.record) }

func (k *contest) key(parts ...string) store.Key { return k.s.Key(string(k.ID)).Str(parts...) }

func (k *contest) isPractice() bool { return k.ID == course.Practice }

func (k *contest) index() standings.Index {
	return standings.Index{Tx: k.s.Tx, Contest: k.key(), Overall: k.overall()}
}

// holds reports whether an entry sent at that moment stays off the boards.
func (k *contest) holds(sent time.Time) bool { return !k.Cutoff.IsZero() && !sent.Before(k.Cutoff) }

func (k *contest) frozen() bool { return k.holds(k.s.Now) }

// ref returns how a command names one of a contest's boards.
func ref(id course.ActivityID, board challenge.ID) string {
	if board == standings.All {
		return string(id)
	}
	return fmt.Sprintf("%s/%d", id, board)
}

func (k *contest) ref(board challenge.ID) string { return ref(k.ID, board) }

func (r rules) secret() bool { return r.Worlds != public }

func (r rules) has(family challenge.Family) bool {
	return slices.ContainsFunc(r.Challenges, func(id challenge.ID) bool { return id.Family() == family })
}

func (r rules) overall() standings.Overall {
	switch {
	case r.Overall != "":
		return r.Overall
	case r.has(challenge.Warren): // where few clear anything
		return standings.Cases
	}
	return standings.Clears
}

// mainBoard is the board that decides the contest.
func (r rules) mainBoard() challenge.ID {
	if len(r.Challenges) == 1 {
		return r.Challenges[0]
	}
	return standings.All
}

// within returns the challenges that a board covers.
func (r rules) within(board challenge.ID) []challenge.ID {
	if board == standings.All {
		return r.Challenges
	}
	return []challenge.ID{board}
}
