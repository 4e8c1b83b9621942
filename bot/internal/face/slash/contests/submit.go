package contests

import (
	"errors"
	"math"
	"strconv"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/internal/app/coach"
)

func submit(c *command.Call) error {
	found, id, err := candidates(c)
	if err != nil {
		return err
	}
	if len(found) > 1 { // not as a refusal, which a form would show without its buttons
		return c.Reply(askWhich(c, challengeArg, found, id).Note("Nothing is entered until you choose."))
	}
	sent := contest.Submission{Target: found[0].Target(id), Program: c.Upload(), ReplyTo: c.ReplyTo}
	if sent.Agent, err = agentArgs(c); err != nil {
		return err
	}
	if _, err := contest.Submit(c.Participant(), sent); err != nil {
		return adviseSubmit(err, sent)
	}
	return c.ReplyLater()
}

func agentArgs(c *command.Call) (challenge.Agent, error) {
	agent := challenge.Agent{Name: c.Arg("agent")}
	if c.Arg("tokens") == "" {
		return agent, nil
	}
	n, err := c.Int("tokens", 0, math.MaxInt)
	if err != nil {
		typed := phrase.Shorten(c.Arg("tokens"), 40)
		return agent, view.Refuse("`tokens` takes a whole number, such as 12000, not %q.", typed).At("tokens")
	}
	agent.Tokens = new(uint64(n))
	return agent, nil
}

// adviseSubmit adds the next step to a refusal of an entry.
func adviseSubmit(err error, sent contest.Submission) error {
	if r, ok := refusal.As(err); ok && r.Field == contest.ProgramField {
		return refund(r, sent)
	}
	id := string(sent.Contest)
	if out, ok := errors.AsType[contest.DisqualifiedError](err); ok {
		return view.Advise(err, nil, view.Next("Your entries", "entries "+id).Quote(out.Reason))
	}
	err = view.Advise(err, contest.ErrNotOpen, view.Also("Until then, `/challenge try` is free.").Button("Show", "show "+id))
	err = view.Advise(err, contest.ErrNotWritten, view.Also("No entry was used.").Primary("Ask the model", line("ask", sent.Target)))
	err = view.Advise(err, contest.ErrClosed, view.Also("`/challenge try` still works.").Button("Board", "board "+id))
	return view.Advise(err, contest.ErrQuota, view.Also("Your best one counts, and `/challenge try` is still free.").
		Button("Your entries", line("entries", sent.Target)).Button("Board", line("board", sent.Target)))
}

// refund adds to a refusal of a program that it cost nothing, and the way to send another.
func refund(why *refusal.Error, sent contest.Submission) *view.Refusal {
	r, _ := withExcerpt(why)
	r.Note("No entry was used.")
	again := line("submit", sent.Target)
	if mend, fits := editor(again, sent.Program.Text); fits {
		r.Offer(mendLabel, chat.Primary, withAgent(mend, &sent.Agent))
	} else {
		r.Primary("Send another", again)
	}
	return r
}

func tellRefund(s *course.Scope, n contest.RefundedNotice) {
	send.To(s, n.ReplyTo, outbox.Letter{Message: refund(n.Refusal, n.Submission).Message})
}

func tellScore(s *course.Scope, n contest.ScoredNotice) {
	var m *view.Message
	if len(n.Outcomes) == 1 {
		m = oneOutcome(n.Info, n.Outcomes[0])
	} else {
		m = manyOutcomes(n.Info, n.Outcomes)
	}
	if n.Overall.Place > 0 {
		m.Line("Overall: rank %s of %s.", phrase.Number(n.Overall.Place), phrase.Number(n.Overall.Of))
	}
	if len(n.Skipped) > 0 {
		m.Line("Not entered in %s, where you have no entries left.", contest.FormatChallenges(n.Skipped))
	}
	if len(n.Unfit) > 0 {
		m.Line("Not entered in %s, which this program does not fit.", contest.FormatChallenges(n.Unfit))
	}
	if n.Unranked {
		m.Note("%s", unranked)
	} else if n.Hidden {
		m.Note("The board is frozen, so there is no rank until the final standings. Your best entry counts.")
	}
	t := n.Target(n.Board)
	m.Primary("Board", line("board", t))
	if n.Board != contest.All || len(n.Challenges) == 1 {
		m.Offer("Try it", chat.Plain, withProgram(line("try", t), n.Program))
	}
	send.To(s, n.ReplyTo, outbox.Letter{Message: m.Button("Your entries", line("entries", t))})
}

func oneOutcome(k contest.Info, o contest.Outcome) *view.Message {
	t, score := k.Target(o.Challenge), o.Score
	if o.Repeat {
		return view.Say("You sent that program to `%s` before, so no entry was used. It passed %d of %d cases, with %s work.",
			t, score.CasesPassed, score.CasesTotal, phrase.Number(score.TotalWork))
	}
	m := view.Say("`%s`: passed *%d of %d* cases, with %s work and %s bytes.",
		t, score.CasesPassed, score.CasesTotal, phrase.Number(score.TotalWork), phrase.Number(score.ProgramBytes))
	m.Line("Par passes %d, with %s. %s",
		o.Par.CasesPassed, phrase.Number(o.Par.TotalWork), coach.AgainstPar(score, o.Par, "case"))
	var standing []phrase.Phrase
	switch place, of := phrase.Number(o.Rank.Place), phrase.Number(o.Rank.Of); {
	case o.Rank.Place > 0 && o.IsBest:
		standing = append(standing, phrase.New("Rank %s of %s.", place, of))
	case o.Rank.Place > 0:
		standing = append(standing, phrase.New("Your best is still entry %d, at rank %s of %s.", o.Best, place, of))
	}
	if k.Quota > 0 {
		standing = append(standing, phrase.New("%s left.", countEntries(o.Left)))
	}
	return m.Line("%s", phrase.Join(" ", standing...))
}

func manyOutcomes(k contest.Info, outcomes []contest.Outcome) *view.Message {
	var (
		rows            [][]string
		repeated, ahead []challenge.ID
	)
	for _, o := range outcomes {
		row := []string{
			strconv.Itoa(int(o.Challenge)), casesCell(o.Score.CasesPassed, o.Score.CasesTotal),
			phrase.Number(o.Score.TotalWork), rankCell(o.Rank.Place),
		}
		if k.Quota > 0 {
			row = append(row, strconv.Itoa(o.Left))
		}
		rows = append(rows, row)
		if o.Repeat {
			repeated = append(repeated, o.Challenge)
		}
		if o.BeatsPar {
			ahead = append(ahead, o.Challenge)
		}
	}
	m := view.Say("Your program of %s bytes, in *%s*:", phrase.Number(outcomes[0].Score.ProgramBytes), k.Title)
	m.Table([]string{"Challenge", "Cases>", "Work>", "Rank>", "Left>"}[:len(rows[0])], rows)
	if len(ahead) > 0 {
		m.Line("It beats par on %s.", contest.FormatChallenges(ahead))
	} else {
		m.Line("It beats par on none of them.")
	}
	if len(repeated) > 0 {
		m.Line("You sent it to %s before, so no entry was used there.", contest.FormatChallenges(repeated))
	}
	return m
}
