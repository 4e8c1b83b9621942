// Package marking is the marking desk: queues of sessions that wait for staff, a
// reservation that keeps two markers from being handed the same one, and saved comments.
//
// A session is named by its attempt's id, which does not tell whose it is.
package marking

import (
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/store"
)

// A Queue chooses among the sessions of an assignment that are handed in and
// have no score from staff, or have an open appeal.
type Queue struct {
	Assignment course.ActivityID
	Section    string // empty for all whom the caller covers
	// Flagged and Appealed each leave out the sessions that are not.
	Flagged, Appealed bool
}

// sessions returns the queue in the order of the ids, so that a marker can go on after any one of them.
func (q Queue) sessions(by course.Staff) ([]record.Waiting, error) {
	as, err := record.Named(by.Scope, by.FindActivity, q.Assignment)
	if err != nil {
		return nil, err
	}
	included, err := inSection(by, q.Section)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(as.Waiting(by.Scope), func(w record.Waiting) bool {
		return q.Flagged && !w.Flagged || q.Appealed && !w.Appealed || !included(w.User)
	}), nil
}

// inSection returns a test for those whom staff cover and who are in a section, if one is named.
func inSection(by course.Staff, section string) (func(course.MemberID) bool, error) {
	if by.IsTeacher() && section == "" {
		return by.Covers, nil
	}
	class, _, err := by.ClassIn(section)
	people := course.ByID(class)
	return func(id course.MemberID) bool {
		_, ok := people[id]
		return ok
	}, err
}

// A Backlog counts the sessions of one assignment that wait for staff.
type Backlog struct {
	Assignment                 course.Activity
	Waiting, Flagged, Appealed int
	AwaitsRelease              bool // students see its grades only when a teacher releases them
}

// Backlogs counts the queues of each assignment that has opened, newest first. It keeps to a section, if one is named.
func Backlogs(by course.Staff, section string) (all []Backlog, err error) {
	included, err := inSection(by, section)
	if err != nil {
		return nil, err
	}
	for _, as := range slices.Backward(record.Assignments(by.Scope)) {
		if as.Withdrawn || as.Opens.After(by.Now) {
			continue
		}
		b := Backlog{Assignment: as.Activity, AwaitsRelease: as.Release == record.OnReview}
		for _, w := range as.Waiting(by.Scope) {
			if included(w.User) {
				b.add(w)
			}
		}
		all = append(all, b)
	}
	return all, nil
}

func (b *Backlog) add(w record.Waiting) {
	b.Waiting++
	if w.Flagged {
		b.Flagged++
	}
	if w.Appealed {
		b.Appealed++
	}
}

// ReservedFor is how long a marker keeps a session, unless they take another or stop.
const ReservedFor = 20 * time.Minute

// A reservation is the one session that a marker holds.
type reservation struct {
	Marker  course.MemberID `json:"marker"`
	Session int64           `json:"session"`
	Until   time.Time       `json:"until"`
}

var reservations = store.NewTable[reservation]("dialogue.marking.reservation")

// heldByOthers returns the other markers, by the sessions that they hold.
func heldByOthers(by course.Staff) map[int64]course.MemberID {
	held := map[int64]course.MemberID{}
	for _, r := range reservations.All(by.Tx, by.Key()) {
		if r.Marker != by.ID && r.Until.After(by.Now) {
			held[r.Session] = r.Marker
		}
	}
	return held
}

// Next is what a queue has for a marker.
type Next struct {
	Session int64 // 0 if there is none
	Left    int   // all that are in the queue, with those that others hold
}

// Reserve gives up the caller's session, and hands them the next after that id which no other
// marker holds. At the queue's end it goes on from the start, but never hands back that same one.
func Reserve(by course.Staff, q Queue, after int64) (Next, error) {
	queue, err := q.sessions(by)
	if err != nil {
		return Next{}, err
	}
	Stop(by)
	next, held := Next{Left: len(queue)}, heldByOthers(by)
	free := slices.DeleteFunc(queue, func(w record.Waiting) bool { return held[w.ID] != "" || w.ID == after })
	if len(free) > 0 {
		next.Session = free[max(0, slices.IndexFunc(free, func(w record.Waiting) bool { return w.ID > after }))].ID
		reservations.Put(by.Tx, by.Key(string(by.ID)), reservation{by.ID, next.Session, by.Now.Add(ReservedFor)})
	}
	return next, nil
}

// Stop gives up the caller's session, if they hold one.
func Stop(by course.Staff) { reservations.Delete(by.Tx, by.Key(string(by.ID))) }
