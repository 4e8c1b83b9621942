package discord

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bwmarrin/discordgo"

	"github.com/agon-chat/agon/bot/chat"
)

const historyPage = 100

func (m message) fromPerson() bool {
	return !m.Author.Bot && (m.Type == discordgo.MessageTypeDefault || m.Type == discordgo.MessageTypeReply)
}

// text returns what a person sent, followed by what they forwarded with it.
func (m message) text() chat.Text {
	text := chat.Text{Message: m.ID}
	parts := []message{m}
	for _, f := range m.Forwarded {
		if f.Message.Content == "" && len(f.Message.Embeds) > 0 { // a bot's message may be all embed
			f.Message.Content = f.Message.Embeds[0].Description
		}
		parts = append(parts, f.Message)
	}
	var paragraphs []string
	for _, part := range parts {
		if part.Content != "" {
			paragraphs = append(paragraphs, plain(part.Content))
		}
		for _, u := range part.Mentions {
			text.Mentions = append(text.Mentions, u.person(u.Member))
		}
		for _, a := range part.Attachments {
			text.Files = append(text.Files, a.file())
		}
	}
	text.Text = strings.Join(paragraphs, "\n\n")
	return text
}

// deliverMessage gives a message to the host if it belongs to a private conversation. It retries while the
// host fails, so that no later message overtakes it.
func (r *run) deliverMessage(ctx context.Context, m message) {
	err := r.retry(ctx, "store a message", func() error {
		c, err := r.channel(ctx, m.Channel)
		if err != nil || !r.private(c) {
			return err
		}
		if c.Type == discordgo.ChannelTypeDM {
			r.dms.keep(m.Author.ID, c.ID)
		}
		e := chat.Event{ID: string(m.ID), At: madeAt(m.ID), Space: c.Guild, User: m.Author.person(m.Member), Action: m.text()}
		e.Channel, e.Conversation = r.place(c)
		_, err = r.host.Handle(ctx, e)
		return err
	})
	if err != nil && ctx.Err() == nil {
		r.log.Warn("cannot see the channel of a message", "channel", m.Channel, "error", err)
	}
}

// deliverMissed gives the host all that people wrote in a channel after a message.
func (r *run) deliverMissed(ctx context.Context, id chat.ChannelID, after chat.MessageID) {
	for {
		var page []message
		err := r.retry(ctx, "read missed messages", func() (err error) {
			page, err = r.history(ctx, id, after)
			return err
		})
		if err != nil && ctx.Err() == nil && !hasCode(err, codeUnknownChannel) {
			r.log.Warn("cannot read missed messages", "channel", id, "error", err)
		}
		for _, m := range page {
			if m.fromPerson() && ctx.Err() == nil {
				r.deliverMessage(ctx, m)
			}
			after = m.ID
		}
		if len(page) < historyPage {
			return
		}
	}
}

// history returns a page of the messages that follow after, oldest first.
func (r *run) history(ctx context.Context, id chat.ChannelID, after chat.MessageID) ([]message, error) {
	var page []message
	if err := r.api.get(ctx, fmt.Sprintf("channels/%s/messages?after=%d&limit=%d", id, idNumber(after), historyPage), &page); err != nil {
		return nil, err
	}
	slices.SortFunc(page, func(a, b message) int { return cmp.Compare(idNumber(a.ID), idNumber(b.ID)) })
	return page, nil
}

// channel returns a channel's details, and caches them. A thread names its owner, so the bot
// recognises its own threads after a restart without storing them.
func (r *run) channel(ctx context.Context, id chat.ChannelID) (channel, error) {
	c, known := r.channels.get(id)
	if !known {
		if err := r.api.get(ctx, "channels/"+string(id), &c); err != nil {
			return c, err
		}
		r.channels.keep(id, c)
	}
	return c, nil
}

// private reports whether c is a DM or one of the bot's private threads.
func (r *run) private(c channel) bool {
	return c.Type == discordgo.ChannelTypeDM || c.Type == discordgo.ChannelTypeGuildPrivateThread && c.Owner == r.self
}

// place returns an event's Channel and Conversation.
func (r *run) place(c channel) (shared, conversation chat.ChannelID) {
	if r.private(c) {
		conversation = c.ID
	}
	switch c.Type {
	case discordgo.ChannelTypeDM:
		return "", conversation
	case discordgo.ChannelTypeGuildPrivateThread, discordgo.ChannelTypeGuildPublicThread, discordgo.ChannelTypeGuildNewsThread:
		return c.Parent, conversation
	}
	return c.ID, conversation
}

// inserted matches what Discord's editor puts in for a mention, a channel or a
// server's emoji, and a link whose preview is off.
var inserted = regexp.MustCompile(`<(@)[!&]?(\d+)>|<(#)(\d+)>|<a?(:\w+:)\d+>|<(https?://[^\s<>]+)>`)

// plain returns text as its writer saw it. Their Markdown stays, since they
// typed it, and in a program a star is only a star.
func plain(text string) string { return inserted.ReplaceAllString(text, "$1$2$3$4$5$6") }
