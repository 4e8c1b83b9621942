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
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/language"
	"github.com/agon-chat/agon/store"
)

// A Letter is an outgoing message with its address and delivery options.
type Letter struct {
	Platform chat.PlatformName
	Course   int64
	// To is the address. Only To.User can press the buttons, so set it for a private conversation too.
	// If it is empty, anyone can.
	To      chat.Address
	Message *view.Message
	// Language is the reader's language, in which the message is rendered.
	Language *language.Language

	// Open, Replace, Archive and Confidential are as in chat.Delivery.
	Open         string
	Replace      chat.MessageID
	Archive      bool
	Confidential bool

	// Bulk marks a mass mailing, such as reminders, which must not delay letters that someone is
	// waiting for.
	Bulk bool
	// Then, if set, is called with the result, and must deal with a private letter that could not be
	// delivered. Without Then, the outbox keeps such a letter for the person's next command.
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
	Kept     bool              `json:"kept,omitempty"` // the letter has failed once, and is dropped if it fails again
}

func (e envelope) expired(now time.Time) bool { return !e.Expires.IsZero() && !now.Before(e.Expires) }

const sendJob job.Kind[envelope] = "send"

// Replies is the pool that answers commands in place.
func Replies(p chat.PlatformName) job.Pool { return job.Pool("reply/" + p) }

// Posts is the pool that writes in channels and conversations.
func Posts(p chat.PlatformName) job.Pool { return job.Pool("post/" + p) }

// Bulk is the pool that sends letters with Letter.Bulk set.
func Bulk(p chat.PlatformName) job.Pool { return job.Pool("bulk/" + p) }

// Send queues a letter. Letters to one Address arrive in order.
func Send(tx *store.Tx, now time.Time, l Letter) {
	l.Language = l.Message.ReadIn(l.Language)
	e := envelope{Platform: l.Platform, Then: l.Then, Delayed: l.Delayed, Expires: l.Expires, Delivery: chat.Delivery{
		To:           l.To,
		Message:      chat.Message{Blocks: l.Message.Render(l.Language), Files: l.Message.Files, Buttons: bindAll(tx, now, l)},
		Open:         l.Language.Translate(l.Open),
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
	// The key is random, so that it cannot match an old post's key after a restore or in a new store.
	e.Delivery.Key = rand.Text()
	e.Delivery.Queued = now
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
