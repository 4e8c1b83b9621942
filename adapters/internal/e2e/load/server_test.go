package load

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/agon-chat/agon/adapters/internal/e2e/rig"
	"github.com/agon-chat/agon/adapters/internal/fakemodel"
	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/adapters/openai"
	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/store"
)

// A server is the bot in this process, on the default settings but with its adapter's rate limits lifted.
type server struct {
	*bot.Bot
	stop func()
}

// serve returns once the bot has caught up on the site.
func serve(tb testing.TB, data string, site *rig.Site, model *fakemodel.Server) server {
	tb.Helper()
	client, err := openai.New(openai.Config{Model: fakemodel.Agent, URL: model.URL(fakemodel.OpenAI), Key: fakemodel.Key})
	rig.Must(tb, err)
	db, err := store.Open(tb.Context(), data)
	rig.Must(tb, err)
	log := slog.New(slog.NewTextHandler(tb.Output(), &slog.HandlerOptions{Level: slog.LevelError}))
	b := bot.New(bot.Config{Store: db, Platforms: []chat.Platform{site.Adapter(log)}, Agent: client, Log: log})

	ctx, cancel := context.WithCancel(pace.With(tb.Context(), pace.Override{Unpaced: true}))
	ended := make(chan error, 1)
	go func() { ended <- b.Run(ctx) }()
	s := server{b, sync.OnceFunc(func() {
		cancel()
		rig.Must(tb, <-ended)
		rig.Must(tb, db.Close())
	})}
	tb.Cleanup(s.stop)

	rig.Poll(tb, "the bot to catch up", func() bool {
		w := httptest.NewRecorder()
		b.Monitor().ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/metrics", nil))
		return strings.Contains(w.Body.String(), `agon_platform_state{platform="`+site.Name+`"} 2`)
	})
	return s
}
