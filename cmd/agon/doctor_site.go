package main

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
)

// checkSite fetches the tool's keys by the site's address, as an LMS would.
func (c *doctorCmd) checkSite(ctx context.Context) []chat.Finding {
	found := func(detail, fix string) []chat.Finding {
		return []chat.Finding{{Subject: "Site", Detail: detail, Fix: fix}}
	}
	var cfg bot.Config
	if err := c.configure(&cfg); err != nil {
		return found("its settings cannot be used", err.Error())
	}
	site := cfg.URL
	switch {
	case site == "" && c.Web == "":
		return nil
	case site == "":
		return found("AGON_URL is not set, so its links work only where AGON_WEB is the address, and not from an LMS", "")
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, site+"/lti/jwks", nil) // the address has been parsed
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		return found(err.Error(), "Check AGON_URL and its DNS, the proxy and its certificate, and that AGON_WEB is set.")
	}
	defer answer.Body.Close()
	var set struct{ Keys []any }
	switch err := json.NewDecoder(io.LimitReader(answer.Body, 1<<20)).Decode(&set); {
	case err != nil || len(set.Keys) == 0:
		return found(site+" answers with "+answer.Status+", but not as Agon does", "Point the proxy at AGON_WEB, with no login of its own in front.")
	case answer.Header.Get("X-Frame-Options") != "":
		return found("the proxy adds X-Frame-Options, which keeps the site out of an LMS's frame", "Remove that header. Agon sets its own rule for frames.")
	case !strings.HasPrefix(site, "https:"):
		return found(site+" answers; an LMS would need https", "")
	}
	return found(site+" answers", "")
}

// publishKeys serves the tool's keys at AGON_WEB until stop is called, since an LMS fetches them before it gives a token.
// It does nothing if the site is off, or is being served.
func (c *doctorCmd) publishKeys(cfg bot.Config) (b *bot.Bot, stop func()) {
	listener, err := c.listen(&cfg)
	b = bot.New(cfg)
	if err != nil || listener == nil {
		return b, func() {}
	}
	mux := http.NewServeMux()
	mux.Handle("GET /lti/jwks", b.Handler())
	return b, serveSite(listener, mux, slog.New(slog.DiscardHandler))
}
