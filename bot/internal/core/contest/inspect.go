package contest

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// Inspected are one entrant's entries, as staff may read them.
type Inspected struct {
	Info
	Name     string  // the person's, or their team's
	Entries  []Entry // oldest first, each with its program
	Unranked bool    // reading these has taken the caller off the contest's boards
}

// ErrUnconfirmed is the cause for which [Inspect] refuses to cost the caller their rank unasked.
const ErrUnconfirmed refusal.Cause = "it needs confirming"

// Inspect returns all of a person's entries, or their team's, whatever the freeze. Call it in a transaction
// that writes: it is audited, and until the standings are final it takes the caller, and any team of
// theirs, off the contest's boards. A caller who has taken part has to confirm that.
func Inspect(by course.Staff, t Target, user course.MemberID, confirmed bool) (Inspected, error) {
	k, err := findForStaff(by, t)
	if err != nil {
		return Inspected{}, err
	}
	if err := by.Reach(user); err != nil {
		return Inspected{}, err
	}
	holder := k.holder(user)
	seen := Inspected{Info: k.info(), Name: by.Person(user).Name}
	if holder != user {
		seen.Name = k.name(holder)
	}
	for _, e := range k.entriesOn(holder, t.Challenge) {
		seen.Entries = append(seen.Entries, k.withProgram(e))
	}
	own := k.holders(by.ID)
	seen.Unranked = len(seen.Entries) > 0 && !k.Ended && !slices.Contains(own, holder)
	if !seen.Unranked {
		return seen, nil
	}
	hasRankToLose := func(id course.MemberID) bool {
		who, _ := k.entrant(id)
		_, isTeam := k.team(id)
		return !who.Unranked && (isTeam || k.hasBegun(id))
	}
	if !confirmed && slices.ContainsFunc(own, hasRankToLose) {
		return Inspected{}, refusal.Conflict(
			"You take part in *%s* yourself. Reading someone's entries takes you, and any team of yours, off its boards for good.", k.Title,
		).Because(ErrUnconfirmed)
	}
	k.unrank(by.ID)
	return seen, nil
}

// unrank takes all of a person's logins off the boards, with their teams.
func (k *contest) unrank(user course.MemberID) {
	for _, id := range k.idsOf(user) {
		for _, holder := range []course.MemberID{id, k.holder(id)} {
			k.changeEntrant(holder, func(who *entrant) { who.Unranked = true })
		}
	}
}

// isUnranked reports whether any login of a person, or their team, is unranked.
func (k *contest) isUnranked(user course.MemberID) bool {
	return slices.ContainsFunc(k.holders(user), func(id course.MemberID) bool {
		who, _ := k.entrant(id)
		return who.Unranked
	})
}
