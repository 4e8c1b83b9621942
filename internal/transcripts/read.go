package transcripts

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/agon-chat/agon/internal/plaintext"
	"github.com/agon-chat/agon/session"
)

const whereFrom = "Make one with `/challenge-admin export ASSIGNMENT json`."

// Read reads a file, as exported or as a teacher has since edited it.
func Read(data []byte) (File, error) {
	// In UTF-8, a byte of Windows-1252 may become three.
	if len(data) > MaxSize/3 && plaintext.Encoding(data) == charmap.Windows1252 {
		return File{}, errors.New("A file this large must be saved as UTF-8.")
	}
	text := []byte(plaintext.Unfence(plaintext.Decode(data)))
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) && !bytes.Contains(text, []byte(Schema)) {
		return File{}, errors.New("This is not a file of transcripts, which is a JSON object. " + whereFrom)
	}
	if err := measure(text); err != nil {
		return File{}, err
	}
	// Read first what tells a missing score or turn from one of 0.
	var outline struct {
		Schema   string
		Sessions []struct {
			Overrides  []struct{ Score *int }
			Transcript []struct{ Turn *int }
		}
	}
	err := json.Unmarshal(text, &outline)
	if _, broken := errors.AsType[*json.SyntaxError](err); !broken && outline.Schema != Schema {
		return File{}, fmt.Errorf("Its \"schema\" is %.40q, but this release reads %q. %s", outline.Schema, Schema, whereFrom)
	}
	var f File
	if err := json.Unmarshal(text, &f); err != nil {
		return File{}, explain(text, err)
	}
	for i, s := range f.Sessions {
		// The judge reads lines in the order of their turns, so one that has none stays where it is.
		for j, line := range outline.Sessions[i].Transcript {
			if line.Turn == nil && j > 0 {
				s.Transcript[j].Turn = s.Transcript[j-1].Turn
			}
		}
		err := s.validate()
		for _, o := range outline.Sessions[i].Overrides {
			if o.Score == nil || *o.Score < 0 || *o.Score > 100 {
				err = errors.New(`Each override needs a "score" from 0 to 100.`)
			}
		}
		if err != nil {
			return File{}, fmt.Errorf("session %d (%.40q): %w", i+1, s.Name, err)
		}
	}
	return f, nil
}

func (s Session) validate() error {
	for i, line := range s.Transcript {
		if line.Speaker != session.Student && line.Speaker != session.Agent {
			return fmt.Errorf("The speaker of message %d is %.40q. Use %q or %q.", i+1, line.Speaker, session.Student, session.Agent)
		}
	}
	return s.Brief.Validate()
}

var kinds = map[reflect.Kind]string{
	reflect.Int:     "a whole number, with no quotation marks",
	reflect.Float64: "a number",
	reflect.Bool:    "true or false",
	reflect.String:  "text in quotation marks",
	reflect.Slice:   "a list in [ ]",
	reflect.Struct:  "an object in { }",
}

func explain(text []byte, err error) error {
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s: This is not valid JSON (%w). Look for a missing or extra comma or bracket, a comment, or a curly quotation mark.", place(text, e.Offset), e)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: %s must be %s.", place(text, e.Offset), e.Field, kinds[e.Type.Kind()])
	}
	if e, ok := errors.AsType[*time.ParseError](err); ok {
		return fmt.Errorf("The time %.40q must be written like 2027-01-18T23:59:00Z, or left out.", e.Value)
	}
	return fmt.Errorf("A value cannot be read: %w", err)
}

// place names the last of the first n bytes of text.
func place(text []byte, n int64) string {
	before := text[:max(0, min(int(n), len(text))-1)]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(line)+1)
}
