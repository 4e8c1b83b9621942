package slack

import (
	"context"
	"strconv"
	"strings"
	"time"

	slackapi "github.com/slack-go/slack"

	"github.com/agon-chat/agon/bot/chat"
)

const historyPage = 100

// timeOf reads a Slack timestamp, such as "1700000000.000200". A malformed one is zero.
func timeOf(ts chat.MessageID) time.Time {
	whole, fraction, _ := strings.Cut(string(ts), ".")
	seconds, err := strconv.ParseInt(whole, 10, 64)
	if err != nil {
		return time.Time{}
	}
	micros, _ := strconv.ParseInt((fraction + "000000")[:6], 10, 64)
	return time.Unix(seconds, micros*1000).UTC()
}

func compareTS(a, b chat.MessageID) int { return timeOf(a).Compare(timeOf(b)) }

// history returns a channel's messages, newest first, in whole pages until one
// reaches back to since. Each request is made through call.
func (a *Adapter) history(ctx context.Context, channel chat.ChannelID, since time.Time, call func(context.Context, func() error) error) ([]slackapi.Message, error) {
	var all []slackapi.Message
	query := slackapi.GetConversationHistoryParameters{ChannelID: string(channel), Limit: historyPage, IncludeAllMetadata: true}
	for {
		var page *slackapi.GetConversationHistoryResponse
		if err := call(ctx, func() (err error) {
			page, err = a.api.GetConversationHistoryContext(ctx, &query)
			return err
		}); err != nil {
			return nil, a.explain(err)
		}
		all = append(all, page.Messages...)
		query.Cursor = page.ResponseMetaData.NextCursor
		if query.Cursor == "" || len(all) > 0 && !timeOf(chat.MessageID(all[len(all)-1].Timestamp)).After(since) {
			return all, nil
		}
	}
}

// missed returns what people wrote in a conversation after c.After. It reads
// past that point, since a new reply may hang from an old message.
func (r *run) missed(ctx context.Context, c chat.Conversation) ([]message, error) {
	all, err := r.history(ctx, c.Channel, timeOf(c.After), retryWhileBusy)
	if err != nil {
		return nil, err
	}
	if c.User != "" {
		r.dms.note(c.User, c.Channel)
	}
	for _, parent := range all {
		if compareTS(chat.MessageID(parent.LatestReply), c.After) > 0 {
			replies, err := r.replies(ctx, c, parent.Timestamp)
			if err != nil && !isPermanent(err) {
				return nil, err
			}
			all = append(all, replies...)
		}
	}
	var missed []message
	for _, h := range all {
		m := fromHistory(c.Channel, h)
		if r.isFromPerson(m) && compareTS(m.TS, c.After) > 0 {
			missed = append(missed, m)
		}
	}
	return missed, nil
}

func (r *run) replies(ctx context.Context, c chat.Conversation, thread string) ([]slackapi.Message, error) {
	var all []slackapi.Message
	query := slackapi.GetConversationRepliesParameters{ChannelID: string(c.Channel), Timestamp: thread, Oldest: string(c.After), Limit: historyPage}
	for {
		err := retryWhileBusy(ctx, func() error {
			page, _, next, err := r.api.GetConversationRepliesContext(ctx, &query)
			if err == nil {
				all = append(all, page...)
				query.Cursor = next
			}
			return err
		})
		if err != nil || query.Cursor == "" {
			return all, r.explain(err)
		}
	}
}
