package contest

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/engine/challenge"
)

// challengesWith returns the challenges on which any entry meets a mark. On personal
// worlds that need not be the entry that ranks best.
func challengesWith(sent []standings.Entry, mark func(standings.Entry) bool) (ids []challenge.ID) {
	for _, e := range sent {
		if mark(e) && !slices.Contains(ids, e.Challenge) {
			ids = append(ids, e.Challenge)
		}
	}
	return ids
}

func beatsPar(e standings.Entry) bool { return e.BeatsPar }

// earns reports whether an entry earns its challenge's share of the grade.
func (r Rules) earns(e standings.Entry) bool {
	if r.PassMark == 0 {
		return e.BeatsPar
	}
	return 100*e.Score.CasesPassed >= r.PassMark*e.Score.CasesTotal
}

// Grades implements activity.Kind.
func (Kind) Grades(s *course.Scope, a course.Activity) (activity.Grades, error) {
	return activity.Grades{Scores: load(s, a).grades()}, nil
}

// Released implements activity.Kind. A contest's grades are released once its standings are final.
func (Kind) Released(s *course.Scope, a course.Activity) map[course.MemberID]activity.Grade {
	k, released := load(s, a), map[course.MemberID]activity.Grade{}
	if !k.Ended {
		return released
	}
	for user, score := range k.grades() {
		released[user] = activity.Grade{Score: score}
	}
	return released
}

func (k *contest) grades() map[course.MemberID]float64 {
	grades := map[course.MemberID]float64{}
	for holder, sent := range k.entriesByUser() {
		for _, user := range k.people(holder) {
			grades[user] = 100 * float64(len(challengesWith(sent, k.earns))) / float64(len(k.Challenges))
		}
	}
	return grades
}

// A Standing is how a person is doing in a contest. It is the Detail of its activity.Standing.
type Standing struct {
	Disqualified bool
	Entries      int
	// Earned is on how many of the Challenges they have reached the pass mark or, if there is none, beaten par.
	Earned, Challenges int
	HasPassMark        bool
	Done               bool // they can earn no more
}

// Standing implements activity.Kind.
func (Kind) Standing(s *course.Scope, a course.Activity, user course.MemberID) activity.Standing {
	st := load(s, a).standing(user)
	return activity.Standing{Done: st.Done, Detail: st}
}

func (k *contest) standing(user course.MemberID) Standing {
	who, _ := k.entrant(k.holder(user))
	st := Standing{Entries: who.Entries, Challenges: len(k.Challenges), HasPassMark: k.PassMark > 0}
	switch {
	case who.Disqualified != "":
		st.Disqualified, st.Done = true, true
	case who.Entries > 0:
		earned := challengesWith(k.entriesOf(who.User), k.earns)
		st.Earned = len(earned)
		st.Done = !k.canEarnMore(user, k.Challenges, earned)
	}
	return st
}

// canEarnMore reports whether a person has an entry left for any of the challenges that they have not earned.
func (k *contest) canEarnMore(user course.MemberID, ids, earned []challenge.ID) bool {
	return slices.ContainsFunc(ids, func(id challenge.ID) bool {
		return !slices.Contains(earned, id) && k.hasEntryLeft(user, id)
	})
}

// ClassProgress is how a class is doing. It counts the entries that a freeze hides.
type ClassProgress struct {
	Section string // as the roster names it; empty for the whole class
	Size    int
	// Each person's name is in one of these. Stuck means out of entries or of time.
	NotStarted, UnderWay, Stuck, Done, Disqualified []string
	// Earners is how many have earned each challenge.
	Earners  map[challenge.ID]int
	Unscored int // programs that are still being scored, in the whole contest
	Tokens   int // model tokens that are spent or reserved, in the whole contest
}

// Progress returns how the class, or one section of it, is doing in a contest or a challenge.
func Progress(by course.Staff, t Target, section string) (ClassProgress, error) {
	k, err := findForStaff(by, t)
	if err != nil {
		return ClassProgress{}, err
	}
	class, section, err := by.ClassIn(section)
	if err != nil {
		return ClassProgress{}, err
	}
	p := ClassProgress{
		Section: section, Size: len(class), Earners: map[challenge.ID]int{}, Unscored: reservations.Count(by.Tx, k.key()),
		Tokens: k.spentByAll().total(),
	}
	ids := k.ChallengesOn(t.Challenge)
	for _, person := range class {
		if who, _ := k.entrant(k.holder(person.User)); who.Disqualified != "" {
			p.Disqualified = append(p.Disqualified, person.Name)
			continue
		}
		sent := k.entriesOn(k.holder(person.User), t.Challenge)
		earned := challengesWith(sent, k.earns)
		for _, id := range earned {
			p.Earners[id]++
		}
		switch {
		case len(sent) == 0:
			p.NotStarted = append(p.NotStarted, person.Name)
		case len(earned) == len(ids):
			p.Done = append(p.Done, person.Name)
		case !k.canEarnMore(person.User, ids, earned) || by.Terms(k.Activity, person.User).Closed(by.Now):
			p.Stuck = append(p.Stuck, person.Name)
		default:
			p.UnderWay = append(p.UnderWay, person.Name)
		}
	}
	return p, nil
}
