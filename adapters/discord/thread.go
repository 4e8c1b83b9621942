package discord

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/bwmarrin/discordgo"

	"github.com/agon-chat/agon/adapters/internal/layout"
	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/bot/chat"
)

const (
	maxThreadTitle = 80 // leaves room for the tag within Discord's 100
	threadTag      = 8
	// idleMinutes is when Discord archives an unused thread. A server may have about a thousand open
	// threads, and writing in an archived thread reopens it.
	idleMinutes = 24 * 60

	// Discord does not document its limit on new threads. Bot authors report
	// these figures, which serve only to tell when a queued thread will open.
	threadsPerWindow = 50
	threadWindow     = 5 * time.Minute
	// maxThreadWait is the longest wait for a new thread. If the wait is longer, a DM is tried.
	maxThreadWait = 10 * time.Second

	whoCanRead = "Other students cannot see this thread. The server's owner, its administrators and anyone with Manage Threads can."
)

// openConversation opens a private conversation with one person: in their existing thread, in a new
// thread or, while Discord allows no new threads, in a DM. If all three fail, the delivery is queued
// for a thread. Each step is safe to repeat.
func (r *run) openConversation(ctx context.Context, d chat.Delivery) (chat.Sent, error) {
	if dm, began := r.openingByDM.get(d.Key); began {
		if sent, err := r.openInDM(ctx, dm, d); !isRefusal(err) {
			return sent, err
		}
	}
	waiting, _ := r.threadQueues.keep(d.To.Channel, new(queue))
	inThread := d
	inThread.Message.Blocks = append(slices.Clip(d.Message.Blocks), chat.Block{Kind: chat.Note, Spans: []chat.Span{{Text: whoCanRead}}})
	if sent, err := r.postInKnownThread(ctx, d, postsOf(inThread)); err != nil || sent.Channel != "" {
		waiting.leave(d.Key)
		return sent, err
	}

	// Creation takes no nonce, so the name ends in a tag by which a later attempt can find the thread.
	name := layout.Clip(layout.Line(d.Open), maxThreadTitle) + " · " + digest(d.Key, threadTag)
	if d.Again && !waiting.has(d.Key) { // a queued delivery is known to have made no thread
		thread, err := r.findThread(ctx, d.To.Channel, name)
		if err != nil {
			return chat.Sent{}, err
		}
		if thread.ID != "" {
			return r.postInThread(ctx, thread, d, postsOf(inThread))
		}
	}
	var thread channel
	err := r.api.call(ctx, http.MethodPost, "channels/"+string(d.To.Channel)+"/threads", discordgo.ThreadStart{
		Name: name, Type: discordgo.ChannelTypeGuildPrivateThread, Invitable: false, AutoArchiveDuration: idleMinutes,
	}, &thread)
	if limit, ok := errors.AsType[*chat.Error](err); ok && limit.Cause == chat.Busy {
		return r.openWithoutThread(ctx, d, waiting, limit.Wait)
	}
	waiting.leave(d.Key)
	if err != nil {
		return chat.Sent{}, err
	}
	return r.postInThread(ctx, thread, d, postsOf(inThread))
}

// openWithoutThread tries a DM, given that Discord will make no thread until hold has passed. If that
// fails too, it queues the delivery for a thread.
func (r *run) openWithoutThread(ctx context.Context, d chat.Delivery, waiting *queue, hold time.Duration) (chat.Sent, error) {
	var (
		dm   chat.ChannelID
		sent chat.Sent
		err  error
	)
	if hold > maxThreadWait {
		dm, err = r.dmFor(ctx, d)
	}
	if dm != "" {
		sent, err = r.openInDM(ctx, dm, d)
	}
	if sent.Channel != "" || err != nil && !isRefusal(err) {
		waiting.leave(d.Key)
		return sent, err
	}
	queued := busy(waiting.join(pace.Now(ctx), d.Key, func(ahead int) time.Duration {
		return hold + time.Duration(ahead/threadsPerWindow)*threadWindow
	}))
	if hasCode(err, codeQuarantined) {
		queued.Alert = quarantineAlert
	}
	return chat.Sent{}, queued
}

// openInDM opens a conversation in a DM. After an unclear failure the next
// attempt comes here too, so that the first message is not in two places.
func (r *run) openInDM(ctx context.Context, dm chat.ChannelID, d chat.Delivery) (chat.Sent, error) {
	r.openingByDM.keep(d.Key, dm)
	sent, err := r.post(ctx, dm, d, postsOf(d))
	if err == nil || isRefusal(err) {
		r.openingByDM.forget(d.Key)
	}
	return sent, err
}

// postInKnownThread posts in the thread that the person already has. It returns
// no channel and no error if they have none that takes the post.
func (r *run) postInKnownThread(ctx context.Context, d chat.Delivery, posts []post) (chat.Sent, error) {
	thread, err := r.knownChannel(ctx, d, discordgo.ChannelTypeGuildPrivateThread)
	if thread.ID == "" {
		return chat.Sent{}, err
	}
	sent, err := r.postInThread(ctx, thread, d, posts)
	if isRefusal(err) {
		return chat.Sent{}, nil
	}
	return sent, err
}

// postInThread adds the person to a thread, which they may have left, and then posts there.
func (r *run) postInThread(ctx context.Context, thread channel, d chat.Delivery, posts []post) (chat.Sent, error) {
	r.channels.keep(thread.ID, thread)
	err := r.withThreadOpen(ctx, thread.ID, func() error {
		return r.api.call(ctx, http.MethodPut, "channels/"+string(thread.ID)+"/thread-members/"+string(d.To.User), nil, nil)
	})
	if err != nil {
		return chat.Sent{}, err
	}
	return r.post(ctx, thread.ID, d, posts)
}

// findThread looks among the open threads, and then the latest archived ones.
// It returns the zero channel if there is none of that name.
func (r *run) findThread(ctx context.Context, parentID chat.ChannelID, name string) (channel, error) {
	parent, err := r.channel(ctx, parentID)
	if err != nil {
		return channel{}, err
	}
	for _, route := range []string{
		"guilds/" + string(parent.Guild) + "/threads/active",
		"channels/" + string(parentID) + "/threads/archived/private?limit=100",
	} {
		var list struct {
			Threads []channel `json:"threads"`
		}
		if err := r.api.get(ctx, route, &list); err != nil && !r.giveUpOn(err) {
			return channel{}, err
		}
		for _, t := range list.Threads {
			if t.Name == name && t.Parent == parentID && t.Owner == r.self {
				return t, nil
			}
		}
	}
	return channel{}, nil
}

// archive archives one of the bot's threads. A refusal is only logged, since the delivery's message
// has already arrived.
func (r *run) archive(ctx context.Context, id chat.ChannelID) error {
	c, err := r.channel(ctx, id)
	if err == nil && c.Type == discordgo.ChannelTypeGuildPrivateThread {
		err = r.setArchived(ctx, id, true)
	}
	if err != nil && r.giveUpOn(err) {
		r.log.Warn("cannot archive a thread", "thread", id, "error", err)
		return nil
	}
	return err
}

// withThreadOpen calls do. If that fails because the thread is archived, it reopens the thread and
// calls do again.
func (r *run) withThreadOpen(ctx context.Context, id chat.ChannelID, do func() error) error {
	if err := do(); !hasCode(err, codeArchived) {
		return err
	}
	if err := r.setArchived(ctx, id, false); err != nil {
		return err
	}
	return do()
}

func (r *run) setArchived(ctx context.Context, id chat.ChannelID, archived bool) error {
	return r.api.call(ctx, http.MethodPatch, "channels/"+string(id), map[string]bool{"archived": archived}, nil)
}
