package command

import (
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// moreOption carries the keys that have no option of their own; see [Arg].
const moreOption = "more"

// moreOptions returns the shared option, if any of the command's keys needs it.
func (c *Command) moreOptions() []chat.Option {
	var keys []string
	for _, a := range c.Args {
		if a.More {
			keys = append(keys, a.Name+"=…")
		}
	}
	if len(keys) == 0 {
		return nil
	}
	const longestHelp = 100
	return []chat.Option{{Name: moreOption, Help: phrase.Shorten(strings.Join(keys, " "), longestHelp-1)}}
}

// readMore adds to args the keys that were typed in the shared option. It takes any of the command's keys.
func (c *Command) readMore(typed string, args chat.Args) error {
	line := newScanner(typed)
	if !line.more() {
		return nil
	}
	if key, _ := line.key(); key == "" {
		return c.misused(view.Refuse("`%s` takes `key=value`, with spaces between several, and not %q.", moreOption, phrase.Shorten(typed, 40)))
	}
	keysOnly := *c
	keysOnly.Args = slices.DeleteFunc(slices.Clone(c.Args), func(a Arg) bool { return a.Type != Key })
	more, err := keysOnly.parse(line, false)
	if err != nil {
		return err
	}
	for _, key := range keysOnly.keys(false) {
		value, given := more[key]
		if _, twice := args[key]; given && twice {
			return c.misused(view.Refuse("`%s` is given twice.", key))
		} else if given {
			args[key] = value
		}
	}
	return nil
}
