package rig

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

var binaryDir string

var build = sync.OnceValues(func() (path string, err error) {
	binaryDir, err = os.MkdirTemp("", "agon-rig-")
	if err != nil {
		return "", err
	}
	path = filepath.Join(binaryDir, "agon.exe") // Windows needs the ending, and the others ignore it
	out, err := exec.Command("go", "build", "-buildvcs=false", "-o", path, "github.com/agon-chat/agon/cmd/agon").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return path, nil
})

// A Process is one run of `agon serve`.
type Process struct {
	t      testing.TB
	cmd    *exec.Cmd
	began  time.Time
	exited chan struct{}

	mu     sync.Mutex
	lines  []string
	logged chan struct{} // closed, and replaced, by each line
}

// Serve builds the binary if need be, and starts it. Its only settings are
// those given, so it can meet no token or .env of the developer's. It is
// killed when the test ends.
func Serve(t testing.TB, settings ...string) *Process {
	t.Helper()
	if testing.Short() {
		t.Skip("builds and runs the binary")
	}
	binary, err := build()
	Must(t, err)
	p := &Process{t: t, cmd: exec.Command(binary, "serve"), exited: make(chan struct{}), logged: make(chan struct{})}
	p.cmd.Dir, p.cmd.Env = binaryDir, append([]string{"AGON_HTTP=127.0.0.1:0"}, settings...)
	stderr, err := p.cmd.StderrPipe()
	Must(t, err)
	p.began = time.Now()
	Must(t, p.cmd.Start())
	go func() {
		defer close(p.exited)
		lines := bufio.NewScanner(stderr)
		for lines.Buffer(nil, 1<<24); lines.Scan(); {
			p.log(lines.Text())
		}
		_ = p.cmd.Wait() // Wait reports the exit code
	}()
	t.Cleanup(p.Kill)
	return p
}

func (p *Process) log(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lines = append(p.lines, line)
	close(p.logged)
	p.logged = make(chan struct{})
}

// Log returns the lines so far that hold text.
func (p *Process) Log(text string) []string {
	lines, _ := p.search(text)
	return lines
}

func (p *Process) search(text string) (lines []string, more <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.lines), func(line string) bool { return !strings.Contains(line, text) }), p.logged
}

func (p *Process) String() string { return strings.Join(p.Log(""), "\n") }

// AwaitLog returns the first line that holds text, once there is one.
func (p *Process) AwaitLog(text string) string {
	p.t.Helper()
	for ctx := Context(p.t); ; {
		over := p.Exited() || ctx.Err() != nil
		lines, more := p.search(text)
		if len(lines) > 0 {
			return lines[0]
		}
		if over {
			p.t.Fatalf("%q is not in the log:\n%s", text, p)
		}
		select {
		case <-more:
		case <-p.exited:
		case <-ctx.Done():
		}
	}
}

// PID returns the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Age returns how long ago the process was started.
func (p *Process) Age() time.Duration { return time.Since(p.began) }

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Kill ends the process with SIGKILL, and waits until it is gone.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // it may have ended already
	<-p.exited
}

// Signal sends a signal.
func (p *Process) Signal(s syscall.Signal) {
	p.t.Helper()
	Must(p.t, p.cmd.Process.Signal(s))
}

// Wait waits for the process to end by itself, and returns its exit code.
func (p *Process) Wait() int {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-Context(p.t).Done():
		p.t.Fatalf("the process is still running:\n%s", p)
	}
	return p.cmd.ProcessState.ExitCode()
}
