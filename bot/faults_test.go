package bot_test

import (
	"errors"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
)

func TestAJobThatCannotSucceedIsParkedAndBlocksNothing(t *testing.T) {
	w := bottest.New(t, bot.Config{})
	w.TolerateErrors()
	ana := w.Person("ana")
	w.Teacher().Do("/challenge-admin staff add @ana")

	w.FailDownloads(func(chat.File) error { return errors.New("the reader is broken") })
	ana.Do("/challenge try 1", bottest.File{Name: "mine.txt", Data: "else: wait"}).Silent()
	ana.Do("/challenge mydata").Silent() // it waits its turn
	heard := w.Wait(time.Hour).Lacks("the reader is broken")
	heard.To("ana").Says("a fault of the bot's", "[Try again]", "mydata.json")
	heard.To("teacher").Says("gave up", "job parked")

	w.FailDownloads(nil)
	ana.Press("Try again").Says("0 of 64")
}

func TestStaffHearOfAPostThatTheChannelRefused(t *testing.T) {
	w := bottest.New(t, bot.Config{})
	w.FailSends(func(d chat.Delivery) error {
		if d.To.Channel == "general" {
			return &chat.Error{Cause: chat.Forbidden, Text: "Invite the bot to the channel."}
		}
		return nil
	})
	w.Teacher().Do("/challenge-admin contest cup challenges=1").To("teacher").Says("could not be made", "Invite the bot")
}
