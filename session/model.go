package session

import (
	"context"
	"encoding/json"
	"time"
)

// A Model answers one request with JSON that follows the request's schema.
// It must be safe for concurrent use.
type Model interface {
	// Complete returns a *ModelError when the provider gave no usable answer.
	// The Response's Usage is filled in even then, if tokens were spent.
	Complete(ctx context.Context, req Request) (Response, error)
}

// A Call is one of the kinds of question put to a model. It also names the answer's JSON schema.
type Call string

// The calls. CallAgent and CallStudent go to the agent's model, the rest to the judge's.
const (
	CallCheckpoints Call = "checkpoints"
	CallAgent       Call = "agent"
	CallVerdict     Call = "verdict"
	CallDimensions  Call = "dimensions"

	CallRubric         Call = "rubric"
	CallMisconceptions Call = "misconceptions"
	CallDiscover       Call = "discover"
	CallStudent        Call = "student"
	CallLeak           Call = "leak"
)

// A Request is a whole prompt. The system prompt and all the messages but the
// last come again in the session's next request of that kind, so they are worth caching.
type Request struct {
	Call     Call
	System   string
	Messages []Message       // roles alternate, and the first and last are the user's
	Schema   json.RawMessage // raw, because the order of its fields matters
	// MaxOutput, if it is not 0, lowers the limit on the answer's tokens, thinking included.
	MaxOutput int
}

// A Role says who speaks in a prompt.
type Role string

// The roles.
const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
)

// A Message is one part of a prompt.
type Message struct {
	Role Role
	Text string
}

// A Response is an answer that came to a normal stop. Its Text is as the
// model wrote it, code fences and all.
type Response struct {
	Text  string
	Model string // such as "openai/gpt-5", recorded with each grade
	Usage Usage
}

// Usage counts tokens. Input includes Cached, and Output includes thinking.
type Usage struct {
	Input  int64 `json:"input"`
	Cached int64 `json:"cached"`
	Output int64 `json:"output"`
}

// A Failure is the kind of a ModelError, which decides who can mend it.
type Failure string

// The failures.
const (
	FailUnavailable Failure = "unavailable" // no connection, a time-out, a rate limit or a 5xx: waiting helps
	FailQuota       Failure = "quota"       // no credit left: the operator must pay
	FailSetup       Failure = "setup"       // a wrong key, model name or address: the operator must fix it
	FailTooLong     Failure = "too-long"    // the prompt exceeds the model's context
	FailBadAnswer   Failure = "bad-answer"  // refused, cut off, empty or malformed: asking again may help
)

// A ModelError says why a call gave no answer. It holds no key and none of a
// student's words, so it may be logged and shown to staff.
type ModelError struct {
	Failure    Failure
	Reason     string        // the cause and, where there is one, the fix
	RetryAfter time.Duration // how long the provider asked to be left alone, or 0
	Throttled  bool          // the provider is limiting the rate of calls, and is not down
}

func (e *ModelError) Error() string { return e.Reason }
