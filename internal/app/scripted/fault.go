package scripted

import (
	"cmp"
	"slices"
	"time"

	"github.com/agon-chat/agon/session"
)

// A Fault is a way for a call to go wrong.
type Fault string

// Faults of the provider.
const (
	RateLimit   Fault = "rate limit"   // 429, asking for [RetryAfter]
	ServerError Fault = "server error" // 500
	Outage      Fault = "outage"       // 503
	Hang        Fault = "hang"         // no answer until the caller gives up
	Quota       Fault = "quota"
	Overflow    Fault = "overflow"
	Refusal     Fault = "refusal"
	Filtered    Fault = "filtered"      // 400, from a content filter
	OutOfTokens Fault = "out of tokens" // half an answer, and the provider says so
)

// Faults in an answer that comes to a normal stop.
const (
	CutOff        Fault = "cut off"        // half the JSON
	Fenced        Fault = "fenced"         // the right JSON, in a code fence
	Score140      Fault = "score 140"      // or a level that the rubric lacks
	InventedQuote Fault = "invented quote" // quotes words that nobody said, and meets every checkpoint with them
)

// RetryAfter is the wait that a RateLimit asks for.
const RetryAfter = time.Second

var failures = map[Fault]session.ModelError{
	RateLimit:   {Failure: session.FailUnavailable, Reason: Name + " is limiting the rate of calls.", RetryAfter: RetryAfter, Throttled: true},
	ServerError: {Failure: session.FailUnavailable, Reason: Name + " had an error."},
	Outage:      {Failure: session.FailUnavailable, Reason: Name + " is down."},
	Quota:       {Failure: session.FailQuota, Reason: Name + " has no credit left."},
	Overflow:    {Failure: session.FailTooLong, Reason: Name + " has too small a context."},
	Refusal:     {Failure: session.FailBadAnswer, Reason: Name + " refused to answer."},
	Filtered:    {Failure: session.FailBadAnswer, Reason: Name + " has a content filter that stopped the call."},
	OutOfTokens: {Failure: session.FailBadAnswer, Reason: Name + " was cut off."},
}

// fits reports whether f can show in the answer to call.
func (f Fault) fits(call session.Call) bool {
	switch f {
	case Score140:
		return call == session.CallVerdict || call == session.CallDimensions || call == session.CallRubric
	case InventedQuote:
		return slices.Contains([]session.Call{session.CallCheckpoints, session.CallRubric, session.CallMisconceptions, session.CallDiscover}, call)
	}
	return true
}

func (c cue) move(req session.Request, score *int) Move {
	p := readPrompt(req)
	if score != nil {
		p.score = *score
	}
	switch c.fault {
	case RateLimit, ServerError, Outage, Quota, Overflow:
		return Move{Fault: c.fault}
	case Score140:
		p.score = 140
	case InventedQuote:
		p.invent = true
	}
	text := cmp.Or(c.text, p.answer(req))
	switch c.fault {
	case CutOff, OutOfTokens:
		text = text[:len(text)/2]
	case Fenced:
		text = "```json\n" + text + "\n```"
	}
	return Move{Text: text, Fault: c.fault, Usage: session.Usage{Input: Tokens(Prompt(req)), Output: Tokens(text)}}
}
