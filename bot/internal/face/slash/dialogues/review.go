package dialogues

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/bot/internal/machinery/when"
	"github.com/agon-chat/agon/internal/base/cell"
)

const (
	reviewPage = 8
	// mostNamed is how many of those cut short a message names. Its file has all.
	mostNamed = 20
)

func (d commands) review(ctx context.Context, c *command.Call) error {
	if c.Has("restore") {
		c.NeedTeacher()
		return c.Update(ctx, func() error { return d.restore(c) })
	}
	all, err := setting.ParseBool("all", cmp.Or(c.Arg("all"), "no"))
	switch {
	case err != nil:
		return err
	case c.Has("confirm"):
		return markInTurn(ctx, c, confirm)
	case all:
		return markInTurn(ctx, c, nil)
	}
	return c.View(ctx, func() error { return listConcerns(c) })
}

func listConcerns(c *command.Call) error {
	id, err := optionalAssignment(c)
	if err != nil {
		return err
	}
	r, err := grade.ReviewOf(c.Staff(), id, c.Arg("section"))
	if err != nil {
		return err
	}
	backlogs := new(view.Message)
	for _, b := range r.Assignments {
		backlogs.Append(offerRestore(b))
		if b.Held > 0 {
			backlogs.Line("`%s` has %s held back from students.", b.Assignment, phrase.Count(b.Held, "grade", "grades"))
			backlogs.Offer("Release "+string(b.Assignment), chat.Plain, inSection(c, "admin release "+string(b.Assignment)))
		}
	}
	if id != "" {
		backlogs.Offer("Mark one by one", chat.Plain, inSection(c, "admin review "+string(id)+" all=yes"))
	}
	all := r.Concerns
	if len(all) == 0 {
		return c.Reply(view.Say("Nothing is appealed, flagged or pending.").Append(backlogs).Button("What is open", "list"))
	}
	from := min(int(hiddenNumber(c, "from")), (len(all)-1)/reviewPage*reviewPage)
	m := view.Title("To review: %d", len(all))
	if r.Section != "" {
		m = view.Title("To review in section %s: %d", r.Section, len(all))
	}
	for i, one := range all[from:min(from+reviewPage, len(all))] {
		why := doubt(one.Doubt)
		if len(one.Appeals) > 0 {
			why = phrase.New("appeals: “%s”", phrase.Shorten(strings.Join(one.Appeals, " / "), 200))
		}
		m.Line("%d. *%s*, `%s`, attempt %d: %s", from+i+1, one.Student, one.Attempt.Assignment, one.Attempt.Number, why)
		m.Button(fmt.Sprintf("%d. %s", from+i+1, phrase.Shorten(one.Student, 24)), staffLine("report", one.Attempt))
	}
	if from+reviewPage < len(all) {
		m.Offer("More", chat.Plain, c.Again("from", strconv.Itoa(from+reviewPage)))
	}
	return c.Reply(m.Append(backlogs).Note("Giving a score, even the same one, takes a session off this list."))
}

// offerRestore names those whom an assignment's close cut short. It is empty if there are none.
func offerRestore(b grade.Backlog) *view.Message {
	var (
		names []string
		rows  [][]string
	)
	for _, student := range b.CutShort {
		waited := when.FormatDuration(student.Waited)
		names = append(names, student.Name+" ("+waited+")")
		rows = append(rows, append(student.Cells(), waited))
	}
	if len(names) == 0 {
		return new(view.Message)
	}
	id := string(b.Assignment)
	m := view.Say("The close of `%s` cut short %s who had waited long for the bot: %s.",
		id, phrase.Count(len(names), "student", "students"), strings.Join(names[:min(len(names), mostNamed)], ", "))
	if len(names) > mostNamed {
		m.Line("The file names them all.").File(id+"-cut-short.csv", cell.CSV(append(course.PersonColumns(), "waited"), rows))
	}
	m.Note("The button gives each their attempt back, and the time that they waited plus a day in which to use it. The best attempt counts.")
	return m.Offer("Give back time in "+id, chat.Primary, view.Action{Line: "admin review", Args: chat.Args{"assignment": id, "restore": "yes"}})
}

func (d commands) restore(c *command.Call) error {
	a, err := c.ActivityArg()
	if err != nil {
		return err
	}
	review := view.Next("Review", "admin review "+string(a.ID))
	n, err := d.Grader.Restore(c.Teacher(), a.ID)
	if err != nil {
		return view.Advise(err, grade.ErrNobodyOwed, review)
	}
	return c.Reply(view.Say("Gave %s their time and attempt back in `%s`, and they are being told.", phrase.Count(n, "student", "students"), a.ID).Append(review))
}
