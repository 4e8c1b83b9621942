// Agon runs dialogues and program contests in Slack, Discord and the terminal.
//
// This package holds flags, settings and wiring, one file to a command.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	_ "time/tzdata" // courses name time zones, and not every machine has them

	"github.com/alecthomas/kong"
)

// Exit codes.
const (
	exitOK        = 0
	exitNotPassed = 1
	exitInvalid   = 2
)

// errNotPassed ends a valid run that did not pass. The command has already
// said so, and nothing more is printed.
var errNotPassed = errors.New("did not pass")

func main() {
	respectMemoryCap()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:], &terminal{in: os.Stdin, out: os.Stdout, err: os.Stderr}))
}

func run(ctx context.Context, args []string, t *terminal) int {
	err := dispatch(ctx, args, t)
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errNotPassed):
		return exitNotPassed
	}
	fmt.Fprintln(t.err, "agon:", err)
	return exitInvalid
}

func dispatch(ctx context.Context, args []string, t *terminal) error {
	if err := loadDotEnv(); err != nil {
		return err
	}
	if len(args) == 0 {
		args = []string{"--help"}
	}
	parser, err := kong.New(&cli{},
		kong.Name("agon"),
		kong.Description("Dialogues and program contests in Slack, Discord and the terminal."),
		kong.Writers(t.out, t.err),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Vars{"version": version()},
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(t),
	)
	if err != nil {
		return err
	}
	warnOfUnknownSettings(t, parser.Model.Node)
	command, err := parser.Parse(args)
	if err != nil {
		return explainUsage(err, args)
	}
	return command.Run()
}

// explainUsage points to the help of the command that was typed. If the line ends in a flag that lacks its value, it says what that takes.
func explainUsage(err error, args []string) error {
	mistake, ok := errors.AsType[*kong.ParseError](err)
	if !ok || mistake.Context.Selected() == nil {
		return fmt.Errorf("%w (see agon --help)", err)
	}
	for _, flag := range mistake.Context.Flags() {
		if args[len(args)-1] == "--"+flag.Name && !flag.IsBool() {
			return fmt.Errorf("--%s needs a value: %s. %s", flag.Name, flag.FormatPlaceHolder(), flag.Help)
		}
	}
	return fmt.Errorf("%w (see agon %s --help)", err, mistake.Context.Selected().Path())
}
