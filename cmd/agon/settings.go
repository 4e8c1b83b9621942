package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
)

// commandFlag names the slash command.
type commandFlag struct {
	Command slashName `env:"AGON_COMMAND" default:"challenge" placeholder:"NAME" help:"The slash command's name (default: challenge)."`
}

type slashName string

// Both platforms allow 32 characters, and the command for staff adds six.
var validSlashName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,24}$`)

// UnmarshalText takes the name with or without its slash.
func (n *slashName) UnmarshalText(text []byte) error {
	name := strings.ToLower(strings.TrimPrefix(strings.TrimSpace(string(text)), "/"))
	if !validSlashName.MatchString(name) {
		return fmt.Errorf("%q cannot be a slash command: use up to 25 letters, digits and hyphens", text)
	}
	*n = slashName(name)
	return nil
}

// botFlags are the settings of the bot itself, wherever it runs.
type botFlags struct {
	commandFlag
	modelFlags
	Admins string `env:"AGON_ADMINS" placeholder:"ID,…" help:"The users who count as administrators, in place of the platform's own."`
}

// config returns all of the bot's configuration that these settings give.
func (f botFlags) config() (cfg bot.Config, err error) {
	cfg = bot.Config{Command: string(f.Command), ModelCalls: f.calls()}
	for id := range strings.FieldsFuncSeq(f.Admins, func(r rune) bool { return strings.ContainsRune(",; ", r) }) {
		cfg.Admins = append(cfg.Admins, chat.UserID(strings.TrimPrefix(id, "@")))
	}
	cfg.Agent, cfg.Judge, err = f.models()
	return cfg, err
}
