package contest_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/coretest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/upload"
	"github.com/agon-chat/agon/engine/challenge"
)

var (
	cup   = contest.Target{Contest: "cup"}
	first = contest.Target{Contest: "cup", Challenge: 1}
)

// newCup starts a world with the contest "cup", which has challenges 1 and 2 and those settings.
func newCup(t *testing.T, settings string) *coretest.World {
	t.Parallel()
	return coretest.New(t, "contests: [{id: cup, challenges: 1-2, cases: 4, "+settings+"}]")
}

// submit sends the nth of many programs that do nothing, and waits for its score.
func submit(w *coretest.World, user chat.UserID, to contest.Target, n int) (entered []challenge.ID, err error) {
	program := upload.Upload{Text: fmt.Sprintf("else: wait, remember m0 = %d", n)}
	err = w.Student(user, func(by course.Participant) error {
		receipt, err := contest.Submit(by, contest.Submission{Target: to, Program: program})
		for _, e := range receipt.Entries {
			entered = append(entered, e.Challenge)
		}
		return err
	})
	return entered, err
}

func mustSubmit(w *coretest.World, user chat.UserID, to contest.Target, n int) []challenge.ID {
	entered, err := submit(w, user, to, n)
	w.Must(err)
	return entered
}

// wantBoard checks who is on the first challenge's board, in order, as ben sees it.
func wantBoard(t *testing.T, w *coretest.World, want ...string) {
	t.Helper()
	var got []string
	w.Must(w.Student("ben", func(by course.Participant) error {
		page, err := contest.Board(by, first, 1)
		for _, r := range page.Rows {
			if !r.IsPar {
				got = append(got, r.Name)
			}
		}
		return err
	}))
	if !slices.Equal(got, want) {
		t.Errorf("the board has %q, want %q", got, want)
	}
}

func TestTheQuotaIsForEachChallengeAndARepeatIsFree(t *testing.T) {
	w := newCup(t, "entries: 2")
	mustSubmit(w, "ana", first, 1)
	mustSubmit(w, "ana", first, 1)
	if o := coretest.Notices[contest.ScoredNotice](w)[1].Outcomes[0]; !o.Repeat || o.Left != 1 {
		t.Errorf("the same program again: %+v", o)
	}
	mustSubmit(w, "ana", first, 2)
	if _, err := submit(w, "ana", first, 3); !errors.Is(err, contest.ErrQuota) || !errors.Is(err, refusal.CodeLimit) {
		t.Errorf("a third program: %v", err)
	}
	if entered := mustSubmit(w, "ana", cup, 3); !slices.Equal(entered, []challenge.ID{2}) {
		t.Errorf("sent to the whole contest, it entered %v", entered)
	}
	if _, err := submit(w, "ana", contest.Target{Contest: "cup", Challenge: 3}, 1); !errors.Is(err, contest.ErrNoChallenge) {
		t.Errorf("a challenge that the contest lacks: %v", err)
	}
}

func TestAFreezeHidesEntriesAndTheWorldsStaySecretUntilTheEnd(t *testing.T) {
	w := newCup(t, `closes: "2027-01-11 12:00", freeze: 1h`)
	wantRevealed := func(want bool) {
		t.Helper()
		w.Must(w.Student("ana", func(by course.Participant) error {
			card, err := contest.Show(by, "cup")
			file, refused := contest.Result(by, "cup", 1)
			if (card.Reveal != nil) != want || (file != nil) != want || errors.Is(refused, contest.ErrNotFinal) == want {
				t.Errorf("want revealed %t, got salt %v and a result of %d bytes: %v", want, card.Reveal, len(file), refused)
			}
			return err
		}))
	}
	mustSubmit(w, "ana", first, 1)
	w.Wait(150 * time.Minute)
	mustSubmit(w, "ben", first, 1)
	if n := coretest.Notices[contest.ScoredNotice](w)[1]; !n.Hidden || n.Outcomes[0].Rank != (contest.Rank{}) {
		t.Errorf("an entry during the freeze: %+v", n)
	}
	wantBoard(t, w, "ana")
	wantRevealed(false)

	w.Wait(time.Hour)
	wantBoard(t, w, "ana", "ben")
	wantRevealed(true)
	if _, err := submit(w, "ben", first, 2); !errors.Is(err, contest.ErrClosed) {
		t.Errorf("an entry after the close: %v", err)
	}
}

func TestADisqualifiedEntrantIsOffTheBoardUntilReinstated(t *testing.T) {
	w := newCup(t, "entries: 2")
	disqualify := func(user chat.UserID, reason string) error {
		return w.Teacher("teacher", func(by course.Teacher) error {
			_, err := contest.Disqualify(by, "cup", course.MemberID(user), reason)
			return err
		})
	}
	mustSubmit(w, "ana", first, 1)
	if err := disqualify("ana", " "); !errors.Is(err, refusal.CodeInvalid) {
		t.Errorf("with no reason: %v", err)
	}
	if err := disqualify("nobody", "Copied."); !errors.Is(err, refusal.CodeNotFound) {
		t.Errorf("someone unknown: %v", err)
	}
	w.Must(disqualify("ana", "Copied."))
	wantBoard(t, w)
	if _, err := submit(w, "ana", first, 2); !errors.Is(err, contest.DisqualifiedError{Reason: "Copied."}) {
		t.Errorf("her next entry: %v", err)
	}
	w.Must(w.Teacher("teacher", func(by course.Teacher) error {
		_, err := contest.Reinstate(by, "cup", "ana")
		return err
	}))
	wantBoard(t, w, "ana")
}
