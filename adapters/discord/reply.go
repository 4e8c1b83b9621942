package discord

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/bwmarrin/discordgo"

	"github.com/agon-chat/agon/bot/chat"
)

const tokenLife = 15 * time.Minute

// A reply is what the adapter knows of the private answer to one interaction.
// After a restart it knows nothing, and asks Discord.
type reply struct {
	id, token    string
	acknowledged chan struct{} // closed once the interaction is acknowledged, or the acknowledgement has failed
	formOpened   bool

	mu          sync.Mutex // held for a whole delivery, so that its posts stay together
	placeholder placeholder
	shown       map[string]int // how many posts of each delivery are known to have arrived
}

// A placeholder is the state of the "thinking" message of a deferred answer.
type placeholder int

const (
	unsure  placeholder = iota
	showing             // the next post replaces the placeholder
	absent              // the placeholder was replaced or never shown, so the next post is a follow-up
	spent               // the token has expired, or was never acknowledged
)

func joinToken(id, token string) chat.Token { return chat.Token(id + ":" + token) }

// reply returns the interaction's reply, and whether it is new. If toAcknowledge is set, a new reply
// holds up deliveries until it is acknowledged.
func (r *run) reply(id, token string, toAcknowledge bool) (*reply, bool) {
	rep := &reply{id: id, token: token, acknowledged: make(chan struct{}), shown: map[string]int{}}
	if !toAcknowledge {
		close(rep.acknowledged)
	}
	rep, isNew := r.replies.keep(id, rep)
	if isNew {
		time.AfterFunc(tokenLife, func() { r.replies.forget(id) })
	}
	return rep, isNew
}

// sendInPlace answers an interaction. Posts that its token can no longer carry go as a private
// message.
func (r *run) sendInPlace(ctx context.Context, d chat.Delivery, posts []post) (chat.Sent, error) {
	id, token, _ := strings.Cut(string(d.To.Token), ":")
	rep, _ := r.reply(id, token, false)
	select {
	case <-rep.acknowledged:
	case <-ctx.Done():
		return chat.Sent{}, ctx.Err()
	}
	shown, err := r.answer(ctx, rep, d, posts)
	if err != nil || shown == len(posts) {
		return chat.Sent{}, err
	}
	return r.sendPrivately(ctx, d, posts[shown:])
}

// answer shows posts in place for as long as the token works, and returns how
// many are shown.
func (r *run) answer(ctx context.Context, rep *reply, d chat.Delivery, posts []post) (int, error) {
	rep.mu.Lock()
	defer rep.mu.Unlock()
	var err error
	if rep.placeholder == unsure || d.Again && rep.placeholder == absent && rep.shown[d.Key] == 0 {
		err = r.checkOriginal(ctx, rep, d, posts[0])
	}
	for err == nil && rep.placeholder != spent && rep.shown[d.Key] < len(posts) {
		err = r.show(ctx, rep, posts[rep.shown[d.Key]])
		if err == nil {
			rep.shown[d.Key]++
		}
	}
	if hasStatus(err, http.StatusUnauthorized, http.StatusNotFound) || hasCode(err, codeTooManyFollowUps, codeArchived) {
		rep.placeholder = spent
		err = nil
	}
	return rep.shown[d.Key], err
}

// checkOriginal finds out whether the placeholder still shows, or already
// holds the first post. Follow-ups cannot be listed, so those may be repeated.
func (r *run) checkOriginal(ctx context.Context, rep *reply, d chat.Delivery, first post) error {
	var original message
	if err := r.api.get(ctx, r.original(rep), &original); err != nil && !hasCode(err, codeUnknownMessage) {
		return err
	}
	rep.placeholder = absent
	switch {
	case original.Flags&discordgo.MessageFlagsLoading != 0:
		rep.placeholder = showing
	case d.Again && original.Flags&discordgo.MessageFlagsEphemeral != 0 && first.matches(original):
		rep.shown[d.Key] = max(rep.shown[d.Key], 1)
	}
	return nil
}

func (r *run) show(ctx context.Context, rep *reply, p post) error {
	if rep.placeholder == showing {
		rep.placeholder = unsure
		err := r.api.call(ctx, http.MethodPatch, r.original(rep), p, nil)
		if err == nil {
			rep.placeholder = absent
		}
		return err
	}
	p.Flags = discordgo.MessageFlagsEphemeral
	return r.api.call(ctx, http.MethodPost, r.webhook(rep), p, nil)
}

// deletePlaceholder deletes the "thinking" message, if it is showing.
func (r *run) deletePlaceholder(ctx context.Context, rep *reply) error {
	rep.mu.Lock()
	defer rep.mu.Unlock()
	if rep.placeholder != showing {
		return nil
	}
	rep.placeholder = unsure
	return r.api.call(ctx, http.MethodDelete, r.original(rep), nil, nil)
}

func (r *run) webhook(rep *reply) string { return "webhooks/" + r.app + "/" + rep.token }

func (r *run) original(rep *reply) string { return r.webhook(rep) + "/messages/@original" }
