package contest

import (
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/store"
)

// An OpenedNotice tells the course that a contest has opened.
type OpenedNotice struct{ Info }

// A FrozenNotice tells the course that a contest's boards have frozen.
type FrozenNotice struct{ Info }

// An EndedNotice says that a contest's standings are final. [FinalOf] has them,
// and is too slow for the transaction that sends the notice.
type EndedNotice struct{ Contest course.ActivityID }

const (
	freezeJob job.Kind[course.ActivityID] = "contest.freeze"
	endJob    job.Kind[course.ActivityID] = "contest.end"
)

func (k *contest) timer(of job.Kind[course.ActivityID]) job.Lane {
	return k.s.Timer(string(of), string(k.ID))
}

// Open implements activity.Kind.
func (Kind) Open(s *course.Scope, a course.Activity) error {
	k := load(s, a)
	// A contest that has closed already, as in last term's course file, waits for
	// new dates: starting it would reveal it, and fix its dates for good.
	if k.closedForAll() {
		return nil
	}
	if err := k.start(); err != nil {
		return err
	}
	if !a.Terms().Closed(s.Now) {
		s.Notify(OpenedNotice{k.info()})
	}
	return nil
}

// start fixes a contest's worlds, unless that is done.
func (k *contest) start() error {
	if k.Started {
		return nil
	}
	if k.Secret() {
		if err := k.commit(); err != nil {
			return err
		}
	}
	k.Started = true
	k.save()
	k.planEnd()
	return nil
}

// closedForAll reports whether a contest has closed, and every extension has ended.
func (k *contest) closedForAll() bool {
	return course.Terms{Closes: k.s.LastClose(k.Activity)}.Closed(k.s.Now)
}

// disclosed reports whether a contest has given away what would make a later
// entry unfair: its salt, or the entrants' programs.
func (k *contest) disclosed() bool { return k.Ended && (k.Secret() || k.Programs == PublicPrograms) }

// Changed implements activity.Kind.
func (kind Kind) Changed(s *course.Scope, a course.Activity) error {
	if a.Opened && !a.Withdrawn && !load(s, a).Started {
		if err := kind.Open(s, a); err != nil {
			return err
		}
	}
	k := load(s, a)
	if k.Ended && !k.closedForAll() {
		if k.disclosed() {
			return k.refuseMoreTime()
		}
		k.Ended = false
	}
	k.moveCutoff(k.dueCutoff())
	k.save()
	k.planEnd()
	k.planPosts()
	return nil
}

func (k *contest) refuseMoreTime() error {
	r := refusal.Conflict("*%s* is over and its programs are public, so nobody can have more time.", k.Title)
	if k.Secret() {
		r = refusal.Conflict("*%s* is over and its worlds are revealed, so nobody can have more time.", k.Title)
	}
	return r.And("For another round, set up a new contest.").At(activity.ClosesKey)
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

// moveCutoff changes when the boards stop, and rebuilds them for the entries that this hides or shows.
func (k *contest) moveCutoff(to time.Time) {
	from := k.Cutoff
	if to.Equal(from) {
		return
	}
	k.Cutoff = to
	if from.IsZero() || !to.IsZero() && to.Before(from) {
		from = to
	}
	k.rebuildBoards(from)
	job.Cancel(k.s.Tx, k.timer(freezeJob))
	if !to.IsZero() {
		freezeJob.Schedule(k.s.Tx, k.timer(freezeJob), to, k.ID)
	}
}

func announceFreeze(s *course.Scope, id course.ActivityID) error {
	k := loadID(s, id)
	k.refreshLive()
	if k.running() && !k.Terms().Closed(s.Now) {
		s.Notify(FrozenNotice{k.info()})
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
	if _, waiting := reservations.First(s.Tx, k.key()); waiting {
		return nil
	}
	k.Ended = true
	k.LastCutoff = k.Cutoff
	k.moveCutoff(time.Time{})
	k.save()
	k.planPosts()
	s.NoteGrades(id)
	s.Notify(EndedNotice{id})
	return nil
}

// News waits a moment for the entries that follow, and then a good while
// before there is any more. It tells how things stand, not each step on the way.
const (
	newsDelay = 30 * time.Second
	newsGap   = 30 * time.Minute
)

// A NewsNotice tells the course what has changed at the top of a contest.
type NewsNotice struct {
	Info
	Clears []FirstClear
	Leader *Row // on the main board, if the lead has changed
}

// A FirstClear names the challenges on which one person was the first to pass every case.
type FirstClear struct {
	Name       string
	Challenges []challenge.ID
}

// announced is what the course has been told in the news so far.
type announced struct {
	Leader  string         `json:"leader,omitempty"` // an entrant's id
	Cleared []challenge.ID `json:"cleared,omitempty"`
	At      time.Time      `json:"at"`
}

var news = store.NewTable[announced]("contest.news")

const newsJob job.Kind[course.ActivityID] = "contest.news"

func (k *contest) planNews() {
	if k.isPractice() || job.Pending(k.s.Tx, k.timer(newsJob)) {
		return
	}
	last, _ := news.Get(k.s.Tx, k.key())
	newsJob.Schedule(k.s.Tx, k.timer(newsJob), later(k.s.Now.Add(newsDelay), last.At.Add(newsGap)), k.ID)
}

func tellNews(s *course.Scope, id course.ActivityID) error {
	k := loadID(s, id)
	if !k.running() {
		return nil
	}
	last, _ := news.Get(s.Tx, k.key())
	n := NewsNotice{Info: k.info()}

	var clearers []course.MemberID
	clears := map[course.MemberID][]challenge.ID{}
	for _, id := range k.Challenges {
		if slices.Contains(last.Cleared, id) {
			continue
		}
		if first, ok := k.firstClear(id); ok {
			if clears[first] == nil {
				clearers = append(clearers, first)
			}
			clears[first] = append(clears[first], id)
			last.Cleared = append(last.Cleared, id)
		}
	}
	for _, user := range clearers {
		n.Clears = append(n.Clears, FirstClear{k.name(user), clears[user]})
	}

	top := k.index().Page(k.MainBoard(), 0, 1)
	if len(top) > 0 && top[0].Rank == 1 && top[0].Score.CasesPassed > 0 && top[0].Entrant != last.Leader {
		last.Leader = top[0].Entrant
		n.Leader = new(k.row(top[0]))
	}
	if len(n.Clears) > 0 || n.Leader != nil {
		last.At = s.Now
		news.Put(s.Tx, k.key(), last)
		s.Notify(n)
	}
	return nil
}

// firstClear returns who was first, of those on the board, to pass every case of a challenge.
func (k *contest) firstClear(id challenge.ID) (course.MemberID, bool) {
	var first standings.Origin
	for r := range k.index().Rows(id) {
		if !r.Score.Passed() {
			break
		}
		for _, e := range entries.All(k.s.Tx, k.entriesKey(r.User, id)) {
			if e.Score.Passed() && (first.User == "" || e.Compare(first) < 0) {
				first = e.Origin
			}
		}
	}
	return first.User, first.User != ""
}
