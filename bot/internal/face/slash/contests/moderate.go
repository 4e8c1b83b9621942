package contests

import (
	"bytes"
	"fmt"
	"strconv"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/notation"
)

var unranked = phrase.New("You are unranked here, since you or a teammate read another entrant's programs as staff.")

func inspect(c *command.Call) error {
	_, t, err := target(c, contestArg)
	if err != nil {
		return err
	}
	p, err := c.MemberArg("user")
	if err != nil {
		return err
	}
	seen, err := contest.Inspect(c.Staff(), t, p.User, c.Has("confirmed"))
	if err != nil {
		return view.Advise(err, contest.ErrUnconfirmed, new(view.Message).Offer("Read them", chat.Danger, c.Again("confirmed", "yes")))
	}
	m := view.Title("Entries of %s · %s", seen.Name, t).Button("Progress", line("admin progress", t))
	if len(seen.Entries) == 0 {
		return c.Reply(m.Line("None yet."))
	}
	var (
		rows [][]string
		text bytes.Buffer
	)
	for _, e := range seen.Entries {
		at, cases := e.At.In(c.Course.Zone()), casesCell(e.Score.CasesPassed, e.Score.CasesTotal)
		rows = append(rows, []string{
			strconv.Itoa(e.Number), at.Format("2 Jan 15:04:05"), strconv.Itoa(int(e.Challenge)), cases, phrase.Number(e.Score.TotalWork),
		})
		fmt.Fprintf(&text, "# Entry %d, challenge %d, sent %s: %s cases, %d work, %s\n%s%s\n", e.Number, e.Challenge, at.Format(time.RFC3339),
			cases, e.Score.TotalWork, e.Score.SubmissionHash, promptComment(e.Prompt), notation.FormatPrograms(e.Program))
	}
	m.Table([]string{"Entry>", "Sent", "Challenge", "Cases>", "Work>"}, rows[max(0, len(rows)-mostListed):])
	m.Note("The file has every entry's program. Times are in %s. Your reading them is in the audit record.", c.Course.Zone().String())
	if seen.Unranked {
		m.Line("You are now unranked in *%s*: no entry of yours shows on its boards.", seen.Title)
	}
	return c.Reply(m.File(fileName(t)+"-entries.txt", text.Bytes()))
}

func clearName(c *command.Call) error {
	if err := contest.ClearName(c.Staff(), c.Arg("name")); err != nil {
		return err
	}
	return c.Reply(view.Say("That name is cleared from the boards, and those who had it have been told.").Button("Board", "board"))
}

func tellNameCleared(s *course.Scope, n contest.NameClearedNotice) {
	m := view.Say("The staff have taken the name %q off the boards. It now reads %q.", n.Was, n.Now).Button("Board", "board")
	for _, user := range n.To {
		send.Private(s, user, m)
	}
}
