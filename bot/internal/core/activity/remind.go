package activity

import (
	"encoding/json"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/store"
)

const remindJob job.Kind[course.ActivityID] = "activity.remind"

type reminder struct {
	Activity course.ActivityID `json:"activity"`
	Sent     time.Time         `json:"sent"`
}

// reminded is keyed by person and activity: nobody is reminded twice of one,
// even if its date moves.
var reminded = store.NewTable[reminder]("activity.reminded")

// planReminder sets the timer for the first deadline, the activity's own
// or an extension's, that is still to be reminded of. Done says that
// reminders due by now have just been sent.
func planReminder(s *course.Scope, a course.Activity, done bool) {
	timer := s.Timer("remind", string(a.ID))
	job.Cancel(s.Tx, timer)
	if a.Remind == 0 || a.Terms().Deadline().IsZero() || a.Withdrawn || !a.Opened {
		return
	}
	var next time.Time
	for _, terms := range s.AllTerms(a) {
		due := terms.Deadline().Add(-a.Remind)
		if terms.Deadline().After(s.Now) && (!done || due.After(s.Now)) && (next.IsZero() || due.Before(next)) {
			next = due
		}
	}
	if !next.IsZero() {
		remindJob.Schedule(s.Tx, timer, next, a.ID)
	}
}

// A ReminderNotice tells someone who is not done that an activity is due, or closes, soon.
type ReminderNotice struct {
	User     course.MemberID
	Activity course.Activity
	Terms    course.Terms // theirs
	Standing Standing
}

func (kinds Kinds) remind(s *course.Scope, id course.ActivityID) error {
	a, _ := s.Activity(id)
	for _, p := range s.SetFor(a, s.Class()) {
		key := s.Key(string(p.User), string(id))
		if p.User == "" || reminded.Has(s.Tx, key) {
			continue
		}
		terms := s.Terms(a, p.User)
		if left := terms.Deadline().Sub(s.Now); left <= 0 || left > a.Remind {
			continue
		}
		standing := kinds.Of(a).Standing(s, a, p.User)
		if standing.Done {
			continue
		}
		reminded.Put(s.Tx, key, reminder{Activity: id, Sent: s.Now})
		s.Notify(ReminderNotice{p.User, a, terms, standing})
	}
	planReminder(s, a, true)
	return nil
}

func remindersOf(s *course.Scope, user course.MemberID) (json.RawMessage, error) {
	return json.Marshal(reminded.All(s.Tx, s.Key(string(user))))
}

func eraseReminders(s *course.Scope, user course.MemberID) error {
	reminded.DeleteAll(s.Tx, s.Key(string(user)))
	return nil
}
