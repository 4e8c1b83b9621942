package bottest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/agon-chat/agon/bot/chat"
)

// platform is a chat.Platform in memory. A person's id and name are the same,
// their address is NAME@example.edu, and their DM is the channel "dm-NAME".
type platform struct {
	hosts chan chat.Host
	host  chat.Host

	lock       sync.Mutex
	posts      []Post
	heard      int
	events     int
	sent       map[string]chat.Sent // by delivery key
	files      map[string][]byte
	forms      map[chat.UserID]*chat.Form
	people     []chat.User
	sendFault  func(chat.Delivery) error
	fetchFault func(chat.File) error
}

func newPlatform() *platform {
	return &platform{hosts: make(chan chat.Host), sent: map[string]chat.Sent{}, files: map[string][]byte{}, forms: map[chat.UserID]*chat.Form{}}
}

// FailSends makes deliveries fail with what fault returns. Nil mends them.
func (p *platform) FailSends(fault func(chat.Delivery) error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.sendFault = fault
}

// FailDownloads does the same for downloads. The Cause chat.Busy holds one
// back for as long as the test likes.
func (p *platform) FailDownloads(fault func(chat.File) error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.fetchFault = fault
}

func (p *platform) Name() chat.PlatformName { return "test" }

func (p *platform) Run(ctx context.Context, host chat.Host) error {
	p.hosts <- host
	<-ctx.Done()
	return nil
}

const dm = "dm-"

func (p *platform) Send(_ context.Context, d chat.Delivery) (chat.Sent, error) {
	if d.To.Space == club {
		panic(fmt.Sprintf("a message for %+v came to the first platform", d.To))
	}
	return p.send(d)
}

func (p *platform) send(d chat.Delivery) (chat.Sent, error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.sendFault != nil {
		if err := p.sendFault(d); err != nil {
			return chat.Sent{}, err
		}
	}
	if sent, ok := p.sent[d.Key]; ok && d.Again {
		return sent, nil
	}
	if len(d.Message.Blocks) == 0 {
		panic("a message has no blocks")
	}
	post := Post{Text: render(d.Message), Buttons: d.Message.Buttons, Files: d.Message.Files, Delivery: d}
	sent := chat.Sent{Channel: d.To.Channel, Message: chat.MessageID(fmt.Sprint("post-", len(p.posts)))}
	owner, private := strings.CutPrefix(string(d.To.Channel), dm)
	switch {
	case d.To.Token != "":
		post.To, sent = string(d.To.User), chat.Sent{}
	case d.Open != "" || d.To.Channel == "":
		post.To, sent.Channel = string(d.To.User), chat.ChannelID(dm+d.To.User)
	case private:
		post.To = owner
	default:
		post.In = string(d.To.Channel)
	}
	if d.Replace != "" {
		sent.Message = d.Replace
	}
	p.posts, p.sent[d.Key] = append(p.posts, post), sent
	return sent, nil
}

func (p *platform) Fetch(_ context.Context, f chat.File, limit int64) ([]byte, error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.fetchFault != nil {
		if err := p.fetchFault(f); err != nil {
			return nil, err
		}
	}
	if int64(len(p.files[f.Ref])) > limit {
		return nil, &chat.Error{Cause: chat.TooLarge, Text: "The file is too large."}
	}
	return p.files[f.Ref], nil
}

func (p *platform) People(context.Context, chat.SpaceID) ([]chat.User, error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	return slices.Clone(p.people), nil
}

func (p *platform) unheard() []Post {
	p.lock.Lock()
	defer p.lock.Unlock()
	posts := slices.Clone(p.posts[p.heard:])
	p.heard = len(p.posts)
	return posts
}

// render shows a message as plain text: a table's cells are parted by " | ",
// and a milestone starts with "✓".
func render(m chat.Message) string {
	var b strings.Builder
	for _, block := range m.Blocks {
		if block.Kind == chat.Milestone {
			b.WriteString("✓ ")
		}
		for _, s := range block.Spans {
			b.WriteString(s.Text)
		}
		if t := block.Table; t != nil {
			var titles []string
			for _, c := range t.Columns {
				titles = append(titles, c.Title)
			}
			b.WriteString(strings.Join(titles, " | "))
			for _, row := range t.Rows {
				b.WriteString("\n" + strings.Join(row, " | "))
			}
		}
		b.WriteString("\n")
	}
	return b.String()
}
