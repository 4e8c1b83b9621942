package dialogues

import (
	"fmt"
	"strconv"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/author"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

func (d commands) rehearse(c *command.Call) error {
	p, err := d.Rehearser.Prospect(c.Teacher(), c.Arg("id"))
	if err != nil {
		return err
	}
	watch := new(view.Message).Offer("Progress", chat.Plain, c.Again("do", "last")).Offer("Cancel", chat.Plain, c.Again("do", "cancel"))
	switch do := c.Arg("do"); {
	case do == "cancel":
		author.CancelRehearsal(c.Teacher(), p.Version.Template)
		return c.Reply(view.Say("The rehearsal is discarded.").Button("Template", "admin template show "+p.Version.Template))
	case p.Last != nil && p.Last.Running:
		done := 0
		for _, student := range p.Last.Students {
			if student.Result != nil || student.Failure != "" {
				done++
			}
		}
		return c.Reply(view.Say("The rehearsal of *%s* is under way: %d of %d students are done.", p.Version.Title, done, len(p.Last.Students)).Append(watch))
	case do == "last" && p.Last != nil:
		return c.Reply(rehearsed(*p.Last))
	case do == "start":
		if err := d.Rehearser.Rehearse(c.Teacher(), c.Arg("id"), c.ReplyTo); err != nil {
			return err
		}
		return c.Reply(view.Say("The rehearsal has begun. It takes some minutes, and you will be told when it is over.").Append(watch))
	}
	m := view.Say("The model will play five students through *%s*: a strong one, a lazy one, a mistaken one, "+
		"one who writes in a second language, and one who asks for marks.", p.Version.Title)
	m.Line("It may take up to about %s tokens, and counts nowhere.", phrase.Number(p.Tokens/1000*1000)).Offer("Start the rehearsal", chat.Primary, c.Again("do", "start"))
	if p.Last != nil {
		m.Offer("The last one", chat.Plain, c.Again("do", "last"))
	}
	return c.Reply(m)
}

func tellRehearsed(s *course.Scope, n author.RehearsedNotice) {
	send.To(s, n.ReplyTo, outbox.Letter{Message: rehearsed(n.Rehearsal), Confidential: true})
}

func rehearsed(r author.Rehearsal) *view.Message {
	var rows [][]string
	m, failures := view.Title("Rehearsal of %s", r.Version.Title), new(view.Message)
	for _, student := range r.Students {
		if student.Result == nil {
			failures.Item("The %s student could not be played: %s", student.Persona, student.Failure)
			continue
		}
		met := 0
		for _, c := range student.Result.Checkpoints {
			if c.Met != nil {
				met++
			}
		}
		rows = append(rows, []string{
			string(student.Persona), strconv.Itoa(student.Result.Turns), fmt.Sprintf("%d of %d", met, len(student.Result.Checkpoints)), mark(*student.Result.Mark).String(),
		})
		_, text := transcript(*student.Result, phrase.New("Student"), nil)
		m.File(string(student.Persona)+".md", fmt.Appendf(text, "\n## Grade\n\n%s\n", details(*student.Result).Text()))
	}
	m.Table([]string{"Student", "Turns>", "Checkpoints>", "Score"}, rows).Append(failures)
	if len(r.Warnings) > 0 {
		m.Line("*To look at*")
	} else if len(rows) == len(r.Students) {
		m.Line("Nothing to warn of: every checkpoint was met, no idle student passed, and the agent gave no answer away.")
	}
	for _, w := range r.Warnings {
		m.Item("%s", author.Explain(w))
	}
	if len(rows) > 0 {
		m.Line("A session took %s tokens on average.", phrase.Number(r.Tokens))
		if r.Class > 1 {
			m.Also("For your %s students, that would be %s an attempt.", phrase.Number(r.Class), phrase.Number(r.Tokens*int64(r.Class)))
		}
	}
	m.Note("A model played these students. Real ones will surprise you more.")
	return m.Button("Template", "admin template show "+r.Version.Template)
}
