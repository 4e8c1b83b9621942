package command_test

import (
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
)

// found starts a course in a channel.
func found(teacher bottest.Person, title string) {
	teacher.Do("/challenge-admin staff add @teacher")
	teacher.Do("/challenge-admin course set title=" + title).Says(title)
}

func TestACommandFindsItsCourse(t *testing.T) {
	w := bottest.New(t, bot.Config{})
	found(w.Teacher(), "Ethics")
	found(w.Teacher().In("logic"), "Logic")
	ana := w.Person("ana")

	ana.Say("list").Says("You are in no course yet")
	ana.Do("/challenge lsit").Says("Did you mean") // even a slip makes her a member
	ana.Say("list").Says("Ethics").Lacks("Logic")
	ana.In("random").Do("/challenge list").Says("Ethics")
	ana.InSpace("another").Do("/challenge list").Says("You are in no course yet")

	ana.In("logic").Do("/challenge list").Says("Logic").Lacks("Ethics")
	ana.Say("alias Nyx").Says("Which course", "[Ethics][Logic]")
	ana.In("").Press("Logic").Says("Nyx")
	ana.In("logic").Do("/challenge mydata").File("mydata.json")
	w.Person("ben").Do("/challenge alias Nyx").Says("Boards now show you as Nyx")
	w.Person("ben").In("logic").Do("/challenge alias NYX").Says("is taken")
}

func TestADMWithNoSpaceReachesOnlyOnesOwnCourses(t *testing.T) {
	w := bottest.New(t, bot.Config{})
	found(w.Teacher(), "Ethics")
	w.Person("ana").Do("/challenge list")
	w.Person("ana").InSpace("").Say("list").Says("Ethics")
	w.Person("ben").InSpace("").Say("list").Lacks("Ethics")

	stranger := w.Person("ana").InSpace("")
	stranger.User.Admin = true // of some other place
	stranger.Say("staff list").Says("no course here").Lacks("teacher")
}

func TestARefusedCommandFoundsNoCourse(t *testing.T) {
	w := bottest.New(t, bot.Config{})
	w.Teacher().Do("/challenge-admin staff add nobody").Says("Nobody in this course")
	w.Teacher().Do("/challenge list").Says("You are in no course yet")
}

func TestMembersDecidesWhoTakesPart(t *testing.T) {
	w := bottest.New(t, bot.Config{})
	found(w.Teacher(), "Ethics")
	w.Teacher().Do("/challenge-admin course set members=anyone")
	w.Person("ana").Say("list").Says("Ethics")
	w.Teacher().Do("/challenge-admin course set members=roster").Says("Only staff can take part until")
	w.Person("ben").Do("/challenge list").Says("/challenge join")
}

func TestListedAdministratorsReplaceThePlatforms(t *testing.T) {
	w := bottest.New(t, bot.Config{Admins: []chat.UserID{"ana"}})
	w.Teacher().Do("/challenge-admin staff add @ben").Says("for a course's staff")
	w.Person("ana").Do("/challenge-admin staff add @ben").Says("ben is on the staff")
}

func TestAButtonWorksOnlyForItsOwnerAndOnlyWithTheirPresentRights(t *testing.T) {
	w := bottest.New(t, bot.Config{})
	teacher, ana := w.Teacher(), w.Person("ana")
	teacher.Do("/challenge-admin staff add @ana")
	ana.Do("/challenge-admin course archive").Says("[Archive]")
	ana.Do("/challenge-admin course archive confirmed=yes").Says("more than this command takes")
	ana.Act(chat.Command{Admin: true, Name: "course archive", Args: chat.Args{"confirmed": "yes"}}).Says("cannot be undone")

	teacher.Act(chat.Press{Button: ana.Button("Archive")}).Says("someone else's")
	teacher.Do("/challenge-admin staff remove @ana")
	w.Restart()
	ana.Press("Archive").Says("Only the staff")
}

func TestARepeatedEventChangesNothing(t *testing.T) {
	w := bottest.New(t, bot.Config{})
	ana := w.Person("ana")
	event := ana.Event(chat.Command{Text: "alias Nyx"})
	ana.Deliver(event).Says("Nyx")
	w.Restart()
	ana.Deliver(event).Silent()
}

func TestAStudentGetsThirtyCommandsAMinute(t *testing.T) {
	w := bottest.New(t, bot.Config{})
	found(w.Teacher(), "Ethics")
	ana := w.Person("ana")
	for range 30 {
		ana.Do("/challenge list").Says("Ethics")
		w.Teacher().Do("/challenge list")
		w.Wait(time.Second)
	}
	ana.Do("/challenge list").Says("more than 30 commands in a minute")
	w.Teacher().Do("/challenge list").Says("Ethics")
	w.Wait(30 * time.Second)
	ana.Do("/challenge list").Says("Ethics")
	ana.Do("/challenge list").Says("more than 30")
}

func TestPrivateTextIsReadAsACommand(t *testing.T) {
	w := bottest.New(t, bot.Config{})
	found(w.Teacher(), "Ethics")
	w.Teacher().Say("Staff list").Says("Staff of Ethics")
	w.Teacher().Say("/challenge-admin staff list").Says("Staff of Ethics")
	w.Teacher().Say("admin help").Says("Commands for staff")
	w.Teacher().Say("hello there").Says("There is no command hello", "[All commands]")
	w.Teacher().Say("I would keep the night bus").Says("No dialogue is under way here", "[What is open]")
	w.Teacher().Say("", bottest.File{Name: "a.txt", Data: "x"}).Says("with a command as its caption")
	w.Teacher().Say("list", bottest.File{Name: "a.txt", Data: "x"}).Says("takes no file")
	w.Teacher().Say(" ").Silent()
}
