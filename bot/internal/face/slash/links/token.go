package links

import (
	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

func token(c *command.Call) error {
	if c.Arg("action") == "end" {
		return endTokens(c)
	}
	end := view.Next("End all my tokens", "account token end")
	made, err := signin.ChatToken(c.Participant())
	if err != nil {
		return view.Advise(err, signin.ErrManyTokens, end)
	}
	m := view.Say("Here is your token for *%s*. It is shown only this once:", c.Course.Title).Line("`%s`", made.Text)
	m.Line("In a terminal, run `agon login %s` and paste it.", c.SiteURL())
	m.Note("It works until %s. Give it to nobody else: it acts as you in this course.", c.Date(made.Expires))
	send.To(c.Scope, c.ReplyTo, outbox.Letter{Message: m.Append(end), Confidential: true})
	return c.ReplyLater()
}

func endTokens(c *command.Call) error {
	for _, t := range signin.Tokens(c.Visitor()) {
		signin.EndToken(c.Visitor(), t.ID)
	}
	return c.Reply(view.Say("You now have no token for *%s*.", c.Course.Title).Button("A new token", "account token"))
}
