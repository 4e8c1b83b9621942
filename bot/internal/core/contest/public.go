package contest

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/boardname"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// findPublic loads a contest for someone who has not signed in. One that is not public is refused as if it did not exist.
func findPublic(s *course.Scope, t Target) (*contest, error) {
	a, ok := s.Activity(t.Contest)
	k := load(s, a)
	if !ok || a.Kind != course.Contest || a.Withdrawn || !k.Public {
		return nil, refusal.NotFound("There is no public contest at this address.")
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

// PublicFinal is [FinalOf] with the names of [PublicBoard].
func PublicFinal(s *course.Scope, id course.ActivityID, mostLeaders int) (*Final, error) {
	k, err := findPublic(s, Target{Contest: id})
	if err != nil {
		return nil, err
	}
	return k.final(mostLeaders)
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
