package accounts

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

// passFor returns the caller's pass in the course that the form names.
func passFor(r *page.Request) (course.Pass, error) {
	for _, pass := range r.Session.Passes(r.Scope) {
		if pass.Visitor().Course.ID == int64(r.Number("course")) {
			return pass, nil
		}
	}
	return course.Pass{}, course.NoSuchPage()
}

func makeToken(r *page.Request) error {
	pass, err := passFor(r)
	if err != nil {
		return err
	}
	if first := r.Once(); !first {
		return r.Warn("/account", phrase.New("A token is shown only once. If you did not copy it, end it and make another."))
	}
	made, err := r.Session.NewToken(pass.Participant())
	if err != nil {
		return err
	}
	a := accountOf(r)
	a.NewToken = made
	return r.Show(accountPage, a)
}

func endToken(r *page.Request) error {
	pass, err := passFor(r)
	if err != nil {
		return err
	}
	signin.EndToken(pass.Visitor(), r.Form("token"))
	return r.Done("/account", phrase.New("That token no longer works."))
}
