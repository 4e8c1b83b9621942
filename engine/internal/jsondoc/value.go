package jsondoc

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/agon-chat/agon/internal/base/plaintext"
	"github.com/agon-chat/agon/internal/base/spell"
)

// maxText bounds the memory that one string can take.
const maxText = 256 << 10

// A Value is a span of a document. An absent optional field is an empty span.
type Value struct {
	doc        *document
	start, end int
}

// OK reports whether the document is free of mistakes so far.
func (v Value) OK() bool { return v.doc.err == nil }

// Raw returns v as it is written.
func (v Value) Raw() []byte { return v.doc.text[v.start:v.end] }

// Absent reports whether v is null or was left out.
func (v Value) Absent() bool { return v.start == v.end || v.doc.text[v.start] == 'n' }

// expect reports whether v opens with the given byte, and fails if not.
func (v Value) expect(opener byte, wanted string) bool {
	if v.OK() && v.doc.text[v.start] != opener {
		v.Failf("expected %s, found %s", wanted, v.excerpt())
	}
	return v.OK()
}

// Bool reads true or false.
func (v Value) Bool() bool {
	return string(v.Raw()) != "false" && v.expect('t', "true or false")
}

// Uint reads a whole number from 0 to most, never by way of a float.
func (v Value) Uint(most uint64) uint64 {
	if !v.OK() {
		return 0
	}
	n, err := strconv.ParseUint(v.excerpt(), 10, 64)
	if err != nil || n > most {
		v.Failf("expected a whole number from 0 to %d, found %s", most, v.excerpt())
		return 0
	}
	return n
}

// Int reads a whole number, whose range is for the caller to check.
func (v Value) Int() int {
	if !v.OK() {
		return 0
	}
	n, err := strconv.ParseInt(v.excerpt(), 10, 32)
	switch {
	case err == nil:
		return int(n)
	case n == math.MaxInt32 || n == math.MinInt32:
		v.Failf("%s is far out of range", v.excerpt())
	default:
		v.Failf("expected a whole number, found %s", v.excerpt())
	}
	return 0
}

// Text reads a string.
func (v Value) Text() string {
	if !v.expect('"', "text in double quotes") {
		return ""
	}
	if v.end-v.start > maxText {
		v.Failf("text may be at most %d KiB long", maxText>>10)
	}
	return v.unquote()
}

// unquote decodes a string, or gives "" for one that is too long.
func (v Value) unquote() string {
	raw := v.Raw()
	if len(raw) > maxText {
		return ""
	}
	if !utf8.Valid(raw) {
		raw = []byte(plaintext.Decode(raw))
	}
	if !slices.Contains(raw, '\\') {
		return string(raw[1 : len(raw)-1])
	}
	var text string
	_ = json.Unmarshal(raw, &text) // the syntax has been checked
	return text
}

// is reports whether v is the given word, which is plain ASCII.
func (v Value) is(word string) bool {
	if v.start == v.end || v.doc.text[v.start] != '"' {
		return false
	}
	inside := v.doc.text[v.start+1 : v.end-1]
	return string(inside) == word || slices.Contains(inside, '\\') && v.unquote() == word
}

// OneOf reads one of the words and returns its index.
func (v Value) OneOf(words ...string) int {
	if !v.expect('"', "text in double quotes") {
		return 0
	}
	i := slices.IndexFunc(words, v.is)
	if i < 0 {
		v.Failf("%s is not valid here. %s", v.excerpt(), spell.Hint(v.unquote(), words))
	}
	return max(i, 0)
}

// Parse reads v with a parser of whole files, whose errors it places inside v.
func Parse[T any](v Value, parse func([]byte) (T, error)) (record T) {
	if v.OK() {
		var err error
		record, err = parse(v.Raw())
		v.Check(err)
	}
	return record
}

// Exactly fails unless v is the given number.
func (v Value) Exactly(n int) { v.Match([]byte(strconv.Itoa(n))) }

// Schema reads the "schema" field of a record, and returns its index among those accepted. Call it
// first, so that the wrong kind of file gets a clear error.
func (v Value) Schema(accepted ...string) int {
	field := v.Field("schema")
	i := slices.IndexFunc(accepted, field.is)
	if i < 0 && v.OK() {
		field.Failf("this is a record of the kind %s, where %s was expected", field.excerpt(), spell.List(accepted, "or"))
	}
	return max(i, 0)
}
