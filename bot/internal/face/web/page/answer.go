package page

import (
	"maps"
	"mime"
	"net/http"
	"net/url"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

// Show answers with a page. The template runs after the transaction, and finds data as .Data.
func (r *Request) Show(t *Template, data any) error {
	r.answer = func(w http.ResponseWriter) error { return r.render(w, t, data) }
	return nil
}

// Live has the page follow changes to the caller's work in the course. After
// each, the browser fetches path, and updates the elements that have data-live.
func (r *Request) Live(path string) { r.live = path }

// Refreshing reports whether the request is such a fetch, for which a page may leave out what is not live.
func (r *Request) Refreshing() bool { return r.HTTP.Header.Get(refreshHeader) != "" }

const refreshHeader = "Agon-Refresh"

// Redirect answers by sending the browser to a path of the site.
func (r *Request) Redirect(path string) error {
	return r.Answer(func(w http.ResponseWriter) { http.Redirect(w, r.HTTP, path, http.StatusSeeOther) })
}

// Done is like [Request.Redirect], and has the next page say what was done.
func (r *Request) Done(path string, what phrase.Phrase) error {
	return r.redirectWith(path, "good", what)
}

// Warn is like [Request.Done], for something that was not done, where a refusal would undo what has to be kept.
func (r *Request) Warn(path string, why phrase.Phrase) error {
	return r.redirectWith(path, "warn", why)
}

func (r *Request) redirectWith(path, tone string, text phrase.Phrase) error {
	r.SetCookie(doneCookie, url.Values{"tone": {tone}, "text": {phrase.Text(text.Render(r.language))}}.Encode(), time.Minute)
	return r.Redirect(path)
}

// Download answers with a file to be saved.
func (r *Request) Download(name string, data []byte) error {
	r.header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	return r.Send("application/octet-stream", data)
}

// Send answers with data of a media type.
func (r *Request) Send(mediaType string, data []byte) error {
	r.header.Set("Content-Type", mediaType)
	return r.Answer(func(w http.ResponseWriter) { write(w, data) })
}

// Answer has fn write the answer, once the transaction has ended.
func (r *Request) Answer(fn func(http.ResponseWriter)) error {
	r.answer = func(w http.ResponseWriter) error {
		maps.Copy(w.Header(), r.header)
		fn(w)
		return nil
	}
	return nil
}

// Header returns the headers of the answer, which replace the site's own. A refusal drops them.
func (r *Request) Header() http.Header { return r.header }

// writeTimeout is how long a client has to take an answer.
const writeTimeout = 2 * time.Minute

// write sends data, and reports whether the client is still there.
func write(w http.ResponseWriter, data []byte) (sent bool) {
	http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writeTimeout)) //nolint:errcheck // a writer with no connection has no slow client
	_, err := w.Write(data)
	return err == nil
}

const (
	sessionCookie = "agon"
	doneCookie    = "agon-done"
)

// SignIn gives the browser a session's token.
func (r *Request) SignIn(token string) {
	fromLMS := r.frames != ""
	// A browser keeps a partitioned cookie beside an ordinary one of the same name, so the other kind is deleted.
	// A launch comes from another site, and does not show whether the browser has an ordinary one.
	if fromLMS || r.Cookie(sessionCookie) != "" {
		r.writeCookie(sessionCookie, "", -time.Second, !fromLMS)
	}
	r.writeCookie(sessionCookie, token, signin.SessionLife, fromLMS)
}

// SignOut takes the token from the browser, and its drafts too.
func (r *Request) SignOut() {
	r.SetCookie(sessionCookie, "", -time.Second)
	r.header.Set("Clear-Site-Data", `"storage"`)
}

// cookieName has the prefix with which a browser keeps other hosts of the domain from setting the cookie.
func (s *site) cookieName(name string) string {
	if s.secure() {
		return "__Host-" + name
	}
	return name
}

// Cookie returns one of the site's cookies, or "" if the browser sent none.
func (r *Request) Cookie(name string) string { return r.site.cookie(r.HTTP, name) }

func (s *site) cookie(r *http.Request, name string) string {
	c, err := r.Cookie(s.cookieName(name))
	if err != nil {
		return ""
	}
	return c.Value
}

// SetCookie sets one of the site's cookies or, if life is negative, deletes it.
func (r *Request) SetCookie(name, value string, life time.Duration) {
	r.writeCookie(name, value, life, r.framedBy() != "")
}

func (r *Request) writeCookie(name, value string, life time.Duration, forFrames bool) {
	c := http.Cookie{
		Name: r.site.cookieName(name), Value: value, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: r.site.secure(), SameSite: http.SameSiteLaxMode,
	}
	if forFrames { // a browser that blocks third-party cookies still keeps a partitioned one
		c.Secure, c.SameSite, c.Partitioned = true, http.SameSiteNoneMode, true
	}
	r.header.Add("Set-Cookie", c.String())
}

// A Notice is what the last request left for this page to say.
type Notice struct{ Tone, Text string }

// takeNotice returns that, if there is one, and has the browser forget it.
func (r *Request) takeNotice() *Notice {
	left, _ := url.ParseQuery(r.Cookie(doneCookie))
	if !left.Has("text") || r.Refreshing() {
		return nil
	}
	r.SetCookie(doneCookie, "", -time.Second)
	return &Notice{left.Get("tone"), left.Get("text")}
}
