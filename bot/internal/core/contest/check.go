package contest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
)

func check(s *course.Scope) error {
	for _, k := range loadAll(s) {
		if err := k.check(); err != nil {
			return fmt.Errorf("contest %s: %w", k.ID, err)
		}
	}
	return nil
}

func (k *contest) check() error {
	tx := k.s.Tx
	if w, err := k.worlds(); k.Started && (err != nil || w.manifest.Commitment != k.Commitment) {
		return errors.New("its salt is not the one it committed to")
	}
	waiting := reservations.All(tx, k.key())
	for _, p := range waiting {
		if k.Ended || !slices.ContainsFunc(k.lanes(p.User), func(l job.Lane) bool { return job.Pending(tx, l) }) {
			return fmt.Errorf("arrival %d will never be scored", p.Arrival)
		}
	}
	if k.running() && !k.Closes.IsZero() && len(waiting) == 0 && !job.Pending(tx, k.timer(endJob)) {
		return errors.New("it will never end")
	}
	for _, t := range teams.Scan(tx, k.key()) {
		for _, user := range t.Members {
			if k.holder(user) != t.ID {
				return fmt.Errorf("a member of team %s has no seat in it", t.ID)
			}
		}
	}
	var sheets []standings.Sheet
	count := 0
	for _, who := range entrants.Scan(tx, k.key()) {
		if err := k.checkEntrant(who); err != nil {
			return fmt.Errorf("%s: %w", who.ID, err)
		}
		count += who.Entries
		if sheet := k.shownSheet(who); len(sheet) > 0 {
			sheets = append(sheets, sheet)
		}
	}
	if n := entries.Count(tx, k.key()); n != count {
		return fmt.Errorf("it has %d entries, and its entrants have made %d", n, count)
	}
	return k.index().Check(k.Challenges, sheets)
}

func (k *contest) checkEntrant(who entrant) error {
	for i, e := range k.entriesOf(who.User) {
		switch {
		case e.Number != i+1:
			return fmt.Errorf("entry %d has the number %d", i+1, e.Number)
		case !programs.Has(k.s.Tx, k.key(string(who.User), e.Score.SubmissionHash)):
			return fmt.Errorf("entry %d has no program", e.Number)
		case k.Quota > 0 && k.entriesUsed(who.User, e.Challenge) > k.Quota:
			return fmt.Errorf("too many entries to challenge %d", e.Challenge)
		}
	}
	return nil
}
