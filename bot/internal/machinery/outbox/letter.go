// Package outbox gets messages to people: once, in order, and through
// restarts and outages.
//
// Sending is a job, added in the transaction that has something to say. A
// message's buttons are stored under the person they are for, so they work
// after a restart, cannot be forged, and do nothing for anyone else.
package outbox

import (
	"crypto/rand"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/store"
)

// A Letter is a message with all that says where it goes.
type Letter struct {
	Platform chat.PlatformName
	Course   int64
	// To.User owns the buttons, so set it for a private conversation too.
	// Without it they are anyone's.
	To      chat.Address
	Message *view.Message
	// Language is the reader's.
	Language phrase.Catalog

	// Open, Replace, Archive and Confidential are as in chat.Delivery.
	Open         string
	Replace      chat.MessageID
	Archive      bool
	Confidential bool

	// Bulk marks one of many, such as a reminder, that must not hold up
	// those for which someone is waiting.
	Bulk bool
	// Then, if set, hears how it went. A private letter that cannot be
	// delivered is then its business; otherwise the outbox keeps it for the
	// person's next command.
	Then *Callback
	// Delayed, if set, is called once if a rate limit holds the letter up for long.
	Delayed *Callback
	// Expires, if set, is when to drop the letter if it is still unsent. Then is not called.
	Expires time.Time
}

// An envelope is a stored Letter.
type envelope struct {
	Platform chat.PlatformName `json:"platform"`
	Delivery chat.Delivery     `json:"delivery"`
	Then     *Callback         `json:"then,omitempty"`
	Delayed  *Callback         `json:"delayed,omitempty"`
	Expires  time.Time         `json:"expires,omitzero"`
	Kept     bool              `json:"kept,omitempty"` // it has failed once, and is not kept again
}

func (e envelope) expired(now time.Time) bool { return !e.Expires.IsZero() && !now.Before(e.Expires) }

const sendJob job.Kind[envelope] = "send"

// Replies is the pool that answers commands in place.
func Replies(p chat.PlatformName) job.Pool { return job.Pool("reply/" + p) }

// Posts is the pool that writes in channels and conversations.
func Posts(p chat.PlatformName) job.Pool { return job.Pool("post/" + p) }

// Bulk is the pool for letters marked so.
func Bulk(p chat.PlatformName) job.Pool { return job.Pool("bulk/" + p) }

// Send queues a letter. Letters to one Address arrive in order.
func Send(tx *store.Tx, now time.Time, l Letter) {
	e := envelope{Platform: l.Platform, Then: l.Then, Delayed: l.Delayed, Expires: l.Expires, Delivery: chat.Delivery{
		To:           l.To,
		Message:      chat.Message{Blocks: l.Message.Render(l.Language), Files: l.Message.Files, Buttons: bindAll(tx, now, l)},
		Open:         l.Open,
		Replace:      l.Replace,
		Archive:      l.Archive,
		Confidential: l.Confidential,
		Bulk:         l.Bulk,
	}}
	lane := laneTo(l.Platform, l.Course, l.To)
	if l.Bulk {
		lane.Pool = Bulk(l.Platform)
	}
	if l.Open != "" {
		// Opening may wait minutes for a rate limit. In a lane of its own it
		// holds up neither the channel's posts nor the person's DMs.
		lane.Name = store.K("open", string(l.To.Channel), string(l.To.User))
	}
	e.queue(tx, now, lane)
}

func (e envelope) queue(tx *store.Tx, now time.Time, lane job.Lane) {
	// Random, so that no key of a restored backup or a new store meets an old post's.
	e.Delivery.Key, e.Delivery.Queued = rand.Text(), now
	sendJob.Add(tx, lane, e)
}

func laneTo(p chat.PlatformName, course int64, to chat.Address) job.Lane {
	switch {
	case to.Token != "":
		return job.Lane{Pool: Replies(p), Course: course, Name: store.K(digest([]byte(to.Token)))}
	case to.Channel != "":
		return job.Lane{Pool: Posts(p), Course: course, Name: store.K("channel", string(to.Channel))}
	}
	return job.Lane{Pool: Posts(p), Course: course, Name: store.K("user", string(to.User))}
}

// Sends reports whether a kind of job is the outbox's.
func Sends(kind string) bool { return kind == string(sendJob) }
