package bot

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/lms"
	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/face/api"
	"github.com/agon-chat/agon/bot/internal/face/web"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/lti"
	"github.com/agon-chat/agon/store"
)

// siteWorkers is how many of the site's slow requests run at once.
const siteWorkers = 16

// lmsWorkers is how many calls of LMSs are under way at once, for all courses together.
const lmsWorkers = 4

// Handler returns the site and its API, to be served at Config.URL while the bot runs. With no URL, every page is a 404.
// Its streams of events stay open until Run's context ends, so give its server no ReadTimeout or WriteTimeout.
func (b *Bot) Handler() http.Handler {
	if b.env.SiteURL == "" {
		return http.NotFoundHandler()
	}
	cfg := page.Config{
		Env: b.env, View: b.cfg.Store.View, Update: b.queue.Update, Feed: b.feed,
		Now: b.cfg.Now, Log: b.cfg.Log, TrustedProxies: b.cfg.TrustedProxies,
	}
	if len(b.hosts) > 0 {
		cfg.Command = b.cfg.Command
	}
	site := page.Serve(cfg, web.Routes(b.core))
	calls := api.Serve(api.Config{Core: b.core, Env: b.env, View: cfg.View, Update: cfg.Update, Now: cfg.Now, Log: cfg.Log})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/api/") {
			calls.ServeHTTP(w, r)
		} else {
			site.ServeHTTP(w, r)
		}
	})
}

// OperatorLink returns a link to the operator's account on the site, which is good once, for a day.
// Unless always is set, it returns "" once such a link has been used.
func (b *Bot) OperatorLink(ctx context.Context, always bool) (link string, err error) {
	if b.env.SiteURL == "" {
		return "", errors.New("the site is off, because Config.URL is empty")
	}
	err = b.cfg.Store.Update(ctx, func(tx *store.Tx) error {
		link = signin.OperatorLink(b.env.Scope(tx, b.cfg.Now(), course.Course{}), always)
		return nil
	})
	return link, err
}

// CheckLMSs fetches keys and a token from each LMS that is registered.
func (b *Bot) CheckLMSs(ctx context.Context) (findings []chat.Finding, err error) {
	var (
		registrations []lms.Registration
		keys          lti.Keys
	)
	err = b.cfg.Store.View(ctx, func(tx *store.Tx) error {
		registrations, keys = lms.Registrations(tx), lms.Keys(tx)
		return nil
	})
	for _, reg := range registrations {
		f := chat.Finding{Subject: "LMS " + reg.Issuer + ", client " + reg.ClientID, Detail: "it publishes its keys, and gives Agon a token"}
		if err := b.core.LMS.Tool.Check(ctx, reg.Platform, keys); err != nil {
			f.Detail = err.Error()
			f.Fix = "Check that the tool is enabled in the LMS, that the LMS can reach " + b.env.SiteURL + lti.KeysPath + ", and that the addresses were typed rightly."
		}
		findings = append(findings, f)
	}
	return findings, err
}
