package lms

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/lti"
	"github.com/agon-chat/agon/store"
)

// A grade is what a cell of the LMS's gradebook is to hold.
type grade struct {
	Percent float64 `json:"percent,omitempty"`
	// Blank is for someone who is excused, or whose grade has been taken back.
	Blank   bool `json:"blank,omitempty"`
	Excused bool `json:"excused,omitempty"`
}

func (g grade) String() string {
	switch {
	case g.Excused:
		return "excused"
	case g.Blank:
		return "no grade"
	}
	return strconv.FormatFloat(math.Round(g.Percent*100)/100, 'f', -1, 64) + "%"
}

// A mark is one student's grade for one activity, on its way to one LMS course.
type mark struct {
	Activity course.ActivityID `json:"activity"`
	User     string            `json:"lms_user"`
	Want     grade             `json:"grade"`
	State    state             `json:"state"`
	// Ours are the percentages that Agon may have put in the LMS: the last that arrived, and those tried since.
	// Any other that is found there is a teacher's.
	Ours []float64 `json:"sent,omitempty"`
	// At is the timestamp of the last try.
	At time.Time `json:"at,omitzero"`

	Failures  int      `json:"failures,omitempty"`
	Why       string   `json:"why,omitempty"`    // the LMS refused it
	Theirs    *float64 `json:"theirs,omitempty"` // a teacher's mark that is in its way
	Overwrite bool     `json:"overwrite,omitempty"`
}

type state string

const (
	isWaiting state = "waiting"
	isSent    state = "sent"
	isRefused state = "refused"
)

// All three tables are keyed by tie, activity and user. The last two index the first by state.
var (
	marks   = store.NewTable[mark]("lms.mark")
	waiting = store.NewTable[bool]("lms.mark.waiting")
	refused = store.NewTable[bool]("lms.mark.refused")
)

func (t tie) markKey(m mark) store.Key { return t.key().Str(string(m.Activity), m.User) }

func (t tie) saveMark(s *course.Scope, m mark) {
	key := t.markKey(m)
	marks.Put(s.Tx, key, m)
	waiting.Delete(s.Tx, key)
	refused.Delete(s.Tx, key)
	switch m.State {
	case isWaiting:
		waiting.Put(s.Tx, key, true)
	case isRefused:
		refused.Put(s.Tx, key, true)
	case isSent:
	}
}

func (m mark) retried() mark {
	m.State, m.Failures, m.Why, m.Theirs = isWaiting, 0, "", nil
	return m
}

// changed holds, by tie and activity, those whose grades have yet to be compared with their marks.
var changed = store.NewTable[change]("lms.changed")

type change struct {
	Activity course.ActivityID `json:"activity"`
	// Count tells a comparison that there was another change while it ran.
	Count int `json:"count"`
}

// GradesChanged has an activity's released grades compared with what the course's LMSs have.
func GradesChanged(s *course.Scope, n course.GradesChanged) {
	for _, t := range ties.All(s.Tx, s.Key()) {
		t.compareLater(s, n.Activity)
	}
}

func (t tie) compareAll(s *course.Scope) {
	for _, a := range s.Activities() {
		t.compareLater(s, a.ID)
	}
}

func (t tie) takesGrades() bool { return slices.Contains(t.Endpoints.Scopes, lti.ScopeScores) }

func (t tie) compareLater(s *course.Scope, id course.ActivityID) {
	if !t.takesGrades() {
		return
	}
	key := t.key().Str(string(id))
	before, _ := changed.Get(s.Tx, key)
	changed.Put(s.Tx, key, change{id, before.Count + 1})
	if !job.Pending(s.Tx, t.sendLane(s)) {
		sendJob.Schedule(s.Tx, t.sendLane(s), s.Now.Add(batchEvery), t.ID)
	}
}

// compare makes a mark wait for each released grade that has changed. It reads outside the
// transaction that writes, so that a large class does not hold up anyone's turn.
func (l LMS) compare(ctx context.Context, r *job.Run, t tie) error {
	var (
		seen  []change
		stale []mark
	)
	err := course.View(ctx, r, func(s *course.Scope) error {
		seen, stale = changed.All(s.Tx, t.key()), nil
		for _, c := range seen {
			stale = append(stale, l.staleMarks(s, t, c.Activity)...)
		}
		return nil
	})
	if err != nil || len(seen) == 0 {
		return err
	}
	return course.Update(ctx, r, func(s *course.Scope) error {
		for _, m := range stale {
			if learners.Has(s.Tx, t.key().Str(m.User)) { // or they were erased in the meantime
				t.saveMark(s, m.retried())
			}
		}
		for _, c := range seen {
			key := t.key().Str(string(c.Activity))
			if now, _ := changed.Get(s.Tx, key); now == c {
				changed.Delete(s.Tx, key)
			}
		}
		return nil
	})
}

// staleMarks returns the marks of an activity that differ from the released grades, with those grades.
func (l LMS) staleMarks(s *course.Scope, t tie, id course.ActivityID) (stale []mark) {
	a, ok := s.Activity(id)
	if !ok || a.Withdrawn || id == course.Practice {
		return nil
	}
	released := l.kinds.Released(s, a).Grades
	for _, row := range s.Students() {
		if !learners.Has(s.Tx, t.key().Str(row.LMSUser)) {
			continue
		}
		m, marked := marks.Get(s.Tx, t.key().Str(string(id), row.LMSUser))
		g, graded := released[cmp.Or(row.User, course.RowID(row.Key))]
		want := grade{Percent: g.Score}
		if !graded || g.Excused {
			want = grade{Blank: true, Excused: g.Excused}
		}
		if marked && m.Want != want || !marked && graded {
			m.Activity, m.User, m.Want = id, row.LMSUser, want
			stale = append(stale, m)
		}
	}
	return stale
}
