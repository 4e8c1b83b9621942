package slack

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/template"

	slackapi "github.com/slack-go/slack"

	"github.com/agon-chat/agon/bot/chat"
)

// scopes are what the bot token needs. docs/slack.md says what each is for.
var scopes = []string{
	"channels:history", "channels:join", "chat:write", "commands", "files:read", "files:write",
	"groups:history", "im:history", "im:write", "users:read", "users:read.email",
}

//go:embed manifest.json.tmpl
var manifestSource string

// Setup returns the manifest, in JSON, of a Slack app whose slash command has
// the given name, and the steps that turn it into a running bot.
func Setup(command string) (manifest string, steps []string) {
	command = "/" + commandName(command)
	quote := func(text string) (string, error) {
		quoted, err := json.Marshal(text)
		return string(quoted), err
	}
	var out strings.Builder
	source := template.Must(template.New("").Funcs(template.FuncMap{"quote": quote}).Parse(manifestSource))
	if err := source.Execute(&out, struct {
		Command string
		Scopes  []string
	}{command, scopes}); err != nil {
		panic(err) // the template is fixed, and any string can be quoted
	}
	return out.String(), []string{
		"Open https://api.slack.com/apps, choose Create New App, then From a manifest, pick your workspace and paste the manifest.",
		"Under Basic Information > App-Level Tokens, generate a token with the scope connections:write. Put it in a file named .env, as SLACK_APP_TOKEN=xapp-...",
		"Under Install App, install it to the workspace. Add its Bot User OAuth Token to .env, as SLACK_BOT_TOKEN=xoxb-...",
		"Run `agon doctor`, then `agon serve`, and type " + command + " list in Slack.",
	}
}

// A setupError is a fault that only a person can mend.
type setupError struct{ chat.Finding }

func (e *setupError) Error() string { return e.Subject + ": " + e.Detail + ". " + e.Fix }

// A credential is one of the app's two tokens.
type credential struct{ subject, prefix, fix string }

var (
	botToken = credential{"Slack bot token", "xoxb-",
		"Set SLACK_BOT_TOKEN to the Bot User OAuth Token (xoxb-…) under Install App at https://api.slack.com/apps; if the app was removed, install it again there."}
	appToken = credential{"Slack app token", "xapp-",
		"At https://api.slack.com/apps, under Basic Information > App-Level Tokens, generate a token (xapp-…) with the scope connections:write, and set SLACK_APP_TOKEN to it."}
)

func (c credential) fault(detail string) error {
	return &setupError{chat.Finding{Subject: c.subject, Detail: detail, Fix: c.fix}}
}

func (c credential) refused(code string) error { return c.fault("Slack refuses it (" + code + ")") }

// try checks the token's prefix, makes a call with the token, and explains a refusal.
func (c credential) try(token string, call func() error) error {
	switch {
	case token == "":
		return c.fault("it is not set")
	case !strings.HasPrefix(token, c.prefix):
		return c.fault("it does not begin with " + c.prefix + ", so it is another kind of token")
	}
	err := call()
	if code := errorCode(err); isTokenFault(code) || code == "missing_scope" {
		return c.refused(code)
	}
	return withoutURL(err)
}

// An identity is who Slack says the bot is.
type identity struct {
	team, teamName, user string
	scopes               []string // nil if a proxy dropped the header that lists them
}

func (a *Adapter) identify(ctx context.Context) (identity, error) {
	var answer *slackapi.AuthTestResponse
	if err := botToken.try(a.config.BotToken, func() (err error) {
		answer, err = a.api.AuthTestContext(ctx)
		return err
	}); err != nil {
		return identity{}, err
	}
	self := identity{team: answer.TeamID, teamName: answer.Team, user: answer.UserID}
	if granted := answer.Header.Get("X-OAuth-Scopes"); granted != "" {
		self.scopes = strings.Split(strings.ReplaceAll(granted, " ", ""), ",")
	}
	return self, nil
}

const scopesSubject = "Slack scopes"

func (id identity) checkScopes() error {
	missing := slices.DeleteFunc(slices.Clone(scopes), func(s string) bool { return slices.Contains(id.scopes, s) })
	if id.scopes == nil || len(missing) == 0 {
		return nil
	}
	return &setupError{chat.Finding{
		Subject: scopesSubject,
		Detail:  "the app lacks " + strings.Join(missing, ", "),
		Fix:     "At https://api.slack.com/apps, paste the output of `agon setup slack` under App Manifest, then reinstall the app under Install App.",
	}}
}

func (a *Adapter) socketURL(ctx context.Context) (address string, err error) {
	err = appToken.try(a.config.AppToken, func() (err error) {
		_, address, err = a.api.StartSocketModeContext(ctx)
		return err
	})
	return address, err
}

// Check tries both tokens and the scopes. It opens no socket, so it takes no
// events from a bot that is running.
func (a *Adapter) Check(ctx context.Context) []chat.Finding {
	self, err := a.identify(ctx)
	findings := []chat.Finding{finding(botToken.subject, fmt.Sprintf("installed in %q", self.teamName), err)}
	if err == nil {
		detail := "all are granted"
		if self.scopes == nil {
			detail = "not checked: the endpoint does not list them"
		}
		findings = append(findings, finding(scopesSubject, detail, self.checkScopes()))
	}
	_, err = a.socketURL(ctx)
	return append(findings, finding(appToken.subject, "it can open a socket", err))
}

func finding(subject, well string, err error) chat.Finding {
	if err == nil {
		return chat.Finding{Subject: subject, Detail: well}
	}
	if setup, ok := errors.AsType[*setupError](err); ok {
		return setup.Finding
	}
	return chat.Finding{
		Subject: subject,
		Detail:  "no good answer from Slack: " + err.Error(),
		Fix:     "Check this machine's network and proxy, and SLACK_API_URL if it is set (it ends in /api/).",
	}
}
