package dialogues

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/language"
	"github.com/agon-chat/agon/session"
)

// mostAttempts is the highest number that an attempt can be asked for by.
const mostAttempts = 1000

func ownReport(c *command.Call) error {
	id, err := optionalAssignment(c)
	if err != nil {
		return err
	}
	number, err := c.Int("attempt", 1, mostAttempts)
	if err != nil {
		return err
	}
	r, err := report.Own(c.Participant(), report.OwnInput{Assignment: id, Preview: c.Has("preview"), Attempt: number})
	if err != nil {
		return view.Advise(err, report.ErrNotStarted, view.Next("What is open", "list"))
	}
	if r.Direct() {
		return c.Reply(result(r))
	}
	m := view.Title("%s", r.Title).Append(details(r)).File(transcript(r, phrase.New("You"), c.LanguageOf(c.Visitor().Caller)))
	if r.UnderWay() {
		m.Primary("Resume", about("resume", r.Ref))
	}
	if r.Preview() {
		return c.Reply(m.Note("A preview counts nowhere.").Button("Template", "admin template show "+r.Template))
	}
	m.Append(otherAttempts(r, reportLine))
	if !r.Appealed.IsZero() {
		m.Note("Your appeal of %s is with the staff.", c.Date(r.Appealed))
	} else if r.Mark != nil && !c.Course.Archived {
		m.Button("Appeal", fmt.Sprintf("appeal %s number=%d", r.Assignment, r.Number))
	}
	return c.Reply(m.Append(offerRetry(r)))
}

// details is the body of a report, for students and staff alike.
func details(r report.Result) *view.Message {
	if r.Direct() {
		return view.Say("%s", state(r.Session)).Append(verdict(r))
	}
	m := view.Say("%s · %s", stateAndCause(r.Session), effort(r.Session)).Append(verdict(r))
	if r.Graded && r.StaffReason != "" {
		m.Line("*The model's feedback*").Markdown(r.Feedback)
	}
	m.Append(rubricRows(r.Rows))
	if len(r.Dimensions) > 0 {
		m.Line("*Dimensions*")
	}
	for _, rating := range r.Dimensions {
		m.Item("%s: *%d*. %s", phrase.Word(rating.Dimension.Label()), rating.Score, rating.Rationale)
	}
	if list := checkpoints(r.Session, true); len(list.Blocks) > 0 {
		m.Line("*Checkpoints*").Append(list)
	}
	if r.Abridged {
		m.Note("The conversation was too long for the model, which read it abridged.")
	}
	return m
}

// mostOthers bounds the buttons to a person's other attempts.
const mostOthers = 5

// otherAttempts says which attempt this is, and offers the rest.
func otherAttempts(r report.Result, line func(report.Ref) string) *view.Message {
	m := new(view.Message)
	switch best := r.Best; {
	case r.Direct():
	case best.Direct:
		m.Note("This is attempt %d. What counts is what staff gave without an attempt: %s.", r.Number, score(best.Mark))
	case r.Attempts == 1:
		return m
	case best.Number == 0:
		m.Note("This is attempt %d.", r.Number)
	case best.Number == r.Number && best.SoFar:
		m.Note("This is attempt %d, the best of those with a score so far.", r.Number)
	case best.Number == r.Number:
		m.Note("This is attempt %d, the one that counts.", r.Number)
	case best.SoFar:
		m.Note("This is attempt %d. Attempt %d is the best of those with a score so far.", r.Number, best.Number)
	default:
		m.Note("This is attempt %d. Attempt %d is the one that counts.", r.Number, best.Number)
	}
	for n := max(1, r.Attempts-mostOthers+1); n <= r.Attempts; n++ {
		if n != r.Number {
			m.Button(fmt.Sprint("Attempt ", n), line(report.Ref{Assignment: r.Assignment, User: r.User, Number: n}))
		}
	}
	return m
}

// transcript returns the conversation as a file. Each message is set as a
// quotation, so that none can pass for another speaker's or for a milestone.
func transcript(r report.Result, student phrase.Phrase, in *language.Language) (name string, data []byte) {
	var b strings.Builder
	write := func(prefix string, p phrase.Phrase) { fmt.Fprintf(&b, "\n%s%s\n", prefix, phrase.Text(p.Render(in))) }
	fmt.Fprintf(&b, "# %s\n", r.Title)
	write("", phrase.New("Attempt %d, begun %s. %s.", r.Number, phrase.Date(r.Started, r.Zone), state(r.Session)))
	marked := 0
	for _, l := range r.Transcript {
		heading := phrase.New("Agent")
		switch {
		case l.Uncounted:
			heading = phrase.New("%s, not counted", student)
		case l.Speaker == session.Student:
			heading = phrase.New("%s, turn %d", student, l.Turn)
		case l.Turn > marked:
			marked = l.Turn
			for _, c := range r.Checkpoints {
				if c.Met != nil && c.Met.Turn == l.Turn && c.Met.Via == "" {
					write("", phrase.New("Milestone: %s.", phrase.Word(c.Label)))
				}
			}
		}
		write("## ", heading)
		fmt.Fprintf(&b, "\n> %s\n", strings.ReplaceAll(l.Text, "\n", "\n> "))
	}
	return fmt.Sprintf("%s-attempt-%d.md", cmp.Or(r.Assignment, "preview"), r.Number), []byte(b.String())
}

// attemptArgs reads which of a student's attempts a staff command names.
func attemptArgs(c *command.Call) (in report.AttemptInput, err error) {
	a, err := c.ActivityArg()
	if err != nil {
		return in, err
	}
	p, err := c.PersonArg("user")
	if err != nil {
		return in, err
	}
	number, err := c.Int("attempt", 1, mostAttempts)
	return report.AttemptInput{Assignment: a.ID, User: p.ID(), Attempt: number}, err
}

func staffReport(c *command.Call) error {
	in, err := attemptArgs(c)
	if err != nil {
		return err
	}
	d, err := report.ForStaff(c.Staff(), in)
	if err != nil {
		advice := view.Next("Progress", "admin progress "+string(in.Assignment))
		if !c.Course.Archived {
			advice.Offer("Give a score", chat.Plain, firstScoreForm(in))
		}
		return view.Advise(err, report.ErrNotStarted, advice)
	}
	m := dossier(c.Scope, d)
	if (d.Played || d.Direct()) && !c.Course.Archived {
		m.Offer("Give a score", chat.Primary, scoreForm(d))
	}
	if d.Played && !c.Course.Archived && c.IsTeacher {
		m.Button("Regrade", fmt.Sprintf("admin regrade %s @%s", d.Assignment, d.User))
	}
	m.Append(otherAttempts(d.Result, func(other report.Ref) string { return staffLine("report", other) }))
	return c.Reply(m.Button("Review", "admin review "+string(d.Assignment)))
}

// dossier is a report for staff, less its buttons.
func dossier(s *course.Scope, d report.Dossier) *view.Message {
	m := view.Title("%s: %s", d.Student.Name, d.Title).Append(details(d.Result)).Append(history(s, d))
	if d.Doubt.Reason != report.NoDoubt {
		m.Line("*To review:* %s", doubt(d.Doubt))
	}
	if d.Held {
		m.Note("The student cannot see this grade yet.")
	}
	if !d.Direct() {
		m.Note("Played under `%s@%d`.", d.Template, d.Version).File(transcript(d.Result, phrase.New("Student"), nil))
	}
	return m
}

// history lists every grade, override and appeal.
func history(s *course.Scope, d report.Dossier) *view.Message {
	m := new(view.Message)
	if len(d.Grades)+len(d.Overrides)+len(d.Appeals) > 0 {
		m.Line("*History*")
	}
	for _, g := range d.Grades {
		m.Item("%s: %s, by %s (judge %d, criteria of version %d, prompts %s)",
			s.Date(g.At), mark(report.Mark{Score: float64(g.Score), Passed: g.Passed}), g.Model, g.JudgeScore, g.Version, g.Prompts)
	}
	for i, o := range d.Overrides {
		given, marker := score(report.Mark{Score: o.Value(), Excused: o.Excused}), cmp.Or(d.Markers[i], "staff")
		switch {
		case o.Confirmed:
			m.Item("%s: %s, confirmed by %s", s.Date(o.At), given, marker)
		case o.Reason == "":
			m.Item("%s: %s, by %s", s.Date(o.At), given, marker)
		default:
			m.Item("%s: %s, by %s: %s", s.Date(o.At), given, marker, phrase.Shorten(o.Reason, 200))
		}
	}
	for _, a := range d.Appeals {
		if a.Settled.IsZero() {
			m.Item("%s: appealed, and not yet answered:", s.Date(a.At)).Quote(a.Text)
		} else {
			m.Item("%s: appealed: %s", s.Date(a.At), phrase.Shorten(a.Text, 200))
		}
	}
	return m
}

func doubt(d report.Doubt) phrase.Phrase {
	switch {
	case d.Reason == report.Unearned:
		return phrase.New("flagged. The judge gave %s, though no required checkpoint was met.", mark(d.Mark))
	case d.Reason == report.AtOdds:
		return phrase.New("flagged. The judge gave %s; the dimensions average %.0f.", mark(d.Mark), d.Dimensions)
	case d.Reason == report.Unsupported:
		return phrase.New("flagged. The judge gave %s, but its evidence for %s is not in the transcript.", mark(d.Mark), strings.Join(d.Rows, ", "))
	case d.Reason == report.GivenUp:
		return phrase.New("pending, and no longer tried: %s", d.Trouble)
	case d.Reason == report.Pending && d.Trouble != "":
		return phrase.New("pending: %s", d.Trouble)
	case d.Reason == report.Pending:
		return phrase.New("pending, being graded.")
	case d.Reason == report.Unscored:
		return phrase.New("a worksheet with no score.")
	}
	return phrase.New("waiting for the model: %s", d.Trouble)
}
