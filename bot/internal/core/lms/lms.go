// Package lms connects courses to learning management systems, by LTI 1.3.
//
// A registration lets one LMS launch Agon. A tie says which of its courses is
// which of Agon's. A tied course follows the LMS's roster, and sends it each released grade.
package lms

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/feature"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/lti"
	"github.com/agon-chat/agon/store"
)

// Pool is the pool of the jobs that call an LMS.
const Pool job.Pool = "lms"

// An LMS has the use cases that need wiring.
type LMS struct {
	Tool  *lti.Tool
	kinds activity.Kinds
}

// New makes an LMS for the grades of those kinds of activity.
func New(tool *lti.Tool, kinds activity.Kinds) LMS { return LMS{tool, kinds} }

// Feature returns the jobs, and the handling of what is stored about a person.
func (l LMS) Feature() feature.Feature {
	return feature.Feature{
		Name: "lms",
		Jobs: []job.Handler{
			rosterJob.Handle(job.Worker[int64]{Run: l.readRoster}),
			sendJob.Handle(job.Worker[int64]{Run: l.sendGrades}),
		},
		Data:  dataOf,
		Erase: erase,
	}
}

// A connection is what a job needs to call the LMS of a tie.
type connection struct {
	tie
	lti.Services
}

// connect reports false if the tie has been undone.
func (l LMS) connect(ctx context.Context, r *job.Run, tieID int64) (c connection, tied bool, err error) {
	err = course.View(ctx, r, func(s *course.Scope) error {
		c.tie, tied = ties.Get(s.Tx, s.Key().Int(tieID))
		reg, _ := registrations.Get(s.Tx, store.K().Int(c.Registration))
		c.Services = l.Tool.Services(reg.Platform, Keys(s.Tx))
		return nil
	})
	return c, tied, err
}

// outage returns how long the LMS asks to be left alone, if err is about the LMS as a whole and not about one request.
func outage(err error) (wait time.Duration, is bool) {
	answer, answered := errors.AsType[*lti.Error](err)
	if !answered {
		return 0, err != nil
	}
	return answer.RetryAfter, answer.Throttled() || answer.Status == http.StatusUnauthorized || answer.Status >= http.StatusInternalServerError
}

// marksOf returns the marks of a person's roster row, by their keys.
func marksOf(s *course.Scope, user course.MemberID) map[store.Key]mark {
	found := map[store.Key]mark{}
	row, _ := s.Student(s.Person(user).Student)
	for _, t := range ties.All(s.Tx, s.Key()) {
		for _, a := range s.Activities() {
			key := t.key().Str(string(a.ID), row.LMSUser)
			if m, ok := marks.Get(s.Tx, key); ok {
				found[key] = m
			}
		}
	}
	return found
}

func dataOf(s *course.Scope, user course.MemberID) (json.RawMessage, error) {
	var list []mark
	found := marksOf(s, user)
	for _, key := range slices.Sorted(maps.Keys(found)) {
		list = append(list, found[key])
	}
	return json.Marshal(list)
}

func erase(s *course.Scope, user course.MemberID) error {
	for key := range marksOf(s, user) {
		marks.Delete(s.Tx, key)
		waiting.Delete(s.Tx, key)
	}
	row, _ := s.Student(s.Person(user).Student)
	for _, t := range ties.All(s.Tx, s.Key()) {
		learners.Delete(s.Tx, t.key().Str(row.LMSUser))
	}
	return nil
}
