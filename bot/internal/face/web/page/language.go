package page

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/internal/base/language"
)

// Translated marks some routes as those whose pages are shown in the reader's language. All others are in English.
func Translated(routes ...Route) []Route {
	for i := range routes {
		routes[i].translated = true
	}
	return routes
}

// caller returns who is asking, in a course. Their browser's language counts only where neither their LMS nor the course has one.
func (r *Request) caller(s *course.Scope) course.Caller {
	c := r.Session.Caller(s)
	c.Language = r.Session.Language
	if l, ok := r.browserLanguage(); ok && c.Language == "" && s.Course.Language == "" {
		c.Language = l.Tag()
	}
	return c
}

func (r *Request) browserLanguage() (*language.Language, bool) {
	return language.Preferred(r.HTTP.Header.Get("Accept-Language"))
}

func (r *Request) chooseLanguage() {
	if !r.route.translated {
		return
	}
	r.language, r.offer = r.LanguageOf(r.caller(r.Scope)), nil
	wanted, ok := r.browserLanguage()
	if ok && wanted != r.language && r.IsSignedIn() && course.ChosenLanguage(r.Tx, r.Session.Login) == "" {
		r.offer = &Offer{wanted.Tag(), wanted.String()}
	}
}

// An Offer is the browser's language, for someone who is shown another and has not chosen.
type Offer struct{ Tag, Name string }
