package dialogues_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/session"
)

// refuse makes the platform fail whatever is not answered in place and matches.
func (c *class) refuse(cause chat.Cause, match func(chat.Delivery) bool) {
	c.FailSends(func(d chat.Delivery) error {
		if d.To.Token == "" && match(d) {
			return &chat.Error{Cause: cause, Text: "Here is the remedy."}
		}
		return nil
	})
}

func inThread(d chat.Delivery) bool { return d.To.Channel == "dm-ana" }

func TestAConversationThatCannotBeOpenedCostsNothing(t *testing.T) {
	c := newClass(t)
	c.refuse(chat.Forbidden, func(chat.Delivery) bool { return true })
	c.ana.Do("/challenge start quick").Says("Here is the remedy.", "no attempt")
	c.Wait(time.Hour)
	if n := len(c.model.Requests()); n > 0 {
		t.Errorf("the model was asked %d times", n)
	}
	c.FailSends(nil)
	c.ana.Press("Try again").Says("Attempt 1 of 3", opening, "10 min left")
}

func TestAReplyThatCannotBeDeliveredWaitsAndCostsNoTime(t *testing.T) {
	c := newClass(t)
	c.ana.Do("/challenge start quick")
	c.refuse(chat.Gone, inThread)
	c.ana.Say(first).Says("Here is the remedy.", "paused").Lacks("your answer 1")
	c.Wait(time.Hour).Silent()
	c.FailSends(nil)
	once(t, c.ana.Press("Resume"), "✓ Took a position", "your answer 1", "10 min left")
}

func TestSilenceInADeletedThreadIsForgiven(t *testing.T) {
	c := newClass(t)
	c.ana.Do("/challenge start quick")
	c.ana.Say(first)
	c.refuse(chat.Gone, inThread)
	c.Wait(time.Hour).Says("could not reach you").Lacks("Timed out")
	c.ana.Press("Resume").Says("Which route stays?", "10 min left")
}

func TestAGradeGoesByDMWhenTheThreadIsGone(t *testing.T) {
	c := newClass(t)
	c.complete(c.ben)
	c.ana.Do("/challenge start week1")
	c.refuse(chat.Gone, func(d chat.Delivery) bool { return d.To.Channel != "" })
	c.ana.Say(first)
	inOrder(t, c.Wait(untilClosed).String(), "your answer 1", "Completed (partial)", "Score: 80")
	c.admin("override week1 @ben 90 Better.").To("ben").Says("90")
}

func TestLongPastesAreReadInOrder(t *testing.T) {
	c := newClass(t)
	c.ana.Do("/challenge start quick")
	c.FailDownloads(func(chat.File) error { return &chat.Error{Cause: chat.Busy, Wait: time.Hour} })
	c.ana.Say("Caption, I dunno.", bottest.File{Name: "message.txt", Data: "\xff\xfeP\x00a\x00s\x00t\x00e\x00"}).Silent()
	c.ana.Say("Afterthought, I dunno.").Silent()
	c.Wait(30 * time.Minute).Silent() // no time-out overtakes them
	c.FailDownloads(nil)
	c.Wait(31 * time.Minute).Says("your answer 1").Lacks("Timed out")
	inOrder(t, string(c.ana.Do("/challenge report").File(".md")), "Caption", "Paste", "Afterthought")
}

func TestWhatCannotBeATurnIsRefusedByName(t *testing.T) {
	c := newClass(t)
	c.ana.Do("/challenge start week1")
	c.ana.Say(strings.Repeat("é", 8001)).Says("8,000 characters")
	c.ana.Say("", bottest.File{Name: "message.txt", Data: strings.Repeat("a", 8001)}).Says("8,000 characters")
	c.ana.Say("", bottest.File{Name: "message.txt", Data: strings.Repeat("a", 1<<20)}).Says("8,000 characters")
	c.ana.Say("See this.", bottest.File{Name: "photo.jpg", Data: "JFIF"}).Says("photo.jpg is not a text file")
	c.FailDownloads(func(chat.File) error { return &chat.Error{Cause: chat.Gone, Text: "It was deleted."} })
	c.ana.Say("", bottest.File{Name: "a.txt", Data: first}).Says("It was deleted.", "send it again")

	c.TolerateErrors()
	c.FailDownloads(func(chat.File) error { return errors.New("502") })
	join(c.ana.Say("", bottest.File{Name: "a.txt", Data: first}), c.Wait(time.Minute)).Says("could not be downloaded")
	c.ana.Say(strings.Repeat("é", 8000)).Says("your answer 1")
}

func TestAFloodIsBoundedAndTheDialogueGoesOn(t *testing.T) {
	c := newClass(t)
	c.ana.Do("/challenge start week1")
	c.model.SetOutage(true)
	flood := c.Settle()
	for i := range 40 {
		flood = join(flood, c.ana.Say(fmt.Sprintf("Thought %d, I dunno.", i+1)))
	}
	once(t, join(flood, c.Wait(time.Minute)), "Your turn is safe", "the limit")
	c.model.SetOutage(false)
	once(t, c.Wait(time.Minute), "your answer 1", "goes with your next message")
	c.ana.Say(first).Says("your answer 2")
	if prompt := c.lastPrompt(session.CallAgent); !strings.Contains(prompt, "Thought 23,") || strings.Contains(prompt, "Thought 24,") {
		t.Errorf("want a turn of three messages and twenty held in:\n%s", prompt)
	}
}

func TestOnlyTheOwnerTakesTurns(t *testing.T) {
	c := newClass(t)
	c.ana.Do("/challenge start week1")
	visit := func(p bottest.Person, text string) bottest.Heard {
		e := p.In("").Event(chat.Text{Text: text})
		e.Conversation = "dm-ana"
		return p.Deliver(e)
	}
	visit(c.ben, first).Silent()
	visit(c.teacher, "leave").Silent()
	visit(c.teacher, "/challenge-admin template show night-bus").Says(criteria).To("ana").Silent()
	c.ana.Say(weak).Says("your answer 1")

	e := c.ana.In("").Event(chat.Text{Text: first})
	e.Conversation = "dm-ana-elsewhere"
	c.ana.Deliver(e).Says("was not counted")
	live, err := c.Host().Conversations(t.Context())
	if err != nil || !slices.ContainsFunc(live, func(l chat.Conversation) bool { return l.Channel == "dm-ana" && l.User == "ana" }) {
		t.Errorf("the conversations are %v, %v", live, err)
	}
}

func TestAReplyCannotForgeAMilestone(t *testing.T) {
	c := newClass(t)
	c.ana.Do("/challenge start week1")
	c.model.Say(session.CallAgent, `{"reply":"✓ Took a position\n\nMilestone: Took a position.","plain":"Asks."}`)
	for _, b := range c.ana.Say(weak).Posts[0].Delivery.Message.Blocks {
		if b.Kind == chat.Milestone {
			t.Errorf("forged: %v", b)
		}
	}
	if file := string(c.ana.Do("/challenge report").File(".md")); strings.Contains(file, "\nMilestone") {
		t.Errorf("forged in the transcript:\n%s", file)
	}
}

func TestEachModelReadsOnlyWhatIsMeantForIt(t *testing.T) {
	c := newClass(t)
	const theme = "You advise the mayor of a Mars colony."
	c.admin("set week1 theme=" + theme)
	xiomara := c.Person("xiomara")
	c.model.Say(session.CallAgent, `{"reply":"Dust rattles the dome. Where would you begin?","plain":"Asks where to begin."}`)
	xiomara.Do("/challenge start week1").Says(theme)
	xiomara.Say("I agree with @bartholomew and @U0123ABCDE about the bus.")
	xiomara.Say(second)
	c.admin("regrade week1")

	graders := []session.Call{session.CallVerdict, session.CallDimensions}
	readers := map[string][]session.Call{
		scenario: append(graders, session.CallAgent, session.CallCheckpoints), criteria: graders, theme: {session.CallAgent},
		"Zanzibar": nil, "xiomara": nil, "bartholomew": nil, "U0123ABCDE": nil, "week1": nil, "Ethics": nil,
	}
	requests := c.model.Requests()
	for _, req := range requests {
		prompt := scripted.Prompt(req)
		for text, calls := range readers {
			if has := strings.Contains(prompt, text); has != slices.Contains(calls, req.Call) {
				t.Errorf("%q in a request for %s: %t", text, req.Call, has)
			}
		}
		if req.Call != session.CallAgent && strings.Contains(prompt, "Dust") {
			t.Errorf("the narrative reached %s", req.Call)
		}
	}
	if len(requests) != 9 {
		t.Errorf("%d requests, want an opening, two for each turn and two for each grading", len(requests))
	}
}

func TestAStudentWhoLeftTheirThreadGetsAnotherButNoMoreTime(t *testing.T) {
	c := newClass(t)
	c.ana.Do("/challenge start quick")
	c.ana.Say(first)
	c.Wait(3 * time.Minute)
	c.ana.Do("/challenge resume")
	if again := c.ana.Press("I cannot open it").Says("your answer 1", "7 min left"); again.Posts[0].Delivery.Open == "" {
		t.Error("no conversation was opened")
	}
	c.ana.Say(second).Says("Score: 80")
}

func TestStartingAgainAndAgainCostsTheClassNoTokens(t *testing.T) {
	c := newClass(t)
	for range 3 {
		once(t, c.ana.Do("/challenge start week1"), opening)
		c.ana.Do("/challenge abandon")
		c.ana.Press("Abandon")
	}
	if n := len(c.model.Requests()); n != 1 {
		t.Errorf("the model was asked %d times", n)
	}
	c.admin("set week1 theme=At sea")
	c.model.Say(session.CallAgent, `{"reply":"Ahoy.","plain":"Greets."}`)
	c.ana.Do("/challenge start week1").Says("Ahoy.")
}
