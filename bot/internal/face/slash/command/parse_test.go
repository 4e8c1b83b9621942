package command

import (
	"maps"
	"strings"
	"testing"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

var table = Table{
	{Name: "set", Args: []Arg{
		{Name: "id", Type: Activity, Required: true},
		{Name: "closes", Type: Key}, {Name: "theme", Type: Key}, {Name: "time_limit", Type: Key},
		{Name: "release", Type: Key, Choices: []string{"now", "close"}},
		{Name: "confirmed", Type: Hidden},
	}},
	{Name: "submit", Args: []Arg{{Name: "challenge", Required: true}, {Name: "agent", Type: Key}, {Name: "program", Type: Input}}},
	{Name: "staff add", Args: []Arg{{Name: "user", Type: User, Required: true}}},
	{Name: "review", Who: Staff},
}

func read(text string) (chat.Args, error) {
	line := newScanner(text)
	c, err := table.lookup(false, line)
	if err != nil {
		return nil, err
	}
	args, err := c.parse(line, false)
	if err != nil {
		return nil, err
	}
	return c.check(args)
}

func TestLinesAsPeopleTypeThem(t *testing.T) {
	for line, want := range map[string]chat.Args{
		"set week1 closes=18 Jan 2027 5pm theme=On Mars": {"id": "week1", "closes": "18 Jan 2027 5pm", "theme": "On Mars"},
		"SET\u00a0week1  Time-Limit = 20 min":            {"id": "week1", "time_limit": "20 min"},
		"set week1 theme=Where money = power":            {"id": "week1", "theme": "Where money = power"},
		"set week1 release=CLOSE":                        {"id": "week1", "release": "close"},
		"set week1 theme=“closes=never” closes=friday":   {"id": "week1", "theme": "closes=never", "closes": "friday"},
		"set week1 theme=It’s 1905 — and E=mc2":          {"id": "week1", "theme": "It’s 1905 — and E=mc2"},
		"set week1 theme= closes=":                       {"id": "week1", "theme": "", "closes": ""},
		"set `week1`":                                    {"id": "week1"},
		`staff add "Ana María"`:                          {"user": "Ana María"},
		"staff add O'Quillan":                            {"user": "O'Quillan"},
		"submit 3 agent=me if m0 = 1: wait\nelse: drop":  {"challenge": "3", "agent": "me", "program": "if m0 = 1: wait\nelse: drop"},
		"submit 3```else: wait```":                       {"challenge": "3", "program": "```else: wait```"},
		`submit 3 agent="my bot" {"rules":[]}`:           {"challenge": "3", "agent": "my bot", "program": `{"rules":[]}`},
	} {
		if got, err := read(line); !maps.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("%q:\ngot  %q, %v\nwant %q", line, got, err, want)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		"sumbit 3":                        "Did you mean /challenge submit?",
		"review":                          "That one is /challenge-admin review.",
		"staff ad ana":                    `Did you mean "add"?`,
		"set week1 theme=Mars due=friday": "There is no key due",
		"staff add Ana María":             "A name of several words needs quotation marks.",
		"set week1 close=friday":          `Did you mean "closes"?`,
		"set week1 theme=Mars clses=soon": `Did you mean "closes"?`,
		"set week1 theme=a theme=b":       "theme is given twice",
		"set week1 release=later":         "Use now or close.",
		"set week1 confirmed=yes":         "There is no key confirmed",
	} {
		if _, err := read(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q:\ngot  %v\nwant %s", line, err, want)
		}
	}
}

func TestAButtonMayUseHiddenArguments(t *testing.T) {
	_, args, err := table.Resolve(view.Action{Line: "set week1 confirmed=yes", Args: chat.Args{"theme": "a closes=b"}})
	if want := (chat.Args{"id": "week1", "confirmed": "yes", "theme": "a closes=b"}); err != nil || !maps.Equal(args, want) {
		t.Errorf("got %q, %v", args, err)
	}
}

func TestNumbersMayBeGrouped(t *testing.T) {
	for text, want := range map[string]int{"2000000": 2_000_000, "2,000,000": 2_000_000, " 2 000 ": 2000, "1,5": 0, "1.000": 0, "0": 0} {
		if got, err := setting.ParseInt("budget", text, 1, 1<<30); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %d, %v, want %d", text, got, err, want)
		}
	}
}

func FuzzLine(f *testing.F) {
	for _, line := range []string{"set a theme=“x” closes= ", "submit 3```a", "staff add '", "set a confirmed=yes"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		args, err := read(line)
		if _, refused := view.AsRefusal(err); err != nil && !refused {
			t.Errorf("%q: %v is no refusal", line, err)
		}
		if _, ok := args["confirmed"]; ok {
			t.Errorf("%q gave a hidden argument", line)
		}
	})
}
