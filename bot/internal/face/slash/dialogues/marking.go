package dialogues

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/session"
)

func appeal(c *command.Call) error {
	a, err := c.ActivityArg()
	if err != nil {
		return err
	}
	ref, err := grade.Appealable(c.Participant(), a.ID, int(hiddenNumber(c, "number")))
	if err != nil {
		return view.Advise(err, grade.ErrNothingToAppeal, view.Next("Show", "show "+string(a.ID)))
	}
	if c.Arg("text") == "" && c.Filled == nil {
		field := chat.Field{Name: "text", Label: "What should the staff look at?", Kind: chat.FieldParagraph, Required: true, Hint: "Point to the turn that you think was misjudged."}
		return c.Ask(chat.Form{Title: "Appeal", Fields: []chat.Field{field}}, c.Again("number", strconv.Itoa(ref.Number)))
	}
	added, err := grade.Appeal(c.Participant(), a.ID, ref.Number, c.Arg("text"))
	if err != nil {
		return err
	}
	m := view.Say("Your appeal of attempt %d at *%s* is with the staff. You will be told when they answer.", ref.Number, a.Title)
	if added {
		m = view.Say("That is added to your appeal, which is still with the staff.")
	}
	return c.Reply(m.Button("What is open", "list"))
}

func tellAppeal(s *course.Scope, n grade.AppealNotice) {
	m := view.Say("%s appeals attempt %d at *%s*:", n.Student, n.Attempt.Number, n.Title).Quote(n.Text)
	send.Signed(s, s.MarkersOf(n.Attempt.User), m.Primary("Report", staffLine("report", n.Attempt)))
}

// scoreForm is the way to override without typing a command.
func scoreForm(r report.Result) view.Action {
	score := chat.Field{Name: "score", Label: "Score, 0 to 100", Required: true}
	if r.Mark != nil {
		score.Value, score.Hint = strconv.Itoa(r.Mark.Score), "Leave it as it is to confirm it."
	}
	return view.Action{Line: staffLine("override", r.Ref), Form: &chat.Form{Title: "Give a score", Fields: []chat.Field{
		score,
		{Name: "passed", Label: "Passed", Kind: chat.FieldChoice, Hint: fmt.Sprintf("If empty, a new score passes from %d.", session.PassMark),
			Choices: []chat.Choice{{Label: "Yes", Value: "yes"}, {Label: "No", Value: "no"}}},
		{Name: "reason", Label: "Reason", Kind: chat.FieldParagraph, Required: true, Hint: "The student reads this."},
	}}}
}

func override(c *command.Call) error {
	in, err := overrideArgs(c)
	if err != nil {
		return err
	}
	id := string(in.Assignment)
	o, err := grade.Override(c.Staff(), in)
	if unplayed, ok := errors.AsType[grade.UnplayedError](err); ok {
		advice := view.Next("Report", staffLine("report", unplayed.Attempt))
		if n := unplayed.Attempt.Number; n > 1 {
			advice.Line("For an earlier one, put `attempt=%d` before the reason.", n-1)
		}
		return view.Advise(err, nil, advice)
	}
	if err != nil {
		return view.Advise(err, report.ErrNotStarted, view.Next("Progress", "admin progress "+id))
	}
	a, _ := c.Activity(in.Assignment)
	m := view.Say("%s, attempt %d at *%s*: *%s*.", c.Person(in.User).Name, o.Attempt.Number, a.Title, mark(o.Mark))
	if o.Before != nil {
		m.Line("The earlier score, %d, stays on record.", o.Before.Score)
	}
	if o.Best != o.Attempt {
		m.Line("Attempt %d, with %d, is the one that counts.", o.Best.Number, o.BestScore).Button("See that attempt", staffLine("report", o.Best))
	}
	if o.Unscored != nil {
		m.Line("Attempt %d has no score yet.", o.Unscored.Number).Button("See attempt "+strconv.Itoa(o.Unscored.Number), staffLine("report", *o.Unscored))
	}
	if in.Passed == nil && o.Mark.Score < session.PassMark && !o.Mark.Passed {
		m.Note("A pass is %d or more, unless you give `passed=yes` before the reason.", session.PassMark)
	}
	if o.Held {
		m.Line("They will see it once it is released.")
	}
	if o.Held && c.IsTeacher {
		m.Button("Release", "admin release "+id)
	}
	return c.Reply(m.Primary("Review", "admin review "+id))
}

// trailingKey matches a key at the end of a reason. Read as prose, it would put the score on another attempt than was meant.
var trailingKey = regexp.MustCompile(`(?:^|\s)(attempt|passed)=\S*$`)

func overrideArgs(c *command.Call) (in grade.OverrideInput, err error) {
	if in.AttemptInput, err = attemptArgs(c); err != nil {
		return in, err
	}
	if in.Score, err = setting.ParseInt("score", strings.TrimSuffix(strings.TrimSuffix(c.Arg("score"), "%"), "/100"), 0, 100); err != nil {
		return in, err
	}
	in.Reason = c.Arg("reason")
	if key := trailingKey.FindStringSubmatch(strings.ToLower(in.Reason)); key != nil && c.Filled == nil {
		return in, view.Refuse("Put `%s=` before the reason, which is all the rest of the line.", key[1]).At("reason")
	}
	if c.Arg("passed") != "" {
		in.Passed = new(bool)
		*in.Passed, err = setting.ParseBool("passed", c.Arg("passed"))
	}
	return in, err
}

func release(ctx context.Context, c *command.Call) error {
	return c.Update(ctx, func() error {
		a, err := c.ActivityArg()
		if err != nil {
			return err
		}
		r, err := grade.ReleaseAll(c.Teacher(), a.ID)
		if err != nil {
			return err
		}
		m := view.Say("Released %s of *%s*, and the students are being told.", phrase.Count(r.Shown, "grade", "grades"), a.Title)
		if r.Shown == 0 {
			m = view.Say("*%s* has no grade that is held back.", a.Title)
		}
		if r.Flagged > 0 {
			m.Line("Flagged among them: %d. You can still override those.", r.Flagged)
		}
		if r.Unscored > 0 {
			m.Line("%s", phrase.Count(r.Unscored, "session has no score yet.", "sessions have no score yet."))
		}
		if r.HoldsAgain {
			m.Note("Later grades are held again. To show them as they come, use `/challenge-admin set %s release=now`.", a.ID)
		}
		return c.Reply(m.Button("Review", "admin review "+string(a.ID)))
	})
}
