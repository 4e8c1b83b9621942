package command

import (
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/upload"
	"github.com/agon-chat/agon/session"
)

// A Table is all the commands, in the order that help lists them.
type Table []*Command

// Get returns a command by its name.
func (t Table) Get(admin bool, name string) (*Command, bool) {
	i := slices.IndexFunc(t, func(c *Command) bool { return c.Admin() == admin && c.Name == name })
	if i < 0 {
		return nil, false
	}
	return t[i], true
}

// lookup takes the command's name from the start of a line.
func (t Table) lookup(admin bool, line *scanner) (*Command, error) {
	word := strings.ToLower(line.word())
	if word == "" {
		word = "help"
	}
	if english, isFreeWord := session.CommandWord(word); isFreeWord && !admin {
		word = english
	}
	if c, ok := t.Get(admin, word); ok {
		return c, nil
	}
	if len(t.group(admin, word)) == 0 {
		return nil, t.unknown(admin, word, line.rest())
	}
	second := strings.ToLower(line.word())
	if c, ok := t.Get(admin, word+" "+second); ok {
		return c, nil
	}
	return nil, t.unknownInGroup(admin, word, second, line.rest())
}

// group returns the words that may follow a group's name.
func (t Table) group(admin bool, name string) []string {
	var words []string
	for _, c := range t {
		if second, ok := strings.CutPrefix(c.Name, name+" "); ok && c.Admin() == admin {
			words = append(words, second)
		}
	}
	return words
}

// firstWords returns the words that a command may start with.
func (t Table) firstWords(admin bool) []string {
	var words []string
	for _, c := range t {
		if first, _, _ := strings.Cut(c.Name, " "); c.Admin() == admin && !slices.Contains(words, first) {
			words = append(words, first)
		}
	}
	return words
}

func helpLine(admin bool, topic string) string {
	if admin {
		return strings.TrimSpace("admin help " + topic)
	}
	return strings.TrimSpace("help " + topic)
}

// fileOption is the option that carries an Input's file, where options are typed.
const fileOption = upload.Field

// whoOption is typed in place of a User where that is a picker, which cannot name a roster row or someone on another platform.
const whoOption = "who"

// Specs describes the commands to a platform.
func (t Table) Specs() []chat.CommandSpec {
	specs := make([]chat.CommandSpec, len(t))
	for i, c := range t {
		specs[i] = chat.CommandSpec{Admin: c.Admin(), Name: c.Name, Help: c.Help}
		for _, a := range c.Args {
			specs[i].Options = append(specs[i].Options, a.options()...)
		}
		if _, ok := c.find(func(a Arg) bool { return a.Type == User }); ok {
			specs[i].Options = append(specs[i].Options, chat.Option{Name: whoOption, Help: "In place of user: a name, address or number"})
		}
		specs[i].Options = append(specs[i].Options, c.moreOptions()...)
		slices.SortStableFunc(specs[i].Options, requiredFirst)
	}
	return specs
}

func requiredFirst(a, b chat.Option) int {
	switch {
	case a.Required == b.Required:
		return 0
	case a.Required:
		return -1
	}
	return 1
}

func (a Arg) options() []chat.Option {
	if a.More {
		return nil
	}
	o := chat.Option{Name: a.Name, Help: a.Help, Required: a.Required, Choices: a.Choices, Complete: a.Complete != nil || a.Type == Activity}
	switch a.Type {
	case Hidden:
		return nil
	case User:
		o.Kind, o.Required = chat.OptionUser, false
	case Input:
		return []chat.Option{o, {Name: fileOption, Help: "The " + a.Name + " as a file", Kind: chat.OptionFile}}
	case File:
		o.Name, o.Kind = fileOption, chat.OptionFile
	}
	return []chat.Option{o}
}
