// Package console is a chat platform in a terminal, with no account needed.
//
// One keyboard plays everyone. A line is a slash command, a message in the
// speaker's private conversation, or a directive that starts with a colon;
// ":help" lists those. Each line is handled to the end before the next is read.
package console

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/agon-chat/agon/bot/chat"
)

// Config configures an Adapter. In, Out and Wait are needed.
type Config struct {
	In  io.Reader
	Out io.Writer
	// Wait advances the clock by a duration, usually zero, and returns when the bot has done all that
	// is due. Its error is shown to the speaker.
	Wait func(context.Context, time.Duration) error

	// Script is played before In is read, each line shown as if typed.
	Script string
	// JSON prints each message as a line of JSON.
	JSON bool
	// Terminal says that a person is typing, who gets a prompt and styles.
	Terminal bool
	// Files is the folder for the bot's files. The default is "agon-files".
	Files string
	// Command is the slash command's name. The default is "challenge".
	Command string
}

// An Adapter is a chat.Platform and a chat.Fetcher.
type Adapter struct {
	cfg Config

	// Only Run touches these.
	host     chat.Host
	speaker  chat.UserID
	channel  chat.ChannelID // empty in the speaker's private conversation
	known    map[chat.UserID]bool
	attached []chat.File
	forms    map[chat.UserID]*openForm

	mu      sync.Mutex // guards the output and what follows
	buttons []offer
}

// The console is one space, with one administrator.
const (
	space        chat.SpaceID   = "console"
	admin        chat.UserID    = "teacher"
	firstChannel chat.ChannelID = "general"
)

// New makes an Adapter.
func New(cfg Config) *Adapter {
	cfg.Files = cmp.Or(cfg.Files, "agon-files")
	cfg.Command = cmp.Or(cfg.Command, "challenge")
	return &Adapter{
		cfg: cfg, speaker: admin, channel: firstChannel,
		known: map[chat.UserID]bool{admin: true}, forms: map[chat.UserID]*openForm{},
	}
}

// Name returns "console".
func (a *Adapter) Name() chat.PlatformName { return "console" }

// Run handles lines until the input or ctx ends.
func (a *Adapter) Run(ctx context.Context, host chat.Host) error {
	a.host = host
	host.SetState(chat.Ready)
	if err := a.play(ctx); !errors.Is(err, io.EOF) && ctx.Err() == nil {
		return err
	}
	return nil
}

func (a *Adapter) play(ctx context.Context) error {
	if err := a.cfg.Wait(ctx, 0); err != nil { // whatever fell due since the last run
		return err
	}
	for line := range strings.Lines(a.cfg.Script) {
		a.echo(strings.TrimSpace(line))
		if err := a.handle(ctx, line); err != nil {
			return err
		}
	}
	in := bufio.NewReaderSize(a.cfg.In, longestLine)
	for {
		a.prompt()
		line, err := readLine(ctx, in)
		if line == "" && err != nil {
			return err
		}
		if err := a.handle(ctx, line); err != nil {
			return err
		}
	}
}

// longestLine is where an input line is cut. It is above all of the bot's limits, so the bot refuses a
// cut line and never takes it as whole.
const longestLine = 2 << 20

// readLine reads one line. Unlike a plain read from a terminal, it returns when ctx ends.
func readLine(ctx context.Context, in *bufio.Reader) (string, error) {
	var line string
	done := make(chan error, 1)
	go func() {
		data, err := in.ReadSlice('\n')
		line = string(data)
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = in.ReadSlice('\n')
		}
		done <- err
	}()
	select {
	case err := <-done:
		return line, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
