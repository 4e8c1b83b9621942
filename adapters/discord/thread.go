package discord

import (
	"context"
	"net/http"
	"slices"

	"github.com/bwmarrin/discordgo"

	"github.com/agon-chat/agon/adapters/internal/layout"
	"github.com/agon-chat/agon/bot/chat"
)

const (
	maxThreadTitle = 80 // leaves room for the tag within Discord's 100
	threadTag      = 8
	// idleMinutes is when Discord archives a forgotten thread. A server has
	// room for about a thousand open ones, and writing in one reopens it.
	idleMinutes = 24 * 60

	whoCanRead = "Other students cannot see this thread. The server's owner, its administrators and anyone with Manage Threads can."
)

// openThread makes a private thread for one person. Each step can be repeated.
func (r *run) openThread(ctx context.Context, d chat.Delivery) (chat.Sent, error) {
	thread, err := r.threadFor(ctx, d)
	if err != nil {
		return chat.Sent{}, err
	}
	r.channels.keep(thread.ID, thread)
	err = r.reopening(ctx, thread.ID, func() error {
		return r.api.call(ctx, http.MethodPut, "channels/"+string(thread.ID)+"/thread-members/"+string(d.To.User), nil, nil)
	})
	if err != nil {
		return chat.Sent{}, err
	}
	d.Message.Blocks = append(slices.Clip(d.Message.Blocks), chat.Block{Kind: chat.Note, Spans: []chat.Span{{Text: whoCanRead}}})
	return r.post(ctx, thread.ID, d, postsOf(d))
}

// threadFor creates the delivery's thread, unless an earlier attempt did.
// Creation takes no nonce, so the name ends in a tag to know it by.
func (r *run) threadFor(ctx context.Context, d chat.Delivery) (channel, error) {
	name := layout.Clip(layout.Line(d.Open), maxThreadTitle) + " · " + digest(d.Key, threadTag)
	if d.Again {
		if thread, err := r.findThread(ctx, d.To.Channel, name); err != nil || thread.ID != "" {
			return thread, err
		}
	}
	var thread channel
	err := r.api.call(ctx, http.MethodPost, "channels/"+string(d.To.Channel)+"/threads", discordgo.ThreadStart{
		Name: name, Type: discordgo.ChannelTypeGuildPrivateThread, Invitable: false, AutoArchiveDuration: idleMinutes,
	}, &thread)
	return thread, err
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
		if err := r.api.get(ctx, route, &list); err != nil && !r.lasting(err) {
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

// archive puts away a thread of the bot's. A refusal is only logged, since
// the message before it has arrived.
func (r *run) archive(ctx context.Context, id chat.ChannelID) error {
	c, err := r.channel(ctx, id)
	if err == nil && c.Type == discordgo.ChannelTypeGuildPrivateThread {
		err = r.setArchived(ctx, id, true)
	}
	if err != nil && r.lasting(err) {
		r.log.Warn("cannot archive a thread", "thread", id, "error", err)
		return nil
	}
	return err
}

// reopening does something that, unlike a post, fails in an archived thread.
func (r *run) reopening(ctx context.Context, id chat.ChannelID, do func() error) error {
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
