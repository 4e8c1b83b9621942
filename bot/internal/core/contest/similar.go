package contest

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/lesson"
	"github.com/agon-chat/agon/internal/app/similar"
)

// Similar finds entrants whose best programs are much alike, in a contest or in one challenge of it. A team is one entrant.
// It gives the shared rules only after the end, since staff who read an entry before then are unranked.
func Similar(by course.Staff, t Target) (activity.Similarities, error) {
	k, err := findForStaff(by, t)
	if err != nil {
		return activity.Similarities{}, err
	}
	var (
		works   []similar.Program
		authors []similar.Author
	)
	for _, who := range entrants.All(by.Tx, k.key()) {
		if who.InTeam {
			continue
		}
		seen := map[string]bool{} // one program is often the best on several challenges
		for _, e := range (standings.Sheet{}).With(k.entriesOn(who.User, t.Challenge)...) {
			if seen[e.Score.SubmissionHash] {
				continue
			}
			seen[e.Score.SubmissionHash] = true
			author := similar.Author{Student: string(who.User), At: e.At}
			authors = append(authors, author)
			works = append(works, similar.Program{Author: author, Program: k.submission(e).Program})
		}
	}
	covers := func(holder course.MemberID) bool {
		return !slices.ContainsFunc(k.people(holder), func(user course.MemberID) bool { return !by.Covers(user) })
	}
	found := activity.SimilaritiesOf(by.Scope, authors, similar.Programs(works, k.givenPrograms()...), covers)
	for i := range found.Pairs {
		pair := &found.Pairs[i]
		for _, sender := range []*activity.Sender{&pair.First, &pair.Second} {
			if team, ok := k.team(sender.User); ok {
				sender.Name = team.Name
			}
		}
		if !k.Ended && !k.isPractice() {
			pair.Shared = nil
		}
	}
	return found, nil
}

// givenPrograms returns the programs that everyone was given: the starters, and those of the lessons.
func (k *contest) givenPrograms() (given []habitat.Program) {
	for _, id := range k.Challenges {
		given = append(given, id.Par()...)
	}
	for _, l := range lesson.All() {
		for _, choice := range l.Choices {
			if file, err := notation.Read([]byte(choice.Program)); err == nil {
				given = append(given, file.Programs()...)
			}
		}
	}
	return given
}
