package contest

import (
	"fmt"
	"slices"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/engine/challenge"
)

// reached returns the challenges on which any entry meets a mark. On personal
// worlds that need not be the entry that ranks best.
func reached(sent []standings.Entry, mark func(standings.Entry) bool) (ids []challenge.ID) {
	for _, e := range sent {
		if mark(e) && !slices.Contains(ids, e.Challenge) {
			ids = append(ids, e.Challenge)
		}
	}
	return ids
}

func beatsPar(e standings.Entry) bool { return e.BeatsPar }

// earns reports whether an entry earns its challenge's share of the grade.
func (r rules) earns(e standings.Entry) bool {
	if r.PassMark == 0 {
		return e.BeatsPar
	}
	return 100*e.Score.CasesPassed >= r.PassMark*e.Score.CasesTotal
}

func (r rules) goal() string {
	if r.PassMark == 0 {
		return "beat par"
	}
	return "reached the pass mark"
}

func (kind) Grades(s *course.Scope, a course.Activity) (map[chat.UserID]float64, error) {
	k, grades := load(s, a), map[chat.UserID]float64{}
	for user, sent := range k.everyone() {
		grades[user] = 100 * float64(len(reached(sent, k.earns))) / float64(len(k.Challenges))
	}
	return grades, nil
}

func (kind) Standing(s *course.Scope, a course.Activity, user chat.UserID) activity.Standing {
	return load(s, a).standing(user)
}

func (k *contest) standing(user chat.UserID) activity.Standing {
	who, _ := k.entrant(user)
	switch {
	case who.Disqualified != "":
		return activity.Standing{Detail: standingText{Text: "disqualified"}, Done: true}
	case who.Entries == 0:
		return activity.Standing{Detail: standingText{"not entered", "How to enter", "show " + string(k.ID)}}
	}
	earned := reached(k.entriesOf(user), k.earns)
	return activity.Standing{
		Detail: standingText{fmt.Sprintf("%s, %s on %d of %d", phrase.Count(who.Entries, "entry", "entries"), k.goal(), len(earned), len(k.Challenges)), "Show", "show " + string(k.ID)},
		Done:   !k.inReach(user, k.Challenges, earned),
	}
}

// inReach reports whether a person has an entry left for any of the challenges
// that they have not earned.
func (k *contest) inReach(user chat.UserID, ids, earned []challenge.ID) bool {
	return slices.ContainsFunc(ids, func(id challenge.ID) bool { return !slices.Contains(earned, id) && k.mayEnter(user, id) })
}
