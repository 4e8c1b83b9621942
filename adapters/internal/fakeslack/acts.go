package fakeslack

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

var (
	escaper  = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	linkable = regexp.MustCompile(`https?://[\w./?=-]+|[\w.+-]+@[\w-]+(\.[\w-]+)+|\b[\w-]+\.(com|org|edu)\b`)
)

// typed does to text what Slack does: escapes it, and links what looks like an address.
func typed(text string) string {
	return linkable.ReplaceAllStringFunc(escaper.Replace(text), func(address string) string {
		switch {
		case strings.Contains(address, "://"):
			return "<" + address + ">"
		case strings.Contains(address, "@"):
			return "<mailto:" + address + "|" + address + ">"
		}
		return "<http://" + address + "|" + address + ">"
	})
}

// A trigger is Slack's short-lived permission to open one form.
type trigger struct {
	by    *person
	in    *conversation
	given time.Time // by the real clock, which a test does not move
	used  bool
}

// act sends what a person did, which closes any form that they left open.
func (s *Server) act(kind string, p *person, in *conversation, payload object) *pendingEnvelope {
	id := s.newID("1.2.")
	s.triggers[id] = &trigger{by: p, in: in, given: time.Now()}
	payload["trigger_id"] = id
	if payload["type"] != "view_submission" {
		payload["response_url"] = s.newReplyURL(p, in)
		p.setForm(nil)
	}
	f := s.dispatch(kind, payload, 0)
	if f != nil && s.armed.Take(fakechat.Redeliver) {
		s.dispatch(kind, payload, 1)
	}
	return f
}

// Command implements [fakechat.Service].
func (s *Server) Command(ctx context.Context, who fakechat.Person, where fakechat.Channel, c fakechat.Command) error {
	s.mu.Lock()
	p := s.person(who)
	in := p.dm
	name := "/" + s.SlashCommand
	if where != fakechat.Private {
		in = s.channel(where)
	}
	if c.Admin {
		name += "-admin"
	}
	if !s.allows("commands") || p.team != Team {
		s.mu.Unlock()
		return fmt.Errorf("%s is not a valid command", name)
	}
	f := s.act("slash_commands", p, in, object{
		"command": name, "text": s.commandText(c), "team_id": Team, "channel_id": in.id, "user_id": p.id, "user_name": p.name,
	})
	s.mu.Unlock()

	payload, err := s.await(ctx, f)
	if err != nil {
		return err
	}
	if payload != nil {
		return s.showAck(p, in, payload)
	}
	if c.File != nil {
		return s.submitIfAsked(ctx, p, *c.File)
	}
	return nil
}

func (s *Server) commandText(c fakechat.Command) string {
	words := []string{typed(c.Name)}
	for _, arg := range c.Args {
		word := typed(arg.Value)
		if arg.Mention {
			word = "<@" + s.person(fakechat.Person(arg.Value)).id + "|" + arg.Value + ">"
		}
		if arg.Keyed {
			if arg.Value == "" || strings.ContainsAny(arg.Value, " \n") {
				word = "“" + word + "”" // as Slack's clients curl them
			}
			word = arg.Name + "=" + word
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// showAck shows the reply in a command's acknowledgement. It takes the lock.
func (s *Server) showAck(p *person, in *conversation, payload []byte) error {
	var r reply
	if err := json.Unmarshal(payload, &r); err != nil {
		return s.malformed("a command's acknowledgement", "invalid_payload", err)
	}
	c, err := s.readReply(r)
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.showEphemeral(p, in, c)
	}
	return err
}

// Say implements [fakechat.Service].
func (s *Server) Say(_ context.Context, who fakechat.Person, text string, files ...fakechat.File) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.person(who)
	s.write(&message{in: p.dm, user: p.id, text: typed(text), files: s.keepFiles(files)})
	return nil
}

// Forward shares a message from elsewhere into a person's DM, with a comment that may be empty.
func (s *Server) Forward(who fakechat.Person, comment, text string, files ...fakechat.File) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.person(who)
	shared := object{"is_share": true, "is_msg_unfurl": true, "author_id": p.id, "ts": s.newTS(), "text": typed(text)}
	if len(files) > 0 {
		shared["files"] = s.describeFiles(s.keepFiles(files))
	}
	s.write(&message{in: p.dm, user: p.id, text: typed(comment), attachments: []object{shared}})
}

// SayWithDoc writes words, if any, and then a link to a Google Doc. Slack adds
// the document to the message's files, and a preview to its attachments.
func (s *Server) SayWithDoc(who fakechat.Person, words, link string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.person(who)
	doc := s.keepFiles([]fakechat.File{{Name: "Untitled document", URL: link}})
	doc[0].external = true
	preview := object{"from_url": link, "text": "Create and edit documents online."}
	s.write(&message{in: p.dm, user: p.id, text: typed(strings.TrimSpace(words + " " + link)), files: doc, attachments: []object{preview}})
}

// SayInThread replies under the first message of a person's DM.
func (s *Server) SayInThread(who fakechat.Person, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.person(who)
	parent := p.dm.messages[0]
	m := &message{in: p.dm, user: p.id, text: typed(text), thread: parent.ts}
	s.write(m)
	parent.lastReply = m.ts
}

// Press implements [fakechat.Service].
func (s *Server) Press(ctx context.Context, who fakechat.Person, label string) error {
	return s.PressFor(ctx, who, who, label)
}

// PressFor implements [fakechat.Service].
func (s *Server) PressFor(ctx context.Context, who, owner fakechat.Person, label string) error {
	s.mu.Lock()
	p := s.person(who)
	m, b := newestButton(s.person(owner).private, label)
	if shared, other := newestButton(s.public, label); shared != nil && (m == nil || shared.index > m.index) {
		m, b = shared, other
	}
	if m == nil {
		s.mu.Unlock()
		return fmt.Errorf("%s sees no button %q", owner, label)
	}
	f := s.act("interactive", p, m.in, object{
		"type": "block_actions", "team": object{"id": Team}, "user": p.actor(), "channel": object{"id": m.in.id},
		"container": object{"type": "message", "message_ts": m.ts, "channel_id": m.in.id, "is_ephemeral": m.ephemeral},
		"actions":   []object{{"type": "button", "action_id": b.id, "action_ts": s.newTS()}},
	})
	s.mu.Unlock()
	payload, err := s.await(ctx, f)
	if payload != nil {
		s.Violate("a button's acknowledgement carries a reply, which nobody sees")
	}
	return err
}

func (p *person) actor() object { return object{"id": p.id, "username": p.name, "team_id": p.team} }

func newestButton(posts []*message, label string) (*message, button) {
	for _, m := range slices.Backward(posts) {
		for _, b := range m.buttons {
			if b.label == label && !m.deleted {
				return m, b
			}
		}
	}
	return nil, button{}
}
