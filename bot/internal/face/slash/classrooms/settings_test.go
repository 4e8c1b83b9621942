package classrooms_test

import (
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/bottest"
)

const day = 24 * time.Hour

func TestTimeZonesAsPeopleTypeThem(t *testing.T) {
	teacher := bottest.New(t, bot.Config{}).Teacher()
	teacher.Do("/challenge-admin staff add @teacher")
	for typed, said := range map[string]string{
		"europe/berlin":     "Europe/Berlin",
		"TOKYO":             "Asia/Tokyo",
		"dar es salaam":     "Africa/Dar_es_Salaam",
		"us/pacific":        "US/Pacific",
		"EST":               "no time zone that the bot knows",
		"Local":             "no time zone that the bot knows",
		"../../../etc/zone": "no time zone that the bot knows",
	} {
		teacher.Do("/challenge-admin course set timezone=" + typed).Says(said)
	}
}

func TestArchivingEndsEverythingAndKeepsTheExports(t *testing.T) {
	w, teacher, _ := busyCourse(t)
	w.Person("ben").Say("Keep the school route.")
	teacher.Do("/challenge-admin course archive").Says("cannot be undone")
	teacher.Press("Archive").Says("has ended")
	w.Wait(time.Minute).To("ben").Says("80") // the dialogue that was under way is graded
	w.Wait(30 * day).Silent()
	w.Person("ben").Do("/challenge start week1").Lacks("Which route")

	teacher.Do("/challenge-admin contest spring challenges=2").Says("New contest")
	teacher.Do("/challenge list").Lacks("week1")
	grades := teacher.In("").Do("/challenge-admin export week1").File(".csv")
	if !strings.Contains(string(grades), "Z Quartermaine") {
		t.Errorf("the export lacks a student:\n%s", grades)
	}
}
