package classrooms_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/internal/app/scripted"
)

const courseFile = `
title: Ethics
templates:
  - {id: bus, title: The bus, type: socratic, scenario: Which route stays?, criteria: Staff eyes only.}
assignments:
  - {id: week1, template: bus, closes: 2027-01-18, remind: 30d}
contests:
  - {id: cup, challenges: 1, cases: 4, closes: 2027-01-18, post: live}
`

// traces are what Zuleika leaves in the store, each by another way.
var traces = []string{"zuleika", "Quartermaine", "S-90210", "Moonbeam", "Keep the xylophone", "Look at it afresh", "my-own-agent"}

// busyCourse has a student who has used every feature, beside one who has used some.
func busyCourse(t *testing.T) (w *bottest.World, teacher, zuleika bottest.Person) {
	t.Helper()
	w = bottest.New(t, bot.Config{Agent: new(scripted.Model)})
	teacher, zuleika = w.Teacher(), w.Person("zuleika")
	zuleika.In("random").Do("/challenge submit 1 else: wait") // before she is in any course
	teacher.Do("/challenge-admin apply", bottest.File{Name: "course.yaml", Data: courseFile})
	teacher.Do("/challenge-admin roster upload", bottest.File{Name: "roster.csv", Data: "name,email,id\nZ Quartermaine,zuleika@example.edu,S-90210\nBen B,ben@example.edu,S-1\n"})
	zuleika.Do("/challenge alias Moonbeam")
	for _, student := range []bottest.Person{zuleika, w.Person("ben")} {
		student.Do("/challenge start week1")
		student.Do("/challenge submit cup/1 else: turn left")
	}
	zuleika.Say("Keep the xylophone.")
	zuleika.Say("Nobody loses much by it.").Says("80")
	zuleika.Do("/challenge appeal week1 Look at it afresh.")
	zuleika.Do("/challenge submit cup/1 agent=my-own-agent else: wait")
	teacher.Do("/challenge-admin extend week1 Moonbeam closes=+1d")
	teacher.Do("/challenge-admin override week1 @zuleika 90 Quartermaine argued well.")
	teacher.Do("/challenge-admin report week1 @zuleika")
	teacher.Do("/challenge-admin progress week1")
	teacher.Do("/challenge-admin review")
	w.Wait(day)
	return w, teacher, zuleika
}

func TestMyDataHasOnesOwnRecordsAndNoOthers(t *testing.T) {
	_, _, zuleika := busyCourse(t)
	file := zuleika.Do("/challenge mydata").File("mydata.json")
	if !json.Valid(file) {
		t.Fatalf("not JSON:\n%s", file)
	}
	for _, trace := range traces {
		if !bytes.Contains(file, []byte(trace)) {
			t.Errorf("%q is missing", trace)
		}
	}
	for _, secret := range []string{"Staff eyes only", "ben@example.edu", `"ben"`} {
		if bytes.Contains(file, []byte(secret)) {
			t.Errorf("%q is in it", secret)
		}
	}
}

func TestErasingLeavesNoTraceInTheStore(t *testing.T) {
	w, teacher, _ := busyCourse(t)
	teacher.Do("/challenge-admin erase @zuleika").Says("cannot be undone")
	before := string(w.Backup())
	teacher.Press("Erase").Says("deleted")
	w.Wait(day)
	after := string(w.Backup())
	for _, trace := range traces {
		if !strings.Contains(before, trace) {
			t.Errorf("%q was never stored", trace)
		}
		if at := strings.Index(after, trace); at >= 0 {
			t.Errorf("%q is still stored: %q", trace, after[max(0, at-60):at+100])
		}
	}
	teacher.Do("/challenge-admin course audit").Says("erase", "(erased)")
	w.Person("ben").Do("/challenge board cup/1").Says("ben")
}
