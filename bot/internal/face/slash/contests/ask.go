package contests

import (
	"errors"
	"slices"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/notation"
)

type asker struct{ writer contest.Writer }

func (a asker) ask(c *command.Call) error {
	found, id, err := candidates(c)
	if err != nil {
		return err
	}
	takers := slices.DeleteFunc(slices.Clone(found), func(k contest.Info) bool { return k.Allowance == 0 })
	if len(takers) > 1 {
		return c.Reply(askWhich(c, challengeArg, takers, id))
	}
	k := append(takers, found...)[0]
	t, prompt := k.Target(id), c.Arg(contest.PromptField)
	if prompt == "" && k.Allowance > 0 && c.Filled == nil {
		form := promptEditor(k, t, "")
		return c.Ask(*form.Form, form)
	}
	_, err = a.writer.Ask(c.Participant(), contest.AskInput{Target: t, Prompt: prompt, ReplyTo: c.ReplyTo})
	if errors.Is(err, contest.ErrWhichChallenge) {
		m := view.Say("Which challenge of *%s* is the program for?", k.Title)
		for _, id := range few(k.Challenges) {
			m.Offer(challengeLabel(id), chat.Plain, c.Again(challengeArg, k.Target(id).String()))
		}
		return c.Reply(m) // not as a refusal, which a form would show without its buttons
	}
	if r, ok := refusal.As(err); ok && r.Field == contest.PromptField && c.Filled == nil {
		return view.Advise(err, nil, new(view.Message).Offer(mendLabel, chat.Primary, promptEditor(k, t, prompt)))
	}
	if err != nil {
		return view.Advise(err, nil, view.Next("Show", line("show", t)))
	}
	return c.Reply(view.Say("The model has your prompt. Its program follows here, which can take a few minutes when it is busy."))
}

// promptEditor opens a prompt in a form, and asks with what comes back.
func promptEditor(k contest.Info, t contest.Target, prompt string) view.Action {
	runes := []rune(prompt)
	return view.Action{Line: line("ask", t), Args: chat.Args{}, Form: &chat.Form{Title: "Ask the model", Fields: []chat.Field{{
		Name: contest.PromptField, Label: "What should the courier do?", Kind: chat.FieldParagraph, Required: true,
		Hint:  phrase.New("In your own words, in at most %s characters.", phrase.Number(k.LongestPrompt())).String(),
		Value: string(runes[:min(len(runes), chat.MaxFieldLength)]),
	}}}}
}

func tellDraft(s *course.Scope, n contest.DraftNotice) {
	t := n.Target(n.Challenge)
	m := view.Say("%s", n.Reason)
	if n.Program != nil {
		text := notation.FormatPrograms(n.Program)
		m = view.Say("The model wrote this for `%s`:", t).Listing(text).Append(reportMessage(n.Report, n.Film, false))
		m.Offer("Submit it", chat.Primary, withProgram(line("submit", t), n.Program))
		edit, fits := editor(line("try", t), text)
		if n.EntryBy == contest.ByPrompt {
			m.Note("Only the model's own program can be entered. You can edit it to try ideas, and then put them in a new prompt.")
		}
		if fits {
			m.Offer("Edit it", chat.Plain, edit)
		}
	}
	m.Line("That took %s tokens, and you have %s left. It used no entry.", phrase.Number(n.Tokens), phrase.Number(n.TokensLeft))
	m.Offer("Change the prompt", chat.Plain, promptEditor(n.Info, t, n.Prompt))
	send.To(s, n.ReplyTo, outbox.Letter{Message: m})
}
