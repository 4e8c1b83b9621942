package transcripts

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/agon-chat/agon/internal/base/plaintext"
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
			Overrides  []overrideOutline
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
	if err := f.validateMaterials(); err != nil {
		return File{}, err
	}
	for i, s := range f.Sessions {
		// The judge reads lines in the order of their turns, so one that has none stays where it is.
		for j, line := range outline.Sessions[i].Transcript {
			if line.Turn == nil && j > 0 {
				s.Transcript[j].Turn = s.Transcript[j-1].Turn
			}
		}
		err := f.validate(s)
		for j, o := range outline.Sessions[i].Overrides {
			err = cmp.Or(err, o.complete(&s.Overrides[j], f.Exercise(s).Materials, j == len(s.Overrides)-1))
		}
		if err != nil {
			return File{}, fmt.Errorf("session %d (%.40q): %w", i+1, s.Name, err)
		}
	}
	return f, nil
}

// An overrideOutline tells a missing score or level from one of 0.
type overrideOutline struct {
	Score *int
	Rows  []struct{ Level *int }
}

// complete checks an override, and works out its score if it has only levels.
// Only the latest override needs levels that fit the present rubric.
func (outline overrideOutline) complete(o *Override, m session.Materials, latest bool) error {
	if len(o.Rows) > 0 && (latest || outline.Score == nil) {
		if slices.ContainsFunc(outline.Rows, func(row struct{ Level *int }) bool { return row.Level == nil }) {
			return errors.New(`Each of an override's rows needs a "level", counted from 0.`)
		}
		marked, err := m.Mark(o.Rows)
		if err != nil {
			return fmt.Errorf("An override's rows do not fit the rubric. %w", err)
		}
		o.Rows = marked.Rows
		if outline.Score == nil {
			o.Score = marked.Score
			return nil
		}
	}
	if outline.Score == nil && !o.Excused || o.Score < 0 || o.Score > 100 {
		return errors.New(`Each override needs a "score" from 0 to 100.`)
	}
	return nil
}

// validateMaterials checks the list. Each entry is checked with the sessions that name it.
func (f File) validateMaterials() error {
	if len(f.Materials) > mostMaterials {
		return fmt.Errorf("The file has %d materials. The most is %d.", len(f.Materials), mostMaterials)
	}
	for i, m := range f.Materials {
		if m.ID == "" || slices.ContainsFunc(f.Materials[:i], func(earlier Materials) bool { return earlier.ID == m.ID }) {
			return fmt.Errorf(`Entry %d of "materials" needs an "id" of its own.`, i+1)
		}
	}
	return nil
}

func (f File) validate(s Session) error {
	if s.Materials != "" && !slices.ContainsFunc(f.Materials, func(m Materials) bool { return m.ID == s.Materials }) {
		return fmt.Errorf(`Its "materials" are %.40q, but the file lists none with that id.`, s.Materials)
	}
	for i, line := range s.Transcript {
		if line.Speaker != session.Student && line.Speaker != session.Agent {
			return fmt.Errorf("The speaker of message %d is %.40q. Use %q or %q.", i+1, line.Speaker, session.Student, session.Agent)
		}
	}
	return f.Exercise(s).Validate()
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
