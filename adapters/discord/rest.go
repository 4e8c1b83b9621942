package discord

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"path"
	"time"

	"github.com/bwmarrin/discordgo"

	"github.com/agon-chat/agon/bot/chat"
)

const (
	discordOrigin  = "https://discord.com"
	requestTimeout = time.Minute // room for a 25 MiB upload
	// idleConnections is how many connections are kept open, so that a burst of interactions needs no
	// new handshakes.
	idleConnections = 256
)

// An api makes requests, one attempt each.
type api struct {
	origin    string
	transport *transport
	client    *http.Client
	bot       *discordgo.Session
	anonymous *discordgo.Session // for interactions, whose URL is their credential
}

func newAPI(token, origin string) *api {
	pool := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: idleConnections,
		IdleConnTimeout:     time.Minute,
		// Without pings, every request would share one dead connection until the kernel noticed.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 15 * time.Second},
	}
	a := &api{origin: origin, transport: newTransport(origin, pool)}
	a.client = &http.Client{
		Transport:     a.transport,
		Timeout:       requestTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	a.bot, a.anonymous = a.session("Bot "+token), a.session("")
	return a
}

// session returns a discordgo session that neither retries nor logs.
func (a *api) session(authorization string) *discordgo.Session {
	s, _ := discordgo.New(authorization) // it cannot fail
	s.Client = a.client
	s.MaxRestRetries = 0
	s.ShouldRetryOnRateLimit = false
	s.ShouldReconnectOnError = false
	s.StateEnabled = false
	s.SyncEvents = true
	s.LogLevel = discordgo.LogError - 1
	return s
}

func (a *api) get(ctx context.Context, route string, result any) error {
	return a.call(ctx, http.MethodGet, route, nil, result)
}

// call sends body, unless nil, as JSON, and decodes the answer into result,
// unless nil. Its error never holds the route, which may hold a token.
func (a *api) call(ctx context.Context, method, route string, body, result any) error {
	contentType, data, err := encode(body)
	if err != nil {
		return err
	}
	session := a.bot
	if ofInteraction(route) {
		session = a.anonymous
	}
	// discordgo's rate-limit buckets are never freed and wait without a context. So each request gets
	// a new bucket, and the transport does the limiting.
	bucket := discordgo.NewRatelimiter().LockBucket("")
	answer, err := session.RequestWithLockedBucket(method, discordgo.EndpointAPI+route, contentType, data, bucket, 0, discordgo.WithContext(ctx))
	if err != nil {
		return classify(err, route)
	}
	if result == nil {
		return nil
	}
	if err := json.Unmarshal(answer, result); err != nil {
		return fmt.Errorf("reading Discord's answer: %w", err)
	}
	return nil
}

func encode(body any) (contentType string, data []byte, err error) {
	if body == nil {
		return "", nil, nil
	}
	if p, ok := body.(post); ok && len(p.files) > 0 {
		var files []*discordgo.File
		for _, f := range p.files {
			files = append(files, &discordgo.File{Name: f.Name, ContentType: mime.TypeByExtension(path.Ext(f.Name)), Reader: bytes.NewReader(f.Data)})
		}
		return discordgo.MultipartBodyWithJSON(p, files)
	}
	data, err = json.Marshal(body)
	return "application/json", data, err
}

// classify turns discordgo's error into a *refusal, a *setupError, a busy
// *chat.Error, or a plain error that is worth another attempt.
func classify(err error, route string) error {
	rest, ok := errors.AsType[*discordgo.RESTError](err)
	switch {
	case errors.Is(err, discordgo.ErrUnauthorized):
		return &refusal{status: http.StatusUnauthorized}
	case !ok:
		return withoutURL(err)
	}
	refused := &refusal{status: rest.Response.StatusCode}
	if rest.Message != nil {
		refused.code, refused.message = rest.Message.Code, rest.Message.Message
	}
	switch {
	case refused.status == http.StatusUnauthorized && !ofInteraction(route):
		return errBadToken
	case refused.code == codeOpeningDMsTooFast:
		return busy(time.Minute)
	case refused.status >= http.StatusInternalServerError, refused.status == http.StatusRequestTimeout:
		return fmt.Errorf("Discord answered %d", refused.status)
	}
	return refused
}

func withoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}

func busy(wait time.Duration) *chat.Error {
	return &chat.Error{Cause: chat.Busy, Text: "Discord asked the bot to slow down. It will try again shortly.", Wait: wait}
}
