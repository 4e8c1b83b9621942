// Package refusal is how a use case says no.
//
// A refusal is an error that is meant for the person who caused it, and it
// undoes their transaction. Any other error is the bot's own fault, and goes to the log.
// Each face shows a refusal in its own way: chat adds buttons, and a form marks the field.
package refusal

import (
	"errors"

	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

// A Code is the kind of a refusal. Test for one with errors.Is.
type Code string

// The codes.
const (
	CodeInvalid   Code = "invalid"   // the input is wrong in itself
	CodeNotFound  Code = "not_found" // the input names something that is not there
	CodeForbidden Code = "forbidden" // this person may not do it
	CodeConflict  Code = "conflict"  // it cannot be done as things now stand
	CodeLimit     Code = "limit"     // it is too large, or comes too often
)

func (c Code) Error() string { return string(c) }

// A Cause tells a refusal from others of its Code, for a face that offers a remedy. Test for one with errors.Is.
type Cause string

func (c Cause) Error() string { return string(c) }

// An Error is a refusal.
type Error struct {
	Code   Code
	Field  string // the argument, form field or file key at fault, if any
	Phrase phrase.Phrase
	cause  error
}

// Invalid refuses with [CodeInvalid].
func Invalid(format string, values ...any) *Error {
	return &Error{Code: CodeInvalid, Phrase: phrase.New(format, values...)}
}

// NotFound refuses with [CodeNotFound].
func NotFound(format string, values ...any) *Error {
	return &Error{Code: CodeNotFound, Phrase: phrase.New(format, values...)}
}

// Forbidden refuses with [CodeForbidden].
func Forbidden(format string, values ...any) *Error {
	return &Error{Code: CodeForbidden, Phrase: phrase.New(format, values...)}
}

// Conflict refuses with [CodeConflict].
func Conflict(format string, values ...any) *Error {
	return &Error{Code: CodeConflict, Phrase: phrase.New(format, values...)}
}

// Limit refuses with [CodeLimit].
func Limit(format string, values ...any) *Error {
	return &Error{Code: CodeLimit, Phrase: phrase.New(format, values...)}
}

// At names the field at fault.
func (e *Error) At(field string) *Error {
	e.Field = field
	return e
}

// Because gives the refusal a [Cause], or an error of a type that carries the facts which a remedy needs.
func (e *Error) Because(cause error) *Error {
	e.cause = cause
	return e
}

// And adds a sentence.
func (e *Error) And(format string, values ...any) *Error {
	e.Phrase = phrase.Join(" ", e.Phrase, phrase.New(format, values...))
	return e
}

func (e *Error) Error() string { return e.Phrase.String() }

// Is matches the refusal's Code.
func (e *Error) Is(target error) bool { return target == error(e.Code) }

func (e *Error) Unwrap() error { return e.cause }

// As returns the refusal in an error, if there is one.
func As(err error) (*Error, bool) { return errors.AsType[*Error](err) }

// OfField blames a field for a refusal, or for an error that is fit to show, such as those of package when.
func OfField(field string, err error) error {
	if r, ok := As(err); ok {
		return r.At(field)
	}
	return Invalid("`%s`: %s", field, err).At(field)
}
