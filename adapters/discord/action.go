package discord

import (
	"maps"
	"slices"

	"github.com/bwmarrin/discordgo"

	"github.com/agon-chat/agon/bot/chat"
)

// action returns what an interaction asks for, or nil if it is of a kind that
// the bot never offers.
func (r *run) action(i interaction) chat.Action {
	switch i.Type {
	case discordgo.InteractionApplicationCommand:
		admin, name, options := r.invoked(i)
		return command(admin, name, options, i.Data.Resolved)
	case discordgo.InteractionApplicationCommandAutocomplete:
		admin, name, options := r.invoked(i)
		if at := slices.IndexFunc(options, func(o givenOption) bool { return o.Focused }); at >= 0 {
			return chat.Complete{Admin: admin, Command: name, Option: options[at].Name, Typed: options[at].Value}
		}
	case discordgo.InteractionMessageComponent:
		return chat.Press{Button: i.Data.CustomID}
	case discordgo.InteractionModalSubmit:
		return submission(i)
	}
	return nil
}

// invoked returns the command that an interaction names, through any group and subcommand, and its
// options.
func (r *run) invoked(i interaction) (admin bool, name string, options []givenOption) {
	options = i.Data.Options
	for len(options) == 1 && options[0].Type <= discordgo.ApplicationCommandOptionSubCommandGroup {
		name += " " + options[0].Name
		options = options[0].Options
	}
	known, ok := r.names[i.Data.Name+name]
	if !ok && name != "" { // the person's app may still list an earlier release's commands
		known = name[1:]
	}
	return i.Data.Name == r.command+adminSuffix, known, options
}

func command(admin bool, name string, options []givenOption, known resolved) chat.Command {
	c := chat.Command{Admin: admin, Name: name, Args: chat.Args{}}
	for _, o := range options {
		switch o.Type {
		case discordgo.ApplicationCommandOptionUser:
			c.Args[o.Name] = "@" + o.Value
		case discordgo.ApplicationCommandOptionAttachment:
			c.Files = append(c.Files, known.Attachments[o.Value].file())
		default:
			c.Args[o.Name] = plain(o.Value)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(known.Users)) {
		c.Mentions = append(c.Mentions, known.Users[id].person(known.Members[id]))
	}
	return c
}

func submission(i interaction) chat.Submit {
	s := chat.Submit{Form: i.Data.CustomID, Values: chat.Args{}}
	for _, label := range i.Data.Components {
		switch field := label.Component; {
		case field.Type == fileUploadComponent:
			for _, id := range field.Values {
				s.Files = append(s.Files, i.Data.Resolved.Attachments[id].file())
			}
		case len(field.Values) > 0:
			s.Values[field.CustomID] = field.Values[0]
		default:
			s.Values[field.CustomID] = field.Value
		}
	}
	return s
}
