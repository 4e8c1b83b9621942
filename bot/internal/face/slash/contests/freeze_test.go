package contests_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agon-chat/agon/bot/internal/bottest"
)

func TestAFreezeHidesEveryTraceOfLaterEntries(t *testing.T) {
	w, teacher, ana, ben := cup(t, "challenges=1-2 cases=4 closes=2027-01-13 17:59 freeze=2d post=live")
	teacher.Do("/challenge-admin post cup/1 every day 12:00")
	ben.Do("/challenge submit cup/1 " + par)
	ana.Do("/challenge submit cup/1 " + idle)
	w.Wait(9*time.Hour).In("general").Says("is frozen", "Frozen since Mon 11 Jan")
	scheduled := w.Wait(day).In("general").Says("nobody moved").String()

	seen := func() (all []string) {
		for _, line := range []string{"board", "board cup/1", "board cup/2", "show cup", "entries", "list"} {
			all = append(all, ben.Do("/challenge "+line).String())
		}
		return append(all, string(ben.Do("/challenge mydata").File(".json")), teacher.Do("/challenge-admin post cup").In("general").String())
	}
	repeat := ben.Do("/challenge submit cup/1 " + par).String()
	before := seen()
	ana.Do("/challenge submit cup/1 "+lean).Says("passed 4 of 4", "frozen", "14 entries left").Lacks("Rank", "rank 1").In("general").Silent()
	w.Person("cy").Do("/challenge submit cup "+lean).Says("| – |", "frozen").Lacks("Overall").In("general").Silent()
	w.Wait(time.Hour).Silent() // no news, and no edit of the live board
	if diff := cmp.Diff(before, seen()); diff != "" {
		t.Errorf("ben can tell that others entered:\n%s", diff)
	}
	if diff := cmp.Diff(repeat, ben.Do("/challenge submit cup/1 "+par).String()); diff != "" {
		t.Errorf("the answer to a repeat differs:\n%s", diff)
	}
	if diff := cmp.Diff(scheduled, w.Wait(18*time.Hour).In("general").String()); diff != "" {
		t.Errorf("the scheduled post differs:\n%s", diff)
	}
	ana.Do("/challenge board cup/1").Says("2 | ana (you) | 0/4")
	ana.Do("/challenge entries").Says("2 | 1 | 4/4")

	teacher.Do("/challenge-admin export cup").Says("keep them from entrants")
	wantCells(t, exported(t, w, "cup")["cy"], map[string]string{"rank": "1", "cleared": "2"})
	w.Wait(6*time.Hour).In("general").Says("cy wins", "2 | ana", "3 | ben")
}

func TestAFreezeGoesByWhenAnEntryWasSent(t *testing.T) {
	w, _, ana, ben := cup(t, "challenges=1 closes=2027-01-11 11:59 freeze=2h")
	w.Wait(time.Hour - time.Second)
	holdDownloads(w)
	ana.Do("/challenge submit cup/1", file(lean))
	w.Wait(time.Second)
	ben.Do("/challenge submit cup/1 " + par).Says("frozen")
	w.FailDownloads(nil)
	w.Wait(time.Minute)
	ben.Do("/challenge board").Says("1 | ana").Lacks("ben")
}

func TestAFreezeFollowsTheClosingDate(t *testing.T) {
	w, teacher, ana, ben := cup(t, "challenges=1 closes=2027-01-11 11:59 freeze=2h")
	board := func() bottest.Heard { return ben.Do("/challenge board") }
	w.Wait(70 * time.Minute)
	ana.Do("/challenge submit cup/1 " + lean).Says("frozen")
	w.Wait(time.Hour)

	teacher.Do("/challenge-admin set cup closes=+30m").In("general").Silent()
	board().Says("Frozen").Lacks("ana")
	teacher.Do("/challenge-admin set cup closes=+1d")
	board().Says("1 | ana").Lacks("Frozen")

	// Closing early hides nothing that was shown, but does hide what an extension brings.
	teacher.Do("/challenge-admin extend cup @ben closes=+1d")
	teacher.Do("/challenge-admin close cup")
	w.Wait(time.Minute)
	ben.Do("/challenge submit cup/1 " + par).Says("frozen")
	board().Says("1 | ana", "Frozen").Lacks("ben")
	w.Wait(3*day).Says("ana wins", "2 | ben")
}

func TestEveryoneLearnsThatTheStandingsWaitForAnExtension(t *testing.T) {
	for _, freeze := range []string{"none", "1h"} {
		t.Run("freeze "+freeze, func(t *testing.T) {
			const waits = "not final until the last extension ends, Tue 12 Jan"
			w, teacher, ana, ben := cup(t, "challenges=1 cases=4 closes=2027-01-11 11:59 post=live freeze="+freeze)
			ana.Do("/challenge submit cup " + idle)
			teacher.Do("/challenge-admin extend cup @ben closes=+1d")
			w.Wait(3 * time.Hour).Lacks(waits)
			w.Wait(time.Minute).In("general").Says(waits).Lacks("ben", "salt")

			ana.Do("/challenge board").Says(waits)
			ana.Do("/challenge show cup").Says(waits)
			ben.Do("/challenge board").Says("Open until Tue 12 Jan").Lacks("Closed")
			teacher.Do("/challenge-admin export cup json").Says(waits)
			teacher.Do("/challenge-admin progress cup").Says(waits, "Out of entries or time (1): ana", "closes=none")
			teacher.Do("/challenge-admin extend cup @ben closes=none").In("general").Says("final standings", "salt")
		})
	}
}

func TestStaffAreWarnedOfAFreezeAsLongAsTheContest(t *testing.T) {
	_, teacher, _, _ := cup(t, "challenges=1")
	const warning = "the board stays empty"
	teacher.Do("/challenge-admin contest blind challenges=1 closes=+2d freeze=3d").Says(warning)
	teacher.Do("/challenge-admin contest later challenges=1 opens=2027-02-01 closes=2027-02-02 freeze=3d").Says(warning)
	teacher.Do("/challenge-admin contest usual challenges=1 closes=+2d freeze=1d").Lacks(warning)
}
