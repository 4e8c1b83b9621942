package contest

import (
	"cmp"
	"context"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/coach"
)

func try(ctx context.Context, c *command.Call) error {
	var (
		id   challenge.ID
		name string // as a command names it
		open bool
	)
	err := c.View(ctx, func() error {
		found, board, err := candidates(c)
		if err != nil {
			return err
		}
		k := found[0]
		if id = cmp.Or(board, k.mainBoard()); id == standings.All {
			m := view.Say("Which challenge of *%s* do you want to try it on?", k.Title)
			for _, id := range few(k.Challenges) {
				m.Offer(challengeLabel(id), chat.Plain, c.Again(challengeArg, k.ref(id)))
			}
			return view.RefuseWith(m)
		}
		// Training worlds are the same in every contest, so only submit needs to ask which.
		if name, open = k.ref(id), k.admits(c.Request) == nil; len(found) > 1 {
			name, open = c.Ref().Part, true
		}
		return nil
	})
	if err != nil {
		return err
	}
	data, err := c.Read(ctx)
	if err != nil {
		return err
	}
	file, err := readProgram(data, []challenge.ID{id})
	typed := c.Upload().Text
	if mistake, ok := view.AsRefusal(err); ok && c.Filled == nil { // a form offers itself again
		if mend, fits := editor("try "+name, typed); fits {
			mistake.Offer(mendLabel, chat.Primary, mend)
		}
	}
	if err != nil {
		return err
	}
	report, err := coach.Try(id, file.Program)
	if err != nil {
		return err
	}
	m := reportMessage(report)
	editTone, submitTone := chat.Primary, chat.Plain
	if open && report.BeatsPar {
		editTone, submitTone = submitTone, editTone
	}
	if !strings.Contains(typed, "#") { // a rule to a line is easier to edit, but would lose comments
		typed = notation.Format(file.Program)
	}
	if edit, fits := editor("try "+name, typed); fits {
		m.Offer("Edit it", editTone, edit)
	}
	if open {
		m.Offer("Submit it", submitTone, credited(withProgram("submit "+name, file.Program), reported(challenge.Agent{}, file.Agent)))
	}
	return c.Reply(m.Button("Try another", "try "+name))
}

func reportMessage(r coach.Report) *view.Message {
	m := view.Say("%s", r.Verdict())
	if !r.Example.Passed {
		m.Line("*World %d.* %s", r.Example.Number, r.Example.Explanation)
	}
	for _, note := range r.Notes() {
		m.Line("%s", note)
	}
	var rows [][]string
	for _, share := range r.Work {
		rows = append(rows, []string{share.Part, phrase.Number(share.Work), phrase.Number(share.Par)})
	}
	film := r.Example.Animation()
	return m.Table([]string{"Work", "Yours>", "Par>"}, rows).Picture(film.Name, film.Data, film.Alt)
}
