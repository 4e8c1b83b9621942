package dialogues

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// markInTurn shows the next attempt that staff have yet to confirm. If decide is not nil, it first settles the one that was shown.
func markInTurn(ctx context.Context, c *command.Call, decide func(*command.Call) (*view.Message, error)) error {
	if c.Arg("assignment") == "" {
		return view.Refuse("Name the assignment to mark, as in `/challenge-admin review week1 all=yes`.").At("assignment")
	}
	var queue []grade.Concern
	err := c.View(ctx, func() error {
		a, err := c.ActivityArg()
		if err != nil {
			return err
		}
		queue, err = grade.QueueOf(c.Staff(), grade.QueueInput{Assignment: a.ID, Section: c.Arg("section")})
		if err != nil || decide != nil {
			return err
		}
		return showNext(c, new(view.Message), queue)
	})
	if err != nil || decide == nil {
		return err
	}
	return c.Update(ctx, func() error {
		m, err := decide(c)
		if err != nil {
			return err
		}
		settled := func(one grade.Concern) bool { return one.Attempt.ID == hiddenNumber(c, "after") }
		return showNext(c, m, slices.DeleteFunc(slices.Clone(queue), settled))
	})
}

// showNext replies with m, and then the first attempt in the queue after the one that the call names.
func showNext(c *command.Call, m *view.Message, queue []grade.Concern) error {
	id := string(c.Ref().ID)
	i := slices.IndexFunc(queue, func(one grade.Concern) bool { return one.Attempt.ID > hiddenNumber(c, "after") })
	switch {
	case len(queue) == 0:
		m.Line("No session of `%s` is left to confirm.", id)
		return c.Reply(m.Offer("Review", chat.Primary, inSection(c, "admin review "+id)))
	case i < 0:
		m.Line("That was the last. %s", phrase.Count(len(queue), "session is still unconfirmed.", "sessions are still unconfirmed."))
		return c.Reply(m.Offer("Start again", chat.Primary, inSection(c, "admin review "+id+" all=yes")))
	}
	ref := queue[i].Attempt
	d, err := report.ForStaff(c.Staff(), report.AttemptInput{Assignment: ref.Assignment, User: ref.User, Attempt: ref.Number})
	if err != nil {
		return err
	}
	m.Append(dossier(c.Scope, d)).Note("Attempt %d of %d. Left to confirm, with this one: %s.", d.Number, d.Attempts, phrase.Number(len(queue)))
	if !c.Course.Archived {
		m.Append(offerDecisions(c, d))
	}
	return c.Reply(m.Offer("Next", chat.Plain, nextAfter(c, ref)))
}

// offerDecisions has the buttons that settle an attempt and go on to the next.
func offerDecisions(c *command.Call, d report.Dossier) *view.Message {
	m, change := new(view.Message), scoreForm(d)
	change.Args["after"], change.Args["section"] = strconv.FormatInt(d.ID, 10), c.Arg("section")
	switch {
	case !d.Appealed.IsZero():
		return m.Offer("Answer", chat.Primary, change)
	case d.Mark == nil:
		return m.Offer("Give a score", chat.Primary, change)
	}
	keep := nextAfter(c, d.Ref)
	keep.Args["confirm"], keep.Args["attempt"], keep.Args["seen"] = command.Mention(d.User), strconv.Itoa(d.Number), d.Stamp
	return m.Offer("Confirm", chat.Primary, keep).Offer("Change", chat.Plain, change)
}

func confirm(c *command.Call) (*view.Message, error) {
	user := course.MemberID(strings.TrimPrefix(c.Arg("confirm"), "@"))
	in := report.AttemptInput{Assignment: c.Ref().ID, User: user, Attempt: int(hiddenNumber(c, "attempt"))}
	confirmed, err := grade.Confirm(c.Staff(), in, c.Arg("seen"))
	if err != nil {
		return nil, adviseIfStale(c, err)
	}
	return view.Say("Confirmed for %s: %s.", c.Person(user).Name, mark(confirmed)), nil
}

func nextAfter(c *command.Call, r report.Ref) view.Action {
	a := inSection(c, "admin review "+string(r.Assignment)+" all=yes")
	a.Args["after"] = strconv.FormatInt(r.ID, 10)
	return a
}

// inSection returns a command line as an action that keeps to the call's section, if it has one.
func inSection(c *command.Call, line string) view.Action {
	a := view.Action{Line: line, Args: chat.Args{}}
	if section := c.Arg("section"); section != "" {
		a.Args["section"] = section
	}
	return a
}
