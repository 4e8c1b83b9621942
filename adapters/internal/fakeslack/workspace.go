package fakeslack

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

// An object is JSON on its way out.
type object = map[string]any

type person struct {
	id, team string
	name     fakechat.Person
	admin    bool
	noDMs    bool
	dm       *conversation
	private  []*message // posts that only they see
	form     *form
	hasForm  fakechat.Gate
}

// A conversation is a channel or a DM with the bot.
type conversation struct {
	id        string
	name      fakechat.Channel
	with      *person // the other person, if this is a DM
	private   bool
	member    bool // the bot is a member
	forbidden bool
	messages  []*message // oldest first, thread replies included
}

type message struct {
	in                *conversation
	ts, user, text    string
	thread, lastReply string
	blocks            json.RawMessage
	metadata          *metadata
	files             []*file
	attachments       []object
	buttons           []button
	index             int // the index in the log, if the bot wrote the message
	ephemeral         bool
	deleted           bool
}

type metadata struct {
	Type    string          `json:"event_type"`
	Payload json.RawMessage `json:"event_payload,omitempty"`
}

func (s *Server) person(name fakechat.Person) *person {
	if p := s.people[name]; p != nil {
		return p
	}
	p := &person{id: s.newID("U"), team: Team, name: name, admin: name == fakechat.Admin}
	p.dm = &conversation{id: s.newID("D"), with: p, member: true}
	s.people[name] = p
	s.usersByID[p.id] = p
	s.conversations[p.dm.id] = p.dm
	s.users = append(s.users, p)
	s.announce(object{"type": "team_join", "user": s.describe(p)})
	return p
}

func (s *Server) describe(p *person) object {
	profile := object{"display_name": p.name, "real_name": p.name}
	if p.team == Team && !s.withheld["users:read.email"] {
		profile["email"] = string(p.name) + "@example.edu"
	}
	return object{"id": p.id, "team_id": p.team, "name": strings.ToLower(string(p.name)), "is_admin": p.admin, "profile": profile}
}

func (s *Server) channel(name fakechat.Channel) *conversation {
	if s.channels[name] == nil {
		c := &conversation{id: s.newID("C"), name: name}
		s.channels[name] = c
		s.conversations[c.id] = c
	}
	return s.channels[name]
}

// newTS returns a timestamp later than all before it, even if the clock stands still.
func (s *Server) newTS() string {
	s.lastTS = max(s.lastTS+1, s.now().UnixMicro())
	return fmt.Sprintf("%010d.%06d", s.lastTS/1e6, s.lastTS%1e6)
}

func (c *conversation) find(ts string) *message {
	i, found := slices.BinarySearchFunc(c.messages, ts, func(m *message, ts string) int { return strings.Compare(m.ts, ts) })
	if !found || c.messages[i].deleted {
		return nil
	}
	return c.messages[i]
}

// wire returns a message as history and events have it.
func (s *Server) wire(m *message, withPayload bool) object {
	o := object{"type": "message", "ts": m.ts, "user": m.user, "text": m.text}
	if p := s.usersByID[m.user]; p != nil {
		o["team"], o["user_team"] = p.team, p.team
	} else {
		o["bot_id"] = botID
	}
	if m.blocks != nil {
		o["blocks"] = m.blocks
	}
	if m.attachments != nil {
		o["attachments"] = m.attachments
	}
	if m.metadata != nil {
		o["metadata"] = metadata{Type: m.metadata.Type}
		if withPayload {
			o["metadata"] = m.metadata
		}
	}
	if m.thread != "" {
		o["thread_ts"] = m.thread
	}
	if m.lastReply != "" {
		o["thread_ts"], o["latest_reply"] = m.ts, m.lastReply
	}
	if len(m.files) > 0 {
		o["subtype"] = "file_share"
		o["files"] = s.describeFiles(m.files)
	}
	return o
}

// write adds a message to a conversation. The bot hears all of a DM, its own
// messages too.
func (s *Server) write(m *message) {
	m.ts = s.newTS()
	m.in.messages = append(m.in.messages, m)
	if m.in.with == nil || !s.allows("im:history") {
		return
	}
	event := s.wire(m, false)
	event["channel"], event["channel_type"] = m.in.id, "im"
	s.announce(event)
	if m.user != botUser && s.armed.Take(fakechat.Redeliver) {
		s.announce(event)
	}
}

// show records a post of the bot's. If to is set only that person sees it, and otherwise everyone in
// its conversation does.
func (s *Server) show(m *message, to *person, post fakechat.Post) {
	post.In = m.in.name
	if to == nil {
		to = m.in.with
	}
	if to != nil {
		post.To = to.name
		to.private = append(to.private, m)
	} else {
		s.public = append(s.public, m)
	}
	m.index = s.Add(post)
	s.shown[m.index] = m
}

func (s *Server) change(who fakechat.Person, change func(*person)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.person(who)
	change(p)
	s.announce(object{"type": "user_change", "user": s.describe(p)})
}

// Join implements [fakechat.Service].
func (s *Server) Join(people ...fakechat.Person) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, who := range people {
		s.person(who)
	}
}

// CloseDMs implements [fakechat.Service].
func (s *Server) CloseDMs(who fakechat.Person) { s.change(who, func(p *person) { p.noDMs = true }) }

// SetAdmin makes someone a workspace admin, or no longer one.
func (s *Server) SetAdmin(who fakechat.Person, admin bool) {
	s.change(who, func(p *person) { p.admin = admin })
}

// MakeOutsider moves someone to another workspace, joined by Slack Connect.
func (s *Server) MakeOutsider(who fakechat.Person) {
	s.change(who, func(p *person) { p.team = "TOUTSIDE" })
}

// UserID returns a person's id.
func (s *Server) UserID(who fakechat.Person) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.person(who).id
}

// ChannelID returns a channel's id.
func (s *Server) ChannelID(where fakechat.Channel) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.channel(where).id
}

// Forbid implements [fakechat.Service].
func (s *Server) Forbid(where fakechat.Channel) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.channel(where).forbidden = true
}

// MakePrivate makes a channel private, with the bot in it or not.
func (s *Server) MakePrivate(where fakechat.Channel, invited bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.channel(where)
	c.private, c.member = true, invited
}

// DeletePost implements [fakechat.Service].
func (s *Server) DeletePost(index int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shown[index].deleted = true
	s.Update(index, func(p *fakechat.Post) { p.Deleted = true })
}

// DeleteConversation reports false: a DM cannot be deleted.
func (s *Server) DeleteConversation(fakechat.Person) bool { return false }
