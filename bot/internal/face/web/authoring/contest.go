package authoring

import (
	"cmp"

	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/web/form"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/engine/notation"
)

var entriesPage = page.Parse(files, "entries.html")

var entrantField = personField(phrase.New("Entrant"))

func contestWarnings(by course.Teacher, a course.Activity, k contest.Info) (warnings []phrase.Phrase) {
	spoilers, _ := contest.Spoilers(by, a.ID) // the contest has just been found
	for _, s := range spoilers {
		warnings = append(warnings, phrase.New("The best programs of *%s* are public before this closes, and suit %s. Anyone could enter a copy.", s.Title, contest.FormatChallenges(s.Suits)))
	}
	if k.Allowance > 0 && k.Allowance < 2*k.LeastAllowance() {
		warnings = append(warnings, phrase.New("A prompt needs about %s tokens of the allowance, so %s allows few or none.", phrase.Number(k.LeastAllowance()), phrase.Number(k.Allowance)))
	}
	if a.Closes.IsZero() {
		warnings = append(warnings, phrase.New("Final standings and any freeze need a closing date."))
	} else if k.Freeze > 0 && !a.Closes.Add(-k.Freeze).After(a.Opens) {
		warnings = append(warnings, phrase.New("The freeze is as long as the contest, so the board stays empty until the end."))
	}
	return warnings
}

// entrant returns whom the form names, who must have come to the course.
func entrant(r *page.Request) (course.Person, error) {
	p, err := person(r)
	if err == nil && p.User == "" {
		err = refusal.NotFound("%s is on the roster, but has not come yet.", p.Name).At("user")
	}
	return p, err
}

func askEntries(r *page.Request) error {
	return askOf(r, course.Contest, form.Form{
		Title: phrase.New("Read an entrant’s programs"), Lead: phrase.New("Your reading them goes in the audit record."), Submit: phrase.New("Read them"),
		Fields: []form.Field{entrantField, form.Confirm(phrase.New("Until the standings are final, this takes me and any team of mine off the boards"))},
	})
}

func inspect(r *page.Request) error {
	p, err := entrant(r)
	if err := cmp.Or(err, form.Confirmed(r)); err != nil {
		return err
	}
	seen, err := contest.Inspect(r.Staff(), contest.Target{Contest: r.Activity(), Challenge: contest.All}, p.User, true)
	if err != nil {
		return err
	}
	var programs []string
	for _, e := range seen.Entries {
		programs = append(programs, notation.FormatPrograms(e.Program))
	}
	a, _ := r.Scope.Activity(r.Activity())
	return r.Show(entriesPage, struct {
		contest.Inspected
		Back     string
		Programs []string
	}{seen, homeOf(r, a), programs})
}

func askName(r *page.Request) error {
	return askOf(r, course.Contest, form.Form{
		Title: phrase.New("Clear a name"), Lead: phrase.New("It is taken off every board of the course."), Submit: phrase.New("Clear the name"),
		Fields: []form.Field{{Name: "name", Label: phrase.New("An alias or a team’s name"), Hint: phrase.New("As the boards show it."), Required: true}},
	})
}

func clearName(r *page.Request) error {
	if _, err := r.Staff().FindActivity(r.Activity(), course.Contest); err != nil {
		return err
	}
	if err := contest.ClearName(r.Staff(), r.Form("name")); err != nil {
		return form.At("name", err)
	}
	return done(r, phrase.New("That name is cleared from the boards."))
}

func askTeam(r *page.Request) error {
	return askOf(r, course.Contest, form.Form{
		Title: phrase.New("Move someone to a team"), Submit: phrase.New("Move them"),
		Fields: []form.Field{entrantField, {Name: "team", Label: phrase.New("Team"), Hint: phrase.New("Left empty, they leave their team.")}},
	})
}

func moveToTeam(r *page.Request) error {
	p, err := entrant(r)
	if err != nil {
		return err
	}
	team, err := contest.MoveToTeam(r.Teacher(), r.Activity(), p.User, r.Form("team"))
	if err != nil {
		return err
	}
	if team == "" {
		return done(r, phrase.New("%s is in no team.", p.Name))
	}
	return done(r, phrase.New("%s is in %s.", p.Name, team))
}

func askDisqualify(r *page.Request) error {
	return askOf(r, course.Contest, form.Form{
		Title: phrase.New("Disqualify an entrant"), Lead: phrase.New("They and any team of theirs leave the boards and the results. Their entries are kept."),
		Fields: []form.Field{entrantField, {Name: "reason", Label: phrase.New("Reason"), Hint: phrase.New("They are told this, if they use chat."), Rows: 3, Required: true}},
		Submit: phrase.New("Disqualify"), Danger: true,
	})
}

func disqualify(r *page.Request) error {
	p, err := entrant(r)
	if err != nil {
		return err
	}
	if _, err := contest.Disqualify(r.Teacher(), r.Activity(), p.User, r.Form("reason")); err != nil {
		return err
	}
	return done(r, phrase.New("%s is off the boards.", p.Name))
}

func askReinstate(r *page.Request) error {
	return askOf(r, course.Contest, form.Form{Title: phrase.New("Reinstate an entrant"), Fields: []form.Field{entrantField}, Submit: phrase.New("Reinstate")})
}

func reinstate(r *page.Request) error {
	p, err := entrant(r)
	if err != nil {
		return err
	}
	if _, err := contest.Reinstate(r.Teacher(), r.Activity(), p.User); err != nil {
		return form.At("user", err)
	}
	return done(r, phrase.New("%s is back on the boards.", p.Name))
}
