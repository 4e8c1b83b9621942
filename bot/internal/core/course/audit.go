package course

import (
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/store"
)

// An AuditEntry records one thing that staff did.
type AuditEntry struct {
	At      time.Time   `json:"at"`
	By      chat.UserID `json:"by"`
	Command string      `json:"command"`
	About   chat.UserID `json:"about,omitempty"` // whom it concerned
	Detail  string      `json:"detail,omitempty"`
}

// Erased stands in the audit record for a person whose data was deleted.
const Erased chat.UserID = "(erased)"

var audit = store.NewTable[AuditEntry]("course.audit")

// Record adds to the audit record.
func (s *Scope) Record(e AuditEntry) {
	e.At = s.Now
	audit.Put(s.Tx, s.Key().Int(s.Tx.Next("course.audit")), e)
}

// AuditRecord returns the audit record, oldest first.
func (s *Scope) AuditRecord() []AuditEntry { return audit.All(s.Tx, s.Key()) }

// scrubAudit keeps that something was done, but not to or by whom.
func (s *Scope) scrubAudit(user chat.UserID) {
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
