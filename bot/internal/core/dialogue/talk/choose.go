package talk

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// activeSessions returns the caller's sessions under way, in all courses of
// the space in which they asked. If id is not 0, it returns only that session.
func activeSessions(by course.Visitor, id int64) []record.ActiveSession {
	return slices.DeleteFunc(record.ActiveOf(by.Tx, by.MemberLogin()), func(active record.ActiveSession) bool {
		s, err := by.Enter(active.Course)
		if err != nil || by.MemberIn(s) != active.User {
			return true
		}
		if _, here := s.Course.VenueIn(by.Caller.Platform, by.Space); !here && !by.OnSite {
			return true
		}
		a, _ := s.Activity(active.Assignment)
		return a.Withdrawn || id != 0 && id != active.ID
	})
}

// load returns an active session's attempt, and the Scope of its course.
func load(s *course.Scope, active record.ActiveSession) (*course.Scope, *record.Attempt) {
	c, _ := course.Get(s.Tx, active.Course)
	at, _ := record.Get(s.In(c), active.Ref)
	return s.In(c), at
}

func describe(s *course.Scope, sessions []record.ActiveSession) (described []report.Session) {
	for _, active := range sessions {
		described = append(described, report.SessionOf(load(s, active)))
	}
	return described
}

// An AmbiguousError is the cause of a refusal of a request that could mean several sessions.
type AmbiguousError struct{ Sessions []report.Session }

func (AmbiguousError) Error() string { return "several sessions could be meant" }

// The causes of refusals about the caller's sessions.
const (
	ErrEnded   refusal.Cause = "the session is not under way"
	ErrNone    refusal.Cause = "no session is under way"
	ErrNoneAt  refusal.Cause = "no session of that assignment is under way"
	ErrTooLate refusal.Cause = "the session's closing date has passed"
)

// only returns the only one of some sessions, or refuses. Named says that the caller named a session.
func only(s *course.Scope, sessions []record.ActiveSession, named bool) (record.ActiveSession, error) {
	switch {
	case len(sessions) == 1:
		return sessions[0], nil
	case len(sessions) > 1:
		return record.ActiveSession{}, refusal.Invalid("You have several dialogues under way. Say which you mean.").Because(AmbiguousError{describe(s, sessions)})
	case named:
		return record.ActiveSession{}, refusal.Conflict("That dialogue has ended.").Because(ErrEnded)
	}
	return record.ActiveSession{}, refusal.NotFound("You have no dialogue under way.").Because(ErrNone)
}

// live returns the one of some sessions that is live, if any is.
func live(sessions []record.ActiveSession) (record.ActiveSession, bool) {
	if i := slices.IndexFunc(sessions, func(active record.ActiveSession) bool { return active.Live }); i >= 0 {
		return sessions[i], true
	}
	return record.ActiveSession{}, false
}
