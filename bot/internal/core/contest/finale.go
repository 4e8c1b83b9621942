package contest

import (
	"cmp"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/engine/challenge"
)

// A Finale is what the public may see of how a contest ended.
type Finale struct {
	Info
	// FrozeAt is zero if the boards never froze.
	FrozeAt time.Time
	// Finishers are the top of the main board, at the freeze or at the end, in their final order.
	Finishers []Finisher
	Champions []Champion // by challenge; none for a challenge on which nobody passed a case
}

// A Finisher is an entrant's row at the end, and as it stood during the freeze.
type Finisher struct {
	Row
	Frozen *Row // nil if they first entered during the freeze
	Moved  bool // an entry that the freeze hid changed their row
	// Order and FrozenOrder sort the two rows among all the finishers' rows, final and frozen alike.
	Order, FrozenOrder int
}

// A Champion has the first row of a challenge's board.
type Champion struct {
	Row
	Challenge challenge.ID
}

// findEnded loads a public contest whose standings are final.
func findEnded(s *course.Scope, t Target) (*contest, error) {
	k, err := findPublic(s, t)
	if err == nil && !k.Ended {
		err = refusal.NotFound("*%s* is not over yet. Its finale begins once the standings are final.", k.Title)
	}
	return k, err
}

// PublicFinale returns the finale of up to that many of the best, at the freeze and at the end. It reads all the entries.
func PublicFinale(s *course.Scope, id course.ActivityID, most int) (Finale, error) {
	k, err := findEnded(s, Target{Contest: id})
	if err != nil {
		return Finale{}, err
	}
	f := Finale{Info: k.info(), FrozeAt: k.LastCutoff, Finishers: k.finishers(most)}
	for _, id := range k.Challenges {
		for _, r := range k.top(id, most) {
			if r.Rank == 1 && r.Score.CasesPassed > 0 {
				f.Champions = append(f.Champions, Champion{k.row(r), id})
			}
		}
	}
	return f, nil
}

// frozenBoard returns the main board without the entries that the freeze hid.
func (k *contest) frozenBoard() []standings.Row {
	hidden := func(e standings.Entry) bool { return !k.LastCutoff.IsZero() && !e.At.Before(k.LastCutoff) }
	sheets := slices.Collect(k.index().Sheets())
	for i, sheet := range sheets {
		if slices.ContainsFunc(sheet, hidden) {
			sheets[i] = standings.Sheet{}.With(slices.DeleteFunc(k.entriesOf(sheet[0].User), hidden)...)
		}
	}
	return k.overall().Rank(k.MainBoard(), sheets)
}

func (k *contest) finishers(most int) (finishers []Finisher) {
	x, board, frozen := k.index(), k.MainBoard(), k.frozenBoard()
	final := x.Page(board, 0, most)
	for _, was := range frozen[:min(len(frozen), most)] {
		if !slices.ContainsFunc(final, func(r standings.Row) bool { return r.User == was.User }) {
			r, _ := x.Find(board, x.Sheet(was.User))
			final = append(final, r)
		}
	}
	before := map[course.MemberID]standings.Row{}
	all := slices.Clone(final)
	for _, was := range frozen {
		if slices.ContainsFunc(final, func(r standings.Row) bool { return r.User == was.User }) {
			before[was.User] = was
			all = append(all, was)
		}
	}
	compare := func(a, b standings.Row) int { return x.Overall.Compare(board, a, b) }
	slices.SortFunc(all, compare)
	for _, r := range final {
		f := Finisher{Row: k.row(r), Moved: true, FrozenOrder: len(all)}
		f.Order, _ = slices.BinarySearchFunc(all, r, compare)
		if was, ok := before[r.User]; ok {
			f.Frozen, f.Moved = new(k.row(was)), was.Score != r.Score
			f.FrozenOrder, _ = slices.BinarySearchFunc(all, was, compare)
		}
		finishers = append(finishers, f)
	}
	slices.SortFunc(finishers, func(a, b Finisher) int { return cmp.Compare(a.Order, b.Order) })
	return finishers
}

// A Lineup is the leaders of one challenge, with their programs and the revealed worlds.
type Lineup struct {
	Info
	Challenge challenge.ID
	Runners   []Runner // at least one
	// Cases derives the worlds, and needs no transaction. Where each entry had its own, they are those of the winning entry.
	Cases func() (*challenge.Cases, error)
}

// A Runner is a leader with their best program.
type Runner struct {
	Row
	Program challenge.Programs
}

// PublicLineup returns up to that many leaders of a challenge, by default the first. The contest must have published its programs.
func PublicLineup(s *course.Scope, t Target, most int) (Lineup, error) {
	k, err := findEnded(s, t)
	if err != nil {
		return Lineup{}, err
	}
	if !k.info().ProgramsOut() {
		return Lineup{}, refusal.NotFound("The programs of *%s* are private.", k.Title).Because(ErrPrivatePrograms)
	}
	l := Lineup{Info: k.info(), Challenge: cmp.Or(t.Challenge, k.Challenges[0])}
	top := k.top(l.Challenge, most)
	if len(top) == 0 {
		return Lineup{}, refusal.NotFound("Nobody entered challenge %d of *%s*.", l.Challenge, k.Title).Because(ErrNoEntrants)
	}
	for _, r := range top {
		l.Runners = append(l.Runners, Runner{k.row(r), k.submission(k.entryOf(l.Challenge, r)).Programs()})
	}
	w, err := k.worlds()
	winner := k.entryOf(l.Challenge, top[0])
	l.Cases = func() (*challenge.Cases, error) { return w.cases(winner.Challenge, winner.Entrant, winner.Number) }
	return l, err
}
