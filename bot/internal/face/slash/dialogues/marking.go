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

// scoreForm is the way to override without typing a command. It is refused if the attempt has changed since the report.
func scoreForm(d report.Dossier) view.Action {
	field := chat.Field{Name: "score", Label: "Score: 0 to 100, 17/20 or excused", Required: true}
	if d.Mark != nil {
		field.Value, field.Hint = score(d.Earned).String(), "Leave it as it is to confirm it."
	}
	var given, levels []string
	for _, row := range d.Rows {
		given = append(given, fmt.Sprintf("%s:%g", row.ID, row.Points))
	}
	for _, row := range d.Rubric {
		levels = append(levels, row.ID+": "+grade.LevelPoints(row))
	}
	if d.ByRows {
		field.Value = strings.Join(given, ", ")
	}
	if len(levels) > 0 {
		field.Label, field.Hint = "Each row's points, or a score, or excused", strings.Join(levels, "; ")
	}
	if d.DaysLate > 0 {
		field.Hint = strings.TrimSpace("Any penalty for lateness comes off afterwards. " + field.Hint)
	}
	return view.Action{Line: staffLine("override", d.Ref), Args: chat.Args{"seen": d.Stamp}, Form: &chat.Form{Title: "Give a score", Fields: []chat.Field{
		field,
		{Name: "passed", Label: "Passed", Kind: chat.FieldChoice, Hint: "If empty, the pass mark decides.",
			Choices: []chat.Choice{{Label: "Yes", Value: "yes"}, {Label: "No", Value: "no"}}},
		{Name: "reason", Label: "Reason", Kind: chat.FieldParagraph, Required: true, Hint: "The student reads this."},
	}}}
}

// firstScoreForm is the scoreForm for someone with neither an attempt nor a score.
func firstScoreForm(in report.AttemptInput) view.Action {
	d := report.Dossier{Stamp: grade.SeenNothing}
	d.Assignment, d.User = in.Assignment, in.User
	return scoreForm(d)
}

func override(c *command.Call) error {
	if c.Has("after") { // overrideAndGoOn does it, since finding the next attempt is slow
		_, err := overrideArgs(c)
		return err
	}
	m, err := giveScore(c)
	if err != nil {
		return err
	}
	return c.Reply(m.Primary("Review", "admin review "+string(c.Ref().ID)))
}

func overrideAndGoOn(ctx context.Context, c *command.Call) error {
	return markInTurn(ctx, c, giveScore)
}

// giveScore records the score of an override command, and says what it has come to.
func giveScore(c *command.Call) (*view.Message, error) {
	in, err := overrideArgs(c)
	if err != nil {
		return nil, err
	}
	o, err := grade.Override(c.Staff(), in)
	if unplayed, ok := errors.AsType[grade.UnplayedError](err); ok {
		advice := view.Next("Report", staffLine("report", unplayed.Attempt))
		if n := unplayed.Attempt.Number; n > 1 {
			advice.Line("For an earlier one, put `attempt=%d` before the reason.", n-1)
		}
		return nil, view.Advise(err, nil, advice)
	}
	if err != nil {
		return nil, adviseIfStale(c, view.Advise(err, report.ErrNotStarted, view.Next("Progress", "admin progress "+string(in.Assignment))))
	}
	m := describeOverride(c.Scope, o)
	a, _ := c.Activity(in.Assignment)
	if n, plain := setting.ParseDecimal(c.Arg("score")); plain && n > 0 && n <= a.Points && a.Points < 100 {
		m.Line("A plain number is out of 100. If you meant points, give the score again as `%g/%g`.", n, a.Points)
	}
	if in.Passed == nil && !o.Mark.Excused && !o.Mark.Passed && !o.Attempt.Direct() && !c.Has("after") {
		m.Note("To let it pass, give `passed=yes` before the reason.")
	}
	if o.Held {
		m.Line("They will see it once it is released.")
	}
	if o.Held && c.IsTeacher && !c.Has("after") {
		m.Button("Release", "admin release "+string(in.Assignment))
	}
	return m, nil
}

func describeOverride(s *course.Scope, o grade.Overridden) *view.Message {
	a, _ := s.Activity(o.Attempt.Assignment)
	name, given := s.Person(o.Attempt.User).Name, markOutOf(o.Mark, a.Points)
	m := view.Say("%s, attempt %d at *%s*: *%s*.", name, o.Attempt.Number, a.Title, given)
	if o.Attempt.Direct() {
		m = view.Say("%s, with no attempt at *%s*: *%s*.", name, a.Title, given)
	}
	if o.Mark.Penalty > 0 {
		m.Line("That is after %g came off for lateness. `/challenge-admin extend` with `due=` lifts the penalty.", o.Mark.Penalty)
	}
	switch {
	case o.BeforeBy != "":
		m.Line("It replaces the mark that %s gave, %s, which stays on record.", o.BeforeBy, score(*o.Before))
	case o.Before != nil:
		m.Line("The earlier score, %s, stays on record.", score(*o.Before))
	}
	switch {
	case o.Best == o.Attempt:
	case o.Best.Direct():
		m.Line("What counts is what staff gave without an attempt: %s.", score(o.BestMark)).Button("See that score", staffLine("report", o.Best))
	default:
		m.Line("Attempt %d, with %s, is the one that counts.", o.Best.Number, score(o.BestMark)).Button("See that attempt", staffLine("report", o.Best))
	}
	if o.Unscored != nil {
		m.Line("Attempt %d has no score yet.", o.Unscored.Number).Button("See attempt "+strconv.Itoa(o.Unscored.Number), staffLine("report", *o.Unscored))
	}
	return m
}

// adviseIfStale offers the report again, and the way on, after a refusal of a score from an outdated view.
func adviseIfStale(c *command.Call, err error) error {
	stale, ok := errors.AsType[grade.StaleError](err)
	if !ok {
		return err
	}
	advice := view.Next("Report", staffLine("report", stale.Attempt))
	if c.Has("after") {
		advice.Offer("Next", chat.Plain, nextAfter(c, stale.Attempt))
	}
	return view.Advise(err, nil, advice)
}

// trailingKey matches a key at the end of a reason. Read as prose, it would put the score on another attempt than was meant.
var trailingKey = regexp.MustCompile(`(?:^|\s)(attempt|passed)=\S*$`)

func overrideArgs(c *command.Call) (in grade.OverrideInput, err error) {
	if _, err := c.AddMentioned("user"); err != nil { // they may never have come
		return in, err
	}
	if in.AttemptInput, err = attemptArgs(c); err != nil {
		return in, err
	}
	if in.Score, err = grade.ParseScore(c.Arg("score")); err != nil {
		return in, err
	}
	in.Reason, in.Seen = c.Arg("reason"), c.Arg("seen")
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
		r, err := grade.ReleaseAll(c.Teacher(), a.ID, c.Arg("section"))
		if err != nil {
			return err
		}
		m := view.Say("Released %s of *%s*, and the students are being told.", phrase.Count(r.Shown, "grade", "grades"), a.Title)
		if r.Shown == 0 {
			m = view.Say("*%s* has no grade that is held back.", a.Title)
		}
		if r.Section != "" {
			m.Also("That is for section %s only.", r.Section)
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
