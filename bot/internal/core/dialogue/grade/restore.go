package grade

import (
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// timeToReturn is added to the time that a student lost, since they have to notice the message first.
const timeToReturn = 24 * time.Hour

// CutShort is a student whose latest attempt the close ended after long waits for the bot.
type CutShort struct {
	course.Person
	Waited time.Duration
}

// A RestoredNotice tells a student that they have their attempt back, and until when.
type RestoredNotice struct {
	report.Session
	Closes time.Time
}

// ErrNobodyOwed is the cause of a refusal to restore time when nobody is owed any.
const ErrNobodyOwed refusal.Cause = "nobody is owed time"

// Restore gives those whom a close cut short a later date, and back the attempt that they used. It returns how many they are.
func (g Grader) Restore(by course.Teacher, id course.ActivityID) (int, error) {
	as, err := record.Named(by.Scope, by.FindActivity, id)
	if err != nil {
		return 0, err
	}
	var owed record.Attempts
	for theirs := range record.ByPerson(by.Scope, id) {
		latest, _ := theirs.Latest()
		if _, ok := latest.CutShort(); ok {
			owed = append(owed, latest)
		}
	}
	if len(owed) == 0 || by.Course.Archived {
		return 0, refusal.Conflict("Nobody in `%s` is still owed time.", id).Because(ErrNobodyOwed)
	}
	for _, at := range owed {
		waited, _ := at.CutShort()
		e := by.Extension(id, course.Extension{User: at.User})
		if closes := by.Now.Add(waited + timeToReturn).Truncate(time.Minute).Add(time.Minute); closes.After(e.Closes) {
			e.Closes = closes
		}
		if at.Played() {
			e.Attempts = by.Terms(as.Activity, at.User).Attempts - as.Attempts + 1
		}
		by.SaveExtension(id, e)
		at.Restored = true
		at.Save(by.Scope)
		by.Notify(RestoredNotice{report.SessionOf(by.Scope, at), e.Closes})
	}
	return len(owed), g.Extended(by.Scope, as.Activity)
}
