package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/store"
)

type serveCmd struct {
	dataFlag
	botFlags
	platformFlags
	siteFlags

	HTTP      string `env:"AGON_HTTP" name:"http" placeholder:"HOST:PORT" help:"An address for /healthz and /metrics."`
	BackupDir string `env:"AGON_BACKUP_DIR" placeholder:"DIR" help:"A folder for nightly backups."`
	LogFormat string `env:"AGON_LOG_FORMAT" enum:"text,json" default:"text" placeholder:"text|json" help:"The form of log lines."`
}

// drainTime is within the ten seconds that Docker allows a container to stop in.
const drainTime = 8 * time.Second

func (c *serveCmd) Run(ctx context.Context, t *terminal) error {
	log := slog.New(slog.NewTextHandler(t.err, nil))
	if c.LogFormat == "json" {
		log = slog.New(slog.NewJSONHandler(t.err, nil))
	}
	cfg, err := c.config()
	if err != nil {
		return err
	}
	platforms, err := c.platforms(c.Command, log)
	if err != nil && c.Web == "" {
		return err
	}
	site, err := c.listen(&cfg)
	if err != nil {
		return err
	}
	for _, p := range platforms {
		cfg.Platforms = append(cfg.Platforms, p)
	}
	cfg.Store, err = store.Open(ctx, c.Data)
	if err != nil {
		return err
	}
	defer cfg.Store.Close()
	cfg.Log = log
	cfg.Drain = drainTime
	b := bot.New(cfg)

	if site != nil {
		defer serveSite(site, b.Handler(), log)()
		log.Info("serving the site", "address", site.Addr().String(), "url", cfg.URL)
		if err := c.printOperatorLink(ctx, t, b); err != nil {
			return err
		}
	}
	if c.HTTP != "" {
		server, err := monitor(c.HTTP, b, log)
		if err != nil {
			return err
		}
		defer server.Close()
	}
	if c.BackupDir != "" {
		nightly, err := c.backUpNightly(ctx, cfg.Store, log)
		if err != nil {
			return err
		}
		defer func() { <-nightly.Stop().Done() }()
	}
	log.Info("starting", "version", version())
	// Check the model in the background: contests need no model, and dialogues wait until it works.
	go c.logModelCheck(ctx, log)
	if err := b.Run(ctx); err != nil {
		return errors.New("every platform has stopped, for the reasons above") // each platform's error is already logged
	}
	log.Info("stopped")
	return nil
}

// printOperatorLink writes to standard output, and so keeps the link out of the log.
func (c *serveCmd) printOperatorLink(ctx context.Context, t *terminal, b *bot.Bot) error {
	link, err := b.OperatorLink(ctx, c.AdminLink)
	if link != "" {
		fmt.Fprintf(t.out, "Sign in as the operator with this link, which works once, for a day:\n%s\n", link)
	}
	return err
}

func (c *serveCmd) logModelCheck(ctx context.Context, log *slog.Logger) {
	for _, f := range c.check(ctx) {
		if f.Fix == "" {
			log.Info("model checked", "subject", f.Subject, "detail", f.Detail)
		} else if ctx.Err() == nil {
			log.Error("dialogues will wait until the model works", "subject", f.Subject, "detail", f.Detail, "fix", f.Fix)
		}
	}
}

func monitor(address string, b *bot.Bot, log *slog.Logger) (*http.Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("AGON_HTTP takes a free address such as 127.0.0.1:8080: %w", err)
	}
	log.Info("serving /healthz and /metrics", "address", listener.Addr().String())
	server := &http.Server{Handler: b.Monitor(), ReadHeaderTimeout: 10 * time.Second}
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			log.Error("/healthz and /metrics have stopped", "error", err)
		}
	}()
	return server, nil
}

// backupTime is in the machine's zone, and clear of the hours that daylight saving skips.
const backupTime = "17 4 * * *"

func (c *serveCmd) backUpNightly(ctx context.Context, db *store.DB, log *slog.Logger) (*cron.Cron, error) {
	if err := os.MkdirAll(c.BackupDir, 0o700); err != nil { // report a bad folder at start-up, not at night
		return nil, fmt.Errorf("AGON_BACKUP_DIR: %w", err)
	}
	nightly := cron.New()
	_, err := nightly.AddFunc(backupTime, func() {
		if err := nightlyBackup(ctx, db, c.BackupDir, time.Now()); err != nil {
			log.Error("the nightly backup failed", "error", err)
		} else {
			log.Info("backed up", "folder", c.BackupDir)
		}
	})
	nightly.Start()
	return nightly, err
}
