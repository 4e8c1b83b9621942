// Package pinned lets a test hold names to a golden list that only grows, so
// that a name on which stored data or other programs rely cannot be dropped.
package pinned

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// Check fails the test if a line of the file at path is not among names, or a
// name is not in the file. With UPDATE set it adds new names, and removes none.
func Check(t testing.TB, path string, names []string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, name := range listed {
		if !slices.Contains(names, name) {
			t.Errorf("%q is gone, but %s says that it must keep working", name, path)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(listed, names))))
	if os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, name := range all {
		if !slices.Contains(listed, name) {
			t.Errorf("%q is new: run this test with UPDATE=1 to add it to %s", name, path)
		}
	}
}
