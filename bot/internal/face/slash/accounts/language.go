package accounts

import (
	"github.com/agon-chat/agon/bot/internal/core/account"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/language"
)

func chooseLanguage(c *command.Call) error {
	typed := c.Arg("language")
	if typed == "" {
		m := view.Say("Which language should the bot write to you in?")
		for _, l := range language.Choices() {
			m.Button(l.String(), "account language "+l.Tag())
		}
		return c.Reply(m.Button("The course's", "account language none"))
	}
	if setting.Unset(typed) {
		typed = ""
	}
	caller := c.Visitor().Caller
	if err := account.SetLanguage(c.Scope, caller, typed); err != nil {
		return view.Advise(err, nil, view.Next("Languages", "account language"))
	}
	return c.Reply(view.Say("Your language is now %s.", c.LanguageOf(caller)).Button("What is open", "list"))
}
