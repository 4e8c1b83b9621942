package session

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// A Grade is what the judge made of a transcript.
type Grade struct {
	Score      int      `json:"score"` // the mean of JudgeScore and the dimensions' mean
	Passed     bool     `json:"passed"`
	Feedback   string   `json:"feedback"`
	JudgeScore int      `json:"judge_score"`
	Dimensions []Rating `json:"dimensions"`        // in the order of [Dimensions]
	Flagged    bool     `json:"flagged,omitempty"` // it is at odds with itself or with the checkpoints, so a teacher should look
	Model      string   `json:"model"`
	Prompts    string   `json:"prompts"` // the version of the prompts
}

// A Rating is the score on one dimension.
type Rating struct {
	Dimension Dimension `json:"dimension"`
	Rationale string    `json:"rationale"`
	Score     int       `json:"score"`
}

// A Dimension is a quality on which every dialogue is rated.
type Dimension string

// Dimensions lists the four dimensions.
func Dimensions() []Dimension {
	return []Dimension{"conceptual_accuracy", "communication_clarity", "problem_solving_approach", "completeness"}
}

// Label returns d's name for people.
func (d Dimension) Label() string {
	words := strings.NewReplacer("problem_", "problem-", "_", " ").Replace(string(d))
	first := min(1, len(words))
	return strings.ToUpper(words[:first]) + words[first:]
}

// PassMark is the least score that passes on the scale that the judge is given.
const PassMark = 60

const (
	flagGap     = 20 // points between the judge and the dimensions
	assessTries = 3  // for each call, while the answers are bad
)

// Assess grades a finished transcript against a brief, with the prompts that
// end a session. It asks again after a bad answer, and returns any other
// *ModelError at once. The Usage counts every call, even after an error.
func Assess(ctx context.Context, judge Model, brief Brief, transcript []Line) (Grade, Usage, error) {
	if err := brief.Validate(); err != nil {
		return Grade{}, Usage{}, err
	}
	if !slices.ContainsFunc(asJudged(transcript), byStudent) {
		return Grade{}, Usage{}, errors.New("The transcript has no student turn, so there is nothing to grade.")
	}
	var grade Grade
	var usage Usage
	for _, call := range []Call{CallVerdict, CallDimensions} {
		req := gradingRequest(call, brief, transcript, false)
		for try := 1; ; try++ {
			resp, err := judge.Complete(ctx, req)
			usage = Usage{usage.Input + resp.Usage.Input, usage.Cached + resp.Usage.Cached, usage.Output + resp.Usage.Output}
			if err == nil {
				grade, err = grade.with(call, brief, resp)
			}
			if err == nil {
				break
			}
			if failed, ok := errors.AsType[*ModelError](err); !ok || failed.Failure != FailBadAnswer || try == assessTries {
				return Grade{}, usage, err
			}
		}
	}
	return grade, usage, nil
}

// Unearned reports whether g passes a session that met no required checkpoint.
// The session flags such a grade of its own; do the same with one from [Assess].
func (r *Record) Unearned(g Grade) bool {
	return g.Passed && !r.Terms.Worksheet && !slices.ContainsFunc(r.Brief.rules(), func(required rule) bool {
		_, met := r.Milestone(required.id)
		return met && !required.optional
	})
}

// gradingRequest does not show the scoring step the verdict: the flag means
// something only if the two are reached apart. Abridging drops the agent's
// moves, never a word of the student's.
func gradingRequest(call Call, brief Brief, transcript []Line, abridged bool) Request {
	input := struct {
		judgeInput
		Criteria string
	}{judgeInput{brief.task(), asJudged(transcript), abridged}, strings.TrimSpace(brief.Criteria)}
	if abridged {
		input.Conversation = slices.DeleteFunc(input.Conversation, byAgent)
	}
	fields := []field{{"feedback", stringSchema}, {"passed", booleanSchema}, {"score", integerSchema}}
	if call == CallDimensions {
		fields = nil
		for _, d := range Dimensions() {
			fields = append(fields, field{string(d), objectSchema(field{"rationale", stringSchema}, field{"score", integerSchema})})
		}
	}
	return request(brief.Type, call, input.Conversation, input, objectSchema(fields...))
}

// with returns g with the answer to a grading call added, or g as it was.
func (g Grade) with(call Call, brief Brief, resp Response) (Grade, error) {
	if call == CallVerdict {
		verdict, err := parseVerdict(brief.Type, resp)
		verdict.Feedback = withoutCriteria(verdict.Feedback, brief)
		return verdict, err
	}
	ratings, err := parseRatings(resp.Text)
	if err != nil {
		return g, err
	}
	// Whole numbers, scaled by n, keep the rounding and the flag exact.
	n, sum := len(ratings), 0
	for i, r := range ratings {
		ratings[i].Rationale = withoutCriteria(r.Rationale, brief)
		sum += r.Score
	}
	gap := n*g.JudgeScore - sum
	g.Dimensions, g.Score, g.Flagged = ratings, (n*g.JudgeScore+sum+n)/(2*n), max(gap, -gap) > n*flagGap
	if g.Passed != (g.Score >= PassMark) {
		g.Flagged = true
	}
	if resp.Model != g.Model {
		g.Model += ", " + resp.Model
	}
	return g, nil
}

func parseVerdict(t Type, resp Response) (Grade, error) {
	answer, err := decode[struct {
		Feedback string
		Passed   *bool
		Score    json.Number
	}](resp.Text)
	if err != nil {
		return Grade{}, err
	}
	if tidy(answer.Feedback) == "" || answer.Passed == nil {
		return Grade{}, badAnswer("lacks feedback or a pass or fail")
	}
	score, err := parseScore(answer.Score)
	if err != nil {
		return Grade{}, err
	}
	return Grade{
		Feedback: tidy(answer.Feedback), Passed: *answer.Passed, JudgeScore: score,
		Model: resp.Model, Prompts: promptsVersion(t),
	}, nil
}

func parseRatings(text string) ([]Rating, error) {
	answer, err := decode[map[Dimension]json.RawMessage](text)
	if err != nil {
		return nil, err
	}
	var ratings []Rating
	for _, d := range Dimensions() {
		var rated struct {
			Rationale string
			Score     json.Number
		}
		if json.Unmarshal(answer[d], &rated) != nil || tidy(rated.Rationale) == "" {
			return nil, badAnswer("lacks a rating and rationale for " + string(d))
		}
		score, err := parseScore(rated.Score)
		if err != nil {
			return nil, err
		}
		ratings = append(ratings, Rating{d, tidy(rated.Rationale), score})
	}
	return ratings, nil
}
