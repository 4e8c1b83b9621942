package contests

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/chart"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/spell"
)

func post(ctx context.Context, c *command.Call) error {
	var (
		k    contest.Info
		t    contest.Target
		page contest.BoardPage
	)
	plan := c.Arg("when")
	now := plan == "" || strings.EqualFold(plan, "now")
	err := c.View(ctx, func() (err error) {
		k, t, err = target(c, contestArg)
		if err == nil && now {
			page, err = contest.BoardToPost(c.Teacher(), t)
		}
		return err
	})
	if err == nil {
		err = c.Update(ctx, func() error {
			channel := c.Here()
			if c.Channel == "" {
				channel, _ = c.Course.VenueIn(channel.Platform, channel.Space)
			}
			if now {
				return postNow(c, t, page, channel)
			}
			return planPosts(c, k, t, channel)
		})
	}
	return view.Advise(err, contest.ErrWithdrawn, view.Next("Bring it back", "admin withdraw "+string(k.ID)+" undo=yes"))
}

func postNow(c *command.Call, t contest.Target, page contest.BoardPage, channel course.Venue) error {
	if c.Course.HasVenue(channel) {
		send.Post(c.Scope, boardPost(c.Scope, page))
	} else {
		send.To(c.Scope, channel.Address(), outbox.Letter{Message: boardPost(c.Scope, page)})
	}
	m := view.Say("Posted in %s.", view.Link(channel.Channel, "the channel"))
	if !page.Ended {
		m.Button("Keep one live", line("admin post", t)+" live")
	}
	return c.Reply(m)
}

func planPosts(c *command.Call, k contest.Info, t contest.Target, channel course.Venue) error {
	if t.Challenge == k.MainBoard() {
		t.Challenge = contest.All
	}
	again := line("admin post", t)
	where := view.Link(channel.Channel, "the channel")
	planned, err := contest.PlanPosts(c.Teacher(), t, c.Arg("when"), channel)
	switch {
	case err != nil:
		err = view.Advise(err, contest.ErrPlan, view.Also("Or say `live`, `off`, or nothing to post it now."))
		return view.Advise(err, contest.ErrFinal, view.Next("Post them now", again))
	case planned.Stopped:
		return c.Reply(view.Say("The board of `%s` is no longer live or on a schedule.", t).Button("Post it now", again))
	case planned.Plan == "":
		return c.Reply(view.Say("The board of `%s` was neither live nor on a schedule.", t).Button("Post it now", again))
	case planned.Plan == contest.LivePlan:
		m := view.Say("One message in %s will keep the board of `%s` current. Pin it if you like.", where, t)
		return c.Reply(m.Button("Stop", again+" off"))
	}
	m := view.Say("The board of `%s` will be posted in %s on the schedule `%s`, next %s.",
		t, where, planned.Plan, c.Date(planned.Next))
	return c.Reply(m.Button("Stop", again+" off"))
}

// boardPost is a board for a channel.
func boardPost(s *course.Scope, p contest.BoardPage) *view.Message {
	m := boardMessage(s, p).Primary("Where am I?", line("board", p.Target(p.Board)))
	if !p.Ended {
		m.Button("How to enter", line("show", p.Target(p.Board)))
	}
	return m
}

func postScheduled(s *course.Scope, n contest.ScheduledNotice) {
	var moves []phrase.Phrase
	for _, move := range n.Moves {
		switch {
		case move.From == 0:
			moves = append(moves, phrase.New("%s new at %d", move.Name, move.To))
		case move.From > move.To:
			moves = append(moves, phrase.New("%s up %d", move.Name, move.From-move.To))
		default:
			moves = append(moves, phrase.New("%s down %d", move.Name, move.To-move.From))
		}
	}
	m := boardPost(s, n.BoardPage)
	if len(moves) > 0 {
		m.Line("Since last time: %s.", phrase.Join(", ", moves...))
	} else if n.Compared {
		m.Line("Since last time: nobody moved.")
	}
	send.To(s, n.To, outbox.Letter{Message: m})
}

const liveHook outbox.Hook[contest.PostingID] = "contest.live"

// editLive sends a live board if it has changed. An unchanged board is left
// alone, or its "edited" mark would tell of entries during a freeze.
func editLive(s *course.Scope, n contest.LiveNotice) {
	m := boardPost(s, n.BoardPage)
	if !n.Ended {
		m.Note("This message keeps itself current.")
	}
	content, _ := json.Marshal(m.Rendered(nil)) // it is plain data
	shown := fmt.Sprintf("%x", sha256.Sum256(content))
	if shown == n.Shown {
		return
	}
	contest.LiveSending(s, n.Posting, shown)
	send.To(s, n.To, outbox.Letter{Message: m, Replace: n.Message, Then: liveHook.With(n.Posting)})
}

func liveDelivered(s *course.Scope, id contest.PostingID, r outbox.Result) error {
	contest.LiveDelivered(s, id, r.Sent.Message, r.Failed)
	return nil
}

func tellLiveStopped(s *course.Scope, n contest.LiveStoppedNotice) {
	m := view.Say("The live board of `%s` has stopped.", n.Target)
	send.Staff(s, m.Also("Once that is mended, start it again there with `/challenge-admin post %s live`.", n.Target))
}

func postFrozen(s *course.Scope, n contest.FrozenNotice) {
	m := view.Say("The board of *%s* is frozen. Entries still count until %s, and the final standings will show them.",
		n.Title, s.Date(n.Terms.Closes))
	send.Post(s, m.Button("Board", "board "+string(n.ID)))
}

func postNews(s *course.Scope, n contest.NewsNotice) {
	m := view.Title("News from %s", n.Title)
	for _, first := range n.Clears {
		if len(first.Challenges) == 1 {
			m.Line("*%s* is the first to clear challenge %d.", first.Name, first.Challenges[0])
		} else {
			m.Line("*%s* is the first to clear challenges %s.", first.Name, contest.FormatChallenges(first.Challenges))
		}
	}
	if n.Leader != nil {
		m.Line("*%s* takes the lead, with %s.", n.Leader.Name, scoreText(n.Info, n.MainBoard(), *n.Leader))
	}
	send.Post(s, m.Button("Board", "board "+string(n.ID)))
}

const finalJob job.Kind[course.ActivityID] = "contest.final"

// queueFinal leaves the final post to a job, since drawing its chart would hold up every other writer.
func queueFinal(s *course.Scope, n contest.EndedNotice) {
	finalJob.Add(s.Tx, s.Lane(job.Compute, string(finalJob), string(n.Contest)), n.Contest)
}

// postFinal posts the final standings and the salt, in one message.
func postFinal(ctx context.Context, r *job.Run, id course.ActivityID) error {
	var m *view.Message
	err := course.View(ctx, r, func(s *course.Scope) error {
		final, err := contest.FinalOf(s, id, chart.MaxLines)
		if err == nil && final != nil {
			m = finalMessage(s, *final)
		}
		return err
	})
	if err != nil || m == nil {
		return err
	}
	return course.Finish(ctx, r, func(s *course.Scope) error {
		send.Post(s, m)
		return nil
	})
}

func finalMessage(s *course.Scope, f contest.Final) *view.Message {
	m := boardMessage(s, f.BoardPage)
	if len(f.Leaders) > 0 {
		m.Blocks = slices.Insert(m.Blocks, 1, congratulate(f).Blocks...)
		m.Files = append(m.Files, raceChart(s, f).Draw())
	}
	addReveal(m, f.Reveal)
	m.Primary("Where am I?", "board "+string(f.ID)).Button("Your entries", "entries "+string(f.ID))
	offerPrograms(m, f.Info)
	if f.Series != "" {
		m.Button("Series", "board "+f.Series)
	}
	return m
}

func congratulate(f contest.Final) *view.Message {
	var winners []string
	for _, leader := range f.Leaders {
		if leader.Rank == 1 {
			winners = append(winners, leader.Name)
		}
	}
	score := scoreText(f.Info, f.Board, f.Leaders[0].Row)
	switch len(winners) {
	case 1:
		return view.Say("*%s* wins, with %s.", winners[0], score)
	case chart.MaxLines: // there may be more
		return view.Say("Many share first place, with %s. *%s* got there first.", score, winners[0])
	}
	return view.Say("*%s* share first place, with %s.", spell.List(winners, "and"), score)
}

// raceChart charts how the leaders got there.
func raceChart(s *course.Scope, f contest.Final) chart.Race {
	race := chart.Race{
		Title: f.Title + ": the race", From: f.Terms.Opens, To: f.Terms.Closes, Zone: s.Course.Zone(),
		Measure: raceMeasure(f), LowerIsBetter: f.Race.ByWork, Par: f.Race.Par,
	}
	for _, leader := range f.Leaders {
		line := chart.Line{Rank: leader.Rank, Name: leader.Name}
		for _, step := range leader.Steps {
			line.Points = append(line.Points, chart.Point{At: step.At, Score: step.Score})
		}
		race.Lines = append(race.Lines, line)
	}
	return race
}

func raceMeasure(f contest.Final) string {
	switch clears := f.CountsClears(f.Board); {
	case !f.Race.ByWork && clears:
		return "challenges cleared"
	case !f.Race.ByWork:
		return "cases passed"
	case f.Leaders[0].Cleared == len(f.ChallengesOn(f.Board)):
		return "work with every case passed"
	case clears:
		return fmt.Sprintf("work with %s cleared", phrase.Count(f.Race.Best, "challenge", "challenges"))
	}
	return fmt.Sprintf("work with %s passed", phrase.Count(f.Race.Best, "case", "cases"))
}
