package job

import (
	"context"
	"encoding/json"

	"github.com/agon-chat/agon/store"
)

// A Handler does the jobs of one kind.
type Handler struct {
	kind        string
	maxFailures int
	run         func(context.Context, *Run, json.RawMessage) error
	parked      func(*store.Tx, *Run, json.RawMessage) error
}

// A Worker says how jobs with payloads of type P are done.
type Worker[P any] struct {
	// Run does a job, and records its result with [Run.Finish]; if it returns
	// nil without that, the job ends with no result. After an error the job
	// is tried again, with back-off.
	Run func(ctx context.Context, r *Run, payload P) error
	// MaxFailures is the number of failures that parks a job. The default, 6,
	// takes about half a minute.
	MaxFailures int
	// Parked, if set, runs in the transaction that parks (gives up on) a job, for example to refund a
	// quota.
	Parked func(tx *store.Tx, r *Run, payload P) error
}

const defaultMaxFailures = 6

// Handle makes a Handler for the kind.
func (k Kind[P]) Handle(w Worker[P]) Handler {
	h := Handler{kind: string(k), maxFailures: w.MaxFailures}
	if h.maxFailures == 0 {
		h.maxFailures = defaultMaxFailures
	}
	h.run = func(ctx context.Context, r *Run, data json.RawMessage) error {
		var payload P
		if err := json.Unmarshal(data, &payload); err != nil {
			return err
		}
		return w.Run(ctx, r, payload)
	}
	if w.Parked != nil {
		h.parked = func(tx *store.Tx, r *Run, data json.RawMessage) error {
			var payload P
			if err := json.Unmarshal(data, &payload); err != nil {
				return err
			}
			return w.Parked(tx, r, payload)
		}
	}
	return h
}
