package contest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/challenge"
)

const pageRows = 10

// A page is a part of a board, as one reader or a whole channel sees it.
type page struct {
	board  challenge.ID
	offset int
	reader chat.UserID // empty for a post
	par    standings.Sheet
}

// topOf returns a board's first page. Like contest.par, it is not for a
// transaction that writes.
func (k *contest) topOf(board challenge.ID) (p page, err error) {
	p.board = cmp.Or(board, k.mainBoard())
	p.par, err = k.par(p.board)
	return p, err
}

func showBoard(c *command.Call) error {
	k, board, err := target(c, contestArg)
	if err != nil {
		return err
	}
	if c.Has("programs") {
		return k.sendPrograms(c)
	}
	p, err := k.topOf(board)
	if err != nil {
		return err
	}
	pages := max(1, (k.index().Size(p.board)+pageRows-1)/pageRows)
	number, _ := strconv.Atoi(c.Arg("page"))
	number = min(max(number, 1), pages)
	p.offset, p.reader = (number-1)*pageRows, c.User.ID

	m := k.boardMessage(p)
	turn := func(label string, to int) {
		if to >= 1 && to <= pages {
			m.Button(label, "board "+k.ref(board)+" page="+strconv.Itoa(to))
		}
	}
	turn("Previous", number-1)
	turn("Next", number+1)
	k.offerNext(m, p.board)
	if c.Arg(contestArg) == "" && !k.isPractice() {
		m.Button("Practice board", "board practice")
	}
	return c.Reply(m)
}

// offerNext adds the ways on from a board.
func (k *contest) offerNext(m *view.Message, board challenge.ID) {
	if board == standings.All {
		k.offerChallenges(m, "board", k.Challenges)
	} else if m.Button("Show challenge", "show "+k.ref(board)); board != k.mainBoard() {
		m.Button("Overall", "board "+string(k.ID))
	}
	if k.programsOut() {
		m.Button("Programs", "board "+string(k.ID)+" programs=yes")
	}
}

// boardMessage shows a page, with no buttons. All of it comes from the index.
func (k *contest) boardMessage(p page) *view.Message {
	x := k.index()
	m := view.Title("%s", k.boardTitle(p.board))
	rows := x.Page(p.board, p.offset, pageRows)
	if len(rows) == 0 && k.Ended {
		m.Line("Nobody is on the board.")
	} else if len(rows) == 0 {
		m.Line("Nobody is on the board yet.")
	}
	if p.reader != "" && !slices.ContainsFunc(rows, func(r standings.Row) bool { return r.User == p.reader }) {
		if own, ok := x.Find(p.board, x.Sheet(p.reader)); ok {
			rows = append(rows, own)
		}
	}
	if par, ok := x.Overall.Row(p.board, p.par); ok {
		rows = append(rows, par)
	}
	slices.SortFunc(rows, func(a, b standings.Row) int { return x.Overall.Compare(p.board, a, b) })
	k.table(m, p, rows)

	notes := []string{k.rankedBy(p.board)}
	if size := x.Size(p.board); size > pageRows {
		notes = slices.Insert(notes, 0, phrase.Count(size, "entrant", "entrants").String()+".")
	}
	if k.Worlds == personal {
		notes = append(notes, luck)
	}
	m.Note("%s", strings.Join(notes, " "))
	if k.Ended || k.isPractice() {
		return m
	}
	if k.Started && k.frozen() {
		m.Line("*Frozen* since %s. Later entries count, and show in the final standings.", k.s.Date(k.Cutoff))
	}
	if p.reader == "" {
		return m.Append(k.dates(k.Terms()))
	}
	return m.Append(k.dates(k.s.Terms(k.Activity, p.reader)))
}

func (k *contest) boardTitle(board challenge.ID) string {
	title := k.Title
	if board != standings.All {
		title += " · challenge " + strconv.Itoa(int(board))
	}
	if k.Ended {
		return title + " · final standings"
	}
	return title
}

func (k *contest) rankedBy(board challenge.ID) string {
	if k.countsClears(board) {
		return "Ranked by challenges cleared, then less work on those."
	}
	return "Ranked by cases passed, then less work."
}

func (k *contest) countsClears(board challenge.ID) bool {
	return board == standings.All && k.overall() == standings.Clears
}

// table adds rows, of which par's is the one with no user.
func (k *contest) table(m *view.Message, p page, rows []standings.Row) {
	titles := []string{"#>", "Name", "Cases>", "Work>"}
	if k.countsClears(p.board) {
		titles[2] = "Cleared>"
	}
	agents := slices.ContainsFunc(rows, func(r standings.Row) bool { return r.Agent != nil })
	if agents {
		titles = append(titles, "Agent†")
	}
	var cells [][]string
	for _, r := range rows {
		rank, name := "", "par"
		if r.User != "" {
			if rank, name = rankCell(r.Rank), k.name(r.User); r.User == p.reader {
				name += " (you)"
			}
		}
		counted := phrase.Number(r.Score.CasesPassed)
		if k.countsClears(p.board) {
			counted = strconv.Itoa(r.Cleared)
		} else if p.board != standings.All {
			counted = casesText(r.Score)
		}
		cells = append(cells, []string{rank, name, counted, phrase.Number(r.Score.TotalWork), agentText(r.Agent)}[:len(titles)])
	}
	if m.Table(titles, cells); agents {
		m.Note("† Self-reported, and never ranked on.")
	}
}

// name returns what entrants know a person as.
func (k *contest) name(user chat.UserID) string { return phrase.Shorten(k.s.Person(user).Public, 32) }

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
