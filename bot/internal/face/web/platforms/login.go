package platforms

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/url"

	"github.com/agon-chat/agon/bot/internal/core/lms"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/lti"
)

var windowPage = page.Parse(files, "window.html")

// A login is what a browser keeps between the tool's login and its launch, in a cookie named after the state.
// The server stores nothing of it, since anyone may begin one.
type login struct {
	registration, began int64
	secret              string
}

func (l login) String() string { return fmt.Sprintf("%d.%d.%s", l.registration, l.began, l.secret) }

// nonce is a hash, so that whoever steals a launch's token cannot make the cookie that goes with it.
func (l login) nonce() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(l.String()))) }

func cookieFor(state string) string { return "agon-lti-" + state }

// loginOf returns the login of the request's state, if this browser began it.
func loginOf(r *page.Request) (l login, ok bool) {
	_, err := fmt.Sscanf(r.Cookie(cookieFor(r.Form("state"))), "%d.%d.%s", &l.registration, &l.began, &l.secret)
	return l, err == nil
}

// login is visited twice: to set the cookie, and to see that the browser has kept it. Only then does it go on to the LMS.
func (p pages) login(r *page.Request) error {
	query := url.Values{}
	for _, name := range []string{"iss", "client_id", "lti_deployment_id", "login_hint", "lti_message_hint"} {
		query.Set(name, r.Form(name))
	}
	var reg lms.Registration
	err := r.View(r.HTTP.Context(), func() (err error) {
		reg, err = lms.FindRegistration(r.Tx, r.Form("iss"), r.Form("client_id"), r.Form("lti_deployment_id"))
		return err
	})
	if err != nil {
		return err
	}
	if r.Form("state") == "" {
		state := rand.Text()
		r.SetCookie(cookieFor(state), login{reg.ID, r.Now.Unix(), rand.Text()}.String(), lms.LoginLife)
		query.Set("state", state)
		return r.Redirect(lti.LoginPath + "?" + query.Encode())
	}
	begun, kept := loginOf(r)
	if !kept {
		return r.Show(windowPage, map[string]any{"Address": lti.LoginPath + "?" + query.Encode(), "InFrame": r.InFrame()})
	}
	address, err := p.Tool.AuthURL(reg.Platform, query, r.Form("state"), begun.nonce())
	return cmp.Or(err, r.Redirect(address))
}
