package fakeslack

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

// A view is a modal as the bot describes it.
type view struct {
	Type     string  `json:"type"`
	Callback string  `json:"callback_id"`
	Private  string  `json:"private_metadata"`
	Title    *node   `json:"title"`
	Submit   *node   `json:"submit"`
	Close    *node   `json:"close"`
	Blocks   []*node `json:"blocks"`
}

// A form is a modal on someone's screen.
type form struct {
	view
	id     string
	in     *conversation
	values map[string]string
	files  []*file
}

func (p *person) setForm(f *form) {
	p.form = f
	p.hasForm.Set(f != nil)
}

// ShareForm implements [fakechat.Service].
func (s *Server) ShareForm(ctx context.Context, who, owner fakechat.Person) error {
	p := s.awaitForm(ctx, owner)
	s.mu.Lock()
	defer s.mu.Unlock()
	if p.form == nil {
		return errNoForm
	}
	f := *p.form
	f.values = maps.Clone(f.values)
	s.person(who).setForm(&f)
	return nil
}

// awaitForm waits for a person's form to open, which happens after its command is acknowledged. It
// takes the lock.
func (s *Server) awaitForm(ctx context.Context, who fakechat.Person) *person {
	s.mu.Lock()
	p := s.person(who)
	s.mu.Unlock()
	opening, cancel := context.WithTimeout(ctx, ackTime)
	defer cancel()
	_ = p.hasForm.Wait(opening) // the caller checks whether a form is open
	return p
}

func (s *Server) openView(r *request) (object, error) {
	var v view
	err := json.Unmarshal([]byte(r.Get("view")), &v)
	if err == nil {
		err = checkView(v)
	}
	if err != nil {
		return nil, s.malformed(r.method, "invalid_arguments", err)
	}
	t := s.triggers[r.Get("trigger_id")]
	switch {
	case t == nil:
		return nil, s.malformed(r.method, "invalid_trigger_id", errors.New("no such trigger"))
	case t.used:
		return nil, refusal("exchanged_trigger_id")
	case time.Since(t.given) > ackTime:
		return nil, refusal("expired_trigger_id")
	}
	t.used = true
	f := &form{view: v, id: s.newID("V"), in: t.in, values: map[string]string{}}
	for _, b := range v.Blocks {
		if b.Type != "input" {
			continue
		}
		f.values[b.BlockID] = b.Element.InitialValue
		if b.Element.InitialOption != nil {
			f.values[b.BlockID] = b.Element.InitialOption.Value
		}
		if b.Element.Type == "file_input" && !s.allows("files:read") {
			return nil, refusal("missing_scope")
		}
	}
	t.by.setForm(f)
	return object{"view": object{"id": f.id}}, nil
}

func checkView(v view) error {
	var c checker
	c.require(v.Type == "modal", "a view of type %q", v.Type)
	c.label(v.Title, "the title", 24)
	if v.Submit != nil || slices.ContainsFunc(v.Blocks, func(b *node) bool { return b.Type == "input" }) {
		c.label(v.Submit, "the submit button", 24)
	}
	if v.Close != nil {
		c.label(v.Close, "the close button", 24)
	}
	c.length(v.Private, "private_metadata", 0, 3000)
	c.length(v.Callback, "callback_id", 0, 255)
	c.blocks(v.Blocks, 100)
	return c.err
}

var errNoForm = errors.New("no form is open")

// submitIfAsked submits a file in the form that a command opens. If none opens, as when the command is
// refused, that is not an error. Call it without the lock.
func (s *Server) submitIfAsked(ctx context.Context, p *person, f fakechat.File) error {
	if err := s.Submit(ctx, p.name, nil, f); !errors.Is(err, errNoForm) {
		return err
	}
	return ctx.Err()
}

// Submit implements [fakechat.Service].
func (s *Server) Submit(ctx context.Context, who fakechat.Person, values map[string]string, files ...fakechat.File) error {
	p := s.awaitForm(ctx, who)
	f, sent, err := s.send(p, values, files)
	if err != nil {
		return err
	}
	payload, err := s.await(ctx, sent)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if payload != nil {
		return s.showErrors(p, f, payload)
	}
	if p.form == f {
		p.setForm(nil)
	}
	return nil
}

// send fills in a person's open form and sends the submission. It takes the lock.
func (s *Server) send(p *person, values map[string]string, files []fakechat.File) (*form, *pendingEnvelope, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := p.form
	if f == nil {
		return nil, nil, errNoForm
	}
	for name, value := range values {
		if _, ok := f.values[name]; !ok {
			return nil, nil, fmt.Errorf("the form has no field %q", name)
		}
		f.values[name] = value
	}
	if len(files) > 0 {
		f.files = s.keepFiles(files)
	}
	state := object{}
	blocks := []object{}
	for _, b := range f.Blocks {
		blocks = append(blocks, object{"type": b.Type, "block_id": b.BlockID})
		if b.Type == "input" {
			value, err := s.fieldState(f, b)
			if err != nil {
				return nil, nil, fmt.Errorf("field %q: %w", b.BlockID, err)
			}
			state[b.BlockID] = object{b.Element.ActionID: value}
		}
	}
	return f, s.act("interactive", p, f.in, object{
		"type": "view_submission", "team": object{"id": Team}, "user": p.actor(),
		"view": object{"id": f.id, "callback_id": f.Callback, "private_metadata": f.Private, "blocks": blocks, "state": object{"values": state}},
	}), nil
}

// fieldState returns a field's value as a submission carries it, after the checks that Slack's client
// makes.
func (s *Server) fieldState(f *form, b *node) (object, error) {
	e := b.Element
	value := f.values[b.BlockID]
	state := object{"type": e.Type}
	switch {
	case e.Type == "file_input" && e.MaxFiles > 0 && len(f.files) > e.MaxFiles:
		return nil, errors.New("too many files")
	case e.Type == "file_input" && len(f.files) > 0:
		state["files"] = s.describeFiles(f.files)
	case value == "" && !b.Optional:
		return nil, errors.New("it is required")
	case value == "":
		state["value"], state["selected_option"] = nil, nil
	case e.Type == "static_select":
		if !slices.ContainsFunc(e.Options, func(o *node) bool { return o.Value == value }) {
			return nil, fmt.Errorf("%q is not on offer", value)
		}
		state["selected_option"] = object{"value": value}
	case len([]rune(value)) > 3000:
		return nil, errors.New("it is too long")
	default:
		state["value"] = value
	}
	return state, nil
}

func (s *Server) showErrors(p *person, f *form, payload []byte) error {
	var ack struct {
		Action string            `json:"response_action"`
		Errors map[string]string `json:"errors"`
	}
	if json.Unmarshal(payload, &ack) != nil || ack.Action != "errors" || len(ack.Errors) == 0 {
		return s.malformed("a form's acknowledgement", "invalid_payload", errors.New("it has no errors"))
	}
	for _, field := range slices.Sorted(maps.Keys(ack.Errors)) {
		if _, ok := f.values[field]; !ok {
			return s.malformed("a form's acknowledgement", "invalid_payload", fmt.Errorf("no field %q", field))
		}
		s.showEphemeral(p, f.in, content{shown: ack.Errors[field], raw: string(payload)})
	}
	return nil
}
