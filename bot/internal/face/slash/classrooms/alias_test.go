package classrooms_test

import (
	"testing"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/bottest"
)

func TestAnAliasCannotPassForSomeoneElse(t *testing.T) {
	w := bottest.New(t, bot.Config{})
	ana, ben := w.Person("ana"), w.Person("ben")
	w.Teacher().Do("/challenge-admin contest cup challenges=1 cases=4")
	ana.Do("/challenge alias Night Owl").Says("show you as Night Owl")
	ana.Do("/challenge submit cup/1 else: wait")
	ben.Do("/challenge board cup/1").Says("Night Owl").Lacks("ana")

	for _, name := range []string{"night owl", "Night   Owl", "Night\u200b Owl", "Ｎight Owl", "Night Оwl", "N1ght 0wl", "Níght-Owl", "ANA", "teacher", "Par"} {
		ben.Do("/challenge alias " + name).Says("is taken")
	}
	ben.Do("/challenge alias Bo (you)").Says("cannot have that")
	ben.Do("/challenge alias 1").Says("at least one letter")
	ben.Do("/challenge alias Abcdefghijklmnopqrstuvwxy").Says("at most 24")

	ana.Do("/challenge alias none").Says("show you as ana")
	ben.Do("/challenge alias Night Owl").Says("show you as Night Owl")
}
