package classrooms

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// mostCourses bounds the buttons that offer courses to copy.
const mostCourses = 9

func (r commands) copyCourse(ctx context.Context, c *command.Call) error {
	return c.Update(ctx, func() error {
		done, err := r.core.Copy(c.Teacher(), c.Arg("course"), c.Arg("shift"))
		if errors.Is(err, classroom.ErrWhichCourse) {
			return view.Advise(err, nil, offerCourses(c))
		}
		if err != nil {
			return err
		}
		return c.Reply(describeCopy(c.Scope, done))
	})
}

func offerCourses(c *command.Call) *view.Message {
	m, taught := new(view.Message), classroom.OtherCourses(c.Teacher())
	for _, other := range taught[max(0, len(taught)-mostCourses):] {
		m.Offer(fmt.Sprintf("%s (%d)", phrase.Shorten(other.Title, 40), other.ID), chat.Plain, c.Again("course", strconv.FormatInt(other.ID, 10)))
	}
	return m
}

func describeCopy(s *course.Scope, done classroom.Copied) *view.Message {
	m := view.Say("Copied %s from *%s*, and nothing of its students.", phrase.Count(done.Templates, "template", "templates"), done.From)
	for _, a := range done.Activities {
		switch deadline := a.Terms().Deadline(); {
		case a.Terms().Closed(s.Now):
			m.Item("`%s` has closed already, %s. Move it with `/challenge-admin set`.", a.ID, s.Date(a.Closes))
		case deadline.IsZero():
			m.Item("`%s` is open from %s.", a.ID, s.Date(a.Opens))
		default:
			m.Item("`%s` is open from %s, and due %s.", a.ID, s.Date(a.Opens), s.Date(deadline))
		}
	}
	var names []string
	for _, member := range done.Staff {
		names = append(names, member.Name)
	}
	if len(names) > 0 {
		m.Line("These are on the staff again, in the same roles: %s.", phrase.Few(names))
	}
	if done.LeftOutExamples {
		m.Line("Marked examples were left out, since they are students' work. Add new ones with `/challenge-admin template example`.")
	}
	if s.Course.Members == course.ByRoster && len(s.Students()) == 0 {
		m.Line("The course is for those on its roster, so upload one.").Button("Upload a roster", "admin roster upload")
	}
	m.Note("This course is called “%s”. Rename it with `/challenge-admin course set title=…`.", s.Course.Title)
	return m.Primary("What is open", "list").Button("Staff", "admin staff list")
}
