package classrooms_test

import (
	"testing"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/bottest"
)

func TestStaffAreAddedAndRemoved(t *testing.T) {
	w := bottest.New(t, bot.Config{})
	teacher, ana := w.Teacher(), w.Person("ana")

	ana.Do("/challenge-admin staff add @ana").Says("for a course's staff")
	teacher.Do("/challenge-admin staff add @ana").To("ana").Says("You are now on the staff")
	ana.Do("/challenge-admin course set title=Ethics 101 timezone=new york").Says("Ethics 101", "America/New_York", "04:00 EST")
	ana.Do("/challenge-admin staff list").Says("teacher", "ana")

	teacher.Do("/challenge-admin staff remove ana").Says("no longer")
	ana.Press("Help").Says("staff add")
	ana.Press("What is open").Says("Ethics 101")
	ana.Do("/challenge-admin staff list").Says("Only the staff of Ethics 101")
	teacher.Do("/challenge-admin staff remove teacher").Says("last of the staff")
	teacher.Do("/challenge-admin course audit").Says("staff remove ana", "title=Ethics 101", "<audit.csv>")
}
