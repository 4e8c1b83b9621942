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

// An attempt is how far a delivery has got.
type attempt struct {
	done     int                    // parts known to have arrived
	sent     chat.Sent              // the first of them that was posted
	shared   int                    // files known to have arrived
	uploaded []slackapi.FileSummary // those after them that are ready to share
	unsure   bool                   // more may have arrived than is known
	spent    bool                   // the response URL has been used up
	stumbled bool                   // the response URL last answered 5xx
	failed   time.Time
	upload   uploadTrouble
}

// attempts remembers deliveries that failed part-way. History could not say
// what was answered in place, and is too scarce to read after every rate limit.
type attempts struct {
	mu    sync.Mutex
	byKey map[string]*attempt
	swept time.Time
}

// remembered is how long to expect the host to try a delivery again.
const remembered = time.Hour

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
	t.unsure, t.failed = t.unsure || !refused, time.Now()
	a.mu.Lock()
	defer a.mu.Unlock()
	if time.Since(a.swept) > remembered {
		maps.DeleteFunc(a.byKey, func(_ string, t *attempt) bool { return time.Since(t.failed) > remembered })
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

// recall brings an attempt up to date from history. Where the bot may not
// read that, it learns nothing, and the rest is repeated.
func (a *Adapter) recall(ctx context.Context, d chat.Delivery, channel chat.ChannelID, parts int, t *attempt) error {
	once := func(_ context.Context, call func() error) error { return call() }
	history, err := a.history(ctx, channel, d.Queued.Add(-skew), once)
	if err != nil && !hopeless(err) {
		return err
	}
	since := d.Queued
	for part := range parts {
		if i := slices.IndexFunc(history, tagOf(d, part).marks); i >= 0 {
			ts := chat.MessageID(history[i].Timestamp)
			if t.sent.Message == "" {
				t.sent = chat.Sent{Channel: channel, Message: ts}
			}
			t.done, since = max(t.done, part+1), timeOf(ts)
		}
	}
	if t.done == parts {
		t.shared = max(t.shared, sharedSince(history, since, d.Message.Files))
	}
	t.unsure = false
	return nil
}

// sharedSince counts the files that history shows to have arrived. A share
// takes no tag, so it is known by its place and its files' names and sizes.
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
