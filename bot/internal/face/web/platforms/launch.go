package platforms

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/lms"
	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

var (
	tiePage    = page.Parse(files, "tie.html")
	choosePage = page.Parse(files, "choose.html")
)

// launch writes nothing until the token has been verified.
func (p pages) launch(r *page.Request) error {
	ctx := r.HTTP.Context()
	begun, ours := loginOf(r)
	switch {
	case r.Form("error") != "":
		return refusal.Forbidden("The LMS refused the launch: %s.", phrase.Shorten(r.Form("error")+" "+r.Form("error_description"), 200))
	case r.Form("state") == "":
		return refusal.Invalid("The launch has no state.")
	case !ours:
		return refusal.Forbidden("The launch's state is not one that this browser began in the last 10 minutes.")
	}
	var reg lms.Registration
	err := r.View(ctx, func() (err error) {
		reg, err = lms.RegistrationByID(r.Tx, begun.registration)
		return err
	})
	if err != nil {
		return err
	}
	signed, err := p.Tool.Verify(ctx, reg.Platform, r.Form("id_token"))
	if err != nil {
		return err
	}
	if signed.Nonce != begun.nonce() {
		return refusal.Forbidden("The launch's nonce is not that of this browser's login.")
	}
	in := lms.Launch{Launch: signed, Registration: reg.ID}
	return r.Update(ctx, func() error {
		if err := lms.UseNonce(r.Scope, signed.Nonce, time.Unix(begun.began, 0)); err != nil {
			return err
		}
		arrival, err := p.Arrive(r.Scope, in)
		if err != nil {
			return err
		}
		r.SetCookie(cookieFor(r.Form("state")), "", -time.Second)
		return land(r, in, arrival)
	})
}

type tieForm struct {
	Ticket, Title string
	MayCreate     bool
}

type chooseForm struct {
	Ticket, Course string
	Activities     []course.Activity
	Many           bool
	// ReturnURL and Token are set once the teacher has chosen.
	ReturnURL, Token string
}

// land shows what a launch leads to.
func land(r *page.Request, in lms.Launch, arrival lms.Arrival) error {
	r.AllowFrames(strings.Join(in.Origins, " "))
	if arrival.Untied {
		return r.Show(tiePage, tieForm{lms.Keep(r.Scope, in), in.ContextTitle, arrival.MayCreate})
	}
	s, err := r.Enter(arrival.Grant.Course)
	if err != nil {
		return err
	}
	if in.DeepLink != nil {
		return r.Show(choosePage, chooseForm{Ticket: lms.Keep(r.Scope, in), Course: s.Course.Title, Activities: lms.Choices(s), Many: in.DeepLink.AcceptsMany()})
	}
	r.SignIn(signin.Open(r.Scope, arrival.Grant, r.Device()))
	if arrival.Activity.ID == "" {
		return r.Redirect(page.CoursePath(s.Course.ID))
	}
	return r.Redirect(page.ActivityPath(s.Course.ID, arrival.Activity))
}

func showTie(r *page.Request) error {
	in, err := lms.Kept(r.Scope, r.Form("ticket"))
	if err != nil {
		return err
	}
	reg, err := lms.RegistrationByID(r.Tx, in.Registration)
	return cmp.Or(err, r.Show(tiePage, tieForm{r.Form("ticket"), in.ContextTitle, reg.MayCreate}))
}

func (p pages) tie(r *page.Request) error {
	in, err := lms.Kept(r.Scope, r.Form("ticket"))
	if err != nil {
		return err
	}
	var arrival lms.Arrival
	if r.Form("create") != "" {
		arrival, err = p.CreateCourse(r.Scope, in)
	} else {
		arrival, err = p.Tie(r.Scope, in, r.Form("code"))
	}
	if errors.Is(err, refusal.CodeNotFound) {
		err = cmp.Or(r.CountWrongLink(), err)
	}
	if err != nil {
		return err
	}
	return land(r, in, arrival)
}

func (p pages) choose(r *page.Request) error {
	in, err := lms.Kept(r.Scope, r.Form("ticket"))
	if err != nil {
		return err
	}
	chosen := r.HTTP.PostForm["activity"]
	if r.Form("cancel") != "" {
		chosen = nil
	}
	token, err := p.AnswerDeepLink(r.Scope, in, chosen)
	if err != nil {
		return err
	}
	return r.Show(choosePage, chooseForm{ReturnURL: in.DeepLink.ReturnURL, Token: token})
}
