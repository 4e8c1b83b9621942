package bot

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/scheduler"
	"github.com/agon-chat/agon/session"
)

type metrics struct {
	registry      *prometheus.Registry
	events, calls *prometheus.HistogramVec
	jobs, tokens  *prometheus.CounterVec
	state, queued *prometheus.GaugeVec
	waiting       *prometheus.GaugeVec
}

func newMetrics(calls *scheduler.Scheduler) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "agon_model_calls_in_flight", Help: "Calls to a model that are under way."},
		func() float64 { return float64(calls.Status().InFlight) })
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "agon_model_call_limit", Help: "The most calls that may be in flight at present."},
		func() float64 { return float64(calls.Status().Limit) })
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "agon_model_paused", Help: "1 while a rate limit or an outage pauses the calls."},
		func() float64 {
			if calls.Status().Paused {
				return 1
			}
			return 0
		})
	return &metrics{
		waiting:  with.NewGaugeVec(prometheus.GaugeOpts{Name: "agon_model_queue", Help: "Jobs that wait to call a model."}, []string{"pool"}),
		registry: registry,
		events: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "agon_event_seconds", Help: "Time taken to store an event.", Buckets: prometheus.ExponentialBuckets(0.001, 2, 13),
		}, []string{"platform", "outcome"}),
		calls: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "agon_model_call_seconds", Help: "Time taken by a call to a model.", Buckets: prometheus.ExponentialBuckets(0.25, 2, 11),
		}, []string{"call", "outcome"}),
		jobs:   with.NewCounterVec(prometheus.CounterOpts{Name: "agon_job_tries_total", Help: "Tries at jobs."}, []string{"kind", "outcome"}),
		tokens: with.NewCounterVec(prometheus.CounterOpts{Name: "agon_model_tokens_total", Help: "Tokens that models counted."}, []string{"kind"}),
		state:  with.NewGaugeVec(prometheus.GaugeOpts{Name: "agon_platform_state", Help: "0 disconnected, 1 catching up, 2 ready."}, []string{"platform"}),
		queued: with.NewGaugeVec(prometheus.GaugeOpts{Name: "agon_jobs", Help: "Jobs running, waiting or not yet due."}, []string{"pool"}),
	}
}

func (m *metrics) handled(p chat.PlatformName, began time.Time, err *error) {
	outcome := "stored"
	if *err != nil {
		outcome = "failed"
	}
	m.events.WithLabelValues(string(p), outcome).Observe(time.Since(began).Seconds())
}

func (m *metrics) tried(kind string, outcome job.Outcome) {
	m.jobs.WithLabelValues(kind, string(outcome)).Inc()
}

// measure returns a model whose calls are counted, or nil for nil.
func (m *metrics) measure(model session.Model) session.Model {
	if model == nil {
		return nil
	}
	return measuredModel{model, m}
}

type measuredModel struct {
	model session.Model
	*metrics
}

func (m measuredModel) Complete(ctx context.Context, req session.Request) (session.Response, error) {
	began := time.Now()
	resp, err := m.model.Complete(ctx, req)
	outcome := "answered"
	if failure, ok := errors.AsType[*session.ModelError](err); ok {
		outcome = string(failure.Failure)
	} else if err != nil {
		outcome = "failed"
	}
	m.calls.WithLabelValues(string(req.Call), outcome).Observe(time.Since(began).Seconds())
	m.tokens.WithLabelValues("input").Add(float64(max(0, resp.Usage.Input)))
	m.tokens.WithLabelValues("cached").Add(float64(max(0, resp.Usage.Cached)))
	m.tokens.WithLabelValues("output").Add(float64(max(0, resp.Usage.Output)))
	return resp, err
}
