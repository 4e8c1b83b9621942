package notation

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
)

const (
	sample     = "if at_beacon and not carrying: move back, remember m1 = 7\nelse: wait\n"
	sampleJSON = `{"rules":[{"when":[{"kind":"at_beacon","value":true},{"kind":"carrying","value":false}],` +
		`"action":{"kind":"move","direction":"back"},"remember":{"slot":1,"value":7}},` +
		`{"when":[],"action":{"kind":"wait"},"remember":null}]}`
	sampleSubmission = `{"schema":"platonik-challenge-submission-v1","challenge":"challenge-0007","programs":{"1":` +
		sampleJSON + `},"agent":{"name":"the “best” bot"}}`
)

func TestEveryFormGivesTheSameProgram(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	if err != nil {
		t.Fatal(err)
	}
	for name, file := range map[string]string{
		"text":               sample,
		"JSON":               sampleJSON,
		"submission":         sampleSubmission,
		"Notepad":            "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"PowerShell":         utf16,
		"Windows-1252":       "# caf\xe9\n" + sample,
		"DOS":                sample + "\x1a",
		"capitals":           strings.ToUpper(sample),
		"semicolons":         strings.ReplaceAll(sample, "\n", ";"),
		"lost line breaks":   strings.ReplaceAll(sample, "\n", " "),
		"line separators":    strings.ReplaceAll(sample, "\n", " # note\u2028"),
		"comments":           "# if it's; odd: drop\n\n" + strings.ReplaceAll(sample, "\n", "\t# why\n"),
		"phone":              "\u200eIf at_beacon\u00a0and not carrying : move back，remember M1==7.\nElse： wait. ",
		"fence":              "```text\n" + sample + "```\n",
		"fence on one line":  "```" + strings.TrimSpace(sample) + "```",
		"quotes":             "“" + strings.TrimSpace(sample) + "”",
		"JSON, capitals":     strings.NewReplacer("wait", "Wait", "back", "BACK").Replace(sampleJSON),
		"JSON in a fence":    "```json\n" + sampleJSON + "\n```",
		"JSON, curly quotes": strings.NewReplacer(`{"`, "{“", `":`, "”:\u00a0").Replace(sampleJSON),
	} {
		got, err := Read([]byte(file))
		if canonical, _ := json.Marshal(got.Program); err != nil || string(canonical) != sampleJSON {
			t.Errorf("%s: got %s, %v", name, canonical, err)
		}
	}
}

func TestMistakes(t *testing.T) {
	// Each text has a ‸ where the error must point.
	for text, want := range map[string]string{
		"else: wait\nif not ‸carying: pickup":               `found "carying". Did you mean "carrying"?`,
		"else: move ‸straight":                              `Did you mean "forward"?`,
		"else: ‸left":                                       `Did you mean "move left"?`,
		"else: move ‸north":                                 `test "heading north"`,
		"else: move‸":                                       "the rule ends here. Use forward, right, back or left.",
		"if heading ‸up: wait":                              "Use north, east, south or west.",
		"if carrying ‸or at_beacon: drop":                   "two rules",
		"if carrying‸, at_beacon: drop":                     `Join conditions with "and"`,
		"if carrying:‸\n    drop":                           "same line",
		"if carrying: drop\n    ‸move back":                 `put "else:" before it`,
		"if carrying: drop, ‸move back":                     "one action",
		"if carrying: drop ‸and move back":                  "one action",
		"else: wait, ‸remeber m0 = 1":                       `Did you mean "remember"?`,
		"else: ‸m0 = 1":                                     `"write m0"`,
		"if not ‸m0 = 1: wait":                              "only test for one value",
		"if m0 ‸!= 1: wait":                                 "only test for one value",
		"if ‸m4 = 1: wait":                                  "from m0 to m3",
		"if m0 = ‸256: wait":                                "from 0 to 255",
		"if m0 = ‸-1: wait":                                 "from 0 to 255",
		"else: send 0 ‸2":                                   "Expected a bit",
		"‸1. else: wait":                                    "numbers of the rules",
		"‸// mine\n{\"rules\":[]}":                          "before its first brace",
		"‸\x1b[32melse: wait":                               "colour code",
		"‸esle: wait":                                       `Did you mean "else"?`,
		"if carrying: drop ‸# deliver else: move forward":   "all on one line",
		strings.Repeat("else: wait\n", 32) + "‸else: wait":  "at most 32 rules",
		"if " + strings.Repeat("carrying and ", 8) + "‸x":   "at most 8 conditions",
		"```\n# é\nelse:\u00a0‸wiat\n```":                   `Did you mean "wait"?`,
		"```json\n{“rules”:[{“when”:‸7,“action”:{}}]}\n```": "rules[0].when",
	} {
		before, after, _ := strings.Cut(text, "‸")
		lines := strings.Split(before, "\n")
		line, column := len(lines), len([]rune(lines[len(lines)-1]))+1
		_, err := Read([]byte(before + after))
		if e, ok := errors.AsType[*Error](err); !ok || e.Line != line || e.Column != column || !strings.Contains(e.Message, want) {
			t.Errorf("%q: %v\nwant line %d, column %d and %q", text, err, line, column, want)
		}
	}
}

func TestExcerptOfALongLine(t *testing.T) {
	_, err := Read([]byte("if at_source and not carrying and not blocked ahead and heading east: pickup"))
	if want := "\n…rrying and not blocked ahead and hea…\n                        ^"; err == nil || !strings.HasSuffix(err.Error(), want) {
		t.Errorf("got %v\nwant it to end%s", err, want)
	}
}

func TestFilesThatAreNoProgram(t *testing.T) {
	for file, want := range map[string]string{
		"":                                    "no rules",
		"# nothing\n":                         "no rules",
		"PK\x03\x04\x14\x00":                  "plain text",
		`{\rtf1\ansi else: wait}`:             "plain text",
		sample + strings.Repeat(" ", 256<<10): "256 KiB",
		strings.Repeat("[", 100_000):          "Line 1",
	} {
		if _, err := Read([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: %v; want an error with %q", file, err, want)
		}
	}
}

func TestTheManualsExamples(t *testing.T) {
	page, err := os.ReadFile("../../docs/programs.md")
	if err != nil {
		t.Fatal(err)
	}
	example, _, _ := strings.Cut(strings.Split(string(page), "```text\n")[1], "```")
	if file, err := Read([]byte(example)); err != nil || len(file.Program.Rules) != 5 {
		t.Errorf("the first example has %d rules, %v; want 5", len(file.Program.Rules), err)
	}
	if _, err := Read([]byte("if not carying: pickup")); err == nil || !strings.Contains(string(page), err.Error()) {
		t.Errorf("the page does not show the error\n%v", err)
	}
}

// anyProgram goes through JSON, which drops the fields that a kind ignores.
func anyProgram(t *rapid.T) habitat.Program {
	upTo := func(most int) int { return rapid.IntRange(0, most).Draw(t, "number") }
	var p habitat.Program
	for range 1 + upTo(habitat.MaxRules-1) {
		rule := habitat.Rule{Action: habitat.Action{
			Kind: habitat.ActionKind(upTo(int(habitat.Route))), Direction: habitat.Direction(upTo(3)),
			Valve: uint16(upTo(65535)), Port: upTo(3), Slot: upTo(3), Value: upTo(255),
			Bit: habitat.Bit{Kind: habitat.BitKind(upTo(2)), Value: upTo(1) == 1, Slot: upTo(3), Port: upTo(3)},
		}}
		for range upTo(habitat.MaxConditions) {
			rule.When = append(rule.When, habitat.Condition{
				Kind: habitat.ConditionKind(upTo(int(habitat.Facing))), Value: upTo(1) == 1, Direction: habitat.Direction(upTo(3)),
				Heading: habitat.Heading(upTo(3)), Port: upTo(3), Slot: upTo(3), Number: upTo(255),
			})
		}
		if upTo(1) == 1 {
			rule.Remember = &habitat.Remember{Slot: upTo(3), Value: upTo(255)}
		}
		p.Rules = append(p.Rules, rule)
	}
	canonical, _ := json.Marshal(p)
	p, err := habitat.ParseProgram(canonical)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func checkRoundTrip(t rapid.TB, p challenge.Programs) {
	again, err := Read([]byte(FormatPrograms(p)))
	if diff := cmp.Diff(p, again.Programs(), cmpopts.EquateEmpty()); err != nil || diff != "" {
		t.Fatalf("%s\nreads back with %v\n%s", FormatPrograms(p), err, diff)
	}
}

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		checkRoundTrip(t, rapid.SliceOfN(rapid.Custom(anyProgram), 1, 2).Draw(t, "programs"))
	})
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{sample, "[Keeper] wait [courier] if at source pick up", sampleJSON, sampleSubmission, "```\nif message_bit 1 = 0: route 9 message 2; else: take_message 0 m1\n```"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Read(data)
		if err != nil {
			return
		}
		if err := file.Program.Validate(); err != nil {
			t.Fatal(err)
		}
		checkRoundTrip(t, file.Programs())
		_, _ = file.For(7)
		_, _ = file.For(2001)
	})
}

func TestASubmissionKeepsItsChallengeAndAgent(t *testing.T) {
	file, err := Read([]byte(sampleSubmission))
	if err != nil {
		t.Fatal(err)
	}
	if s, err := file.For(7); err != nil || s.Agent.Name != "the “best” bot" {
		t.Errorf("For(7) = %+v, %v", s, err)
	}
	if _, err := file.For(8); err == nil || !strings.Contains(err.Error(), "for challenge-0007, not challenge-0008") {
		t.Errorf("For(8): %v", err)
	}
	routing, _ := Read([]byte("if carrying: drop; else: route 1 0"))
	if _, err := routing.For(8); err == nil || !strings.Contains(err.Error(), "Rule 2 uses route") {
		t.Errorf("a program with a valve: %v", err)
	}
	if s, err := (File{Program: file.Program}).For(8); err != nil || s.Challenge != 8 {
		t.Errorf("a bare program gives %+v, %v", s, err)
	}
}
