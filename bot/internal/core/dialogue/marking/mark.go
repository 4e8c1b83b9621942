package marking

import (
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// A Session is an attempt as a marker has it before them.
type Session struct {
	report.Dossier
	HeldBy string // the name of another marker who has reserved it, if one has
}

// Open returns one of an assignment's sessions. It reserves nothing, and its refusals name no student.
func Open(by course.Staff, id course.ActivityID, session int64) (Session, error) {
	as, err := record.Named(by.Scope, by.FindActivity, id)
	if err != nil {
		return Session{}, err
	}
	ref, ok := as.RefByID(by.Scope, session)
	if !ok || !by.Covers(ref.User) {
		return Session{}, refusal.NotFound("*%s* has no such session for you to mark.", as.Title)
	}
	d, err := report.ForStaff(by, report.AttemptInput{Assignment: as.ID, User: ref.User, Attempt: ref.Number})
	if err == nil && !d.Played {
		err = refusal.Conflict("That session has not been handed in, so it cannot be marked.")
	}
	return Session{d, by.Person(heldByOthers(by)[session]).Name}, err
}

// A MarkInput is what a marker decided about a session.
type MarkInput struct {
	Assignment course.ActivityID
	Session    int64
	Score      grade.Score
	Comment    string // for the student
	Seen       string // the Stamp of the Session that the marker read
}

// Mark confirms a session's grade if the marker changed nothing and wrote nothing, and otherwise records their score.
func Mark(by course.Staff, in MarkInput) error {
	s, err := Open(by, in.Assignment, in.Session)
	if err != nil {
		return err
	}
	if in.Seen != s.Stamp {
		return refusal.Conflict("This session changed after you opened it, so nothing was recorded. " +
			"Your marks are still here: read its history, and send them again if they stand.").Because(grade.StaleError{Attempt: s.Ref})
	}
	attempt := report.AttemptInput{Assignment: in.Assignment, User: s.User, Attempt: s.Number}
	comment, appealed := strings.TrimSpace(in.Comment), !s.Appealed.IsZero()
	switch unchanged := s.stands(in.Score); {
	case appealed && comment == "":
		return refusal.Invalid("Write the student an answer to their appeal.").At("reason")
	case unchanged && comment == "":
		_, err := grade.Confirm(by, attempt, in.Seen)
		return err
	case unchanged && !s.ByRows: // staff's own score stands, whatever the rows add up to
		in.Score = grade.Score{Percent: s.Earned.Score, Excused: s.Earned.Excused}
	case comment == "" && len(in.Score.Rows) == 0:
		return refusal.Invalid("Tell the student why they get this score.").At("reason")
	}
	_, err = grade.Override(by, grade.OverrideInput{AttemptInput: attempt, Score: in.Score, Reason: comment, Seen: in.Seen})
	return err
}

// stands reports whether a score is the one that the session has.
func (s Session) stands(score grade.Score) bool {
	switch {
	case s.Mark == nil:
		return false
	case score.Excused:
		return s.Earned.Excused
	case len(score.Rows) == 0:
		return !s.Earned.Excused && record.Round(score.Percent) == s.Earned.Score
	}
	for _, row := range s.Rows {
		if points, given := score.Rows[row.ID]; given && points != row.Points {
			return false
		}
	}
	return len(s.Rows) > 0
}
