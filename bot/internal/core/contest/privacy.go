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
	Team         string            `json:"team,omitempty"`
	Unranked     bool              `json:"unranked,omitempty"`
	Prompts      []Draft           `json:"prompts,omitempty"`
	Tokens       spending          `json:"tokens,omitzero"`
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
		own := k.dataOf(user)
		for _, r := range receipts.All(s.Tx, k.key(string(user))) {
			own.Receipts = append(own.Receipts, r.Receipt)
		}
		for _, d := range drafts.All(s.Tx, k.key(string(user))) {
			own.Prompts = append(own.Prompts, d.Draft)
		}
		if own.Entrant != "" || own.Receipts != nil || own.Prompts != nil {
			all = append(all, own)
		}
		if t, ok := k.teamOf(user); ok {
			shared := k.dataOf(t.ID)
			shared.Team = t.Name
			all = append(all, shared)
		}
	}
	return json.Marshal(all)
}

func (k *contest) dataOf(holder course.MemberID) ownContest {
	who, _ := k.entrant(holder)
	own := ownContest{Contest: k.ID, Entrant: who.ID, Disqualified: who.Disqualified, Unranked: who.Unranked, Tokens: k.spentBy(holder)}
	for _, e := range k.entriesOf(holder) {
		program := notation.FormatPrograms(k.submission(e).Programs())
		own.Entries = append(own.Entries, ownEntry{e.Number, e.Challenge, e.At, e.Score, e.BeatsPar, e.Agent, program})
	}
	for _, p := range reservations.All(k.s.Tx, k.key(string(holder))) {
		own.Unscored = append(own.Unscored, p.At)
	}
	return own
}

// erase keeps what belongs to the person's team: its entries, and the prompts behind them.
func erase(s *course.Scope, user course.MemberID) error {
	for _, k := range loadAll(s) {
		for _, t := range teams.All(s.Tx, k.key()) { // staff may have moved them since they wrote a prompt
			k.forgetPrompts(user, t.ID)
		}
		if t, ok := k.teamOf(user); ok {
			k.removeMember(t, user)
		}
		for _, lane := range append(k.lanes(user), k.askLane(user)) {
			job.Cancel(s.Tx, lane)
		}
		key := k.key(string(user))
		reservations.DeleteAll(s.Tx, key)
		entries.DeleteAll(s.Tx, key)
		programs.DeleteAll(s.Tx, key)
		receipts.DeleteAll(s.Tx, key)
		drafts.DeleteAll(s.Tx, key)
		prompts.DeleteAll(s.Tx, key)
		spentByHolder.Delete(s.Tx, key)
		seats.Delete(s.Tx, key)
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
		if !k.isPractice() && (k.hasBegun(user) || k.hasBegun(k.holder(user))) {
			some = true
			open = open || !k.Ended && !k.Withdrawn
		}
	}
	return some, open
}

const retiredReason = "The work of another login of this person counts in its place."

func retire(s *course.Scope, user course.MemberID) error {
	merged, _ := s.Member(user)
	for _, k := range loadAll(s) {
		k.handOverSeat(user, merged.MergedInto)
		who, entered := k.entrant(user)
		if entered {
			k.setDisqualified(user, retiredReason)
		}
		if who.Unranked {
			k.unrank(merged.MergedInto)
		}
	}
	return nil
}
