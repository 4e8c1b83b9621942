package gradebooks_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
)

// Only Ana has in the chat the address that the school knows.
const class = `Name,Email,Student ID,Section
Ana Abreu,ana@example.edu,001,A
Ben Bright,bb@school.test,002,A
Cy Céspedes,cc@school.test,003,B
`

func upload(w *bottest.World, roster string) bottest.Heard {
	return w.Teacher().Do("/challenge-admin roster upload", bottest.File{Name: "roster.csv", Data: roster})
}

func newCourse(t *testing.T, courseFile string) *bottest.World {
	t.Helper()
	t.Parallel()
	w := bottest.New(t, bot.Config{})
	w.Teacher().Do("/challenge-admin apply", bottest.File{Name: "course.yaml", Data: "title: Ethics\n" + courseFile}).Says("Applied")
	return w
}

func TestUploadSaysWhatItUnderstood(t *testing.T) {
	w := newCourse(t, "")
	w.Person("ana")
	upload(w, "Spring term\n\n"+class+"No Address,,,B\nANA ABREU,ana@example.edu,,A\nDee Dunn,dee@,004,B\n").Says(
		"Read 4 students from a table", `id: from "Student ID"`, "Sections: A (2) and B (2)",
		"Skipped 2 rows", "row 7: “No Address” has no usable", "row 8: “Ana Abreu” repeats row 4",
		"“dee@” is not an e-mail address", "1 of 4", "/challenge join",
	).Lacks("roster-notes")

	notes := upload(w, class+strings.Repeat("No Address,,,B\n", 7)).Says("and 2 more", "No longer listed: Dee Dunn").File("roster-notes.csv")
	if n := strings.Count(string(notes), "No Address"); n != 7 {
		t.Errorf("the file has %d notes, want 7", n)
	}
	upload(w, "%PDF-1.7").Says("The roster was not changed", "a PDF", "[Send it again]")
	upload(w, class+strings.Repeat(" ", 5<<20)).Says("the limit is 5 MiB")
	w.Teacher().Do("/challenge-admin roster claims").Says("No claims", "1 of 3")
	w.Person("ana").Do("/challenge-admin roster claims").Says("Only the staff")
}

func TestAddressesAreMatchedNowAndLater(t *testing.T) {
	w := newCourse(t, "members: roster")
	ana := w.Person("ana")
	upload(w, class+"Dee Dunn,DEE@example.edu,004,B\n").Says("1 of 4")
	ana.In("").Do("/challenge list").Says("Ethics")
	w.Person("dee").Do("/challenge join").Says("You are on the roster of Ethics, as Dee Dunn")
	w.Person("eve").Do("/challenge list").Says("for those on its roster")

	w.Teacher().Do("/challenge-admin roster unlink ana").Says("no longer linked to Ana Abreu").To("ana").Says("unlinked you")
	upload(w, class).Says("0 of 3")
	ana.Do("/challenge list").Says("for those on its roster")
}

func TestClaimsAreApprovedTogether(t *testing.T) {
	w := newCourse(t, "members: roster")
	teacher, ben, cy := w.Teacher(), w.Person("ben"), w.Person("cy")
	upload(w, class)

	ben.Do("/challenge join <BB@School.test>").Says("You have asked to join").To("teacher").Says("1 person is waiting")
	cy.Do("/challenge join")
	cy.Fill(chat.Args{"email-or-id": " 3 "}).To("teacher").Silent()
	ben.Do("/challenge list").Says("for those on its roster")
	w.Wait(time.Hour).To("teacher").Says("2 people are waiting")
	w.Wait(24 * time.Hour).Silent()

	teacher.Press("Claims").Says("ben → Ben Bright", "cy → Cy Céspedes")
	teacher.Press("Approve 2").Says("Approved 2 claims", "2 of 3").To("cy").Says("You are now on the roster of Ethics, as Cy Céspedes")
	teacher.Press("Approve 2").Says("Approved 0 claims").To("cy").Silent()
	ben.Do("/challenge list").Says("Nothing is open")
}

func TestManyClaimsComeInPages(t *testing.T) {
	w := newCourse(t, "")
	roster := "name,id\n"
	for i := range 53 {
		roster += fmt.Sprintf("Student %d,s%d\n", i, i)
	}
	upload(w, roster)
	for i := range 53 {
		w.Person(fmt.Sprint("u", i)).Hurried().Do(fmt.Sprint("/challenge join s", i))
	}
	w.Teacher().Do("/challenge-admin roster claims").Says("3 more come after these")
	w.Teacher().Press("Approve 50").Says("u52 → Student 52")
	w.Teacher().Press("Approve 3").Says("53 of 53")
}

func TestJoinTellsNothingOfTheRoster(t *testing.T) {
	w := newCourse(t, "members: roster")
	w.Person("ana")
	upload(w, class)
	eve := w.Person("eve")
	answer := func(guess string) string {
		said := eve.Do("/challenge join " + guess).To("eve").String()
		if data := string(eve.Do("/challenge mydata").File(".json")); !strings.Contains(data, guess) || strings.Contains(data, "Abreu") || strings.Contains(data, "Bright") {
			t.Errorf("mydata should have the claim and no row:\n%s", data)
		}
		said += w.Teacher().Do("/challenge-admin roster unlink eve").To("eve").String()
		return strings.ReplaceAll(said, guess, "GUESS")
	}
	absent := answer("nobody@school.test")
	for _, guess := range []string{"ana@example.edu", "bb@school.test"} { // a taken row, and a free one
		if got := answer(guess); got != absent {
			t.Errorf("claiming %s gives\n%s\nbut claiming no row gives\n%s", guess, got, absent)
		}
	}
}

func TestNobodyTakesOverARow(t *testing.T) {
	w := newCourse(t, "")
	teacher, ana, ben, eve := w.Teacher(), w.Person("ana"), w.Person("ben"), w.Person("eve")
	upload(w, class)

	ana.Do("/challenge join 002").Says("as Ana Abreu")
	eve.Do("/challenge join ana@example.edu")
	teacher.Do("/challenge-admin roster claims").Says("Ana Abreu is already linked to ana").Lacks("[Approve")

	// A claim that changes after staff have read it is not the one they approve.
	eve.Do("/challenge join 003")
	teacher.Do("/challenge-admin roster claims").Says("eve → Cy Céspedes")
	eve.Do("/challenge join 002")
	teacher.Press("Approve 1").Says("Approved 0", "have changed", "eve → Ben Bright")

	// Nor is one that has gained a rival.
	ben.Do("/challenge join 002")
	teacher.Press("Approve 1").Says("Approved 0", "2 people claim to be Ben Bright")
	teacher.Do("/challenge-admin roster link ben").Says("ben is linked to Ben Bright")
	teacher.Press("Decline 2").Says("Declined 1 claim", "2 of 3").To("eve").Says("could not confirm").Lacks("Ben")
}

func TestStaffLinkByHand(t *testing.T) {
	w := newCourse(t, "")
	teacher := w.Teacher()
	w.Person("dee").Do("/challenge join 002").Says("has no roster")
	teacher.Do("/challenge-admin roster link @ben 002").Says("no roster yet")
	upload(w, class+"Ben Bright,b2@school.test,004,B\n")

	teacher.Do("/challenge-admin roster link @ben").Says("claimed no row")
	teacher.Do("/challenge-admin roster link @ben ben bright").Says("2 rows have the name")
	teacher.Do("/challenge-admin roster link @ben Cy Cespedes").Says("Did you mean Cy Céspedes?")
	teacher.Do("/challenge-admin roster link @ben cy céspedes").Says("ben is linked to Cy Céspedes")
	teacher.Do("/challenge-admin roster link @cy 003").Says("is linked to ben. Give the row to cy")
	teacher.Press("Move the link").Says("cy is linked to Cy Céspedes").To("ben").Says("unlinked you")
	teacher.Do("/challenge-admin roster unlink ben").Says("linked to no row")
}

func TestNewUploadsKeepLinks(t *testing.T) {
	w := newCourse(t, "")
	ben := w.Person("ben")
	upload(w, class)
	w.Teacher().Do("/challenge-admin roster link @ben 002")

	for _, step := range []struct{ roster, says, as string }{
		{"email,name,section\nbb@school.test,Benjamin Bright,B\n", "In another section: Benjamin Bright", "Benjamin Bright"},
		{"name,id\nBenjamin Bright,002\nDee Dunn,004\n", "New: Dee Dunn.", "Benjamin Bright"},
		{"name,id\nBen Bright-Ng,777\n", "No longer listed", ""},
		{"name,id\nSomeone Else,002\n", "0 of 1", ""},
		{"name,id\nBen Bright,002\n", "1 of 1", "Ben Bright"},
		{class, "1 of 3", "Ben Bright"},
		// The ids turn out to be row numbers, and the rows were sorted.
		{"name,email,id\nBen Cole,cc@school.test,002\nBen Bright,bb@school.test,003\n", "1 of 2", "Ben Bright"},
		{"name,email,id\nBen Dunn,dd@school.test,003\n", "0 of 1", ""},
	} {
		upload(w, step.roster).Says(step.says)
		if heard := ben.Do("/challenge join"); step.as == "" {
			heard.Silent() // but for the form
		} else {
			heard.Says("as " + step.as + ".")
		}
	}
	if data := string(ben.Do("/challenge mydata").File(".json")); !strings.Contains(data, "bb@school.test") {
		t.Errorf("mydata lacks the former row:\n%s", data)
	}
}

func TestAFileWithoutSectionsSaysThatTheyAreGone(t *testing.T) {
	w := newCourse(t, "")
	upload(w, "name,email,section\nAna Abreu,ana@example.edu,A\n")
	upload(w, "name,email\nAna Abreu,ana@example.edu\n").Says("No longer in a section, as this file gives them none: Ana Abreu.")
}

func TestAnUploadSettlesClaimsByAddress(t *testing.T) {
	w := newCourse(t, "members: roster")
	w.Person("ana").Do("/challenge join 001").Says("You have asked")
	w.Teacher().Press("Claims").Says("no roster yet, and 1 claim is waiting")
	upload(w, class).To("ana").Says("You are now on the roster")
}

func TestWhatRowsShareLinksNobody(t *testing.T) {
	w := newCourse(t, "")
	teacher := w.Teacher()
	w.Person("home")
	upload(w, "name,id,email\nNoor Haddad,1,home@example.edu\nSami Haddad,1,home@example.edu\n").Says("2 students", "0 of 2")
	w.Person("home").Do("/challenge join home@example.edu")
	teacher.Do("/challenge-admin roster claims").Says("2 rows have that").Lacks("[Approve")
	teacher.Do("/challenge-admin roster link home 1").Says("2 rows have", "Noor Haddad 1", "Sami Haddad 1")
	teacher.Do("/challenge-admin roster link home Sami Haddad").Says("linked to Sami Haddad")

	// Nor does a link pass to the one who is left.
	upload(w, "name,id,email\nNoor Haddad,1,\n").Says("No longer listed: Sami Haddad", "0 of 1")
	upload(w, "name,id\nNoor Haddad,1\nSami Haddad,1\n").Says("1 of 2")
	w.Person("home").Do("/challenge join").Says("as Sami Haddad")
}

func TestALoginCanBeClaimed(t *testing.T) {
	w := newCourse(t, "")
	upload(w, "Student,ID,SIS User ID,SIS Login ID\nNoor Haddad,1,,nhaddad\nTom Ek,2,502,tek\nOla Berg,3,503,oberg\n")
	w.Person("noor").Do("/challenge join NHaddad@school.test")
	w.Person("tom").Do("/challenge join tek")
	w.Person("ola").Do("/challenge join oberg@school.test")
	w.Teacher().Do("/challenge-admin roster claims").Says("noor → Noor Haddad", "tom → Tom Ek", "ola → Ola Berg", "[Approve 3]")
}

func TestAStudentBelongsToEachOfTheirSections(t *testing.T) {
	for name, roster := range map[string]string{
		"a list": "Student,ID,SIS Login ID,Section\nAna,1,ana@example.edu,\"Hall, Law and Ethics B, and Studio 1\"\nBen,2,ben@example.edu,Law and Ethics B1\n",
		"rows": "Name,Email,Section,Status\nAna,ana@example.edu,Hall,\nAna,ana@example.edu,Law and Ethics B,\nAna,ana@example.edu,Studio 1,\n" +
			"Ben,ben@example.edu,Law and Ethics B,Dropped\nBen,ben@example.edu,Hall,\n",
	} {
		t.Run(name, func(t *testing.T) {
			w := newCourse(t, term)
			teacher, ana, ben := w.Teacher(), w.Person("ana"), w.Person("ben")
			upload(w, roster).Says("2 students")
			teacher.Do("/challenge-admin progress week1 section=studio 1").Says("Ana").Lacks("Ben")
			teacher.Do(`/challenge-admin extend week1 section="Law and Ethics B" closes=+3d`).Says("1 person was told")
			teacher.Do("/challenge-admin extend week1 section=Studio 1 closes=+1d")
			w.Wait(4 * 24 * time.Hour)
			ana.Do("/challenge start week1").Lacks("closed")
			ben.Do("/challenge start week1").Says("closed")
		})
	}
}

func TestALinkKeptUnderAnotherNameIsPointedOut(t *testing.T) {
	w := newCourse(t, "")
	upload(w, "name,email\nNoor Haddad,home@school.test\n")
	w.Teacher().Do("/challenge-admin roster link @noor home@school.test")
	upload(w, "name,email,id\nNoor Ek,home@school.test,1\n").Says("Noor Haddad → Noor Ek", "1 of 1")
	upload(w, "name,email,id\nSami Ek,home@school.test,2\n").Says("New: Sami Ek", "0 of 1")
}
