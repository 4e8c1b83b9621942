package insight

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/agon-chat/agon/session"
)

// A Dialogue is one student's counting attempt.
type Dialogue struct {
	Student    string
	Transcript []session.Line
}

// A Discovery gathers the errors that a judge finds in a class's work, a batch
// at a time. The zero value is ready, and it may be stored as JSON between batches.
type Discovery struct {
	Candidates []Candidate `json:"candidates,omitempty"` // the most often seen first
}

// A Candidate is an error that the teacher may keep or drop. Its evidence is no
// count of the class: earlier batches were read before the error was known.
type Candidate struct {
	session.Misconception
	Evidence []Evidence `json:"evidence"` // one for each student
}

// Evidence is a student's words that show an error.
type Evidence struct {
	Student string `json:"student"`
	Quote   string `json:"quote"`
}

// Quotes returns up to three of c's quotes, unnamed.
func (c Candidate) Quotes() (quotes []string) {
	for _, e := range sample(c.Evidence, func(e Evidence) string { return e.Quote }) {
		quotes = append(quotes, e.Quote)
	}
	return quotes
}

// BatchSize is the most dialogues that [Discovery.Read] takes at once.
const BatchSize = 12

const (
	batchBytes = 24_000 // about 6,000 tokens
	mostKnown  = 40     // candidates that the judge is reminded of
)

// Read has the judge read the first few of the dialogues, and returns how many
// it took: call it again with the rest. After an error it has taken none, but
// for one dialogue that is too long by itself, which it skips.
func (d *Discovery) Read(ctx context.Context, e session.Exercise, judge session.Model, dialogues []Dialogue) (taken int, usage session.Usage, err error) {
	var known []session.Misconception
	for _, c := range d.Candidates[:min(mostKnown, len(d.Candidates))] {
		known = append(known, c.Misconception)
	}
	for batch := firstBatch(dialogues); ; batch = batch[:len(batch)/2] {
		sightings, used, err := e.Discover(ctx, judge, known, batch)
		usage = session.Usage{Input: usage.Input + used.Input, Cached: usage.Cached + used.Cached, Output: usage.Output + used.Output}
		failed, ok := errors.AsType[*session.ModelError](err)
		switch {
		case err == nil:
			d.add(sightings, dialogues)
			return len(batch), usage, nil
		case !ok || failed.Failure != session.FailTooLong:
			return 0, usage, err
		case len(batch) == 1:
			return 1, usage, err
		}
	}
}

func firstBatch(dialogues []Dialogue) (batch [][]session.Line) {
	size := 0
	for _, d := range dialogues[:min(BatchSize, len(dialogues))] {
		for _, line := range d.Transcript {
			size += len(cmp.Or(line.Plain, line.Text))
		}
		if size > batchBytes && len(batch) > 0 {
			break
		}
		batch = append(batch, d.Transcript)
	}
	return batch
}

func (d *Discovery) add(sightings []session.Sighting, batch []Dialogue) {
	for _, s := range sightings {
		i := slices.IndexFunc(d.Candidates, func(c Candidate) bool { return c.ID == s.ID })
		if i < 0 {
			i = len(d.Candidates)
			d.Candidates = append(d.Candidates, Candidate{Misconception: s.Misconception})
		}
		c, student := &d.Candidates[i], batch[s.Transcript].Student
		if !slices.ContainsFunc(c.Evidence, func(e Evidence) bool { return e.Student == student }) {
			c.Evidence = append(c.Evidence, Evidence{student, s.Quote})
		}
	}
	d.sort()
}

func (d *Discovery) sort() {
	slices.SortStableFunc(d.Candidates, func(a, b Candidate) int { return cmp.Compare(len(b.Evidence), len(a.Evidence)) })
}

// Erase removes a student's words, and any candidate that rested on them alone.
func (d *Discovery) Erase(student string) {
	for i, c := range d.Candidates {
		d.Candidates[i].Evidence = slices.DeleteFunc(c.Evidence, func(e Evidence) bool { return e.Student == student })
	}
	d.Candidates = slices.DeleteFunc(d.Candidates, func(c Candidate) bool { return len(c.Evidence) == 0 })
	d.sort()
}
