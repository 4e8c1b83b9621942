package fakemodel

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agon-chat/agon/session"
)

type message struct {
	Role    session.Role `json:"role"`
	Content string       `json:"content"`
}

func known(model string) bool { return model == Agent || model == Judge }

// rebuild makes a session.Request of a conversation that may begin with a
// system message. With no schema, it looks for one on that message's last
// line, as a real model would have to.
func rebuild(messages []message, schema json.RawMessage) (session.Request, error) {
	req := session.Request{Schema: schema}
	if len(messages) > 0 && messages[0].Role == "system" {
		req.System = messages[0].Content
		messages = messages[1:]
	}
	if len(messages)%2 == 0 {
		return req, errors.New("messages: the conversation must begin and end with a user message")
	}
	for i, m := range messages {
		if m.Role != []session.Role{session.RoleUser, session.RoleAssistant}[i%2] {
			return req, fmt.Errorf("messages.%d: roles must alternate between user and assistant", i)
		}
		if strings.TrimSpace(m.Content) == "" {
			return req, fmt.Errorf("messages.%d: content must not be empty", i)
		}
		req.Messages = append(req.Messages, session.Message{Role: m.Role, Text: m.Content})
	}
	if schema == nil {
		req.Schema = json.RawMessage(req.System[strings.LastIndex(req.System, "\n")+1:])
	}
	var root node
	if err := decode(req.Schema, &root); err != nil {
		return req, fmt.Errorf("invalid schema: %w", err)
	}
	if root.Type != "object" {
		return req, errors.New("invalid schema: its root must be an object")
	}
	req.Call = root.call()
	return req, root.check()
}

// A node has the keywords that every provider takes, and decoding refuses the rest.
type node struct {
	Type                 string          `json:"type"`
	Description          string          `json:"description"`
	Enum                 []string        `json:"enum"`
	Items                *node           `json:"items"`
	Properties           map[string]node `json:"properties"`
	Required             []string        `json:"required"`
	AdditionalProperties *bool           `json:"additionalProperties"`
}

func (n node) check() error {
	switch n.Type {
	case "string", "integer", "number", "boolean":
		if n.Enum != nil && len(n.Enum) == 0 {
			return errors.New("invalid schema: an enum is empty")
		}
		return nil
	case "array":
		if n.Items == nil {
			return errors.New("invalid schema: an array has no items")
		}
		return n.Items.check()
	case "object":
		return n.checkObject()
	}
	return fmt.Errorf("invalid schema: unknown type %q", n.Type)
}

func (n node) checkObject() error {
	if n.AdditionalProperties == nil || *n.AdditionalProperties {
		return errors.New("invalid schema: additionalProperties must be false")
	}
	if !slices.Equal(slices.Sorted(maps.Keys(n.Properties)), slices.Sorted(slices.Values(n.Required))) {
		return errors.New("invalid schema: required must list every property")
	}
	for _, property := range n.Properties {
		if err := property.check(); err != nil {
			return err
		}
	}
	return nil
}

// call identifies a request's Call by its schema's fields, since only OpenAI's API names a schema.
func (n node) call() session.Call {
	switch {
	case slices.Contains(n.Required, "checkpoints"):
		return session.CallCheckpoints
	case slices.Contains(n.Required, "program"):
		return session.CallProgram
	case slices.Contains(n.Required, "rows"):
		return session.CallRubric
	case slices.Contains(n.Required, "misconceptions"):
		return session.CallMisconceptions
	case slices.Contains(n.Required, "errors"):
		return session.CallDiscover
	case slices.Contains(n.Required, "message"):
		return session.CallStudent
	case slices.Contains(n.Required, "gave_answer"):
		return session.CallLeak
	case slices.Contains(n.Required, "feedback"):
		return session.CallVerdict
	case slices.Contains(n.Required, "completeness"):
		return session.CallDimensions
	}
	return session.CallAgent
}
