package jsondoc_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	check "github.com/agon-chat/agon/engine/internal/enginetest"
	"github.com/agon-chat/agon/engine/internal/jsondoc"
)

var limit = jsondoc.Limit{What: "a pet", Bytes: 1 << 20}

type pet struct {
	Name string
	Legs []int
}

func parsePet(data []byte) (pet, error) {
	return jsondoc.Read(data, limit, func(v jsondoc.Value) pet {
		f := v.Object("name", "legs", "friend?")
		if !f["friend"].Absent() {
			jsondoc.Parse(f["friend"], parsePet)
		}
		return pet{f["name"].Text(), jsondoc.List(f["legs"], 4, jsondoc.Value.Int)}
	})
}

func ExampleRead() {
	_, err := parsePet([]byte(`{"name": "Rex", "legs": [1, "2"]}`))
	fmt.Println(err)
	// Output: line 1, column 29, at legs[1]: expected a whole number, found "2"
}

func TestMistakesArePlaced(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                     "line 2, column 1: the file is empty",
		`[]`:                      "expected an object, found a list",
		`{"name":"é" "legs":[]}`:  `line 1, column 13, at name: expected a comma or }, found '"'`,
		"{\r\n\"legs\":[1,\r\n]}": "line 2, column 10, at legs[0]: JSON allows no comma before ]",
		"{\r\"legs\":\r[01]}":     "line 3, column 2, at legs[0]: a number may not start with 0",
		`{"legs":[1`:              "the file ends where a comma or ] was expected",
		`{"name":"Rex`:            "column 9, at name: this text has no closing quotation mark",
		`{"name":"\q"}`:           "JSON has no such escape",
		"{\"name\":\"\t\"}":       `Write it as \u0009`,
		`{“name”:1}`:              "straight double quotes",
		`{"name":True}`:           "in lower case",
		`{// a pet`:               "JSON has no comments",
		"```json\n{}\n```":        "Remove the code fence",
		"\xff\xfe" + strings.Repeat("\x00\x4e", 8): "expected a value, found '一'",
		`{} {}`:                           "column 4: expected the end of the file",
		`{"name":"","legs":[1.0]}`:        "expected a whole number, found 1.0",
		`{"name":"","legs":[1e400]}`:      "expected a whole number, found 1e400",
		`{"name":null,"legs":[]}`:         "at name: expected text in double quotes, found null",
		`{"name":"","n\u0061me":""}`:      `column 12: the field "name" is given twice`,
		`{"nmae":""}`:                     `Did you mean "name"?`,
		"{\"\u202e\u009b\":1}":            "there is no field \"\ufffd\ufffd\" here. Use name, legs or friend.",
		`{"legs":[]}`:                     `the field "name" is missing`,
		strings.Repeat("[", 33):           "column 33",
		strings.Repeat(" ", 1<<20+1):      "a pet may be at most 1 MiB",
		`{"name":"","legs":[9999999999]}`: "9999999999 is far out of range",
		`{"name":"","legs":[],"friend":{"name":1,"legs":[]}}`:     "column 39, at friend.name: expected text",
		`{"legs":[],"name":"` + strings.Repeat("x", 1<<18) + `"}`: "text may be at most 256 KiB",
	} {
		_, err := parsePet([]byte(text))
		check.Refused(t, err, want)
	}
}

func TestEncodingsMakeNoDifference(t *testing.T) {
	text := []byte("{\r\n\"name\": \"Zoë\",\r\n\"legs\": [4]}\r\n")
	saved := [][]byte{text, append([]byte("\ufeff"), text...), check.Edit(t, text, "ë", "\xeb")}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		for _, mark := range []unicode.BOMPolicy{unicode.UseBOM, unicode.IgnoreBOM} {
			saved = append(saved, check.Must(unicode.UTF16(order, mark).NewEncoder().Bytes(text)))
		}
	}
	for _, data := range saved {
		check.Equal(t, check.Must(parsePet(data)), pet{"Zoë", []int{4}})
	}
}

func match(got, want []byte) error {
	_, err := jsondoc.Read(got, limit, func(v jsondoc.Value) bool { v.Match(want); return true })
	return err
}

func TestMatch(t *testing.T) {
	want := []byte(`{"a":[1,"x y"],"b":null,"c":""}`)
	check.Check(t, match([]byte(`{ "c": "", "a": [ 1, "x\u0020y" ] }`), want))
	for got, complaint := range map[string]string{
		`{"a":[1,"x  y"],"b":null,"c":""}`: `at a[1]: the file has "x  y", but it should be "x y"`,
		`{"a":[1,"x y"],"b":null,"c":" "}`: `at c:`,
		`{"a":[10,"x y"],"c":""}`:          "the file has 10, but it should be 1",
		`{"a":[1],"c":""}`:                 "the list has 1 items, but it should have 2",
		`{"a":[1,"x y",2],"c":""}`:         "at a[2]: the list should end before this item",
		`{"a":{},"c":""}`:                  "the file has an object, but it should be a list",
		`{"a":[1,"x y"],"b":0,"c":""}`:     "the file has 0, but it should be null",
	} {
		check.Refused(t, match([]byte(got), want), complaint)
	}
}

// The syntax that is accepted is encoding/json's, and so is what matches.
func FuzzRead(f *testing.F) {
	const want = `{"legs":[0,-12,true,[],{}],"name":"a b"}`
	f.Add([]byte(want))
	f.Add([]byte(`{"name" : "a\u0020b", "legs": [0, -1.5e+3, null, false]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = parsePet(data) // must not panic
		_, err := jsondoc.Read(data, limit, jsondoc.Value.Raw)
		plain := utf8.Valid(data) && !bytes.ContainsAny(data, "\x00\ufeff")
		if !plain || err != nil && strings.Contains(err.Error(), "levels deep") {
			return
		}
		check.Equal(t, err == nil, json.Valid(data))
		if match(data, []byte(want)) == nil {
			var got, wanted any
			check.Check(t, json.Unmarshal(data, &got))
			check.Check(t, json.Unmarshal([]byte(want), &wanted))
			check.Equal(t, reflect.DeepEqual(got, wanted), true)
		}
	})
}
