package contest

import (
	"encoding/json"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/notation"
)

// ownContest is what a person's data holds of one contest.
type ownContest struct {
	Contest      course.ActivityID `json:"contest"`
	Entrant      string            `json:"entrant"`
	Disqualified string            `json:"disqualified,omitempty"`
	Entries      []ownEntry        `json:"entries,omitempty"`
	Unscored     []time.Time       `json:"unscored,omitempty"`
	Receipts     []Receipt         `json:"receipts,omitempty"`
}

// ownEntry leaves out the number of an entry's arrival, from which one could
// count everyone else's entries during a freeze.
type ownEntry struct {
	Entry     int          `json:"entry"`
	Challenge challenge.ID `json:"challenge"`
	At        time.Time    `json:"at"`
	challenge.Score
	BeatsPar bool             `json:"beats_par"`
	Agent    *challenge.Agent `json:"agent,omitempty"`
	Program  string           `json:"program"`
}

func data(s *course.Scope, user course.MemberID) (json.RawMessage, error) {
	all := []ownContest{}
	for _, k := range loadAll(s) {
		who, ok := k.entrant(user)
		if !ok {
			continue
		}
		own := ownContest{Contest: k.ID, Entrant: who.ID, Disqualified: who.Disqualified}
		for _, e := range k.entriesOf(user) {
			program := notation.FormatPrograms(k.submission(e).Programs())
			own.Entries = append(own.Entries, ownEntry{e.Number, e.Challenge, e.At, e.Score, e.BeatsPar, e.Agent, program})
		}
		for _, p := range reservations.All(s.Tx, k.key(string(user))) {
			own.Unscored = append(own.Unscored, p.At)
		}
		for _, r := range receipts.All(s.Tx, k.key(string(user))) {
			own.Receipts = append(own.Receipts, r.Receipt)
		}
		all = append(all, own)
	}
	return json.Marshal(all)
}

func erase(s *course.Scope, user course.MemberID) error {
	for _, k := range loadAll(s) {
		for _, lane := range k.lanes(user) {
			job.Cancel(s.Tx, lane)
		}
		key := k.key(string(user))
		reservations.DeleteAll(s.Tx, key)
		entries.DeleteAll(s.Tx, key)
		programs.DeleteAll(s.Tx, key)
		receipts.DeleteAll(s.Tx, key)
		entrants.Delete(s.Tx, key)
		k.index().Set(user, nil)
		k.refreshLive()
		k.planEnd()
	}
	return nil
}

// work leaves out the practice contest, which never closes and counts for nothing.
func work(s *course.Scope, user course.MemberID) (some, open bool) {
	for _, k := range loadAll(s) {
		if k.ID != course.Practice && (entries.Count(s.Tx, k.key(string(user))) > 0 || reservations.Count(s.Tx, k.key(string(user))) > 0) {
			some = true
			open = open || !k.Ended && !k.Withdrawn
		}
	}
	return some, open
}

func retire(s *course.Scope, user course.MemberID) error {
	for _, k := range loadAll(s) {
		if _, entered := k.entrant(user); entered {
			k.setDisqualified(user, "The work of another login of this person counts in its place.")
		}
	}
	return nil
}
