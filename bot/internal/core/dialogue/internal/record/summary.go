package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"iter"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/session"
	"github.com/agon-chat/agon/store"
)

// A summary is an attempt without its transcript, feedback and reasons, so that a whole class can be read quickly.
type summary struct {
	Ref
	Status    session.Status `json:"status"`
	Ending    session.Ending `json:"ending,omitempty"`
	Turns     int            `json:"turns,omitempty"`    // at most 1, so that most turns leave the summary as it is
	LastTurn  time.Time      `json:"last_turn,omitzero"` // zero until the attempt is played
	Worksheet bool           `json:"worksheet,omitempty"`
	Stuck     bool           `json:"stuck,omitempty"`
	Trouble   string         `json:"trouble,omitempty"`
	Released  bool           `json:"released,omitempty"`

	Grades    []summaryGrade         `json:"grades,omitempty"`
	Overrides []transcripts.Override `json:"overrides,omitempty"`
	Settled   []time.Time            `json:"settled,omitempty"` // of each appeal
	Met       []string               `json:"met,omitempty"`     // the ids of checkpoints
	Tags      []session.Tag          `json:"tags,omitempty"`
}

type summaryGrade struct {
	Score   int                `json:"score"`
	Passed  bool               `json:"passed,omitempty"`
	Flagged bool               `json:"flagged,omitempty"`
	Rows    []session.RowGrade `json:"rows,omitempty"`
}

// A Waiting attempt is handed in and has no score from staff, or has an open appeal.
type Waiting struct {
	User     course.MemberID `json:"user"`
	Number   int             `json:"number"`
	ID       int64           `json:"id"`
	Flagged  bool            `json:"flagged,omitempty"`
	Appealed bool            `json:"appealed,omitempty"`
}

var (
	summaries         = store.NewTable[summary]("dialogue.summary")        // under the attempt's own key
	summariesByPerson = store.NewTable[summary]("dialogue.summary.person") // with no checkpoints or tags
	waiting           = store.NewTable[Waiting]("dialogue.waiting")        // by assignment and attempt id
)

func (r Ref) termKey(s *course.Scope) store.Key {
	return s.Key(string(r.User), string(r.Assignment)).Int(int64(r.Number))
}

func (r Ref) waitingKey(s *course.Scope) store.Key { return s.Key(string(r.Assignment)).Int(r.ID) }

func (at *Attempt) summary() summary {
	sum := summary{
		Ref: at.Ref, Status: at.Session.Status, Ending: at.Session.Ending, Turns: min(at.Session.Turns, 1), LastTurn: at.lastTurn().UTC(),
		Worksheet: at.Session.Terms.Worksheet, Stuck: at.Stuck(), Trouble: at.Trouble.Reason, Released: at.Released,
	}
	for _, g := range at.Grades {
		sum.Grades = append(sum.Grades, summaryGrade{g.Score, g.Passed, g.Flagged, levelsOnly(g.Rows)})
	}
	for _, o := range at.Overrides {
		o.Reason, o.By, o.At, o.Rows = "", "", time.Time{}, levelsOnly(o.Rows)
		sum.Overrides = append(sum.Overrides, o)
	}
	for _, a := range at.Appeals {
		sum.Settled = append(sum.Settled, a.Settled.UTC())
	}
	for _, m := range at.Session.Milestones {
		sum.Met = append(sum.Met, m.ID)
	}
	for _, tag := range at.Tags {
		tag.Reason = ""
		sum.Tags = append(sum.Tags, tag)
	}
	return sum
}

func levelsOnly(rows []session.RowGrade) (levels []session.RowGrade) {
	for _, row := range rows {
		levels = append(levels, session.RowGrade{ID: row.ID, Level: row.Level, Points: row.Points})
	}
	return levels
}

// attempt returns the summary as an attempt, so that the rules of marks apply to it unchanged.
func (sum summary) attempt(s *course.Scope, a course.Activity) *Attempt {
	played := new(session.Session)
	played.Status, played.Ending, played.Turns = sum.Status, sum.Ending, sum.Turns
	played.Terms.Worksheet = sum.Worksheet
	for _, id := range sum.Met {
		played.Milestones = append(played.Milestones, session.Milestone{ID: id})
	}
	at := &Attempt{
		Ref: sum.Ref, Session: played, Tags: sum.Tags, Trouble: Trouble{Reason: sum.Trouble},
		Overrides: sum.Overrides, Released: sum.Released, isSummary: true, stuck: sum.Stuck,
	}
	for _, g := range sum.Grades {
		at.Grades = append(at.Grades, transcripts.Grade{Grade: session.Grade{Score: g.Score, Passed: g.Passed, Flagged: g.Flagged, Rows: g.Rows}})
	}
	for _, settled := range sum.Settled {
		at.Appeals = append(at.Appeals, Appeal{Settled: settled})
	}
	at.setPenalty(s, a, sum.LastTurn)
	return at
}

func (sum summary) equal(other summary) bool {
	a, errA := json.Marshal(sum)
	b, errB := json.Marshal(other)
	return cmp.Or(errA, errB) == nil && bytes.Equal(a, b)
}

func (at *Attempt) waiting() (Waiting, bool) {
	_, appealed := at.Appeal()
	return Waiting{at.User, at.Number, at.ID, at.Flagged(), appealed}, appealed || at.HandedIn() && len(at.Overrides) == 0
}

// summarize brings the attempt's summaries up to date.
func (at *Attempt) summarize(s *course.Scope) {
	sum := at.summary()
	old, _ := summaries.Get(s.Tx, at.key(s))
	if at.Preview() || sum.equal(old) {
		return
	}
	summaries.Put(s.Tx, at.key(s), sum)
	sum.Met, sum.Tags = nil, nil
	summariesByPerson.Put(s.Tx, at.termKey(s), sum)
	if entry, waits := at.waiting(); waits {
		waiting.Put(s.Tx, at.waitingKey(s), entry)
	} else {
		waiting.Delete(s.Tx, at.waitingKey(s))
	}
}

func (r Ref) deleteSummaries(s *course.Scope) {
	summaries.Delete(s.Tx, r.key(s))
	summariesByPerson.Delete(s.Tx, r.termKey(s))
	waiting.Delete(s.Tx, r.waitingKey(s))
}

// matchesSummaries reports whether what is stored about the attempt is up to date.
func (at *Attempt) matchesSummaries(s *course.Scope) bool {
	sum, stored := summaries.Get(s.Tx, at.key(s))
	if !stored {
		return at.Preview() || !Find(s, at.Assignment).Summarized
	}
	_, waits := at.waiting()
	return sum.equal(at.summary()) && summariesByPerson.Has(s.Tx, at.termKey(s)) && waits == waiting.Has(s.Tx, at.waitingKey(s))
}

// Summaries is like [ByPerson], and much quicker. Its attempts have their marks, levels, tags and the ids
// of their milestones, but may lack all else, and cannot be saved.
func (as Assignment) Summaries(s *course.Scope) iter.Seq[Attempts] {
	if !as.Summarized {
		return ByPerson(s, as.ID)
	}
	return groupByPerson(func(yield func(*Attempt) bool) {
		for _, sum := range summaries.All(s.Tx, s.Key(string(as.ID))) {
			if !yield(sum.attempt(s, as.Activity)) {
				return
			}
		}
	})
}

// AllSummaries is like [AllWork], with the attempts of [Assignment.Summaries].
func (as Assignment) AllSummaries(s *course.Scope) iter.Seq2[course.MemberID, Attempts] {
	return withDirect(s, as.ID, as.Summaries(s))
}

// SummariesOf returns the work of each of some people, by assignment. It is like [WorkOf], but the attempts may have only their marks.
func SummariesOf(s *course.Scope, assignments []Assignment, people []course.Person) []map[course.ActivityID]Attempts {
	hasDirect := map[course.ActivityID]bool{}
	for _, as := range assignments {
		_, hasDirect[as.ID] = direct.First(s.Tx, s.Key(string(as.ID)))
	}
	terms := make([]map[course.ActivityID]Attempts, len(people))
	for i, p := range people {
		theirs := summariesByPerson.All(s.Tx, s.Key(string(p.ID())))
		terms[i] = map[course.ActivityID]Attempts{}
		for _, as := range assignments {
			if !as.Summarized {
				terms[i][as.ID] = WorkOf(s, as.ID, p.ID())
				continue
			}
			if hasDirect[as.ID] {
				terms[i][as.ID] = directOf(s, as.ID, p.ID())
			}
			for _, sum := range theirs {
				if sum.Assignment == as.ID {
					terms[i][as.ID] = append(terms[i][as.ID], sum.attempt(s, as.Activity))
				}
			}
		}
	}
	return terms
}

// Waiting returns the assignment's attempts that wait for staff, in the order of their ids.
func (as Assignment) Waiting(s *course.Scope) (all []Waiting) {
	if as.Summarized {
		return waiting.All(s.Tx, s.Key(string(as.ID)))
	}
	for theirs := range ByPerson(s, as.ID) {
		for _, at := range theirs {
			if entry, waits := at.waiting(); waits {
				all = append(all, entry)
			}
		}
	}
	slices.SortFunc(all, func(a, b Waiting) int { return cmp.Compare(a.ID, b.ID) })
	return all
}

// RefByID finds one of the assignment's attempts by its id alone.
func (as Assignment) RefByID(s *course.Scope, id int64) (Ref, bool) {
	if w, ok := waiting.Get(s.Tx, Ref{Assignment: as.ID, ID: id}.waitingKey(s)); ok {
		return Ref{as.ID, w.User, w.Number, id}, true
	}
	for theirs := range as.Summaries(s) {
		for _, at := range theirs {
			if at.ID == id {
				return at.Ref, true
			}
		}
	}
	return Ref{}, false
}
