package command

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// WithHelp returns the table with a help command before each half.
func (t Table) WithHelp() Table {
	var all Table
	for _, who := range []Access{Anyone, Staff} {
		admin := who == Staff
		all = append(all, &Command{
			Name: "help", Who: who, Help: "List the commands, or explain one",
			Args: []Arg{{Name: "command", Help: "The command to explain", Type: Text,
				Complete: func(*Call) []string { return all.firstWords(admin) }}},
			Run: func(c *Call) error { return all.help(c, admin) },
		})
		for _, word := range t.firstWords(admin) { // keeps each group together
			for _, c := range t {
				if first, _, _ := strings.Cut(c.Name, " "); c.Admin() == admin && first == word {
					all = append(all, c)
				}
			}
		}
	}
	return all
}

func (t Table) help(c *Call, admin bool) error {
	topic := strings.Join(strings.Fields(strings.ToLower(c.Arg("command"))), " ")
	if topic == "" {
		return c.Reply(t.overview(admin, c.onStaff()))
	}
	for _, cmd := range t {
		if explain, ok := cmd.Topics[topic]; ok {
			return c.Reply(explain())
		}
	}
	for _, half := range []bool{admin, !admin} {
		m := new(view.Message)
		for _, cmd := range t {
			if cmd.Admin() == half && (cmd.Name == topic || strings.HasPrefix(cmd.Name, topic+" ")) {
				cmd.explain(m)
			}
		}
		if len(m.Blocks) > 0 {
			return c.Reply(m.Button("All commands", helpLine(half, "")))
		}
	}
	return t.unknown(admin, topic, "")
}

func (t Table) overview(admin, staff bool) *view.Message {
	m := view.Title("Commands")
	if admin {
		m = view.Title("Commands for staff")
	}
	m.Line("Type `%s` and one of these:", slash(admin))
	for _, c := range t {
		if c.Admin() == admin && !c.isHelp() {
			m.Item("`%s`: %s", c.Name, phrase.Word(c.Help))
		}
	}
	m.Line("`%s help COMMAND` says more about one.", slash(admin)).Primary("What is open", "list")
	for _, c := range t {
		for _, topic := range slices.Sorted(maps.Keys(c.Topics)) {
			if c.Admin() == admin {
				m.Also("There is also `%s help %s`.", slash(admin), topic)
			}
		}
	}
	if staff && !admin {
		m.Button("Commands for staff", "admin help")
	}
	return m
}

func (c *Command) explain(m *view.Message) {
	m.Line("`%s`", c.Usage()).Line("%s.", phrase.Word(c.Help))
	for _, a := range c.Args {
		if a.Type != Hidden {
			m.Item("`%s`: %s", a.label(), phrase.Word(a.Help))
		}
	}
}

func (a Arg) label() string {
	a.Required = true
	return a.usage()
}

// Reference returns a Markdown section for each command of one half.
func (t Table) Reference(admin bool) string {
	var b strings.Builder
	for _, c := range t {
		if c.Admin() != admin {
			continue
		}
		fmt.Fprintf(&b, "\n### `%s`\n\n%s.\n", c.Usage(), c.Help)
		if slices.ContainsFunc(c.Args, func(a Arg) bool { return a.Type != Hidden }) {
			b.WriteString("\n")
		}
		for _, a := range c.Args {
			if a.Type != Hidden {
				fmt.Fprintf(&b, "- `%s`: %s\n", a.label(), a.Help)
			}
		}
	}
	return b.String()
}

func (c *Call) onStaff() bool { return c.IsTeacher || c.Person(c.Visitor().ID).Staff }
