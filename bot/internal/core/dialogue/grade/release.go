// Package grade is what happens to a grade once it is given: its release to
// the student, and the teacher's last word through review, appeal, override
// and regrade. No grade is ever replaced; a later one is added.
package grade

import (
	"context"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

const releaseJob job.Kind[record.Ref] = "dialogue.release"

// Announce saves an attempt that has a new score, and tells its student now
// or when the score is released. It reports whether that was now.
func Announce(s *course.Scope, as record.Assignment, at *record.Attempt, preface *view.Message, bulk bool) bool {
	at.Untold = as.Holds(s, at)
	at.Save(s)
	if at.Untold {
		plan(s, as, at.Ref)
		return false
	}
	at.Tell(s, new(view.Message).Append(preface).Append(report.Result(s, as, at)), bulk)
	return true
}

func plan(s *course.Scope, as record.Assignment, r record.Ref) {
	timer := r.Lane(s, course.Timers(s.Course.Platform), "release")
	if due, ok := as.Due(s, r.User); ok && !as.Withdrawn {
		releaseJob.Schedule(s.Tx, timer, due, r)
	} else {
		job.Cancel(s.Tx, timer)
	}
}

// Replan follows a change in when an assignment's held grades are due.
func Replan(s *course.Scope, as record.Assignment) {
	for _, r := range record.Untold(s, as.ID) {
		plan(s, as, r)
	}
}

func isOut() *view.Message { return view.Say("Your grade is out.") }

func releaseWhenDue(s *course.Scope, r record.Ref) error {
	if at, ok := record.Get(s, r); ok && at.Untold {
		Announce(s, record.Find(s, r.Assignment), at, isOut(), true)
	}
	return nil
}

// release shows the grades that there are now. A later one has not been looked over, and is held again.
func release(ctx context.Context, c *command.Call) error {
	return c.Update(ctx, func() error {
		a, err := c.ActivityArg()
		if err != nil {
			return err
		}
		as := record.Of(c.Scope, a)
		var held record.Attempts
		var flagged, unscored int
		for theirs := range record.ByPerson(c.Scope, a.ID) {
			for _, at := range theirs {
				switch {
				case at.Marked() && as.Holds(c.Scope, at):
					held = append(held, at)
					if at.Flagged() {
						flagged++
					}
				case at.HandedIn() && !at.Marked():
					unscored++
				}
			}
		}
		for _, at := range held {
			at.Released = true
			Announce(c.Scope, as, at, isOut(), true)
		}
		m := view.Say("Released %s of *%s*, and the students are being told.", view.Count(len(held), "grade", "grades"), a.Title)
		if len(held) == 0 {
			m = view.Say("*%s* has no grade that is held back.", a.Title)
		}
		if flagged > 0 {
			m.Line("Flagged among them: %d. You can still override those.", flagged)
		}
		if unscored > 0 {
			m.Line("%s no score yet.", view.Count(unscored, "session has", "sessions have"))
		}
		if as.Release != record.AtOnce && !as.Terms().Closed(c.Now) || as.Release == record.OnReview {
			m.Note("Later grades are held again. To show them as they come, use `/challenge-admin set %s release=now`.", a.ID)
		}
		return c.Reply(m.Button("Review", "admin review "+string(a.ID)))
	})
}
