package discord

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/bwmarrin/discordgo"

	"github.com/agon-chat/agon/adapters/internal/layout"
	"github.com/agon-chat/agon/bot/chat"
)

const maxFormLabel = 45

type form struct {
	CustomID   chat.ActionID `json:"custom_id"`
	Title      string        `json:"title"`
	Components []labelled    `json:"components"`
}

type labelled struct {
	Type        discordgo.ComponentType `json:"type"`
	Label       string                  `json:"label"`
	Description string                  `json:"description,omitempty"`
	Component   input                   `json:"component"`
}

type input struct {
	Type      discordgo.ComponentType  `json:"type"`
	CustomID  string                   `json:"custom_id"`
	Required  bool                     `json:"required"` // always sent, since Discord's default is true
	Style     discordgo.TextInputStyle `json:"style,omitempty"`
	Value     string                   `json:"value,omitempty"`
	MaxLength int                      `json:"max_length,omitempty"`
	Options   []menuItem               `json:"options,omitempty"`
}

type menuItem struct {
	Label   string `json:"label"`
	Value   string `json:"value"`
	Default bool   `json:"default,omitempty"`
}

func modal(f chat.Form) callback {
	data := form{CustomID: f.ID, Title: layout.Clip(f.Title, maxFormLabel)}
	for _, field := range f.Fields {
		data.Components = append(data.Components, labelled{
			Type:        labelComponent,
			Label:       layout.Clip(field.Label, maxFormLabel),
			Description: shortHint(field.Hint),
			Component:   inputFor(field),
		})
	}
	return callback{discordgo.InteractionResponseModal, data}
}

// shortHint shortens a field's hint to fit under its label, in whole sentences if it can.
func shortHint(hint string) string {
	short := layout.Clip(hint, maxDescription)
	if end := strings.LastIndex(short, ". "); short != hint && end > 0 {
		return short[:end+1]
	}
	return short
}

func inputFor(f chat.Field) input {
	in := input{CustomID: f.Name, Required: f.Required}
	switch f.Kind {
	case chat.FieldFile:
		in.Type = fileUploadComponent
	case chat.FieldChoice:
		in.Type = discordgo.SelectMenuComponent
		for _, c := range offered(f.Choices) {
			in.Options = append(in.Options, menuItem{c.Name, c.Value, c.Value == f.Value})
		}
	default:
		// Use the length limit that all platforms share, so that a refused form can always be shown
		// again.
		in.Type = discordgo.TextInputComponent
		in.Style = discordgo.TextInputShort
		in.MaxLength = chat.MaxFieldLength
		in.Value = layout.Clip(f.Value, chat.MaxFieldLength)
		if f.Kind == chat.FieldParagraph {
			in.Style = discordgo.TextInputParagraph
		}
	}
	return in
}

func suggestions(choices []chat.Choice) callback {
	return callback{discordgo.InteractionApplicationCommandAutocompleteResult, map[string][]choice{"choices": offered(choices)}}
}

// offered returns the choices that Discord can show. It leaves out a value that is too long, since
// shortening would change it.
func offered(choices []chat.Choice) []choice {
	list := []choice{}
	for _, c := range choices {
		if len(list) < maxChoices && c.Value != "" && utf8.RuneCountInString(c.Value) <= maxDescription {
			list = append(list, choice{layout.Clip(cmp.Or(c.Label, c.Value), maxDescription), c.Value})
		}
	}
	return list
}
