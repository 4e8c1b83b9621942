package challenge

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/agon-chat/agon/engine/habitat"
	check "github.com/agon-chat/agon/engine/internal/enginetest"
)

func evaluate(id ID, reference string, agent *Agent) []byte {
	result, _, err := check.Must(Eval(id)).Evaluate(Submission{Challenge: id, Program: check.Must(Reference(reference)), Agent: agent})
	return check.Must(result, err)
}

// decoded returns a result as maps, which encoding/json writes in another order.
func decoded(result []byte) (record map[string]any) {
	d := json.NewDecoder(bytes.NewReader(result))
	d.UseNumber()
	err := d.Decode(&record)
	return check.Must(record, err)
}

func TestAResultVerifiesHoweverItWasSaved(t *testing.T) {
	agent := &Agent{Name: "Zoë <&>", Tokens: new(uint64(12)), Notes: "a\nb"}
	result := evaluate(1, "resilient", agent)
	var indented bytes.Buffer
	check.Check(t, json.Indent(&indented, result, "", "\t"))
	for name, saved := range map[string][]byte{
		"as written":    result,
		"indented":      indented.Bytes(),
		"CRLF and BOM":  append([]byte("\ufeff"), bytes.ReplaceAll(indented.Bytes(), []byte("\n"), []byte("\r\n"))...),
		"UTF-16":        check.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(result)),
		"Windows-1252":  check.Edit(t, result, "ë", "\xeb"),
		"reordered":     check.Must(json.Marshal(decoded(result))),
		"without nulls": regexp.MustCompile(`,"\w+":null`).ReplaceAll(result, nil),
		"escaped":       bytes.ReplaceAll(result, []byte(`"east"`), []byte(`"e\u0061st"`)),
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Verify(saved)
			check.Check(t, err)
			check.Equal(t, got, Verified{1, agent.Name, agent, scoreReference(1, "resilient")})
		})
	}
}

func TestATamperedResultSaysWhatDiffers(t *testing.T) {
	result := evaluate(1, "compact", nil)
	for _, c := range []struct{ old, replacement, want string }{
		{`"total_work":10308`, `"total_work":10307`, "at total_work: the file has 10307, but it should be 10308"},
		{`"cases_passed":0`, `"cases_passed":4`, "at cases_passed: the file has 4, but it should be 0"},
		{`"passed":false`, `"passed":true`, "line 1, column 104, at passed: the file has true, but it should be false"},
		{`"program_bytes":460`, `"program_bytes":46`, "at program_bytes:"},
		{`"id":"eval-2"`, `"id":"eval- 2"`, "at cases[1].id:"},
		{`"index":1`, `"index":2`, "at index: the file has 2, but it should be 1"},
		{`0001","index":1`, `0002","index":2`, "at receipts[0].experiment_hash:"},
		{`"generator":1`, `"generator":2`, "at generator:"},
		{`"direction":"back"`, `"direction":"left"`, "at receipts[0].experiment_hash:"},
		{`"direction":"back"`, `"direction":"bak"`, `at receipts[0].experiment.cells[0].program.rules[2].action.direction: "bak" is not valid here. Did you mean "back"?`},
		{`{"kind":"drop"}`, `{"kind":"route","valve":3,"bit":{"kind":"constant","value":true}}`, "program.rules[0].action: Rule 1 uses route"},
		{`"activation_fuel":128`, `"activation_fuel":129`, "at receipts[0].experiment.activation_fuel:"},
		{`"tick":5,"complete":true`, `"tick":5,"complete":false`, "at receipts[0].result.frames[5].complete:"},
		{`"tick":5,"complete":true`, `"tick":5,"complet":true`, `Did you mean "complete"?`},
		{`"tick":5,"complete":true`, `"tick":5`, `frames[5]: the field "complete" is missing`},
		{`"tick":5,`, `"tick":5,"tick":5,`, `the field "tick" is given twice`},
		{`"total_work":10308`, `"total_work":1,"total_work":10308`, `the field "total_work" is given twice`},
		{`"rule":1,`, ``, `the field "rule" is missing`},
		{`"receipts":[`, `"receipts":[{},`, "the list has 5 receipts, but it should have 4"},
		{`"receipts":[`, `"agent":{"name":"x","tokens":-1},"receipts":[`, "at agent.tokens: expected a whole number from 0"},
		{`-result-v1`, `-submission-v1`, "where platonik-challenge-result-v1 was expected"},
	} {
		_, err := Verify(check.Edit(t, result, c.old, c.replacement))
		check.Refused(t, err, c.want)
	}
}

func TestARoundedSeedIsExplained(t *testing.T) {
	var asFloats any
	check.Check(t, json.Unmarshal(evaluate(1, "idle", nil), &asFloats))
	_, err := Verify(check.Must(json.Marshal(asFloats)))
	check.Refused(t, err, "round numbers this long")
}

func TestNoDigitOfAResultCanBeChanged(t *testing.T) {
	result := evaluate(1003, "resilient", nil)
	rapid.Check(t, func(t *rapid.T) {
		altered := bytes.Clone(result)
		i := rapid.IntRange(0, bytes.LastIndexAny(result, "0123456789")).Draw(t, "offset")
		i += bytes.IndexAny(result[i:], "0123456789")
		altered[i] = '0' + (altered[i]-'0'+rapid.ByteRange(1, 9).Draw(t, "change"))%10
		if _, err := Verify(altered); err == nil {
			t.Fatalf("verified with a change at …%s", altered[max(0, i-40):i+1])
		}
	})
}

func TestAResultOnEasierWorldsOnlyReplays(t *testing.T) {
	result, score, err := check.Must(Training(1, 4)).Evaluate(Submission{Challenge: 1, Program: Par()})
	check.Check(t, err)
	_, err = Verify(result)
	check.Refused(t, err, "at receipts[0].experiment_hash:")
	check.Equal(t, check.Must(Replay(result)), Verified{Challenge: 1, Entrant: "anon-2a97a2b2", Score: score})
}

func TestReplayRefusesReceiptsOfTwoPrograms(t *testing.T) {
	mixed, other := decoded(evaluate(1, "resilient", nil)), decoded(evaluate(1, "idle", nil))
	mixed["receipts"].([]any)[2] = other["receipts"].([]any)[2]
	_, err := Replay(check.Must(json.Marshal(mixed)))
	check.Refused(t, err, "at receipts[2].experiment.cells[0].program: this is not the program that the first receipt ran")
}

func TestLimits(t *testing.T) {
	_, err := Verify(make([]byte, habitat.MaxRecordFile+1))
	check.Refused(t, err, "a result file may be at most 64 MiB")
	_, err = ParseSubmission(make([]byte, habitat.MaxProgramFile+1))
	check.Refused(t, err, "a program file may be at most 256 KiB")
	_, err = Verify([]byte(strings.Repeat("[", 1<<20)))
	check.Refused(t, err, "at most 32 levels")
}

func FuzzVerify(f *testing.F) {
	// A whole result is too long to mutate well, so this splices into one.
	result := evaluate(1, "idle", nil)
	want := check.Must(Verify(result)).Score
	f.Add(uint32(1), uint8(0), `"agent":{"name":"x"},`)
	f.Add(uint32(2000), uint8(3), `null`)
	f.Fuzz(func(t *testing.T, at uint32, cut uint8, text string) {
		i := int(at) % len(result)
		altered := []byte(string(result[:i]) + text + string(result[min(i+int(cut), len(result)):]))
		for _, verify := range []func([]byte) (Verified, error){Verify, Replay} {
			if got, err := verify(altered); err == nil {
				check.Equal(t, got.Score, want)
			}
		}
	})
}
