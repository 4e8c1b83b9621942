package contests

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/notation"
)

func showBoard(c *command.Call) error {
	if ref := c.Ref(); ref.Part == "" && slices.Contains(contest.SeriesNames(c.Scope), string(ref.ID)) {
		return showSeries(c, string(ref.ID))
	}
	k, t, err := target(c, contestArg)
	if err != nil {
		return err
	}
	if c.Has("programs") {
		return sendPrograms(c, k)
	}
	number, _ := strconv.Atoi(c.Arg("page"))
	p, err := contest.Board(c.Participant(), t, number)
	if err != nil {
		return err
	}
	m := boardMessage(c.Scope, p)
	if p.Page > 1 {
		m.Button("Previous", fmt.Sprintf("board %s page=%d", t, p.Page-1))
	}
	if p.Page < p.Pages {
		m.Button("Next", fmt.Sprintf("board %s page=%d", t, p.Page+1))
	}
	if p.Board == contest.All {
		offerChallenges(m, "board", k, k.Challenges)
	} else {
		m.Button("Show challenge", line("show", k.Target(p.Board)))
	}
	if p.Board != k.MainBoard() {
		m.Button("Overall", "board "+string(k.ID))
	}
	offerPrograms(m, k)
	if k.Series != "" {
		m.Button("Series", "board "+k.Series)
	}
	if c.Arg(contestArg) == "" && !k.IsPractice() {
		m.Button("Practice board", "board practice")
	}
	return c.Reply(m)
}

// boardMessage shows a page, with no buttons.
func boardMessage(s *course.Scope, p contest.BoardPage) *view.Message {
	m := boardTitle(p)
	if p.Entrants == 0 && p.Ended {
		m.Line("Nobody is on the board.")
	} else if p.Entrants == 0 {
		m.Line("Nobody is on the board yet.")
	}
	addRows(m, p)

	var notes []phrase.Phrase
	if p.Pages > 1 {
		notes = append(notes, phrase.New("%s entrants.", phrase.Number(p.Entrants)))
	}
	if p.CountsClears(p.Board) {
		notes = append(notes, phrase.New("Ranked by challenges cleared, then less work on those."))
	} else {
		notes = append(notes, phrase.New("Ranked by cases passed, then less work."))
	}
	if p.Worlds == contest.PersonalWorlds {
		notes = append(notes, luck)
	}
	m.Note("%s", phrase.Join(" ", notes...))
	if p.Ended || p.IsPractice() {
		return m
	}
	if p.Started && p.Frozen() {
		m.Line("*Frozen* since %s. Later entries count, and show in the final standings.", s.Date(p.FrozenSince))
	}
	return m.Append(dates(s, p.Info))
}

func boardTitle(p contest.BoardPage) *view.Message {
	switch {
	case p.Board != contest.All && p.Ended:
		return view.Title("%s · challenge %d · final standings", p.Title, p.Board)
	case p.Board != contest.All:
		return view.Title("%s · challenge %d", p.Title, p.Board)
	case p.Ended:
		return view.Title("%s · final standings", p.Title)
	}
	return view.Title("%s", p.Title)
}

func addRows(m *view.Message, p contest.BoardPage) {
	titles := []string{"#>", "Name", "Cases>", "Work>"}
	if p.CountsClears(p.Board) {
		titles[2] = "Cleared>"
	}
	if p.Allowance > 0 {
		titles = append(titles, "Tokens>")
	}
	agents := slices.ContainsFunc(p.Rows, func(r contest.Row) bool { return r.Agent != nil })
	if agents {
		titles = append(titles, "Agent†")
	}
	var cells [][]string
	for _, r := range p.Rows {
		rank, name := rankCell(r.Rank), r.Name
		if r.IsPar {
			rank, name = "", "par"
		} else if r.IsOwn {
			name += " (you)"
		}
		counted := phrase.Number(r.CasesPassed)
		if p.CountsClears(p.Board) {
			counted = strconv.Itoa(r.Cleared)
		} else if p.Board != contest.All {
			counted = casesCell(r.CasesPassed, r.CasesTotal)
		}
		row := []string{rank, name, counted, phrase.Number(r.Work)}
		if p.Allowance > 0 && r.IsPar {
			row = append(row, "")
		} else if p.Allowance > 0 {
			row = append(row, phrase.Number(r.Tokens))
		}
		cells = append(cells, append(row, agentText(r.Agent))[:len(titles)])
	}
	m.Table(titles, cells)
	if p.Allowance > 0 {
		m.Note("Tokens are measured by Agon: all that the entrant had spent on prompts by that entry.")
	}
	if agents {
		m.Note("† Self-reported, and never ranked on.")
	}
}

func agentText(a *challenge.Agent) string {
	switch {
	case a == nil:
		return ""
	case a.Tokens == nil:
		return a.Name
	case a.Name == "":
		return phrase.Number(*a.Tokens) + " tokens"
	}
	return a.Name + ", " + phrase.Number(*a.Tokens) + " tokens"
}

func rankCell(rank int) string {
	if rank == 0 {
		return "–"
	}
	return strconv.Itoa(rank)
}

func casesCell(passed, total int) string { return fmt.Sprintf("%d/%d", passed, total) }

// scoreText says what a row has achieved, in what its board counts.
func scoreText(k contest.Info, board challenge.ID, r contest.Row) phrase.Phrase {
	work := phrase.Number(r.Work)
	if k.CountsClears(board) {
		return phrase.New("%s cleared and %s work", phrase.Count(r.Cleared, "challenge", "challenges"), work)
	}
	return phrase.New("%s passed and %s work", phrase.Count(r.CasesPassed, "case", "cases"), work)
}

func offerPrograms(m *view.Message, k contest.Info) {
	if k.ProgramsOut() {
		m.Button("Programs", "board "+string(k.ID)+" programs=yes")
	}
}

// promptComment returns a prompt as one line of comment for a program's text, or "" for no prompt.
func promptComment(prompt string) string {
	if prompt == "" {
		return ""
	}
	return "# Prompt: " + strings.Join(strings.Fields(prompt), " ") + "\n"
}

func showSeries(c *command.Call, name string) error {
	number, _ := strconv.Atoi(c.Arg("page"))
	p, err := contest.SeriesBoard(c.Participant(), name, number)
	if err != nil {
		return err
	}
	var rows [][]string
	for _, r := range p.Rows {
		if r.IsOwn {
			r.Name += " (you)"
		}
		rows = append(rows, []string{strconv.Itoa(r.Rank), r.Name, phrase.Number(r.Points), strconv.Itoa(r.Rounds)})
	}
	var points []string
	for _, n := range contest.SeriesPoints {
		points = append(points, strconv.Itoa(n))
	}
	finished := slices.DeleteFunc(slices.Clone(p.Rounds), func(k contest.Info) bool { return !k.Ended })
	m := view.Title("Series · %s", name).Table([]string{"#>", "Name", "Points>", "Rounds>"}, rows)
	m.Line("Rounds finished: %d of %d.", len(finished), len(p.Rounds))
	m.Note("A finished round gives points by rank: %s, and 1 for any lower rank. Each member of a team gets its points.", strings.Join(points, ", "))
	if p.Page > 1 {
		m.Button("Previous", fmt.Sprintf("board %s page=%d", name, p.Page-1))
	}
	if p.Page < p.Pages {
		m.Button("Next", fmt.Sprintf("board %s page=%d", name, p.Page+1))
	}
	const mostRounds = 6
	for _, k := range p.Rounds[max(0, len(p.Rounds)-mostRounds):] {
		m.Button(k.Title, "board "+string(k.ID))
	}
	return c.Reply(m)
}

func sendPrograms(c *command.Call, k contest.Info) error {
	id := string(k.ID)
	published, err := contest.Programs(c.Participant(), k.ID)
	if err != nil {
		err = view.Advise(err, contest.ErrPrivatePrograms, view.Next("Your entries", "entries "+id))
		return view.Advise(err, contest.ErrNoEntrants, view.Next("What is open", "list"))
	}
	var text bytes.Buffer
	for _, p := range published.Programs {
		fmt.Fprintf(&text, "# Challenge %d, rank %d: %s (%s), with %s\n%s%s\n",
			p.Challenge, p.Rank, p.Name, p.Entrant, scoreText(k, p.Challenge, p.Row), promptComment(p.Prompt), notation.FormatPrograms(p.Program))
	}
	m := view.Say("Here is everyone's best program in *%s*.", k.Title).File(id+"-programs.txt", text.Bytes())
	if published.Season != nil {
		addSeason(m, k, k.Target(contest.All), published.Season)
	}
	return c.Reply(m.Button("Board", "board "+id))
}
