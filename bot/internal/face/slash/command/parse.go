package command

import (
	"maps"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/spell"
)

// parse reads a command's arguments from the rest of its line. Hidden ones
// are allowed only in a line that the bot wrote.
//
// A key's value runs to the next key, so dates and titles need no quotation
// marks. Where the line ends in free text, a value is one word.
func (c *Command) parse(line *scanner, hidden bool) (chat.Args, error) {
	args, keys := chat.Args{}, c.keys(hidden)
	waiting := slices.DeleteFunc(slices.Clone(c.Args), func(a Arg) bool { return !a.Type.positional() })
	_, endsInText := c.find(func(a Arg) bool { return a.Type.takesRest() })
	for line.more() {
		key, value := line.key()
		_, twice := args[key]
		switch {
		case slices.Contains(keys, key) && twice:
			return nil, c.misused(view.Refuse("`%s` is given twice.", key))
		case slices.Contains(keys, key) && endsInText:
			line.at = value
			args[key] = line.word()
		case slices.Contains(keys, key):
			line.at = value
			args[key] = line.words(func(next string, tight bool) bool { return isKey(next, tight, keys) })
		case key != "" && len(keys) > 0 && !endsInText:
			r := view.Refuse("There is no key `%s` here. %s", phrase.Shorten(key, 40), phrase.Hint(key, keys))
			if slices.ContainsFunc(keys, func(k string) bool { return args[k] != "" }) {
				r.Line("If it is part of a value, put that in quotation marks.")
			}
			return nil, c.misused(r)
		case len(waiting) == 0:
			r := view.Refuse("%q is more than this command takes.", phrase.Shorten(line.rest(), 40))
			if _, ok := c.find(func(a Arg) bool { return a.Type == User }); ok {
				r.Line("A name of several words needs quotation marks.")
			}
			return nil, c.misused(r)
		case len(c.Args) == 1 && waiting[0].Of == course.Assignment: // so that "week 1" or a title gets the nearest id
			args[waiting[0].Name] = line.words(func(string, bool) bool { return false })
			waiting = nil
		case waiting[0].Type.takesRest():
			args[waiting[0].Name] = line.rest()
		default:
			args[waiting[0].Name] = line.word()
			waiting = waiting[1:]
		}
	}
	return args, nil
}

// isKey reports whether "name=" in the middle of a value starts another key,
// perhaps a mistyped or an invented one, rather than being prose such as "E=mc2"
// or "money = power". Tight says that no space comes before the "=".
func isKey(name string, tight bool, keys []string) bool {
	_, near := spell.Nearest(name, keys)
	return (near || tight) && len(name) > 2 || slices.Contains(keys, name)
}

// check refuses arguments that are not among their choices, and returns
// them tidied.
func (c *Command) check(given chat.Args) (chat.Args, error) {
	args := chat.Args{}
	maps.Copy(args, given)
	for _, a := range c.Args {
		value, ok := args[a.Name]
		if ok && !a.Type.isInput() {
			value = strings.TrimSpace(value)
			if len(a.Choices) > 0 {
				value = strings.ToLower(value)
			}
			args[a.Name] = value
		}
		switch {
		case value != "" && len(a.Choices) > 0 && !slices.Contains(a.Choices, value):
			return nil, view.Refuse("`%s` cannot be %q. %s", a.Name, phrase.Shorten(value, 40), phrase.Hint(value, a.Choices)).At(a.Name)
		case value != "" && a.Type == File:
			return nil, c.misused(view.Refuse("The %s comes as a file, with nothing typed after the command.", a.Name))
		}
	}
	return args, nil
}

// misused adds how the command is used to a refusal.
func (c *Command) misused(r *view.Refusal) error {
	r.Line("`%s`", c.Usage())
	return r.Then("Help", helpLine(c.Admin(), c.Name))
}

// Resolve reads the line of a button or form. It returns the command, and
// the line's arguments together with the action's.
func (t Table) Resolve(a view.Action) (*Command, chat.Args, error) {
	text, admin := strings.CutPrefix(a.Line, "admin ")
	line := newScanner(text)
	c, err := t.lookup(admin, line)
	if err != nil {
		return nil, nil, err
	}
	args, err := c.parse(line, true)
	if err != nil {
		return nil, nil, err
	}
	maps.Copy(args, a.Args)
	return c, args, nil
}
