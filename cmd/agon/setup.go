package main

import (
	"fmt"

	"github.com/agon-chat/agon/adapters/slack"
)

type setupCmd struct {
	Slack   setupSlackCmd   `cmd:"" help:"Print the app's manifest, and the steps around it."`
	Discord setupDiscordCmd `cmd:"" help:"Print the invitation link, and the steps around it."`
}

type setupSlackCmd struct {
	commandFlag
}

// Run prints the manifest to standard output, so that it can go to a file, and the steps to standard
// error.
func (c *setupSlackCmd) Run(t *terminal) error {
	manifest, steps := slack.Setup(string(c.Command))
	if _, err := fmt.Fprintln(t.out, manifest); err != nil {
		return err
	}
	fmt.Fprintln(t.err)
	for i, step := range steps {
		fmt.Fprintf(t.err, "%d. %s\n", i+1, step)
	}
	return nil
}

type setupDiscordCmd struct {
	commandFlag
	discordFlags
	Application string `arg:"" optional:"" help:"The application's id, if DISCORD_TOKEN is not set yet."`
}

func (c *setupDiscordCmd) Run(t *terminal) error {
	_, err := fmt.Fprintln(t.out, c.discord(c.Command, nil).Setup(c.Application))
	return err
}
