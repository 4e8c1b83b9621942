package contests_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/internal/app/lesson"
)

func TestEveryLessonCanBePassedWithButtonsAlone(t *testing.T) {
	t.Parallel()
	w := bottest.New(t, bot.Config{})
	ana := w.Person("ana") // in no course
	card := ana.Do("/challenge learn")
	for i, l := range lesson.All() {
		card.Says(fmt.Sprintf("Lesson %d of 13", i+1), "<worlds.png: ")
		ana.Press(l.Choices[0].Label).Says("Write my own").Lacks("Next lesson")
		ana.Press("Hint").Says("Hint")
		for _, choice := range l.Choices {
			if must(l.Play([]byte(choice.Program))).Passed {
				ana.Press(choice.Label).Says(fmt.Sprintf("Lesson %d: %s", i+1, l.Title))
			}
		}
		w.Wait(time.Minute) // within the limit on commands
		if i+1 < len(lesson.All()) {
			card = ana.Press("Next lesson")
		}
	}
	ana.Press("Challenge 2001").Says("[keeper]")
	ana.Do("/challenge learn").Says("You have passed every lesson")
}

func TestALessonTakesTypedAnswersAndKeepsProgress(t *testing.T) {
	w, teacher, ana, ben := cup(t, "")
	ana.Do("/challenge learn move forward please").Says("Line 1", "The language")
	ana.Do("/challenge learn 99").Says("from 1 to 13")
	ana.Do("/challenge learn 1 move forward").Says("Lesson 1: ")
	w.Restart()
	ana.Do("/challenge learn").Says("Lesson 2 of 13")
	ana.Press("Write my own")
	ana.Fill(chat.Args{"program": "if blocked forward turn left\nmove forward"}).Says("Lesson 2: ")
	ana.Do("/challenge learn 2 Turn left").Says("else: move forward", "Lesson 2: ")
	ben.Do("/challenge learn").Says("Lesson 1 of 13")
	ana.Do("/challenge help language").Says("at_source", "route 30")
	if data := ana.Do("/challenge mydata").File(".json"); !bytes.Contains(data, []byte(`"move"`)) {
		t.Errorf("her data lacks the lesson: %s", data)
	}
	teacher.Do("/challenge-admin erase @ana")
	teacher.Press("Erase")
	ana.Do("/challenge learn").Says("Lesson 1 of 13")
}
