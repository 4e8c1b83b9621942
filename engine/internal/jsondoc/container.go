package jsondoc

import (
	"iter"
	"slices"
	"strings"

	"github.com/agon-chat/agon/internal/base/spell"
)

// An Object holds the fields of a JSON object by name.
type Object map[string]Value

// Object reads an object that has the named fields, each once, and no other.
// A name ending in "?" may be left out.
func (v Value) Object(names ...string) Object {
	fields := make(Object, len(names))
	known := make([]string, len(names))
	for i, name := range names {
		known[i] = strings.TrimSuffix(name, "?")
		fields[known[i]] = Value{v.doc, v.start, v.start}
	}
	if !v.expect('{', "an object") {
		return fields
	}
	for name, value := range v.children() {
		i := slices.IndexFunc(known, name.is)
		if i < 0 {
			name.Failf("there is no field %s here. %s", name.excerpt(), spell.Hint(name.unquote(), known))
			break
		}
		if len(fields[known[i]].Raw()) > 0 {
			name.Failf("the field %q is given twice. Remove one.", known[i])
			break
		}
		fields[known[i]] = value
	}
	for i, name := range names {
		if name == known[i] && len(fields[name].Raw()) == 0 {
			v.Failf("the field %q is missing", name)
		}
	}
	return fields
}

// Has reports whether v is an object with the named field.
func (v Value) Has(wanted string) bool {
	if !v.expect('{', "an object") {
		return false
	}
	for name := range v.children() {
		if name.is(wanted) {
			return true
		}
	}
	return false
}

// Field reads one field without checking the others, as for a "kind" that says which others to expect.
func (v Value) Field(wanted string) Value {
	if !v.expect('{', "an object") {
		return v
	}
	for name, value := range v.children() {
		if name.is(wanted) {
			return value
		}
	}
	const maxSearched = 64 // fields in which to look for a misspelling
	seen := 0
	for name := range v.children() {
		if _, near := spell.Nearest(name.unquote(), []string{wanted}); near {
			name.Failf("there is no field %s here. Did you mean %q?", name.excerpt(), wanted)
		}
		seen++
		if seen == maxSearched {
			break
		}
	}
	v.Failf("the field %q is missing", wanted)
	return v
}

// List reads a list of at most the given length, each item with decode.
func List[T any](v Value, most int, decode func(Value) T) []T {
	if !v.expect('[', "a list") {
		return nil
	}
	var items []T
	for _, item := range v.children() {
		if len(items) == most {
			item.Failf("this list may hold at most %d items", most)
		}
		if !v.OK() {
			return nil
		}
		items = append(items, decode(item))
	}
	return items
}

// Items reads a list of at most the given length, without looking inside.
func (v Value) Items(most int) []Value {
	return List(v, most, func(item Value) Value { return item })
}

// children yields the names and values in an object, or the items of a list
// with empty names, or nothing.
func (v Value) children() iter.Seq2[Value, Value] {
	return func(yield func(name, value Value) bool) {
		d := v.doc
		opener := d.text[v.start]
		if opener != '{' && opener != '[' {
			return
		}
		for i := skipSpace(d.text, v.start+1); i < v.end-1; {
			name := Value{d, i, i}
			if opener == '{' {
				name.end = stringEnd(d.text, i)
				i = skipSpace(d.text, skipSpace(d.text, name.end)+1)
			}
			end, known := d.ends[i]
			if !known {
				end = d.scanValue(i, 0)
			}
			if !yield(name, Value{d, i, end}) {
				return
			}
			i = skipSpace(d.text, skipSpace(d.text, end)+1)
		}
	}
}

// stringEnd returns the end of the string that starts at i.
func stringEnd(text []byte, i int) int {
	for i++; i < len(text) && text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i + 1
}
