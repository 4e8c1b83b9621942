package session

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// A Misconception is an error that a teacher wants counted.
type Misconception struct {
	ID    string `json:"id"`
	Means string `json:"means"`
}

// A Tag says how one transcript stands on one misconception. It is for staff only.
type Tag struct {
	ID     string `json:"id"`
	Stance Stance `json:"stance"`
	Quote  string `json:"quote,omitempty"` // the student's words, verified to be in the transcript
	Reason string `json:"reason,omitempty"`
}

// A Stance is what a student's words show about a misconception.
type Stance string

// The stances. The first two always come with a quote.
const (
	StanceMistaken    Stance = "mistaken"    // makes the error, and does not put it right
	StanceSound       Stance = "sound"       // gets that very point right
	StanceSilent      Stance = "silent"      // shows neither
	StanceUnsupported Stance = "unsupported" // the judge saw the error, but twice gave no quote that is in the transcript
)

// Tag asks the judge which of e's misconceptions a finished transcript shows.
// It returns a tag for each, in order, and calls no model if there are none.
// It is no step of a session, so that its failure cannot delay a grade.
// Errors and usage are as with [Exercise.Assess].
func (e Exercise) Tag(ctx context.Context, judge Model, transcript []Line) ([]Tag, Usage, error) {
	list := e.Materials.Misconceptions
	if err := cmp.Or(e.Validate(), needTurn(transcript)); err != nil || len(list) == 0 {
		return nil, Usage{}, err
	}
	var tags []Tag
	asker := asker{model: judge}
	take := func(resp Response) (err error) {
		tags, err = parseTags(resp.Text, list, studentTurns(transcript))
		return err
	}
	if err := asker.ask(ctx, e.tagRequest(transcript, retry{}), take); err != nil {
		return nil, asker.usage, err
	}
	var again retry
	for _, tag := range tags {
		if tag.Stance == StanceUnsupported {
			again.Unquoted = append(again.Unquoted, tag.ID)
		}
	}
	if len(again.Unquoted) > 0 {
		if err := asker.ask(ctx, e.tagRequest(transcript, again), take); err != nil {
			return nil, asker.usage, err
		}
	}
	return tags, asker.usage, nil
}

func (e Exercise) tagRequest(transcript []Line, again retry) Request {
	input := struct {
		judgeInput
		Misconceptions []Misconception
		Retry          retry
	}{judgeInput{Task: e.task(), Conversation: asJudged(transcript)}, e.Materials.Misconceptions, again}
	var ids []string
	for _, m := range e.Materials.Misconceptions {
		ids = append(ids, m.ID)
	}
	entry := objectSchema(field{"id", enumSchema(ids)}, field{"reason", stringSchema}, field{"quote", stringSchema}, field{"shown", booleanSchema})
	return request(e.Brief.Type, CallMisconceptions, input.Conversation, input, objectSchema(field{"misconceptions", listSchema(entry)}))
}

func parseTags(text string, list []Misconception, turns []string) ([]Tag, error) {
	type entry struct {
		ID, Reason, Quote string
		Shown             *bool
	}
	answer, err := decode[struct{ Misconceptions []entry }](text)
	if err != nil {
		return nil, err
	}
	var tags []Tag
	for _, m := range list {
		i := slices.IndexFunc(answer.Misconceptions, func(e entry) bool { return strings.EqualFold(cleanText(e.ID), m.ID) })
		if i < 0 || answer.Misconceptions[i].Shown == nil || len(answer.Misconceptions) != len(list) {
			return nil, badAnswer("does not say once of each misconception whether it is shown")
		}
		e := answer.Misconceptions[i]
		tag := Tag{ID: m.ID, Stance: StanceSilent, Quote: verifiedQuote(e.Quote, turns), Reason: cleanText(e.Reason)}
		switch {
		case *e.Shown && tag.Quote != "":
			tag.Stance = StanceMistaken
		case *e.Shown:
			tag.Stance = StanceUnsupported
		case tag.Quote != "":
			tag.Stance = StanceSound
		}
		tags = append(tags, tag)
	}
	return tags, nil
}
