package templates

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/session"
)

// materials shows what a teacher has added to a brief, secrets included.
func materials(v template.Version) *view.Message {
	m := new(view.Message).Append(Readings(v.Readings))
	if v.Materials.Agent != "" {
		m.Line("*Agent*").Markdown(v.Materials.Agent)
	}
	if len(v.Materials.Checkpoints) > 0 {
		m.Line("*Checkpoints*")
	}
	for _, c := range v.Materials.Checkpoints {
		facts := []phrase.Phrase{phrase.New("*%s* (`%s`).", c.Title, c.ID), phrase.New("Met when: %s", c.MetWhen)}
		if c.Ask != "" {
			facts = append(facts, phrase.New("Asks: “%s”", c.Ask))
		}
		if c.After != "" {
			facts = append(facts, phrase.New("It opens after `%s`.", c.After))
		}
		if c.Optional {
			facts = append(facts, phrase.New("It is optional."))
		}
		m.Item("%s", phrase.Join(" ", facts...))
	}
	m.Append(Rubric(v.Materials.Rubric, cmp.Or(v.Materials.PassMark, session.PassMark)))
	if len(v.Materials.Misconceptions) > 0 {
		m.Line("*Misconceptions*, which neither students nor the agent see")
	}
	for _, one := range v.Materials.Misconceptions {
		m.Item("`%s`: %s", one.ID, one.Means)
	}
	if len(v.Examples) > 0 {
		m.Note("It has marked examples: see `/challenge-admin template example list %s`.", v.Template)
	}
	return m
}

// Points writes a rubric's points with no needless decimals.
func Points(points float64) string {
	return strconv.FormatFloat(math.Round(points*100)/100, 'f', -1, 64)
}

// Rubric shows a rubric's rows, each with its levels from the highest down.
func Rubric(rubric session.Rubric, passMark int) *view.Message {
	if len(rubric) == 0 {
		return new(view.Message)
	}
	rows, most := new(view.Message), 0.0
	for _, row := range rubric {
		levels := row.Rising()
		most += levels[len(levels)-1].Points
		rows.Line("*%s*", row.Title)
		if row.About != "" {
			rows.Also("%s", row.About)
		}
		for _, level := range slices.Backward(levels) {
			rows.Item("%s: %s", phrase.Decimal(level.Points), level.Means)
		}
	}
	return view.Say("*Rubric:* %s points in all, and %d%% passes.", phrase.Decimal(most), passMark).Append(rows)
}

// Readings names a version's readings.
func Readings(list []template.Reading) *view.Message {
	m := new(view.Message)
	for _, r := range list {
		switch {
		case r.Awaited():
			m.Line("*Reading:* %s, which the staff have yet to upload", r.Name)
		case r.Pages != "":
			m.Line("*Reading:* %s, pages %s", r.Name, r.Pages)
		default:
			m.Line("*Reading:* %s", r.Name)
		}
	}
	return m
}

// ReadingAdvice says which of a version's readings to upload or, once they are there, what they will cost.
func ReadingAdvice(s *course.Scope, v template.Version) *view.Message {
	m := new(view.Message)
	if awaited := v.Awaited(); len(awaited) > 0 {
		m.Line("Nobody can start `%s` until you upload %s, with `/challenge-admin template reading add %s`.", v.Template, phrase.Few(awaited), v.Template)
		return m.Primary("Upload a reading", "admin template reading add "+v.Template)
	}
	if len(v.Readings) == 0 {
		return m
	}
	cost := v.Cost(s)
	m.Line("A session will take about %s tokens, of which the readings are %s, before any saving from a cache.", roughly(cost.Session), roughly(cost.Readings))
	if cost.Students > 1 {
		m.Also("For your %s students, that is %s an attempt.", phrase.Number(cost.Students), roughly(cost.Session*int64(cost.Students)))
	}
	return m
}

// roughly writes an estimate to two significant figures.
func roughly(n int64) string {
	unit := int64(1)
	for n/unit >= 100 {
		unit *= 10
	}
	return phrase.Number((n + unit/2) / unit * unit)
}

// Saved follows the report of a change with what to do next.
func Saved(m *view.Message, v template.Details) *view.Message {
	if v.IsDraft() {
		m.Note("That is in the draft. Students get none of it until it is published and assigned.")
	}
	return addNextSteps(m, v)
}

func importRubric(ctx context.Context, c *command.Call) error {
	data, err := c.Read(ctx)
	if err != nil {
		return err
	}
	rubric, err := template.ReadRubric(data)
	if err != nil {
		return err
	}
	return c.Update(ctx, func() error {
		v, err := template.SetRubric(c.Teacher(), c.Arg("id"), rubric)
		if err != nil {
			return err
		}
		m := view.Say("Read a rubric of %s for *%s*. Please check it.", phrase.Count(len(rubric), "row", "rows"), v.Title)
		return c.Reply(Saved(m.Append(Rubric(rubric, cmp.Or(v.Materials.PassMark, session.PassMark))), v))
	})
}
