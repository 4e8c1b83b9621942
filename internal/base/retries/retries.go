// Package retries lets a caller that does its own retrying tell a model's
// client to make none, through the call's context.
package retries

import "context"

type offKey struct{}

// Off returns a context under which a client reports each failure at once.
func Off(ctx context.Context) context.Context { return context.WithValue(ctx, offKey{}, true) }

// Allowed reports whether a client may try a failed call again by itself.
func Allowed(ctx context.Context) bool { return ctx.Value(offKey{}) == nil }
