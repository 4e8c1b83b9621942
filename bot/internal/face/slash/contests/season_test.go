package contests_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/season"
)

const day = 24 * time.Hour

func TestAWholeContestIsReproducedFromItsExport(t *testing.T) {
	for _, worlds := range []string{"shared", "personal"} {
		t.Run(worlds, func(t *testing.T) {
			t.Parallel()
			w := bottest.New(t, bot.Config{})
			teacher, ana, ben, cy := w.Teacher(), w.Person("ana"), w.Person("ben"), w.Person("cy")

			teacher.Do("/challenge-admin contest cup title=Winter cup challenges=1, 1001 opens=2027-01-12 closes=+2w freeze=2h worlds=" + worlds).In("general").Silent()
			ana.Do("/challenge submit cup/1 " + lean).Says("opens Tue 12 Jan")
			announced := w.Wait(day).In("general").Says("Winter cup", "Challenges 1, 1001", "commitment")

			ana.Do("/challenge submit cup agent=claude tokens=1200 "+par).Says("1001", "Overall: rank 1 of 1")
			ben.Do("/challenge submit cup/1", file(idle)).Says("passed 0 of", "Rank 2 of 2", "15 entries left")
			w.Wait(3*day).In("general").Says("ana is the first to clear challenge 1", "ana takes the lead")
			w.Restart()
			ben.Do("/challenge submit cup " + lean).Says("beats par on 1")
			cy.Do("/challenge submit cup/1001 " + eastward)
			teacher.Do("/challenge-admin extend cup @cy closes=+1d")

			w.Wait(10*day + 14*time.Hour).In("general").Says("is frozen")
			ana.Do("/challenge submit cup "+eastward).Says("frozen").Lacks("rank 1", "Rank 1")
			w.Wait(2*time.Hour).In("general").Lacks("final", "salt")
			ben.Do("/challenge submit cup " + eastward).Says("closed")
			cy.Do("/challenge submit cup/1 " + lean).Says("passed")
			final := w.Wait(day).In("general").Says("final standings", "salt", "<race.png: Line chart")

			export := teacher.Do("/challenge-admin export cup json").File("cup.zip")
			folder := must(zip.NewReader(bytes.NewReader(export), int64(len(export))))
			manifest := must(season.ParseManifest(must(fs.ReadFile(folder, "manifest.json"))))
			announced.Says(manifest.Commitment)
			final.Says(manifest.Salt.Hex())
			board := must(manifest.ReadBoard(t.Context(), must(fs.Sub(folder, "entries")), nil))

			names := map[string]string{}
			for name, row := range exported(t, w, "cup") {
				names[row["entrant"]] = name
			}
			totals := map[string]challenge.Score{}
			for _, c := range board.Challenges {
				ref := fmt.Sprint("cup/", int(c.Index))
				posted, table := teacher.Do("/challenge-admin post "+ref).In("general"), exported(t, w, ref)
				if len(c.Rows) != 3 || len(table) != 3 {
					t.Fatalf("%s has %d rows in the season and %d in the export, want 3", ref, len(c.Rows), len(table))
				}
				for _, r := range c.Rows {
					name := names[r.Entrant]
					posted.Says(fmt.Sprintf("| %s | %d/%d | %s", name, r.CasesPassed, r.CasesTotal, phrase.Number(r.TotalWork)))
					wantCells(t, table[name], map[string]string{
						"cases_passed": strconv.Itoa(r.CasesPassed), "total_work": strconv.Itoa(r.TotalWork), "passed": strconv.FormatBool(r.Passed),
						"program_bytes": strconv.Itoa(r.ProgramBytes), "submission_hash": r.SubmissionHash,
					})
					totals[name] = challenge.Score{CasesPassed: totals[name].CasesPassed + r.CasesPassed, TotalWork: totals[name].TotalWork + r.TotalWork}
				}
			}
			if len(totals) != 3 || len(board.Challenges) != 2 {
				t.Fatalf("the season has %d entrants on %d challenges", len(totals), len(board.Challenges))
			}
			for name, total := range totals {
				final.Says(fmt.Sprintf("| %s | %d | %s", name, total.CasesPassed, phrase.Number(total.TotalWork)))
			}

			own := ben.Do("/challenge entries cup/1")
			if v := must(manifest.Verify(own.File("entry-2.json"))); names[v.Entrant] != "ben" || !v.Score.Passed() {
				t.Errorf("ben's file verifies as %+v", v)
			}
		})
	}
}

func TestNothingShowsASecretWorldBeforeTheReveal(t *testing.T) {
	w, teacher, ana, _ := cup(t, "challenges=1 cases=4 closes=2027-01-12 programs=public")
	var said bytes.Buffer
	hear := func(h bottest.Heard) {
		said.WriteString(h.String())
		for _, post := range h.Posts {
			for _, f := range post.Files {
				said.Write(f.Data)
			}
		}
	}
	askEverything := func() {
		for _, line := range []string{"show cup", "show cup/1", "try cup/1 " + lean, "submit cup/1 " + lean, "board cup", "entries", "entries cup/1", "list", "mydata"} {
			hear(ana.Do("/challenge " + line))
			hear(teacher.Do("/challenge " + line))
		}
		for _, line := range []string{"set cup", "progress cup", "post cup", "export cup", "export cup/1", "export cup json", "export cup/1 json", "export course", "export grades", "course audit"} {
			hear(teacher.Do("/challenge-admin " + line))
		}
	}
	askEverything()
	teacher.Do("/challenge-admin extend cup @ben closes=+1d")
	hear(w.Wait(2 * day)) // closed, but for ben
	askEverything()
	teacher.Do("/challenge-admin export cup json").Says("nobody can have it until")

	manifest := must(season.ParseManifest(w.Wait(day).File("manifest.json")))
	secrets := []string{manifest.Salt.Hex(), "receipt_hash", "experiment_hash", "result_hash"}
	for _, world := range must(must(manifest.Cases(*manifest.Salt, 1, "", 0)).Worlds(challenge.Par())) {
		secrets = append(secrets, fmt.Sprint(world.Experiment().Seed))
	}
	revealed := string(ana.Do("/challenge entries cup").Says(secrets[0]).File("entry-1.json"))
	for i, secret := range secrets {
		if strings.Contains(said.String(), secret) {
			t.Errorf("%q was shown before the reveal", secret)
		}
		if i > 0 && !strings.Contains(revealed, secret) {
			t.Errorf("%q is not in the result file, so its absence proves nothing", secret)
		}
	}
}

func TestTheWorldsAreFixedByTheCommitment(t *testing.T) {
	w, teacher, ana, _ := cup(t, "challenges=1 opens=2027-01-12")
	teacher.Do("/challenge-admin set cup challenges=1-2 cases=8").Says("challenges: 1-2", "cases: 8")
	_, commitment, _ := strings.Cut(w.Wait(day).Says("sha256:").String(), "sha256:")

	for _, change := range []string{"challenges=1-3", "worlds=public", "cases=9"} {
		teacher.Do("/challenge-admin set cup "+change).Says("has opened", "cannot change")
	}
	teacher.Do("/challenge-admin set cup challenges=2,1 cases=8").Says("Nothing changed")
	ana.Do("/challenge submit cup/1 " + idle)
	teacher.Do("/challenge-admin set cup entries=8").Says("can only go up")

	teacher.Do("/challenge-admin set cup opens=2027-01-14")
	teacher.Do("/challenge-admin set cup cases=9").Says("cannot change")
	w.Wait(2 * day).Says(commitment[:64])
}

func TestARevealedContestCannotBeReopened(t *testing.T) {
	w, teacher, ana, _ := cup(t, "challenges=1 closes=2027-01-11 10:00")
	ana.Do("/challenge submit cup/1 " + lean)
	w.Wait(2 * time.Hour).Says("ana wins")

	for _, change := range []string{"closes=+2d", "closes=never", "closes=2027-01-11 09:30", "opens=2027-01-10", "overall=cases"} {
		teacher.Do("/challenge-admin set cup " + change).Says("are final")
	}
	teacher.Do("/challenge-admin extend cup @ben closes=+2d").Says("worlds are revealed").To("ben").Silent()
	ana.At(bottest.Start).Do("/challenge submit cup/1 " + par).Says("closed")
	ana.Do("/challenge try cup/1 " + par).Says("level with par").Lacks("Submit it")
	teacher.Do("/challenge-admin set cup title=Old cup pass_mark=50%").Says("Changed").In("general").Silent()
}

func TestAContestOnPublicWorldsCanBeReopenedUnlessItsProgramsAreOut(t *testing.T) {
	w, teacher, ana, ben := cup(t, "challenges=1 worlds=public closes=2027-01-11 10:00")
	ana.Do("/challenge submit cup/1 " + par)
	w.Wait(2*time.Hour).Says("ana wins").Lacks("salt", "[Programs]")
	teacher.Do("/challenge-admin extend cup @ben closes=+1d").To("ben").Says("until Tue 12 Jan")
	teacher.Do("/challenge-admin set cup programs=public")
	ben.Do("/challenge board cup").Lacks("[Programs]")
	ben.Do("/challenge submit cup/1 " + lean).Says("Rank 1 of 2")
	w.Wait(day).Says("ben wins")

	programs := string(ana.Press("Programs").File("programs.txt"))
	if !strings.Contains(programs, "rank 1: ben") || !strings.Contains(programs, "else: move back") {
		t.Errorf("the programs are:\n%s", programs)
	}
	teacher.Do("/challenge-admin extend cup @ana closes=+2d").Says("programs are public")
	teacher.Do("/challenge-admin set cup programs=private")
	ana.Press("Programs").Says("are private")
}

func TestLastTermsDatesCanStillBeMended(t *testing.T) {
	w, teacher, ana, _ := cup(t, "challenges=1 opens=2026-01-12 closes=2026-01-26 post=live")
	w.Wait(time.Hour).Silent()
	ana.Do("/challenge submit cup/1 " + lean).Says("closed")
	teacher.Do("/challenge-admin set cup challenges=2 closes=2027-01-26").In("general").Says("Challenge 2", "commitment")
	ana.Do("/challenge submit cup/2 " + lean).Says("Rank 1")
}

func TestArchivingACourseRevealsItsContests(t *testing.T) {
	w, teacher, ana, _ := cup(t, "challenges=1 cases=4 post=day 9:00")
	ana.Do("/challenge submit cup/1 " + lean)
	teacher.Do("/challenge-admin course archive")
	teacher.Press("Archive")
	w.Wait(2 * day).Silent()
	teacher.Do("/challenge-admin export cup json").Says("<cup.zip>", "--overall clears")
}
