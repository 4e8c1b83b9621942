package fakediscord

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

const maxFieldText = 4000

// An openForm is a modal on someone's screen.
type openForm struct {
	CustomID   string `json:"custom_id"`
	Title      string
	Components []component

	opener *interaction
}

// ShareForm opens for who the form that owner has open.
func (s *Server) ShareForm(_ context.Context, who, owner fakechat.Person) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.person(who).form = s.person(owner).form
	if s.person(who).form == nil {
		return fmt.Errorf("%s has no form open", owner)
	}
	return nil
}

func (s *Server) openModal(i *interaction, data json.RawMessage) answer {
	f := &openForm{opener: i}
	if err := json.Unmarshal(data, f); err != nil {
		return malformed("%v", err)
	}
	if !within(f.CustomID, 1, 100) || !within(f.Title, 1, 45) || len(f.Components) < 1 || len(f.Components) > 5 {
		return malformed("a modal has an id, a title of at most 45 characters, and 1 to 5 components")
	}
	ids := map[string]bool{}
	for _, c := range f.Components {
		if err := checkField(c); err != nil {
			return malformed("the field %q: %v", c.Label, err)
		}
		ids[c.Component.CustomID] = true
	}
	if len(ids) < len(f.Components) {
		return malformed("two fields share an id")
	}
	i.who.form = f
	return noContent
}

func checkField(c component) error {
	if c.Type != label || c.Component == nil || !within(c.Label, 1, 45) || length(c.Description) > 100 || !within(c.Component.CustomID, 1, 100) {
		return errors.New("want a label of at most 45 characters, a description of at most 100, and an input with an id")
	}
	switch in := c.Component; in.Type {
	case textInput:
		if in.Style < 1 || in.Style > 2 || in.MaxLength > maxFieldText || length(in.Value) > cmp.Or(in.MaxLength, maxFieldText) {
			return errors.New("a bad style, or too long a value")
		}
	case selectMenu:
		var choices []choice
		for _, o := range in.Options {
			choices = append(choices, choice{o.Label, o.Value})
		}
		if len(choices) == 0 {
			return errors.New("a menu without options")
		}
		return checkChoices(choices)
	case fileUpload:
	default:
		return fmt.Errorf("an input of type %d", in.Type)
	}
	return nil
}

// fillIn returns a submission's data, or what Discord's form would object to.
func (s *Server) fillIn(f *openForm, values map[string]string, files []fakechat.File) (object, error) {
	for name := range values {
		if !slices.ContainsFunc(f.Components, func(c component) bool { return c.Component.CustomID == name }) {
			return nil, fmt.Errorf("the form %q has no field %q", f.Title, name)
		}
	}
	var fields []object
	known := resolved{}
	for _, c := range f.Components {
		in := *c.Component
		value, err := in.valueFrom(values)
		if in.Type == fileUpload && len(files) > 0 {
			value = known.attach(s.store(files[0]))
			files = files[1:]
		}
		if value == "" && (in.Required == nil || *in.Required) {
			err = errors.New("is required")
		}
		if err != nil {
			return nil, fmt.Errorf("the field %q %w", in.CustomID, err)
		}
		field := object{"type": in.Type, "custom_id": in.CustomID}
		if in.Type == textInput {
			field["value"] = value
		} else {
			field["values"] = slices.DeleteFunc([]string{value}, func(v string) bool { return v == "" })
		}
		fields = append(fields, object{"type": label, "component": field})
	}
	if len(files) > 0 {
		return nil, fmt.Errorf("the form %q has no room for the file %s", f.Title, files[0].Name)
	}
	return object{"custom_id": f.CustomID, "components": fields, "resolved": known}, nil
}

func (in component) valueFrom(values map[string]string) (string, error) {
	value, given := values[in.CustomID]
	for _, o := range in.Options {
		if given && o.Value == value || !given && o.Default {
			return o.Value, nil
		}
	}
	switch {
	case !given:
		return in.Value, nil
	case in.Type != textInput && value != "":
		return "", fmt.Errorf("does not offer %q", value)
	case length(value) > cmp.Or(in.MaxLength, maxFieldText):
		return "", errors.New("does not take so long a text")
	}
	return value, nil
}
