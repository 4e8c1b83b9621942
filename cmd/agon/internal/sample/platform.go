package sample

import (
	"context"
	"fmt"
	"regexp"
	"sync"

	"github.com/agon-chat/agon/bot/chat"
)

// platform is the chat in which the invented class did its work. It keeps only the latest link that each person was sent.
type platform struct {
	hosts chan chat.Host
	links sync.Map // by chat.UserID
}

var linkPattern = regexp.MustCompile(`http\S+/login/\w+`)

func (*platform) Name() chat.PlatformName { return "demo" }

func (p *platform) Run(ctx context.Context, host chat.Host) error {
	host.SetState(chat.Ready)
	p.hosts <- host
	<-ctx.Done()
	return nil
}

func (p *platform) Send(_ context.Context, d chat.Delivery) (chat.Sent, error) {
	if link := linkPattern.FindString(fmt.Sprint(spans(d.Message))); link != "" {
		p.links.Store(d.To.User, link)
	}
	if d.To.User == "" {
		return chat.Sent{Channel: d.To.Channel, Message: chat.MessageID(d.Key)}, nil
	}
	return chat.Sent{Channel: conversationOf(d.To.User), Message: chat.MessageID(d.Key)}, nil
}

func spans(m chat.Message) (all []chat.Span) {
	for _, b := range m.Blocks {
		all = append(all, b.Spans...)
	}
	return all
}

// Fetch implements chat.Fetcher. A file's Ref is its content.
func (*platform) Fetch(_ context.Context, f chat.File, _ int64) ([]byte, error) {
	return []byte(f.Ref), nil
}

func conversationOf(user chat.UserID) chat.ChannelID { return chat.ChannelID("with-" + user) }
