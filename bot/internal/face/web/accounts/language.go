package accounts

import (
	coreaccount "github.com/agon-chat/agon/bot/internal/core/account"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/internal/base/language"
)

func languageChoices() []page.Choice {
	choices := []page.Choice{{Label: phrase.New("The course's")}}
	for _, l := range language.Choices() {
		choices = append(choices, page.Choice{Value: l.Tag(), Label: phrase.New("%s", l)})
	}
	return choices
}

func setLanguage(r *page.Request) error {
	if err := coreaccount.SetLanguage(r.Scope, r.Session.Caller(r.Scope), r.Form("language")); err != nil {
		return err
	}
	if id := r.Number("course"); id != 0 {
		return r.Redirect(page.CoursePath(int64(id)))
	}
	return r.Redirect("/account")
}
