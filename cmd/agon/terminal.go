package main

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

// terminal is where a command reads and writes.
type terminal struct {
	in       *os.File
	out, err *os.File
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// readFile reads a file of at most limit bytes, or standard input for "-".
// What names the kind of file in the refusal of a longer one.
func (t *terminal) readFile(path, what string, limit int64) ([]byte, error) {
	f := t.in
	if path != "-" {
		var err error
		if f, err = os.Open(path); err != nil {
			return nil, err
		}
		defer f.Close()
	}
	tooLong := fmt.Errorf("%s: %s may be at most %s", path, what, byteSize(limit))
	if info, err := f.Stat(); err == nil && info.Size() > limit {
		return nil, tooLong
	}
	data, err := io.ReadAll(io.LimitReader(f, limit+1))
	if int64(len(data)) > limit {
		return nil, tooLong
	}
	return data, err
}

func byteSize(n int64) string {
	if n >= 1<<20 {
		return fmt.Sprintf("%d MiB", n>>20)
	}
	return fmt.Sprintf("%d KiB", n>>10)
}
