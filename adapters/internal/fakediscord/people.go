package fakediscord

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

// Command picks a slash command from the menu and fills in its options. As in
// Discord's editor, line breaks in a value become spaces, and no command runs
// in an archived thread.
func (s *Server) Command(ctx context.Context, who fakechat.Person, where fakechat.Channel, c fakechat.Command) error {
	attached := false
	_, err := s.interact(ctx, func() (*interaction, error) {
		i, v, err := s.compose(commandInteraction, who, where, c)
		if err != nil {
			return nil, err
		}
		attached = c.File != nil && s.upload(v, *c.File)
		if err := v.checkRequired(); err != nil {
			return nil, err
		}
		return s.begin(i, v.data())
	})
	if err == nil && c.File != nil && !attached {
		return s.Submit(ctx, who, nil, *c.File)
	}
	return err
}

// Complete returns the values on offer while the last argument of c is typed.
func (s *Server) Complete(ctx context.Context, who fakechat.Person, where fakechat.Channel, c fakechat.Command) ([]string, error) {
	i, err := s.interact(ctx, func() (*interaction, error) {
		i, v, err := s.compose(autocompleteInteraction, who, where, c)
		if err != nil {
			return nil, err
		}
		last := len(c.Args) - 1
		if o, _ := v.leaf().option(c.Args[last].Name); !o.Autocomplete {
			return nil, fmt.Errorf("the option %q has no autocomplete", o.Name)
		}
		v.options[last]["focused"] = true
		return s.begin(i, v.data())
	})
	if err != nil {
		return nil, err
	}
	var values []string
	for _, c := range i.choices {
		values = append(values, c.Value)
	}
	return values, nil
}

func (s *Server) compose(kind int, who fakechat.Person, where fakechat.Channel, c fakechat.Command) (*interaction, *invocation, error) {
	p := s.person(who)
	i := &interaction{kind: kind, who: p, channel: s.place(p, where)}
	if i.channel.archived {
		return nil, nil, errors.New("commands do not work in an archived thread")
	}
	v, err := s.pick(c)
	if err != nil {
		return nil, nil, err
	}
	for _, arg := range c.Args {
		if err := s.fill(v, arg); err != nil {
			return nil, nil, err
		}
	}
	return i, v, nil
}

// Say writes in the person's newest thread, or else their DM.
func (s *Server) Say(_ context.Context, who fakechat.Person, text string, files ...fakechat.File) error {
	return s.SayIn(who, fakechat.Private, text, files...)
}

// SayIn writes anywhere. A text too long for a message goes as message.txt.
func (s *Server) SayIn(who fakechat.Person, where fakechat.Channel, text string, files ...fakechat.File) error {
	if length(text) > maxContent {
		text, files = "", append([]fakechat.File{{Name: "message.txt", Data: []byte(text)}}, files...)
	}
	text = strings.TrimSpace(text)
	if text == "" && len(files) == 0 {
		return errors.New("Discord sends no empty message")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.person(who)
	m := s.newMessage(s.place(p, where))
	m.author, m.content = p, text
	for _, f := range files {
		m.attachments = append(m.attachments, s.store(f))
	}
	s.publish(m)
	return nil
}

// Forward forwards a message from a shared channel to the person's newest thread, or else their DM.
func (s *Server) Forward(who fakechat.Person, text string, files ...fakechat.File) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.person(who)
	original := s.newMessage(s.place(p, "general"))
	original.content = text
	for _, f := range files {
		original.attachments = append(original.attachments, s.store(f))
	}
	m := s.newMessage(s.place(p, fakechat.Private))
	m.author = p
	m.forwarded = original
	m.flags = flagHasSnapshot
	s.publish(m)
}

// SayFor writes in the newest thread of owner, as a moderator could.
func (s *Server) SayFor(who, owner fakechat.Person, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m := s.newMessage(s.person(owner).thread)
	m.author, m.content = s.person(who), text
	s.publish(m)
}

// Press presses the newest button with that label that the person can see.
func (s *Server) Press(ctx context.Context, who fakechat.Person, label string) error {
	return s.PressFor(ctx, who, who, label)
}

// PressFor presses, as who, the newest button with that label that owner can see.
func (s *Server) PressFor(ctx context.Context, who, owner fakechat.Person, label string) error {
	_, err := s.interact(ctx, func() (*interaction, error) {
		m, id := s.newestButton(buttonKey{owner, label})
		if public, publicID := s.newestButton(buttonKey{"", label}); m == nil || public != nil && public.index > m.index {
			m, id = public, publicID
		}
		if m == nil {
			return nil, fmt.Errorf("%s sees no button %q", owner, label)
		}
		return s.begin(&interaction{kind: pressInteraction, who: s.person(who), channel: m.channel, source: m}, object{"custom_id": id, "component_type": button})
	})
	return err
}

func (s *Server) newestButton(key buttonKey) (*message, string) {
	for _, m := range slices.Backward(s.buttons[key]) {
		for _, b := range m.buttons() {
			if b.Label == key.label && !m.deleted && s.channels[m.channel.id] != nil {
				return m, b.CustomID
			}
		}
	}
	return nil, ""
}

// Submit sends the person's open form, which closes unless the bot fails to answer.
func (s *Server) Submit(ctx context.Context, who fakechat.Person, values map[string]string, files ...fakechat.File) error {
	var f *openForm
	i, err := s.interact(ctx, func() (*interaction, error) {
		p := s.person(who)
		f = p.form
		if f == nil {
			return nil, fmt.Errorf("%s has no form open", who)
		}
		data, err := s.fillIn(f, values, files)
		if err != nil {
			return nil, err
		}
		return s.begin(&interaction{kind: submitInteraction, who: p, channel: f.opener.channel, source: f.opener.source}, data)
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil && i.who.form == f {
		i.who.form = nil
	}
	return err
}

// Join puts people in the server.
func (s *Server) Join(people ...fakechat.Person) {
	for _, who := range people {
		s.UserID(who)
	}
}

// UserID returns a person's id.
func (s *Server) UserID(who fakechat.Person) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.person(who).id
}

// ChannelID returns the id of a shared channel.
func (s *Server) ChannelID(where fakechat.Channel) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.place(nil, where).id
}

// CloseDMs makes every DM to the person fail.
func (s *Server) CloseDMs(who fakechat.Person) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.person(who).dmsClosed = true
}

// Forbid takes away the bot's right to post and to start threads in a shared channel.
func (s *Server) Forbid(where fakechat.Channel) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.place(nil, where).forbidden = true
}

// DeletePost deletes a post of the bot's.
func (s *Server) DeletePost(index int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.remove(s.posted[index])
}

// DeleteConversation deletes the person's newest thread, if they have one.
func (s *Server) DeleteConversation(who fakechat.Person) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.person(who)
	if p.thread == nil {
		return false
	}
	if !p.thread.archived {
		s.openThreads--
	}
	for _, m := range p.thread.messages {
		s.remove(m)
	}
	delete(s.channels, p.thread.id)
	p.thread = nil
	return true
}
