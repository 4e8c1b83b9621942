package gradebooks_test

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/store"
)

const term = `
templates:
  - {id: bus, title: Bus, type: socratic, scenario: Which route stays?}
assignments:
  - {id: week1, template: bus, closes: 2027-01-12}
contests:
  - {id: cup, title: Cup, challenges: 1, worlds: public}
`

const canvas = `Student,ID,SIS User ID,SIS Login ID,Section,Essay (41),Bus (42)
    Points Possible,,,,,10,20
"Abreu, Ana",51,001,ana@example.edu,A,8,
"Bright, Ben",52,002,bb@school.test,A,7,
"Céspedes, Cy",53,003,cy@example.edu,B,6,
`

// earn has someone do a worksheet, which the teacher scores.
func earn(w *bottest.World, name, score string) {
	p := w.Person(name)
	p.Do("/challenge start week1")
	for range 12 {
		if strings.Contains(p.Do("/challenge status").String(), "no dialogue") {
			break
		}
		p.Say("The night bus stays, because its riders have no other way home.")
	}
	w.Teacher().Do("/challenge-admin override week1 @" + name + " " + score + " Fair.").Says(score)
}

func isFile(t *testing.T, heard bottest.Heard, name, want string) {
	t.Helper()
	if got := strings.NewReplacer("\r", "", "\ufeff", "").Replace(string(heard.File(name))); got != want {
		t.Errorf("%s is\n%s\nwant\n%s", name, got, want)
	}
}

func TestGradesGoBackInTheTeachersFile(t *testing.T) {
	w := newCourse(t, term)
	teacher := w.Teacher()
	upload(w, canvas)
	earn(w, "ana", "85")
	earn(w, "ben", "0")
	w.Person("cy").Do("/challenge submit cup/1 else: wait")
	w.Person("idle").Do("/challenge list")

	heard := teacher.Do("/challenge-admin export grades").Says("your Canvas file with 2 columns", "out of 20", "Not on the roster", "“ben”")
	isFile(t, heard, "grades.csv", `Student,ID,SIS User ID,SIS Login ID,Section,Bus (42),Cup
    Points Possible,,,,,20,100
"Abreu, Ana",51,001,ana@example.edu,A,17,
"Bright, Ben",52,002,bb@school.test,A,,
"Céspedes, Cy",53,003,cy@example.edu,B,,0
`)
	isFile(t, heard, "not-on-roster.csv", "name,user_id,student_id,email,section,Bus (week1),Cup\nben,ben,,ben@example.edu,,0,\n")

	// Work done before a link counts, and the end of the course loses nothing.
	teacher.Do("/challenge-admin roster link ben 002")
	teacher.Do("/challenge-admin withdraw cup")
	teacher.Do("/challenge-admin course archive")
	teacher.Press("Archive")
	isFile(t, teacher.Press("Export grades").Lacks("not-on-roster"), "grades.csv", `Student,ID,SIS User ID,SIS Login ID,Section,Bus (42)
    Points Possible,,,,,20
"Abreu, Ana",51,001,ana@example.edu,A,17
"Bright, Ben",52,002,bb@school.test,A,0
"Céspedes, Cy",53,003,cy@example.edu,B,
`)
}

func TestWithNoRosterGradesAreAPlainTable(t *testing.T) {
	w := newCourse(t, term)
	earn(w, "ana", "85")
	w.Teacher().Do("/challenge-admin assign bus id=week2")
	formula := w.Person("eve")
	formula.User.Name = "=1+1"
	formula.Do("/challenge list")
	isFile(t, w.Teacher().Do("/challenge-admin export grades"), "grades.csv", `name,user_id,student_id,email,section,Bus (week1),Cup,Bus (week2)
'=1+1,eve,,eve@example.edu,,,,
ana,ana,,ana@example.edu,,85,,
`)
	w.Person("ana").Do("/challenge-admin export grades").Says("Only the staff")
}

func TestWhoLeavesTheRosterKeepsNameAndGrade(t *testing.T) {
	w := newCourse(t, term)
	upload(w, canvas)
	earn(w, "ana", "85")
	upload(w, "name,id\nBen Bright,002\n")
	isFile(t, w.Teacher().Do("/challenge-admin export grades"), "not-on-roster.csv",
		"name,user_id,student_id,email,section,Bus (week1),Cup\nAna Abreu,ana,001,ana@example.edu,A,85,\n")
}

func TestASessionFollowsItsOwnerToAnotherSection(t *testing.T) {
	w := newCourse(t, term)
	ana := w.Person("ana")
	upload(w, canvas)
	w.Teacher().Do("/challenge-admin extend week1 section=B closes=+2d")
	ana.Do("/challenge start week1")
	ana.Say("The night bus stays.")
	upload(w, strings.Replace(canvas, "ana@example.edu,A", "ana@example.edu,B", 1)).Says("In another section: Ana Abreu")
	w.Wait(3 * 24 * time.Hour).To("ana").Silent()
	w.Wait(24 * time.Hour).To("ana").Says("closed")
}

func TestEraseReachesTheStoredFile(t *testing.T) {
	w := newCourse(t, term)
	teacher := w.Teacher()
	w.Person("ana")
	w.Person("cy")
	upload(w, canvas)
	w.Person("ben").Do("/challenge join bb@school.test")
	if !stored(w, "Abreu, Ana") {
		t.Fatal("the test cannot see the stored file")
	}
	for _, name := range []string{"ana", "ben"} {
		teacher.Do("/challenge-admin erase " + name)
		teacher.Press("Erase").Says("deleted")
	}
	if stored(w, "Abreu") || stored(w, "ana@example.edu") || !stored(w, "Céspedes, Cy") {
		t.Error("the store should have lost Ana's row, and only hers")
	}
	teacher.Do("/challenge-admin roster claims").Says("No claims", "1 of 2")

	upload(w, "name,email\nCy Céspedes,cy@example.edu\n")
	teacher.Do("/challenge-admin erase cy")
	teacher.Press("Erase")
	teacher.Do("/challenge-admin roster claims").Says("no roster yet")
}

var encoded = regexp.MustCompile(`"([A-Za-z0-9+/]{20,}=*)"`)

// stored looks for text in a copy of all the records, and in the files among them.
func stored(w *bottest.World, text string) bool {
	data := w.Backup()
	for _, match := range encoded.FindAllSubmatch(data, -1) {
		file, _ := base64.StdEncoding.DecodeString(string(match[1]))
		data = append(data, file...)
	}
	return bytes.Contains(data, []byte(text))
}

func TestErasingSomeoneUnlinkedPromisesNoRow(t *testing.T) {
	w := newCourse(t, term)
	upload(w, canvas)
	w.Person("ben").Do("/challenge list")
	w.Teacher().Do("/challenge-admin erase ben").Says("not linked to the roster, so it stays").Lacks("their roster row")
}

func TestMarksInTheFileAreNotReplacedInSilence(t *testing.T) {
	w := newCourse(t, term)
	teacher := w.Teacher()
	const head = "Student,ID,SIS Login ID,Bus (42)\n    Points Possible,,,20\n"
	upload(w, head+"Ana,1,ana@example.edu,ex\nBen,2,ben@example.edu,9.50\nCy,3,cy@example.edu,10.00\n")
	teacher.Do("/challenge-admin withdraw cup")
	for _, name := range []string{"ana", "ben", "cy"} {
		earn(w, name, "50")
	}
	heard := teacher.Do("/challenge-admin export grades").Says("Kept 1 mark", "Ana, Bus: ex", "Replaced 1 mark", "Ben, Bus: 9.50 → 10")
	isFile(t, heard, "grades.csv", head+"Ana,1,ana@example.edu,ex\nBen,2,ben@example.edu,10\nCy,3,cy@example.edu,10\n")
	heard = teacher.Press("Keep the LMS's marks").Says("Kept 2 marks").Lacks("Replaced")
	isFile(t, heard, "grades.csv", head+"Ana,1,ana@example.edu,ex\nBen,2,ben@example.edu,9.50\nCy,3,cy@example.edu,10\n")
}

func TestAnExportCountsHeldGrades(t *testing.T) {
	w := newCourse(t, term)
	teacher := w.Teacher()
	teacher.Do("/challenge-admin set week1 release=review")
	earn(w, "ana", "85")
	teacher.Do("/challenge-admin export grades").Says("week1 includes 1 grade still held back").Lacks("flagged")
	teacher.Do("/challenge-admin release week1")
	teacher.Do("/challenge-admin export grades").Lacks("held back")
}

func TestARosterStoredWithMergedRowsIsPointedOut(t *testing.T) {
	w := newCourse(t, term)
	teacher := w.Teacher()
	const roster = "No,Name,Roll No\n1,Ana Abreu,4\n2,Ben Bright,4\n"
	upload(w, roster)
	err := w.Store.Update(t.Context(), func(tx *store.Tx) error { // as the first release stored it
		s := &course.Scope{Tx: tx, Now: w.Now(), Course: course.ForUser(tx, course.Login{Platform: "test", User: teacher.User.ID})[0]}
		for _, row := range s.Students() {
			s.DeleteStudent(row.Key)
		}
		s.SaveStudent(course.Student{Key: "id:4", Name: "Ana Abreu", ID: "4"})
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	earn(w, "ana", "85")
	teacher.Do("/challenge-admin roster link ana 4")
	const want = "No,Name,Roll No,Bus (week1),Cup\n1,Ana Abreu,4,85,\n2,Ben Bright,4,,\n"
	isFile(t, teacher.Do("/challenge-admin export grades").Says("Check the roster", "row 3 (Ben Bright)"), "grades.csv", want)
	upload(w, roster).Says("New: Ben Bright", "1 of 2")
	isFile(t, teacher.Do("/challenge-admin export grades").Lacks("Check the roster"), "grades.csv", want)
}
