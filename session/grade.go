package session

import (
	"encoding/json"
	"slices"
	"strings"
)

// A Grade is what the judge made of a transcript.
type Grade struct {
	Score      int      `json:"score"` // the mean of JudgeScore and the dimensions' mean, or Points as a share of OutOf
	Passed     bool     `json:"passed"`
	Feedback   string   `json:"feedback"`
	JudgeScore int      `json:"judge_score"`
	Dimensions []Rating `json:"dimensions"` // in the order of [Dimensions]
	// the grade lacks evidence, or conflicts with itself or the checkpoints, so a teacher should look
	Flagged bool   `json:"flagged,omitempty"`
	Model   string `json:"model"`
	Prompts string `json:"prompts"` // the version of the prompts

	// A grade by a rubric has these, and no Dimensions.
	Rows   []RowGrade `json:"rows,omitempty"` // in the rubric's order
	Points float64    `json:"points,omitempty"`
	OutOf  float64    `json:"out_of,omitempty"`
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

// flagGap is the most points between the judge and the dimensions that raise no flag.
const flagGap = 20

// Unearned reports whether g passes a session that met no required checkpoint. A session flags its own
// grade for this; a caller of [Assess] should do the same.
func (r *Record) Unearned(g Grade) bool {
	return g.Passed && !r.Terms.Worksheet && !slices.ContainsFunc(r.rules(), func(required rule) bool {
		_, met := r.Milestone(required.id)
		return met && !required.optional
	})
}

func verdictSchema() string {
	return objectSchema(field{"feedback", stringSchema}, field{"passed", booleanSchema}, field{"score", integerSchema})
}

func dimensionsSchema() string {
	var fields []field
	for _, d := range Dimensions() {
		fields = append(fields, field{string(d), objectSchema(field{"rationale", stringSchema}, field{"score", integerSchema})})
	}
	return objectSchema(fields...)
}

// withDimensions returns a verdict completed by the answer to CallDimensions.
func (g Grade) withDimensions(resp Response) (Grade, error) {
	ratings, err := parseRatings(resp.Text)
	if err != nil {
		return g, err
	}
	// Whole numbers, scaled by n, keep the rounding and the flag exact.
	n := len(ratings)
	sum := 0
	for _, r := range ratings {
		sum += r.Score
	}
	gap := n*g.JudgeScore - sum
	g.Dimensions = ratings
	g.Score = (n*g.JudgeScore + sum + n) / (2 * n)
	g.Flagged = max(gap, -gap) > n*flagGap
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
	if cleanText(answer.Feedback) == "" || answer.Passed == nil {
		return Grade{}, badAnswer("lacks feedback or a pass or fail")
	}
	score, err := parseScore(answer.Score)
	if err != nil {
		return Grade{}, err
	}
	return Grade{
		Feedback: cleanText(answer.Feedback), Passed: *answer.Passed, JudgeScore: score,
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
		if json.Unmarshal(answer[d], &rated) != nil || cleanText(rated.Rationale) == "" {
			return nil, badAnswer("lacks a rating and rationale for " + string(d))
		}
		score, err := parseScore(rated.Score)
		if err != nil {
			return nil, err
		}
		ratings = append(ratings, Rating{d, cleanText(rated.Rationale), score})
	}
	return ratings, nil
}
