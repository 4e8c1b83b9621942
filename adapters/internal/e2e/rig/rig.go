// Package rig is what the crash tests and the load benchmarks share: the real
// binary as a child process, and a class on a fake Slack or Discord.
//
// Unlike the scenario tests, these run by the real clock and see only what
// people and operators could: posts, exports, the log, /healthz and /metrics.
package rig

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/internal/base/pgtest"
	"github.com/agon-chat/agon/store"
)

// Timeout ends a wait that would otherwise never end.
const Timeout = 2 * time.Minute

// Context returns a context for one wait.
func Context(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), Timeout)
	t.Cleanup(cancel)
	return ctx
}

// Must ends the test if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A Backend makes new, empty values for AGON_DATA.
type Backend struct {
	Name string
	New  func(testing.TB) string
}

// The back ends. Postgres skips the test where there is no server.
var (
	Bolt     = Backend{"bbolt", func(t testing.TB) string { return filepath.Join(t.TempDir(), "agon.db") }}
	Postgres = Backend{"postgres", pgtest.URL}
)

// Check fails the test if the records at data contradict one another. No
// process may have a file open.
func Check(t testing.TB, data string) {
	t.Helper()
	db, err := store.Open(Context(t), data)
	Must(t, err)
	defer db.Close()
	if err := bot.New(bot.Config{Store: db}).Check(Context(t)); err != nil {
		t.Errorf("the store contradicts itself: %v", err)
	}
}

// Main is a TestMain that deletes the binary afterwards.
func Main(m *testing.M) {
	m.Run()
	if binaryDir != "" {
		os.RemoveAll(binaryDir)
	}
}
