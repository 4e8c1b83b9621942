// Package gradebook ties the people in a chat to the school's roster, and
// hands their grades back in the school's own file.
//
// The roster's rows and links are package course's, since every export reads
// them. This package fills them from an upload, keeps the file itself, and
// keeps the claims that people make to a row. Package sheet reads and writes
// the files, always outside a transaction.
package gradebook

import (
	"sync"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/feature"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// A Gradebook has the use cases that read a roster's file or change who is linked to a row.
type Gradebook struct {
	// JoinRow is account.Accounts.JoinRow.
	JoinRow func(*course.Scope, course.MemberID, course.StudentKey) error

	kinds activity.Kinds
	// fileLock is held while a roster file is worked on. The largest takes a good
	// part of a small machine's memory, so there is room for only one.
	fileLock *sync.Mutex
}

// New makes a Gradebook for the grades of those kinds of activity.
func New(kinds activity.Kinds) Gradebook { return Gradebook{kinds: kinds, fileLock: new(sync.Mutex)} }

// Feature returns the roster's jobs, and the handling of what it stores about a person.
func (g Gradebook) Feature() feature.Feature {
	return feature.Feature{
		Name:  "roster",
		Jobs:  []job.Handler{course.Step(noticeJob, notifyOfNewClaims), scrubJob.Handle(job.Worker[struct{}]{Run: g.scrub})},
		Data:  dataOf,
		Erase: erase,
		Check: check,
	}
}

// The causes of this package's refusals. See also [RowTaken].
const (
	ErrNoCourse   refusal.Cause = "not in a course"
	ErrNoRoster   refusal.Cause = "the course has no roster"
	ErrBadClaim   refusal.Cause = "the claim is empty or too long"
	ErrNoClaim    refusal.Cause = "the person claims no row"
	ErrNoRow      refusal.Cause = "no such row"
	ErrUnreadable refusal.Cause = "the roster's file cannot be read"
)
