package command

import (
	"maps"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/spell"
	"github.com/agon-chat/agon/session"
)

// read finds the command and arguments that a person gave, and puts them in
// the call. It returns the stored action behind a button or form.
func (r *Router) read(c *Call, action chat.Action) (stored view.Action, err error) {
	switch a := action.(type) {
	case chat.Command:
		err = r.readCommand(c, a)
	case chat.Text:
		if strings.TrimSpace(a.Text) == "" && len(a.Files) == 0 {
			return stored, nil
		}
		err = r.readText(c, a)
	case chat.Press:
		stored, err = r.readStored(c, a.Button)
	case chat.Submit:
		if stored, err = r.readStored(c, a.Form); err == nil {
			err = c.fill(stored, a)
		}
	}
	if c.command != nil {
		c.Line = c.command.Line()
	}
	return stored, err
}

func (r *Router) readCommand(c *Call, typed chat.Command) (err error) {
	c.Mentions = typed.Mentions
	line := newScanner(strings.TrimSpace(typed.Name + " " + typed.Text))
	if c.command, err = r.Table.lookup(typed.Admin, line); err != nil {
		return err
	}
	if c.Args, err = c.command.parse(line, false); err != nil {
		return err
	}
	for _, a := range c.command.Args {
		if value, ok := typed.Args[a.Name]; ok && a.Type != Hidden {
			c.Args[a.Name] = value
		}
		if who := typed.Args[whoOption]; a.Type == User && who != "" {
			if c.Arg(a.Name) != "" {
				return view.Refuse("Give `%s` or `%s`, not both.", a.Name, whoOption)
			}
			c.Args[a.Name] = who
		}
	}
	if err := c.command.readMore(typed.Args[moreOption], c.Args); err != nil {
		return err
	}
	return c.attach(typed.Files)
}

func (r *Router) readText(c *Call, text chat.Text) error {
	if strings.TrimSpace(text.Text) == "" {
		return view.Refuse("Send the file again with a command as its caption, such as `submit 1`.").Then("All commands", "help")
	}
	line, admin, _ := r.cutSlash(text.Text)
	return r.readCommand(c, chat.Command{Admin: admin, Text: line, Mentions: text.Mentions, Files: text.Files})
}

// cutSlash takes any slash command off the start of a message. Without one,
// the message's first word decides whether it is for staff.
func (r *Router) cutSlash(text string) (line string, admin, found bool) {
	s := newScanner(text)
	switch first := strings.ToLower(s.word()); first {
	case "/" + r.Slash:
		return s.rest(), false, true
	case "/" + r.Slash + "-admin":
		return s.rest(), true, true
	case "admin":
		return s.rest(), true, false
	default:
		return text, !slices.Contains(r.Table.firstWords(false), first) && slices.Contains(r.Table.firstWords(true), first), false
	}
}

// inEnglish turns a message that is only a word such as "ayuda" into its command, so that it works outside a dialogue too.
func inEnglish(action chat.Action) chat.Action {
	text, ok := action.(chat.Text)
	if !ok || len(text.Files) > 0 {
		return action
	}
	if word, ok := session.CommandWord(text.Text); ok {
		text.Text = word
	}
	return text
}

// plainlyCommand reports whether a message is a command even in the middle of
// a dialogue: it starts with the slash command, or is a file's caption.
func (r *Router) plainlyCommand(text chat.Text) bool {
	line, admin, slashed := r.cutSlash(text.Text)
	if slashed || len(text.Files) == 0 {
		return slashed
	}
	cmd, err := r.Table.lookup(admin, newScanner(line))
	if err != nil {
		return false
	}
	_, takesFile := cmd.input()
	return takesFile
}

// prose reports whether a message has words, and was not meant as a command.
func (r *Router) prose(text chat.Text) bool {
	const longestSlip = 3 // words; any sentence may start with a word that is near a command's
	words := strings.Fields(strings.ToLower(text.Text))
	if len(words) == 0 {
		return false
	}
	known := slices.Concat(r.Table.firstWords(false), r.Table.firstWords(true), []string{"admin"})
	_, near := spell.Nearest(words[0], known)
	return !slices.Contains(known, words[0]) && (!near || len(words) > longestSlip)
}

func (r *Router) readStored(c *Call, id chat.ActionID) (a view.Action, err error) {
	a, ok := outbox.Action(c.Tx, c.ReplyTo.Platform, c.User.ID, id)
	if !ok {
		return a, view.Refuse("That button is someone else's, or too old to work.").Then("What is open", "list")
	}
	c.command, c.Args, err = r.Table.Resolve(a)
	c.File = a.File
	return a, err
}

// fill adds a form's values to the call.
func (c *Call) fill(stored view.Action, sent chat.Submit) error {
	if stored.Form == nil {
		return view.Refuse("That form is too old to work. Please start again.")
	}
	form := *stored.Form
	form.Fields = slices.Clone(form.Fields)
	stored.Form, stored.Args = &form, maps.Clone(stored.Args)
	c.Filled = &stored
	for i, f := range form.Fields {
		if f.Kind == chat.FieldFile {
			continue
		}
		value := sent.Values[f.Name]
		c.Args[f.Name] = value
		form.Fields[i].Value = string([]rune(value)[:min(len([]rune(value)), chat.MaxFieldLength)])
	}
	return c.attach(sent.Files)
}

func (c *Call) attach(files []chat.File) error {
	if len(files) == 0 {
		return nil
	}
	if _, ok := c.command.input(); !ok {
		return c.command.misused(view.Refuse("This command takes no file."))
	}
	if len(files) > 1 {
		return view.Refuse("That is %d files. Send one at a time.", len(files)).At(fileOption)
	}
	c.File = &files[0]
	return nil
}
