package e2e

import (
	"slices"
	"strings"
	"sync"
	"testing"
)

// A logbook is the bot's log, with what may and may not be in it.
type logbook struct {
	mu       sync.Mutex
	lines    []string
	secrets  []string
	expected []string // errors that the test brings about
	changes  signal
}

func (l *logbook) Write(line []byte) (int, error) {
	defer l.changes.notify()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = append(l.lines, string(line))
	return len(line), nil
}

func (l *logbook) String() string { return strings.Join(l.with(""), "") }

// with returns the lines that hold text.
func (l *logbook) with(text string) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(l.lines), func(line string) bool { return !strings.Contains(line, text) })
}

// forbid names what must never be logged.
func (l *logbook) forbid(secrets ...string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.secrets = append(l.secrets, secrets...)
}

// forbidWords forbids the start of what someone wrote, unless it is so short
// that the log might have it by chance.
func (l *logbook) forbidWords(text string) {
	const telling = 20
	if line, _, _ := strings.Cut(text, "\n"); len(line) >= telling {
		l.forbid(line[:telling])
	}
}

// expect allows errors that hold text.
func (l *logbook) expect(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.expected = append(l.expected, text)
}

func (l *logbook) check(t *testing.T) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, line := range l.lines {
		holds := func(text string) bool { return strings.Contains(line, text) }
		if slices.ContainsFunc(l.secrets, holds) {
			t.Errorf("the log holds a token or someone's words: %s", line)
		}
		if (holds("level=ERROR") || holds("panic")) && !slices.ContainsFunc(l.expected, holds) {
			t.Errorf("the bot logged an error: %s", line)
		}
	}
}
