package web_test

import (
	"regexp"
	"testing"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/bot/internal/face/web/webtest"
)

// english matches common English words that are none in Chinese pages and messages, whose scenario and answers are in capitals.
var english = regexp.MustCompile(`\b(the|of|and|your?|to|is|not|turns?|Attempt|attempts|entered|as|min|Mon|Jan)\b`)

const capitals = `
title: LOGIC
language: zh
templates:
  - {id: bus, title: BUS, type: revision, rounds: 1, scenario: WHICH BUS STAYS, time_limit: 90m}
assignments:
  - {id: week1, template: bus, closes: 2027-01-18, due: 2027-01-15, late: 10% a day, points: 20, reply_in: student}
contests:
  - {id: cup, challenges: 1, cases: 4}
`

func TestAStudentReadsNoEnglishFromTheListToTheReport(t *testing.T) {
	t.Parallel()
	s := webtest.New(t, bot.Config{})
	s.World.Restart(func(cfg *bot.Config) { cfg.Agent, cfg.Judge = nil, nil })
	s.Serve(s.Bot.Handler())
	s.Teacher().Do("/challenge-admin apply", bottest.File{Name: "course.yaml", Data: capitals}).To("teacher").Says("week1")
	ana := s.Person("ana")
	var read []string
	for _, command := range []string{"list", "help", "help start", "show week1", "start", "join", "alias 1", "mydata", "account show", "account link", "start week1"} {
		read = append(read, ana.Do("/challenge "+command).String())
	}
	read = append(read, ana.Say("帮助").Says("每条消息都算一轮").String(), ana.Say("状态").Says("0/12 轮").String(), ana.Say("离开").Says("已暂停").String())
	read = append(read, ana.Say("状态").Says("0/12 轮").String()) // with no dialogue under way
	read = append(read, ana.Do("/challenge resume").String(), ana.Say("NIGHT BUS").String())
	site := s.SignIn(ana)
	read = append(read, site.Get("/courses/1/dialogues/week1").Text(), ana.Say("改动：范围 原因：太宽").String())
	read = append(read, s.Teacher().Do("/challenge-admin override week1 @ana 87.5 GOOD").To("ana").Says("得分").String())
	report := ana.Do("/challenge report")
	read = append(read, report.String(), string(report.File(".md")))
	for _, path := range []string{"", "/dialogues/week1", "/dialogues/week1/report"} {
		page := site.Get("/courses/1" + path)
		page.Find(`<html lang="(zh)"`)
		read = append(read, page.Text())
	}
	for _, text := range read {
		if word := english.FindString(text); word != "" {
			t.Errorf("%q is in:\n%s", word, text)
		}
	}
}

func TestAPersonsLanguageComesBeforeTheCoursesAndTheBrowsers(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	ben, site := s.Person("ben"), s.SignIn(s.Person("ana"))
	site.Header.Set("Accept-Language", "nl, fr-CH;q=0.8")
	site.Get("/courses/1").Says("Ouvert en ce moment")
	s.Teacher().Do("/challenge-admin course set language=Klingon").Says("does not speak", "es (Español)")
	s.Teacher().Do("/challenge-admin course set language=Spanish").Says("language")
	site.Get("/courses/1").Says("Abierto ahora", "Français")
	site.Post("/account/language", "language", "fr", "course", "1").Says("Ouvert en ce moment").Lacks("Français")
	s.Person("ana").Do("/challenge list").Says("Ouvert")

	ben.Do("/challenge list").Says("Abierto", "sin empezar")
	ben.Do("/challenge account language de").Says("Deine Sprache ist jetzt Deutsch")
	ben.Do("/challenge start week1").Says("Sokratischer Dialog", "Versuch 1 von 3")
	ben.Say("ayuda").Says("Du bist in einem Dialog")
	ben.Do("/challenge board cup").Lacks("Anzeigen")
	ben.Do("/challenge account language none").Says("Español")
	s.Teacher().Do("/challenge-admin progress week1").Lacks("Informe", "intento")
	s.SignIn(s.Teacher()).Get("/courses/1").Says("Overview Class Desk Insights Assignments Course", "Corregir su trabajo")
	s.SignIn(ben).Get("/courses/1").Lacks("Corregir su trabajo")
}

func TestBrowserGermanPagesFitAPhoneAndOfferTheBrowsersLanguage(t *testing.T) {
	s := webtest.NewClass(t)
	s.Teacher().Do("/challenge-admin course set language=de timezone=Asia/Kathmandu")
	b := s.Browser(s.SignIn(s.Person("ana"))).Go("/courses/1").Sees("Jetzt offen").Check("overview-de")
	b.Go(week1 + "/report").Check("report-de").Go(week2).Check("dialogue-de")
	b.Follow("English").Sees("Open now")
	// The browser is not in the course's zone, so a date names the zone that it is shown in.
	b.Until(`document.querySelector("time").textContent.endsWith(
		new Intl.DateTimeFormat("en-US", {timeZoneName: "short"}).formatToParts(new Date(document.querySelector("time").dateTime)).pop().value)`)
}
