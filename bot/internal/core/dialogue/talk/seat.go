package talk

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// seatsOf returns the caller's sessions under way that a call can reach, or
// the one that its button names.
func seatsOf(c *command.Call) []record.Seat {
	return slices.DeleteFunc(record.SeatsOf(c.Tx, c.Course.Platform, c.User.ID), func(seat record.Seat) bool {
		s, err := course.Enter(c.Tx, c.Now, seat.Course)
		if err != nil || c.ReplyTo.Space != "" && s.Course.Space != c.ReplyTo.Space {
			return true
		}
		a, _ := s.Activity(seat.Assignment)
		return a.Withdrawn || c.Has("session") && c.Arg("session") != strconv.FormatInt(seat.ID, 10)
	})
}

// enter moves a call to a session's course, and returns the attempt.
func enter(c *command.Call, seat record.Seat) *record.Attempt {
	c.Course, _ = course.Get(c.Tx, seat.Course)
	at, _ := record.Get(c.Scope, seat.Ref)
	return at
}

// choose returns the only one of some sessions, or asks which is meant.
func choose(c *command.Call, seats []record.Seat, verb string) (*record.Attempt, error) {
	switch {
	case len(seats) == 1:
		return enter(c, seats[0]), nil
	case len(seats) > 1:
		return nil, view.RefuseWith(offerEach(c, seats, verb, view.Say("Which one do you want to %s?", verb)))
	case c.Has("session"):
		return nil, view.Refuse("That dialogue has ended.").Then("Status", "status")
	}
	return nil, view.Refuse("You have no dialogue under way.").Then("What is open", "list")
}

func offerEach(c *command.Call, seats []record.Seat, verb string, m *view.Message) *view.Message {
	for _, seat := range seats {
		in, _ := course.Get(c.Tx, seat.Course)
		at, _ := record.Get(&course.Scope{Tx: c.Tx, Now: c.Now, Course: in}, seat.Ref)
		m.Offer(fmt.Sprintf("%s (%s)", at.Title, cmp.Or(seat.Assignment, "preview")), chat.Plain, view.Action{Line: report.About(verb, seat.Ref), Course: seat.Course})
	}
	return m
}

// live returns the one of some sessions that is live, if any is.
func live(seats []record.Seat) (record.Seat, bool) {
	if i := slices.IndexFunc(seats, func(seat record.Seat) bool { return seat.Live }); i >= 0 {
		return seats[i], true
	}
	return record.Seat{}, false
}
