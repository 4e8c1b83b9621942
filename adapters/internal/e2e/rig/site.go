package rig

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/agon-chat/agon/adapters/discord"
	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/fakediscord"
	"github.com/agon-chat/agon/adapters/internal/fakeslack"
	"github.com/agon-chat/agon/adapters/slack"
	"github.com/agon-chat/agon/bot/chat"
)

// Channel is where the course lives.
const Channel fakechat.Channel = "general"

// A Site is a fake workspace or server. The test fails if it sees a request
// that the real service would refuse.
type Site struct {
	fakechat.Service
	Name string
	// Count returns how many posts there are, without copying them.
	Count func() int
	// Settings point the binary at it, and Adapter a bot in this process.
	Settings []string
	Adapter  func(*slog.Logger) chat.Platform

	t testing.TB
}

// Slack starts a fake workspace.
func Slack(t testing.TB) *Site {
	fake := fakeslack.New(fakechat.Options{})
	return opened(&Site{
		Service: fake, Count: fake.Count, Name: "slack", t: t,
		Settings: []string{"SLACK_API_URL=" + fake.URL, "SLACK_BOT_TOKEN=" + fakeslack.BotToken, "SLACK_APP_TOKEN=" + fakeslack.AppToken},
		Adapter: func(log *slog.Logger) chat.Platform {
			return slack.New(slack.Config{APIURL: fake.URL, BotToken: fakeslack.BotToken, AppToken: fakeslack.AppToken, Log: log})
		},
	})
}

// Discord starts a fake server.
func Discord(t testing.TB) *Site {
	fake := fakediscord.New(fakechat.Options{})
	return opened(&Site{
		Service: fake, Count: fake.Count, Name: "discord", t: t,
		Settings: []string{"DISCORD_API_URL=" + fake.URL, "DISCORD_TOKEN=" + fake.Token},
		Adapter: func(log *slog.Logger) chat.Platform {
			return discord.New(discord.Config{APIURL: fake.URL, Token: fake.Token, Log: log})
		},
	})
}

func opened(s *Site) *Site {
	s.t.Cleanup(func() {
		s.Close()
		for _, v := range s.Violations() {
			s.t.Errorf("%s: %s", s.Name, v)
		}
	})
	return s
}

// Hear returns the first post to a person, from index from on, that holds text.
func (s *Site) Hear(ctx context.Context, who fakechat.Person, from int, text string) (fakechat.Post, int, error) {
	p, index, err := s.Await(ctx, from, func(p fakechat.Post) bool { return p.To == who && strings.Contains(p.Text, text) })
	if err != nil {
		err = fmt.Errorf("%s on %s was not told %q, but:\n%s", who, s.Name, text, s.Shown(who))
	}
	return p, index, err
}

// Shown returns all that a person alone was shown, for a failure's message.
func (s *Site) Shown(who fakechat.Person) string {
	var b strings.Builder
	for _, p := range s.Posts() {
		if p.To == who {
			fmt.Fprintf(&b, "→ #%s %.600q\n", p.In, p.Text)
		}
	}
	return b.String()
}

// Ask types a command until it is acknowledged, and waits to be told text.
func (s *Site) Ask(who fakechat.Person, c fakechat.Command, text string) {
	s.t.Helper()
	ctx, from := Context(s.t), s.Count()
	Poll(s.t, c.Name+" to be acknowledged", func() bool {
		return s.AwaitConnected(ctx) == nil && s.Command(ctx, who, Channel, c) == nil
	})
	_, _, err := s.Hear(ctx, who, from, text)
	Must(s.t, err)
}

// download types a command as the teacher, and returns the file that answers it.
func (s *Site) download(c fakechat.Command) []byte {
	s.t.Helper()
	from := s.Count()
	s.Ask(fakechat.Admin, c, "")
	p, _, err := s.Await(Context(s.t), from, func(p fakechat.Post) bool { return p.To == fakechat.Admin && len(p.Files) > 0 })
	if err != nil {
		s.t.Fatalf("%s brought no file, but:\n%s", c.Name, s.Shown(fakechat.Admin))
	}
	return p.Files[0].Data
}
