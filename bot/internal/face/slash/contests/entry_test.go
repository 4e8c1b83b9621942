package contests_test

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/engine/season"
)

func TestTwentyAtOnceCannotBeatTheQuota(t *testing.T) {
	t.Parallel()
	w := bottest.NewParallel(t, bot.Config{})
	w.Teacher().Do("/challenge-admin contest cup challenges=1 entries=3 worlds=personal")
	ana := w.Person("ana").Hurried()
	var hands sync.WaitGroup
	for n := range 20 {
		hands.Go(func() {
			if n%2 == 0 {
				ana.Do("/challenge submit cup/1 " + variant(n))
			} else {
				ana.Do("/challenge submit cup", file(variant(n)))
			}
		})
	}
	hands.Wait()
	said := w.Settle().String()
	if scored, refused := strings.Count(said, "passed 4 of 4"), strings.Count(said, "the limit is 3"); scored != 3 || refused != 17 {
		t.Errorf("%d were scored and %d refused:\n%s", scored, refused, said)
	}
}

func TestAnEntryHoldsItsPlaceWhileItIsDownloaded(t *testing.T) {
	w, _, ana, ben := cup(t, "challenges=1 entries=1")
	holdDownloads(w)
	ana.Do("/challenge submit cup/1", file(lean)).Silent()
	ana.Do("/challenge submit cup/1 " + par).Says("no entries left on cup/1: the limit is 1")
	ana.Do("/challenge entries cup").Says("1 program is still being scored")
	w.Wait(time.Minute)
	ben.Do("/challenge submit cup/1 " + lean).Says("Rank 1 of 1")

	w.FailDownloads(nil)
	w.Wait(2*time.Minute).To("ana").Says("Rank 1 of 2", "0 entries left")
	if board := ben.Do("/challenge board").Says("1 | ana", "1 | ben").String(); strings.Index(board, "ana") > strings.Index(board, "ben") {
		t.Errorf("ana's entry was sent first, but:\n%s", board)
	}
}

func TestWhatIsInvalidRepeatedOrLostIsRefunded(t *testing.T) {
	w, _, ana, _ := cup(t, "challenges=1-2 entries=2 worlds=personal closes=2027-01-11")
	ana.Do("/challenge submit cup/1 "+lean).Says("passed 4 of 4", "1 entry left")

	ana.Do("/challenge submit cup/1 if carying: drop").Says("Line 1, column 4", "carrying", "No entry was used")
	ana.Do("/challenge submit cup/1", file("else: fly")).Says("Line 1, column 7", "No entry was used")
	ana.Do("/challenge submit cup/1", file("else: route 1 0")).Says("no valves", "No entry was used")
	ana.Do("/challenge submit cup/1", file("# the same\n"+strings.ToUpper(lean))).Says("before, so no entry was used")
	w.FailDownloads(func(chat.File) error { return &chat.Error{Cause: chat.Gone, Text: "It was deleted."} })
	ana.Do("/challenge submit cup/1", file(par)).Says("It was deleted", "No entry was used")
	w.TolerateErrors()
	w.FailDownloads(func(chat.File) error { return errors.New("connection reset") })
	ana.Do("/challenge submit cup/1", file(par))
	w.Wait(10 * time.Minute).To("ana").Silent()
	w.Wait(time.Hour).To("ana").Says("no fault of yours", "No entry was used")

	ana.Do("/challenge submit cup " + lean).Says("You sent it to 1 before")
	ana.Do("/challenge submit cup/1 " + par).Says("0 entries left")
	ana.Do("/challenge submit cup " + par).Says("Not entered in 1, where you have no entries left")

	// Personal worlds follow from an entry's number, so a gap would be a new draw.
	manifest := must(season.ParseManifest(w.Wait(day).File("manifest.json")))
	entries := ana.Do("/challenge entries cup").Says("4 | 2 |", "3 | 1 |", "2 | 2 |", "1 | 1 |").Lacks("5 | 1 |", "5 | 2 |")
	if v := must(manifest.Verify(entries.Posts[0].Files[0].Data)); !v.Revealed || v.Entry > 4 {
		t.Errorf("the result verifies as %+v", v)
	}
}

func TestAnEntryOfTheLastSecondCountsAndTheEndWaitsForIt(t *testing.T) {
	w, _, ana, ben := cup(t, "challenges=1 closes=2027-01-11 09:59")
	ben.Do("/challenge submit cup/1 " + par)
	w.Wait(time.Hour - time.Second)
	holdDownloads(w)
	ana.Do("/challenge submit cup/1", file(lean))
	w.Wait(time.Second)
	ben.Do("/challenge submit cup/1 " + lean).Says("closed")

	w.Wait(time.Hour).Silent()
	ben.Do("/challenge board").Says("not final yet")
	w.FailDownloads(nil)
	w.Restart()
	w.Wait(2*time.Minute).In("general").Says("ana wins", "2 | ben", "salt")
	w.Wait(day).Silent()
}

func TestTheEndWaitsForTheGraceAndForMissedMessages(t *testing.T) {
	w, _, ana, ben := cup(t, "challenges=1 closes=2027-01-11 09:59")
	inTime := bottest.Start.Add(time.Hour - time.Second)
	w.Wait(time.Hour + course.Grace - time.Second).Silent()
	ben.At(inTime).Do("/challenge submit cup/1 " + par).Says("Rank 1")

	w.SetState(chat.CatchingUp)
	w.Wait(time.Hour).Silent()
	ana.At(inTime).Do("/challenge submit cup/1 " + lean).Says("Rank 1 of 2")
	w.SetState(chat.Ready).In("general").Says("ana wins")
}

func TestAnEntryCountsThoughTheBotWasOffForTheWholeContest(t *testing.T) {
	w, _, ana, _ := cup(t, "challenges=1 opens=2027-01-11 10:00 closes=2027-01-11 11:00")
	w.SetState(chat.CatchingUp)
	w.Jump(day)
	ana.At(bottest.Start.Add(90 * time.Minute)).Do("/challenge submit cup/1 " + lean).Says("Rank 1")
	w.SetState(chat.Ready).In("general").Says("ana wins")
}

func TestARedeliveredEntryIsTakenOnce(t *testing.T) {
	_, _, ana, _ := cup(t, "challenges=1")
	event := ana.Event(chat.Command{Text: "submit cup/1 " + lean})
	ana.Deliver(event).Says("15 entries left")
	ana.Deliver(event).Silent()
}

func TestDisqualifyingTakesSomeoneOffUntilTheyAreReinstated(t *testing.T) {
	w, teacher, ana, ben := cup(t, "challenges=1-2 cases=4 closes=2027-01-11")
	ana.Do("/challenge submit cup/1 " + lean)
	ben.Do("/challenge submit cup/1 " + par)
	holdDownloads(w)
	ana.Do("/challenge submit cup/2", file(lean))

	ben.Do("/challenge-admin disqualify cup @ana Too good").Says("Only the staff")
	teacher.Do("/challenge-admin reinstate cup @ana").Says("is not disqualified")
	teacher.Do("/challenge-admin disqualify cup @ana Two accounts.").To("ana").Says("Two accounts.")
	w.FailDownloads(nil)
	w.Wait(time.Minute).In("general").Lacks("ana")
	ben.Do("/challenge board").Says("1 | ben").Lacks("ana")
	ana.Do("/challenge submit cup/1 "+par).Says("disqualified", "Two accounts.")
	if rows := exported(t, w, "cup"); len(rows) != 1 {
		t.Errorf("the export has %v", rows)
	}

	w.Wait(day).Says("ben wins")
	teacher.Do("/challenge-admin reinstate cup @ana").Says("final standings have changed").To("ana").Says("You are back")
	teacher.Press("Post them again").In("general").Says("1 | ana | 2 |", "2 | ben | 1 |")
}

func TestErasingLeavesNothingOfAnEntrant(t *testing.T) {
	w, teacher, ana, ben := cup(t, "challenges=1 cases=4 closes=2027-01-11 post=live")
	ana.Do("/challenge submit cup/1 agent=claude " + lean)
	ana.Do("/challenge submit practice/2 " + idle)
	ben.Do("/challenge submit cup/1 " + par)
	holdDownloads(w)
	ana.Do("/challenge submit cup/1", file(par))
	own := string(ana.Do("/challenge mydata").File("mydata.json"))
	for _, want := range []string{"else: move back", "else: wait", "claude", "unscored"} {
		if !strings.Contains(own, want) {
			t.Errorf("mydata lacks %q:\n%s", want, own)
		}
	}

	w.Wait(day).Lacks("final standings")
	teacher.Do("/challenge-admin erase @ana")
	teacher.Press("Erase").In("general").Says("ben wins").Lacks("ana")
	if own := string(ana.Do("/challenge mydata").File("mydata.json")); strings.Contains(own, "entrant") {
		t.Errorf("after erasing, mydata has:\n%s", own)
	}
}
