package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
)

// Assess is [Exercise.Assess] for a brief with no materials.
func Assess(ctx context.Context, judge Model, brief Brief, transcript []Line) (Grade, Usage, error) {
	return Exercise{Brief: brief}.Assess(ctx, judge, transcript)
}

// Assess grades a finished transcript, with the prompts that end a session. It
// asks again after a bad answer, and returns any other *ModelError at once.
// The Usage counts every call, even after an error.
func (e Exercise) Assess(ctx context.Context, judge Model, transcript []Line) (Grade, Usage, error) {
	if err := cmp.Or(e.Validate(), needTurn(transcript)); err != nil {
		return Grade{}, Usage{}, err
	}
	a := assessment{Exercise: e, transcript: transcript}
	asker := asker{model: judge}
	for a.grade == nil {
		if err := asker.ask(ctx, a.request(), a.take); err != nil {
			return Grade{}, asker.usage, err
		}
	}
	return *a.grade, asker.usage, nil
}

func needTurn(transcript []Line) error {
	if len(studentTurns(transcript)) == 0 {
		return errors.New("The transcript has no student turn, so there is nothing to grade.")
	}
	return nil
}

// assessTries is how many times an asker sends one request while the answers are bad.
const assessTries = 3

// An asker calls a model outside a session, and adds up what that costs.
type asker struct {
	model Model
	usage Usage
}

// ask sends a request until take accepts the answer, at most assessTries times.
func (a *asker) ask(ctx context.Context, req Request, take func(Response) error) error {
	for try := 1; ; try++ {
		resp, err := a.model.Complete(ctx, req)
		a.usage = a.usage.plus(resp.Usage)
		if err == nil {
			err = take(resp)
		}
		if failed, ok := errors.AsType[*ModelError](err); !ok || failed.Failure != FailBadAnswer || try == assessTries {
			return err
		}
	}
}

func (u Usage) plus(v Usage) Usage {
	return Usage{u.Input + v.Input, u.Cached + v.Cached, u.Output + v.Output}
}

// An assessment is the grading of one transcript, in a session or outside one.
type assessment struct {
	Exercise
	transcript []Line
	abridged   bool // the agent's moves are left out, but never a word of the student's

	verdict *Grade // the verdict, while the dimensions are still to be scored
	retry   retry
	grade   *Grade // set at the end
}

// A retry is what the judge is told when it is asked again. Each cause earns one more try.
type retry struct {
	Unquoted []string `json:"unquoted,omitempty"` // the ids whose quotes were not found
	Echoed   bool     `json:"echoed,omitempty"`   // the judge quoted a marked example
}

func gradingCall(byRubric bool, verdict *Grade) Call {
	switch {
	case byRubric:
		return CallRubric
	case verdict == nil:
		return CallVerdict
	}
	return CallDimensions
}

func (a *assessment) call() Call { return gradingCall(len(a.Materials.Rubric) > 0, a.verdict) }

// request returns the next grading prompt. The prompt for the dimensions omits the verdict, so that
// the two scores are independent and a gap between them is worth flagging.
func (a *assessment) request() Request {
	type example struct {
		Conversation []quotation
		Score        int
		Rows         []RowGrade
	}
	input := struct {
		judgeInput
		Criteria string
		Rubric   Rubric
		Examples []example
		Retry    retry
	}{judgeInput{a.task(), asJudged(a.transcript), a.abridged}, strings.TrimSpace(a.Brief.Criteria), a.Materials.Rubric, nil, a.retry}
	if a.abridged {
		input.Conversation = slices.DeleteFunc(input.Conversation, byAgent)
	}
	for _, x := range a.Materials.Examples {
		input.Examples = append(input.Examples, example{asJudged(x.Transcript), x.Score, x.Rows})
	}
	schema := verdictSchema()
	switch a.call() {
	case CallRubric:
		schema = a.Materials.Rubric.schema()
	case CallDimensions:
		schema = dimensionsSchema()
	}
	return request(a.Brief.Type, a.call(), input.Conversation, input, schema)
}

// take reads the answer to request. After an error nothing has changed.
func (a *assessment) take(resp Response) error {
	g, err := a.parse(resp)
	if err != nil {
		return err
	}
	echoes := a.quotesExample(g)
	switch {
	case echoes && a.retry.Echoed:
		return badAnswer("quotes a marked example")
	case echoes:
		a.retry.Echoed = true
	case len(g.unsupported()) > 0 && len(a.retry.Unquoted) == 0:
		a.retry.Unquoted = g.unsupported()
	case a.call() == CallVerdict:
		a.verdict = a.withoutCriteria(g)
		a.retry = retry{}
	default:
		a.grade = a.withoutCriteria(g)
		a.verdict = nil
		a.retry = retry{}
	}
	return nil
}

func (a *assessment) parse(resp Response) (Grade, error) {
	switch a.call() {
	case CallRubric:
		g, err := a.Materials.parseRubric(resp.Text, studentTurns(a.transcript))
		g.Model = resp.Model
		g.Prompts = promptsVersion(a.Brief.Type)
		return g, err
	case CallVerdict:
		return parseVerdict(a.Brief.Type, resp)
	}
	return a.verdict.withDimensions(resp)
}

// prose returns the judge's own words in g, all of which a student may read.
func (g *Grade) prose() []*string {
	texts := []*string{&g.Feedback}
	for i := range g.Dimensions {
		texts = append(texts, &g.Dimensions[i].Rationale)
	}
	for i := range g.Rows {
		texts = append(texts, &g.Rows[i].Reason)
	}
	return texts
}

func (a *assessment) withoutCriteria(g Grade) *Grade {
	for _, text := range g.prose() {
		*text = withoutSecret(*text, a.Brief.Criteria, a.public())
	}
	return &g
}

// quotesExample reports whether g repeats words that only a marked example has.
func (a *assessment) quotesExample(g Grade) bool {
	if len(a.Materials.Examples) == 0 {
		return false
	}
	var prose []string
	for _, text := range g.prose() {
		prose = append(prose, *text)
	}
	known := append(studentTurns(a.transcript), a.public())
	for _, row := range a.Materials.Rubric {
		for _, level := range row.Levels {
			known = append(known, level.Means)
		}
	}
	return slices.ContainsFunc(a.Materials.Examples, func(x Example) bool {
		return slices.ContainsFunc(studentTurns(x.Transcript), func(turn string) bool {
			return len(words(turn)) >= secretRun && repeats(strings.Join(prose, "\n"), turn, strings.Join(known, "\n"), secretRun)
		})
	})
}
