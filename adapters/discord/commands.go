package discord

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bwmarrin/discordgo"

	"github.com/agon-chat/agon/adapters/internal/layout"
	"github.com/agon-chat/agon/bot/chat"
)

const (
	adminSuffix = "-admin"

	maxCommandSize = 8000 // characters in a slash command's names, descriptions and choices
	maxDescription = 100
	maxChoices     = 25
)

// A definition is a slash command, group, subcommand or option, as registered.
type definition struct {
	Type         discordgo.ApplicationCommandOptionType `json:"type,omitempty"`
	Name         string                                 `json:"name"`
	Description  string                                 `json:"description"`
	Required     bool                                   `json:"required,omitempty"`
	Autocomplete bool                                   `json:"autocomplete,omitempty"`
	Choices      []choice                               `json:"choices,omitempty"`
	Options      []*definition                          `json:"options,omitempty"`
	Permissions  permissions                            `json:"default_member_permissions,string,omitempty"`
}

type choice struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// commandNames maps what is typed after the slash to the bot's name for the command.
type commandNames map[string]string

// define turns the command table into the two slash commands.
func define(command string, specs []chat.CommandSpec) ([]*definition, commandNames) {
	everyone := &definition{Name: command, Description: "Dialogues and program contests"}
	staff := &definition{Name: command + adminSuffix, Description: "Run a course or a contest", Permissions: discordgo.PermissionManageServer}
	names := commandNames{}
	for _, spec := range specs {
		parent := everyone
		if spec.Admin {
			parent = staff
		}
		typed, name := parent.Name, spec.Name
		if group, word, grouped := strings.Cut(spec.Name, " "); grouped {
			// Discord cannot run a group by itself, so if the first word is also a command, join the
			// words with a hyphen.
			if slices.ContainsFunc(specs, func(s chat.CommandSpec) bool { return s.Admin == spec.Admin && s.Name == group }) {
				name = group + "-" + word
			} else {
				parent = parent.group(group)
				typed = typed + " " + group
				name = word
			}
		}
		parent.Options = append(parent.Options, subcommand(name, spec))
		names[typed+" "+name] = spec.Name
	}
	commands := slices.DeleteFunc([]*definition{everyone, staff}, func(d *definition) bool { return len(d.Options) == 0 })
	for _, c := range commands {
		c.fit()
	}
	return commands, names
}

func (d *definition) group(name string) *definition {
	if i := slices.IndexFunc(d.Options, func(o *definition) bool { return o.Name == name }); i >= 0 {
		return d.Options[i]
	}
	group := &definition{Type: discordgo.ApplicationCommandOptionSubCommandGroup, Name: name, Description: name}
	d.Options = append(d.Options, group)
	return group
}

func subcommand(name string, spec chat.CommandSpec) *definition {
	d := &definition{Type: discordgo.ApplicationCommandOptionSubCommand, Name: name, Description: layout.Clip(cmp.Or(spec.Help, name), maxDescription)}
	for _, o := range spec.Options {
		d.Options = append(d.Options, option(o))
	}
	return d
}

func option(o chat.Option) *definition {
	d := &definition{Type: discordgo.ApplicationCommandOptionString, Name: o.Name, Description: cmp.Or(o.Help, o.Name), Required: o.Required}
	switch {
	case o.Kind == chat.OptionUser:
		d.Type = discordgo.ApplicationCommandOptionUser
	case o.Kind == chat.OptionFile:
		d.Type = discordgo.ApplicationCommandOptionAttachment
	case len(o.Choices) > 0 && len(o.Choices) <= maxChoices:
		for _, c := range o.Choices {
			d.Choices = append(d.Choices, choice{c, c})
		}
	default:
		d.Autocomplete = o.Complete
	}
	return d
}

// fit shortens the longest descriptions of options until the command is within
// Discord's total.
func (d *definition) fit() {
	for limit := maxDescription; limit > 0; limit-- {
		size := 0
		d.walk(func(o *definition) {
			if o.Type > discordgo.ApplicationCommandOptionSubCommandGroup {
				o.Description = layout.Clip(o.Description, limit)
			}
			size += utf8.RuneCountInString(o.Name + o.Description)
			for _, c := range o.Choices {
				size += utf8.RuneCountInString(c.Name + c.Value)
			}
		})
		if size <= maxCommandSize {
			return
		}
	}
}

func (d *definition) walk(visit func(*definition)) {
	visit(d)
	for _, o := range d.Options {
		o.walk(visit)
	}
}
