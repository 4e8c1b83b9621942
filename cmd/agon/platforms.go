package main

import (
	"context"
	"errors"
	"log/slog"

	"github.com/agon-chat/agon/adapters/discord"
	"github.com/agon-chat/agon/adapters/slack"
	"github.com/agon-chat/agon/bot/chat"
)

// platformFlags say how to reach Slack and Discord.
type platformFlags struct {
	SlackBotToken string `group:"Slack" env:"SLACK_BOT_TOKEN" placeholder:"xoxb-…" help:"The bot's token."`
	SlackAppToken string `group:"Slack" env:"SLACK_APP_TOKEN" placeholder:"xapp-…" help:"The app-level token, for Socket Mode."`
	SlackAPIURL   string `group:"Slack" env:"SLACK_API_URL" name:"slack-api-url" placeholder:"URL" help:"Another endpoint, ending in /api/."`
	discordFlags
}

type discordFlags struct {
	DiscordToken   string `group:"Discord" env:"DISCORD_TOKEN" placeholder:"TOKEN" help:"The bot's token."`
	DiscordAPIURL  string `group:"Discord" env:"DISCORD_API_URL" name:"discord-api-url" placeholder:"URL" help:"Another endpoint, in place of https://discord.com."`
	DiscordServers string `group:"Discord" env:"AGON_DISCORD_SERVERS" placeholder:"ID,…" help:"Further servers in which a public bot may start courses."`
}

// A remotePlatform is a platform whose credentials agon doctor can check.
type remotePlatform interface {
	chat.Platform
	Check(context.Context) []chat.Finding
}

var errNoPlatform = errors.New(`no platform has tokens. Run "agon setup slack" or "agon setup discord", serve only the site with AGON_WEB=:8080, or try the bot without one: "agon demo"`)

// platforms returns the platforms that have tokens.
func (f platformFlags) platforms(command slashName, log *slog.Logger) ([]remotePlatform, error) {
	var all []remotePlatform
	if f.SlackBotToken != "" || f.SlackAppToken != "" {
		all = append(all, slack.New(slack.Config{BotToken: f.SlackBotToken, AppToken: f.SlackAppToken, APIURL: f.SlackAPIURL, Command: string(command), Log: log}))
	}
	if f.DiscordToken != "" {
		all = append(all, f.discord(command, log))
	}
	if len(all) == 0 {
		return nil, errNoPlatform
	}
	return all, nil
}

func (f discordFlags) discord(command slashName, log *slog.Logger) *discord.Adapter {
	return discord.New(discord.Config{Token: f.DiscordToken, APIURL: f.DiscordAPIURL, Servers: f.DiscordServers, Command: string(command), Log: log})
}
