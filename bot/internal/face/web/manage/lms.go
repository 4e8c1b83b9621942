package manage

import (
	"cmp"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/lms"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/lti"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

var lmsPage = parse("lms.html")

type lmsSettings struct {
	Ties       []lms.Status
	Invitation lms.Invitation // if one has just been made
	// Login, Launch and Keys are the addresses for a registration by hand.
	Login, Launch, Keys string
}

func (p pages) lmsSettingsOf(r *page.Request) lmsSettings {
	site := p.LMS.Tool.URL
	return lmsSettings{Ties: lms.Statuses(r.Teacher()), Login: site + lti.LoginPath, Launch: site + lti.LaunchPath, Keys: site + lti.KeysPath}
}

func (p pages) showLMS(r *page.Request) error {
	r.Live(r.Path("manage", "lms"))
	return r.Show(lmsPage, p.lmsSettingsOf(r))
}

func (p pages) inviteLMS(r *page.Request) (err error) {
	data := p.lmsSettingsOf(r)
	data.Invitation, err = lms.Invite(r.Teacher())
	return cmp.Or(err, r.Show(lmsPage, data))
}

func registerByHand(r *page.Request) error {
	typed := func(name string) string { return strings.TrimSpace(r.Form(name)) }
	platform := lti.Platform{
		Issuer: typed("issuer"), ClientID: typed("client_id"),
		AuthURL: typed("auth_url"), TokenURL: typed("token_url"), KeysURL: typed("keys_url"), TokenAudience: typed("token_audience"),
	}
	if err := lms.Register(r.Teacher(), platform, typed("deployment")); err != nil {
		return err
	}
	return r.Done(r.Path("manage", "lms"), phrase.New("Registered. Now get a code, and open Agon from your course in the LMS."))
}

func refreshLMS(r *page.Request) error {
	if err := lms.Refresh(r.Teacher(), int64(r.Number("tie")), r.Form("overwrite") != ""); err != nil {
		return err
	}
	return r.Done(r.Path("manage", "lms"), phrase.New("The roster is being read, and the grades that are missing are being sent."))
}

func untieLMS(r *page.Request) error {
	if err := lms.Untie(r.Teacher(), int64(r.Number("tie"))); err != nil {
		return err
	}
	return r.Done(r.Path("manage", "lms"), phrase.New("That course is no longer connected. Its students and grades stay, here and there."))
}
