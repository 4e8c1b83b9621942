package dialogues

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/face/slash/activities"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/face/slash/templates"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/session"
)

// Kind is the activities.Kind of assignments.
type Kind struct{}

// Name implements activities.Kind.
func (Kind) Name() course.Kind { return course.Assignment }

// Keys implements activities.Kind.
func (Kind) Keys() []command.Arg {
	return []command.Arg{
		{Name: "template", Type: command.Key, Help: "Such as night-bus or night-bus@2", Complete: templates.Complete},
		{Name: "theme", Type: command.Key, Help: "A story for the agent to speak in"},
		activities.OpensKey,
		activities.ClosesKey,
		{Name: "attempts", Type: command.Key, Help: "Default 3; the best counts"},
		{Name: "dimensions", Type: command.Key, Help: "Students see the four dimensions; default yes"},
		{Name: "show_rubric", Type: command.Key, More: true, Help: "Students see the rubric; default yes"},
		{Name: "reply_in", Type: command.Key, More: true, Help: "Whose language the agent uses: scenario (default) or student"},
		{Name: "release", Type: command.Key, Choices: []string{"now", "close", "review"}, Help: "When students see grades; default now"},
		{Name: "budget", Type: command.Key, Help: "Most model tokens; default none"},
		activities.RemindKey,
		{Name: activity.PointsKey, Type: command.Key, More: true, Help: "What its gradebook column is out of; default 100"},
		{Name: activity.DueKey, Type: command.Key, More: true, Help: "When work starts to be late; default never"},
		{Name: activity.LateKey, Type: command.Key, More: true, Help: "What lateness costs, such as 10% a day"},
	}
}

// Advice implements activities.Kind.
func (Kind) Advice(by course.Teacher, a course.Activity) *view.Message {
	advice, m := report.Advise(by, a.ID), new(view.Message)
	if advice.HasDraft {
		m.Note("It uses `%s`, not the draft.", advice.Version.Name())
	}
	m.Append(otherCriteria(a.ID, advice))
	if advice.NeverReleased {
		m.Note("With no closing date, its grades are held until you close it or use `/challenge-admin release`.")
	}
	return m
}

func otherCriteria(id course.ActivityID, advice report.Advice) *view.Message {
	if advice.RegradedBy == 0 {
		return new(view.Message)
	}
	m := view.Say("`%s` was regraded by the criteria of version %d, but still names version %d, by which new sessions are graded.", id, advice.RegradedBy, advice.Version.Number)
	return m.Also("To change that, use `/challenge-admin set %s template=%s@%d`.", id, advice.Version.Template, advice.RegradedBy)
}

func (d commands) assign(c *command.Call) error {
	settings := c.Keys()
	delete(settings, "id")
	settings["template"] = c.Arg("template")
	change, err := d.Assign(c.Teacher(), c.Arg("id"), settings)
	if taken, ok := errors.AsType[dialogue.TakenError](err); ok {
		advice := view.Also("Change it with `/challenge-admin set`, or give this one another id, as in `id=%s-2`.", taken.ID)
		return view.Advise(err, nil, advice.Button("Settings", "admin set "+string(taken.ID)))
	}
	if err != nil {
		return err
	}
	m := activities.Report(c.Teacher(), Kind{}, change)
	if c.Course.Title == course.DefaultTitle {
		m.Note("Students see this course as “%s”. Name it, and say where it is, with `/challenge-admin course set title=… timezone=…`.", c.Course.Title)
	}
	if d.Talk.Agent == nil {
		m.Note("The bot has no model, so it runs as a worksheet, which you score yourself.")
	}
	id := string(change.Activity.ID)
	return c.Reply(m.Button("Show", "show "+id).Button("Settings", "admin set "+id))
}

// Standing implements activities.Kind.
func (Kind) Standing(id course.ActivityID, standing activity.Standing) (phrase.Phrase, *view.Message) {
	st := standing.Detail.(report.Standing)
	text, next := phrase.New("not started"), new(view.Message)
	if st.Main != nil {
		text = outcome(*st.Main)
	}
	switch {
	case st.UnderWay != nil:
		if st.UnderWay.Ref != st.Main.Ref {
			text = phrase.New("%s; another attempt %s", text, outcome(report.Result{Session: *st.UnderWay}))
		}
		next.Primary("Resume", "resume "+string(id))
	case st.MayStart:
		next.Primary("Start", "start "+string(id))
	case st.Used, st.Main != nil:
		next.Primary("Report", "report "+string(id))
	}
	return text, next
}

// outcome says in a few words how an attempt stands.
func outcome(r report.Result) phrase.Phrase {
	switch {
	case r.Mark != nil && r.Mark.Excused:
		return mark(*r.Mark)
	case r.Mark != nil && r.DaysLate > 0:
		return phrase.New("scored %s, %s", markOutOf(*r.Mark, r.Points), daysLate(r.DaysLate))
	case r.Mark != nil:
		return phrase.New("scored %s", markOutOf(*r.Mark, r.Points))
	case r.Live:
		return phrase.New("under way, %d of %d turns used", r.Turns, session.MaxTurns)
	case r.UnderWay():
		return phrase.New("paused, %d of %d turns used", r.Turns, session.MaxTurns)
	case r.Withheld:
		return phrase.New("handed in, grade not yet released")
	case r.Pending:
		return phrase.New("handed in, grade pending")
	}
	return phrase.New("%s", phrase.Word(strings.ToLower(r.Status.Label())))
}

// Show implements activities.Kind.
func (k Kind) Show(ctx context.Context, c *command.Call, a course.Activity) error {
	return c.View(ctx, func() error {
		shown, err := report.Show(c.Participant(), a.ID)
		if err != nil {
			return err
		}
		m, id := withReadings(c.Scope, card(c.Scope, shown.Card), shown.Card), string(a.ID)
		text, next := k.Standing(a.ID, shown.Standing)
		st := shown.Standing.Detail.(report.Standing)
		if st.Used || st.Main != nil && st.Main.Mark != nil {
			m.Line("You: %s.", text)
		}
		m.Append(next)
		if shown.Standing.Done && st.Main.MayRetry {
			m.Button("Try again", "start "+id)
		}
		if shown.Version != "" {
			m.Note("For staff: this is `%s`.", shown.Version)
			m.Button("Progress", "admin progress "+id).Button("Settings", "admin set "+id).Button("Preview", "admin preview "+shown.Version)
		}
		return c.Reply(m)
	})
}

// longestPost keeps a long scenario from filling the channel.
const longestPost = 1200

func postCard(s *course.Scope, n report.OpenedNotice) {
	start := new(view.Message).Primary("Start", "start "+string(n.ID))
	if t := n.Task; utf8.RuneCountInString(t.Scenario+t.Constraints+t.Goal+t.Theme) > longestPost {
		n.Task = nil
		start.Button("Read it first", "show "+string(n.ID))
	} else if len(n.Rubric) > 0 {
		start.Button("See the rubric", "show "+string(n.ID))
	} else if len(n.Readings) > 0 {
		start.Button("Get the readings", "show "+string(n.ID))
	}
	if n.ReadingsCame {
		start.Line("The readings are here now, so you can start.")
	}
	n.Rubric = nil // it would fill the channel
	send.Post(s, withReadings(s, card(s, n.Card), n.Card).Append(start))
}

func card(s *course.Scope, c report.Card) *view.Message {
	m := view.Title("%s", c.Title).Markdown(c.Description)
	if c.Task != nil {
		m.Append(task(*c.Task))
	}
	m.Append(templates.Readings(c.Readings)).Append(templates.Rubric(c.Rubric, c.PassMark))
	facts := []phrase.Phrase{phrase.New("`%s`", c.ID), limits(c.TimeLimit), phrase.Count(c.Terms.Attempts, "attempt", "attempts; the best counts")}
	if c.Points > 0 {
		facts = append(facts, phrase.New("worth %g points", c.Points))
	}
	if c.ReleaseAtClose {
		facts = append(facts, phrase.New("grades come out when it closes"))
	} else if c.Held {
		facts = append(facts, phrase.New("grades come out once staff have looked them over"))
	}
	return m.Append(activities.Dates(s, c.Terms)).Append(activities.LateRule(c.Late)).Note("%s", phrase.Join(" · ", facts...))
}

func task(t report.Task) *view.Message {
	m := new(view.Message).Markdown(t.Scenario)
	if t.Constraints != "" {
		m.Line("*Constraints:* %s", t.Constraints)
	}
	if t.Theme != "" {
		m.Line("*Setting:* %s", t.Theme)
	}
	return m.Line("*Goal:* %s", phrase.Word(t.Goal)).Line("*%s.* %s", phrase.Word(t.Guide.Title), phrase.Word(t.Guide.Rules))
}

// limits says how long a session may be.
func limits(timeLimit time.Duration) phrase.Phrase {
	if timeLimit == 0 {
		return phrase.New("Up to %d turns", session.MaxTurns)
	}
	return phrase.New("Up to %d turns and %s of your own time", session.MaxTurns, phrase.Duration(timeLimit))
}

// Export implements activities.Kind.
func (Kind) Export(ctx context.Context, c *command.Call, a course.Activity) error {
	id := string(a.ID)
	return c.View(ctx, func() error {
		if c.Arg("format") != "json" {
			csv, n, err := report.ExportTable(c.Staff(), a.ID)
			if err != nil {
				return err
			}
			m := view.Say("*%s*: %s.", a.Title, phrase.Count(n, "session", "sessions")).File(id+".csv", csv)
			return c.Reply(m.Button("With transcripts", "admin export "+id+" json").Button("Gradebook", "admin export grades"))
		}
		file, err := report.ExportFile(c.Staff(), a.ID)
		if err != nil {
			return err
		}
		data, err := json.MarshalIndent(file, "", "  ")
		if err != nil {
			return err
		}
		m := view.Say("*%s*: %s.", a.Title, phrase.Count(len(file.Sessions), "session", "sessions"))
		m.Note("It has names and your criteria. `agon calibrate` reads it, to measure a model against the scores that you gave.")
		return c.Reply(m.File(id+".json", data).Button("As a table", "admin export "+id))
	})
}

func usage(c *command.Call) error {
	var (
		rows  [][]string
		total session.Usage
	)
	for _, cost := range report.Costs(c.Teacher()) {
		rows = append(rows, []string{cmp.Or(string(cost.Assignment), "(previews)"), phrase.Number(cost.Input + cost.Output), budgetCell(cost.Budget)})
		total.Input += cost.Input
		total.Cached += cost.Cached
		total.Output += cost.Output
	}
	prompts := 0
	for _, cost := range contest.Costs(c.Teacher()) {
		rows = append(rows, []string{string(cost.Contest), phrase.Number(cost.Tokens), budgetCell(int64(cost.Budget))})
		prompts += cost.Tokens
	}
	if len(rows) == 0 {
		return c.Reply(view.Say("*%s* has used no model tokens.", c.Course.Title).Button("What is open", "list"))
	}
	m := view.Title("Model tokens").Table([]string{"For", "Used>", "Budget>"}, rows)
	m.Line("Dialogues: %s in, of which %s cached, and %s out.", phrase.Number(total.Input), phrase.Number(total.Cached), phrase.Number(total.Output))
	if prompts > 0 {
		m.Line("Contests' prompts: %s, in and out. In all: %s.", phrase.Number(prompts), phrase.Number(total.Input+total.Output+int64(prompts)))
	}
	return c.Reply(m.Note("Cap one with `/challenge-admin set ID budget=2000000`.").Button("What is open", "list"))
}

func budgetCell(tokens int64) string {
	if tokens == 0 {
		return "none"
	}
	return phrase.Number(tokens)
}

func tellBudget(s *course.Scope, n report.BudgetNotice) {
	m := view.Say("*%s* has used its budget of %s. Dialogues under way will be finished and graded, but no new one can start.",
		n.Assignment.Title, phrase.Count(n.Budget, "token", "tokens"))
	m.Line("To go on, use `/challenge-admin set %s budget=%d`, or any other figure.", n.Assignment.ID, 2*n.Used)
	send.Staff(s, m.Button("Usage", "admin course usage"))
}

func tellFailure(s *course.Scope, n report.FailureNotice) {
	m := view.Say("The model is failing:").Quote(n.Reason)
	m.Line("Students' turns are safe and their clocks stand still. The bot keeps trying, and all goes on by itself once the model answers.")
	send.Staff(s, m.Button("Review", "admin review"))
}
