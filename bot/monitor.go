package bot

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/store"
)

// Monitor returns a handler for /healthz, which answers 503 with the reason
// while a platform is disconnected or jobs are stuck, and for Prometheus's /metrics.
func (b *Bot) Monitor() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if err := b.health(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	scrape := promhttp.HandlerFor(b.metrics.registry, promhttp.HandlerOpts{})
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		if err := b.countJobs(r.Context()); err != nil {
			// No figure is better than an old one.
			b.metrics.queued.Reset()
			b.metrics.waiting.Reset()
		}
		scrape.ServeHTTP(w, r)
	})
	return mux
}

func (b *Bot) health() error {
	errs := []error{b.queue.Health()}
	for _, h := range b.hosts {
		errs = append(errs, h.health())
	}
	return errors.Join(errs...)
}

func (b *Bot) countJobs(ctx context.Context) error {
	pools := append([]job.Pool{job.Compute, course.Timers(course.Web)}, job.ModelPools...)
	for _, h := range b.hosts {
		for _, p := range h.pools() {
			pools = append(pools, p.name)
		}
	}
	return b.cfg.Store.View(ctx, func(tx *store.Tx) error {
		for _, pool := range pools {
			b.metrics.queued.WithLabelValues(string(pool)).Set(float64(job.Backlog(tx, pool)))
		}
		for _, pool := range job.ModelPools {
			b.metrics.waiting.WithLabelValues(string(pool)).Set(float64(job.Waiting(tx, pool)))
		}
		return nil
	})
}
