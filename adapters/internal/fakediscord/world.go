package fakediscord

import (
	"cmp"
	"strconv"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

// An object is JSON on its way to the bot.
type object = map[string]any

// Types of channel.
const (
	textChannel   = 0
	dmChannel     = 1
	privateThread = 12
)

// The marks of a forwarded message.
const (
	referenceForward = 1
	flagHasSnapshot  = 1 << 14
)

const snowflakeEpoch = 1420070400000

// A world is the server's people and what has been said in it.
type world struct {
	lastID      uint64
	people      map[fakechat.Person]*person
	users       map[string]*person // by id
	named       map[fakechat.Channel]*channel
	channels    map[string]*channel // by id
	openThreads int
	posted      map[int]*message         // by index in the log
	buttons     map[buttonKey][]*message // oldest first
	files       map[string][]byte        // by attachment id

	windowEnds      time.Time // the end of the current window of the limit on new threads
	threadsInWindow int
}

func newWorld() world {
	return world{
		people: map[fakechat.Person]*person{}, users: map[string]*person{},
		named: map[fakechat.Channel]*channel{}, channels: map[string]*channel{},
		posted: map[int]*message{}, buttons: map[buttonKey][]*message{}, files: map[string][]byte{},
	}
}

type buttonKey struct {
	seenBy fakechat.Person // empty for everyone
	label  string
}

type person struct {
	id        string
	name      fakechat.Person
	dm        *channel
	thread    *channel // the newest thread that the person was added to
	dmsClosed bool
	form      *openForm
}

type channel struct {
	id        string
	guild     string // empty for a DM
	kind      int
	name      string
	parent    *channel
	reader    *person // the person who can read a DM or a private thread
	forbidden bool
	archived  bool
	messages  []*message // oldest first, without the ephemeral ones
	nonces    map[string]*message
}

type message struct {
	id          uint64
	at          time.Time
	channel     *channel
	author      *person // nil for the bot
	seenBy      *person // set if it is ephemeral
	content     string
	embeds      []embed
	components  []component
	attachments []object
	forwarded   *message // what a person forwarded, in place of any content of their own
	flags       int
	index       int // the index in the log, or -1
	deleted     bool
}

// newID returns a snowflake. They ascend even while the clock stands still.
func (s *Server) newID() uint64 {
	s.lastID = max(s.lastID+1, uint64(max(s.now().UnixMilli()-snowflakeEpoch, 0))<<22)
	return s.lastID
}

func decimal(id uint64) string { return strconv.FormatUint(id, 10) }

func (s *Server) person(name fakechat.Person) *person {
	if s.people[name] == nil {
		p := &person{id: decimal(s.newID()), name: name}
		p.dm = s.addChannel(&channel{kind: dmChannel, reader: p})
		s.people[name] = p
		s.users[p.id] = p
	}
	return s.people[name]
}

func (s *Server) addChannel(c *channel) *channel {
	c.id = decimal(s.newID())
	c.nonces = map[string]*message{}
	s.channels[c.id] = c
	return c
}

// place returns the channel that a person means by a name.
func (s *Server) place(p *person, name fakechat.Channel) *channel {
	switch {
	case name != fakechat.Private:
		if s.named[name] == nil {
			guild := GuildID
			if name == Elsewhere {
				guild = OtherGuildID
			}
			s.named[name] = s.addChannel(&channel{kind: textChannel, name: string(name), guild: guild})
		}
		return s.named[name]
	case p.thread != nil:
		return p.thread
	}
	return p.dm
}

func (s *Server) newMessage(c *channel) *message {
	return &message{id: s.newID(), at: s.now(), channel: c, index: -1}
}

// store puts a file on the file host, and returns its attachment object.
func (s *Server) store(f fakechat.File) object {
	id := decimal(s.newID())
	s.files[id] = f.Data
	return object{"id": id, "filename": f.Name, "size": len(f.Data), "url": cmp.Or(f.URL, s.URL+"/attachments/"+id+"?hm=signature")}
}

var botUser = object{"id": ApplicationID, "username": "agon", "bot": true}

func (p *person) user() object {
	return object{"id": p.id, "username": "user" + p.id, "global_name": p.name}
}

// member returns the person's member object without its user, as Discord does in most places.
func (p *person) member() object { return object{"nick": nil, "roles": []string{}} }

// permitted is member with the permissions that only interactions carry.
func (p *person) permitted() object {
	m := p.member()
	m["permissions"] = "274878024704" // view, send, embed, attach, read history, send in threads
	if p.name == fakechat.Admin {
		m["permissions"] = "2251799813685247"
	}
	return m
}

func (c *channel) object() object {
	o := object{"id": c.id, "type": c.kind}
	if c.kind != dmChannel {
		o["guild_id"], o["name"], o["parent_id"] = c.guild, c.name, "1100000000000000003" // a category
	}
	if c.kind == privateThread {
		o["parent_id"], o["owner_id"] = c.parent.id, ApplicationID
		o["thread_metadata"] = object{"archived": c.archived, "locked": false, "invitable": false}
	}
	return o
}

// object is the message as history has it: with no server, member or nonce.
func (s *Server) object(m *message, contentAllowed bool) object {
	o := object{
		"id": decimal(m.id), "type": 0, "channel_id": m.channel.id, "author": botUser, "timestamp": m.at.UTC(), "flags": m.flags,
		"content": m.content, "embeds": orEmpty(m.embeds), "components": orEmpty(m.components), "attachments": orEmpty(m.attachments),
	}
	if m.author == nil {
		return o
	}
	o["author"] = m.author.user()
	o["mentions"] = s.mentions(m.content)
	if !contentAllowed && m.channel.kind != dmChannel {
		o["content"], o["attachments"] = "", []object{}
	} else if f := m.forwarded; f != nil {
		o["message_reference"] = object{"type": referenceForward, "channel_id": f.channel.id, "message_id": decimal(f.id)}
		o["message_snapshots"] = []object{{"message": object{
			"type": 0, "content": f.content, "embeds": orEmpty(f.embeds), "attachments": orEmpty(f.attachments),
			"mentions": s.mentions(f.content), "timestamp": f.at.UTC(), "flags": 0,
		}}}
	}
	return o
}

func (s *Server) mentions(text string) []object {
	users := []object{}
	for _, p := range s.mentioned(text) {
		users = append(users, p.user())
	}
	return users
}

func (s *Server) mentioned(text string) []*person {
	var people []*person
	for _, match := range mention.FindAllStringSubmatch(text, -1) {
		if p := s.users[match[1]]; p != nil {
			people = append(people, p)
		}
	}
	return people
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// publish adds a message to its channel, which reopens a thread, and tells the bot.
func (s *Server) publish(m *message) {
	c := m.channel
	c.messages = append(c.messages, m)
	s.setArchived(c, false)
	needs := intentGuildMessages
	if c.kind == dmChannel {
		needs = intentDMs
	}
	s.broadcast("MESSAGE_CREATE", m.author != nil, func(intents int) object {
		if intents&needs == 0 {
			return nil
		}
		o := s.object(m, intents&intentContent != 0)
		if c.kind != dmChannel {
			o["guild_id"] = c.guild
			o["member"] = m.author.member()
		}
		return o
	})
}

func (s *Server) setArchived(c *channel, archived bool) {
	if c.archived == archived {
		return
	}
	c.archived = archived
	if archived {
		s.openThreads--
	} else {
		s.openThreads++
	}
	for _, m := range c.messages {
		if m.index >= 0 {
			s.Update(m.index, func(p *fakechat.Post) { p.Archived = archived })
		}
	}
}

func (s *Server) remove(m *message) {
	m.deleted = true
	if m.index >= 0 {
		s.Update(m.index, func(p *fakechat.Post) { p.Deleted = true })
	}
}
