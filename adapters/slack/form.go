package slack

import (
	"cmp"
	"slices"

	slackapi "github.com/slack-go/slack"

	"github.com/agon-chat/agon/adapters/internal/layout"
	"github.com/agon-chat/agon/bot/chat"
)

// Slack's limits on forms. Lengths are in characters.
const (
	titleLength    = 24
	labelLength    = 75
	helpTextLength = 2000
	maxChoices     = 100
	fieldElement   = "value" // the action id of each field's one element
)

func modal(f chat.Form) slackapi.ModalViewRequest {
	view := slackapi.ModalViewRequest{
		Type:       slackapi.VTModal,
		CallbackID: string(f.ID),
		Title:      plainText(f.Title, titleLength),
		Submit:     plainText("Send", titleLength),
		Close:      plainText("Cancel", titleLength),
	}
	for _, field := range f.Fields {
		input := slackapi.NewInputBlock(field.Name, plainText(field.Label, labelLength), nil, element(field))
		input.Optional = !field.Required
		if field.Hint != "" {
			input.Hint = plainText(field.Hint, helpTextLength)
		}
		view.Blocks.BlockSet = append(view.Blocks.BlockSet, input)
	}
	return view
}

func element(f chat.Field) slackapi.BlockElement {
	switch f.Kind {
	case chat.FieldFile:
		return slackapi.NewFileInputBlockElement(fieldElement).WithMaxFiles(1)
	case chat.FieldChoice:
		menu := slackapi.NewOptionsSelectBlockElement(slackapi.OptTypeStatic, nil, fieldElement)
		for _, c := range f.Choices[:min(len(f.Choices), maxChoices)] {
			option := slackapi.NewOptionBlockObject(c.Value, plainText(cmp.Or(c.Label, c.Value), labelLength), nil)
			menu.Options = append(menu.Options, option)
			if c.Value == f.Value {
				menu.InitialOption = option
			}
		}
		return menu
	}
	box := slackapi.NewPlainTextInputBlockElement(nil, fieldElement)
	box.Multiline = f.Kind == chat.FieldParagraph
	box.InitialValue = f.Value
	box.MaxLength = chat.MaxFieldLength
	return box
}

// A filledForm is a modal as it was submitted.
type filledForm struct {
	ID     string        `json:"id"`
	Form   chat.ActionID `json:"callback_id"`
	Origin chat.Token    `json:"private_metadata"`
	Blocks []formBlock   `json:"blocks"`
	State  struct {
		Values map[string]map[string]struct {
			Text   string                 `json:"value"`
			Choice struct{ Value string } `json:"selected_option"`
			Files  []slackapi.File        `json:"files"`
		} `json:"values"`
	} `json:"state"`
}

type formBlock struct {
	Field string `json:"block_id"`
}

func (f filledForm) submit() chat.Submit {
	s := chat.Submit{Form: f.Form, Values: chat.Args{}}
	for name, elements := range f.State.Values {
		e := elements[fieldElement]
		if value := cmp.Or(e.Text, e.Choice.Value); value != "" {
			s.Values[name] = value
		}
		s.Files = append(s.Files, incoming(e.Files)...)
	}
	return s
}

// refusal returns a response that shows text under a field. If the form lacks that field it uses the
// first field, since Slack would show nothing.
func (f filledForm) refusal(field, text string) *response {
	if len(f.Blocks) > 0 && !slices.Contains(f.Blocks, formBlock{field}) {
		field = f.Blocks[0].Field
	}
	return &response{Action: "errors", Errors: map[string]string{field: layout.Clip(text, helpTextLength)}}
}
