package dialogues

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/talk"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

func (d commands) start(c *command.Call) error {
	a, err := c.ActivityArg()
	if err != nil {
		return err
	}
	started, err := d.Talk.Start(c.Participant(), a.ID, c.ReplyTo)
	if barred, ok := errors.AsType[talk.BarredError](err); ok {
		next := new(view.Message)
		if barred.HasReport {
			next.Button("Report", "report "+string(a.ID))
		}
		return view.Advise(err, nil, next.Button("What is open", "list"))
	}
	if started.OverBudget {
		m := view.Say("*%s* cannot start just now, because it has used its allowance of the model. The staff have been told.", started.Title)
		return c.Reply(m.Button("Try again", "start "+string(a.ID)))
	}
	return answerStarted(c, started, err)
}

func (d commands) preview(c *command.Call) error {
	started, err := d.Talk.Preview(c.Teacher(), c.Arg("template"), c.Arg("theme"), c.ReplyTo)
	return answerStarted(c, started, err)
}

func (d commands) resume(c *command.Call) error {
	id, err := optionalAssignment(c)
	if err != nil {
		return err
	}
	in := talk.ResumeInput{Assignment: id, Session: hiddenNumber(c, "session"), Anew: c.Has("anew"), ReplyTo: c.ReplyTo}
	started, err := d.Talk.Resume(c.Participant(), in)
	if several, ok := errors.AsType[talk.AmbiguousError](err); ok {
		return view.Reword(err, offerEach(view.Say("Which one do you want to resume?"), "resume", several.Sessions))
	}
	return answerStarted(c, started, view.Advise(err, talk.ErrNoneAt, view.Next("Show", "show "+string(id))))
}

func answerStarted(c *command.Call, started talk.Started, err error) error {
	switch {
	case err != nil:
		return adviseOnSession(err)
	case started.Opening:
		return c.Reply(view.Say("*%s* is being opened for you, in private.", started.Title))
	}
	return c.ReplyLater()
}

func adviseOnSession(err error) error {
	err = view.Advise(err, talk.ErrEnded, view.Next("Status", "status"))
	err = view.Advise(err, talk.ErrNone, view.Next("What is open", "list"))
	return view.Advise(err, talk.ErrTooLate, view.Next("What is open", "list"))
}

func offerEach(m *view.Message, verb string, sessions []report.Session) *view.Message {
	for _, s := range sessions {
		label := fmt.Sprintf("%s (%s)", s.Title, cmp.Or(s.Assignment, "preview"))
		m.Offer(label, chat.Plain, view.Action{Line: about(verb, s.Ref), Course: s.Course})
	}
	return m
}

func status(c *command.Call) error {
	st := talk.StatusOf(c.Visitor())
	switch {
	case st.Last != nil:
		return c.Reply(view.Say("You have no dialogue under way.").Line("This is how your last one ended.").Append(result(*st.Last)))
	case st.Current == nil:
		return c.Reply(view.Say("You have no dialogue under way.").Button("What is open", "list"))
	}
	s := *st.Current
	m := view.Title("%s", s.Title).Line("%s · %s", state(s), effort(s)).Append(checkpoints(s, false))
	if !s.Terms.Closes.IsZero() {
		m.Line("It closes %s.", phrase.Date(s.Terms.Closes, s.Zone))
	}
	if s.AwaitsModel && s.Turns > 0 {
		m.Note("A reply is on its way. Waiting for it costs you no time.")
	}
	if s.Live {
		m.Primary("Continue", about("resume", s.Ref)).Button("Leave", "leave")
	} else {
		m.Primary("Resume", about("resume", s.Ref))
	}
	m.Button("Give up…", about("abandon", s.Ref))
	if len(st.Others) > 0 {
		m.Note("You have %s paused.", phrase.Count(len(st.Others), "other dialogue", "other dialogues"))
	}
	return c.ReplyIn(s.Course, offerEach(m, "resume", st.Others))
}

func (d commands) leave(c *command.Call) error {
	s, err := d.Talk.Leave(c.Visitor())
	if err != nil {
		return adviseOnSession(err)
	}
	m := view.Say("*%s* is paused, and your work is kept.", s.Title)
	if s.Terms.TimeLimit > 0 {
		m.Line("Up to 15 minutes of the break count against your time, but you will have at least one more turn.")
	}
	if !s.Terms.Closes.IsZero() {
		m.Line("Come back before it closes, %s.", phrase.Date(s.Terms.Closes, s.Zone))
	}
	return c.ReplyIn(s.Course, m.Primary("Resume", about("resume", s.Ref)))
}

func (d commands) abandon(c *command.Call) error {
	plan, err := talk.PlanAbandon(c.Visitor(), hiddenNumber(c, "session"))
	if several, ok := errors.AsType[talk.AmbiguousError](err); ok {
		return view.Reword(err, offerEach(view.Say("Which one do you want to abandon?"), "abandon", several.Sessions))
	}
	if err != nil {
		return adviseOnSession(err)
	}
	cost, m := "free", view.Say("Give up *%s*? It will not be graded, and uses no attempt.", plan.Title)
	if plan.UsesAttempt {
		cost, m = "attempt", view.Say("Give up *%s*? It will not be graded, and still uses an attempt: you will have %d left.", plan.Title, plan.AttemptsLeft)
	}
	// A button offered before the first turn promised that no attempt is used.
	if c.Arg("confirmed") != cost {
		return c.ReplyIn(plan.Course, m.Danger("Abandon", about("abandon", plan.Ref)+" confirmed="+cost).Button("Keep going", about("resume", plan.Ref)))
	}
	r, err := d.Talk.Abandon(c.Visitor(), plan.ID)
	if err != nil {
		return adviseOnSession(err)
	}
	return c.ReplyIn(r.Course, nextSteps(r, view.Say("*%s* is abandoned. Its transcript is kept.", r.Title)))
}

// hear takes a private message, if it is meant for a dialogue.
func (d commands) hear(c *command.Call, text chat.Text) (taken bool, err error) {
	heard, err := d.Talk.Hear(c.Visitor(), c.Conversation, text)
	switch {
	case heard.Taken || err != nil:
		return true, err
	case heard.Word == "status":
		return true, status(c)
	case heard.Word == "leave":
		return true, d.leave(c)
	case heard.Word == "":
		return explainNoTurn(c, text, heard.Last)
	}
	m := view.Say("You are in a dialogue, and each message here is a turn. Answer in your own words; it ends by itself, and is then graded.")
	m.Item("`status`: turns, time and milestones so far").Item("`leave`: pause it, and come back later")
	m.Item("`/challenge abandon`: give it up, ungraded")
	m.Line("If you are stuck, say what you are unsure of.")
	return true, c.ReplyIn(heard.Last.Course, m.Button("Status", "status").Button("All commands", "help"))
}

// explainNoTurn answers prose that is no turn, from someone who may think that it is.
// Last is the conversation's latest attempt, if it has had one.
func explainNoTurn(c *command.Call, text chat.Text, last *report.Result) (taken bool, err error) {
	if paste := strings.TrimSpace(text.Text) == "" && len(text.Files) > 0; !c.Prose && !paste {
		return false, nil
	}
	current := talk.StatusOf(c.Visitor()).Current
	if current != nil && current.Live {
		if current.Address.Channel == "" {
			return true, c.ReplyIn(current.Course, view.Say("Your dialogue is still being opened, so that was not counted. Send it again once it has begun."))
		}
		if current.Address.Platform == course.Web {
			m := view.Say("That was not counted. *%s* goes on in your browser. Bring it here, and send that again.", current.Title)
			return true, c.ReplyIn(current.Course, m.Primary("Continue here", about("resume", current.Ref)))
		}
		if current.Address.Platform != c.ReplyTo.Platform || current.Address.User != c.User.ID {
			m := view.Say("That was not counted. *%s* goes on under your other login. Bring it here, and send that again.", current.Title)
			return true, c.ReplyIn(current.Course, m.Primary("Continue here", about("resume", current.Ref)))
		}
		m := view.Say("That was not counted. *%s* goes on in a conversation of its own: %s.", current.Title, view.Link(current.Address.Channel, "see your messages"))
		return true, c.ReplyIn(current.Course, m.Primary("Continue", about("resume", current.Ref)))
	}
	switch {
	case last == nil:
	case !last.UnderWay() && !c.Prose:
		return false, nil
	case !last.UnderWay():
		m := view.Say("*%s* has ended, so that is no turn. Messages here are now read as commands, such as `list`.", last.Title)
		return true, c.ReplyIn(last.Course, nextSteps(*last, m))
	case !last.Withdrawn:
		current = &last.Session
	}
	if current == nil {
		return false, nil
	}
	m := view.Say("*%s* is paused, so that was not counted. Resume it, and send that again.", current.Title)
	return true, c.ReplyIn(current.Course, m.Primary("Resume", about("resume", current.Ref)))
}
