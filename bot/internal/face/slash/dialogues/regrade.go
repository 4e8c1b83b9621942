package dialogues

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

func (d commands) regrade(ctx context.Context, c *command.Call) error {
	if c.Has("apply") || c.Has("discard") {
		return c.Update(ctx, func() error { return decide(c) })
	}
	var plan grade.Plan
	err := c.View(ctx, func() error {
		r, err := regradeArgs(c)
		if err != nil {
			return err
		}
		plan, err = d.Grader.PlanRegrade(c.Teacher(), grade.RegradeInput{Assignment: r.Assignment, Only: r.Only, Version: c.Arg("version")})
		err = view.Advise(err, grade.ErrNoModel, view.Also("Give scores with `/challenge-admin override`.").Button("Review", "admin review "+string(r.Assignment)))
		return view.Advise(err, grade.ErrNothingToGrade, view.Next("Progress", "admin progress "+string(r.Assignment)))
	})
	if err != nil {
		return err
	}
	return c.Update(ctx, func() error {
		r, n := grade.StartRegrade(c.Teacher(), plan, c.ReplyTo)
		m := view.Say("Grading %s again. You will see old and new side by side, and nothing changes until you apply it.", phrase.Count(n, "session", "sessions"))
		return c.Reply(m.Offer("Cancel", chat.Plain, decision(r, "discard")))
	})
}

// regradeArgs reads which assignment, whose work and which regrade a command is about.
func regradeArgs(c *command.Call) (grade.Regrade, error) {
	a, err := c.ActivityArg()
	var p course.Person
	if err == nil && c.Arg("user") != "" {
		p, err = c.PersonArg("user")
	}
	return grade.Regrade{ID: hiddenNumber(c, "apply") + hiddenNumber(c, "discard"), Assignment: a.ID, Only: p.ID()}, err
}

// decision returns the action that applies or discards a regrade.
func decision(r grade.Regrade, verb string) view.Action {
	args := chat.Args{"assignment": string(r.Assignment), verb: strconv.FormatInt(r.ID, 10)}
	if r.Only != "" {
		args["user"] = command.Mention(r.Only)
	}
	return view.Action{Line: "admin regrade", Args: args}
}

func decide(c *command.Call) error {
	r, err := regradeArgs(c)
	if err != nil {
		return err
	}
	review := view.Next("Review", "admin review "+string(r.Assignment))
	if c.Has("discard") {
		if err := grade.DiscardRegrade(c.Teacher(), r); err != nil {
			return view.Advise(err, grade.ErrRegradeGone, review)
		}
		return c.Reply(view.Say("The regrade is discarded, and no grade has changed.").Append(review))
	}
	done, err := grade.ApplyRegrade(c.Teacher(), r)
	if err != nil {
		return view.Advise(err, grade.ErrRegradeGone, review)
	}
	m := view.Say("Applied %s, which changed %s. Earlier grades stay on record.",
		phrase.Count(done.Grades, "new grade", "new grades"), phrase.Count(done.Changed, "result", "results"))
	if len(done.Outdated) > 0 {
		m.Line("Left as they are, since they were graded again after this comparison: %s.", phrase.Shorten(strings.Join(done.Outdated, ", "), 500))
	}
	m.Append(otherCriteria(r.Assignment, report.Advise(c.Teacher(), r.Assignment)))
	m.Note("Students whose results changed are told, once their grades are released.")
	return c.Reply(m.Append(review).Button("Export", "admin export "+string(r.Assignment)))
}

// mostRows is how many of a comparison's rows go in the message. Its file has all.
const mostRows = 12

func showComparison(s *course.Scope, n grade.ComparisonNotice) {
	m := view.Title("Regrade of %s", n.Title).Append(sideBySide(n.Graded))
	if len(n.Failed) > 0 {
		m.Line("Could not be graded, and will stay as it is: %s. For %s, %s",
			phrase.Count(len(n.Failed), "session", "sessions"), n.Failed[0].Student.Name, n.Failed[0].Failure)
	}
	if len(n.Graded) == 0 {
		m.Button("Review", "admin review "+string(n.Assignment))
	} else {
		m.Line("Nothing has changed yet.").File(string(n.Assignment)+"-regrade.csv", n.CSV())
		m.Offer("Apply", chat.Primary, decision(n.Regrade, "apply")).Offer("Discard", chat.Plain, decision(n.Regrade, "discard"))
	}
	send.To(s, n.ReplyTo, outbox.Letter{Message: m, Confidential: true})
}

func sideBySide(pairs []grade.Pair) *view.Message {
	var (
		rows                          [][]string
		up, down, flipped, overridden int
	)
	for _, p := range pairs {
		name, old := fmt.Sprintf("%s (%d)", p.Student.Name, p.Attempt), "none"
		if p.Old != nil {
			old = strconv.Itoa(p.Old.Score)
		}
		switch {
		case p.Overridden:
			name = "* " + name
			overridden++
		case p.Old == nil:
		case p.New.Score > p.Old.Score:
			up++
		case p.New.Score < p.Old.Score:
			down++
		}
		if p.Old != nil && !p.Overridden && p.Old.Passed != p.New.Passed {
			flipped++
		}
		rows = append(rows, []string{name, old, strconv.Itoa(p.New.Score)})
	}
	m := new(view.Message).Table([]string{"Student (attempt)", "Old>", "New>"}, rows[:min(len(rows), mostRows)])
	switch {
	case len(pairs) == 1:
		m.Line("The new feedback:").Quote(pairs[0].New.Feedback)
	case len(pairs) > 1:
		m.Line("Of %d, %d would go up and %d down, and %d between pass and fail. The file has every one, with its feedback.", len(pairs), up, down, flipped)
	}
	if overridden > 0 {
		m.Note("%s Has a score from staff, which goes on standing.", "*")
	}
	return m
}
