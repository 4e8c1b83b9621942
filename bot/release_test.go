package bot_test

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"flag"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/bot/internal/face/web/webtest"
	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/internal/base/pgtest"
	"github.com/agon-chat/agon/store"
)

var record = flag.String("record", "", "save a data file and its exports under this name, such as format-2")

const releasedCourse = `
title: Éthique
timezone: Europe/Berlin
templates:
  - {id: bus, title: Bus, type: socratic, scenario: Which route stays?, criteria: Reward candour., time_limit: 20m}
  - {id: vote, title: Vote, type: revision, scenario: Must people vote?, rounds: 1}
assignments:
  - {id: a1, template: bus, theme: On Mars., closes: 2027-01-18, remind: 2h, budget: 9000000}
  - {id: a2, template: vote, closes: 2027-01-18, release: close}
  - {id: a3, template: bus, opens: 2027-01-20}
contests:
  - {id: old, challenges: 1, worlds: personal, closes: 2027-01-11 11:00, programs: public}
  - {id: cup, challenges: 1001-1002, cases: 8, closes: 2027-01-19, freeze: 6h, post: live}
  - {id: open, challenges: 2, worlds: public, post: friday 17:00}
`

const wallFollower = "if at_beacon and carrying: drop; if at_source and not carrying: pickup; if not blocked right: move right; " +
	"if not blocked forward: move forward; if not blocked left: move left; else: move back"

var releasedExports = []string{"a1", "a2", "old", "old/1", "cup", "cup/1001", "open/2", "practice/3", "grades"}

// midTerm plays a class up to a moment at which all kinds of work are under way.
func midTerm(w *bottest.World, model *scripted.Model) {
	teacher, ana, ben, cy, dee := w.Teacher(), w.Person("ana"), w.Person("ben"), w.Person("cy"), w.Person("dee")
	teacher.Do("/challenge-admin apply", bottest.File{Name: "course.yaml", Data: releasedCourse}).Says("cup")
	teacher.Do("/challenge-admin roster upload", bottest.File{Name: "r.csv",
		Data: "name,email,id,section\nAna Núñez,ana@example.edu,007,A\nBen B,ben@example.edu,008,B\nCy C,c@example.org,009,B\n"})
	cy.Do("/challenge join 009")
	ana.Do("/challenge alias Nyx")
	for _, student := range []bottest.Person{ana, ben} {
		student.Do("/challenge start a1")
		student.Say("Keep the night bus.")
		student.Say("Most families can drive.").Says("80")
		for _, entry := range []string{"old/1", "cup", "open/2", "practice/3"} {
			student.Do("/challenge submit " + entry + " agent=helper tokens=900 " + wallFollower).Says("Rank")
		}
	}
	ana.Do("/challenge start a2")
	ana.Say("Everyone should vote.")
	ana.Say("What changed: blank ballots. Why: conscience.")
	ana.Do("/challenge appeal a1 Please look again.")
	teacher.Do("/challenge-admin override a1 @ben 65 Too brief.")
	teacher.Do("/challenge-admin extend a1 section=B closes=+1d time=1.5x")
	teacher.Do("/challenge-admin disqualify open @ben Copied.")
	teacher.Do("/challenge-admin regrade a1")
	dee.Do("/challenge start a2")
	dee.Say("Nobody should have to vote.")
	dee.Do("/challenge leave")
	w.Wait(2 * time.Hour).Says("salt")

	cy.Do("/challenge start a1")
	model.SetOutage(true)
	cy.Say("Keep the school route.")
	w.FailDownloads(func(chat.File) error { return &chat.Error{Cause: chat.Busy, Wait: time.Minute} })
	dee.Do("/challenge submit cup/1001", bottest.File{Name: "gone.txt", Data: wallFollower})
	w.SetState(chat.Disconnected)
	ana.Do("/challenge report a1").Silent()
}

// TestRecord adds to the files that TestReleasedDataStillOpens reads. Run it
// for each release that has a new format, and never change a released file.
func TestRecord(t *testing.T) {
	if *record == "" {
		t.Skip("it runs only with -record")
	}
	model := new(scripted.Model)
	w := bottest.New(t, bot.Config{Agent: model})
	midTerm(w, model)
	saveData(t, *record, w)
	w.SetState(chat.Ready)
	saveExports(t, *record, w, "", releasedExports...)

	s := newSeminar(t)
	saveData(t, *record+"-seminar", s.World)
	saveExports(t, *record+"-seminar", s.World, s.link+" "+s.token, "s1", "oral", "pairs", "solo", "grades")
}

func saveData(t *testing.T, name string, w *bottest.World) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err := packer.Write(w.Backup())
	check(t, err, packer.Close(), os.WriteFile("testdata/"+name+".db.gz", packed.Bytes(), 0o644))
}

func saveExports(t *testing.T, name string, w *bottest.World, comment string, ids ...string) {
	exports := txtar.Archive{Comment: []byte(comment)}
	for _, id := range ids {
		exports.Files = append(exports.Files, txtar.File{Name: id, Data: w.Teacher().Do("/challenge-admin export " + id).File(".csv")})
	}
	check(t, os.WriteFile("testdata/"+name+".txtar", txtar.Format(&exports), 0o644))
}

func TestReleasedDataStillOpens(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.db.gz")
	if len(files) == 0 {
		t.Fatal("there are no data files")
	}
	for _, file := range files {
		exports, err := txtar.ParseFile(strings.TrimSuffix(file, ".db.gz") + ".txtar")
		check(t, err)
		t.Run(filepath.Base(file), func(t *testing.T) { carryOn(t, unpack(t, file), exports) })
		t.Run(filepath.Base(file)+" on PostgreSQL", func(t *testing.T) {
			url := pgtest.URL(t)
			check(t, store.Copy(t.Context(), unpack(t, file), url, false))
			t.Chdir(t.TempDir()) // a migration saves its backup there
			carryOn(t, url, exports)
		})
	}
}

// carryOn opens released data, checks it whole, and plays the rest of the term.
func carryOn(t *testing.T, location string, exports *txtar.Archive) {
	db, err := store.Open(t.Context(), location)
	check(t, err)
	t.Cleanup(func() { db.Close() })
	check(t, db.Check(t.Context()))
	s := webtest.New(t, bot.Config{Store: db})
	s.Jump(2 * time.Hour)
	heard := s.Settle()
	for _, want := range exports.Files {
		hasCells(t, want.Name, s.Teacher().Do("/challenge-admin export "+want.Name).File(".csv"), want.Data)
	}
	if link, token, isSeminar := strings.Cut(strings.TrimSpace(string(exports.Comment)), " "); isSeminar {
		finishSeminar(s, link, token)
		return
	}
	heard.To("ana").Says("80") // the report that was still to be sent
	finishTerm(s.World)
}

// finishTerm shows that the jobs and timers that were stored still do their work.
func finishTerm(w *bottest.World) {
	heard := w.Wait(5 * time.Minute)
	heard.To("cy").Says("✓")
	heard.To("dee").Says("No entry was used") // this platform never had the file
	w.Person("cy").Say("The rest can share cars.").Says("80")
	heard = w.Wait(10 * 24 * time.Hour)
	heard.To("dee").Says("A reminder", "80")
	heard.To("ana").Says("Vote", "80")
	heard.In("general").Says("salt", "Nyx", "a3")
	w.Teacher().Do("/challenge-admin review").Says("Ana Núñez")
	w.Teacher().Do("/challenge-admin roster claims").Says("Cy C")
	w.Teacher().Do("/challenge-admin export cup json").File(".zip")
}

// finishSeminar shows that the links, tokens, teams and marking that were stored still work.
func finishSeminar(s *webtest.Site, link, token string) {
	teacher := s.SignIn(s.Teacher())
	teacher.Get("/courses/1/manage/lms").Says("Connected", "Coffee 2 0 0")
	teacher.Get("/courses/1/insights/misconceptions").Says("the xylophone")
	teacher.Get("/courses/1/class/students/zuleika").Says("A letter from the doctor")
	s.SignIn(s.Person("tia")).Post("/courses/1/desk/s1").Says("Yuri Y", "Name a cause.")
	s.Stranger().Get("/cups/1/pairs").Says("Owls")
	enter(s, token).Is(http.StatusAccepted)
	s.Teacher().Do("/challenge-admin course entries solo @zuleika").Says("0/4").Lacks("3 |") // the same key cost no further entry

	s.Open(link).Get("/courses/1/dialogues/s2").Says("Where would you begin?")
	second := s.Person("zq-phone")
	second.Do("/challenge list").Says("s1-followup").Lacks("Not started") // she reads Spanish
	second.Do("/challenge resume s2")
	second.Say("Smoking could explain it.")
	s.Teacher().Do("/challenge-admin release s2").Says("100")
	s.Jump(10 * 24 * time.Hour) // Wait would stop at each try to reach the LMS, which is gone
	s.Settle().In("general").Says("Owls", "Moonbeam")
}

func unpack(t *testing.T, file string) string {
	packed, err := os.ReadFile(file)
	check(t, err)
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	check(t, err)
	data, err := io.ReadAll(unpacker)
	path := filepath.Join(t.TempDir(), "agon.db")
	check(t, err, os.WriteFile(path, data, 0o600))
	return path
}

// hasCells allows an export to have gained columns, or moved them.
func hasCells(t *testing.T, name string, gotFile, wantFile []byte) {
	got, want := rowsOf(t, gotFile), rowsOf(t, wantFile)
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("export %s has %d rows, and had %d", name, len(got), len(want))
	}
	for i, row := range want {
		for column, cell := range row {
			if now, ok := got[i][column]; !ok || now != cell {
				t.Errorf("export %s, row %d: %s is %q, and was %q", name, i+1, column, now, cell)
			}
		}
	}
}

// rowsOf returns a CSV file's rows, each by the names of its columns.
func rowsOf(t *testing.T, file []byte) (rows []map[string]string) {
	lines, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(file, []byte("\ufeff")))).ReadAll()
	check(t, err)
	for _, cells := range lines[1:] {
		row := map[string]string{}
		for i, column := range lines[0] {
			row[column] = cells[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}
