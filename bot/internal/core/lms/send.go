package lms

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/lti"
	"github.com/agon-chat/agon/store"
)

const sendJob job.Kind[int64] = "lms.send"

func (t tie) sendLane(s *course.Scope) job.Lane { return s.Lane(Pool, "grades", fmt.Sprint(t.ID)) }

// A course sends five grades a second at most, one request at a time. Each grade takes two requests.
const (
	batchSize  = 10
	batchEvery = 2 * time.Second
)

// mostFailures is how often a grade is tried after an answer that may pass, such as a 409.
const mostFailures = 3

// rounding is how far, in percent, an LMS's mark may be from the one that was sent.
const rounding = 0.2

// A column is an activity's column in an LMS's gradebook.
type column struct {
	URL string `json:"url"`
	// Linked says that a launch named it. Such a column takes the place of one that Agon found or made.
	Linked bool `json:"linked,omitempty"`
}

var columns = store.NewTable[column]("lms.column") // by tie and activity

// columnFor adds the id to a title that another activity has too, as assignments of one template do.
func columnFor(s *course.Scope, a course.Activity) lti.Column {
	label := a.Title
	if slices.ContainsFunc(s.Activities(), func(other course.Activity) bool { return other.ID != a.ID && other.Title == a.Title }) {
		label += " (" + string(a.ID) + ")"
	}
	return lti.Column{Label: label, OutOf: cmp.Or(a.Points, 100), Resource: string(a.ID)}
}

// A RefusedNotice tells the teachers that an LMS has not taken some grades.
type RefusedNotice struct {
	LMSCourse string
	Count     int
}

// sendGrades sends one batch, and schedules the next.
func (l LMS) sendGrades(ctx context.Context, r *job.Run, tieID int64) error {
	c, tied, err := l.connect(ctx, r, tieID)
	if err != nil || !tied {
		return err
	}
	if err := l.compare(ctx, r, c.tie); err != nil {
		return err
	}
	var b batch
	err = course.Update(ctx, r, func(s *course.Scope) error {
		b = nextBatch(s, c.tie)
		return nil
	})
	if err != nil {
		return err
	}
	failure := b.send(ctx, c)
	if wait, down := outage(failure); down {
		return cmp.Or(course.Update(ctx, r, func(s *course.Scope) error {
			b.save(s, c.tie, failure.Error())
			return nil
		}), job.Later(wait, failure))
	}
	return course.Finish(ctx, r, func(s *course.Scope) error {
		b.save(s, c.tie, "")
		c.goOn(s)
		return nil
	})
}

// goOn schedules the next batch or, after the last, tells the teachers of any refusals.
func (t tie) goOn(s *course.Scope) {
	_, unsent := waiting.First(s.Tx, t.key())
	_, uncompared := changed.First(s.Tx, t.key())
	if unsent || uncompared {
		sendJob.Schedule(s.Tx, t.sendLane(s), s.Now.Add(batchEvery), t.ID)
		return
	}
	changeTie(s, t.ID, func(t *tie) {
		if t.Untold > 0 {
			s.Notify(RefusedNotice{t.Title, t.Untold})
		}
		t.Untold = 0
	})
}

// A batch is some waiting marks of one activity.
type batch struct {
	marks []mark
	// wanted is the column to make if there is none. Before and after are the one that was known, and the one that is now.
	wanted        lti.Column
	before, after column
}

// nextBatch notes each grade as Agon's before it is sent. After a crash it would otherwise look like a teacher's mark.
func nextBatch(s *course.Scope, t tie) (b batch) {
	for key := range waiting.Scan(s.Tx, t.key()) {
		m, _ := marks.Get(s.Tx, key)
		if len(b.marks) == batchSize || len(b.marks) > 0 && m.Activity != b.marks[0].Activity {
			break
		}
		if !m.Want.Blank && !slices.Contains(m.Ours, m.Want.Percent) {
			m.Ours = append(m.Ours, m.Want.Percent)
		}
		m.At = slices.MaxFunc([]time.Time{s.Now, m.At.Add(time.Second)}, time.Time.Compare)
		marks.Put(s.Tx, key, m)
		b.marks = append(b.marks, m)
	}
	if len(b.marks) > 0 {
		a, _ := s.Activity(b.marks[0].Activity)
		b.wanted = columnFor(s, a)
		b.before, _ = columns.Get(s.Tx, t.key().Str(string(a.ID)))
		b.after = b.before
	}
	return b
}

// send changes each mark by the LMS's answer. It stops at an outage, and returns that.
func (b *batch) send(ctx context.Context, c connection) error {
	for i := range b.marks {
		m := &b.marks[i]
		err := b.sendOne(ctx, c, m)
		if _, down := outage(err); down {
			return err
		}
		if answer, isRefusal := errors.AsType[*lti.Error](err); isRefusal {
			if answer.Status == http.StatusNotFound { // a teacher may have deleted the column
				b.after = column{}
			}
			m.Failures++
			mayPass := answer.Status == http.StatusNotFound || answer.Status == http.StatusConflict
			if !mayPass || m.Failures >= mostFailures {
				m.State, m.Why = isRefused, answer.Error()
			}
		}
	}
	return nil
}

func (b *batch) sendOne(ctx context.Context, c connection, m *mark) (err error) {
	if b.after.URL == "" {
		if b.after.URL, err = c.EnsureColumn(ctx, c.Endpoints.Columns, b.wanted); err != nil {
			return err
		}
	}
	if !m.Overwrite && slices.Contains(c.Endpoints.Scopes, lti.ScopeResults) {
		found, err := c.Result(ctx, b.after.URL, subject(m.User))
		if err != nil {
			return err
		}
		if found != nil && !slices.ContainsFunc(m.Ours, func(ours float64) bool { return math.Abs(ours-*found) <= rounding }) {
			m.State, m.Theirs = isRefused, found
			return nil
		}
	}
	score := lti.Score{User: subject(m.User), At: m.At, Overwrite: m.Overwrite}
	if m.Want.Excused {
		score.Comment = "Excused"
	}
	if !m.Want.Blank {
		score.Percent = &m.Want.Percent
	}
	if err := c.Send(ctx, b.after.URL, score); err != nil {
		return err
	}
	m.State, m.Overwrite, m.Ours = isSent, false, nil
	if !m.Want.Blank {
		m.Ours = []float64{m.Want.Percent}
	}
	return nil
}

// save records what became of the batch, and any outage.
func (b *batch) save(s *course.Scope, t tie, problem string) {
	var refusals int
	if len(b.marks) > 0 {
		key := t.key().Str(string(b.marks[0].Activity))
		if stored, _ := columns.Get(s.Tx, key); stored != b.before {
			return // a launch has named another column, and the marks go there
		}
		columns.Put(s.Tx, key, b.after)
		if b.before.URL != "" && b.after.URL != b.before.URL {
			t.resend(s, b.marks[0].Activity)
		}
	}
	for _, m := range b.marks {
		if marks.Has(s.Tx, t.markKey(m)) { // or its student has been erased
			t.saveMark(s, m)
		}
		if m.State == isRefused {
			refusals++
		}
	}
	changeTie(s, t.ID, func(t *tie) { t.GradeProblem, t.Untold = problem, t.Untold+refusals })
}

// resend sends an activity's grades again, since its column has changed.
func (t tie) resend(s *course.Scope, id course.ActivityID) {
	for _, m := range marks.All(s.Tx, t.key().Str(string(id))) {
		if m.State == isSent {
			t.saveMark(s, m.retried())
		}
	}
	t.compareLater(s, id)
}
