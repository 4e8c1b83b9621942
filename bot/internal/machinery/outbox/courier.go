package outbox

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/inbox"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/store"
)

// A Courier delivers letters.
type Courier struct {
	Platforms map[chat.PlatformName]chat.Platform
	Listeners []Listener
	// Command is the slash command's name. It replaces `/challenge` in the commands that messages
	// quote.
	Command string
	Log     *slog.Logger
	// Unposted is called when a shared channel refuses a post.
	Unposted func(tx *store.Tx, channel chat.ChannelID, r Result)
	// Alert is called with an adapter's chat.Error.Alert, at most once a day for each course and text.
	Alert func(tx *store.Tx, r Result, text string)
}

// maxSendFailures is enough tries to outlast a platform's outage of about three hours.
const maxSendFailures = 200

// Handler returns the handler of the sending job.
func (c *Courier) Handler() job.Handler {
	return sendJob.Handle(job.Worker[envelope]{
		Run:         c.deliver,
		MaxFailures: maxSendFailures,
		Parked: func(tx *store.Tx, r *job.Run, e envelope) error {
			return c.recordResult(tx, r, e, chat.Sent{}, &chat.Error{Cause: chat.Busy, Text: "The chat service did not answer for hours."})
		},
	})
}

func (c *Courier) deliver(ctx context.Context, r *job.Run, e envelope) error {
	if e.expired(r.Now()) {
		return nil
	}
	d := e.Delivery
	d.Again = r.Tries() > 1
	if e.needsConversation() {
		err := r.View(ctx, func(tx *store.Tx) error {
			d.Known, _ = known.Get(tx, e.knownKey(r.Lane().Course))
			return nil
		})
		if err != nil {
			return err
		}
	}
	d.Message.Blocks = c.withCommandName(d.Message.Blocks)
	sent, err := c.Platforms[e.Platform].Send(ctx, d)
	failure, explained := errors.AsType[*chat.Error](err)
	switch {
	case err != nil && !explained:
		return err
	case explained && failure.Cause == chat.Busy:
		return c.postpone(ctx, r, e, failure)
	case explained:
		c.Log.Warn("a message could not be delivered", "platform", e.Platform, "cause", failure.Cause, "error", err)
	}
	return r.Finish(ctx, func(tx *store.Tx) error { return c.recordResult(tx, r, e, sent, failure) })
}

// recordResult stores the result of a delivery, deals with a failure, and calls the letter's Then
// hook.
func (c *Courier) recordResult(tx *store.Tx, r *job.Run, e envelope, sent chat.Sent, failure *chat.Error) error {
	d := e.Delivery
	result := Result{Run: r, Course: r.Lane().Course, At: r.Now(), Sent: sent, Failed: failure}
	if e.Delayed != nil {
		delayed.Delete(tx, store.K(d.Key))
	}
	if failure == nil {
		rememberConversation(tx, e, result)
	} else {
		c.alert(tx, result, failure.Alert)
	}
	switch {
	case failure == nil && d.Open != "":
		inbox.Read(tx, e.Platform, result.At, chat.Conversation{Space: d.To.Space, Channel: sent.Channel, User: d.To.User, After: sent.Message})
	case failure == nil:
	case failure.Cause == chat.TooLarge && len(d.Message.Files) > 0:
		e.withoutFiles(failure.Text).queue(tx, result.At, r.Lane())
		return nil
	case d.To.User == "" && (d.Replace == "" || failure.Cause != chat.Gone):
		c.Unposted(tx, d.To.Channel, result)
	case d.To.User != "" && e.Then == nil:
		keep(tx, e, result)
	}
	if e.Then == nil {
		return nil
	}
	return c.call(tx, e.Then, result)
}

// call runs the listener of a callback.
func (c *Courier) call(tx *store.Tx, back *Callback, r Result) error {
	i := slices.IndexFunc(c.Listeners, func(l Listener) bool { return l.hook == back.Hook })
	if i < 0 {
		return fmt.Errorf("no listener for %q", back.Hook)
	}
	return c.Listeners[i].handle(tx, back.Payload, r)
}

// withCommandName returns blocks with the configured slash command in place of `/challenge`.
func (c *Courier) withCommandName(blocks []chat.Block) []chat.Block {
	blocks = slices.Clone(blocks)
	for i := range blocks {
		blocks[i].Spans = slices.Clone(blocks[i].Spans)
		for j, s := range blocks[i].Spans {
			if rest, ok := strings.CutPrefix(s.Text, "/challenge"); ok && s.Style&chat.Code != 0 {
				blocks[i].Spans[j].Text = "/" + c.Command + rest
			}
		}
	}
	return blocks
}
