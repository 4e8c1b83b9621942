// Package slack connects the bot to a Slack workspace over Socket Mode.
//
// slack-go makes the Web API calls, through a transport that keeps to Slack's
// hosts and rate limits. The socket loop is this package's own, because
// slack-go's neither overlaps sockets, nor backs off from ones that close at
// once, nor says when an acknowledgement has been written.
//
// Commands, presses and forms are handled side by side, each acknowledged once
// the host has stored it. Direct messages pass through the inbox, which keeps
// each conversation in order and fills gaps from history. An event that first
// needs an answer from Slack is held by the host, acknowledged, and handled
// afterwards. Replies are set as rich text, in which nothing is markup, and
// tagged, so that a send of uncertain outcome can be looked for before it is repeated.
package slack

import (
	"cmp"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"

	slackapi "github.com/slack-go/slack"

	"github.com/agon-chat/agon/bot/chat"
)

// A Config says which Slack app to be.
type Config struct {
	BotToken string // xoxb-…
	AppToken string // xapp-…
	// APIURL replaces https://slack.com/api/, as for GovSlack or a proxy.
	APIURL string
	// Command is the slash command's name, by default "challenge". The one
	// for staff has "-admin" after it.
	Command string
	// Log defaults to slog's default logger.
	Log *slog.Logger
}

// An Adapter is a [chat.Platform], a [chat.Fetcher], a [chat.Directory] and a [chat.Rereader].
type Adapter struct {
	config    Config
	log       *slog.Logger
	transport *transport
	client    *http.Client
	api       *slackapi.Client
	people    *directory
	dms       dms
	attempts  attempts
	posted    latest // the timestamp of the bot's newest DM
	running   atomic.Pointer[run]
	// revoked carries to Run the code with which Slack refused the bot token.
	revoked chan string
}

var _ interface {
	chat.Platform
	chat.Fetcher
	chat.Directory
	chat.Rereader
} = (*Adapter)(nil)

// New returns an adapter. It contacts nobody: [Adapter.Check] and
// [Adapter.Run] find out whether the configuration works.
func New(config Config) *Adapter {
	config.BotToken = strings.TrimSpace(config.BotToken)
	config.AppToken = strings.TrimSpace(config.AppToken)
	config.APIURL = strings.TrimRight(cmp.Or(config.APIURL, slackapi.APIURL), "/") + "/"
	config.Command = commandName(config.Command)
	a := &Adapter{
		config:    config,
		log:       cmp.Or(config.Log, slog.Default()).With("platform", "slack"),
		transport: newTransport(config.APIURL),
		revoked:   make(chan string, 1),
	}
	a.client = a.transport.client()
	a.api = slackapi.New(config.BotToken,
		slackapi.OptionAppLevelToken(config.AppToken),
		slackapi.OptionAPIURL(config.APIURL),
		slackapi.OptionHTTPClient(a.client))
	a.people = &directory{api: a.api, known: map[chat.UserID]person{}, listed: make(chan struct{})}
	return a
}

// Name returns "slack".
func (a *Adapter) Name() chat.PlatformName { return "slack" }

func commandName(name string) string {
	return strings.ToLower(cmp.Or(strings.TrimPrefix(name, "/"), "challenge"))
}
