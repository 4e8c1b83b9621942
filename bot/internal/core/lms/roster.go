package lms

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/gradebook"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/lti"
	"github.com/agon-chat/agon/store"
)

// learners holds the students of each tie's LMS course, by their [userID].
var learners = store.NewTable[string]("lms.learner")

// userID names a person of an LMS. It has the registration, since anyone can claim an issuer.
func (t tie) userID(p lti.Person) string { return fmt.Sprint(t.Registration, "/", p.ID) }

// subject returns the LMS's own part of a userID.
func subject(userID string) string {
	_, id, _ := strings.Cut(userID, "/")
	return id
}

func (t tie) rowOf(p lti.Person) course.Student {
	return course.Student{LMSUser: t.userID(p), Name: p.Name, Email: strings.ToLower(p.Email), ID: p.StudentID}
}

// rosterJob has a tie's id, as sendJob has.
const rosterJob job.Kind[int64] = "lms.roster"

const rosterEvery = 24 * time.Hour

func (t tie) rosterLane(s *course.Scope) job.Lane { return s.Lane(Pool, "roster", fmt.Sprint(t.ID)) }

// readRoster changes nothing unless it has read every page.
func (l LMS) readRoster(ctx context.Context, r *job.Run, tieID int64) error {
	c, tied, err := l.connect(ctx, r, tieID)
	if err != nil || !tied || c.Endpoints.Roster == "" {
		return err
	}
	people, failure := c.Roster(ctx, c.Endpoints.Roster)
	if failure == nil && len(people) == 0 {
		failure = errors.New("the LMS lists nobody, not even a teacher")
	}
	const mostTries = 10
	if wait, down := outage(failure); down && r.Tries() < mostTries {
		return job.Later(wait, failure)
	}
	return course.Finish(ctx, r, func(s *course.Scope) error {
		if s.Course.Archived {
			return nil
		}
		rosterJob.Schedule(s.Tx, c.rosterLane(s), s.Now.Add(rosterEvery), tieID)
		if failure != nil {
			changeTie(s, tieID, func(t *tie) { t.RosterProblem = failure.Error() })
			return nil //nolint:nilerr // the failure is shown to the teacher, and the next read is scheduled
		}
		changeTie(s, tieID, func(t *tie) { t.RosterRead, t.RosterProblem = s.Now, "" })
		return l.follow(s, c.tie, people)
	})
}

// follow makes the course's roster agree with all the people of one tie.
func (l LMS) follow(s *course.Scope, t tie, people []lti.Person) error {
	var rows []course.Student
	listed := map[string]bool{}
	for _, p := range people {
		if id := t.userID(p); p.Role == lti.Student && !listed[id] {
			listed[id] = true
			rows = append(rows, t.rowOf(p))
		}
	}
	var gone []string
	for key, id := range learners.Scan(s.Tx, t.key()) {
		if !listed[id] {
			learners.Delete(s.Tx, key)
			gone = append(gone, id)
		}
		delete(listed, id)
	}
	for id := range listed {
		learners.Put(s.Tx, t.key().Str(id), id)
	}
	for _, other := range ties.All(s.Tx, s.Key()) {
		gone = slices.DeleteFunc(gone, func(id string) bool { return learners.Has(s.Tx, other.key().Str(id)) })
	}
	gradebook.FollowLMS(s, rows, gone)
	return l.kinds.Refresh(s)
}
