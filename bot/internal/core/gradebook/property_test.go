package gradebook

import (
	"encoding/csv"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/gradebook/sheet"
)

// The property tests are the same in every run, unless -rapid.seed says otherwise.
func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

// drawRoster returns a file in which a few people share and lack ids and
// addresses at random, and have any number of rows. The last cell of a row,
// which the bot does not read, says whose it is.
func drawRoster(t *rapid.T) (file string) {
	names := []string{"Noor Haddad", "Sami Haddad", "Noor Ek", "Tom Ek", "Tomas Ek", "Tom Ek"}
	var lines []string
	for person, name := range names {
		id := rapid.SampledFrom([]string{"", "1", "2", "pending", fmt.Sprint("90", person)}).Draw(t, "id")
		email := rapid.SampledFrom([]string{"", "home@example.org", "prof@example.edu", fmt.Sprint(person, "@example.edu")}).Draw(t, "email")
		namesake := name == "Tom Ek"
		if namesake { // no reader could tell these two apart with less
			email = fmt.Sprint(person, "@example.edu")
		}
		for range rapid.IntRange(0, 3).Draw(t, "rows") {
			cells := []string{name, id, email, rapid.SampledFrom([]string{"A", "B"}).Draw(t, "section"), strconv.Itoa(person)}
			if blank := rapid.IntRange(0, 3).Draw(t, "blank"); blank == 1 || blank == 2 && !namesake {
				cells[blank] = ""
			}
			lines = append(lines, strings.Join(cells, ",")+"\n")
		}
	}
	return "Name,ID,Email,Section,Owner\n" + strings.Join(rapid.Permutation(lines).Draw(t, "order"), "")
}

func TestNoGradeIsWrittenOnAnotherPersonsRow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		file := drawRoster(t)
		roster, err := sheet.Read([]byte(file))
		if err != nil {
			t.Skip("nobody has an id or an address")
		}
		lines := strings.Split(file, "\n")
		owners := map[course.StudentKey]int{}
		for _, s := range roster.Students {
			line := lines[s.Row-1]
			owners[course.StudentKey(s.Key)] = int(line[len(line)-1] - '0')
		}
		if len(owners) != len(roster.Students) {
			t.Fatal("two students have one key")
		}

		// Erasing someone changes who shares what, and so the keys in the file.
		rows := rowsOf(roster.Students)
		gone := rapid.IntRange(0, min(2, len(rows)-1)).Draw(t, "erased")
		rows = rapid.Permutation(rows).Draw(t, "stored")
		data, err := storedFile{data: []byte(file), rows: rows[gone:], erased: rows[:gone]}.scrubbed()
		if err != nil {
			t.Fatal(err)
		}
		f, err := sheet.Parse(data)
		if err != nil {
			t.Fatal(err)
		}

		// Each person's grade is their number.
		grades := sheet.Grades{Title: "Essay", Scores: map[string]float64{}}
		for stored, key := range keysIn(f, rows[gone:]) {
			grades.Scores[key] = float64(owners[stored])
		}
		written, err := csv.NewReader(strings.NewReader(string(f.Fill([]sheet.Grades{grades}, false).Data))).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		for _, cells := range written[1:] {
			want := cells[4]
			if cells[1]+cells[2] == "" {
				want = "" // the row was skipped
			}
			if cells[5] != want {
				t.Fatalf("the row %q should have the grade %q, in\n%s", cells, want, file)
			}
		}
	})
}

func TestRepeatingRowsAddsNoStudent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		file := drawRoster(t)
		once, err := sheet.Read([]byte(file))
		if err != nil {
			t.Skip("nobody has an id or an address")
		}
		_, body, _ := strings.Cut(file, "\n")
		twice, err := sheet.Read([]byte(file + body))
		if err != nil || !slices.Equal(once.Students, twice.Students) {
			t.Fatalf("got %v, %v; want %v", twice, err, once.Students)
		}
	})
}
