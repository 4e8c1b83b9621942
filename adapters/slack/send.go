package slack

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	slackapi "github.com/slack-go/slack"

	"github.com/agon-chat/agon/bot/chat"
)

var errNoAnswer = errors.New("the answer lacks what was asked for")

// Send implements [chat.Platform]. Slack has no threads to open or archive:
// a private conversation is the person's DM.
func (a *Adapter) Send(ctx context.Context, d chat.Delivery) (chat.Sent, error) {
	if d.Replace != "" {
		return a.replace(ctx, d)
	}
	t := a.attempts.resume(d)
	err := a.explain(a.deliver(ctx, d, t))
	if err == nil {
		return t.sent, nil
	}
	if !isPermanent(err) {
		a.attempts.keep(d, t, err)
	}
	return chat.Sent{}, err
}

func (a *Adapter) deliver(ctx context.Context, d chat.Delivery, t *attempt) error {
	parts := render(d.Message)
	channel := d.To.Channel
	if d.Open != "" || d.To.Token != "" {
		channel = ""
	}
	if d.Open == "" && d.To.Token != "" {
		if err := a.answer(ctx, originOf(d.To.Token), parts, len(d.Message.Files) > 0, t); err != nil {
			return err
		}
	}
	if t.done == len(parts) && len(d.Message.Files) == 0 {
		return nil
	}

	// A post can go to a person's id, which saves the rate-limited call that finds their DM. History
	// and files need the DM's id.
	var err error
	channel = cmp.Or(channel, a.dms.known(d.To.User))
	if channel == "" && (t.unsure || t.done == len(parts)) {
		channel, err = a.dm(ctx, d.To.User)
		if err != nil {
			return err
		}
	}
	if t.unsure {
		if err := a.updateFromHistory(ctx, d, channel, len(parts), t); err != nil {
			return err
		}
	}
	for ; t.done < len(parts); t.done++ {
		sent, err := a.post(ctx, cmp.Or(channel, chat.ChannelID(d.To.User)), parts[t.done], tagOf(d, t.done))
		if err != nil {
			return err
		}
		if channel == "" {
			channel = sent.Channel
			a.dms.note(d.To.User, channel)
		}
		t.sent = cmp.Or(t.sent, sent)
	}
	if err := a.shareAll(ctx, channel, d.Message.Files, t); err != nil {
		return a.uploadFailed(ctx, channel, d.Message.Files[t.shared:], t, a.explain(err))
	}
	return nil
}

// answer sends parts in place for as long as the response URL lasts.
func (a *Adapter) answer(ctx context.Context, o origin, parts []part, files bool, t *attempt) error {
	for ; t.done < len(parts) && o.ResponseURL != "" && !t.spent; t.done++ {
		p := parts[t.done]
		if files && t.done == len(parts)-1 && o.Conversation == "" {
			p = p.withNote("Slack can't attach files here, so look in your direct messages with me.")
		}
		err := a.respond(ctx, o.ResponseURL, p)
		status := statusCode(err)
		// A URL that only ever answers 5xx must not hold the reply up, so a
		// second failure in a row also leads to the DM.
		t.spent = status >= http.StatusBadRequest && (status < http.StatusInternalServerError || t.serverFailed) || isPermanent(err)
		t.serverFailed = status >= http.StatusInternalServerError
		if t.spent {
			break
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *Adapter) respond(ctx context.Context, responseURL string, p part) error {
	return slackapi.PostWebhookCustomHTTPContext(ctx, responseURL, a.client, &slackapi.WebhookMessage{
		ResponseType: slackapi.ResponseTypeEphemeral,
		Text:         p.text,
		Blocks:       &slackapi.Blocks{BlockSet: p.blocks},
		UnfurlLinks:  new(false),
		UnfurlMedia:  new(false),
	})
}

// post sends one part to a channel. It joins a public channel when first refused, since only a member
// can share files there or read its history.
func (a *Adapter) post(ctx context.Context, channel chat.ChannelID, p part, t tag) (chat.Sent, error) {
	if err := a.transport.admitPost(ctx, channel); err != nil {
		return chat.Sent{}, err
	}
	options := []slackapi.MsgOption{
		p.content(), slackapi.MsgOptionDisableMarkdown(),
		slackapi.MsgOptionDisableLinkUnfurl(), slackapi.MsgOptionDisableMediaUnfurl(),
	}
	if t != "" {
		options = append(options, slackapi.MsgOptionMetadata(t.metadata()))
	}
	where, ts, err := a.api.PostMessageContext(ctx, string(channel), options...)
	if errorCode(err) == "not_in_channel" {
		_, _, _, err = a.api.JoinConversationContext(ctx, string(channel))
		if err == nil {
			where, ts, err = a.api.PostMessageContext(ctx, string(channel), options...)
		}
	}
	if err == nil && ts == "" {
		err = errNoAnswer
	}
	if isDM(chat.ChannelID(where)) {
		a.posted.note(chat.MessageID(ts))
	}
	return chat.Sent{Channel: chat.ChannelID(where), Message: chat.MessageID(ts)}, err
}

func (a *Adapter) replace(ctx context.Context, d chat.Delivery) (chat.Sent, error) {
	if _, _, _, err := a.api.UpdateMessageContext(ctx, string(d.To.Channel), string(d.Replace), renderShort(d.Message).content()); err != nil {
		return chat.Sent{}, a.explain(err)
	}
	return chat.Sent{Channel: d.To.Channel, Message: d.Replace}, nil
}

func (p part) content() slackapi.MsgOption {
	return slackapi.MsgOptionCompose(slackapi.MsgOptionText(p.text, false), slackapi.MsgOptionBlocks(p.blocks...), slackapi.MsgOptionParse(false))
}
