// Package dialoguetest fills a course with attempts, for benchmarks that need more than could be played.
package dialoguetest

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/session"
)

// Copy gives each of some students a copy of a person's first attempt at one assignment, as their
// own at another. Each copy's transcript ends with the lines that more returns.
func Copy(s *course.Scope, from, to course.ActivityID, author course.MemberID, students []course.MemberID, more func() []session.Line) {
	for _, student := range students {
		at := record.AttemptsOf(s, from, author)[0]
		at.Ref = record.Ref{Assignment: to, User: student, Number: 1, ID: s.Tx.Next("dialogue.session")}
		at.Session.Transcript = append(at.Session.Transcript, more()...)
		at.Save(s)
	}
}
