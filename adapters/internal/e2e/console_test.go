package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/agon-chat/agon/adapters/console"
	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/bot/chat"
)

// A terminal is the console's driver: it types lines, and reads the JSON that
// comes back.
type terminal struct {
	fakechat.Log
	folder   string
	keyboard *io.PipeWriter
}

type tappedConsole struct {
	*console.Adapter
	tap *tap
}

func (a tappedConsole) Run(ctx context.Context, host chat.Host) error {
	return a.Adapter.Run(ctx, a.tap.around(host))
}

func openConsole(w *world) *site {
	term := &terminal{folder: w.t.TempDir()}
	return &site{world: w, name: "console", chat: term, adapter: func(t *tap, _ *slog.Logger) chat.Platform {
		in, keyboard := io.Pipe()
		term.keyboard = keyboard
		context.AfterFunc(w.t.Context(), func() { keyboard.Close() })
		return tappedConsole{console.New(console.Config{
			In: in, Out: term, JSON: true, Files: filepath.Join(term.folder, "received"),
			// The test, not the console, moves the clock and waits for the bot.
			Wait: func(context.Context, time.Duration) error { return nil },
		}), t}
	}}
}

// Write takes one message of the console's.
func (t *terminal) Write(line []byte) (int, error) {
	var out struct {
		To, Text       string
		Buttons, Files []string
	}
	if err := json.Unmarshal(line, &out); err != nil {
		t.Violate("not a line of JSON: %q", line)
		return 0, err
	}
	p := fakechat.Post{Text: out.Text, Raw: out.Text, Boxed: strings.Contains("\n"+out.Text, "\n✓"), Buttons: out.Buttons}
	if who, private := strings.CutPrefix(out.To, "@"); private {
		p.To = fakechat.Person(who)
	} else {
		p.In = fakechat.Channel(strings.TrimPrefix(out.To, "#"))
	}
	if strings.Contains(out.Text, "\x1b") {
		t.Violate("a message could drive the terminal: %q", out.Text)
	}
	for _, path := range out.Files {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Violate("%v", err)
		}
		p.Files = append(p.Files, fakechat.File{Name: filepath.Base(path), Data: data})
	}
	t.Add(p)
	return len(line), nil
}

// enter types lines as someone, the last with some files. It returns when the
// console has handled them, which it shows by reading a blank line after them.
func (t *terminal) enter(who fakechat.Person, files []fakechat.File, lines ...string) error {
	script := []string{":as " + string(who)}
	for _, f := range files {
		path := filepath.Join(t.folder, f.Name)
		if err := os.WriteFile(path, f.Data, 0o600); err != nil {
			return err
		}
		script = append(script, ":attach "+path)
	}
	for _, line := range append(append(script, lines...), "") {
		if _, err := io.WriteString(t.keyboard, strings.ReplaceAll(line, "\n", " ")+"\n"); err != nil {
			return err
		}
	}
	return nil
}

func (t *terminal) Command(_ context.Context, who fakechat.Person, where fakechat.Channel, c fakechat.Command) error {
	words := []string{"/challenge", c.Name}
	if c.Admin {
		words[0] += "-admin"
	}
	for _, arg := range c.Args {
		switch {
		case arg.Mention:
			words = append(words, "@"+arg.Value)
		case arg.Keyed:
			words = append(words, arg.Name+`="`+arg.Value+`"`)
		default:
			words = append(words, arg.Value)
		}
	}
	var files []fakechat.File
	if c.File != nil {
		files = append(files, *c.File)
	}
	return t.enter(who, files, ":in "+cmp.Or(string(where), "@"), strings.Join(words, " "))
}

func (t *terminal) Say(_ context.Context, who fakechat.Person, text string, files ...fakechat.File) error {
	return t.enter(who, files, text)
}

func (t *terminal) Press(_ context.Context, who fakechat.Person, label string) error {
	return t.enter(who, nil, ":press "+label)
}

func (t *terminal) Submit(_ context.Context, who fakechat.Person, values map[string]string, files ...fakechat.File) error {
	var lines []string
	for name, value := range values {
		lines = append(lines, ":fill "+name+" "+strings.ReplaceAll(value, "\n", `\n`))
	}
	return t.enter(who, files, append(lines, ":press Send")...)
}
