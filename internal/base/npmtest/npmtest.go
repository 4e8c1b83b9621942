// Package npmtest finds the npm tools with which some tests check Agon from outside.
package npmtest

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Dir returns the folder of the tools. If a package is not installed there, it
// skips the test or, where CI has set AGON_TEST_BROWSER=required, fails it.
func Dir(t testing.TB, name string) string {
	t.Helper()
	_, file, _, _ := runtime.Caller(0)
	dir := filepath.Join(filepath.Dir(file), "../../../.ci/web")
	if _, err := os.Stat(filepath.Join(dir, "node_modules", name)); err != nil {
		if os.Getenv("AGON_TEST_BROWSER") == "required" {
			t.Fatal(err)
		}
		t.Skipf("%s is not installed: run .ci/web/check", name)
	}
	return dir
}
