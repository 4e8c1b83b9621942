package main

import (
	"bytes"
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

// interactive reports whether a person is at the keyboard and the screen.
func (t *terminal) interactive() bool { return isTerminal(t.in) && isTerminal(t.out) }

// readFile reads a file of at most limit bytes, or standard input for "-". The error for a longer file
// uses what, such as "a receipt", to describe it.
func (t *terminal) readFile(path, what string, limit int64) ([]byte, error) {
	f := t.in
	if path != "-" {
		var err error
		f, err = os.Open(path)
		if err != nil {
			return nil, err
		}
		defer f.Close()
	}
	tooLong := fmt.Errorf("%s: %s may be at most %s", path, what, byteSize(limit))
	size := limit // a pipe's size is unknown; memory that is never written to costs nothing
	if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
		size = info.Size()
	}
	if size > limit {
		return nil, tooLong
	}
	// Allocate once: a growing buffer would use four times the file's size.
	data := bytes.NewBuffer(make([]byte, 0, size+1+bytes.MinRead))
	n, err := data.ReadFrom(io.LimitReader(f, limit+1))
	if n > limit {
		return nil, tooLong
	}
	return data.Bytes(), err
}

func byteSize(n int64) string {
	if n >= 1<<20 {
		return fmt.Sprintf("%d MiB", n>>20)
	}
	return fmt.Sprintf("%d KiB", n>>10)
}
