package platforms

import (
	"cmp"
	"encoding/json"

	"github.com/agon-chat/agon/bot/internal/core/lms"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/lti"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

var registerPage = page.Parse(files, "register.html")

func publishKeys(r *page.Request) error {
	var keys lti.Keys
	read := func() error {
		keys = lms.Keys(r.Tx)
		return nil
	}
	err := r.View(r.HTTP.Context(), read)
	if err == nil && len(keys) == 0 {
		err = r.Update(r.HTTP.Context(), func() error { return cmp.Or(lms.EnsureKey(r.Scope), read()) })
	}
	if err != nil {
		return err
	}
	data, err := json.Marshal(keys.Public(r.Now))
	return cmp.Or(err, r.Send("application/json", data))
}

type invitation struct {
	Course, LMS, Action string
	Done                bool
}

// showInvitation only asks. The invitation is used up by the form's POST.
func showInvitation(r *page.Request) error {
	title, err := lms.CheckInvitation(r.Scope, r.Form("invitation"))
	if err != nil {
		return err
	}
	return r.Show(registerPage, invitation{Course: title, LMS: lti.Origin(r.Form("openid_configuration")), Action: r.HTTP.URL.RequestURI()})
}

func (p pages) register(r *page.Request) error {
	ctx := r.HTTP.Context()
	if err := r.View(ctx, func() error { return showInvitation(r) }); err != nil {
		return err
	}
	made, err := p.Tool.Register(ctx, r.Form("openid_configuration"), r.Form("registration_token"))
	if err != nil {
		return refusal.Invalid("The LMS did not register Agon: %s. The invitation still works.", err)
	}
	return r.Update(ctx, func() error {
		return cmp.Or(lms.AcceptInvitation(r.Scope, r.Form("invitation"), made), r.Show(registerPage, invitation{Done: true}))
	})
}
