// Package jsondoc reads JSON strictly, and says where a mistake is.
//
// encoding/json will not do for records that people are scored on: it takes a
// missing field for zero, a repeated one for its last value and "Value" for
// "value", and its errors give no line. Nor can it look at one field of a
// 64 MiB file without paying for the rest.
//
// [Read] checks the syntax in one pass and builds no tree. A [Value] is only a
// span of the text, looked into when asked. The first mistake sticks to the
// document and later calls return zero values, so a decoder reads like the
// record it describes, with no error handling between the fields.
package jsondoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/agon-chat/agon/internal/base/plaintext"
)

// A Limit is the size past which a kind of file is refused unread.
type Limit struct {
	What  string // "a program file"
	Bytes int
}

// Check refuses a size that is past the limit.
func (l Limit) Check(size int64) error {
	switch {
	case size <= int64(l.Bytes):
		return nil
	case l.Bytes >= 1<<20:
		return fmt.Errorf("%s may be at most %d MiB", l.What, l.Bytes>>20)
	}
	return fmt.Errorf("%s may be at most %d KiB", l.What, l.Bytes>>10)
}

type document struct {
	text []byte
	// ends maps the start of each large list and object to its end, so that
	// stepping over one costs nothing.
	ends map[int]int
	err  error
}

// Read checks that data is JSON, in UTF-8 or UTF-16, and returns what decode
// makes of it, or else the first mistake that either found.
func Read[T any](data []byte, limit Limit, decode func(Value) T) (T, error) {
	var none T
	if err := limit.Check(int64(len(data))); err != nil {
		return none, err
	}
	text, err := toUTF8(data)
	if err != nil {
		return none, err
	}
	d := &document{text: text}
	root := d.scan()
	if d.err != nil {
		return none, d.err
	}
	record := decode(root)
	if d.err != nil {
		return none, d.err
	}
	return record, nil
}

// toUTF8 copies data only if it is UTF-16. Other encodings agree with UTF-8
// outside strings, and Value.Text deals with the inside.
func toUTF8(data []byte) ([]byte, error) {
	head := data[:min(4, len(data))]
	if bytes.IndexByte(head, 0) >= 0 || bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff")) {
		// A record is ASCII but for a few texts, so it shrinks to about half.
		text := make([]byte, len(data)/2+min(len(data), 4*maxText)+4)
		n, _, err := plaintext.Encoding(head).NewDecoder().Transform(text, data, true)
		if err != nil {
			return nil, errors.New("this file is not JSON in UTF-8 or UTF-16")
		}
		data = text[:n]
	}
	return bytes.TrimPrefix(data, []byte("\ufeff")), nil
}

// Marshal is json.Marshal without its escaping for HTML, which canonical JSON
// does not have.
func Marshal(record any) ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(record)
	return bytes.TrimSuffix(b.Bytes(), []byte("\n")), err
}
