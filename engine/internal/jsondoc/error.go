package jsondoc

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// An Error is a mistake at one place in a record.
type Error struct {
	Path         string // "rules[2].action.kind"; empty for the record itself
	Line, Column int    // from 1; zero if the record was not read from a text
	Message      string
	offset       int
}

func (e *Error) Error() string {
	place := e.Path
	if e.Line > 0 {
		place = fmt.Sprintf("line %d, column %d", e.Line, e.Column)
		if e.Path != "" {
			place += ", at " + e.Path
		}
	}
	if place == "" {
		return e.Message
	}
	return place + ": " + e.Message
}

// Errorf reports a mistake at a path in a record that is already a Go value.
// If it came from a text, [Value.Check] adds the line and column.
func Errorf(path, format string, args ...any) error {
	return &Error{Path: path, Message: fmt.Sprintf(format, args...)}
}

// Failf records a mistake in v, unless the document has one already.
func (v Value) Failf(format string, args ...any) {
	if v.OK() {
		v.doc.failAt(v.start, fmt.Sprintf(format, args...))
	}
}

// Check records err, if there is one, as a mistake in v. An [Error], from
// [Errorf] or from reading v.Raw() apart, is placed where it belongs inside v.
func (v Value) Check(err error) {
	if err == nil || !v.OK() {
		return
	}
	inner, ok := errors.AsType[*Error](err)
	switch {
	case !ok:
		v.doc.failAt(v.start, err.Error())
	case inner.Line > 0:
		v.doc.failAt(v.start+inner.offset, inner.Message)
	default:
		v.doc.failAt(v.follow(inner.Path).start, inner.Message)
	}
}

// follow returns the value at path inside v, or as near as there is one.
func (v Value) follow(path string) Value {
	for _, step := range strings.FieldsFunc(path, func(r rune) bool { return r == '.' || r == '[' }) {
		i := 0
		for name, child := range v.children() {
			if name.is(step) || step == strconv.Itoa(i)+"]" {
				v = child
				break
			}
			i++
		}
	}
	return v
}

func (d *document) failAt(offset int, message string) {
	before := d.text[:offset]
	lineEnds := bytes.Count(before, []byte("\n"))
	if lineEnds == 0 {
		lineEnds = bytes.Count(before, []byte("\r"))
	}
	d.err = &Error{
		Path:    d.pathTo(offset),
		Line:    1 + lineEnds,
		Column:  1 + utf8.RuneCount(before[bytes.LastIndexAny(before, "\r\n")+1:]),
		Message: message,
		offset:  offset,
	}
}

// pathTo works out the path of an offset from the text before it. Paths are computed only for errors,
// and work in a document with broken syntax too.
func (d *document) pathTo(offset int) string {
	type level struct {
		list  bool
		index int
		name  Value
	}
	var open []level
	for i := 0; i < offset; i++ {
		top := len(open) - 1
		switch c := d.text[i]; c {
		case '{', '[':
			open = append(open, level{list: c == '['})
		case '}', ']':
			open = open[:top]
		case ',':
			open[top].index++
			open[top].name = Value{}
		case '"':
			end := stringEnd(d.text, i)
			if top >= 0 && open[top].name.doc == nil && end <= offset {
				open[top].name = Value{d, i, end}
			}
			i = end - 1
		}
	}
	var path strings.Builder
	for _, l := range open {
		if l.list {
			fmt.Fprintf(&path, "[%d]", l.index)
		} else if l.name.doc != nil {
			path.WriteString("." + strings.Trim(l.name.excerpt(), `"`))
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}

// excerpt describes v for a message: briefly, whatever its size, and with
// nothing that a terminal would act on.
func (v Value) excerpt() string {
	const most = 80
	raw := v.Raw()
	switch raw[0] {
	case '{':
		return "an object"
	case '[':
		return "a list"
	}
	text := string(raw[:min(most, len(raw))])
	if len(raw) > most {
		text = strings.ToValidUTF8(text, "") + "…"
	}
	return strings.Map(func(r rune) rune {
		if !strconv.IsPrint(r) {
			return utf8.RuneError
		}
		return r
	}, text)
}

// Under returns err, from [Errorf] about a part of a record, as a mistake in
// the whole, which has that part at path.
func Under(path string, err error) error {
	if inner, ok := errors.AsType[*Error](err); ok {
		return &Error{Path: strings.TrimSuffix(path+"."+inner.Path, "."), Message: inner.Message}
	}
	return err
}
