package classes

import (
	"context"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/insights"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// mostCandidates is how many errors are offered at once. Keeping or dropping one brings up the next.
const mostCandidates = 3

func (f commands) discover(ctx context.Context, c *command.Call) error {
	var class insights.Class
	err := c.View(ctx, func() error {
		a, err := c.ActivityArg()
		if err != nil {
			return err
		}
		class, err = insights.ClassOf(c.Teacher(), a.ID)
		return err
	})
	if err != nil {
		return err
	}
	return c.Update(ctx, func() error {
		m, err := f.actOnDiscovery(c, class)
		if err != nil {
			return view.Advise(err, insights.ErrOverBudget, view.Also("Raise it with `/challenge-admin set %s budget=…`.", class.Assignment))
		}
		d, err := insights.DiscoveryOf(c.Teacher(), class.Assignment)
		switch {
		case err != nil:
			return err
		case c.Arg("do") == "count":
			return c.Reply(m.Button("Insights", insightsLine(class.Assignment)))
		case d.Students == 0, c.Arg("do") == "ask" && !d.Running:
			return c.Reply(offerDiscovery(d.Assignment, class))
		}
		return c.Reply(m.Append(discovery(d)))
	})
}

// actOnDiscovery does what a button asks for, if one was pressed, and says so.
func (f commands) actOnDiscovery(c *command.Call, class insights.Class) (*view.Message, error) {
	by, id, errors := c.Teacher(), class.Assignment, c.Arg("errors")
	counting := view.Say("The model is reading the class's work to count that, and you will be told when it is done.")
	switch c.Arg("do") {
	case "start":
		return new(view.Message), f.Reader.Discover(by, class, c.ReplyTo)
	case "stop":
		return view.Say("Stopped."), insights.StopDiscovery(by, id)
	case "drop":
		return view.Say("Dropped `%s`.", errors), insights.Drop(by, id, errors)
	case "count":
		return counting, f.Reader.Count(by, class, c.ReplyTo)
	case "keep":
		if err := insights.Keep(by, id, strings.Split(errors, ",")...); err != nil {
			return nil, err
		}
		return view.Say("Kept `%s`.", errors).Append(counting), f.Reader.Count(by, class, c.ReplyTo)
	}
	return new(view.Message), nil
}

func offerDiscovery(a course.Activity, class insights.Class) *view.Message {
	if class.Size() == 0 {
		return view.Say("No student has finished *%s* yet, so there is nothing to read.", a.Title).Button("Progress", "admin progress "+string(a.ID))
	}
	m := view.Say("The model will read the work of %s on *%s*, without names, for errors that you did not list. You then keep or drop each.",
		phrase.Count(class.Size(), "student", "students"), a.Title)
	m.Line("Their transcripts come to about %s tokens, and each batch of up to 12 adds the task and its readings. That counts against the assignment's budget.",
		phrase.Number(class.Tokens))
	return m.Primary("Start reading", discoverLine(a.ID)+" do=start")
}

func discovery(d insights.Discovery) *view.Message {
	id := d.Assignment.ID
	line := discoverLine(id)
	if d.Running {
		m := view.Say("Reading *%s*: %d of %d students so far. You will be told when it is done.", d.Assignment.Title, d.Read, d.Students)
		return m.Button("Refresh", line).Button("Stop", line+" do=stop")
	}
	m := view.Title("Discovered in %s", d.Assignment.Title).Line("The model read the work of %d of %d students.", d.Read, d.Students)
	if d.Failure != "" {
		m.Also("The rest could not be read: %s", d.Failure)
	}
	var shown []string
	for _, c := range d.Candidates[:min(len(d.Candidates), mostCandidates)] {
		m.Line("*%s* (`%s`)", c.Means, c.ID)
		for _, quote := range c.Quotes {
			m.Item("“%s”", phrase.Shorten(quote, longestQuote))
		}
		m.Button("Keep "+c.ID, line+" do=keep errors="+c.ID).Button("Drop "+c.ID, line+" do=drop errors="+c.ID)
		shown = append(shown, c.ID)
	}
	switch {
	case len(shown) == 0:
		m.Line("There is no new error to keep or drop.")
		for _, kept := range d.Kept[max(0, len(d.Kept)-mostShown):] {
			m.Item("Kept: %s (`%s`)", kept.Means, kept.ID).Button("Drop "+kept.ID, line+" do=drop errors="+kept.ID)
		}
	case len(shown) > 1:
		m.Button("Keep these", line+" do=keep errors="+strings.Join(shown, ","))
	}
	if len(d.Candidates) > len(shown) {
		m.Line("Waiting after these: %d more.", len(d.Candidates)-len(shown))
	}
	if len(shown) > 0 {
		m.Note("To count an error that you keep, the model reads each student's work once more.")
	}
	return m.Button("Insights", insightsLine(id)).Button("Search again", line+" do=ask")
}

func tellDiscovered(s *course.Scope, n insights.DiscoveredNotice) {
	send.To(s, n.ReplyTo, outbox.Letter{Message: discovery(n.Discovery), Confidential: true})
}

func tellCounted(s *course.Scope, n insights.CountedNotice) {
	m := view.Say("The model has finished reading *%s*.", n.Assignment.Title).Primary("Insights", insightsLine(n.Assignment.ID))
	send.To(s, n.ReplyTo, outbox.Letter{Message: m, Confidential: true})
}
