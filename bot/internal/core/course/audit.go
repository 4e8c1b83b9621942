package course

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/agon-chat/agon/store"
)

// An AuditEntry records one thing that staff did.
type AuditEntry struct {
	At      time.Time `json:"at"`
	By      MemberID  `json:"by"`
	Command string    `json:"command"`
	About   MemberID  `json:"about,omitempty"` // whom it concerned
	Detail  string    `json:"detail,omitempty"`
}

// Erased stands in the audit record for a person whose data was deleted.
const Erased MemberID = "(erased)"

var audit = store.NewTable[AuditEntry]("course.audit")

// RecordAs adds to the audit record what someone did who is not the course's staff, such as adding a venue.
func (s *Scope) RecordAs(by MemberID, action string) { s.record(AuditEntry{By: by, Command: action}) }

// record adds to the audit record, and returns the entry's key.
func (s *Scope) record(e AuditEntry) store.Key {
	e.At = s.Now
	key := s.Key().Int(s.Tx.Next("course.audit"))
	audit.Put(s.Tx, key, e)
	return key
}

// Concerns says in the audit record whom the action is about, unless that has been said.
func (st Staff) Concerns(user MemberID) {
	if user != "" {
		st.amendEntry(func(e *AuditEntry) { e.About = cmp.Or(e.About, user) })
	}
}

// Audit adds to what the audit record says of the action.
func (st Staff) Audit(format string, values ...any) {
	st.amendEntry(func(e *AuditEntry) { e.Detail = strings.TrimSpace(e.Detail + " " + fmt.Sprintf(format, values...)) })
}

func (st Staff) amendEntry(amend func(*AuditEntry)) {
	if st.entry == "" {
		return
	}
	e, _ := audit.Get(st.Tx, st.entry)
	amend(&e)
	audit.Put(st.Tx, st.entry, e)
}

// AuditRecord returns the audit record, oldest first.
func (s *Scope) AuditRecord() []AuditEntry { return audit.All(s.Tx, s.Key()) }

// AuditPage returns at most n entries, newest first, after skipping some, and how many there are in all.
func (s *Scope) AuditPage(skip, n int) (entries []AuditEntry, total int) {
	return audit.PageFromEnd(s.Tx, s.Key(), skip, n), audit.Count(s.Tx, s.Key())
}

// scrubAudit keeps that something was done, but not to or by whom.
func (s *Scope) scrubAudit(user MemberID) {
	for key, e := range audit.Scan(s.Tx, s.Key()) {
		scrubbed := e
		if e.About == user {
			scrubbed.About, scrubbed.Detail = Erased, ""
		}
		if e.By == user {
			scrubbed.By = Erased
		}
		if scrubbed != e {
			audit.Put(s.Tx, key, scrubbed)
		}
	}
}
