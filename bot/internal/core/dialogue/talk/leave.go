package talk

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// A Status is how the caller's dialogues stand, in all their courses.
type Status struct {
	// Current is the live session or, failing that, the one begun last. It is nil if none is under way.
	Current *report.Session
	Others  []report.Session
	// Last is how their last session in this course ended. It is set only if none is under way.
	Last *report.Result
}

// StatusOf returns the caller's Status.
func StatusOf(by course.Visitor) (st Status) {
	sessions := describe(by.Scope, activeSessions(by, 0))
	if len(sessions) == 0 {
		if at, ok := report.Newest(by.Scope, by.ID); ok && !at.UnderWay() {
			st.Last = new(report.ResultOf(by.Scope, record.Find(by.Scope, at.Assignment), at))
		}
		return st
	}
	i := slices.IndexFunc(sessions, func(s report.Session) bool { return s.Live })
	if i < 0 {
		i = len(sessions) - 1
	}
	st.Current = new(sessions[i])
	st.Others = slices.Delete(sessions, i, i+1)
	return st
}

// Leave pauses the caller's live dialogue.
func (d Dialogues) Leave(by course.Visitor) (report.Session, error) {
	active, ok := live(activeSessions(by, 0))
	if !ok {
		return report.Session{}, refusal.Conflict("You have no live dialogue to leave.").Because(ErrEnded)
	}
	s, at := load(by.Scope, active)
	pause(at, by.At)
	d.advance(s, at)
	return report.SessionOf(s, at), nil
}

// An Abandonment is what giving up a session would cost.
type Abandonment struct {
	report.Session
	UsesAttempt  bool
	AttemptsLeft int // afterwards
}

// PlanAbandon says what it would cost to give up the session with that id or, with 0, the caller's live or only one.
func PlanAbandon(by course.Visitor, id int64) (Abandonment, error) {
	s, at, err := toAbandon(by, id)
	if err != nil {
		return Abandonment{}, err
	}
	terms := s.Terms(record.Find(s, at.Assignment).Activity, at.User)
	return Abandonment{report.SessionOf(s, at), at.Session.Turns > 0 && !at.Preview(), max(0, terms.Attempts-at.Number)}, nil
}

func toAbandon(by course.Visitor, id int64) (*course.Scope, *record.Attempt, error) {
	sessions := activeSessions(by, id)
	if active, ok := live(sessions); ok {
		sessions = []record.ActiveSession{active}
	}
	active, err := only(by.Scope, sessions, id != 0)
	if err != nil {
		return nil, nil, err
	}
	s, at := load(by.Scope, active)
	return s, at, nil
}

// Abandon gives up a session, ungraded. The id is as for [PlanAbandon].
func (d Dialogues) Abandon(by course.Visitor, id int64) (report.Result, error) {
	s, at, err := toAbandon(by, id)
	if err != nil {
		return report.Result{}, err
	}
	if abandoned := at.Session.Abandon(by.At); !abandoned {
		return report.Result{}, refusal.Conflict("*%s* has already reached its end, and is being wrapped up.", at.Title).Because(ErrEnded)
	}
	at.Trouble = record.Trouble{}
	d.advance(s, at)
	if at.Link.Conversation != "" {
		tell(s, at, Abandoned)
	}
	return report.ResultOf(s, record.Find(s, at.Assignment), at), nil
}
