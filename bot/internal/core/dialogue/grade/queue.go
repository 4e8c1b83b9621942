package grade

import (
	"cmp"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
)

// A QueueInput chooses among the attempts at an assignment that staff have yet to confirm.
type QueueInput struct {
	Assignment course.ActivityID
	Section    string // empty for all whom the caller covers
	// Flagged and Appealed each leave out the attempts that are not.
	Flagged, Appealed bool
}

// QueueOf returns the attempts that are handed in and have no score from staff, and those with an open
// appeal. They are in the order of their ids, so that a marker can go on after any one of them.
func QueueOf(by course.Staff, in QueueInput) (queue []Concern, err error) {
	as, err := record.Named(by.Scope, by.FindActivity, in.Assignment)
	if err != nil {
		return nil, err
	}
	included, _, err := inSection(by, in.Section)
	if err != nil {
		return nil, err
	}
	for theirs := range record.ByPerson(by.Scope, as.ID) {
		if !included(theirs[0].User) {
			continue
		}
		for _, at := range theirs {
			_, appealed := at.Appeal()
			waits := appealed || at.HandedIn() && len(at.Overrides) == 0
			if waits && (appealed || !in.Appealed) && (at.Flagged() || !in.Flagged) {
				queue = append(queue, Concern{at.Ref, by.Person(at.User).Name, unanswered(at), report.DoubtOf(at)})
			}
		}
	}
	slices.SortFunc(queue, func(a, b Concern) int { return cmp.Compare(a.Attempt.ID, b.Attempt.ID) })
	return queue, nil
}
