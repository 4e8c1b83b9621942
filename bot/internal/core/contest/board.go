package contest

import (
	"cmp"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/engine/challenge"
)

// PageRows is how many entrants a page of a board has.
const PageRows = 10

// publicPageRows is PageRows for a public board, which has a whole web page to itself.
const publicPageRows = 25

// A Row is one line of a board.
type Row struct {
	Rank  int    // 0 for par, and for someone with nothing that the board counts
	Name  string // what entrants know the person or the team as; empty for par
	IsPar bool
	IsOwn bool // it is the reader's

	CasesPassed, CasesTotal int
	Cleared                 int // challenges with every case passed
	Work                    int
	Agent                   *challenge.Agent // self-reported; with no name on a public board
	// Tokens is how many model tokens the entrant had spent by the time of this entry, as measured.
	Tokens int
}

// A BoardPage is a page of a board. It has no entry that a freeze hides.
type BoardPage struct {
	Info
	Board challenge.ID // the challenge, or All
	// Rows are in order. They include par's and the reader's, wherever those rank.
	Rows        []Row
	Entrants    int // on all pages
	Page, Pages int // from 1
}

// Board returns a page of a board, or the nearest page that there is.
func Board(by course.Participant, t Target, page int) (BoardPage, error) {
	k, err := find(by, t)
	if err != nil {
		return BoardPage{}, err
	}
	b, err := k.boardWithPar(t.Challenge)
	if err != nil {
		return BoardPage{}, err
	}
	return k.page(b, page, by.ID), nil
}

// A parBoard is a board, with par's scores on it.
type parBoard struct {
	id  challenge.ID
	par standings.Sheet
}

// boardWithPar scores par on a board, which for All is the main board.
// It may derive worlds, so keep it out of a transaction that writes.
func (k *contest) boardWithPar(board challenge.ID) (parBoard, error) {
	id := cmp.Or(board, k.MainBoard())
	par, err := k.par(id)
	return parBoard{id, par}, err
}

// topPage returns a board's first page, as a whole channel sees it.
func (k *contest) topPage(b parBoard) BoardPage { return k.page(b, 1, "") }

// page reads a page from the index. The reader is empty if it is for no one person.
func (k *contest) page(b parBoard, number int, reader course.MemberID) BoardPage {
	x, size := k.index(), PageRows
	if k.forPublic {
		size = publicPageRows
	}
	p := BoardPage{Board: b.id, Entrants: x.Size(b.id)}
	p.Pages = max(1, (p.Entrants+size-1)/size)
	p.Page = min(max(number, 1), p.Pages)
	rows := x.Page(b.id, (p.Page-1)*size, size)
	if reader == "" {
		p.Info = k.info()
	} else {
		p.Info = k.infoFor(reader)
		reader = k.holder(reader)
	}
	if reader != "" && !slices.ContainsFunc(rows, func(r standings.Row) bool { return r.User == reader }) {
		if own, ok := x.Find(b.id, x.Sheet(reader)); ok {
			rows = append(rows, own)
		}
	}
	if par, ok := x.Overall.Row(b.id, b.par); ok {
		rows = append(rows, par)
	}
	slices.SortFunc(rows, func(r, other standings.Row) int { return x.Overall.Compare(b.id, r, other) })
	for _, r := range rows {
		row := k.row(r)
		row.IsOwn = reader != "" && r.User == reader
		p.Rows = append(p.Rows, row)
	}
	return p
}

// row returns what entrants may see of a stored row. Par's is the row with no user.
func (k *contest) row(r standings.Row) Row {
	row := Row{
		Rank: r.Rank, IsPar: r.User == "", Agent: r.Agent, Tokens: r.Tokens,
		CasesPassed: r.Score.CasesPassed, CasesTotal: r.Score.CasesTotal, Cleared: r.Cleared, Work: r.Score.TotalWork,
	}
	if !row.IsPar {
		row.Name = k.name(r.User)
	}
	if k.forPublic && r.Agent != nil { // its name is free text, which staff cannot clear
		row.Agent = reported(challenge.Agent{Tokens: r.Agent.Tokens}, nil)
	}
	return row
}

// Final is what is announced when a contest has ended.
type Final struct {
	BoardPage
	Leaders []Leader // empty if nobody is ranked
	Race    Race
	Reveal  *Reveal // nil if the worlds were public
}

// A Leader is one of the first rows of the final standings.
type Leader struct {
	Row
	Steps []Step // how their score moved, in the race's measure
}

// A Step is a leader's score after one program.
type Step struct {
	At    time.Time
	Score int
}

// A Race says what the leaders' steps measure.
type Race struct {
	// ByWork says that only work told the first two apart, so the steps are of
	// work. Otherwise they are of what the board counts: cases passed, or challenges cleared.
	ByWork bool
	Best   int  // what the board counts, for the winner
	Par    *int // par's score, if it has one in this measure
}

// FinalOf returns a contest's final standings with up to that many leaders,
// for a face that has had an [EndedNotice]. It returns nil if the contest has since been withdrawn or reopened.
func FinalOf(s *course.Scope, id course.ActivityID, mostLeaders int) (*Final, error) {
	return loadID(s, id).final(mostLeaders)
}

func (k *contest) final(mostLeaders int) (*Final, error) {
	if !k.Ended || k.Withdrawn {
		return nil, nil
	}
	b, err := k.boardWithPar(All)
	if err != nil {
		return nil, err
	}
	final := &Final{BoardPage: k.topPage(b)}
	final.Race, final.Leaders = k.race(b, mostLeaders)
	final.Reveal, err = k.reveal()
	return final, err
}

// top returns up to that many of a board's first rows, less those with no rank.
func (k *contest) top(board challenge.ID, most int) []standings.Row {
	return slices.DeleteFunc(k.index().Page(board, 0, most), func(r standings.Row) bool { return r.Rank == 0 })
}

// race traces how the top rows got there. It leaves out the entries that a freeze hides.
func (k *contest) race(b parBoard, mostLeaders int) (race Race, leaders []Leader) {
	top := k.top(b.id, mostLeaders)
	if len(top) == 0 {
		return race, nil
	}
	counted := func(r standings.Row) int {
		if k.CountsClears(b.id) {
			return r.Cleared
		}
		return r.Score.CasesPassed
	}
	race.Best = counted(top[0])
	race.ByWork = len(top) > 1 && counted(top[1]) == race.Best
	scoreOf := func(sheet standings.Sheet) (score int, counts bool) {
		r, onBoard := k.overall().Row(b.id, sheet)
		if race.ByWork {
			return r.Score.TotalWork, onBoard && counted(r) == race.Best
		}
		return counted(r), onBoard
	}
	if par, ok := scoreOf(b.par); ok {
		race.Par = &par
	}
	for _, r := range top {
		leader := Leader{Row: k.row(r)}
		sent := slices.DeleteFunc(k.entriesOf(r.User), func(e standings.Entry) bool { return k.hiddenByFreeze(e.At) })
		slices.SortStableFunc(sent, func(e, other standings.Entry) int { return e.Compare(other.Origin) })
		var sheet standings.Sheet
		for i, e := range sent {
			sheet = sheet.With(e)
			if i+1 < len(sent) && sent[i+1].Arrival == e.Arrival {
				continue // one program sent to several challenges is one step
			}
			if score, ok := scoreOf(sheet); ok {
				leader.Steps = append(leader.Steps, Step{e.At, score})
			}
		}
		leaders = append(leaders, leader)
	}
	return race, leaders
}
