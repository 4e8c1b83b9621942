package jsondoc

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
)

func (d *document) scanString(start int) int {
	for i := start + 1; ; {
		i = skipPlain(d.text, i)
		switch c := d.at(i); {
		case c == '"':
			return i + 1
		case c == '\\':
			n := escapeLength(d.text[i:])
			if n == 0 {
				d.failAt(i, `JSON has no such escape. Write a backslash as \\.`)
				return broken
			}
			i += n
		case c == '\n' || c == '\r' || i == len(d.text):
			d.failAt(start, "this text has no closing quotation mark")
			return broken
		default:
			d.failAt(i, fmt.Sprintf(`text may not hold a control character. Write it as \u%04x.`, c))
			return broken
		}
	}
}

// skipPlain returns the offset of the first quotation mark, backslash or
// control character from i on.
func skipPlain(text []byte, i int) int {
	// Most of a record is names, so test eight bytes at once. Subtracting n from a byte borrows if the
	// byte is under n, and only the first borrow is used.
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(text); i += 8 {
		w := binary.LittleEndian.Uint64(text[i:])
		if found := ((w ^ '"'*ones - ones) | (w ^ '\\'*ones - ones) | (w - ' '*ones)) &^ w & tops; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(text) && text[i] != '"' && text[i] != '\\' && text[i] >= ' ' {
		i++
	}
	return i
}

// escapeLength returns the length of the escape that text starts with, or zero.
func escapeLength(text []byte) int {
	switch {
	case len(text) >= 2 && bytes.IndexByte([]byte(`"\/bfnrt`), text[1]) >= 0:
		return 2
	case len(text) >= 6 && text[1] == 'u' && len(bytes.Trim(text[2:6], "0123456789abcdefABCDEF")) == 0:
		return 6
	}
	return 0
}

func (d *document) scanWord(i int, word string) int {
	end := i + len(word)
	if end > len(d.text) || string(d.text[i:end]) != word {
		return d.unexpected(i, "a value")
	}
	return end
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// scanNumber is quick for plain digits, and leaves the rest to scanAnyNumber.
func (d *document) scanNumber(start int) int {
	text, i := d.text, start
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	if c := d.at(i); (c == ',' || c == '}') && (text[start] != '0' || i == start+1) {
		return i
	}
	return d.scanAnyNumber(start)
}

func (d *document) scanAnyNumber(i int) int {
	if d.at(i) == '-' {
		i++
	}
	if d.at(i) == '0' && isDigit(d.at(i+1)) {
		d.failAt(i, "a number may not start with 0. Remove it.")
		return broken
	}
	i = d.scanDigits(i)
	if i != broken && d.at(i) == '.' {
		i = d.scanDigits(i + 1)
	}
	if i != broken && d.at(i)|0x20 == 'e' {
		i++
		if d.at(i) == '+' || d.at(i) == '-' {
			i++
		}
		i = d.scanDigits(i)
	}
	return i
}

func (d *document) scanDigits(start int) int {
	i := start
	for isDigit(d.at(i)) {
		i++
	}
	if i == start {
		return d.unexpected(i, "a digit")
	}
	return i
}
