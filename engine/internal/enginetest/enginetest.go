// Package enginetest holds what the engine's tests share.
package enginetest

import (
	"crypto/sha256"
	"encoding/csv"
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// Main runs a package's tests with the same random cases every time, unless
// -rapid.seed asks for others.
func Main(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// Conformance reads one of the published files that other implementations are
// held to. They are not part of this project, so the test skips without them.
func Conformance(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("../../../shared/conformance", name))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("the published figures are not beside this checkout: %v", err)
	}
	Check(t, err)
	return data
}

// Table returns the rows of a published table, without its heading.
func Table(t testing.TB, name string) [][]string {
	t.Helper()
	r := csv.NewReader(strings.NewReader(string(Conformance(t, name))))
	r.Comma = '\t'
	rows, err := r.ReadAll()
	Check(t, err)
	if len(rows) < 2 {
		t.Fatalf("%s has no rows", name)
	}
	return rows[1:]
}

// Golden compares got with a file in testdata. With UPDATE=1 it writes the file.
func Golden(t testing.TB, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if os.Getenv("UPDATE") != "" {
		Check(t, os.WriteFile(path, []byte(got), 0o644))
	}
	want, err := os.ReadFile(path)
	Check(t, err)
	Equal(t, got, strings.ReplaceAll(string(want), "\r\n", "\n"))
}

// A T is a test, of either the standard kind or rapid's.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Check ends the test if there was an error.
func Check(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// Must returns a value that the test cannot go on without.
func Must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

// Equal ends the test unless got is want.
func Equal[V any](t T, got, want V) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

// Refused ends the test unless there was an error that holds the given text.
func Refused(t T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got the error: %v\nwant one with: %s", err, text)
	}
}

// Edit replaces the first old in data, which must have one.
func Edit(t T, data []byte, old, replacement string) []byte {
	t.Helper()
	if !strings.Contains(string(data), old) {
		t.Fatalf("there is no %s to replace", old)
	}
	return []byte(strings.Replace(string(data), old, replacement, 1))
}

// AgainstSHA256 benchmarks work, and reports its time as a multiple of the time
// that SHA-256 takes over the texts. The two take turns, so that a busy machine
// slows both alike.
func AgainstSHA256(b *testing.B, texts [][]byte, work func()) {
	b.ReportAllocs()
	var working, hashing time.Duration
	for b.Loop() {
		start := time.Now()
		work()
		middle := time.Now()
		for _, text := range texts {
			sha256.Sum256(text)
		}
		working = working + middle.Sub(start)
		hashing = hashing + time.Since(middle)
	}
	b.ReportMetric(float64(working.Nanoseconds())/float64(b.N), "ns/op")
	b.ReportMetric(float64(hashing.Nanoseconds())/float64(b.N), "sha256-ns/op")
	b.ReportMetric(float64(working)/float64(hashing), "x-sha256")
}
