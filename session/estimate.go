package session

import (
	"time"
	"unicode/utf8"
)

// An Estimate is a rough count of tokens, in and out, made without a model's
// tokenizer and before any saving from a cache.
type Estimate struct {
	Session   int64 // one student, who takes two turns for each required checkpoint
	Readings  int64 // the part of Session that is readings
	Context   int64 // the context that the longest prompt and its answer need, after the last turn
	Rehearsal int64 // all the personas, if each uses every turn
}

// What an estimate assumes, in tokens.
const (
	exchangeTokens = 300 // a student's turn and the agent's reply
	answerTokens   = 250
	gradeTokens    = 1000 // the answer to a grading call
)

// Estimate says what e may cost. It is the zero Estimate if e is not valid.
func (e Exercise) Estimate() Estimate {
	s, err := e.Start(Terms{}, time.Time{})
	if err != nil {
		return Estimate{}
	}
	agent := tokensIn(s.agentRequest())
	s.Turns = 1
	judge := tokensIn(s.checkpointsRequest())
	a := assessment{Exercise: e}
	endings := []int64{tokensIn(a.request())}
	if a.call() == CallVerdict {
		endings = append(endings, endings[0])
	}
	if len(e.Materials.Misconceptions) > 0 {
		endings = append(endings, tokensIn(e.tagRequest(nil, retry{})))
	}
	// A call made after n turns reads n exchanges.
	call := func(prompt, n int64) int64 { return prompt + n*exchangeTokens + answerTokens }
	session := func(turns int64) int64 {
		total := call(agent, 0)
		for n := range turns {
			total += call(judge, n+1) + call(agent, n+1)
		}
		for _, prompt := range endings {
			total += prompt + turns*exchangeTokens + gradeTokens
		}
		return total
	}

	var turns int64
	for _, r := range e.rules() {
		if !r.optional {
			turns = min(turns+2, MaxTurns)
		}
	}
	rehearsal := session(MaxTurns)
	for n := range int64(MaxTurns + 1) { // the student's turns and the check for a leak
		rehearsal += call(judge, n)
	}
	longest := max(agent, judge, endings[0], endings[len(endings)-1])
	return Estimate{
		Session:   session(turns),
		Readings:  tokens(e.Materials.NumberedReadings()) * (1 + 2*turns + int64(len(endings))),
		Context:   longest + MaxTurns*exchangeTokens + gradeTokens,
		Rehearsal: rehearsal * int64(len(Personas())),
	}
}

func tokensIn(req Request) int64 {
	total := tokens(req.System) + tokens(string(req.Schema))
	for _, m := range req.Messages {
		total += tokens(m.Text)
	}
	return total
}

// tokens counts a quarter of a token for a character of ASCII, a half for one
// of two bytes, such as Greek, and a whole for any other, such as Chinese.
func tokens(text string) int64 {
	var quarters int64
	for _, r := range text {
		quarters += min(4, int64(1)<<(utf8.RuneLen(r)-1))
	}
	return (quarters + 3) / 4
}
