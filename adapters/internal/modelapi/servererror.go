package modelapi

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// A serverError is an error as a server reports it, in lower case.
type serverError struct {
	status  int
	codes   []string
	message string
	body    string
}

// wireError has the fields of every provider's errors. One reader serves
// them all because gateways pass on one provider's errors in another's API.
type wireError struct {
	Message loose `json:"message"`
	Type    loose `json:"type"`
	Code    loose `json:"code"`
	Details struct {
		ErrorCode loose `json:"error_code"`
	} `json:"details"`
}

// loose is a field that is a string on some servers and a number or a list
// on others.
type loose string

func (l *loose) UnmarshalJSON(data []byte) error {
	var s string
	if json.Unmarshal(data, &s) != nil {
		s = string(data)
	}
	*l = loose(strings.ToLower(s))
	return nil
}

// readServerError reads what it can of a reply, and reports whether it has an
// "error" field.
func readServerError(status int, body []byte) (serverError, bool) {
	var list []json.RawMessage
	if json.Unmarshal(body, &list) == nil && len(list) > 0 {
		body = list[0] // Gemini wraps its error in a list
	}
	var envelope struct {
		Error json.RawMessage `json:"error"`
	}
	found := json.Unmarshal(body, &envelope) == nil && len(envelope.Error) > 0 && string(envelope.Error) != "null"
	if !found && status == http.StatusOK {
		return serverError{}, false
	}
	var w wireError
	// A field of an unexpected shape is skipped, and the rest are still read.
	switch {
	case !found:
		_ = json.Unmarshal(body, &w)
	case envelope.Error[0] == '"':
		_ = json.Unmarshal(envelope.Error, &w.Message)
	default:
		_ = json.Unmarshal(envelope.Error, &w)
	}
	if status == http.StatusOK {
		status = http.StatusBadGateway
		if code, err := strconv.Atoi(string(w.Code)); err == nil && code >= 400 && code < 600 {
			status = code
		}
	}
	return serverError{
		status:  status,
		codes:   []string{string(w.Type), string(cmp.Or(w.Details.ErrorCode, w.Code))},
		message: string(w.Message),
		body:    strings.ToLower(string(body)),
	}, found
}

func (c serverError) is(statuses ...int) bool { return slices.Contains(statuses, c.status) }

func (c serverError) coded(parts ...string) bool {
	return containsAny(strings.Join(c.codes, " "), parts)
}

func (c serverError) says(phrases ...string) bool { return containsAny(c.message, phrases) }

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func (c serverError) outOfCredit() bool {
	return c.is(http.StatusPaymentRequired) ||
		c.coded("insufficient_quota", "credit_balance", "spend_limit", "billing_") ||
		c.is(http.StatusBadRequest) && c.says("credit balance", "api usage limits")
}

func (c serverError) filtered() bool {
	return c.coded("content_filter", "content_policy", "invalid_prompt") || c.says("content filtering policy") ||
		c.is(http.StatusForbidden) && c.says("moderation", "flagged")
}

func (c serverError) cutOff() bool { return c.says("could not finish the message") }

// blockedRegion reports whether the provider does not serve the caller's region. It checks OpenAI's,
// Gemini's and Anthropic's wording, in that order.
func (c serverError) blockedRegion() bool {
	return c.coded("unsupported_country") || c.says("location is not supported") ||
		c.is(http.StatusForbidden) && c.says("request not allowed", "country", "region")
}

func (c serverError) badEffort() bool {
	return c.is(http.StatusBadRequest, http.StatusUnprocessableEntity) && c.says("effort", "support thinking", "think value")
}

func (c serverError) wrongKey() bool {
	return c.is(http.StatusUnauthorized, http.StatusForbidden) || c.is(http.StatusBadRequest) && c.says("api key")
}

func (c serverError) notFound() bool {
	return c.is(http.StatusNotFound, http.StatusMethodNotAllowed) || c.coded("model_not_found") ||
		c.is(http.StatusBadRequest) && c.says("model") && c.says("not found", "not exist", "invalid model", "not a valid model")
}

// overflowed reports whether the prompt is too long for the model's context. The word "context" alone
// is not enough: it is also in Go's "context deadline exceeded" and in OpenAI's errors about a schema.
func (c serverError) overflowed() bool {
	return c.is(http.StatusRequestEntityTooLarge) || c.coded("context_length_exceeded", "exceed_context_size") ||
		c.says("context length", "context size", "context window", "prompt is too long") ||
		c.is(http.StatusBadRequest) && c.says("context", "input token count") && c.says("exceed", "long", "limit", "fit")
}

func (c serverError) outputTooLarge() bool {
	return c.is(http.StatusBadRequest, http.StatusUnprocessableEntity) && c.says("max_tokens", "max_completion_tokens") &&
		c.says("too large", "at most", "maximum allowed", "less than", "valid range")
}
