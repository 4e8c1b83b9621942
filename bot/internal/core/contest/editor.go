package contest

import (
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/notation"
)

// This file has the buttons that carry a program, since on a phone it is hard
// to copy one out of a message.

const (
	programArg = "program"
	mendLabel  = "Edit and send again"
	// The conditions come first, and fit a platform that shows only one sentence.
	vocabulary = "Conditions: carrying, at_source, at_beacon, blocked left, heading east, m0 = 1. " +
		`Actions: move left, turn left, pickup, drop, wait. A rule may end with ", remember m0 = 1".`
)

// withProgram gives a command a program which the bot already has.
func withProgram(line string, p habitat.Program) view.Action {
	return view.Action{Line: line, Args: chat.Args{programArg: notation.Format(p)}}
}

// editor opens a program's text in a form, and gives the command what comes
// back. It reports whether the text fits there.
func editor(line, text string) (view.Action, bool) {
	form := &chat.Form{Title: "Edit the program", Fields: []chat.Field{
		{Name: programArg, Label: "Rules, tried from the top", Hint: vocabulary, Kind: chat.FieldParagraph, Required: true, Value: text},
	}}
	return view.Action{Line: line, Args: chat.Args{}, Form: form}, text != "" && utf8.RuneCountInString(text) <= chat.MaxFieldLength
}

// credited adds to a submit what the entrant has said of their agent.
func credited(submit view.Action, agent *challenge.Agent) view.Action {
	if agent != nil {
		submit.Args["agent"], submit.Args["tokens"] = agent.Name, tokensCell(agent)
	}
	return submit
}
