package contests

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/coach"
	"github.com/agon-chat/agon/internal/app/picture"
)

func try(ctx context.Context, c *command.Call) error {
	var (
		trial contest.Trial
		name  string // the challenge, as a command names it
	)
	err := c.View(ctx, func() error {
		found, id, err := candidates(c)
		if err != nil {
			return err
		}
		k := found[0]
		trial, err = contest.Try(c.Participant(), k.Target(id))
		if errors.Is(err, contest.ErrWhichChallenge) {
			m := view.Say("Which challenge of *%s* do you want to try it on?", k.Title)
			for _, id := range few(k.Challenges) {
				m.Offer(challengeLabel(id), chat.Plain, c.Again(challengeArg, k.Target(id).String()))
			}
			return view.Reword(err, m)
		}
		name = k.Target(trial.Challenge).String()
		if len(found) > 1 { // training worlds are the same in every contest, so only submit needs to ask which
			name = c.Ref().Part
			trial.Open = true
		} else if trial.EntryBy == contest.ByPrompt { // only the model's own answer offers to submit
			trial.Open = false
		}
		return err
	})
	if err != nil {
		return err
	}
	world, err := c.Int(caseArg, 1, coach.Cases)
	if err != nil {
		return err
	}
	data, err := c.Read(ctx)
	if err != nil {
		return err
	}
	typed := c.Upload().Text
	tried, err := trial.Run(data, world)
	if mistake, ok := withExcerpt(err); ok {
		if mend, fits := editor("try "+name, typed); fits && c.Filled == nil { // a form offers itself again
			mistake.Offer(mendLabel, chat.Primary, mend)
		}
		return mistake
	}
	if err != nil {
		return err
	}
	m := reportMessage(tried.Report, tried.Example.Animation(), world > 0)
	if world > 0 {
		m.File(fmt.Sprintf("world-%d-trace.txt", world), []byte(tried.Example.Trace()))
	}
	editTone, submitTone := chat.Primary, chat.Plain
	if trial.Open && tried.BeatsPar {
		editTone, submitTone = submitTone, editTone
	}
	if !strings.Contains(typed, "#") { // a rule to a line is easier to edit, but would lose comments
		typed = notation.FormatPrograms(tried.Program)
	}
	if edit, fits := editor("try "+name, typed); fits {
		m.Offer("Edit it", editTone, edit)
	}
	if trial.Open {
		m.Offer("Submit it", submitTone, withAgent(withProgram("submit "+name, tried.Program), tried.Agent))
	}
	if i := slices.IndexFunc(tried.Failed, func(n int) bool { return n > tried.Example.Number }); i >= 0 {
		next := withProgram("try "+name, tried.Program)
		next.Args[caseArg] = strconv.Itoa(tried.Failed[i])
		m.Offer("Next failure", chat.Plain, next)
	}
	return c.Reply(m.Button("Try another", "try "+name))
}

// reportMessage words a report. An example that passed is explained only if it was asked for.
func reportMessage(r coach.Report, film picture.Picture, asked bool) *view.Message {
	m := view.Say("%s", r.Verdict())
	if asked || !r.Example.Passed {
		m.Line("*World %d.* %s", r.Example.Number, r.Example.Explanation)
	}
	for _, note := range r.Notes() {
		m.Line("%s", note)
	}
	var rows [][]string
	for _, share := range r.Work {
		rows = append(rows, []string{share.Part, phrase.Number(share.Work), phrase.Number(share.Par)})
	}
	return m.Table([]string{"Work", "Yours>", "Par>"}, rows).Picture(film.Name, film.Data, film.Alt)
}

// withExcerpt is view.AsRefusal, but also shows the place of a mistake in a program.
func withExcerpt(err error) (*view.Refusal, bool) {
	r, refused := view.AsRefusal(err)
	if mistake, ok := errors.AsType[*notation.Error](err); ok && refused {
		r.Listing(mistake.Excerpt)
	}
	return r, refused
}

// Buttons carry programs, since on a phone it is hard to copy one out of a message.
const (
	mendLabel = "Edit and send again"
	// The conditions come first, and fit a platform that shows only one sentence.
	vocabulary = "Conditions: carrying, at_source, at_beacon, blocked left, heading east, m0 = 1. " +
		`Actions: move left, turn left, pickup, drop, wait. A rule may end with ", remember m0 = 1".`
)

// withProgram gives a command a program which the bot already has.
func withProgram(line string, p challenge.Programs) view.Action {
	return view.Action{Line: line, Args: chat.Args{programArg: notation.FormatPrograms(p)}}
}

// editor opens a program's text in a form, and gives the command what comes
// back. It reports whether the text fits in the form.
func editor(line, text string) (edit view.Action, fits bool) {
	form := &chat.Form{Title: "Edit the program", Fields: []chat.Field{{
		Name: programArg, Label: "Rules, tried from the top", Hint: vocabulary,
		Kind: chat.FieldParagraph, Required: true, Value: text,
	}}}
	fits = text != "" && utf8.RuneCountInString(text) <= chat.MaxFieldLength
	return view.Action{Line: line, Args: chat.Args{}, Form: form}, fits
}

// withAgent adds to a submit command what the entrant has said of their agent, if anything.
func withAgent(submit view.Action, agent *challenge.Agent) view.Action {
	if agent == nil {
		return submit
	}
	if agent.Name != "" {
		submit.Args["agent"] = agent.Name
	}
	if agent.Tokens != nil {
		submit.Args["tokens"] = strconv.FormatUint(*agent.Tokens, 10)
	}
	return submit
}
