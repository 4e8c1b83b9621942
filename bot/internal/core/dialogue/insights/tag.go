package insights

import (
	"context"
	"strconv"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/session"
	"github.com/agon-chat/agon/store"
)

// A tagTask reads one attempt for whichever of its assignment's misconceptions it has no tag for.
type tagTask struct {
	Ref     record.Ref `json:"ref"`
	Counted bool       `json:"counted,omitempty"` // it is part of a counting
}

const tagJob job.Kind[tagTask] = "dialogue.tag"

// tagLanes is how many of an assignment's sessions are read at once, which leaves the model free for turns.
const tagLanes = 4

func tagLane(s *course.Scope, id course.ActivityID, n int64) job.Lane {
	return s.Lane(job.Background, "tag", string(id), strconv.FormatInt(n%tagLanes, 10))
}

func (t tagTask) add(s *course.Scope) { tagJob.Add(s.Tx, tagLane(s, t.Ref.Assignment, t.Ref.ID), t) }

func isTagging(s *course.Scope, id course.ActivityID) bool {
	for n := range int64(tagLanes) {
		if job.Pending(s.Tx, tagLane(s, id, n)) {
			return true
		}
	}
	return false
}

// Ended has a session that has just ended read for its assignment's misconceptions, if it has any.
func Ended(s *course.Scope, at *record.Attempt) {
	if at.HandedIn() && !at.Preview() && len(record.Find(s, at.Assignment).Watched(s)) > 0 {
		tagTask{Ref: at.Ref}.add(s)
	}
}

func (r Reader) tag(ctx context.Context, run *job.Run, t tagTask) error {
	var (
		e          session.Exercise
		transcript []session.Line
		more       bool // there are more misconceptions than one call takes
	)
	err := course.View(ctx, run, func(s *course.Scope) error {
		as := record.Find(s, t.Ref.Assignment)
		at, ok := record.Get(s, t.Ref)
		if !ok || !at.HandedIn() || r.Judge == nil || as.OverBudget(s) {
			return nil
		}
		wanted := untagged(as.Watched(s), at.Tags)
		e, transcript = at.PlayedUnder(s).Exercise(s), at.Session.Transcript
		e.Materials.Misconceptions = wanted[:min(len(wanted), session.MaxMisconceptions)]
		more = len(wanted) > session.MaxMisconceptions
		return nil
	})
	if err != nil {
		return err
	}
	caller, call := r.Scheduler.For(run.ID()), record.Call{Assignment: t.Ref.Assignment}
	var tags []session.Tag
	if len(e.Materials.Misconceptions) > 0 {
		tags, call.Usage, call.Err = e.Tag(ctx, caller.Model(r.Judge), transcript)
	}
	return call.Finish(ctx, run, caller, func(s *course.Scope, failure string) {
		// A message that was sent in time may have reopened the session since.
		if at, ok := record.Get(s, t.Ref); ok && at.HandedIn() && len(at.Session.Transcript) == len(transcript) {
			at.Tags = append(at.Tags, tags...)
			at.Save(s)
		}
		if more && failure == "" {
			t.add(s)
			return
		}
		t.done(s)
	})
}

// A counting is a teacher's wait for the class's work to be read.
type counting struct {
	Left    int             `json:"left"` // tasks
	By      course.MemberID `json:"by"`
	ReplyTo course.Address  `json:"reply_to"`
}

var countings = store.NewTable[counting]("dialogue.counting")

// A CountedNotice tells whoever asked for a class's work to be read that the model has finished.
type CountedNotice struct {
	Assignment course.Activity
	ReplyTo    course.Address
}

func (t tagTask) done(s *course.Scope) {
	key := s.Key(string(t.Ref.Assignment))
	c, waited := countings.Get(s.Tx, key)
	if !t.Counted || !waited {
		return
	}
	c.Left--
	if c.Left > 0 {
		countings.Put(s.Tx, key, c)
		return
	}
	countings.Delete(s.Tx, key)
	s.Notify(CountedNotice{record.Find(s, t.Ref.Assignment).Activity, c.ReplyTo})
}

// A Class is the attempts that stand for an assignment's students.
type Class struct {
	Assignment course.ActivityID
	// Tokens is about how many it takes to read their transcripts once.
	Tokens   int64
	attempts []record.Ref
}

// Size counts the attempts.
func (c Class) Size() int { return len(c.attempts) }

// ClassOf finds the work that a model would read. It only reads, and reads all of the assignment's attempts.
func ClassOf(by course.Teacher, id course.ActivityID) (Class, error) {
	const bytesInToken = 4
	as, err := record.Named(by.Scope, by.FindActivity, id)
	if err != nil {
		return Class{}, err
	}
	c := Class{Assignment: as.ID}
	eachWork(record.ByPerson(by.Scope, id), course.ByID(by.Class()), func(at *record.Attempt) {
		c.attempts = append(c.attempts, at.Ref)
		for _, line := range at.Session.Transcript {
			c.Tokens += int64(len(line.Text) / bytesInToken)
		}
	})
	return c, nil
}

// Count has the model read a class's work for the misconceptions that it has not been read for.
// A [CountedNotice] for replyTo follows.
func (r Reader) Count(by course.Teacher, class Class, replyTo course.Address) error {
	if err := r.mayReadClass(by.Scope, class); err != nil {
		return err
	}
	key := by.Key(string(class.Assignment))
	c, _ := countings.Get(by.Tx, key)
	countings.Put(by.Tx, key, counting{c.Left + class.Size(), by.ID, replyTo})
	for _, ref := range class.attempts {
		tagTask{ref, true}.add(by.Scope)
	}
	return nil
}

func (r Reader) mayReadClass(s *course.Scope, class Class) error {
	if class.Size() == 0 {
		return refusal.Conflict("No student has finished `%s` yet, so there is nothing to read.", class.Assignment)
	}
	return r.mayRead(s, record.Find(s, class.Assignment))
}
