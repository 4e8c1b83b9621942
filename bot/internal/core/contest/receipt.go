package contest

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/store"
)

// A Status says how far a submission has got.
type Status string

// The statuses.
const (
	Pending Status = "pending"
	Scored  Status = "scored"
	Refused Status = "refused" // it used no entry
)

// A Receipt is what became of one submission.
type Receipt struct {
	// ID is opaque, and says nothing of other submissions.
	ID        string       `json:"id"`
	Challenge challenge.ID `json:"challenge,omitempty"` // as it was named, or All
	At        time.Time    `json:"at"`
	Status    Status       `json:"status"`
	// Entries has one line for each challenge entered or, once it is refused, for each that it was sent to.
	Entries []ReceiptEntry `json:"entries"`
	Reason  string         `json:"reason,omitempty"` // why it was refused
}

// A ReceiptEntry is a submission's part in one challenge.
type ReceiptEntry struct {
	Challenge challenge.ID    `json:"challenge"`
	Score     challenge.Score `json:"score,omitzero"`   // once it is scored
	Repeat    bool            `json:"repeat,omitempty"` // the program had been entered before, and used no entry
	// Left is how many entries the caller has left now. It is nil if there is no quota.
	Left *int `json:"-"`
}

type storedReceipt struct {
	Receipt
	// Digest tells a retry from another submission with the same idempotency key.
	Digest string `json:"digest,omitempty"`
}

var receipts = store.NewTable[storedReceipt]("contest.receipt") // by contest, sender and id

// ErrKeyReused is the cause of a refusal of an idempotency key that came before with another submission.
const ErrKeyReused refusal.Cause = "the idempotency key was used for something else"

// ReceiptOf returns what has become of one of the caller's own submissions.
func ReceiptOf(by course.Participant, contest course.ActivityID, id string) (Receipt, error) {
	k, err := find(by, Target{Contest: contest})
	if err != nil {
		return Receipt{}, err
	}
	r, ok := k.findReceipt(by.ID, id)
	if !ok {
		return Receipt{}, refusal.NotFound("You have sent nothing to *%s* with that receipt.", k.Title)
	}
	return k.withEntriesLeft(by.ID, r.Receipt), nil
}

func (k *contest) findReceipt(user course.MemberID, id string) (storedReceipt, bool) {
	for _, sender := range k.idsOf(user) {
		if r, ok := receipts.Get(k.s.Tx, k.key(string(sender), id)); ok {
			return r, true
		}
	}
	return storedReceipt{}, false
}

// idsOf returns a person's id, and then those of the other logins of their account, merged or not.
func (k *contest) idsOf(user course.MemberID) []course.MemberID {
	ids := []course.MemberID{user}
	logins := course.Account(k.s.Tx, k.s.Course.LoginOf(user))
	if len(logins) == 1 {
		return ids
	}
	for _, member := range k.s.MembersOf(logins) {
		for _, id := range k.s.AllIDs(member) {
			if id != user {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

func (k *contest) withEntriesLeft(user course.MemberID, r Receipt) Receipt {
	if k.Quota == 0 {
		return r
	}
	for i, e := range r.Entries {
		r.Entries[i].Left = new(k.entriesLeft(user, e.Challenge))
	}
	return r
}

// newReceipt returns a pending receipt with no entries. The same idempotency key gives the same id.
func newReceipt(in Submission, at time.Time) storedReceipt {
	r := storedReceipt{Receipt: Receipt{ID: randomID(), Challenge: in.Challenge, At: at, Status: Pending}}
	if in.Key != "" {
		r.ID = digest(in.Key)
		r.Digest = digest([]any{in.Challenge, in.Program.Text, in.Program.File, in.Agent})
	}
	return r
}

const idLength = 20

func randomID() string { return strings.ToLower(rand.Text()[:idLength]) }

// digest hashes plain data into something that looks like a randomID.
func digest(v any) string {
	data, _ := json.Marshal(v)
	sum := sha256.Sum256(data)
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:idLength])
}

// settleReceipt changes the receipt of an arrival. It returns where to answer, which is nowhere if the sender has been erased.
func (k *contest) settleReceipt(sent arrival, change func(*Receipt)) course.Address {
	if sent.Receipt == "" { // it was sent to a release that gave no receipts
		return sent.ReplyTo
	}
	key := k.key(string(sent.sender()), sent.Receipt)
	r, ok := receipts.Get(k.s.Tx, key)
	if !ok {
		return course.Address{}
	}
	change(&r.Receipt)
	receipts.Put(k.s.Tx, key, r)
	return sent.ReplyTo
}
