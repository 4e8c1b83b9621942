package bot

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/agon-chat/agon/bot/internal/face/slash/command"
)

const referenceHead = `# Chat commands

<!-- Generated from the command table: UPDATE=1 go test ./bot -run Reference -->

A command means the course of its channel. Anywhere else it means the course that you belong to, and a button asks which if there are several.
Replies are private. In a private conversation with no dialogue under way, the slash command may be left out: ` + "`list`, `admin review`" + `.

- Ids, keys and commands may be in any letter case. ` + "`cup/3`" + ` is challenge 3 of the contest ` + "`cup`" + `.
- A ` + "`key=value`" + ` runs to the next key, so ` + "`closes=friday 17:00`" + ` needs no quotation marks. Where a command ends in free text, a value of several words needs them. On Discord each key is an option, and keys that have no option of their own go in the option ` + "`more`" + `.
- A USER is a mention, or a member's name, alias, e-mail address or student number.
- A program or another file may be typed after the command, attached (Discord), put in the form that opens when it is missing, or sent in a DM with the command as its caption.
- A student may send 30 commands a minute.
`

func TestReferenceIsCurrent(t *testing.T) {
	table := New(Config{}).router.Table
	want := referenceHead + "\n## For everyone\n" + table.Reference(false) + "\n## For staff\n" + table.Reference(true)
	const path = "../docs/commands.md"
	if os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("%s is out of date; run UPDATE=1 go test ./bot -run Reference\n%s", path, diff)
	}
}

func TestEveryCommandIsDeclaredOnceAndExplained(t *testing.T) {
	seen := map[string]bool{}
	for _, c := range New(Config{}).router.Table {
		if seen[c.Line()] || c.Run == nil && c.Work == nil {
			t.Errorf("%s is declared twice, or does nothing", c.Line())
		}
		seen[c.Line()] = true
	}
	for _, spec := range New(Config{}).router.Table.Specs() {
		helps := []string{spec.Help}
		for _, o := range spec.Options {
			helps = append(helps, o.Help)
		}
		for _, help := range helps {
			if n := utf8.RuneCountInString(help); n == 0 || n > 100 {
				t.Errorf("%s: the help %q must have 1 to 100 characters", spec.Name, help)
			}
		}
	}
}

func TestTheManualNamesOnlyRealCommands(t *testing.T) {
	table := New(Config{}).router.Table
	paths, _ := filepath.Glob("../docs/*.md")
	for _, path := range append(paths, "../README.md") {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile("(?m)(?:^|`)/challenge(-admin)? ([a-z][^`\n]*)").FindAllStringSubmatch(string(page), -1) {
			admin, words := match[1] != "", append(strings.Fields(match[2]), "")
			i := slices.IndexFunc(table, func(c *command.Command) bool {
				return c.Admin() == admin && (c.Name == words[0] || c.Name == words[0]+" "+words[1])
			})
			if i < 0 {
				t.Errorf("%s: there is no command %s", path, match[0])
				continue
			}
			for _, key := range regexp.MustCompile(`([a-z_]+)=`).FindAllStringSubmatch(match[2], -1) {
				if key[1] != "key" && !slices.ContainsFunc(table[i].Args, func(a command.Arg) bool { return a.Name == key[1] }) {
					t.Errorf("%s: there is no key %s in %s", path, key[1], match[0])
				}
			}
		}
	}
}
