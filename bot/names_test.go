package bot

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/agon-chat/agon/internal/base/pinned"
)

// declarations find the names that are stored, by how the source declares them.
var declarations = map[string]*regexp.Regexp{
	"table":   regexp.MustCompile(`NewTable\[.*\]\("([^"]+)"\)`),
	"counter": regexp.MustCompile(`[tT]x\.Next\("([^" ]+)`),
	"job":     regexp.MustCompile(`\bKind\[.*\] += "([^"]+)"`),
	"hook":    regexp.MustCompile(`\bHook\[.*\] += "([^"]+)"`),
	"pool":    regexp.MustCompile(`\bPool(?:\(| += )"([^"]+)"`),
}

func storedNames(t *testing.T) (names []string) {
	for _, root := range []string{".", "../store"} {
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			source, err := os.ReadFile(path)
			for kind, declaration := range declarations {
				for _, match := range declaration.FindAllSubmatch(source, -1) {
					names = append(names, kind+" "+string(match[1]))
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return names
}

// Hidden arguments are among the names, since stored buttons give them.
func TestStoredNamesAndChatCommandsAreKept(t *testing.T) {
	names := storedNames(t)
	for _, c := range New(Config{}).router.Table {
		names = append(names, "command "+c.Line())
		for _, arg := range c.Args {
			names = append(names, "command "+c.Line()+": "+arg.Name)
		}
	}
	pinned.Check(t, "testdata/names.txt", names)
}
