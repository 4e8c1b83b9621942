package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"runtime/debug"
	"strings"
	"time"

	"github.com/klauspost/compress/gzhttp"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/machinery/feed"
	"github.com/agon-chat/agon/bot/internal/machinery/inbox"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/recent"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/store"
)

// Config is what the site needs from the bot.
type Config struct {
	// Env.SiteURL is the address that people use.
	Env          *course.Env
	View, Update func(context.Context, func(*store.Tx) error) error
	Feed         *feed.Hub
	Now          func() time.Time
	Log          *slog.Logger
	// TrustedProxies are those whose X-Forwarded-For is believed.
	TrustedProxies []netip.Prefix
	// Command is the slash command's name, or empty if the bot has no chat platform.
	Command string
}

type site struct {
	Config
	routes []Route
	limits limits
	copies recent.Cache[string, *sharedCopy]
}

// Serve returns the handler of some routes.
func Serve(cfg Config, routes []Route) http.Handler {
	s := &site{Config: cfg, routes: routes}
	compress, _ := gzhttp.NewWrapper(gzhttp.ExceptContentTypes([]string{eventStream, "image/png", "image/gif"})) // the option is valid
	mux := http.NewServeMux()
	for _, route := range routes {
		route.check()
		handler := s.handler(route)
		if route.Shared {
			mux.Handle(route.Pattern, s.sharing(handler, compress(handler)))
		} else {
			mux.Handle(route.Pattern, compress(handler))
		}
	}
	mux.Handle("GET /static/", compress(http.HandlerFunc(serveStatic)))
	mux.Handle("/", compress(s.refusing(refusal.NotFound("There is no such page."))))

	sameOrigin := http.NewCrossOriginProtection()
	if err := sameOrigin.AddTrustedOrigin(cfg.Env.SiteURL); err != nil {
		cfg.Log.Error("the site's address is not an origin", "error", err)
	}
	for _, route := range routes {
		if route.FromLMS {
			sameOrigin.AddInsecureBypassPattern(route.Pattern)
		}
	}
	sameOrigin.SetDenyHandler(s.refusing(refusal.Forbidden("That form was sent from another site, so nothing was done.")))
	return s.withHeaders(sameOrigin.Handler(mux))
}

// policy lets a page load nothing but this site's own files, and run no inline script.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func (s *site) withHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("Referrer-Policy", "same-origin")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cache-Control", "no-store")
		if s.secure() {
			h.Set("Strict-Transport-Security", "max-age=31536000")
		}
		next.ServeHTTP(w, r)
	})
}

func (s *site) secure() bool { return strings.HasPrefix(s.Env.SiteURL, "https:") }

// refusing answers every request with an error page.
func (s *site) refusing(why error) http.Handler {
	return s.handler(Route{Pattern: "GET /", Who: Public, Handle: func(*Request) error { return why }, translated: true})
}

func (s *site) handler(route Route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, httpRequest *http.Request) {
		r := s.newRequest(route, httpRequest)
		err := r.run(w)
		if refused, ok := refusal.As(err); ok && route.Form != nil && r.admitted {
			err = r.showForm(refused)
		}
		if err != nil {
			r.showError(err)
		}
		r.setFramePolicy(w.Header())
		if err := r.answer(w); err != nil {
			r.logFault(err)
			http.Error(w, "The page could not be shown.", http.StatusInternalServerError)
		}
	})
}

func (r *Request) run(w http.ResponseWriter) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	ctx, handle := r.HTTP.Context(), func() error { return r.route.Handle(r) }
	if r.route.reads() && !r.route.Slow {
		if err := r.View(ctx, handle); err != nil {
			return err
		}
		return r.auditReading()
	}
	// Check rights first, so that a stranger can neither send a large body nor make the writer wait.
	err = r.View(ctx, func() error { return nil })
	if r.admitted {
		err = cmp.Or(err, r.readForm(w))
	}
	if err != nil {
		return err
	}
	if r.route.Slow {
		if err := handle(); err != nil {
			return err
		}
		return r.auditReading()
	}
	return r.Update(ctx, handle)
}

// auditReading records that staff have read a page, if its route asks for that.
func (r *Request) auditReading() error {
	if !r.route.reads() || r.route.Action == "" {
		return nil
	}
	return r.Update(r.HTTP.Context(), func() error {
		r.Staff().Concerns(r.about)
		return nil
	})
}

// showForm shows the page that has a refused form.
func (r *Request) showForm(refused *refusal.Error) error {
	r.problem, r.header, r.counted = refused, http.Header{}, ""
	r.status = statusOf(refused)
	r.route.Archives = true
	if err := r.View(r.HTTP.Context(), func() error { return r.route.Form(r) }); err != nil {
		return refused
	}
	return nil
}

func statusOf(refused *refusal.Error) int {
	switch {
	case errors.Is(refused, errSignedOut):
		return http.StatusUnauthorized
	case errors.Is(refused, errTooLarge):
		return http.StatusRequestEntityTooLarge
	case errors.Is(refused, signin.ErrSpent):
		return http.StatusGone
	case refused.Code == refusal.CodeInvalid, refused.Field != "":
		return http.StatusUnprocessableEntity
	}
	return map[refusal.Code]int{
		refusal.CodeNotFound: http.StatusNotFound, refusal.CodeForbidden: http.StatusForbidden,
		refusal.CodeConflict: http.StatusConflict, refusal.CodeLimit: http.StatusTooManyRequests,
	}[refused.Code]
}

var errorPage = Parse(files, "templates/error.html")

func (r *Request) showError(err error) {
	r.problem, r.header, r.live = nil, http.Header{}, ""
	refused, ok := refusal.As(err)
	if ok {
		r.status = statusOf(refused)
	} else {
		r.logFault(err)
		r.status = http.StatusInternalServerError
		refused = refusal.Conflict("Something went wrong on our side. Go back and try again in a moment.")
	}
	if r.InFrame() && !r.IsSignedIn() {
		r.AllowFrames("*") // so that someone whose launch has run out reads why
	}
	if r.status == http.StatusTooManyRequests {
		r.header.Set("Retry-After", "60")
	}
	data := struct {
		Status int
		Why    phrase.Phrase
		// Links says that the page explains how to get a link.
		Links, FromLMS bool
	}{r.status, refused.Phrase, errors.Is(err, errSignedOut) || errors.Is(err, signin.ErrSpent) || errors.Is(err, signin.ErrNoLink), r.route.FromLMS}
	r.answer = func(w http.ResponseWriter) error { return r.render(w, errorPage, data) }
}

// logFault names the route and not the path, which may hold a token.
func (r *Request) logFault(err error) {
	if r.HTTP.Context().Err() == nil {
		r.site.Log.Error("a page failed", "route", r.route.Pattern, "error", err)
	}
}

// Once reports whether this is the first time that the form has been sent, and notes
// that it has been. The form must have the template "once". A refusal undoes the note.
func (r *Request) Once() (first bool) {
	if r.Form("once") == "" {
		return true
	}
	id := digest(r.Session.ID, r.HTTP.URL.Path, r.form.Encode())
	if _, seen := inbox.Seen(r.Tx, course.Web, id); seen {
		return false
	}
	inbox.Note(r.Tx, course.Web, id, r.Now, false)
	return true
}
