package lms

import (
	"cmp"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/lti"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/store"
)

// A tie says that one of an LMS's courses is this course. A course may have several, as for sections that the LMS keeps apart.
type tie struct {
	ID           int64         `json:"id"`
	Course       int64         `json:"course"`
	Registration int64         `json:"registration"`
	Deployment   string        `json:"deployment"`
	Context      string        `json:"context"` // the LMS's id for its course
	Title        string        `json:"title"`
	Endpoints    lti.Endpoints `json:"endpoints"`

	RosterRead    time.Time `json:"roster_read,omitzero"`
	RosterProblem string    `json:"roster_problem,omitempty"` // why the last read failed
	GradeProblem  string    `json:"grade_problem,omitempty"`  // why grades are waiting
	// Untold counts the grades that were not taken since teachers were last told.
	Untold int `json:"untold,omitempty"`
}

type tieRef struct {
	Course int64 `json:"course"`
	Tie    int64 `json:"tie"`
}

var (
	ties          = store.NewTable[tie]("lms.tie")
	tiesByContext = store.NewTable[tieRef]("lms.context")
)

func (t tie) key() store.Key { return store.K().Int(t.Course).Int(t.ID) }

func (t tie) contextKey() store.Key {
	return store.K().Int(t.Registration).Str(t.Deployment, t.Context)
}

// changeTie changes a tie, unless it has been undone.
func changeTie(s *course.Scope, id int64, change func(*tie)) {
	if t, ok := ties.Get(s.Tx, s.Key().Int(id)); ok {
		change(&t)
		ties.Put(s.Tx, t.key(), t)
	}
}

// A Status is how one of a course's ties stands.
type Status struct {
	ID            int64
	Title, Issuer string
	// HasRoster and HasGrades say which services the LMS offers.
	HasRoster, HasGrades        bool
	Students                    int
	RosterRead                  time.Time
	RosterProblem, GradeProblem string
	Columns                     []Progress
}

// Progress counts the grades of one activity.
type Progress struct {
	Activity      course.Activity
	Sent, Waiting int
	Refused       []Refusal
}

// A Refusal is a grade that is not in the LMS, and that Agon no longer tries to send.
type Refusal struct {
	Name  string
	Grade string
	// Theirs is set if a teacher gave another mark in the LMS. Otherwise Why is the LMS's answer.
	Theirs, Why string
}

// Statuses returns how each of a course's ties stands.
func Statuses(by course.Teacher) (list []Status) {
	for _, t := range ties.All(by.Tx, by.Key()) {
		reg, _ := RegistrationByID(by.Tx, t.Registration)
		status := Status{
			ID: t.ID, Title: t.Title, Issuer: reg.Issuer, HasRoster: t.Endpoints.Roster != "", HasGrades: t.takesGrades(),
			Students: learners.Count(by.Tx, t.key()), RosterRead: t.RosterRead, RosterProblem: t.RosterProblem, GradeProblem: t.GradeProblem,
		}
		for _, a := range by.Activities() {
			if p := progress(by.Scope, t, a); p.Sent+p.Waiting+len(p.Refused) > 0 {
				status.Columns = append(status.Columns, p)
			}
		}
		list = append(list, status)
	}
	return list
}

// progress counts keys, and reads only the refused marks, since the class page shows it for every activity.
func progress(s *course.Scope, t tie, a course.Activity) Progress {
	prefix := t.key().Str(string(a.ID))
	p := Progress{Activity: a, Waiting: waiting.Count(s.Tx, prefix)}
	var names map[string]string
	for key := range refused.Scan(s.Tx, prefix) {
		if names == nil {
			names = map[string]string{}
			for _, row := range s.Students() {
				names[row.LMSUser] = row.Name
			}
		}
		m, _ := marks.Get(s.Tx, key)
		r := Refusal{Name: cmp.Or(names[m.User], m.User), Grade: m.Want.String(), Why: m.Why}
		if m.Theirs != nil {
			r.Theirs = grade{Percent: *m.Theirs}.String()
		}
		p.Refused = append(p.Refused, r)
	}
	p.Sent = marks.Count(s.Tx, prefix) - p.Waiting - len(p.Refused)
	return p
}

func findTie(by course.Teacher, id int64) (tie, error) {
	t, ok := ties.Get(by.Tx, by.Key().Int(id))
	if !ok {
		return t, refusal.NotFound("This course is not tied to that LMS course.")
	}
	by.Audit("%s", t.Title)
	return t, nil
}

// Refresh reads the roster now, and tries the refused grades again. With
// overwrite, Agon's grades also replace those that teachers have changed in the LMS.
func Refresh(by course.Teacher, id int64, overwrite bool) error {
	t, err := findTie(by, id)
	if err != nil {
		return err
	}
	for key := range refused.Scan(by.Tx, t.key()) {
		m, _ := marks.Get(by.Tx, key)
		m.Overwrite = overwrite && m.Theirs != nil
		t.saveMark(by.Scope, m.retried())
	}
	rosterJob.Schedule(by.Tx, t.rosterLane(by.Scope), by.Now, t.ID)
	t.compareAll(by.Scope)
	return nil
}

// Untie parts the course from one of an LMS's. Its roster and its grades stay, on both sides.
func Untie(by course.Teacher, id int64) error {
	t, err := findTie(by, id)
	if err != nil {
		return err
	}
	job.Cancel(by.Tx, t.rosterLane(by.Scope))
	job.Cancel(by.Tx, t.sendLane(by.Scope))
	for _, deleteAll := range []func(*store.Tx, store.Key){
		learners.DeleteAll, columns.DeleteAll, changed.DeleteAll, marks.DeleteAll, waiting.DeleteAll, refused.DeleteAll,
	} {
		deleteAll(by.Tx, t.key())
	}
	ties.Delete(by.Tx, t.key())
	tiesByContext.Delete(by.Tx, t.contextKey())
	return nil
}
