// Package accounts has the pages for signing in and out, and a person's account.
package accounts

import (
	"embed"

	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

//go:embed *.html
var files embed.FS

var (
	accountPage = page.Parse(files, "account.html")
	aliasPage   = page.Parse(files, "alias.html")
)

type pages struct{ classroom.Classroom }

// Routes returns the pages.
func Routes(core classroom.Classroom) []page.Route {
	p := pages{core}
	return []page.Route{
		{Pattern: "GET /login", Who: page.Public, Handle: showWays},
		{Pattern: "GET /login/{token}", Who: page.Public, Handle: showLink},
		{Pattern: "POST /login/{token}", Who: page.Public, Handle: signIn, Slow: true},
		{Pattern: "POST /logout", Who: page.SignedIn, Handle: signOut},
		{Pattern: "GET /account", Who: page.SignedIn, Handle: showAccount},
		{Pattern: "POST /account/end", Who: page.SignedIn, Handle: endSession},
		{Pattern: "POST /account/language", Who: page.SignedIn, Handle: setLanguage, Form: showAccount},
		{Pattern: "POST /account/link", Who: page.SignedIn, Handle: linkDevice},
		{Pattern: "POST /account/token", Who: page.SignedIn, Handle: makeToken, Form: showAccount},
		{Pattern: "POST /account/token/end", Who: page.SignedIn, Handle: endToken},
		{Pattern: "GET " + page.InCourse + "/mydata", Who: page.Known, Handle: p.myData},
		{Pattern: "GET " + page.InCourse + "/alias", Who: page.Member, Handle: showAlias},
		{Pattern: "POST " + page.InCourse + "/alias", Who: page.Member, Handle: p.setAlias, Form: showAlias},
	}
}

type account struct {
	Own      signin.Session
	Sessions []signin.Session
	Logins   []course.Login
	Courses  []membership
	Link     string       // for another device, if one has just been made
	NewToken signin.Token // if one has just been made
	SiteURL  string

	Language  string // the tag that they have chosen, if any
	Languages []page.Choice
}

type membership struct {
	Title, Path, Alias string
	Role               phrase.Phrase
	ID                 int64
	Tokens             []signin.Token
}

func accountOf(r *page.Request) account {
	a := account{Own: r.Session, Sessions: r.Session.All(r.Scope), Logins: r.Session.Logins(r.Scope), SiteURL: r.SiteURL()}
	a.Language, a.Languages = course.ChosenLanguage(r.Tx, r.Session.Login), languageChoices()
	for _, pass := range r.Session.Passes(r.Scope) {
		by := pass.Participant()
		m := membership{by.Course.Title, page.CoursePath(by.Course.ID), by.Person(by.ID).Public, phrase.New("Student"), by.Course.ID, signin.Tokens(by.Visitor())}
		if pass.IsTeacher() {
			m.Role = phrase.New("Teacher")
		} else if pass.IsStaff() {
			m.Role = phrase.New("Assistant")
		}
		a.Courses = append(a.Courses, m)
	}
	return a
}

func showAccount(r *page.Request) error { return r.Show(accountPage, accountOf(r)) }

func endSession(r *page.Request) error {
	r.Session.End(r.Scope, r.Form("session"))
	return r.Done("/account", phrase.New("That browser is signed out."))
}

func linkDevice(r *page.Request) error {
	a := accountOf(r)
	a.Link = r.Session.DeviceLink(r.Scope)
	return r.Show(accountPage, a)
}

func (p pages) myData(r *page.Request) error {
	data, err := p.MyData(r.Visitor())
	if err != nil {
		return err
	}
	return r.Download("my-data.json", data)
}

func showAlias(r *page.Request) error {
	me, _ := r.Member(r.Participant().ID)
	return r.Show(aliasPage, me.Alias)
}

func (p pages) setAlias(r *page.Request) error {
	name, err := p.SetAlias(r.Participant(), r.Form("alias"))
	if refused, ok := refusal.As(err); ok {
		return refused.At("alias")
	}
	if err != nil {
		return err
	}
	return r.Done("/account", phrase.New("Boards now show you as %s.", name))
}
