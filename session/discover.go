package session

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
)

// A Sighting is one student's words that show an error which the teacher did not list.
type Sighting struct {
	Misconception
	Transcript int    // an index into the batch
	Quote      string // the student's words, verified to be in that transcript
}

// Discover has the judge read a batch of transcripts for errors that are not
// among e's misconceptions. Pass what earlier batches found as known, so that
// an error keeps its id. A transcript is sighted at most once for each error.
// Errors and usage are as with [Exercise.Assess].
func (e Exercise) Discover(ctx context.Context, judge Model, known []Misconception, batch [][]Line) ([]Sighting, Usage, error) {
	if err := e.Validate(); err != nil || len(batch) == 0 {
		return nil, Usage{}, err
	}
	type work struct {
		Number       int
		Conversation []quotation
	}
	input := struct {
		Task   task
		Listed []Misconception
		Known  []string // as JSON, since a model made them of students' words
		Batch  []work
	}{Task: e.task(), Listed: e.Materials.Misconceptions}
	for _, m := range known {
		input.Known = append(input.Known, asData(m))
	}
	for i, transcript := range batch {
		input.Batch = append(input.Batch, work{i + 1, asJudged(transcript)})
	}
	evidence := objectSchema(field{"student", integerSchema}, field{"quote", stringSchema})
	entry := objectSchema(field{"means", stringSchema}, field{"id", stringSchema}, field{"evidence", listSchema(evidence)})
	req := request(e.Brief.Type, CallDiscover, nil, input, objectSchema(field{"errors", listSchema(entry)}))

	var sightings []Sighting
	asker := asker{model: judge}
	err := asker.ask(ctx, req, func(resp Response) (err error) {
		sightings, err = parseSightings(resp.Text, known, batch)
		return err
	})
	sightings = slices.DeleteFunc(sightings, func(s Sighting) bool {
		return slices.ContainsFunc(input.Listed, func(m Misconception) bool { return m.ID == s.ID })
	})
	return sightings, asker.usage, err
}

// longestMeans is the longest description of an error, in bytes. The judge is asked for one sentence.
const longestMeans = 1000

func parseSightings(text string, known []Misconception, batch [][]Line) ([]Sighting, error) {
	answer, err := decode[struct {
		Errors []struct {
			Means, ID string
			Evidence  []struct {
				Student json.Number
				Quote   string
			}
		}
	}](text)
	if err != nil {
		return nil, err
	}
	if answer.Errors == nil {
		return nil, badAnswer("lacks the list of errors")
	}
	var sightings []Sighting
	for _, entry := range answer.Errors {
		m := Misconception{ID: usableID(entry.ID, entry.Means), Means: cleanText(entry.Means)}
		if i := slices.IndexFunc(known, func(k Misconception) bool { return k.ID == m.ID }); i >= 0 {
			m = known[i]
		}
		if strings.TrimFunc(m.Means, blank) == "" || len(m.Means) > longestMeans {
			return nil, badAnswer("lacks a sentence that says what an error is")
		}
		for _, evidence := range entry.Evidence {
			number, err := evidence.Student.Int64()
			if err != nil || number < 1 || number > int64(len(batch)) {
				continue
			}
			s := Sighting{m, int(number) - 1, verifiedQuote(evidence.Quote, studentTurns(batch[number-1]))}
			repeated := slices.ContainsFunc(sightings, func(t Sighting) bool { return t.ID == s.ID && t.Transcript == s.Transcript })
			if s.Quote != "" && !repeated {
				sightings = append(sightings, s)
			}
		}
	}
	return sightings, nil
}

// usableID returns a model's id for an error if a teacher could have written it, or else makes one.
func usableID(id, means string) string {
	id = strings.Join(strings.Fields(strings.ToLower(id)), "-")
	if validID.MatchString(id) {
		return id
	}
	return fmt.Sprintf("error-%08x", crc32.ChecksumIEEE([]byte(id+means)))
}
