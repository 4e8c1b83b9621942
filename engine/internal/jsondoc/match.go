package jsondoc

import (
	"bytes"
	"slices"
	"strconv"
)

// Match fails unless v means the same as want, which is compact JSON. The
// order of fields, white space and the spelling of strings do not count, and a
// field that is null in want may be left out.
//
// The fields named in others are not compared, and v may have them whether or
// not want does. One ending in "?" may be left out.
//
// A file as it was written costs one comparison of bytes, and a re-indented
// one a single pass; only a reordered or altered one is taken apart.
func (v Value) Match(want []byte, others ...string) {
	if !v.OK() || len(others) == 0 && sameTokens(v.Raw(), want) {
		return
	}
	d := &document{text: want}
	root := d.scan()
	if d.err != nil {
		panic("jsondoc: Match wants JSON: " + d.err.Error())
	}
	v.match(root, others)
}

func (v Value) match(want Value, others []string) {
	if !v.OK() || len(others) == 0 && sameTokens(v.Raw(), want.Raw()) {
		return
	}
	switch opener := want.Raw()[0]; {
	case opener != v.Raw()[0]:
	case opener == '{':
		v.matchObject(want, others)
		return
	case opener == '[':
		v.matchList(want)
		return
	case opener == '"' && v.unquote() == want.unquote() && v.end-v.start <= maxText:
		return
	}
	v.Failf("the file has %s, but it should be %s%s", v.excerpt(), want.excerpt(), roundingHint(v, want))
}

// roundingHint returns advice if two numbers differ only by rounding, as when a 64-bit seed has been
// through a float.
func roundingHint(got, want Value) string {
	a, errA := strconv.ParseFloat(got.excerpt(), 64)
	b, errB := strconv.ParseFloat(want.excerpt(), 64)
	if errA != nil || errB != nil || a != b || a < 1<<53 {
		return ""
	}
	return ". JavaScript and older versions of jq round numbers this long, so use the file as it was written."
}

func (v Value) matchObject(want Value, others []string) {
	names := slices.Clone(others)
	for name, value := range want.children() {
		if value.Absent() {
			names = append(names, name.unquote()+"?")
		} else {
			names = append(names, name.unquote())
		}
	}
	fields := v.Object(names...)
	for name, value := range want.children() {
		if field := fields[name.unquote()]; len(field.Raw()) > 0 {
			field.match(value, nil)
		}
	}
}

func (v Value) matchList(want Value) {
	wanted := want.Items(len(want.Raw()))
	n := 0
	for _, item := range v.children() {
		if n == len(wanted) {
			item.Failf("the list should end before this item")
		}
		if !v.OK() {
			return
		}
		item.match(wanted[n], nil)
		n++
	}
	if n < len(wanted) {
		v.Failf("the list has %d items, but it should have %d", n, len(wanted))
	}
}

// sameTokens reports whether got, which is valid JSON, is want with white
// space between its tokens. It may miss a match, but never claims a false one.
func sameTokens(got, want []byte) bool {
	if bytes.Equal(got, want) {
		return true
	}
	i := 0
	quoted := false
	for _, c := range want {
		if !quoted {
			i = skipSpace(got, i)
		}
		if i == len(got) || got[i] != c || c == '\\' {
			return false
		}
		if c == '"' {
			quoted = !quoted
		}
		i++
	}
	return i == len(got)
}
