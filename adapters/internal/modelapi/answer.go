package modelapi

import (
	"cmp"
	"errors"
	"strings"
	"sync/atomic"

	"github.com/agon-chat/agon/session"
)

// A Stop is why a model stopped writing.
type Stop int

// The stops. The zero value stands for any that Agon does not know.
const (
	StopNormal Stop = iota + 1
	StopLength
	StopContext
	StopRefusal
)

const tooLong = "has too small a context for this conversation"

// roomForAnswer is the least output, in tokens, that a context should leave.
const roomForAnswer = 1024

// Answer returns text if it came to a normal stop, and otherwise says why it
// cannot be used. maxOutput is the limit that the request set.
func (e *Endpoint) Answer(text string, stop Stop, usage session.Usage, maxOutput int) (session.Response, error) {
	resp := session.Response{Model: e.Name, Usage: usage}
	// Local servers give the same stop reason for a full context and for the output limit. Stopping
	// well short of the limit means a full context.
	contextFull := stop == StopLength && usage.Output > 0 && usage.Output < int64(min(maxOutput, roomForAnswer))
	switch {
	case stop == StopContext || contextFull:
		return resp, e.Fail(session.FailTooLong, "%s. %s", tooLong, e.Fixes.TooLong)
	case stop == StopLength:
		return resp, e.Fail(session.FailBadAnswer, "was cut off before the end of its answer. If this lasts, raise AGON_MODEL_MAX_OUTPUT.")
	case stop == StopRefusal:
		return resp, e.Fail(session.FailBadAnswer, "refused to answer. If this lasts, reword the scenario or use another model.")
	case stop != StopNormal:
		return resp, e.Fail(session.FailBadAnswer, "did not finish its answer. If this lasts, use another model.")
	case strings.TrimSpace(text) == "":
		return resp, e.Fail(session.FailBadAnswer, "gave an empty answer. If this lasts, use another model.")
	}
	resp.Text = text
	return resp, nil
}

// SchemaInPrompt returns the system prompt for a server that cannot enforce
// the request's schema.
func SchemaInPrompt(req session.Request) string {
	return req.System + "\n\nAnswer with one JSON object and nothing else. It must follow this JSON schema:\n" + string(req.Schema)
}

// A SchemaSupport learns whether a server takes schemas. The zero value
// assumes that it does.
type SchemaSupport struct{ lacking atomic.Bool }

// Try calls post with a schema and, if the server rejects that, without. It stops sending schemas only
// if the server complained of the schema and then answered, so that one odd request does not affect
// later requests.
func (s *SchemaSupport) Try(post func(withSchema bool) error) error {
	if s.lacking.Load() {
		return post(false)
	}
	rejection := post(true)
	if !Rejected(rejection) {
		return rejection
	}
	err := post(false)
	if err == nil && Rejected(rejection, "format", "schema", "output_config") {
		s.lacking.Store(true)
	}
	return err
}

// WorthCaching reports whether message i of a request ends a part of it that
// will be sent again. The two grading calls differ in their schemas, which hosted caches count as part of the prefix.
func WorthCaching(req session.Request, i int) bool {
	repeated := req.Call == session.CallAgent || req.Call == session.CallCheckpoints
	return repeated && i < len(req.Messages)-1 && req.Messages[i].Role == session.RoleUser
}

// CleanKey trims a pasted key, and refuses one that no header can carry.
func CleanKey(key string) (string, error) {
	key = strings.TrimSpace(key)
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", errors.New("the key has a space or an unusual character in it; copy it again")
	}
	return key, nil
}

// OutputLimit returns a client's limit on output tokens, or the request's own if that is lower.
func OutputLimit(req session.Request, limit int) int { return min(limit, cmp.Or(req.MaxOutput, limit)) }
