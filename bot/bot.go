// Package bot is the service: it takes events from chat platforms, keeps
// their effects in the store, and runs the jobs that follow from them.
//
// An event takes one way through. Its adapter hands it over; one transaction
// notes its id, changes the state and adds jobs; the adapter acknowledges it.
// All that is slow, such as a model's answer, scoring or sending, is a job.
package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/lms"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/web"
	"github.com/agon-chat/agon/bot/internal/machinery/clock"
	"github.com/agon-chat/agon/bot/internal/machinery/feed"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/lti"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/scheduler"
	"github.com/agon-chat/agon/session"
	"github.com/agon-chat/agon/store"
)

// Config configures a Bot. It needs a Store, and Platforms or a URL.
type Config struct {
	Store     *store.DB
	Platforms []chat.Platform

	// Agent argues with students; without one, dialogues are worksheets.
	// Judge follows checkpoints and grades, and defaults to Agent.
	Agent, Judge session.Model
	// ModelCalls caps the calls in flight. With 0, they grow for as long as the provider keeps up.
	ModelCalls int

	// Admins, if any, count as administrators in place of the platforms' own.
	Admins []chat.UserID
	// Command is the slash command's name. The default is "challenge".
	Command string

	// URL is the address at which people reach [Bot.Handler]: a scheme and a host, such as
	// "https://agon.example.edu". Links are built from it. If it is empty, the site is off.
	URL string
	// TrustedProxies are those whose X-Forwarded-For counts for the site's rate limits.
	TrustedProxies []netip.Prefix
	// LTIAllow lists the hosts of LMSs that may be called though they are not public, or have no https.
	LTIAllow []string

	// Serial runs one job at a time, so that messages always come in the
	// same order, as a terminal's should.
	Serial bool
	// Drain is how long Run goes on finishing jobs after its context ends.
	// Those left over are done at the next start.
	Drain time.Duration

	Now func() time.Time // the default is time.Now
	Log *slog.Logger     // the default discards
}

// A Bot runs courses on chat platforms.
type Bot struct {
	cfg     Config
	clock   *clock.Clock
	env     *course.Env
	core    core.Core
	chat    []command.Feature
	router  *command.Router
	queue   *job.Queue
	calls   *scheduler.Scheduler
	hosts   []*host
	metrics *metrics
	feed    *feed.Hub
}

// New assembles a Bot.
func New(cfg Config) *Bot {
	cfg.Command = cmp.Or(cfg.Command, "challenge")
	if cfg.Judge == nil {
		cfg.Judge = cfg.Agent
	}
	if cfg.Now == nil {
		cfg.Now = time.Now
	}
	if cfg.Log == nil {
		cfg.Log = slog.New(slog.DiscardHandler)
	}
	b := &Bot{clock: &clock.Clock{Machine: cfg.Now}, feed: feed.NewHub()}
	cfg.Now = b.clock.Now
	b.calls = scheduler.New(cfg.ModelCalls, cfg.Now, cfg.Log)
	b.metrics = newMetrics(b.calls)
	modelContext := smallestContext(cfg.Agent, cfg.Judge) // before they are wrapped
	cfg.Agent, cfg.Judge = b.metrics.measure(cfg.Agent), b.metrics.measure(cfg.Judge)
	b.cfg = cfg

	platforms := map[chat.PlatformName]chat.Platform{}
	for _, p := range cfg.Platforms {
		platforms[p.Name()] = p
		b.hosts = append(b.hosts, &host{bot: b, platform: p})
	}
	b.env = &course.Env{
		Platforms: platforms, CaughtUp: b.caughtUp, ModelContext: modelContext,
		SiteURL: strings.TrimSuffix(cfg.URL, "/"), Listeners: append(web.Notices(), course.On(lms.GradesChanged)),
	}
	tool := lti.NewTool(b.env.SiteURL, cfg.LTIAllow, cfg.Now)
	b.core = core.New(core.Config{Agent: cfg.Agent, Judge: cfg.Judge, Scheduler: b.calls, Platforms: platforms, LTI: tool})
	b.chat = chatFace(b.core, b.clock)
	b.router = &command.Router{Table: commands(b.chat), Env: b.env, Slash: cfg.Command, Hear: b.hear, Features: b.chat}
	courier := &outbox.Courier{Platforms: platforms, Command: cfg.Command, Log: cfg.Log, Unposted: tellUnposted, Alert: alertStaff}
	handlers := append(b.core.Jobs(), b.router.Handler(), courier.Handler())
	for _, f := range b.chat {
		handlers = append(handlers, f.Jobs...)
		courier.Listeners = append(courier.Listeners, f.Deliveries...)
		b.env.Listeners = append(b.env.Listeners, f.Notices...)
	}
	b.queue = job.New(job.Config{
		DB: cfg.Store, Now: cfg.Now, Log: cfg.Log, Handlers: handlers, Shared: b.env, Serial: cfg.Serial,
		Gate: b.calls.Admit, Parked: b.tellParked, Tried: b.metrics.tried,
	})
	// Any replica does the jobs of the courses whose home is the site, since they wait for no connection.
	b.queue.SetWorkers(course.Timers(course.Web), timerWorkers)
	b.queue.SetWorkers(course.Requests(course.Web), siteWorkers)
	b.queue.SetWorkers(lms.Pool, lmsWorkers)
	return b
}

func commands(features []command.Feature) command.Table {
	var table command.Table
	for _, f := range features {
		table = append(table, f.Commands...)
	}
	return table.WithHelp()
}

func (b *Bot) hear(c *command.Call, text chat.Text) (bool, error) {
	for _, f := range b.chat {
		if f.Hear == nil {
			continue
		}
		if taken, err := f.Hear(c, text); taken || err != nil {
			return taken, err
		}
	}
	return false, nil
}

// Settle waits until the running bot has done all that is due. It returns
// when the next thing falls due, or zero if nothing will. With it, whoever
// owns Config.Now can move time from one deadline to the next.
func (b *Bot) Settle(ctx context.Context) (next time.Time, err error) {
	b.watch(ctx)
	b.queue.Tick()
	return b.queue.Settle(ctx)
}

// Check reads all the stored records, and returns an error if they contradict one another.
func (b *Bot) Check(ctx context.Context) error {
	return b.cfg.Store.View(ctx, func(tx *store.Tx) error {
		errs := []error{job.Check(tx)}
		for _, c := range course.All(tx) {
			s := b.env.ReadScope(tx, b.cfg.Now(), c)
			for _, f := range b.core.Features {
				if f.Check == nil {
					continue
				}
				if err := f.Check(s); err != nil {
					errs = append(errs, fmt.Errorf("%s of course %d: %w", f.Name, c.ID, err))
				}
			}
		}
		return errors.Join(errs...)
	})
}
