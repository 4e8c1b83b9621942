package fakediscord

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

// Types of option.
const (
	subcommand       = 1
	group            = 2
	stringOption     = 3
	userOption       = 6
	attachmentOption = 11
)

var commandName = regexp.MustCompile(`^[-_\p{Ll}\p{Lo}\pN]{1,32}$`)

// A definition is a registered command, or any level of its options.
type definition struct {
	Type              int
	Name, Description string
	Required          bool
	Autocomplete      bool
	Choices           []choice
	Options           []definition
	Permissions       string `json:"default_member_permissions"`
}

type choice struct{ Name, Value string }

func (s *Server) register(r request) answer {
	commands := []definition{}
	if r.PathValue("application_id") != ApplicationID {
		return refuse(http.StatusForbidden, 20012, "You are not authorized to perform this action on this application")
	}
	if err := r.decode(&commands); err != nil {
		return malformed("%v", err)
	}
	for _, c := range commands {
		c.Type = 0
		if size, err := c.check(); err != nil {
			return malformed("/%v", err)
		} else if size > 8000 {
			return malformed("/%s has %d characters", c.Name, size)
		}
	}
	s.commands = orEmpty(commands)
	s.review()
	return ok([]object{})
}

// check returns the characters that count toward a command's total.
func (d definition) check() (int, error) {
	if err := errors.Join(d.checkOwn(), checkChoices(d.Choices)); err != nil {
		return 0, fmt.Errorf("%s: %w", d.Name, err)
	}
	size := length(d.Name + d.Description)
	for _, c := range d.Choices {
		size += length(c.Name + c.Value)
	}
	for _, o := range d.Options {
		n, err := o.check()
		if err != nil {
			return 0, fmt.Errorf("%s %w", d.Name, err)
		}
		size += n
	}
	return size, nil
}

func (d definition) checkOwn() error {
	switch {
	case !commandName.MatchString(d.Name):
		return errors.New("not a name that Discord allows")
	case !within(d.Description, 1, 100):
		return errors.New("a description has 1 to 100 characters")
	case len(d.Options) > 25:
		return fmt.Errorf("%d options, over 25", len(d.Options))
	case d.Autocomplete && len(d.Choices) > 0:
		return errors.New("both choices and autocomplete")
	}
	for i, o := range d.Options {
		switch {
		case slices.IndexFunc(d.Options, func(other definition) bool { return other.Name == o.Name }) < i:
			return fmt.Errorf("two options named %s", o.Name)
		case o.Required && i > 0 && !d.Options[i-1].Required:
			return fmt.Errorf("the required option %s follows an optional one", o.Name)
		case d.Type == group && o.Type != subcommand, d.Type == subcommand && o.Type <= group, d.Type > group:
			return fmt.Errorf("%s cannot be nested here", o.Name)
		}
	}
	return nil
}

func checkChoices(choices []choice) error {
	if len(choices) > 25 || slices.ContainsFunc(choices, func(c choice) bool { return !within(c.Name, 1, 100) || !within(c.Value, 1, 100) }) {
		return errors.New("want at most 25 choices, of 1 to 100 characters")
	}
	return nil
}

func find(list []definition, keep func(definition) bool) (definition, bool) {
	if at := slices.IndexFunc(list, keep); at >= 0 {
		return list[at], true
	}
	return definition{}, false
}

func (d definition) option(name string) (definition, bool) {
	return find(d.Options, func(o definition) bool { return o.Name == name })
}

// An invocation is a command that a person has picked from Discord's menu.
type invocation struct {
	path     []definition // the command, any group, and the subcommand
	options  []object
	resolved resolved
}

// resolved holds the users, members and attachments that an interaction names.
type resolved map[string]object

func (r resolved) add(kind, id string, o object) {
	if r[kind] == nil {
		r[kind] = object{}
	}
	r[kind][id] = o
}

func (r resolved) attach(attachment object) string {
	id := attachment["id"].(string)
	r.add("attachments", id, attachment)
	return id
}

// pick finds a command in the menu. The one for staff is the one that asks for
// a permission, and the server has been set to show it to everyone.
func (s *Server) pick(c fakechat.Command) (*invocation, error) {
	top, _ := find(s.commands, func(d definition) bool { return (d.Permissions != "") == c.Admin })
	words := strings.Fields(c.Name)
	if _, hyphenated := top.option(strings.Join(words, "-")); hyphenated {
		words = []string{strings.Join(words, "-")}
	}
	v := &invocation{path: []definition{top}, resolved: resolved{}}
	for _, word := range words {
		next, _ := v.leaf().option(word)
		v.path = append(v.path, next)
	}
	if v.leaf().Type != subcommand {
		return nil, fmt.Errorf("Discord's menu has no command /%s %s", top.Name, c.Name)
	}
	return v, nil
}

func (v *invocation) leaf() definition { return v.path[len(v.path)-1] }

// fill types one argument, refusing what Discord's editor would.
func (s *Server) fill(v *invocation, arg fakechat.Arg) error {
	o, _ := v.leaf().option(arg.Name)
	value := strings.TrimSpace(strings.ReplaceAll(arg.Value, "\n", " ")) // an option is one line
	if arg.Mention {
		p := s.person(fakechat.Person(arg.Value))
		v.resolved.add("users", p.id, p.user())
		v.resolved.add("members", p.id, p.permitted())
		value = p.id
		if o.Type == stringOption {
			value = "<@" + p.id + ">"
		}
	}
	switch {
	case o.Type != stringOption && (o.Type != userOption || !arg.Mention):
		return fmt.Errorf("%s has no option %q that takes %q", v.leaf().Name, arg.Name, arg.Value)
	case length(value) > 6000:
		return fmt.Errorf("the option %q takes at most 6,000 characters", arg.Name)
	case len(o.Choices) > 0 && !slices.ContainsFunc(o.Choices, func(c choice) bool { return c.Value == value }):
		return fmt.Errorf("%q is not a choice for the option %q", value, arg.Name)
	}
	v.options = append(v.options, object{"name": o.Name, "type": o.Type, "value": value})
	return nil
}

// upload attaches a file, and reports whether the command takes one.
func (s *Server) upload(v *invocation, f fakechat.File) bool {
	o, found := find(v.leaf().Options, func(o definition) bool { return o.Type == attachmentOption })
	if found {
		v.options = append(v.options, object{"name": o.Name, "type": o.Type, "value": v.resolved.attach(s.store(f))})
	}
	return found
}

func (v *invocation) checkRequired() error {
	for _, o := range v.leaf().Options {
		if o.Required && !slices.ContainsFunc(v.options, func(given object) bool { return given["name"] == o.Name }) {
			return fmt.Errorf("the option %q is required", o.Name)
		}
	}
	return nil
}

func (v *invocation) data() object {
	options := orEmpty(v.options)
	for _, d := range slices.Backward(v.path[1:]) {
		options = []object{{"name": d.Name, "type": d.Type, "options": options}}
	}
	return object{"id": "1100000000000000004", "type": 1, "name": v.path[0].Name, "options": options, "resolved": v.resolved}
}
