package dialogues

import (
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/talk"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/session"
)

var (
	dialoguePage = page.Parse(files, "dialogue.html", "shared.html")
	abandonPage  = page.Parse(files, "abandon.html")
)

type dialogue struct {
	report.Conversation
	Path     string
	Lines    []Line
	Numbered string // the readings' text
	// MayStart says that an attempt can begin now, and Writing that the student can take a turn here.
	MayStart, Writing bool
	Worksheet         bool // the attempt is one or, before any, would be
	Met, Required     int
	Turn, Time        phrase.Phrase // where the session stands
	MaxTurns, MaxText int
}

func (p pages) show(r *page.Request) error {
	c, err := report.ConversationOf(r.Participant(), assignment(r))
	if err != nil {
		return err
	}
	d := dialogue{Conversation: c, Path: path(r), MayStart: c.Terms.Open(r.Now), MaxTurns: session.MaxTurns, MaxText: session.MaxTurnLength}
	d.Worksheet = p.Agent == nil
	if at := c.Latest; at != nil {
		d.Worksheet = at.Terms.Worksheet
		d.Lines = linesOf(*at, nil)
		d.MayStart, d.Writing = at.MayRetry, at.Live && c.OnSite
		d.Met, d.Required = at.Reached()
		d.Turn, d.Time = turnsLeft(at.Session), timeLeft(at.Session, r.Now)
	}
	if len(c.Readings) > 0 && !r.Refreshing() {
		handouts, err := report.Readings(r.Participant(), c.ID)
		if err != nil {
			return err
		}
		d.Numbered = handouts.Numbered
	}
	r.Live(d.Path)
	return r.Show(dialoguePage, d)
}

func downloadReading(r *page.Request) error {
	handouts, err := report.Readings(r.Participant(), r.Activity())
	if err != nil {
		return err
	}
	for _, file := range handouts.Files {
		if file.Name == r.HTTP.PathValue("name") {
			return r.Download(file.Name, file.Data)
		}
	}
	return course.NoSuchPage()
}

func turnsLeft(s report.Session) phrase.Phrase {
	next := s.Turns + 1
	if s.AwaitsModel {
		next = max(s.Turns, 1)
	}
	switch {
	case next >= session.MaxTurns:
		return phrase.New("Last turn")
	case s.Terms.Worksheet: // which has fewer questions than a dialogue has turns
		return phrase.New("Turn %d", next)
	}
	return phrase.New("Turn %d of %d", next, session.MaxTurns)
}

// closingSoon is how near the closing date must be for the page to count down to it.
const closingSoon = time.Hour

// timeLeft is the student's own time, or that until the close if it comes first. It is empty if neither presses.
func timeLeft(s report.Session, now time.Time) phrase.Phrase {
	minutes := func(d time.Duration) int { return int((d + time.Minute - 1) / time.Minute) }
	left, until := s.Terms.TimeLimit-s.TimeUsed, s.Terms.Closes.Sub(now)
	switch {
	case until > 0 && (until < left || until <= closingSoon && left <= 0):
		return phrase.New("Closes in %d min", minutes(until))
	case left > 0:
		return phrase.New("%d min left", minutes(left))
	case s.Terms.TimeLimit > 0:
		return phrase.New("Time is up: one last turn")
	}
	return phrase.Phrase{}
}

func (p pages) start(r *page.Request) error {
	started, err := p.Start(r.Participant(), assignment(r), r.ReplyTo())
	return answerStarted(r, started, err)
}

func (p pages) resume(r *page.Request) error {
	started, err := p.Resume(r.Participant(), talk.ResumeInput{Assignment: assignment(r), Session: sessionID(r), ReplyTo: r.ReplyTo()})
	return answerStarted(r, started, err)
}

func sessionID(r *page.Request) int64 { return int64(r.Number("session")) }

func answerStarted(r *page.Request, started talk.Started, err error) error {
	switch {
	case err != nil:
		return err
	case started.OverBudget:
		return r.Warn(path(r), phrase.New("This cannot start just now, because it has used its allowance of the model. The staff have been told."))
	case started.Paused != "":
		return r.Done(path(r)+"#end", phrase.New("One dialogue is live at a time, so %s is paused.", started.Paused))
	}
	return r.Redirect(path(r) + "#end")
}

func (p pages) turn(r *page.Request) error {
	if first := r.Once(); first {
		err := p.Say(r.Participant(), talk.Turn{Assignment: assignment(r), Session: sessionID(r), Text: r.Form(talk.TurnField)})
		if err != nil {
			return err
		}
	}
	return r.Redirect(path(r) + "#end")
}

// leave pauses the page's own dialogue, and no other that has since become the live one.
func (p pages) leave(r *page.Request) error {
	if live := talk.StatusOf(r.Visitor()).Current; live != nil && live.Live && live.ID == sessionID(r) {
		if _, err := p.Leave(r.Visitor()); err != nil {
			return err
		}
	}
	return r.Redirect(path(r) + "#end")
}

// planAbandon says what it would cost to give up the attempt that the path names.
func planAbandon(r *page.Request) (talk.Abandonment, error) {
	c, err := report.ConversationOf(r.Participant(), assignment(r))
	if err != nil {
		return talk.Abandonment{}, err
	}
	if c.Latest == nil {
		return talk.Abandonment{}, refusal.Conflict("You have no attempt under way at *%s*.", c.Title)
	}
	return talk.PlanAbandon(r.Visitor(), c.Latest.ID)
}

func confirmAbandon(r *page.Request) error {
	plan, err := planAbandon(r)
	if err != nil {
		return err
	}
	return r.Show(abandonPage, struct {
		talk.Abandonment
		Path string
	}{plan, path(r)})
}

func (p pages) abandon(r *page.Request) error {
	plan, err := planAbandon(r)
	if err != nil {
		return err
	}
	if plan.ID != sessionID(r) || plan.UsesAttempt != (r.Form("cost") == "attempt") {
		return refusal.Conflict("The dialogue has moved on since you opened this page. Read what it costs now, and decide again.")
	}
	if _, err := p.Abandon(r.Visitor(), plan.ID); err != nil {
		return err
	}
	return r.Redirect(path(r) + "#end")
}
