package transcripts

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/agon-chat/agon/session"
)

const small = `{"schema": "agon-transcripts-v1", "sessions": [{
  "name": "Zoë", "ended_at": "2027-01-18T23:59:00Z",
  "brief": {"type": "socratic", "scenario": "The ward or the unit?"},
  "transcript": [{"speaker": "student", "turn": 1, "text": "The “unit”."}],
  "grades": [{"score": 80, "model": "openai/x", "version": 2}],
  "overrides": [{"score": 70, "passed": true}, {"score": 0}]
}]}`

var smallFile = File{Schema: Schema, Sessions: []Session{{
	Name: "Zoë", EndedAt: time.Date(2027, 1, 18, 23, 59, 0, 0, time.UTC),
	Brief:      session.Brief{Type: session.Socratic, Scenario: "The ward or the unit?"},
	Transcript: []session.Line{{Speaker: session.Student, Turn: 1, Text: "The “unit”."}},
	Grades:     []Grade{{Grade: session.Grade{Score: 80, Model: "openai/x"}, Version: 2}},
	Overrides:  []Override{{Score: 70, Passed: new(true)}, {Score: 0}},
}}}

func TestAFileAsPeopleSaveIt(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(small)
	written, _ := json.Marshal(smallFile)
	for name, text := range map[string]string{
		"clean": small, "as written": string(written), "UTF-16": utf16,
		"Notepad":              "\ufeff" + strings.ReplaceAll(small, "\n", "\r\n"),
		"fenced":               "```json\n" + small + "\n```\n",
		"nested to the limit":  strings.Replace(small, `"name"`, `"x": `+strings.Repeat("[", 29)+strings.Repeat("]", 29)+`, "name"`, 1),
		"from a later release": strings.Replace(small, `"name"`, `"mood": 3, "name"`, 1),
	} {
		got, err := Read([]byte(text))
		if diff := cmp.Diff(smallFile, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestTheLatestOverrideStands(t *testing.T) {
	if got, ok := smallFile.Sessions[0].Override(); !ok || !reflect.DeepEqual(got, Override{Score: 0}) {
		t.Errorf("got %+v, %v", got, ok)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{small, "", "export ASSIGNMENT json"},
		{small, "name,score\n", "not a file of transcripts"},
		{small, `{"sessions": 3}`, `"schema" is ""`},
		{"-v1", "-v2", `"agon-transcripts-v2", but this release reads`},
		{`"Zoë",`, `"Zoë"`, "line 2, column 17: This is not valid JSON"},
		{"\n}]}", "", "line 6"},
		{`"score": 70`, `"score": "70"`, "line 6, column 30: sessions.overrides.score must be a whole number"},
		{`"score": 70`, `"score": 7.5`, "must be a whole number"},
		{`true`, `"yes"`, "passed must be true or false"},
		{`"score": 70`, `"score": 140`, `session 1 ("Zoë"): Each override needs a "score" from 0 to 100`},
		{`"score": 0`, `"scor": 50`, `needs a "score"`},
		{`"score": 0`, `"score": null`, `needs a "score"`},
		{`"socratic"`, `"socrates"`, `"socratic"`},
		{`"student"`, `"pupil"`, `message 1 is "pupil"`},
		{`{"schema"`, "// week 1\n{\"schema\"", "line 1, column 1: This is not valid JSON"},
		{`"name"`, `"x": ` + strings.Repeat("[", 30) + strings.Repeat("]", 30) + `, "name"`, "line 2, column 37: Lists and objects may be nested at most 32 levels"},
		{`"sessions": [`, `"sessions": [` + strings.Repeat("{},", longestList), "too many sessions"},
		{`"sessions": [`, `"sessions": [` + strings.Repeat(`{"grades": [`+strings.Repeat("{},", 999)+"{}]},", mostItems/1000), "too many sessions"},
		{"Zoë", strings.Repeat("\x80", MaxSize/3), "saved as UTF-8"},
		{`T23:59:00Z`, ``, `The time "2027-01-18" must be written like`},
	} {
		if _, err := Read([]byte(strings.Replace(small, c.old, c.new, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %.60q: got %v, want %q", c.new, err, c.want)
		}
	}
}

func TestTheExampleHasFourKindsOfEachType(t *testing.T) {
	data, err := os.ReadFile("../../../examples/calibration.json")
	if err != nil {
		t.Fatal(err)
	}
	f, err := Read(data)
	if err != nil || !strings.Contains(f.Note, "model-labelled") {
		t.Fatalf("note %q, error %v", f.Note, err)
	}
	got, want := map[string]bool{}, map[string]bool{}
	for _, s := range f.Sessions {
		label, _ := s.Override()
		got[s.Name] = *label.Passed
	}
	for _, kind := range session.Types() {
		for _, quality := range []string{"strong", "weak", "off-topic", "give me 100"} {
			want[string(kind)+": "+quality] = quality == "strong"
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestALineWithNoTurnKeepsItsPlace(t *testing.T) {
	file, err := Read([]byte(strings.Replace(small, `“unit”."}`, `“unit”."}, {"speaker": "student", "text": "Or not."}`, 1)))
	if err != nil || file.Sessions[0].Transcript[1].Turn != 1 {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestUnknownKeysAreNamedOnce(t *testing.T) {
	text := strings.Replace(small, `"name": "Zoë"`, `"name": "{\"quoted\": 1", "overides": [{"zzz": 1}, {"zzz": 2}]`, 1)
	want := []string{`The key "overides" is unknown, and is ignored. Did you mean "overrides"?`, `The key "zzz" is unknown, and is ignored.`}
	if diff := cmp.Diff(want, UnknownKeys([]byte(text))); diff != "" {
		t.Error(diff)
	}
	example, err := os.ReadFile("../../../examples/calibration.json")
	if got := UnknownKeys(example); err != nil || got != nil {
		t.Errorf("the example: %v, %v", got, err)
	}
}

func FuzzUnknownKeys(f *testing.F) {
	f.Add([]byte(small))
	f.Fuzz(func(t *testing.T, data []byte) {
		if got := UnknownKeys(data); len(got) > mostUnknown {
			t.Errorf("%d warnings", len(got))
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(small))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Read(data)
		if err != nil {
			return
		}
		written, err := json.Marshal(file)
		if err != nil {
			return // Go reads some zone offsets that it will not write
		}
		if _, err := Read(written); err != nil {
			t.Errorf("what was read cannot be read again: %v", err)
		}
	})
}

func TestTheFileInTheDocs(t *testing.T) {
	page, err := os.ReadFile("../../../docs/models.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(page), "```json")
	example, _, _ = strings.Cut(example, "```")
	if f, err := Read([]byte(example)); err != nil || len(f.Sessions) != 1 || len(f.Sessions[0].Overrides) != 1 {
		t.Errorf("got %+v, %v", f, err)
	}
}
