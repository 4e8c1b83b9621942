package accounts

import (
	"cmp"
	"errors"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
)

var loginPage = page.Parse(files, "login.html")

// showLink says whose a link is. Only its button signs in.
func showLink(r *page.Request) error {
	link, err := peek(r)
	if err != nil {
		return err
	}
	return r.Show(loginPage, link)
}

func peek(r *page.Request) (signin.Link, error) {
	link, err := signin.Peek(r.Scope, r.HTTP.PathValue("token"))
	if errors.Is(err, signin.ErrNoLink) {
		err = cmp.Or(r.CountWrongLink(), err)
	}
	return link, err
}

// signIn looks at the link before it writes, so that wrong links never keep the store's writer busy.
func signIn(r *page.Request) error {
	ctx := r.HTTP.Context()
	err := r.View(ctx, func() error {
		_, err := peek(r)
		return err
	})
	if err != nil {
		return err
	}
	return r.Update(ctx, func() error {
		token, to, err := signin.Redeem(r.Scope, r.HTTP.PathValue("token"), r.Device())
		if err != nil {
			return err
		}
		r.Session.End(r.Scope, r.Session.ID) // the browser holds one session
		r.SignIn(token)
		session, _ := signin.Find(r.Scope, token)
		return r.Redirect(landingPath(r.Scope, session, to))
	})
}

// landingPath returns the nearest page to a landing that the session may open.
func landingPath(s *course.Scope, session signin.Session, to signin.Landing) string {
	for _, pass := range session.Passes(s) {
		by := pass.Participant()
		if by.Course.ID != to.Course {
			continue
		}
		if a, err := by.FindActivity(to.Activity, ""); err == nil {
			return page.ActivityPath(to.Course, a)
		}
		return page.CoursePath(to.Course)
	}
	return "/"
}

func signOut(r *page.Request) error {
	r.Session.End(r.Scope, r.Session.ID)
	r.SignOut()
	return r.Redirect("/login")
}

var signedOutPage = page.Parse(files, "ways.html")

func showWays(r *page.Request) error { return r.Show(signedOutPage, nil) }
