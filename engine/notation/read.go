// Package notation reads programs in any form that people bring, and writes
// them as text:
//
//	if at_beacon and carrying: drop      # a rule ends at a newline or ;
//	if m0 = 1 and heading east: turn back, remember m0 = 0
//	else: move forward
//
// Where an entrant writes two programs, each follows a heading: [courier] and
// [keeper].
//
// Text is only another spelling of a program's JSON. Each rule, condition and
// action stands for exactly one of habitat's, so the two score the same.
//
// [Read] first undoes what editors, phones and chat do to a file, one
// character for one, so that an [Error] can point at the place as its author
// sees it. What has only one meaning is accepted; the rest is refused with
// advice. The language is described in docs/programs.md.
package notation

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/internal/jsondoc"
	"github.com/agon-chat/agon/internal/base/plaintext"
)

// A File is one or more valid programs, with what a submission says about them.
type File struct {
	Program   habitat.Program   // the courier's program
	Challenge challenge.ID      // zero unless the file is a submission
	Agent     *challenge.Agent  // nil for none
	Others    []habitat.Program // the programs of the cells after the courier, if any

	// locate adds the line in the file to a mistake in the programs. It is nil unless the File came
	// from Read.
	locate func(mistake *jsondoc.Error) error
}

func newFile(ps challenge.Programs, locate func(*jsondoc.Error) error) File {
	s := challenge.NewSubmission(0, ps, nil)
	return File{Program: s.Program, Others: s.Others, locate: locate}
}

// Programs returns all of the file's programs.
func (f File) Programs() challenge.Programs {
	return append(challenge.Programs{f.Program}, f.Others...)
}

// Line returns the line, from 1, of the action of a cell's rule; cells and rules count from 0. The File must come from [Read].
func (f File) Line(cell, rule int) int {
	if place, ok := errors.AsType[*Error](f.locate(&jsondoc.Error{Path: actionPath(cell, rule)})); ok {
		return place.Line
	}
	return 0
}

func actionPath(cell, rule int) string { return fmt.Sprintf("%d.rules[%d].action", cell+1, rule) }

// For returns the file as a submission to a challenge. It refuses one that
// names another. If the programs are wrong for the challenge's family, the
// error is an [*Error] at the place in the file that [Read] read.
func (f File) For(id challenge.ID) (challenge.Submission, error) {
	if f.Challenge != 0 && f.Challenge != id {
		return challenge.Submission{}, fmt.Errorf(`This submission is for %s, not %s. Change its "challenge", or send the program alone.`, f.Challenge, id)
	}
	err := f.Programs().Check(id)
	if mistake, ok := errors.AsType[*jsondoc.Error](err); ok && f.locate != nil {
		err = f.locate(mistake)
	}
	if err != nil {
		return challenge.Submission{}, err
	}
	return challenge.NewSubmission(id, f.Programs(), f.Agent), nil
}

// jsonStart matches a text that opens as JSON does, and not with a heading.
var jsonStart = regexp.MustCompile(`^\s*(\{|\[\s*[^\s\pL])`)

// Read reads programs as text, as {"rules": …}, as a map from cell ids to
// programs, or as a submission's JSON.
// Its errors are whole sentences; one that has a place is an [*Error].
func Read(data []byte) (File, error) {
	if len(data) > habitat.MaxProgramFile {
		return File{}, fmt.Errorf("This file is too large: a program file may be at most %d KiB.", habitat.MaxProgramFile>>10)
	}
	text := plaintext.Unfence(plaintext.Decode(data))
	if strings.Contains(text, "\x00") || strings.HasPrefix(text, `{\rtf`) || strings.HasPrefix(text, "%PDF") {
		return File{}, errors.New("This is not a text file. Save the program as plain text, or paste it.")
	}
	// Leave valid JSON alone: a curly quote there is part of a string.
	if !json.Valid([]byte(text)) {
		text = unquote(plaintext.Unfence(strings.Map(plain, plaintext.Straighten(text))))
	}
	if jsonStart.MatchString(text) {
		return readJSON(text)
	}
	return parse(text)
}

// plain returns the character that an ordinary keyboard has for r.
func plain(r rune) rune {
	switch {
	case r == '\n' || r == '\u2028' || r == '\u2029' || r == '\v':
		return '\n'
	case unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || r == '\x1a':
		return ' '
	}
	return cmp.Or(width.LookupRune(r).Folded(), r)
}

// unquote blanks a pair of quotes around the whole text.
func unquote(text string) string {
	body := strings.TrimSpace(text)
	if len(body) < 2 || body[0] != body[len(body)-1] || body[0] != '"' && body[0] != '\'' {
		return text
	}
	return text[:strings.IndexByte(text, body[0])] + " " + body[1:len(body)-1]
}

// jsonWord finds the language's words in JSON, where a phone may have given
// them capitals. The names of fields, and an agent's own words, stay as they are.
var jsonWord = regexp.MustCompile(`"(kind|direction)"\s*:\s*"\w+"`)

func readJSON(text string) (File, error) {
	data := []byte(jsonWord.ReplaceAllStringFunc(text, strings.ToLower))
	var top struct{ Schema, Challenge, Programs json.RawMessage }
	_ = json.Unmarshal(data, &top) // ignore the error: the parsers below explain bad JSON better
	if top.Schema == nil && top.Challenge == nil && top.Programs == nil {
		var programs challenge.Programs
		err := programs.UnmarshalJSON(data)
		return newFile(programs, locateInJSON(text, "")), asTextError(text, err)
	}
	s, err := challenge.ParseSubmission(data)
	file := newFile(s.Programs(), locateInJSON(text, "programs."))
	file.Challenge, file.Agent = s.Challenge, s.Agent
	return file, asTextError(text, err)
}

// locateInJSON returns a File's locate function, for JSON in which the paths of
// the programs begin with a prefix.
func locateInJSON(text, prefix string) func(*jsondoc.Error) error {
	return func(mistake *jsondoc.Error) error {
		_, err := jsondoc.Read([]byte(text), jsondoc.Limit{Bytes: len(text)}, func(v jsondoc.Value) bool {
			v.Check(jsondoc.Errorf(prefix+mistake.Path, "%s", mistake.Message))
			return false
		})
		return asTextError(text, err)
	}
}

// asTextError converts a mistake in JSON to an Error, with an excerpt of its line.
func asTextError(text string, err error) error {
	e, ok := errors.AsType[*jsondoc.Error](err)
	if !ok || e.Line == 0 {
		return err
	}
	line := []rune(strings.Split(text, "\n")[e.Line-1])
	message := fmt.Sprintf("In %s, %s", cmp.Or(e.Path, "the JSON"), e.Message)
	if first, _ := utf8.DecodeRuneInString(e.Message); unicode.IsUpper(first) { // it is a whole sentence already
		message = e.Message
	}
	if !strings.HasSuffix(message, ".") && !strings.HasSuffix(message, "?") {
		message += "."
	}
	return &Error{Line: e.Line, Column: e.Column, Message: message, Excerpt: excerpt(line, e.Column-1)}
}
