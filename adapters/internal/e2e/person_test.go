package e2e

import (
	"context"
	"slices"
	"strings"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/bot/chat"
)

const general fakechat.Channel = "general"

// A person acts at a site. Each act returns what is shown to them alone, once
// the bot has come to rest.
type person struct {
	site    *site
	name    fakechat.Person
	channel fakechat.Channel
	hurried bool
}

func (s *site) person(name fakechat.Person) person {
	return person{site: s, name: name, channel: general}
}

func (s *site) teacher() person { return s.person(fakechat.Admin) }

// in is the person as they type commands in another channel.
func (p person) in(channel fakechat.Channel) person {
	p.channel = channel
	return p
}

// hurrying returns the person with actions that wait only for the acknowledgement.
func (p person) hurrying() person {
	p.hurried = true
	return p
}

func (p person) act(do func(context.Context) error) heard {
	s := p.site
	s.t.Helper()
	h := s.fromNow().to(p)
	before := s.tap.stored()
	if err := do(s.context()); err != nil {
		s.t.Fatalf("%s: %v", p.name, err)
	}
	s.await("an event to be stored", func() bool { return s.tap.stored() > before })
	if !p.hurried {
		s.settle()
	}
	return h
}

// do types a command, written as in a button: "start week1", "admin staff add @ana".
func (p person) do(line string, extras ...extra) heard {
	p.site.t.Helper()
	c := p.site.compose(line, extras...)
	return p.act(func(ctx context.Context) error { return p.site.chat.Command(ctx, p.name, p.channel, c) })
}

func (p person) say(text string, files ...fakechat.File) heard {
	p.site.t.Helper()
	p.site.log.forbidWords(text)
	return p.act(func(ctx context.Context) error { return p.site.chat.Say(ctx, p.name, text, files...) })
}

// sayUnheard writes a message without waiting for the bot, which may be away.
func (p person) sayUnheard(text string) {
	p.site.t.Helper()
	p.site.log.forbidWords(text)
	p.site.must(p.site.chat.Say(p.site.context(), p.name, text))
}

func (p person) press(label string) heard {
	p.site.t.Helper()
	return p.act(func(ctx context.Context) error { return p.site.chat.Press(ctx, p.name, label) })
}

type fields = map[string]string

// fill sends the form that is open.
func (p person) fill(values fields, files ...fakechat.File) heard {
	p.site.t.Helper()
	return p.act(func(ctx context.Context) error { return p.site.chat.Submit(ctx, p.name, values, files...) })
}

func file(name, text string) fakechat.File { return fakechat.File{Name: name, Data: []byte(text)} }

// An extra is a part of a command that is more than one word.
type extra func(*fakechat.Command)

func attach(f fakechat.File) extra { return func(c *fakechat.Command) { c.File = &f } }

// rest is an argument that takes the rest of the line.
func rest(name, text string) extra {
	return func(c *fakechat.Command) { c.Args = append(c.Args, fakechat.Arg{Name: name, Value: text}) }
}

func key(name, value string) extra {
	return func(c *fakechat.Command) {
		c.Args = append(c.Args, fakechat.Arg{Name: name, Value: value, Keyed: true})
	}
}

func lineOf(c chat.CommandSpec) string {
	if c.Admin {
		return "admin " + c.Name
	}
	return c.Name
}

// compose names a line's words after the options in the bot's own table.
func (s *site) compose(line string, extras ...extra) fakechat.Command {
	s.t.Helper()
	table := s.tap.Commands()
	at := slices.IndexFunc(table, func(c chat.CommandSpec) bool { return strings.HasPrefix(line+" ", lineOf(c)+" ") })
	if at < 0 {
		s.t.Fatalf("the table has no command for %q", line)
	}
	spec := table[at]
	s.typed[lineOf(spec)] = true
	c, free := fakechat.Command{Admin: spec.Admin, Name: spec.Name}, slices.Clone(spec.Options)
	for word := range strings.FieldsSeq(strings.TrimPrefix(line, lineOf(spec))) {
		if name, value, keyed := strings.Cut(word, "="); keyed {
			key(name, value)(&c)
			continue
		}
		value, mention := strings.CutPrefix(word, "@")
		next := slices.IndexFunc(free, func(o chat.Option) bool {
			return mention && o.Kind == chat.OptionUser || !mention && o.Kind == chat.OptionText
		})
		if next < 0 {
			s.t.Fatalf("%s has no option for %q", c.Name, word)
		}
		c.Args = append(c.Args, fakechat.Arg{Name: free[next].Name, Value: value, Mention: mention})
		free = slices.Delete(free, next, next+1)
	}
	for _, add := range extras {
		add(&c)
	}
	if s.name == onDiscord.name {
		c.Args = shareOneOption(spec, c.Args)
	}
	return c
}

// shareOneOption moves the keys that have no option of their own into the option "more".
func shareOneOption(spec chat.CommandSpec, args []fakechat.Arg) (options []fakechat.Arg) {
	var more []string
	for _, a := range args {
		if slices.ContainsFunc(spec.Options, func(o chat.Option) bool { return o.Name == a.Name }) {
			options = append(options, a)
		} else {
			more = append(more, a.Name+"="+a.Value)
		}
	}
	if len(more) > 0 {
		options = append(options, fakechat.Arg{Name: "more", Value: strings.Join(more, " "), Keyed: true})
	}
	return options
}

// personByText names a command's person in the text option that stands in for a picker.
func personByText(c *fakechat.Command) { c.Args[1].Name = "who" }
