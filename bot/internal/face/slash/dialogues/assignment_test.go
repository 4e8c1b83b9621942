package dialogues_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
)

func (c *class) publish(scenario string) {
	c.t.Helper()
	c.admin("template edit night-bus")
	c.teacher.Fill(chat.Args{"scenario": scenario})
	c.admin("template publish night-bus")
}

func TestAssign(t *testing.T) {
	c := newClass(t)
	for line, want := range map[string]string{
		"assign nite-bus":                `Did you mean "night-bus"`,
		"assign night-bus id=week1":      "already an assignment",
		"assign night-bus id=7":          "cannot be an id",
		"assign night-bus attempts=0":    "from 1 to 100",
		"assign night-bus release=later": "cannot be",
		"assign night-bus dimensions=4":  "yes or no",
		"assign night-bus budget=a lot":  "whole number",
		"assign night-bus@4":             "no version 4",
		"set week1 template=":            "needs a template",
		"assign night-bus entries=16":    "no key",
	} {
		c.admin(line).Says(want).In("general").Silent()
	}
	c.admin("assign night-bus id=Week2 opens=2027-01-12 09:00 release=close budget=2,000,000 attempts=1").Says("New assignment week2", "no closing date").In("general").Silent()
	c.ana.Do("/challenge show week2").Says("Opens").Lacks(scenario, "[Start]")
	c.ana.Do("/challenge start week2").Says("opens Tue 12 Jan")
	c.admin("set week2").Says("budget: 2000000", "release: close", "dimensions: true")
	once(t, c.Wait(24*time.Hour).In("general").Lacks(criteria), scenario, "1 attempt", "[Start]")
}

func TestAnAssignmentAndASessionKeepTheirVersions(t *testing.T) {
	c := newClass(t)
	c.admin("assign night-bus id=later opens=2027-01-11 10:00")
	c.admin("assign night-bus@1 id=pinned opens=2027-01-11 10:00")
	c.publish("Second thoughts.")
	once(t, c.Wait(time.Hour).In("general"), "Second thoughts.", scenario)
	c.publish("Third thoughts.")
	c.ana.Do("/challenge show later").Says("Second thoughts.")
	inOrder(t, string(c.admin("export course").File(".yaml")), "id: later", "template: night-bus@2")

	c.ana.Do("/challenge start week1").Says(scenario)
	c.admin("set week1 template=night-bus").Says("Changed")
	c.ana.Say(first)
	c.ben.Do("/challenge start week1").Says("Third thoughts.")
	c.expect("week1", "ana", "version=1")
	c.expect("week1", "ben", "version=3")
}

func TestAPreviewPlaysTheDraftAndCountsNowhere(t *testing.T) {
	c := newClass(t)
	c.admin("template edit night-bus")
	c.teacher.Fill(chat.Args{"scenario": "A draft."})
	c.admin("preview night-bus")
	c.teacher.Say(weak)
	c.admin("preview night-bus theme=At sea").Says("A draft.", "At sea", "counts nowhere", opening)
	c.teacher.Say(first)
	c.teacher.Do("/challenge leave")
	c.teacher.Do("/challenge resume").Says("your answer 1")
	c.teacher.Say(second).Says("Score: 80")
	c.teacher.Press("Report").Says("Completeness", "counts nowhere")
	c.admin("export week1").Says("0 sessions")
	c.admin("course usage").Says("(previews)").Lacks("week1")
}

func TestABudgetStopsOnlyNewSessions(t *testing.T) {
	c := newClass(t)
	c.admin("course usage").Says("no model tokens")
	c.admin("set week1 budget=100")
	spent := join(c.complete(c.ana).Says("Score: 80"), c.ben.Do("/challenge start week1").Says("cannot start").Lacks(opening))
	spent.To("teacher").Silent() // they were told at the opening, which used it up
	c.admin("course usage").Says("week1 | ", " | 100")

	c.admin("set week1 budget=200")
	once(t, join(c.ben.Press("Try again"), c.ben.Press("Try again")).To("teacher"), "has used its budget of 200")
	c.admin("set week1 budget=none")
	c.ben.Press("Try again").Says(opening)

	c.admin("set quick budget=100")
	once(t, join(c.ana.Do("/challenge start quick"), c.ana.Say(first)).To("teacher"), "has used its budget of 100")
}

func TestWithdrawingPausesSessionsAndKeepsTheirWork(t *testing.T) {
	c := newClass(t)
	c.ana.Do("/challenge start quick")
	c.ana.Say(first)
	c.admin("withdraw quick").To("ana").Says("withdrawn")
	c.ana.Do("/challenge resume").Says("no dialogue under way")
	c.ana.Say(second).Lacks("your answer")
	c.teacher.Press("Undo")
	c.ana.Do("/challenge resume quick").Says("your answer 1")
}

func TestRemindersGoToThoseNotDone(t *testing.T) {
	c := newClass(t)
	c.admin("set week1 remind=1h")
	c.complete(c.ana)
	c.ben.Do("/challenge start week1")
	reminded := c.Wait(2 * time.Hour)
	reminded.To("ana").Silent()
	reminded.To("ben").Says("A reminder", "[Resume]")
}

func TestProgressShowsWhereTheClassStalls(t *testing.T) {
	c := newClass(t)
	c.admin("progress week1").Says("no students yet")
	roster := "name,email,section\n"
	for i, name := range []string{"ana", "ben", "cy", "dee", "eve", "fay"} {
		roster += fmt.Sprintf("%s,%s@example.edu,%c\n", name, name, 'A'+i%2)
	}
	c.teacher.Do("/challenge-admin roster upload", bottest.File{Name: "r.csv", Data: roster})
	c.complete(c.ana)
	for name, turns := range map[string][]string{"ben": {first, weak, weak, weak}, "cy": {first, weak, weak, weak}, "dee": {weak}, "eve": {weak}} {
		c.Person(name).Do("/challenge start week1")
		for _, turn := range turns {
			c.Person(name).Say(turn)
		}
	}
	c.Person("eve").Do("/challenge abandon")
	c.Person("eve").Press("Abandon")

	c.admin("progress week1").Says("Not started, 1: fay", "Under way, 1: dee", "Stuck, 2: ben, cy", "Gave up, 1: eve", "Done, 1: ana",
		"“Answered the strongest objection”, which has held up 2 students", "A | 1 of 3 | 80", "B | 0 of 3", ".png: ")
	c.admin("progress week1 section=b").Says("Stuck, 1: ben").Lacks("ana", "cy")
}

func TestALargeClassComesWithAFileAndReviewInPages(t *testing.T) {
	c := newClass(t)
	for i := range 17 {
		p := c.Person(fmt.Sprintf("=p%02d", i))
		c.complete(p)
		p.Do("/challenge appeal week1 Look again.")
	}
	if file := string(c.admin("progress week1").Says("and 2 more").File(".csv")); strings.Count(file, "Done,80") != 17 || strings.Contains(file, "\n=") {
		t.Errorf("the file is\n%s", file)
	}
	c.admin("review").Says("To review: 17", "8. =p07").Lacks("p08")
	c.teacher.Press("More").Says("9. =p08")
	c.teacher.Press("More").Says("17. =p16").Lacks("[More]")
}

func TestProgressPointsToWhereMostAreStopped(t *testing.T) {
	c := newClass(t)
	for i, p := range c.seat(5) {
		if i > 0 {
			p.Say(first)
			continue
		}
		for range 3 {
			p.Say(weak)
		}
	}
	c.admin("progress week1").Says("“Answered the strongest objection”, which has held up 4 students")
}

func TestProgressStaysShortWithManySections(t *testing.T) {
	c := newClass(t)
	roster := "name,email,section\n"
	for i := range 500 {
		roster += fmt.Sprintf("Student %d,s%[1]d@example.edu,Tutorial-%[1]d\n", i)
	}
	c.teacher.Do("/challenge-admin roster upload", bottest.File{Name: "r.csv", Data: roster})
	heard := c.admin("progress week1").Says("20 of 500 sections")
	if len(heard.String()) > 2000 || !strings.Contains(string(heard.File("sections.csv")), "Tutorial-499,0 of 1") {
		t.Errorf("got %s", heard)
	}
}

func TestDatesMoveFromWhereTheyAre(t *testing.T) {
	c := newClass(t)
	c.Wait(time.Hour)
	c.admin("set week1 opens=+1w closes=+1w").Says("Mon 18 Jan 2027 09:00", "Mon 18 Jan 2027 11:59")
	c.Wait(40 * 24 * time.Hour)
	c.admin("set week1 opens=+30w closes=+30w").Says("Mon 16 Aug 2027 09:00", "Mon 16 Aug 2027 11:59")
}

func TestExtraTimeNeedsATimeLimit(t *testing.T) {
	c := newClass(t)
	c.admin("extend week1 @ana time=2x").Says("has no time limit")
	c.admin("extend quick @ana time=2x").Says("2x the time limit")
}
