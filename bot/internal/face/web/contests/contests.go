// Package contests has an entrant's page for a contest.
package contests

import (
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/upload"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/coach"
)

//go:embed *.html
var files embed.FS

var contestPage = page.Parse(files, "contest.html")

// Routes returns the pages. Each takes the challenge as the field "challenge", and by default the contest's first.
func Routes() []page.Route {
	const path = page.InCourse + "/contests/{id}"
	return []page.Route{
		{Pattern: "GET " + path, Who: page.Member, Handle: show},
		{Pattern: "GET " + path + "/files/{name}", Who: page.Member, Handle: download},
		{Pattern: "POST " + path + "/try", Who: page.Member, Handle: try, Form: show, Slow: true, Archives: true},
		{Pattern: "POST " + path + "/submit", Who: page.Member, Handle: submit, Form: show},
	}
}

// Notices returns the listeners that keep an entrant's open page up to date.
func Notices() []course.Listener {
	changed := func(s *course.Scope, user course.MemberID, replyTo course.Address) {
		if replyTo.Platform == course.Web {
			s.WorkChanged(user)
		}
	}
	return []course.Listener{
		course.On(func(s *course.Scope, n contest.ScoredNotice) { changed(s, n.User, n.ReplyTo) }),
		course.On(func(s *course.Scope, n contest.RefundedNotice) { changed(s, n.User, n.ReplyTo) }),
	}
}

// chosen returns the contest's card, and the challenge that the request names.
func chosen(r *page.Request) (contest.Card, contest.Target, error) {
	card, err := contest.Show(r.Participant(), r.Activity())
	if err != nil {
		return card, contest.Target{}, err
	}
	id := card.Challenges[0]
	if r.Form("challenge") != "" {
		id = challenge.ID(r.Number("challenge"))
	}
	if !slices.Contains(card.Challenges, id) {
		return card, contest.Target{}, course.NoSuchPage()
	}
	return card, card.Target(id), nil
}

func pathOf(r *page.Request, t contest.Target) string {
	return fmt.Sprintf("%s?challenge=%d", r.Path("contests", t.Contest), t.Challenge)
}

type view struct {
	contest.Card
	Path, PublicPath string
	Chosen           contest.ChallengeCard
	Primer           coach.Primer
	Program          string // with which the box starts
	Own              contest.OwnEntries
	Board            contest.BoardPage
	Tried            *contest.Tried
	Film             film
}

// A film shows one world of a trial.
type film struct {
	Source template.URL
	Alt    string
}

// Excerpt returns the lines of a program around a mistake in it, or "" for any other refusal.
func (view) Excerpt(problem *refusal.Error) string {
	if mistake, ok := errors.AsType[*notation.Error](problem); ok {
		return mistake.Excerpt
	}
	return ""
}

func load(r *page.Request) (v view, err error) {
	by := r.Participant()
	card, t, err := chosen(r)
	if err != nil {
		return v, err
	}
	v = view{Card: card, Path: r.Path("contests", t.Contest), PublicPath: contest.PublicPath(r.Course.ID, t.Contest)}
	board := contest.Target{Contest: t.Contest}
	self := fmt.Sprintf("%s&page=%d", pathOf(r, t), r.Number("page"))
	if r.Form("board") == "challenge" {
		board = t
		self += "&board=challenge"
	}
	r.Live(self)
	var errs [4]error
	v.Chosen, errs[0] = contest.ShowChallenge(by, t)
	v.Own, errs[1] = contest.Entries(by, t)
	v.Board, errs[2] = contest.Board(by, board, r.Number("page"))
	v.Primer, errs[3] = coach.Introduce(t.Challenge)
	v.Program = v.Primer.Starter
	slices.Reverse(v.Own.Entries)
	for _, e := range v.Own.Entries {
		if e.Program != nil {
			v.Program = notation.FormatPrograms(e.Program)
		}
	}
	return v, errors.Join(errs[:]...)
}

func show(r *page.Request) error {
	v, err := load(r)
	if err != nil {
		return err
	}
	return r.Show(contestPage, v)
}

// try scores a program on the training worlds, outside any transaction.
func try(r *page.Request) error {
	var (
		v     view
		trial contest.Trial
	)
	err := r.View(r.HTTP.Context(), func() (err error) {
		if v, err = load(r); err == nil {
			trial, err = contest.Try(r.Participant(), v.Target(v.Chosen.Challenge))
		}
		return err
	})
	if err != nil {
		return err
	}
	tried, err := trial.Run([]byte(r.Form(contest.ProgramField)), 0)
	if err != nil {
		return err
	}
	animation := tried.Example.Animation()
	v.Tried = &tried
	v.Film = film{template.URL("data:image/gif;base64," + base64.StdEncoding.EncodeToString(animation.Data)), animation.Alt}
	return r.Show(contestPage, v)
}

func submit(r *page.Request) error {
	_, t, err := chosen(r)
	if err != nil {
		return err
	}
	if first := r.Once(); first {
		in := contest.Submission{Target: t, Program: upload.Upload{Text: r.Form(contest.ProgramField)}, ReplyTo: r.ReplyTo()}
		if _, err := contest.Submit(r.Participant(), in); err != nil {
			return err
		}
	}
	return r.Done(pathOf(r, t), phrase.New("Your program is in. If you have sent the same one before, it uses no entry."))
}

// download sends one of a challenge's files, which are made of training worlds alone, or the manifest once that is revealed.
func download(r *page.Request) error {
	card, t, err := chosen(r)
	if err != nil {
		return err
	}
	primer, err := coach.Introduce(t.Challenge)
	if err != nil {
		return err
	}
	switch name := r.HTTP.PathValue("name"); {
	case name == "worlds.png":
		r.Header().Set("Cache-Control", "private, max-age=86400")
		return r.Send("image/png", primer.Worlds.Data)
	case name == "rules.md":
		return r.Download(name, primer.Rules)
	case name == "training.json":
		return downloadTraining(r, t.Challenge)
	case name == "manifest.json" && card.Reveal != nil:
		return r.Download(contest.ManifestFile, card.Reveal.Manifest)
	}
	return course.NoSuchPage()
}

func downloadTraining(r *page.Request, id challenge.ID) error {
	bundle, err := challenge.NewBundle(id)
	if err != nil {
		return err
	}
	data, err := json.Marshal(bundle.Train)
	if err != nil {
		return err
	}
	return r.Download(id.String()+"-training.json", data)
}
