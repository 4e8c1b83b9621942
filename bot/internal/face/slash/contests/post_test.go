package contests_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
)

func TestALiveBoardIsEditedAtMostEveryTenSeconds(t *testing.T) {
	w, teacher, ana, _ := cup(t, "challenges=1 cases=4")
	teacher.Do("/challenge-admin post practice/1 live").In("general").Says("Nobody is on the board yet")

	var edits []bottest.Post
	for n := range 25 {
		edits = append(edits, w.Person(fmt.Sprint("p", n)).Do("/challenge submit practice/1 "+variant(n)).In("general").Posts...)
		edits = append(edits, w.Wait(time.Second).Posts...)
	}
	edits = append(edits, w.Wait(time.Hour).Posts...)
	if len(edits) != 3 || !strings.Contains(edits[2].Text, "25 entrants") {
		t.Fatalf("25 entries in 25 s made these edits: %v", edits)
	}
	for i, edit := range edits {
		if at := edit.Delivery.Queued.Sub(bottest.Start); edit.Delivery.Replace == "" || at != time.Duration(i+1)*10*time.Second {
			t.Errorf("edit %d came after %v, and replaces %q", i+1, at, edit.Delivery.Replace)
		}
	}

	teacher.Do("/challenge-admin post practice off").Says("no longer live")
	ana.Do("/challenge submit practice/1 " + lean).In("general").Silent()
	teacher.Do("/challenge-admin post practice off").Says("was neither")
}

func TestALiveBoardThatWasDeletedIsPostedAnew(t *testing.T) {
	w, teacher, ana, ben := cup(t, "challenges=1 cases=4 post=live")
	w.Wait(time.Minute)
	var deleted chat.MessageID
	w.FailSends(func(d chat.Delivery) error {
		if deleted == "" && d.Replace != "" {
			deleted = d.Replace
			return &chat.Error{Cause: chat.Gone, Text: "The message was deleted."}
		}
		return nil
	})
	if post := ana.Do("/challenge submit cup/1 " + par).In("general").Says("1 | ana").Posts[0]; post.Delivery.Replace != "" {
		t.Errorf("the board replaced %s", post.Delivery.Replace)
	}
	w.Wait(time.Minute)
	if post := ben.Do("/challenge submit cup/1 " + lean).In("general").Says("1 | ben").Posts[0]; post.Delivery.Replace == "" || post.Delivery.Replace == deleted {
		t.Errorf("the next edit was of %q", post.Delivery.Replace)
	}

	w.Wait(time.Hour)
	ben.Do("/challenge alias Bee").In("general").Says("1 | Bee")

	w.Wait(time.Hour)
	w.FailSends(func(d chat.Delivery) error {
		if d.Replace != "" {
			return &chat.Error{Cause: chat.Forbidden, Text: "The bot was removed."}
		}
		return nil
	})
	w.Person("cy").Do("/challenge submit cup/1 "+idle).To("teacher").Says("The bot was removed.", "has stopped")
	w.Person("di").Do("/challenge submit cup/1 " + idle).To("teacher").Silent()
	teacher.Do("/challenge-admin set cup").Lacks("post")
}

func TestAScheduleKeepsItsHourAndSaysWhoMoved(t *testing.T) {
	w, teacher, ana, ben := cup(t, "challenges=1 cases=4 closes=2027-04-10")
	teacher.Do("/challenge-admin course set timezone=Europe/Berlin")
	until := func(moment string) bottest.Heard {
		return w.Wait(must(time.Parse(time.DateTime, moment)).Sub(w.Now())).In("boards")
	}
	until("2027-03-22 09:00:00")
	teacher.In("boards").Do("/challenge-admin post cup every fortnight").Says("can't read", "live")
	teacher.In("boards").Do("/challenge-admin post cup every Friday 5pm").Says("friday 17:00", "next Fri 26 Mar 2027 17:00 CET")
	ana.Do("/challenge submit cup/1 " + par)
	ben.Do("/challenge submit cup/1 " + idle)
	until("2027-03-26 15:59:59").Silent()
	until("2027-03-26 16:00:00").Says("1 | ana").Lacks("Since last time")

	ben.Do("/challenge submit cup/1 " + lean)
	w.Person("cy").Do("/challenge submit cup/1 " + idle)
	until("2027-04-02 14:59:59").Silent() // the clocks have gone forward
	until("2027-04-02 15:00:00").Says("Since last time: ben up 1, ana down 1, cy new at 3.")
	until("2027-04-09 15:00:00").Says("nobody moved")
	until("2027-05-01 00:00:00").Silent()
}

func TestAPostThatWasMissedManyTimesGoesOutOnce(t *testing.T) {
	w, teacher, _, _ := cup(t, "challenges=1 cases=4 post=day 17:00")
	w.SetState(chat.CatchingUp)
	w.Jump(10 * day)
	teacher.Do("/challenge-admin set cup title=Late cup") // which moves the timers
	if posts := w.SetState(chat.Ready).Says("Late cup").Posts; len(posts) != 1 {
		t.Errorf("it went out %d times", len(posts))
	}
	w.Wait(7 * time.Hour).Silent()
	w.Wait(time.Hour).Says("Late cup")

	teacher.Do("/challenge-admin withdraw cup")
	w.Wait(3 * day).Silent()
}

func TestNewsDoesNotFloodTheChannel(t *testing.T) {
	w, _, ana, ben := cup(t, "challenges=1-2 cases=4")
	ana.Do("/challenge submit cup/1 " + idle)
	ana.Do("/challenge submit practice/1 " + lean)
	w.Wait(time.Hour).Silent()

	ben.Do("/challenge alias Bee")
	ben.Do("/challenge submit cup/1 " + par)
	ana.Do("/challenge submit cup/1 " + variant(100))
	w.Wait(time.Minute).In("general").Says("Bee is the first to clear challenge 1.", "ana takes the lead, with 1 challenge cleared")

	ben.Do("/challenge submit cup/1 " + variant(10))
	ana.Do("/challenge submit cup/1 " + variant(1))
	ben.Do("/challenge submit cup " + lean)
	w.Wait(29 * time.Minute).Silent()
	if news := w.Wait(time.Minute).Says("Bee is the first to clear challenge 2.", "Bee takes the lead").Lacks("challenge 1", "ana"); len(news.Posts) != 1 {
		t.Errorf("the news came in %d posts", len(news.Posts))
	}
	ana.Do("/challenge submit cup/2 " + par)
	w.Wait(day).Silent()
}

func TestTheFinalPostSuitsHowTheContestWent(t *testing.T) {
	for name, c := range map[string]struct {
		entries []string
		want    []string
	}{
		"empty":    {nil, []string{"Nobody is on the board", "salt"}},
		"no clear": {[]string{"cup " + idle}, []string{"– | p0 | 0 | 0", "salt"}},
		"clears":   {[]string{"cup " + par, "cup/1 " + lean}, []string{"p0 wins", "best challenges cleared", "Par is 2."}},
		"work":     {[]string{"cup " + par, "cup " + lean}, []string{"p1 wins", "best work with every case passed"}},
		"tie":      {[]string{"cup " + lean, "cup " + lean}, []string{"p0 and p1 share first place"}},
	} {
		t.Run(name, func(t *testing.T) {
			w, teacher, _, _ := cup(t, "challenges=1-2 cases=4")
			for i, entry := range c.entries {
				w.Person(fmt.Sprint("p", i)).Do("/challenge submit " + entry)
			}
			teacher.Do("/challenge-admin close cup")
			w.Wait(time.Minute).In("general").Says(c.want...).Lacks("News")
		})
	}
}
