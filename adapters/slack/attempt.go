package slack

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	slackapi "github.com/slack-go/slack"

	"github.com/agon-chat/agon/bot/chat"
)

// An attempt records how much of a delivery has been sent.
type attempt struct {
	done         int                    // parts known to have arrived
	sent         chat.Sent              // the first part that was posted
	shared       int                    // files known to have arrived
	uploaded     []slackapi.FileSummary // the following files, which are uploaded but not yet shared
	unsure       bool                   // more may have arrived than is known
	spent        bool                   // the response URL has been used up
	serverFailed bool                   // the response URL last answered 5xx
	failed       time.Time
	upload       uploadStatus
}

// attempts remembers deliveries that failed part-way. History cannot replace it: history lacks replies
// made in place, and its rate limit is too low to read it before each retry.
type attempts struct {
	mu    sync.Mutex
	byKey map[string]*attempt
	swept time.Time
}

// attemptLife is how long a failed attempt is kept for the host's next try.
const attemptLife = time.Hour

func (a *attempts) resume(d chat.Delivery) *attempt {
	a.mu.Lock()
	defer a.mu.Unlock()
	if t := a.byKey[d.Key]; t != nil {
		delete(a.byKey, d.Key)
		return t
	}
	return &attempt{unsure: d.Again}
}

func (a *attempts) keep(d chat.Delivery, t *attempt, err error) {
	_, refused := errors.AsType[*chat.Error](err)
	t.unsure = t.unsure || !refused
	t.failed = time.Now()
	a.mu.Lock()
	defer a.mu.Unlock()
	if time.Since(a.swept) > attemptLife {
		maps.DeleteFunc(a.byKey, func(_ string, t *attempt) bool { return time.Since(t.failed) > attemptLife })
		a.swept = time.Now()
	}
	if a.byKey == nil {
		a.byKey = map[string]*attempt{}
	}
	a.byKey[d.Key] = t
}

func (a *attempts) clear() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.byKey = nil
}

// A tag marks a post as one part of one delivery. It is a hash, because any
// member of the workspace can read it.
type tag string

const tagEvent = "agon_delivery"

func tagOf(d chat.Delivery, part int) tag {
	sum := sha256.Sum256([]byte(d.Key))
	return tag(fmt.Sprintf("%x-%d", sum[:12], part))
}

func (t tag) metadata() slackapi.SlackMetadata {
	return slackapi.SlackMetadata{EventType: tagEvent, EventPayload: map[string]any{"tag": string(t)}}
}

func (t tag) marks(m slackapi.Message) bool {
	return m.Metadata.EventType == tagEvent && m.Metadata.EventPayload["tag"] == string(t)
}

// skew is how far this machine's clock may be ahead of Slack's.
const skew = 5 * time.Minute

// updateFromHistory updates an attempt with the parts and files that the channel's history shows. If
// the bot may not read the history, the unconfirmed parts are sent again.
func (a *Adapter) updateFromHistory(ctx context.Context, d chat.Delivery, channel chat.ChannelID, parts int, t *attempt) error {
	once := func(_ context.Context, call func() error) error { return call() }
	history, err := a.history(ctx, channel, d.Queued.Add(-skew), once)
	if err != nil && !isPermanent(err) {
		return err
	}
	since := d.Queued
	for part := range parts {
		if i := slices.IndexFunc(history, tagOf(d, part).marks); i >= 0 {
			ts := chat.MessageID(history[i].Timestamp)
			if t.sent.Message == "" {
				t.sent = chat.Sent{Channel: channel, Message: ts}
			}
			t.done = max(t.done, part+1)
			since = timeOf(ts)
		}
	}
	if t.done == parts {
		t.shared = max(t.shared, sharedSince(history, since, d.Message.Files))
	}
	t.unsure = false
	return nil
}

// sharedSince counts the files that history shows to have arrived. A file share cannot be tagged, so
// it is recognised by its time and its files' names and sizes.
func sharedSince(history []slackapi.Message, since time.Time, files []chat.Attachment) (n int) {
	same := func(s slackapi.File, f chat.Attachment) bool { return s.Title == f.Name && s.Size == len(f.Data) }
	for batch := range slices.Chunk(files, filesInShare) {
		if !slices.ContainsFunc(history, func(m slackapi.Message) bool {
			return !timeOf(chat.MessageID(m.Timestamp)).Before(since) && slices.EqualFunc(m.Files, batch, same)
		}) {
			break
		}
		n += len(batch)
	}
	return n
}
