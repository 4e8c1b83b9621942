package fakediscord

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

const nonceLife = 2 * time.Minute

func (s *Server) createMessage(r request, c *channel) answer {
	d, refusal := s.readDraft(r, r.body)
	switch earlier := c.nonces[d.Nonce]; {
	case refusal != nil:
		return *refusal
	case d.Flags&flagEphemeral != 0:
		return malformed("only an answer to an interaction can be ephemeral")
	case c.forbidden:
		return noPermission
	case c.kind == dmChannel && c.reader.dmsClosed:
		return refuse(http.StatusForbidden, 50007, "Cannot send messages to this user")
	case d.EnforceNonce && earlier != nil && s.now().Sub(earlier.at) < nonceLife:
		return ok(s.object(earlier, true))
	}
	m := s.newMessage(c)
	if d.Nonce != "" {
		c.nonces[d.Nonce] = m
	}
	s.write(m, d)
	s.publish(m)
	return ok(s.object(m, true))
}

// from returns the channel's messages with at least that id.
func (c *channel) from(id uint64) []*message {
	at, _ := slices.BinarySearchFunc(c.messages, id, func(m *message, id uint64) int { return cmp.Compare(m.id, id) })
	return c.messages[at:]
}

func (s *Server) editMessage(r request, c *channel) answer {
	id, err := strconv.ParseUint(r.PathValue("message_id"), 10, 64)
	switch found := c.from(id); {
	case err != nil:
		return malformed("the message's id is no snowflake")
	case len(found) == 0 || found[0].id != id || found[0].deleted:
		return unknownMessage
	case found[0].author != nil:
		return malformed("the message is someone else's")
	case c.archived:
		return isArchived
	case c.forbidden:
		return noPermission
	default:
		return s.edit(r, found[0])
	}
}

func (s *Server) edit(r request, m *message) answer {
	d, refusal := s.readDraft(r, r.body)
	if refusal != nil {
		return *refusal
	}
	s.write(m, d)
	return ok(s.object(m, true))
}

// history returns the messages that follow the request's "after" id, newest first.
func (s *Server) history(r request, c *channel) answer {
	after, afterErr := strconv.ParseUint(r.FormValue("after"), 10, 63)
	limit, limitErr := strconv.Atoi(r.FormValue("limit"))
	if afterErr != nil || limitErr != nil || limit < 1 || limit > 100 {
		return malformed("want after, and a limit from 1 to 100")
	}
	page := []object{}
	for _, m := range c.from(after + 1) {
		if len(page) == limit {
			break
		}
		if !m.deleted {
			page = append(page, s.object(m, s.settings.MessageContent))
		}
	}
	slices.Reverse(page)
	return ok(page)
}

// write gives a message of the bot's its contents, and shows it in the log.
// What a draft leaves out stays as it was.
func (s *Server) write(m *message, d draft) {
	m.flags &^= flagLoading
	if d.Content != nil {
		m.content = strings.TrimSpace(*d.Content)
	}
	if d.Embeds != nil {
		m.embeds = d.Embeds
	}
	if d.Components != nil {
		m.components = d.Components
	}
	for _, f := range d.files {
		m.attachments = append(m.attachments, s.store(f))
	}
	p := s.asSeen(m)
	for _, label := range p.Buttons {
		if key := (buttonKey{p.To, label}); m.index < 0 || !slices.Contains(s.buttons[key], m) {
			s.buttons[key] = append(s.buttons[key], m)
		}
	}
	if m.index < 0 {
		p.Files = d.files
		m.index = s.Add(p)
		s.posted[m.index] = m
		return
	}
	s.Update(m.index, func(old *fakechat.Post) {
		p.Files = slices.Concat(old.Files, d.files)
		p.Edits = old.Edits + 1
		*old = p
	})
}

func (s *Server) asSeen(m *message) fakechat.Post {
	p := fakechat.Post{Raw: m.content, Boxed: len(m.embeds) > 0}
	for _, e := range m.embeds {
		p.Raw = strings.TrimSpace(p.Raw + "\n" + e.Description)
	}
	p.Text = s.display(p.Raw)
	if reader := cmp.Or(m.seenBy, m.channel.reader); reader != nil {
		p.To = reader.name
	}
	if m.channel.kind == textChannel {
		p.In = fakechat.Channel(m.channel.name)
	}
	for _, b := range m.buttons() {
		p.Buttons = append(p.Buttons, b.Label)
	}
	return p
}

func (m *message) buttons() []component {
	var all []component
	for _, row := range m.components {
		all = append(all, row.Components...)
	}
	return all
}
