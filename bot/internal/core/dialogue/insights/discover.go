package insights

import (
	"cmp"
	"context"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/app/insight"
	"github.com/agon-chat/agon/session"
	"github.com/agon-chat/agon/store"
)

// A discovery is a search of one assignment's work for errors that nobody listed. A later one takes its place.
type discovery struct {
	insight.Discovery
	Assignment course.ActivityID `json:"assignment"`
	Queue      []record.Ref      `json:"queue,omitempty"` // the attempts still to be read
	Students   int               `json:"students"`
	Done       int               `json:"done"`              // attempts that were read
	Failure    string            `json:"failure,omitempty"` // why the last that could not be read was not
	Edits      int               `json:"edits,omitempty"`   // counts the times that something was taken out
	By         course.MemberID   `json:"by,omitempty"`
	ReplyTo    course.Address    `json:"reply_to,omitzero"`
}

var discoveries = store.NewTable[discovery]("dialogue.discovery")

// A discoverJob reads one batch, and adds the job for the next.
const discoverJob job.Kind[course.ActivityID] = "dialogue.discover"

func discoverLane(s *course.Scope, id course.ActivityID) job.Lane {
	return s.Lane(job.Background, "discover", string(id))
}

func (d discovery) save(s *course.Scope) { discoveries.Put(s.Tx, s.Key(string(d.Assignment)), d) }

// A Discovery is how far the search for unlisted errors has come, and what it has found.
type Discovery struct {
	Assignment     course.Activity
	Running        bool
	Read, Students int    // Students is 0 if there has been no search
	Failure        string // why some work could not be read
	// Candidates are the errors that the teacher has yet to keep or drop, the most often seen first.
	Candidates []Candidate
	Kept       []session.Misconception
}

// A Candidate is an error that the model saw, with up to three unnamed quotes.
type Candidate struct {
	session.Misconception
	Quotes []string
}

// A DiscoveredNotice tells whoever asked for a discovery that it is over.
type DiscoveredNotice struct {
	Discovery
	ReplyTo course.Address
}

func (d discovery) describe(s *course.Scope, as record.Assignment) Discovery {
	out := Discovery{
		Assignment: as.Activity, Running: len(d.Queue) > 0, Read: d.Done, Students: d.Students, Failure: d.Failure, Kept: as.Kept,
	}
	watched := as.Watched(s)
	for _, c := range d.Candidates {
		if !slices.ContainsFunc(watched, hasID(c.ID)) {
			out.Candidates = append(out.Candidates, Candidate{c.Misconception, c.Quotes()})
		}
	}
	return out
}

func hasID(id string) func(session.Misconception) bool {
	return func(m session.Misconception) bool { return m.ID == id }
}

func findDiscovery(by course.Teacher, id course.ActivityID) (record.Assignment, discovery, error) {
	as, err := record.Named(by.Scope, by.FindActivity, id)
	d, _ := discoveries.Get(by.Tx, by.Key(string(id)))
	d.Assignment = id
	return as, d, err
}

// DiscoveryOf returns an assignment's latest discovery.
func DiscoveryOf(by course.Teacher, id course.ActivityID) (Discovery, error) {
	as, d, err := findDiscovery(by, id)
	if err != nil {
		return Discovery{}, err
	}
	return d.describe(by.Scope, as), nil
}

// Discover has the model read a class's work for errors that nobody listed. A [DiscoveredNotice] for replyTo follows.
func (r Reader) Discover(by course.Teacher, class Class, replyTo course.Address) error {
	if err := r.mayReadClass(by.Scope, class); err != nil {
		return err
	}
	lane := discoverLane(by.Scope, class.Assignment)
	if job.Pending(by.Tx, lane) {
		return refusal.Conflict("The model is already reading `%s`.", class.Assignment)
	}
	discovery{Assignment: class.Assignment, Queue: class.attempts, Students: class.Size(), By: by.ID, ReplyTo: replyTo}.save(by.Scope)
	discoverJob.Add(by.Tx, lane, class.Assignment)
	return nil
}

// StopDiscovery ends a discovery early, and keeps what it has found.
func StopDiscovery(by course.Teacher, id course.ActivityID) error {
	_, d, err := findDiscovery(by, id)
	if err == nil && len(d.Queue) > 0 {
		job.Cancel(by.Tx, discoverLane(by.Scope, id))
		d.Queue = nil
		d.save(by.Scope)
	}
	return err
}

// stop ends a discovery, and tells whoever asked for it.
func (d discovery) stop(s *course.Scope, failure string) {
	d.Queue, d.Failure = nil, failure
	d.save(s)
	s.Notify(DiscoveredNotice{d.describe(s, record.Find(s, d.Assignment)), d.ReplyTo})
}

func (r Reader) discover(ctx context.Context, run *job.Run, id course.ActivityID) error {
	var (
		before  discovery
		e       session.Exercise
		batch   []insight.Dialogue
		refused error
	)
	err := course.View(ctx, run, func(s *course.Scope) error {
		as := record.Find(s, id)
		before, _ = discoveries.Get(s.Tx, s.Key(string(id)))
		refused = r.mayRead(s, as)
		watched := as.Watched(s)
		e = as.Version(s).Exercise(s)
		e.Materials.Misconceptions = watched[:min(len(watched), session.MaxMisconceptions)]
		batch = nil
		for _, ref := range before.Queue[:min(len(before.Queue), insight.BatchSize)] {
			if at, ok := record.Get(s, ref); ok {
				batch = append(batch, insight.Dialogue{Student: string(ref.User), Transcript: at.Session.Transcript})
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	caller, call, taken := r.Scheduler.For(run.ID()), record.Call{Assignment: id}, 0
	if refused == nil && len(batch) > 0 {
		taken, call.Usage, call.Err = before.Read(ctx, e, caller.Model(r.Judge), batch)
	}
	return call.Finish(ctx, run, caller, func(s *course.Scope, failure string) {
		d, _ := discoveries.Get(s.Tx, s.Key(string(id)))
		switch {
		case refused != nil:
			d.stop(s, refused.Error())
			return
		case d.Edits != before.Edits: // the answer may hold what was erased or dropped during the call, so read the batch again
		case failure != "": // skip the dialogue that is too long, or else the batch, so that a failing model costs little
			d.Queue, d.Failure = d.Queue[cmp.Or(taken, len(batch)):], failure
		case len(batch) == 0:
			d.Queue = d.Queue[min(len(d.Queue), insight.BatchSize):]
		default:
			d.Discovery, d.Queue = before.Discovery, d.Queue[taken:]
			d.Done += taken
		}
		if len(d.Queue) == 0 {
			d.stop(s, d.Failure)
			return
		}
		d.save(s)
		discoverJob.Add(s.Tx, discoverLane(s, id), id)
	})
}

// Keep adds discovered errors to those that an assignment's work is read for. [Reader.Count] then counts them.
func Keep(by course.Teacher, id course.ActivityID, misconceptions ...string) error {
	as, d, err := findDiscovery(by, id)
	if err != nil {
		return err
	}
	candidates := d.describe(by.Scope, as).Candidates
	for _, name := range misconceptions {
		i := slices.IndexFunc(candidates, func(c Candidate) bool { return c.ID == name })
		if i < 0 {
			return refusal.NotFound("`%s` has been kept or dropped already.", phrase.Shorten(name, 60))
		}
		as.Kept = append(as.Kept, candidates[i].Misconception)
		candidates = slices.Delete(candidates, i, i+1)
	}
	if len(as.Kept) > session.MaxMisconceptions {
		return refusal.Limit("An assignment may keep %d discovered errors. Drop one first.", session.MaxMisconceptions)
	}
	as.Save(by.Scope)
	return nil
}

// Drop discards a discovered error, whether or not it was kept.
func Drop(by course.Teacher, id course.ActivityID, misconception string) error {
	as, d, err := findDiscovery(by, id)
	if err != nil {
		return err
	}
	if later := followUpsOf(by.Scope, id, misconception); len(later) > 0 {
		return refusal.Conflict("`%s` follows up `%s`. Withdraw that first.", later[0].ID, misconception)
	}
	as.Kept = slices.DeleteFunc(as.Kept, hasID(misconception))
	as.Save(by.Scope)
	d.Candidates = slices.DeleteFunc(d.Candidates, func(c insight.Candidate) bool { return c.ID == misconception })
	d.Edits++
	d.save(by.Scope)
	return nil
}
