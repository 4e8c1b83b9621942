package notation

import (
	"errors"
	"strings"
	"testing"

	"github.com/agon-chat/agon/engine/challenge"
)

func TestLinesWithOneMeaningAreAccepted(t *testing.T) {
	const pair = "[courier]\nelse: drop\n[keeper]\nelse: send 0 1\n"
	for text, want := range map[string]string{
		"move forward":                    "else: move forward\n",
		"Pick up":                         "else: pickup\n",
		"if blocked forward turn left":    "if blocked forward: turn left\n",
		"if at source then pick up":       "if at_source: pickup\n",
		"if carrying drop\nmove back":     "if carrying: drop\nelse: move back\n",
		"if carrying drop else move back": "if carrying: drop\nelse: move back\n",
		"[courier] else: drop":            "else: drop\n",

		pair: pair,
		"[KEEPER] else: send 0 1 [Courier] else: drop":             pair,
		"```\n# mine\n[ courier ]:\ndrop\n[keeper]\nsend 0 1\n```": pair,
		"```[courier] drop; [keeper] send 0 1```":                  pair,
		`{"2":{"rules":[{"when":[],"action":{"kind":"send","port":0,"bit":{"kind":"constant","value":true}}}]},` +
			`"1":{"rules":[{"when":[],"action":{"kind":"drop"}}]}}`: pair,
	} {
		file, err := Read([]byte(text))
		if got := FormatPrograms(file.Programs()); err != nil || got != want {
			t.Errorf("%q gives %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestEachProgramMayHaveTheMostRules(t *testing.T) {
	rules := strings.Repeat("else: wait\n", 32)
	if file, err := Read([]byte("[courier]\n" + rules + "[keeper]\n" + rules)); err != nil || len(file.Others[0].Rules) != 32 {
		t.Errorf("got %+v, %v", file.Others, err)
	}
}

func TestAProgramThatIsWrongForItsFamilyHasAnErrorAtItsLine(t *testing.T) {
	const wait, route = `{"rules":[{"when":[],"action":{"kind":"wait"}}]}`, `{"kind":"route","valve":3,"bit":{"kind":"constant","value":true}}`
	// Each text has a ‸ where the error must point.
	for _, c := range []struct {
		id         challenge.ID
		text, want string
	}{
		{2001, "# mine\n‸else: wait", "Write [courier] before the courier's rules and [keeper] before"},
		{2001, "‸[courier]\nelse: wait", "needs 2 programs"},
		{2001, "\n‸" + wait, "needs 2 programs"},
		{2001, "‸[keeper]\nelse: wait", "rules for [keeper], but none for [courier]"},
		{2001, "[courier]\nelse: wait\n‸[keeper]", "[keeper] has no rules"},
		{2001, "‸else: wait\n[keeper] else: wait", "before the first heading"},
		{2001, "[keeper] wait\n‸[keeper] wait", "heading already"},
		{2001, "[courier] wait\n[‸keper] wait", `Did you mean "keeper"?`},
		{2001, "[keeper] wait\n[courier]\nif carrying: drop\nelse: ‸route 3 0", `no valve 3. Write "route 30".`},
		{2001, `{"1":` + wait + ",\n" + `"2":{"rules":[{"when":[],"action":‸` + route + `}]}}`, "no valve 3"},
		{1001, "[courier] wait\n‸[keeper] wait", "only for the courier"},
		{1001, `{"1":` + wait + `,"2":‸` + wait + `}`, "only for the courier"},
		{1001, "if carrying: drop\nelse: ‸route 30 0", "Rule 2 uses route"},
		{1001, `{"rules":[{"when":[],"action":‸` + route + `}]}`, "Rule 1 uses route"},
		{7, `{"schema":"platonik-challenge-submission-v1","challenge":"challenge-0007","programs":{"1":{"rules":[{"when":[],"action":‸` + route + `}]}}}`, "no valves"},
		{7, "pick up\n‸move forward", "Lines are not steps"},
		{7, "if carrying: drop; ‸move back", "one action"},
	} {
		before, after, _ := strings.Cut(c.text, "‸")
		lines := strings.Split(before, "\n")
		line, column := len(lines), len(lines[len(lines)-1])+1
		file, err := Read([]byte(before + after))
		if err == nil {
			_, err = file.For(c.id)
		}
		if e, ok := errors.AsType[*Error](err); !ok || e.Line != line || e.Column != column || !strings.Contains(e.Message, c.want) {
			t.Errorf("%q: %v\nwant line %d, column %d and %q", c.text, err, line, column, c.want)
		}
	}
}
