package console

import (
	"context"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/internal/base/spell"
)

const sendLabel = "Send"

// An openForm is a form that someone is filling in.
type openForm struct {
	chat.Form
	values chat.Args
}

// answer shows what came back with the acknowledgement. A form stays open
// until it is accepted, as on Slack.
func (a *Adapter) answer(to chat.Action, answer chat.Answer) error {
	if p := answer.Problem; p != nil {
		return a.remark(p.Field + ": " + p.Text)
	}
	if _, sent := to.(chat.Submit); sent {
		delete(a.forms, a.speaker)
	}
	if answer.Form == nil {
		return nil
	}
	form := &openForm{Form: *answer.Form, values: chat.Args{}}
	a.forms[a.speaker] = form
	blocks := []chat.Block{text(chat.Heading, form.Title)}
	for _, f := range form.Fields {
		form.values[f.Name] = f.Value
		blocks = append(blocks, describe(f)...)
	}
	blocks = append(blocks, text(chat.Note, "Fill it in, then :press "+sendLabel+"."))
	return a.show(a.speaker, "", chat.Message{Blocks: blocks, Buttons: []chat.Button{{ID: form.ID, Label: sendLabel}}})
}

func describe(f chat.Field) []chat.Block {
	how := ":fill " + f.Name + " …"
	if f.Kind == chat.FieldFile {
		how = ":attach PATH"
	}
	var choices []string
	for _, c := range f.Choices {
		choices = append(choices, c.Value)
	}
	if len(choices) > 0 {
		how = ":fill " + f.Name + " " + strings.Join(choices, "|")
	}
	blocks := []chat.Block{text(chat.Item, "• "+f.Label+" ("+how+")")}
	if f.Hint != "" {
		blocks = append(blocks, text(chat.Note, "  "+f.Hint))
	}
	if f.Value != "" {
		blocks = append(blocks, text(chat.Quote, f.Value))
	}
	return blocks
}

func (a *Adapter) fill(_ context.Context, line string) error {
	form := a.forms[a.speaker]
	if form == nil {
		return a.remark(string(a.speaker) + " has no form open.")
	}
	name, value := cutWord(line)
	var names []string
	for _, f := range form.Fields {
		if f.Kind == chat.FieldFile {
			continue
		}
		if strings.EqualFold(f.Name, name) {
			form.values[f.Name] = strings.ReplaceAll(value, `\n`, "\n")
			return nil
		}
		names = append(names, f.Name)
	}
	if len(names) == 0 {
		return a.remark("This form takes only a file: use :attach PATH.")
	}
	return a.remark("The form has no field " + name + ". " + spell.Hint(name, names))
}
