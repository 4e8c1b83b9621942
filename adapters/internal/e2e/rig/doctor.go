package rig

import (
	"errors"
	"os/exec"
	"testing"
)

// Doctor runs `agon doctor` as [Serve] runs its command, and returns what it
// printed and its exit code.
func Doctor(t testing.TB, settings ...string) (output string, code int) {
	t.Helper()
	if testing.Short() {
		t.Skip("builds and runs the binary")
	}
	binary, err := build()
	Must(t, err)
	cmd := exec.CommandContext(Context(t), binary, "doctor")
	// not nil, which would inherit this process's environment
	cmd.Dir = binaryDir
	cmd.Env = append([]string{}, settings...)
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		Must(t, err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}
