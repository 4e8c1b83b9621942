package coursefile

import (
	"errors"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

const clean = `title: Éthique
templates:
  - id: bus
    title: The mayor’s bus
    type: socratic
    scenario: >-
      One route must go.
      Which?
    time_limit: 20m
`

func edited(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(clean) }

func TestAFileAsPeopleSaveItReadsLikeACleanOne(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	western, _ := charmap.Windows1252.NewEncoder().String(clean)
	want := []setting.Values{
		{"title": "Éthique"},
		{"title": "The mayor’s bus", "type": "socratic", "scenario": "One route must go. Which?", "time_limit": "20m"},
	}
	for name, file := range map[string]string{
		"clean":               clean,
		"UTF-16":              wide,
		"Windows-1252":        western,
		"BOM and CRLF":        "\ufeff" + edited("\n", "\r\n"),
		"CR":                  edited("\n", "\r"),
		"no last line end":    strings.TrimSpace(clean),
		"trailing spaces":     edited("\n", "  \n"),
		"tabs":                edited("  - ", "\t- ", "      ", "\t\t  ", "    ", "\t  "),
		"tabs four wide":      edited("      ", "\t  ", "    ", "\t"),
		"non-breaking spaces": edited("  ", "\u00a0\u00a0", ": ", ":\u00a0"),
		"bullets":             edited("- id", "• id"),
		"dashes":              edited("- id", "– id"),
		"curly quotes":        edited("Éthique", "“Éthique”", "20m", "‘20m’"),
		"keys as typed":       edited("time_limit", "Time limit", "templates", "Templates", "id: bus", "ID:BUS"),
		"code fence":          "```yaml\n" + clean + "```",
		"indented":            "  " + edited("\n", "\n  "),
		"document marks":      "%YAML 1.2\n---\n" + clean + "...\n",
		"comments":            "# Spring\n" + edited("    type: socratic\n", "# no: more\n    type: socratic # or: not\n"),
		"text on a new line":  edited(" >-", ""),
		"an empty entry":      clean + "  -\n",
		"JSON": `{"title": "\u00c9thique", "templates": [{"id": "bus", "title": "The mayor’s bus",
			"type": "socratic", "scenario": "One route must go. Which?", "time_limit": "20m"}]}`,
	} {
		f, err := Read([]byte(file), nil)
		if err != nil || len(f.templates) != 1 || f.templates[0].id != "bus" {
			t.Errorf("%s: got %+v, %v", name, f, err)
		} else if diff := cmp.Diff(want, []setting.Values{f.course.settings, f.templates[0].settings}); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestNoValueIsTakenForANumber(t *testing.T) {
	for _, text := range []string{"007", "1.10", "no", "1e3", "0x1F", "2027-01-11", "12:30", ".inf", "1_000", "C# and F#"} {
		if f, err := Read([]byte("title: "+text), nil); err != nil || f.course.settings["title"] != text {
			t.Errorf("%s: got %+v, %v", text, f, err)
		}
	}
}

func TestEntriesCanShareSettings(t *testing.T) {
	f, err := Read([]byte("templates:\n- &base\n  id: a\n  title: A\n  goal: &goal Decide.\n- <<: *base\n  id: b\n  criteria: *goal\n"), nil)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(setting.Values{"title": "A", "goal": "Decide.", "criteria": "Decide."}, f.templates[1].settings); diff != "" {
		t.Error(diff)
	}
}

func aliasBomb() string {
	file := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		file += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	return "timezone:\n " + strings.ReplaceAll(file, "\n", "\n ") + "\nmembers: *a29\n"
}

func nested(levels int) (file string) {
	for i := range levels {
		file += strings.Repeat(" ", i) + "a:\n"
	}
	return file
}

func TestMistakesGiveTheLineAndTheCause(t *testing.T) {
	for _, c := range []struct{ file, want string }{
		{"# nothing\n", "Line 1: The file is empty"},
		{"Dear class", "Line 1: This is no course file"},
		{`{\rtf1\ansi title: x}`, "not plain text"},
		{edited("scenario", "senario"), `Line 6: senario is no key of templates. Did you mean "scenario"?`},
		{edited("templates", "template"), `Line 2: template is no key of the course. Did you mean "templates"?`},
		{edited("  - id", "    id"), "Line 2: templates is a list"},
		{edited("id: bus\n    ", ""), "Line 3: This entry needs an id"},
		{edited("id: bus", "id: grades"), "Line 3: grades cannot be an id"},
		{clean + "  - id: BUS\n", "Line 10: bus is already the id on line 3"},
		{clean + "    Title: Again\n", "Line 10: title is here twice: it is on line 4 too"},
		{clean + "---\ntitle: More\n", "Line 11: A second document"},
		{edited("mayor’s bus", "bus: a tale"), "Line 4: title has a colon"},
		{edited("mayor’s bus", "#1 bus"), `Line 4: title would be cut off at "#1 bus"`},
		{edited("    type", "      type"), "Line 5: This line is indented as if it were part of title"},
		{edited("      Which", "     Which"), "Line 8: This line of scenario is indented less"},
		{edited("The mayor’s bus", `"The bus`), "Line 4: "},
		{edited("The mayor’s bus", `"Bus" and more`), "Line 4: "},
		{edited("The mayor’s bus", "*Bold* bus"), "Line 4: "},
		{edited("The mayor’s bus", "&c. and so on"), `Line 4: "&c." is read as an anchor`},
		{edited("The mayor’s bus", "!important bus"), "Line 4: Text that starts with !important needs"},
		{edited("The mayor’s bus", "[Draft] bus"), "Line 4: "},
		{edited("The mayor’s bus", "[Draft]"), "Line 4: title is in square brackets"},

		{clean + strings.Repeat("#", Limit-len(clean)+1), "the limit is 1 MiB"},
		{nested(32), "a is no key"},
		{nested(33), "Line 33: This is nested more than 32 levels"},
		{"title: " + strings.Repeat("[", 100_000), "more than 32 levels"},
		{strings.Repeat("- ", 100_000), "more than 32 levels"},
		{strings.Repeat("a: b\n", 100_000), "too many keys"},
		{"title: '" + strings.Repeat("a,", 400_000) + "'", "too many keys"},
		{"title: a\n" + strings.Repeat("\ta: b\n", 100_000), "and more after these"},
		{"title: >\n" + strings.Repeat("\t", Limit/2+1) + "a", "Line 2: With its tabs written out"},
		{aliasBomb(), "members takes one value"},
		{"title: &a " + strings.Repeat("x", 500_000) + "\ntimezone: [" + strings.Repeat("*a,", 1000) + "]", "With its aliases written out"},
		{"title: &a [*a]", "anchor"},
	} {
		if _, err := Read([]byte(c.file), nil); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.200q\n got: %v\nwant: %s", c.file, err, c.want)
		}
	}
	if _, err := Read([]byte(clean+strings.Repeat("#", Limit-len(clean))), nil); err != nil {
		t.Errorf("a file of just the limit: %v", err)
	}
}

// The property test is the same in every run, unless -rapid.seed says otherwise.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

type failer interface{ Fatalf(string, ...any) }

func readsBack(t failer, text string) {
	var entries, file writer
	entries.entry("a", []string{"scenario", "goal"}, setting.Values{"scenario": text, "goal": text})
	file.list(templatesKey, entries.String())
	f, err := Read([]byte(file.String()), nil)
	if err != nil {
		t.Fatalf("%v, in\n%s", err, &file)
	}
	if got := f.templates[0].settings; got["scenario"] != text || got["goal"] != text {
		t.Fatalf("wrote %q and read %q, from\n%s", text, got, &file)
	}
}

func TestWhatIsWrittenReadsBackTheSame(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"a", "Word", "é", "🚌", "0", "null", "~", " ", " ", "\n", "\t", "\u00a0", "\u200b", "\u2028", "\x00", "\r", ":", ": ", "#", " #", "- ", "---", "...", "```",
		"'", `"`, "“", "”", "’", `\`, "*", "&", "!", "|", ">", "%", "@", "[", "]", "{", "}", ",", "?", "<<", "•", strings.Repeat("long ", 17),
	})
	rapid.Check(t, func(t *rapid.T) {
		readsBack(t, strings.TrimSpace(strings.Join(rapid.SliceOfN(pieces, 1, 8).Draw(t, "text"), "")))
	})
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{clean, aliasBomb(), nested(5), "templates: [{id: a@2, goal: [x, y], <<: {title: \"T\\n\"}}]", edited("  ", "\t"),
		"templates: [{id: a, readings: [b.pdf], rubric: [{id: r, levels: [{points: 1.5, means: x}]}], checkpoints: [{optional: yes}]}]"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Read(data, nil)
		if err != nil {
			if m, ok := errors.AsType[Mistakes](err); !ok || m.Remarks[0].Line < 1 {
				t.Fatalf("the error has no line: %v", err)
			}
			return
		}
		readsBack(t, strings.TrimSpace(file.course.settings["title"]))
	})
}
