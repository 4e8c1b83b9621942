package main

import (
	"archive/zip"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestEngineScripts runs the sessions that need exact exit codes and altered files.
func TestEngineScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script/engine",
		UpdateScripts: os.Getenv("UPDATE") != "",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": scriptExits, "replace": scriptReplace, "zip": scriptZip,
		},
	})
}

// exits CODE COMMAND...
func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// replace FILE OLD NEW
func scriptReplace(ts *testscript.TestScript, _ bool, args []string) {
	before, after, found := strings.Cut(ts.ReadFile(args[0]), args[1])
	if !found {
		ts.Fatalf("%s has no %s", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+args[2]+after), 0o644))
}

// zip FILE DIR
func scriptZip(ts *testscript.TestScript, _ bool, args []string) {
	f, err := os.Create(ts.MkAbs(args[0]))
	ts.Check(err)
	w := zip.NewWriter(f)
	ts.Check(errors.Join(w.AddFS(os.DirFS(ts.MkAbs(args[1]))), w.Close(), f.Close()))
}

func TestProgressIsWipedAtTheEnd(t *testing.T) {
	var screen strings.Builder
	progress := showProgress(&screen)
	progress(1, 2)
	progress(2, 2)
	if want := "\rVerified 1 of 2 files\r" + strings.Repeat(" ", 21) + "\r"; screen.String() != want {
		t.Errorf("got %q, want %q", screen.String(), want)
	}
}
