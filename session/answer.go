package session

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
)

// thinkTagOrObject finds the tag of a model's thinking, or the start of a JSON object.
var thinkTagOrObject = regexp.MustCompile(`(?i)<(/?)think(?:ing)?>|\{\s*"`)

var thoughtEnd = regexp.MustCompile(`(?i)</think(?:ing)?>`)

// badAnswer returns a FailBadAnswer error. It never quotes the answer, which may quote a student.
func badAnswer(why string) error {
	return &ModelError{Failure: FailBadAnswer, Reason: "the model's answer " + why}
}

// decode reads the one JSON object in a model's answer, whatever thinking,
// prose or fences surround it.
func decode[Answer any](text string) (Answer, error) {
	var answer Answer
	object, err := soleObject(strings.ReplaceAll(text, "\x00", ""))
	if err == nil && json.Unmarshal(keepLatex(object), &answer) != nil {
		err = badAnswer("has a field of the wrong type")
	}
	return answer, err
}

// latexEscape matches an escaped backslash, or a LaTeX command that JSON would
// read as a control character and the rest of a word, as it does \frac and \times.
var latexEscape = regexp.MustCompile(`\\\\|\\(?:[bfr][a-z]|t(?:imes|heta|ext[a-z]*|au|anh?|ilde|op?|frac|riangle|herefore)\b|n(?:abla|e[gq]|otin|u)\b|ne )`)

// keepLatex escapes the backslash of each LaTeX command that latexEscape matches.
func keepLatex(object []byte) []byte {
	return latexEscape.ReplaceAllFunc(object, func(match []byte) []byte {
		if match[1] == '\\' {
			return match
		}
		return append([]byte{'\\'}, match...)
	})
}

// soleObject returns the only JSON object in text. Two different objects, or a broken object, are an
// error: either might be a draft, or a student's words repeated.
func soleObject(text string) (json.RawMessage, error) {
	var found json.RawMessage
	var ambiguity error
	for at := thinkTagOrObject.FindStringIndex(text); at != nil; at = thinkTagOrObject.FindStringIndex(text) {
		text = text[at[0]:]
		var object json.RawMessage
		if text[0] == '{' && json.NewDecoder(strings.NewReader(text)).Decode(&object) == nil {
			if found != nil && !bytes.Equal(found, object) {
				ambiguity = badAnswer("holds more than one JSON object")
			}
			found = object
			text = text[len(object):]
			continue
		}
		// Some servers leave out the opening think tag, so treat all that comes before a closing tag
		// as thinking.
		end := thoughtEnd.FindStringIndex(text)
		if end == nil {
			return nil, badAnswer("is cut off or is not valid JSON")
		}
		found = nil
		ambiguity = nil
		text = text[end[1]:]
	}
	if found == nil {
		return nil, badAnswer("holds no JSON object")
	}
	return found, ambiguity
}

// cleanText trims text, removes NUL bytes and replaces invalid UTF-8.
func cleanText(text string) string {
	return strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\ufffd"))
}

// parseScore takes 85, 85.0 and "85". A fraction such as 0.85 or 8.5 may be
// on another scale, so it is refused and never rounded.
func parseScore(n json.Number) (int, error) {
	score, err := n.Float64()
	if err != nil || score < 0 || score > 100 || score != float64(int(score)) {
		return 0, badAnswer("lacks a whole score from 0 to 100")
	}
	return int(score), nil
}
