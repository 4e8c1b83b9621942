package grade

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/session"
)

// mostAppeals bounds what one attempt stores, and how often staff are called to it.
const mostAppeals = 5

func appeal(c *command.Call) error {
	a, err := c.ActivityArg()
	if err != nil {
		return err
	}
	// Which attempt is meant must not depend on a grade that is held back.
	mine := record.Of(c.Scope, a).ShownTo(c.Scope, c.User.ID)
	shown, ok := mine.Main()
	if n, _ := strconv.Atoi(c.Arg("number")); n > 0 && n <= len(mine) {
		shown = mine[n-1]
	}
	text := c.Arg("text")
	switch {
	case !ok || !shown.Played():
		return view.Refuse("You have no finished attempt at *%s*, so there is nothing to appeal yet.", a.Title).Then("Show", "show "+string(a.ID))
	case len(shown.Appeals) >= mostAppeals:
		return view.Refuse("One attempt can be appealed %d times. Please write to the staff yourself.", mostAppeals)
	case text == "" && c.Filled == nil:
		field := chat.Field{Name: "text", Label: "What should the staff look at?", Kind: chat.FieldParagraph, Required: true, Hint: "Point to the turn that you think was misjudged."}
		return c.Ask(chat.Form{Title: "Appeal", Fields: []chat.Field{field}}, c.Again("number", strconv.Itoa(shown.Number)))
	}
	if err := checkWords("text", text); err != nil {
		return err
	}
	at, _ := record.Get(c.Scope, shown.Ref)
	_, open := at.Appeal()
	at.Appeals = append(at.Appeals, record.Appeal{Text: text, At: c.At})
	at.Save(c.Scope)
	if open {
		return c.Reply(view.Say("That is added to your appeal, which is still with the staff.").Button("What is open", "list"))
	}
	c.TellStaff(view.Say("%s appeals attempt %d at *%s*:", c.Person(at.User).Name, at.Number, a.Title).Quote(text).Primary("Report", report.StaffLine("report", at.Ref)))
	m := view.Say("Your appeal of attempt %d at *%s* is with the staff. You will be told when they answer.", at.Number, a.Title)
	return c.Reply(m.Button("What is open", "list"))
}

// checkWords holds what is typed to what a form would take.
func checkWords(name, text string) error {
	switch n := utf8.RuneCountInString(text); {
	case !strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.So) }):
		return view.Refuse("The %s is missing.", name).At(name)
	case n > chat.MaxFieldLength:
		return view.Refuse("The %s may have %s characters, and this has %s.", name, view.Number(chat.MaxFieldLength), view.Number(n)).At(name)
	}
	return nil
}

func override(c *command.Call) error {
	as, p, theirs, err := report.Named(c)
	if err != nil {
		return err
	}
	o, err := readOverride(c)
	if err != nil {
		return err
	}
	at, err := report.Chosen(c, theirs)
	switch {
	case err != nil:
		return err
	case !at.Played():
		why := "had no turn"
		if at.UnderWay() {
			why = "is still under way"
		}
		r := view.Refuse("Attempt %d of %s %s, so it cannot be scored.", at.Number, p.Name, why)
		if at.Number > 1 {
			r.Line("For an earlier one, put `attempt=%d` before the reason.", at.Number-1)
		}
		return r.Then("Report", report.StaffLine("report", at.Ref))
	}
	before, had := at.Mark()
	// To confirm a score changes nothing.
	if had && o.Passed == nil && o.Score == before.Score && before.Passed != (o.Score >= session.PassMark) {
		o.Passed = &before.Passed
	}
	at.Overrides = append(at.Overrides, o)
	after, _ := at.Mark()
	m := view.Say("%s, attempt %d at *%s*: *%s*.", p.Name, at.Number, as.Title, after)
	if had {
		m.Line("The earlier score, %d, stays on record.", before.Score)
	}
	if best, _ := theirs.Counting(); best != at {
		mark, _ := best.Mark()
		m.Line("Attempt %d, with %d, is the one that counts.", best.Number, mark.Score).Button("See that attempt", report.StaffLine("report", best.Ref))
	}
	if latest, _ := theirs.Latest(); latest.HandedIn() && !latest.Marked() {
		m.Line("Attempt %d has no score yet.", latest.Number).Button("See attempt "+strconv.Itoa(latest.Number), report.StaffLine("report", latest.Ref))
	}
	if o.Passed == nil && !after.Passed {
		m.Note("A pass is %d or more, unless you give `passed=yes` before the reason.", session.PassMark)
	}
	if !answer(c, as, at, view.Say("Staff have scored your work.")) {
		m.Line("They will see it once it is released.").Button("Release", "admin release "+string(as.ID))
	}
	return c.Reply(m.Primary("Review", "admin review "+string(as.ID)))
}

func readOverride(c *command.Call) (o transcripts.Override, err error) {
	o = transcripts.Override{Reason: c.Arg("reason"), At: c.Now}
	if o.Score, err = command.ParseInt("score", strings.TrimSuffix(strings.TrimSuffix(c.Arg("score"), "%"), "/100"), 0, 100); err != nil {
		return o, err
	}
	// Read as prose, it would put the score on another attempt than was meant.
	if words := strings.Fields(strings.ToLower(o.Reason)); c.Filled == nil && len(words) > 0 {
		if key, _, _ := strings.Cut(words[len(words)-1], "="); key != words[len(words)-1] && (key == "attempt" || key == "passed") {
			return o, view.Refuse("Put `%s=` before the reason, which is all the rest of the line.", key).At("reason")
		}
	}
	if c.Arg("passed") != "" {
		passed, err := command.ParseBool("passed", c.Arg("passed"))
		if err != nil {
			return o, err
		}
		o.Passed = &passed
	}
	return o, checkWords("reason", o.Reason)
}

// answer announces a score that staff have decided on, which settles any appeal.
func answer(c *command.Call, as record.Assignment, at *record.Attempt, preface *view.Message) (told bool) {
	_, appealed := at.Appeal()
	for i, a := range at.Appeals {
		if a.Settled.IsZero() {
			at.Appeals[i].Settled, preface = c.Now, view.Say("Staff have answered your appeal.")
		}
	}
	if told = Announce(c.Scope, as, at, preface, false); !told && appealed {
		at.Tell(c.Scope, preface.Append(report.Result(c.Scope, as, at)), false)
	}
	return told
}
