package dialogues_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/session"
)

const (
	scenario = "The council can fund the night bus or the school route, not both."
	criteria = "Reward any mention of lighthouse keepers."

	// week1 closes three hours after a World begins.
	ethics = `
title: Ethics 101
templates:
  - id: night-bus
    title: The night bus
    type: socratic
    description: A quarrel in Zanzibar.
    scenario: ` + scenario + `
    criteria: ` + criteria + `
  - {id: quick-bus, title: The quick bus, type: socratic, scenario: Which route stays?, time_limit: 10m}
assignments:
  - {id: week1, template: night-bus, closes: 2027-01-11 11:59}
  - {id: quick, template: quick-bus}
`
	untilClosed = 3*time.Hour + course.Grace

	// The scripted judge takes these two for a whole dialogue, and weak for no progress.
	first  = "The night bus should stay, for the cleaners."
	second = "The children's families can share their cars."
	weak   = "I dunno, both routes seem to matter."

	opening  = "Where would you begin?"
	feedback = "You gave your reasons."
)

type class struct {
	*bottest.World
	t                 testing.TB
	model             *scripted.Model
	teacher, ana, ben bottest.Person
}

func newClass(t *testing.T) *class {
	t.Parallel()
	model := new(scripted.Model)
	return found(t, bottest.New(t, bot.Config{Agent: model}), model)
}

func found(t testing.TB, w *bottest.World, model *scripted.Model) *class {
	c := &class{World: w, t: t, model: model, teacher: w.Teacher(), ana: w.Person("ana"), ben: w.Person("ben")}
	c.teacher.Do("/challenge-admin apply", bottest.File{Name: "course.yaml", Data: ethics}).Says("week1")
	return c
}

func (c *class) admin(line string) bottest.Heard {
	c.t.Helper()
	return c.teacher.Do("/challenge-admin " + line)
}

// complete plays an attempt at week1 to its end, and returns what followed the last turn.
func (c *class) complete(p bottest.Person) bottest.Heard {
	c.t.Helper()
	p.Do("/challenge start week1").Says(opening)
	p.Say(first)
	return p.Say(second)
}

// expect checks cells, given as "column=value", of a person's last row in an export.
func (c *class) expect(id, name string, cells ...string) {
	c.t.Helper()
	rows, err := csv.NewReader(bytes.NewReader(c.admin("export " + id).File(".csv"))).ReadAll()
	if err != nil {
		c.t.Fatal(err)
	}
	for _, row := range slices.Backward(rows[1:]) {
		if row[0] != name {
			continue
		}
		for _, cell := range cells {
			column, want, _ := strings.Cut(cell, "=")
			if i := slices.Index(rows[0], column); i < 0 || row[i] != want {
				c.t.Fatalf("want %s in\n%v\n%v", cell, rows[0], row)
			}
		}
		return
	}
	c.t.Fatalf("%s has no row in %v", name, rows)
}

// lastPrompt returns the text of the latest request of a kind.
func (c *class) lastPrompt(call session.Call) string {
	for _, req := range slices.Backward(c.model.Requests()) {
		if req.Call == call {
			return scripted.Prompt(req)
		}
	}
	return ""
}

// once fails the test unless each text was said exactly once.
func once(t testing.TB, h bottest.Heard, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if n := strings.Count(h.String(), text); n != 1 {
			t.Fatalf("%q was said %d times in:\n%s", text, n, h)
		}
	}
}

// inOrder fails the test unless the text has the parts in that order.
func inOrder(t testing.TB, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var ok bool
		if _, rest, ok = strings.Cut(rest, part); !ok {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}

func join(steps ...bottest.Heard) bottest.Heard {
	all := steps[0]
	for _, h := range steps[1:] {
		all.Posts = slices.Concat(all.Posts, h.Posts)
	}
	return all
}

// modelFunc lets a test stand between the bot and a model.
type modelFunc func(context.Context, session.Request) (session.Response, error)

func (f modelFunc) Complete(ctx context.Context, req session.Request) (session.Response, error) {
	return f(ctx, req)
}
