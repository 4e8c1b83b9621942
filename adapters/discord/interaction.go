package discord

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/bwmarrin/discordgo"

	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/bot/chat"
)

const (
	// deferAfter is how long the host may take before the interaction is
	// acknowledged without its answer. The rest of Discord's three seconds is
	// for the network, both ways.
	deferAfter = 1500 * time.Millisecond
	// ackTimeout is the time-out for each step of answering. The steps outlast the run's context, so
	// that what was stored at shutdown is still acknowledged.
	ackTimeout  = 5 * time.Second
	ackAttempts = 3
)

// A callback is an interaction's acknowledgement.
type callback struct {
	Type discordgo.InteractionResponseType `json:"type"`
	Data any                               `json:"data,omitempty"`
}

var (
	// thinking shows a placeholder that only the person sees.
	thinking = callback{discordgo.InteractionResponseDeferredChannelMessageWithSource, map[string]discordgo.MessageFlags{"flags": discordgo.MessageFlagsEphemeral}}
	// silentAck acknowledges without showing anything. Discord allows it only for interactions that
	// began with a button.
	silentAck = callback{Type: discordgo.InteractionResponseDeferredMessageUpdate}
)

type outcome struct {
	chat.Answer
	err error
}

// interact has the host store an interaction, and acknowledges it in time.
func (r *run) interact(ctx context.Context, i interaction) {
	action := r.action(i)
	if action == nil || cmp.Or(i.Member.User, i.User) == nil {
		return
	}
	if _, ok := action.(chat.Complete); ok {
		r.complete(ctx, i, action)
		return
	}
	rep, isNew := r.reply(i.ID, i.Token, true)
	if !isNew {
		return // a repeated event: an interaction can be acknowledged only once
	}
	handled := r.handle(ctx, i, action)
	var result outcome
	select {
	case result = <-handled:
		r.acknowledge(ctx, rep, callbackFor(i, result))
	case <-time.After(deferAfter):
		r.acknowledge(ctx, rep, thinking)
		result = <-handled
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), ackTimeout)
	defer cancel()
	if err := r.followUp(ctx, rep, action, result); err != nil {
		r.log.Warn("cannot answer an interaction", "error", err)
	}
}

func (r *run) complete(ctx context.Context, i interaction, action chat.Action) {
	var result outcome
	select {
	case result = <-r.handle(ctx, i, action):
	case <-time.After(deferAfter):
	}
	if err := r.callBack(ctx, i.ID, i.Token, suggestions(result.Choices)); err != nil {
		r.log.Debug("cannot suggest values", "error", err)
	}
}

// handle passes an interaction to the host without waiting.
func (r *run) handle(ctx context.Context, i interaction, action chat.Action) <-chan outcome {
	handled := make(chan outcome, 1)
	go func() {
		c, err := i.Channel, error(nil)
		if c.Type == discordgo.ChannelTypeGuildPrivateThread && c.Owner == "" {
			c, err = r.channel(ctx, c.ID)
		}
		if err != nil {
			handled <- outcome{err: err}
			return
		}
		e := chat.Event{
			ID: i.ID, At: madeAt(i.ID), Space: i.Guild, Action: action,
			User:  cmp.Or(i.Member.User, i.User).person(i.Member),
			Token: joinToken(i.ID, i.Token),
		}
		e.Channel, e.Conversation = r.place(c)
		answer, err := r.host.Handle(ctx, e)
		handled <- outcome{answer, err}
	}()
	return handled
}

func callbackFor(i interaction, result outcome) callback {
	switch {
	case result.err != nil, result.Problem != nil:
		return thinking
	case result.Form != nil && i.Type != discordgo.InteractionModalSubmit:
		return modal(*result.Form)
	case !result.Replies && result.Form == nil && i.Message != nil:
		return silentAck
	}
	return thinking
}

// acknowledge sends the callback, and lets deliveries with its token go ahead.
func (r *run) acknowledge(ctx context.Context, rep *reply, c callback) {
	defer close(rep.acknowledged)
	switch err := r.callBack(ctx, rep.id, rep.token, c); {
	case err != nil:
		r.log.Warn("cannot acknowledge an interaction", "error", err)
	case c.Type == thinking.Type:
		rep.placeholder = showing
	default:
		rep.placeholder = absent
		rep.formOpened = c.Type == discordgo.InteractionResponseModal
	}
}

func (r *run) callBack(ctx context.Context, id, token string, c callback) (err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), ackTimeout)
	defer cancel()
	for attempt := range ackAttempts {
		if pace.Sleep(ctx, time.Duration(attempt)*100*time.Millisecond) != nil {
			break
		}
		err = r.api.call(ctx, http.MethodPost, "interactions/"+id+"/"+token+"/callback", c, nil)
		if attempt > 0 && hasCode(err, codeAlreadyAcknowledged) {
			return nil // an earlier attempt succeeded, though it seemed to fail
		}
		if err == nil || r.giveUpOn(err) {
			break
		}
	}
	return err
}

// followUp sends what the acknowledgement could not carry, or deletes a placeholder that no reply will
// fill.
func (r *run) followUp(ctx context.Context, rep *reply, action chat.Action, result outcome) error {
	var m chat.Message
	switch {
	case result.err != nil:
		r.log.Error("cannot store an interaction", "error", result.err)
		m = notSaved(action)
	case result.Problem != nil:
		m = notice(result.Problem.Text, result.Problem.Retry)
	case result.Form != nil && !rep.formOpened:
		m = notice("The form is ready.", chat.Button{ID: result.Form.ID, Label: "Open the form", Tone: chat.Primary})
	case result.Replies:
		return nil
	default:
		return r.deletePlaceholder(ctx, rep)
	}
	_, err := r.answer(ctx, rep, chat.Delivery{Key: rep.id}, render(m))
	return err
}

func notice(text string, button chat.Button) chat.Message {
	m := chat.Message{Blocks: []chat.Block{{Spans: []chat.Span{{Text: text}}}}}
	if button.ID != "" {
		m.Buttons = []chat.Button{button}
	}
	return m
}

// notSaved returns the message for an action that could not be stored. It attaches what was typed in a
// form, since Discord has closed the form.
func notSaved(action chat.Action) chat.Message {
	m := notice("That was NOT saved: the bot could not store it. Please try again in a minute, and tell the staff if it keeps happening.", chat.Button{})
	submit, _ := action.(chat.Submit)
	var typed []byte
	for _, name := range slices.Sorted(maps.Keys(submit.Values)) {
		if value := submit.Values[name]; value != "" {
			typed = fmt.Appendf(typed, "%s:\n%s\n\n", name, value)
		}
	}
	if typed != nil {
		m.Files = []chat.Attachment{{Name: "what-you-typed.txt", Data: typed}}
	}
	return m
}
