package contest

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/boardname"
	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/engine/challenge"
)

// PublicPath returns the path, on the site, of the page of a contest that is public.
func PublicPath(courseID int64, id course.ActivityID) string {
	return fmt.Sprintf("/cups/%d/%s", courseID, url.PathEscape(string(id)))
}

// NoPublicContest is the one refusal for a contest that is private or withdrawn, and for one that does not exist.
func NoPublicContest() error { return refusal.NotFound("There is no public contest at this address.") }

// findPublic loads a contest for someone who has not signed in. One that is not public is refused as if it did not exist.
func findPublic(s *course.Scope, t Target) (*contest, error) {
	a, ok := s.Activity(t.Contest)
	k := load(s, a)
	if !ok || a.Kind != course.Contest || a.Withdrawn || !k.Public {
		return nil, NoPublicContest()
	}
	k.forPublic = true
	return k, k.checkBoard(t.Challenge)
}

// PublicBoard is [Board] for anyone at all, in a contest that is public. It names only teams and those who chose an alias.
func PublicBoard(s *course.Scope, t Target, page int) (BoardPage, error) {
	k, err := findPublic(s, t)
	if err != nil {
		return BoardPage{}, err
	}
	b, err := k.boardWithPar(t.Challenge)
	if err != nil {
		return BoardPage{}, err
	}
	return k.page(b, page, ""), nil
}

// A Field is how all the entrants on a public board stand. Like the board, it has nothing that a freeze hides.
type Field struct {
	Race     Race
	Leaders  []Leader
	Entrants []Measures // in no order
}

// Measures are an entrant's totals on one board.
type Measures struct{ Cases, Work, Bytes int }

// PublicField returns the race of up to that many leaders, and everyone's measures. It reads the whole board.
func PublicField(s *course.Scope, t Target, mostLeaders int) (f Field, err error) {
	k, err := findPublic(s, t)
	if err != nil {
		return f, err
	}
	b, err := k.boardWithPar(t.Challenge)
	if err != nil {
		return f, err
	}
	f.Race, f.Leaders = k.race(b, mostLeaders)
	for sheet := range k.index().Sheets() {
		if m, onBoard := k.measures(b.id, sheet); onBoard {
			f.Entrants = append(f.Entrants, m)
		}
	}
	return f, nil
}

func (k *contest) measures(board challenge.ID, sheet standings.Sheet) (m Measures, onBoard bool) {
	r, onBoard := k.overall().Row(board, sheet)
	m = Measures{Cases: r.Score.CasesPassed, Work: r.Score.TotalWork}
	for _, e := range sheet {
		if board == All || board == e.Challenge {
			m.Bytes += e.Score.ProgramBytes
		}
	}
	return m, onBoard
}

// A Place is where one entrant stands on a public board.
type Place struct {
	Row      Row
	Measures Measures
}

// PublicPlace returns the caller's place as the public sees it, or nil if they are not on the board.
func PublicPlace(by course.Participant, t Target) (*Place, error) {
	k, err := findPublic(by.Scope, t)
	if err != nil {
		return nil, err
	}
	board := cmp.Or(t.Challenge, k.MainBoard())
	sheet := k.index().Sheet(k.holder(by.ID))
	r, onBoard := k.index().Find(board, sheet)
	if !onBoard {
		return nil, nil
	}
	place := &Place{Row: k.row(r)}
	place.Row.IsOwn = true
	place.Measures, _ = k.measures(board, sheet)
	return place, nil
}

// name returns what the reader knows a person or a team as.
func (k *contest) name(holder course.MemberID) string {
	if t, ok := k.team(holder); ok {
		return t.Name
	}
	if !k.forPublic {
		return phrase.Shorten(k.s.Person(holder).Public, 32)
	}
	if m, _ := k.s.Member(holder); m.Alias != "" && !boardname.Reserved(m.Alias) {
		return m.Alias
	}
	who, _ := k.entrant(holder)
	return who.anonymousName()
}

func (e entrant) anonymousName() string { return "entrant " + strconv.Itoa(e.Number) }

// allTeamNames returns the names of the teams in all of a course's contests.
func allTeamNames(s *course.Scope) (names []string) {
	for _, k := range loadAll(s) {
		names = append(names, k.teamNames()...)
	}
	return names
}

// A NameClearedNotice tells people that staff have taken their alias, or their team's name, off the boards.
type NameClearedNotice struct {
	To       []course.MemberID
	Was, Now string
}

// ClearName takes an alias, or a team's name, off all of the course's boards. A team is then known by its number.
func ClearName(by course.Staff, typed string) error {
	name := boardname.Normalize(typed)
	var cleared []NameClearedNotice
	for _, m := range by.Members() {
		if name != "" && strings.EqualFold(m.Alias, name) {
			was := m.Alias
			m.Alias = ""
			by.SaveMember(m)
			cleared = append(cleared, NameClearedNotice{[]course.MemberID{m.User}, was, by.Person(m.User).Public})
		}
	}
	for _, k := range loadAll(by.Scope) {
		if t, ok := k.findTeam(func(t team) bool { return strings.EqualFold(t.Name, name) }); ok {
			was := t.Name
			t.Name = k.ensureEntrant(t.ID).anonymousName()
			k.saveTeam(t)
			cleared = append(cleared, NameClearedNotice{slices.Clone(t.Members), was, t.Name})
		}
	}
	if len(cleared) == 0 {
		return refusal.NotFound("No alias or team here is called %q.", phrase.Shorten(typed, 40)).At("name")
	}
	for _, n := range cleared {
		for _, user := range n.To {
			if err := by.Reach(user); err != nil {
				return err
			}
		}
		by.Notify(n)
	}
	renamed(by.Scope)
	return nil
}
