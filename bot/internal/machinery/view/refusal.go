package view

import (
	"errors"

	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// A Refusal is an error as chat shows it: a message with the reason and the next step.
type Refusal struct {
	*Message
	// Key is the argument, form field or course file key at fault, if any.
	Key string
	// origin is the use case's refusal from which this Refusal was made, if any.
	origin error
}

// Refuse makes a Refusal of one paragraph, for a mistake that only chat can have, such as one of syntax.
func Refuse(format string, values ...any) *Refusal {
	return &Refusal{Message: Say(format, values...)}
}

// RefuseWith makes a Refusal of a whole message.
func RefuseWith(m *Message) *Refusal { return &Refusal{Message: m} }

// AsRefusal returns an error as a Refusal, if it is one or is a use case's refusal.
func AsRefusal(err error) (*Refusal, bool) {
	if r, ok := errors.AsType[*Refusal](err); ok {
		return r, true
	}
	if r, ok := refusal.As(err); ok {
		return &Refusal{Message: Say("%s", r.Phrase), Key: r.Field, origin: r}, true
	}
	return nil, false
}

// Advise adds advice to a refusal that has the given code or cause or, if that
// is nil, to any refusal. It returns every other error as it is.
func Advise(err, cause error, advice *Message) error {
	r, ok := AsRefusal(err)
	if !ok || cause != nil && !errors.Is(err, cause) {
		return err
	}
	r.Append(advice)
	return r
}

// Reword shows a use case's refusal in other words, where chat has a more direct way to say it.
func Reword(err error, m *Message) *Refusal { return &Refusal{Message: m, origin: err} }

// Also starts advice that continues the refusal's paragraph.
func Also(format string, values ...any) *Message { return new(Message).Also(format, values...) }

// Next starts advice that is a button with a command line.
func Next(label, line string) *Message { return new(Message).Button(label, line) }

// At names the key at fault.
func (r *Refusal) At(key string) *Refusal {
	r.Key = key
	return r
}

// Then offers a command line as the next step.
func (r *Refusal) Then(label, line string) *Refusal {
	r.Button(label, line)
	return r
}

func (r *Refusal) Error() string { return r.Text() }

func (r *Refusal) Unwrap() error { return r.origin }
