package discord

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"

	"github.com/agon-chat/agon/bot/chat"
)

// messageContent holds the two application flags for the Message Content intent: for verified and
// unverified applications.
const messageContent = 1<<18 | 1<<19

// commandName matches a valid command name that leaves room for "-admin" within Discord's 32
// characters.
var commandName = regexp.MustCompile(`^[-_\p{Ll}\p{Lo}\pN]{1,26}$`)

type application struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Flags    uint64 `json:"flags"`
	Public   bool   `json:"bot_public"`
	Endpoint string `json:"interactions_endpoint_url"`
}

// start learns who the bot is, and registers its commands.
func (r *run) start(ctx context.Context) error {
	app, err := r.application(ctx)
	if err != nil {
		return err
	}
	if err := r.checkServerIDs(); err != nil {
		return err
	}
	if app.Flags&messageContent == 0 {
		return errNoIntent
	}
	if app.Endpoint != "" {
		return errEndpointSet
	}
	var self user
	if err := r.api.get(ctx, "users/@me", &self); err != nil {
		return err
	}
	commands, names := define(r.command, r.host.Commands())
	r.app = app.ID
	r.self = self.ID
	r.names = names
	r.public = app.Public
	// Global commands, since a server's own do not work in DMs.
	if err := r.api.call(ctx, http.MethodPut, "applications/"+app.ID+"/commands", commands, nil); err != nil {
		return fmt.Errorf("registering /%s: %w", r.command, err)
	}
	// Only warn: a fault in one server must not keep the bot from the others.
	for _, f := range r.checkServers(ctx, app) {
		if f.Fix != "" {
			r.log.Warn(f.Subject+": "+f.Detail, "fix", f.Fix)
		}
	}
	return nil
}

// application checks the configuration, and returns the token's application.
func (a *Adapter) application(ctx context.Context) (app application, err error) {
	wrongURL := &setupError{"DISCORD_API_URL does not lead to Discord's API", "Unset it, or set it to what replaces " + discordOrigin + ", without /api."}
	if u, err := url.Parse(a.api.origin); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return app, wrongURL
	}
	if !commandName.MatchString(a.command) {
		return app, &setupError{fmt.Sprintf("Discord allows no command named %q", a.command), "Set AGON_COMMAND to at most 26 small letters, digits and hyphens."}
	}
	if !tokenShape.MatchString(a.token) {
		return app, errBadToken
	}
	app.Public = true // Discord's default, if its answer does not say
	err = a.api.get(ctx, "applications/@me", &app)
	if hasStatus(err, http.StatusNotFound) {
		return app, wrongURL
	}
	return app, err
}

// tokenShape matches a token that can go in an HTTP header: no spaces or line breaks.
var tokenShape = regexp.MustCompile(`^[!-~]+$`)

// Check tries the token, the application's settings and the bot's permissions
// in each server. It changes nothing, and does not log in to the gateway.
func (a *Adapter) Check(ctx context.Context) []chat.Finding {
	app, err := a.application(ctx)
	if err != nil {
		return []chat.Finding{failure("Discord bot token", err)}
	}
	findings := []chat.Finding{
		{Subject: "Discord bot token", Detail: fmt.Sprintf("belongs to the application %q", app.Name)},
		{Subject: "Discord Message Content intent", Detail: "is on"},
		app.publicFinding(),
	}
	if app.Flags&messageContent == 0 {
		findings[1] = failure(findings[1].Subject, errNoIntent)
	}
	if app.Endpoint != "" {
		findings = append(findings, failure("Discord interactions", errEndpointSet))
	}
	if err := a.checkServerIDs(); err != nil {
		findings = append(findings, failure("Discord servers", err))
	}
	return append(findings, a.checkServers(ctx, app)...)
}

func (a *Adapter) checkServers(ctx context.Context, app application) []chat.Finding {
	var servers []struct {
		ID          chat.SpaceID `json:"id"`
		Name        string       `json:"name"`
		Permissions permissions  `json:"permissions,string"`
	}
	if err := a.api.get(ctx, "users/@me/guilds", &servers); err != nil {
		return []chat.Finding{failure("Discord servers", err)}
	}
	if len(servers) == 0 {
		return []chat.Finding{{Subject: "Discord servers", Detail: "the bot is in none", Fix: "Invite it with " + invitation(app.ID)}}
	}
	var findings []chat.Finding
	for _, s := range servers {
		f := chat.Finding{Subject: fmt.Sprintf("Discord server %q", s.Name), Detail: "the bot's roles have every permission that it needs"}
		if names := lacking(s.Permissions); names != "" {
			f.Detail = "the bot lacks " + names
			f.Fix = "Allow that for its role under Server Settings > Roles, or invite it again with " + invitation(app.ID)
		}
		f.Detail += fmt.Sprintf(" (the server's id is %s)", s.ID)
		findings = append(findings, f)
	}
	return findings
}

func failure(subject string, err error) chat.Finding {
	if setup, ok := errors.AsType[*setupError](err); ok {
		return chat.Finding{Subject: subject, Detail: setup.problem, Fix: setup.fix}
	}
	return chat.Finding{Subject: subject, Detail: err.Error(), Fix: "Check this machine's network and proxy, DISCORD_API_URL if it is set, and https://discordstatus.com."}
}
