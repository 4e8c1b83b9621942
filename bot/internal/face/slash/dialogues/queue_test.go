package dialogues_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/session"
)

// seat starts week1 for n students.
func (c *class) seat(n int) []bottest.Person {
	students := make([]bottest.Person, n)
	for i := range students {
		students[i] = c.Person(fmt.Sprint("student", i))
		students[i].Do("/challenge start week1").Says(opening)
	}
	return students
}

// recipients lists who was told a text, in order.
func recipients(h bottest.Heard, text string) string {
	var names []string
	for _, p := range h.Posts {
		if strings.Contains(p.Text, text) {
			names = append(names, p.To)
		}
	}
	return strings.Join(names, " ")
}

func TestARateLimitPausesEveryoneAndTurnsKeepTheirPlaces(t *testing.T) {
	t.Parallel()
	var (
		model   = new(scripted.Model)
		limited atomic.Bool
		refused atomic.Int64
	)
	c := found(t, bottest.New(t, bot.Config{Agent: modelFunc(func(ctx context.Context, req session.Request) (session.Response, error) {
		if limited.Load() {
			refused.Add(1)
			return session.Response{}, &session.ModelError{Failure: session.FailUnavailable, Reason: "Too many.", Throttled: true, RetryAfter: 20 * time.Second}
		}
		return model.Complete(ctx, req)
	})}), model)
	c.complete(c.ana)
	students := c.seat(4)

	limited.Store(true)
	c.admin("regrade week1")
	for _, i := range []int{2, 0, 3, 1} {
		students[i].Say(first).Silent()
	}
	c.Wait(14 * time.Second).Silent()
	told := c.Wait(16 * time.Second)
	once(t, told.To("student2"), "Your turn is safe", "number 1 in the queue")
	once(t, told.To("student1"), "Your turn is safe", "number 4 in the queue")
	once(t, told.To("teacher"), "Too many.")
	if n := refused.Load(); n != 2 {
		t.Errorf("%d calls were refused, want the regrade's and one probe", n)
	}

	limited.Store(false)
	after := c.Wait(time.Minute).Lacks("Your turn is safe")
	if got := recipients(after, "your answer 1"); got != "student2 student0 student3 student1" {
		t.Errorf("the replies went to %s", got)
	}
	if last := after.Posts[len(after.Posts)-1]; !strings.Contains(last.Text, "Regrade of") {
		t.Errorf("the regrade did not come last:\n%s", after)
	}
}

func TestAnOutageIsProbedAndNotHammered(t *testing.T) {
	c := newClass(t)
	students := c.seat(12)
	before := len(c.model.Requests())
	c.model.SetOutage(true)
	for _, student := range students {
		student.Say(first)
	}
	c.Wait(10 * time.Second).Silent()
	if n := len(c.model.Requests()) - before; n > 13 {
		t.Errorf("%d calls in 10 s, want three failures and a probe a second", n)
	}
	c.model.SetOutage(false)
	want := "student0 student1 student2 student3 student4 student5 student6 student7 student8 student9 student10 student11"
	if got := recipients(c.Wait(4*time.Second), "your answer 1"); got != want {
		t.Errorf("the replies went to %s", got)
	}
}

func TestAStudentIsToldWhileTheModelHangs(t *testing.T) {
	t.Parallel()
	var hang atomic.Bool
	model, hanging, told := new(scripted.Model), make(chan struct{}), make(chan struct{})
	c := found(t, bottest.NewParallel(t, bot.Config{Agent: modelFunc(func(ctx context.Context, req session.Request) (session.Response, error) {
		if hang.Swap(false) {
			close(hanging)
			<-told
		}
		return model.Complete(ctx, req)
	})}), model)
	c.ana.Do("/challenge start week1")
	hang.Store(true)
	c.ana.Hurried().Say(first)
	<-hanging
	tell := sync.OnceFunc(func() { close(told) })
	c.FailSends(func(chat.Delivery) error { tell(); return nil })
	c.Jump(15 * time.Second)
	inOrder(t, c.Settle().String(), "Your turn is safe", "longer than usual", "your answer 1")
}

func TestAnAnswerSentInTimeIsGradedThoughTheOpeningNeverCame(t *testing.T) {
	c := newClass(t)
	c.model.SetOutage(true)
	c.ana.Do("/challenge start week1")
	c.ana.Say(first)
	c.Wait(untilClosed + time.Minute).Lacks("used no attempt")
	c.model.SetOutage(false)
	c.Wait(2 * time.Minute).To("ana").Says("Score: ")
	c.expect("week1", "ana", "status=Completed (partial)", "turns=1")
}

func TestThoseWhomACloseCutShortGetTheirTimeAndAttemptBack(t *testing.T) {
	c := newClass(t)
	cy, dee := c.Person("cy"), c.Person("dee")
	c.admin("set week1 attempts=1")
	c.Wait(170 * time.Minute)
	c.ana.Do("/challenge start week1")
	dee.Do("/challenge start week1")
	dee.Say(first) // and then says no more, through no fault of the bot's
	c.model.SetOutage(true)
	c.ana.Say(first)
	c.ben.Do("/challenge start week1") // never gets the opening
	c.Wait(9*time.Minute + 30*time.Second)
	cy.Do("/challenge start week1") // waits only half a minute
	c.Wait(5 * time.Minute)
	c.model.SetOutage(false)
	c.Wait(time.Hour)
	c.ana.Do("/challenge start week1").Says("closed")

	c.admin("review").Says("cut short 2 students", "ana (10 min), ben (10 min)").Lacks("cy", "dee")
	button := c.teacher.Button("Give back time in week1")
	given := c.teacher.Press("Give back time in week1")
	given.To("teacher").Says("Gave 2 students")
	given.To("ana").Says("given back", "Tue 12 Jan 2027 13:15")
	c.teacher.Act(chat.Press{Button: button}).Says("Nobody")
	c.admin("review").Lacks("cut short")

	c.ben.Do("/challenge start week1").Says("Attempt 1 of 1")
	c.complete(c.ana).Says("Score: 80")
	c.ana.Do("/challenge start week1").Says("none left")
	dee.Do("/challenge start week1").Says("closed")
}
