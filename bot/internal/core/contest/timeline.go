package contest

import (
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

const (
	freezeJob job.Kind[course.ActivityID] = "contest.freeze"
	endJob    job.Kind[course.ActivityID] = "contest.end"
)

func (k *contest) timer(of job.Kind[course.ActivityID]) job.Lane {
	return k.s.Timer(string(of), string(k.ID))
}

func (kind) Open(s *course.Scope, a course.Activity) error {
	k := load(s, a)
	// One that is over already, as in last term's course file, waits for new
	// dates: starting it would reveal it, and fix its dates for good.
	if k.over() {
		return nil
	}
	if err := k.start(); err != nil {
		return err
	}
	if !a.Terms().Closed(s.Now) {
		send.Post(s, k.card(a.Terms()))
	}
	return nil
}

// start fixes a contest's worlds, unless that is done.
func (k *contest) start() error {
	if k.Started {
		return nil
	}
	if k.secret() {
		if err := k.commit(); err != nil {
			return err
		}
	}
	k.Started = true
	k.save()
	k.planEnd()
	return nil
}

// over reports whether a contest has closed for everyone.
func (k *contest) over() bool { return course.Terms{Closes: k.s.LastClose(k.Activity)}.Closed(k.s.Now) }

// sealed reports whether a contest has given away what would make a later
// entry unfair: its salt, or the entrants' programs.
func (k *contest) sealed() bool { return k.Ended && (k.secret() || k.Programs == publicPrograms) }

func (kd kind) Changed(s *course.Scope, a course.Activity) error {
	if a.Opened && !a.Withdrawn && !load(s, a).Started {
		if err := kd.Open(s, a); err != nil {
			return err
		}
	}
	k := load(s, a)
	if k.Ended && !k.over() {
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

// dueCutoff returns when the boards should stop. A change of dates neither
// hides entries that have been shown, as closing early otherwise would, nor
// lets a few through while the freeze goes on.
func (k *contest) dueCutoff() time.Time {
	switch due := k.Closes.Add(-k.Freeze); {
	case k.Ended || k.Freeze == 0 || k.Closes.IsZero():
		return time.Time{}
	case due.After(k.s.Now):
		return due
	case k.frozen():
		return k.Cutoff
	}
	return k.s.Now
}

func (k *contest) moveCutoff(to time.Time) {
	from := k.Cutoff
	if to.Equal(from) {
		return
	}
	k.Cutoff = to
	if from.IsZero() || !to.IsZero() && to.Before(from) {
		from = to
	}
	k.restate(from)
	job.Cancel(k.s.Tx, k.timer(freezeJob))
	if !to.IsZero() {
		freezeJob.Schedule(k.s.Tx, k.timer(freezeJob), to, k.ID)
	}
}

func announceFreeze(s *course.Scope, id course.ActivityID) error {
	k := loadID(s, id)
	k.refreshLive()
	if k.running() && !k.Terms().Closed(s.Now) {
		m := view.Say("The board of *%s* is frozen. Entries still count until %s, and the final standings will show them.", k.Title, s.Date(k.Closes))
		send.Post(s, m.Button("Board", "board "+string(k.ID)))
	}
	return nil
}

// running reports whether a contest is between its opening and its final standings.
func (k *contest) running() bool { return k.Opened && k.Started && !k.Withdrawn && !k.Ended }

func (k *contest) planEnd() {
	job.Cancel(k.s.Tx, k.timer(endJob))
	due := k.s.LastClose(k.Activity)
	if !k.Terms().Closed(k.s.Now) { // live boards must learn of the close, even if an extension outlasts it
		due = k.Closes
	}
	if k.running() && !due.IsZero() {
		endJob.Schedule(k.s.Tx, k.timer(endJob), due.Add(course.Grace), k.ID)
	}
}

// end makes the standings final and reveals the salt, unless an extension
// runs on or an entry is still to be scored. The last entry sets the timer again.
func end(s *course.Scope, id course.ActivityID) error {
	k := loadID(s, id)
	if s.Now.Before(s.LastClose(k.Activity).Add(course.Grace)) {
		k.refreshLive()
		k.planEnd()
		return nil
	}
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
