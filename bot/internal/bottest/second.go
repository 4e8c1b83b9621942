package bottest

import (
	"context"
	"fmt"
	"testing"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
)

// club is the space of the second platform. The first has all other spaces.
const club chat.SpaceID = "club"

// second is a World's second platform. It shares the first one's posts and files.
type second struct {
	*platform
	hosts chan chat.Host
	host  chat.Host
}

func (s *second) Name() chat.PlatformName { return "other" }

func (s *second) Run(ctx context.Context, host chat.Host) error {
	s.hosts <- host
	<-ctx.Done()
	return nil
}

func (s *second) Send(_ context.Context, d chat.Delivery) (chat.Sent, error) {
	if d.To.Space != club {
		panic(fmt.Sprintf("a message for %+v came to the second platform", d.To))
	}
	return s.send(d)
}

// NewWithTwo is [New] with a second platform, whose people [World.Elsewhere] returns.
func NewWithTwo(t testing.TB, cfg bot.Config) *World {
	cfg.Serial = true
	return newWorld(t, cfg, true)
}

// Elsewhere returns someone in #lobby on the second platform. Give them a name that nobody on the first has.
func (w *World) Elsewhere(name string) Person {
	return Person{User: chat.User{ID: chat.UserID(name), Name: name}, w: w, space: club, channel: "lobby"}
}

// SetStateElsewhere changes the second platform's connection.
func (w *World) SetStateElsewhere(s chat.State) Heard {
	w.t.Helper()
	w.second.host.SetState(s)
	return w.Settle()
}

func (w *World) hostOf(space chat.SpaceID) chat.Host {
	if space == club {
		return w.second.host
	}
	return w.host
}
