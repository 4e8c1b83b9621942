package outbox

import (
	"context"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/store"
)

const (
	// longDelay is the shortest wait for which Letter.Delayed is called.
	longDelay = 15 * time.Second
	// alertEvery is how often staff are told of a continuing fault.
	alertEvery = 24 * time.Hour
)

var (
	// delayed holds, by delivery key, the unsent letters whose Delayed has been called.
	delayed = store.NewTable[bool]("outbox.delayed")
	// alerted holds when staff last had an alert, by course and text.
	alerted = store.NewTable[time.Time]("outbox.alerted")
)

// postpone returns the error that makes a letter wait for a rate limit. It first passes on any alert,
// and calls Letter.Delayed if the wait is long.
func (c *Courier) postpone(ctx context.Context, r *job.Run, e envelope, busy *chat.Error) error {
	announce := e.Delayed != nil && busy.Wait >= longDelay
	if !announce && busy.Alert == "" {
		return job.Later(busy.Wait, busy)
	}
	err := r.Update(ctx, func(tx *store.Tx) error {
		result := Result{Run: r, Course: r.Lane().Course, At: r.Now(), Due: r.Now().Add(busy.Wait)}
		c.alert(tx, result, busy.Alert)
		key := store.K(e.Delivery.Key)
		if !announce || delayed.Has(tx, key) {
			return nil
		}
		delayed.Put(tx, key, true)
		return c.call(tx, e.Delayed, result)
	})
	if err != nil {
		return err
	}
	return job.Later(busy.Wait, busy)
}

// alert passes on an adapter's alert, unless it is empty or the course has had it lately.
func (c *Courier) alert(tx *store.Tx, r Result, text string) {
	if text == "" {
		return
	}
	key := store.K().Int(r.Course).Str(digest([]byte(text)))
	if last, _ := alerted.Get(tx, key); r.At.Sub(last) < alertEvery {
		return
	}
	alerted.Put(tx, key, r.At)
	c.Alert(tx, r, text)
}

// withoutFiles returns the letter with the platform's reason in place of its files.
func (e envelope) withoutFiles(reason string) envelope {
	note := new(view.Message)
	for _, f := range e.Delivery.Message.Files {
		note.Line("`%s` (%s) could not be sent.", f.Name, phrase.Size(int64(len(f.Data))))
	}
	note.Line("%s", reason)
	e.Delivery.Message.Blocks = slices.Concat(e.Delivery.Message.Blocks, note.Render(nil))
	e.Delivery.Message.Files = nil
	return e
}
