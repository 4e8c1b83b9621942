package contest

import (
	"time"

	"github.com/agon-chat/agon/bot/internal/course"
	"github.com/agon-chat/agon/bot/internal/job"
	"github.com/agon-chat/agon/bot/internal/view"
)

const (
	freezeJob job.Kind[course.ActivityID] = "contest.freeze"
	endJob    job.Kind[course.ActivityID] = "contest.end"
)

func (k *contest) timer(kind job.Kind[course.ActivityID]) job.Lane {
	return k.s.Timer(string(kind), string(k.ID))
}

func (kind) Open(s *course.Scope, a course.Activity) error {
	k := load(s, a)
	if k.secret() && !k.Fixed {
		if err := k.commit(); err != nil {
			return err
		}
	}
	k.Fixed = true
	k.save()
	if !a.Terms().Closed(s.Now) {
		s.Post(k.card(a.Terms()))
	}
	return nil
}

// sealed reports whether a contest has given away what would make a later
// entry unfair: its salt, or the entrants' programs.
func (k *contest) sealed() bool { return k.Ended && (k.secret() || k.Programs == publicPrograms) }

func (kind) Changed(s *course.Scope, a course.Activity) error {
	k := load(s, a)
	if last := s.LastClose(a); k.Ended && (last.IsZero() || last.After(s.Now)) {
		if k.sealed() {
			what := "programs are public"
			if k.secret() {
				what = "worlds are revealed"
			}
			return view.Refuse("*%s* is over and its %s, so nobody can have more time. For another round, set up a new contest.", k.Title, what).At("closes")
		}
		k.Ended = false
	}
	k.moveCutoff(k.dueCutoff())
	k.save()
	k.planEnd()
	k.planPosts()
	return nil
}

// dueCutoff returns when the boards should stop. It never reaches back over
// entries that they have already shown, as closing early otherwise would.
func (k *contest) dueCutoff() time.Time {
	if k.Ended || k.Freeze == 0 || k.Closes.IsZero() {
		return time.Time{}
	}
	earliest := k.s.Now
	if k.frozen() {
		earliest = k.Cutoff
	}
	if due := k.Closes.Add(-k.Freeze); due.After(earliest) {
		return due
	}
	return earliest
}

func (k *contest) moveCutoff(to time.Time) {
	from, wasFrozen := k.Cutoff, k.frozen()
	if to.Equal(from) {
		return
	}
	k.Cutoff = to
	if from.IsZero() || !to.IsZero() && to.Before(from) {
		from = to
	}
	k.restate(from)
	job.Cancel(k.s.Tx, k.timer(freezeJob))
	if !to.IsZero() && (!wasFrozen || !k.frozen()) {
		freezeJob.Schedule(k.s.Tx, k.timer(freezeJob), to, k.ID)
	}
}

func announceFreeze(s *course.Scope, id course.ActivityID) error {
	k := loadID(s, id)
	k.refreshLive()
	if k.running() && !k.Terms().Closed(s.Now) {
		m := view.Say("The board of *%s* is frozen. Entries still count until %s, and the final standings will show them.", k.Title, s.Date(k.Closes))
		s.Post(m.Button("Board", "board "+string(k.ID)))
	}
	return nil
}

// running reports whether a contest is between its opening and its final standings.
func (k *contest) running() bool { return k.Opened && !k.Withdrawn && !k.Ended }

func (k *contest) planEnd() {
	job.Cancel(k.s.Tx, k.timer(endJob))
	if last := k.s.LastClose(k.Activity); k.running() && !last.IsZero() {
		endJob.Schedule(k.s.Tx, k.timer(endJob), last.Add(course.Grace), k.ID)
	}
}

// end makes the standings final and reveals the salt, unless an entry is still
// to be scored. The last of those sets the timer again.
func end(s *course.Scope, id course.ActivityID) error {
	k := loadID(s, id)
	if _, waiting := places.First(s.Tx, k.key()); waiting {
		return nil
	}
	k.Ended = true
	k.moveCutoff(time.Time{})
	k.save()
	k.planPosts()
	finalJob.Add(s.Tx, s.Lane(job.Compute, string(finalJob), string(id)), id)
	return nil
}
