package jsondoc

import (
	"bytes"
	"fmt"
	"regexp"
	"unicode/utf8"
)

const (
	maxDepth = 32
	// large is the size from which a container's end is cached in document.ends.
	large = 4 << 10
	// broken is the offset that the scanning methods return after a mistake.
	broken = -1
)

// scan checks the syntax of the whole text and returns its one value.
func (d *document) scan() Value {
	start := skipSpace(d.text, 0)
	if start == len(d.text) {
		d.failAt(start, "the file is empty, where JSON was expected")
		return Value{}
	}
	end := d.scanValue(start, 0)
	if end != broken {
		if rest := skipSpace(d.text, end); rest < len(d.text) {
			d.unexpected(rest, "the end of the file")
		}
	}
	return Value{d, start, end}
}

// at returns the byte at offset i. Past the end it returns zero, which is never valid JSON.
func (d *document) at(i int) byte {
	if uint(i) < uint(len(d.text)) {
		return d.text[i]
	}
	return 0
}

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t') }

func skipSpace(text []byte, i int) int {
	for i < len(text) && isSpace(text[i]) {
		i++
	}
	return i
}

// scanValue returns the end of the value that starts at i.
func (d *document) scanValue(i, depth int) int {
	switch c := d.at(i); c {
	case '{', '[':
		return d.scanContainer(i, depth+1)
	case '"':
		return d.scanString(i)
	case 't':
		return d.scanWord(i, "true")
	case 'f':
		return d.scanWord(i, "false")
	case 'n':
		return d.scanWord(i, "null")
	default:
		if c == '-' || isDigit(c) {
			return d.scanNumber(i)
		}
		return d.unexpected(i, "a value")
	}
}

func (d *document) scanContainer(start, depth int) int {
	if depth > maxDepth {
		d.failAt(start, fmt.Sprintf("lists and objects may be nested at most %d levels deep", maxDepth))
		return broken
	}
	text := d.text
	closer := byte(']')
	if text[start] == '{' {
		closer = '}'
	}
	i := skipSpace(text, start+1)
	for more := d.at(i) != closer; more; {
		if closer == '}' {
			i = d.scanName(i)
			if i == broken {
				return broken
			}
		}
		i = d.scanValue(i, depth)
		if i == broken {
			return broken
		}
		i = skipSpace(text, i)
		more = d.at(i) == ','
		if more {
			comma := i
			i = skipSpace(text, i+1)
			if d.at(i) == closer {
				d.failAt(comma, fmt.Sprintf("JSON allows no comma before %c. Remove it.", closer))
				return broken
			}
		}
	}
	if d.at(i) != closer {
		return d.unexpected(i, "a comma or "+string(closer))
	}
	if i-start >= large {
		if d.ends == nil {
			d.ends = map[int]int{}
		}
		d.ends[start] = i + 1
	}
	return i + 1
}

// scanName reads a field's name and colon, and returns the start of its value.
func (d *document) scanName(i int) int {
	if d.at(i) != '"' {
		return d.unexpected(i, "a field's name in double quotes")
	}
	if end := skipPlain(d.text, i+1); end+2 <= len(d.text) && string(d.text[end:end+2]) == `":` {
		return skipSpace(d.text, end+2) // the usual case: a plain name, and then the colon
	}
	i = d.scanString(i)
	if i == broken {
		return broken
	}
	i = skipSpace(d.text, i)
	if d.at(i) != ':' {
		return d.unexpected(i, "a colon")
	}
	return skipSpace(d.text, i+1)
}

var miscasedWord = regexp.MustCompile(`^(?i:true|false|null|none)`)

func (d *document) unexpected(i int, wanted string) int {
	r, _ := utf8.DecodeRune(d.text[i:])
	message := fmt.Sprintf("expected %s, found %q", wanted, r)
	switch {
	case i == len(d.text):
		message = "the file ends where " + wanted + " was expected. Was it cut short?"
	case r == '/' || r == '#':
		message += ". JSON has no comments."
	case bytes.ContainsRune([]byte("'‘’“”"), r):
		message += `. JSON needs straight double quotes (").`
	case r == '`':
		message += ". Remove the code fence."
	case miscasedWord.Match(d.text[i:min(i+len("False"), len(d.text))]):
		message += ". JSON writes true, false and null in lower case."
	}
	d.failAt(i, message)
	return broken
}
