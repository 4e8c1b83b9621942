package contest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/engine/challenge"
)

// SeriesPoints are the points for the first ranks of a round. Any lower rank gets the last of them.
var SeriesPoints = []int{25, 18, 15, 12, 10, 8, 6, 4, 2, 1}

// A SeriesRow is a person's line on a series' board.
type SeriesRow struct {
	Rank           int // shared by equal points
	Name           string
	IsOwn          bool
	Points, Rounds int
}

// A SeriesPage is a page of the board that the rounds of a series share.
type SeriesPage struct {
	Name        string
	Rounds      []Info      // oldest first; only those that have Ended count
	Rows        []SeriesRow // in order, with the reader's wherever it ranks
	Page, Pages int
}

// SeriesNames lists the course's series.
func SeriesNames(s *course.Scope) (names []string) {
	for _, k := range visible(s) {
		if k.Series != "" && !slices.Contains(names, k.Series) {
			names = append(names, k.Series)
		}
	}
	return names
}

// SeriesBoard returns a page of a series' board. Points go to people, since teams last for one round.
func SeriesBoard(by course.Participant, name string, page int) (SeriesPage, error) {
	p := SeriesPage{Name: strings.ToLower(name)}
	totals := map[course.MemberID]SeriesRow{}
	for _, k := range visible(by.Scope) {
		if k.Series != "" && k.Series == p.Name {
			p.Rounds = append(p.Rounds, k.info())
			k.addPoints(totals)
		}
	}
	if len(p.Rounds) == 0 {
		return p, refusal.NotFound("There is no series called `%s` here.", phrase.Shorten(name, 60))
	}
	var rows []SeriesRow
	for user, row := range totals {
		row.IsOwn = user == by.ID
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b SeriesRow) int {
		return cmp.Or(cmp.Compare(b.Points, a.Points), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Rounds, b.Rounds))
	})
	p.Pages = max(1, (len(rows)+PageRows-1)/PageRows)
	p.Page = min(max(page, 1), p.Pages)
	for i := range rows {
		rows[i].Rank = i + 1
		if i > 0 && rows[i].Points == rows[i-1].Points {
			rows[i].Rank = rows[i-1].Rank
		}
		if rows[i].IsOwn || i/PageRows+1 == p.Page {
			p.Rows = append(p.Rows, rows[i])
		}
	}
	return p, nil
}

// addPoints adds a round's points to people's totals, if the round has ended.
func (k *contest) addPoints(totals map[course.MemberID]SeriesRow) {
	if !k.Ended {
		return
	}
	x := k.index()
	for _, r := range x.Page(k.MainBoard(), 0, x.Size(k.MainBoard())) {
		if r.Rank == 0 {
			continue
		}
		for _, user := range k.people(r.User) {
			total := totals[user]
			total.Name = k.name(user)
			total.Points += SeriesPoints[min(r.Rank, len(SeriesPoints))-1]
			total.Rounds++
			totals[user] = total
		}
	}
}

// A Spoiler is another contest whose best programs are public, or will be at its end, and suit some challenges of this one.
type Spoiler struct {
	Info
	Suits []challenge.ID
}

// Spoilers returns the course's other contests that publish programs for a family and band that this one has.
// Those that end later than this one, or had no entrants, are left out.
func Spoilers(by course.Teacher, id course.ActivityID) (found []Spoiler, err error) {
	k, err := findForStaff(by.Staff(), Target{Contest: id})
	if err != nil {
		return nil, err
	}
	for _, other := range loadAll(by.Scope) {
		endsFirst := !other.Closes.IsZero() && (k.Closes.IsZero() || other.Closes.Before(k.Closes))
		if other.ID == k.ID || other.Programs != PublicPrograms || !other.Ended && (other.Withdrawn || !endsFirst) {
			continue
		}
		unsuited := func(mine challenge.ID) bool {
			return !slices.ContainsFunc(other.Challenges, func(theirs challenge.ID) bool {
				return theirs.Family() == mine.Family() && theirs.Band() == mine.Band() && (!other.Ended || other.index().Size(theirs) > 0)
			})
		}
		if suits := slices.DeleteFunc(slices.Clone(k.Challenges), unsuited); len(suits) > 0 {
			found = append(found, Spoiler{other.info(), suits})
		}
	}
	return found, nil
}
