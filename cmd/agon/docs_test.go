package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/rogpeppe/go-internal/testscript"
)

// manual returns the text of each page, by its path.
func manual(t *testing.T) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("../../docs/*.md")
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md", "../../CONTRIBUTING.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[filepath.Clean(path)] = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	return pages
}

func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func listings(language, page string) []string { return captures("(?s)```"+language+"\n(.*?)```", page) }

func anchors(page string) []string {
	headings := captures(`(?m)^#+ (.*)`, page)
	for i, heading := range headings {
		headings[i] = strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
	}
	return headings
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := manual(t)
	for path, page := range pages {
		for _, link := range captures(`\]\(([^):]+)\)`, page) {
			target, anchor, _ := strings.Cut(link, "#")
			target = filepath.Join(filepath.Dir(path), target)
			if strings.HasPrefix(link, "#") {
				target = path
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchors(pages[target]), anchor) {
				t.Errorf("%s: %s leads nowhere", path, link)
			}
		}
		if name := filepath.Base(path); name != "README.md" && !strings.Contains(pages[filepath.Clean("../../README.md")], name) {
			t.Errorf("the README does not list %s", name)
		}
	}
}

// agonLine finds the arguments of a line that runs agon.
const agonLine = `(?m)^(?:agon|go run \./cmd/agon) ([^#>\n]*)`

func TestTheManualsCommandLinesParse(t *testing.T) {
	for path, page := range manual(t) {
		for _, args := range captures(agonLine, strings.Join(listings("sh", page), "")) {
			if _, err := kong.Must(&cli{}, kong.Vars{"version": ""}).Parse(strings.Fields(args)); err != nil {
				t.Errorf("%s: agon %s: %v", path, args, err)
			}
		}
	}
}

// asScript turns lines for a shell into lines for testscript.
func asScript(shell string) string {
	script := regexp.MustCompile(`(?m)^agon (.*) > (\S+)$`).ReplaceAllString(shell, "agon $1\ncp stdout $2")
	return regexp.MustCompile(`(?m)^agon `).ReplaceAllString(script, "exec agon ")
}

// TestTheManualsExamplesRun runs the examples that need no service.
func TestTheManualsExamplesRun(t *testing.T) {
	pages := manual(t)
	page := func(name string) string { return pages[filepath.Clean("../../"+name)] }
	scripts := map[string]string{
		"engine": asScript(listings("sh", page("docs/engine.md"))[0]) + "stdout challenge-0007\n",
		"programs": "exec agon fmt --json program.txt\ncp stdout program.json\n" + asScript(listings("sh", page("docs/programs.md"))[0]) +
			"stdout pickup\n-- program.txt --\n" + listings("text", page("docs/programs.md"))[0],
		"readme": "exec agon demo\n" + expectLines(listings("console", page("README.md"))[0]),
	}
	for path, text := range pages {
		if filepath.Base(path) == "languages.md" { // its YAML is a translation, not a course file
			continue
		}
		for i, file := range listings("yaml", text) {
			scripts[fmt.Sprint(filepath.Base(path), "-", i)] = "exec agon check course.yaml\n-- course.yaml --\n" + file
		}
	}
	dir := t.TempDir()
	for name, script := range scripts {
		if err := os.WriteFile(filepath.Join(dir, name+".txtar"), []byte(script), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, testscript.Params{Dir: dir})
}

// expectLines asks for each line of a transcript in the output. "…" stands for what was cut.
func expectLines(transcript string) string {
	var script strings.Builder
	for line := range strings.Lines(transcript) {
		pattern := strings.NewReplacer("…", ".*", "'", "''").Replace(regexp.QuoteMeta(strings.TrimSpace(line)))
		fmt.Fprintf(&script, "stdout '%s'\n", pattern)
	}
	return script.String()
}
