package fakeslack

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"regexp"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

// content is a message of the bot's, checked and made readable.
type content struct {
	text     string
	blocks   json.RawMessage
	metadata *metadata
	shown    string // with each channel still as channelMark and its id
	raw      string
	boxed    bool
	buttons  []button
}

type button struct{ id, label string }

var (
	eventType   = regexp.MustCompile(`^[a-z_]+$`)
	channelLink = regexp.MustCompile(channelMark + `\w+`)
)

// readPost checks a post and returns its content. Like readReply and read, it needs no lock.
func (s *Server) readPost(r *request) (content, error) {
	if r.Has("link_names") || r.Get("parse") == "full" || r.method == "chat.update" && r.Get("parse") != "none" {
		s.Violate("%s lets Slack turn names into pings", r.method)
	}
	if r.method == "chat.postMessage" && (r.Get("unfurl_links") != "false" || r.Get("unfurl_media") != "false") {
		s.Violate("%s lets links unfurl", r.method)
	}
	c, err := s.read(r.method, r.Get("text"), []byte(r.Get("blocks")))
	if err == nil && r.Has("metadata") {
		if json.Unmarshal([]byte(r.Get("metadata")), &c.metadata) != nil || c.metadata == nil || !eventType.MatchString(c.metadata.Type) {
			s.Violate("%s has metadata that Slack would silently drop", r.method)
			c.metadata = nil
		}
	}
	return c, err
}

// A reply is what goes to a response URL, or in a command's acknowledgement.
type reply struct {
	Type    string          `json:"response_type"`
	Text    string          `json:"text"`
	Blocks  json.RawMessage `json:"blocks"`
	Replace bool            `json:"replace_original"`
}

func (s *Server) readReply(r reply) (content, error) {
	if r.Type == "in_channel" || r.Replace {
		s.Violate("a reply in place is not private")
	}
	return s.read("a reply", r.Text, r.Blocks)
}

func (s *Server) read(what, text string, blocks []byte) (content, error) {
	var c checker
	c.length(text, "text", 0, 4000)
	if c.err != nil {
		return content{}, s.malformed(what, "msg_too_long", c.err)
	}
	result := content{text: text, shown: c.mrkdwn(text), raw: text}
	if len(blocks) > 0 {
		var nodes []*node
		if err := json.Unmarshal(blocks, &nodes); err != nil {
			return content{}, s.malformed(what, "invalid_blocks_format", err)
		}
		if len(nodes) > 0 {
			result.blocks = blocks
			result.shown = c.blocks(nodes, 50)
			result.raw = string(blocks)
		}
	}
	if c.err != nil {
		return content{}, s.malformed(what, "invalid_blocks", c.err)
	}
	if result.raw == "" {
		return content{}, s.malformed(what, "no_text", errors.New("it is empty"))
	}
	for _, harm := range c.harms {
		s.Violate("%s %s", what, harm)
	}
	result.buttons = c.buttons
	result.boxed = c.divided
	return result, nil
}

func (s *Server) post(c content) fakechat.Post {
	p := fakechat.Post{Raw: c.raw, Boxed: c.boxed, Text: channelLink.ReplaceAllStringFunc(c.shown, func(link string) string {
		if in := s.conversations[link[2:]]; in != nil && in.with == nil {
			return "#" + string(in.name)
		}
		return link[1:]
	})}
	for _, b := range c.buttons {
		p.Buttons = append(p.Buttons, b.label)
	}
	return p
}

// writable returns a conversation that the bot may post in.
func (s *Server) writable(id string) (*conversation, error) {
	c, err := s.joined(id)
	switch {
	case err != nil:
		return nil, err
	case c.forbidden:
		return nil, refusal("restricted_action")
	case c.with != nil && c.with.noDMs:
		return nil, refusal("app_access_restricted")
	}
	return c, nil
}

func (s *Server) postMessage(r *request) (object, error) {
	id := r.Get("channel")
	if p := s.usersByID[id]; p != nil {
		id = p.dm.id
	}
	in, err := s.writable(id)
	if err != nil {
		return nil, err
	}
	return s.withFaults(func() object {
		c := r.content
		m := &message{in: in, user: botUser, text: c.text, blocks: c.blocks, metadata: c.metadata, buttons: c.buttons}
		s.write(m)
		s.show(m, nil, s.post(c))
		return object{"channel": in.id, "ts": m.ts}
	})
}

func (s *Server) updateMessage(r *request) (object, error) {
	in, err := s.writable(r.Get("channel"))
	if err != nil {
		return nil, err
	}
	m := in.find(r.Get("ts"))
	if m == nil {
		return nil, refusal("message_not_found")
	}
	if m.user != botUser {
		return nil, refusal("cant_update_message")
	}
	return s.withFaults(func() object {
		m.text, m.blocks, m.buttons = r.content.text, r.content.blocks, r.content.buttons
		edited := s.post(r.content)
		s.Update(m.index, func(p *fakechat.Post) {
			p.Text = edited.Text
			p.Raw = edited.Raw
			p.Boxed = edited.Boxed
			p.Buttons = edited.Buttons
			p.Edits = p.Edits + 1
		})
		if in.with != nil {
			s.announce(object{"type": "message", "subtype": "message_changed", "channel": in.id, "ts": s.newTS(), "message": s.wire(m, false)})
		}
		return object{"channel": in.id, "ts": m.ts}
	})
}

func (s *Server) showEphemeral(to *person, in *conversation, c content) {
	s.show(&message{in: in, ts: s.newTS(), user: botUser, buttons: c.buttons, ephemeral: true}, to, s.post(c))
}

const (
	replyUses = 5
	replyLife = 30 * time.Minute
)

type replyURL struct {
	to    *person
	in    *conversation
	given time.Time
	uses  int
}

func (s *Server) newReplyURL(to *person, in *conversation) string {
	id := s.newID("secret")
	if !s.armed.Take(fakechat.ExpireTokens) {
		s.replyURLs[id] = &replyURL{to: to, in: in, given: s.now()}
	}
	return s.http.URL + "/reply/" + id
}

func (s *Server) serveReply(w http.ResponseWriter, hr *http.Request) {
	body, err := io.ReadAll(hr.Body)
	if err != nil {
		return // the client died part-way
	}
	s.checkSecrets(hr.Header.Get("Authorization") + string(body))
	var r reply
	_ = json.Unmarshal(body, &r) // bad JSON is refused below as an empty reply
	c, err := s.readReply(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	u := s.replyURLs[hr.PathValue("id")]
	switch {
	case u == nil || s.now().Sub(u.given) > replyLife:
		http.Error(w, "expired_url", http.StatusNotFound)
	case u.uses == replyUses:
		http.Error(w, "used_url", http.StatusNotFound)
	case s.armed.Take(fakechat.RateLimit):
		fail(w, http.StatusTooManyRequests)
	default:
		u.uses++
		s.showEphemeral(u.to, u.in, c)
	}
}
