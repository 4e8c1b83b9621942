package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/session"
)

// Result tells a student in short how a session has come out.
func Result(s *course.Scope, as record.Assignment, at *record.Attempt) *view.Message {
	at = as.Shown(s, at)
	m := view.Say("*%s* · %s%s", at.Title, at.Status().Label(), whyPartial(at)).Append(verdict(as, at))
	mine := as.ShownTo(s, at.User)
	if best, ok := mine.Counting(); ok && best.ID != at.ID {
		mark, _ := best.Mark()
		m.Note("Attempt %d, with %d, is %s.", best.Number, mark.Score, counts(mine))
	}
	return NextSteps(s, as, at, m)
}

// counts says what the best attempt is. One that has no score to show may yet beat it.
func counts(all record.Attempts) string {
	if slices.ContainsFunc(all, func(at *record.Attempt) bool { return at.HandedIn() && !at.Marked() }) {
		return "the best of those with a score so far"
	}
	return "the one that counts"
}

// whyPartial follows the one status that has two causes.
func whyPartial(at *record.Attempt) string {
	switch {
	case at.Status() != session.Partial:
		return ""
	case at.Session.Ending == session.EndClosed:
		return ", at the closing date"
	}
	return ", after the last turn"
}

// verdict gives the score and the reasons for it, or says why there is none.
func verdict(as record.Assignment, at *record.Attempt) *view.Message {
	mark, marked := at.Mark()
	g, _ := at.Grade()
	switch o, overridden := at.Override(); {
	case overridden:
		return view.Say("*Score: %s*, given by staff:", mark).Quote(o.Reason)
	case marked:
		return view.Say("*Score: %s*", mark).Markdown(g.Feedback)
	case at.Withheld:
		return view.Say("Your work is handed in. Grades come out %s, and you will be told.", released(as))
	case at.Pending():
		return view.Say("The grade is pending. The work is safe, and word of its score will follow.")
	case at.HandedIn():
		return view.Say("Staff have yet to score it.")
	case at.Played():
		return view.Say("It was not graded.")
	case !at.UnderWay():
		return view.Say("It had no turn, so it used no attempt.")
	}
	return new(view.Message)
}

// details is the body of a report, for students and staff alike.
func details(s *course.Scope, as record.Assignment, at *record.Attempt) *view.Message {
	m := view.Say("%s%s · %s", state(at), whyPartial(at), effort(at, s.Now)).Append(verdict(as, at))
	g, graded := at.Grade()
	if graded && len(at.Overrides) > 0 {
		m.Line("*The model's feedback*").Markdown(g.Feedback)
	}
	if len(g.Dimensions) > 0 {
		m.Line("*Dimensions*")
		for _, r := range g.Dimensions {
			m.Item("%s: *%d*. %s", r.Dimension.Label(), r.Score, r.Rationale)
		}
	}
	if list := checkpoints(at, true); len(list.Blocks) > 0 {
		m.Line("*Checkpoints*").Append(list)
	}
	if at.Session.Abridged {
		m.Note("The conversation was too long for the model, which read it abridged.")
	}
	return m
}

// Own answers with a report on the caller's own work.
func Own(c *command.Call) error {
	as, err := reported(c)
	if err != nil {
		return err
	}
	mine := as.ShownTo(c.Scope, c.User.ID)
	if len(mine) == 0 {
		return view.Refuse("You have not started *%s*.", cmp.Or(as.Title, "a preview")).Then("What is open", "list")
	}
	at, err := Chosen(c, mine)
	if err != nil {
		return err
	}
	m := view.Title("%s", at.Title).Append(details(c.Scope, as, at)).File(transcript(c.Scope, at, "You"))
	if at.UnderWay() {
		m.Primary("Resume", About("resume", at.Ref))
	}
	if at.Preview() {
		return c.Reply(m.Note("A preview counts nowhere.").Button("Template", "admin template show "+at.Template))
	}
	m.Append(others(at, mine, reportLine))
	if appeal, open := at.Appeal(); open {
		m.Note("Your appeal of %s is with the staff.", c.Date(appeal.At))
	} else if at.Marked() && !c.Course.Archived {
		m.Button("Appeal", fmt.Sprintf("appeal %s number=%d", as.ID, at.Number))
	}
	return c.Reply(offerAnother(c.Scope, as, mine, m))
}

// reported returns the assignment that a call names, or else the one begun last.
func reported(c *command.Call) (record.Assignment, error) {
	switch {
	case c.Has("preview"):
		return record.Find(c.Scope, ""), nil
	case c.Arg("assignment") != "":
		a, err := c.ActivityArg()
		return record.Of(c.Scope, a), err
	}
	if at, ok := Newest(c.Scope, c.User.ID); ok {
		return record.Find(c.Scope, at.Assignment), nil
	}
	return record.Assignment{}, view.Refuse("You have no dialogue to report on yet.").Then("What is open", "list")
}

// Newest returns the session that a person began last in a course.
func Newest(s *course.Scope, user chat.UserID) (newest *record.Attempt, ok bool) {
	for _, at := range record.EverythingOf(s, user) {
		if a, _ := s.Activity(at.Assignment); !a.Withdrawn && (newest == nil || at.ID > newest.ID) {
			newest = at
		}
	}
	return newest, newest != nil
}

// Chosen returns the attempt that a call's key "attempt" names, or else the main one.
func Chosen(c *command.Call, all record.Attempts) (*record.Attempt, error) {
	n, err := c.Int("attempt", 1, len(all))
	if n > 0 {
		return all[n-1], nil
	}
	at, _ := all.Main()
	return at, err
}

// mostOthers bounds the buttons to a person's other attempts.
const mostOthers = 5

// others says which attempt this is, and offers the rest.
func others(at *record.Attempt, all record.Attempts, line func(*record.Attempt) string) *view.Message {
	m := new(view.Message)
	if len(all) == 1 {
		return m
	}
	note := fmt.Sprintf("This is attempt %d.", at.Number)
	if best, ok := all.Counting(); ok && best == at {
		note = fmt.Sprintf("This is attempt %d, %s.", at.Number, counts(all))
	} else if ok {
		note += fmt.Sprintf(" Attempt %d is %s.", best.Number, counts(all))
	}
	for _, other := range all[max(0, len(all)-mostOthers):] {
		if other != at {
			m.Button(fmt.Sprint("Attempt ", other.Number), line(other))
		}
	}
	return m.Note("%s", note)
}
