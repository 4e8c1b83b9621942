package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/fakediscord"
)

// limitedDiscord returns a Discord with its limits on new threads and DMs.
func limitedDiscord(t *testing.T) (*site, *fakediscord.Server) {
	t.Parallel()
	s := newWorld(t, setup{slowLimits: true}, onDiscord).sites[0]
	fake := s.service.(*fakediscord.Server)
	fake.Configure(func(s *fakediscord.Settings) { s.LimitThreads = true })
	return s, fake
}

// hall has each of some students type a command, without waiting for the answers.
func (s *site) hall(size int, line string) []person {
	var students []person
	for n := range size {
		p := s.person(fakechat.Person(fmt.Sprint("student", n)))
		s.must(s.chat.Command(s.context(), p.name, general, s.compose(line)))
		students = append(students, p)
	}
	s.settle()
	return students
}

// reached returns who has been shown a text.
func (s *site) reached(text string) map[fakechat.Person]bool {
	people := map[fakechat.Person]bool{}
	for _, p := range s.chat.Posts() {
		if strings.Contains(p.Text, text) {
			people[p.To] = true
		}
	}
	return people
}

func TestAHallIsToldWhenItsThreadsOpenAndKeepsThem(t *testing.T) {
	s, fake := limitedDiscord(t)
	s.createCourse()
	students := s.hall(300, "start week1")
	if begun, told := len(s.reached(opening)), len(s.reached("in a queue")); begun != 55 || told != 245 {
		t.Fatalf("%d have begun and %d are told to wait; want 50 in threads, 5 by DM, and the other 245 told", begun, told)
	}
	promised := map[fakechat.Person]time.Time{}
	promise := regexp.MustCompile(`at about (.*)\.`)
	for _, p := range s.chat.Posts() {
		if match := promise.FindStringSubmatch(p.Text); match != nil {
			promised[p.To], _ = time.Parse("Monday, 2 January 2006 15:04", match[1])
		}
	}

	// Nothing else waits, not even a DM to someone in the queue.
	students[0].say(firstTurn).says(answerTo(1))
	s.pass(time.Minute)
	last := students[len(students)-1]
	s.during(func() { s.teacher().do("admin staff add @" + string(last.name)) }).to(last).says("You are now on the staff")

	for minute := 2; minute <= 25; minute++ {
		s.pass(time.Minute)
		begun := s.reached(opening)
		for name, due := range promised {
			if !begun[name] && !s.time().Before(due) {
				t.Fatalf("%s was promised %v, and is still waiting at %v", name, due, s.time())
			}
		}
		if minute%5 == 0 {
			t.Logf("after %d minutes %d have begun", minute, len(begun))
		}
	}
	if begun := len(s.reached(opening)); begun != 300 || len(promised) != 245 {
		t.Fatalf("%d have begun, and %d were given a time", begun, len(promised))
	}
	s.ever().to(last).saysOnce("in a queue")

	// Only those who began by DM need a new thread for the next assignment.
	s.pass(5 * time.Minute)
	s.stop()
	s.start()
	s.hall(300, "start quick")
	if begun := len(s.reached("The quick bus is waiting")); begun != 300 {
		t.Errorf("%d have begun the next assignment at once, want all", begun)
	}
	t.Logf("%d DMs were opened", fake.Requests(fakediscord.OpenDM))
}

func TestACloseThatOvertakesAQueuedThreadCostsNothing(t *testing.T) {
	s, _ := limitedDiscord(t)
	s.createCourse()
	s.pass(2*time.Hour + 56*time.Minute)
	s.hall(55, "start week1")
	ana := s.person("ana")
	ana.do("start week1").says("in a queue", "It closes before then")
	s.wait(6*time.Minute).to(ana).says("closed before your first turn", "used no attempt").lacks("is waiting for you")
	s.teacher().do("admin review").says("cut short 1 student", "ana")
}

func TestAnOldAttemptsGradeLeavesALiveThreadOpen(t *testing.T) {
	s, fake := limitedDiscord(t)
	ana := s.studying()
	ana.say(firstTurn)
	s.pass(2*time.Hour + 55*time.Minute)
	ana.begin("quick")
	grade, _ := s.wait(6 * time.Minute).to(ana).post("Completed (partial)")
	if grade.Archived || fake.Requests(fakediscord.CreateThread) != 1 {
		t.Errorf("archived is %t, after %d threads", grade.Archived, fake.Requests(fakediscord.CreateThread))
	}
	ana.say(firstTurn).says(answerTo(1))
}

const remindedCourse = ethics + "    closes: 2027-01-11 11:59\n    remind: 1h\n"

func TestRemindersGoToThreadsAndOtherwiseSlowly(t *testing.T) {
	s, fake := limitedDiscord(t)
	s.teacher().do("admin apply", attach(file("course.yaml", remindedCourse))).says("quick")
	s.hall(200, "list")
	s.hall(20, "start week1")
	s.pass(2*time.Hour + 20*time.Second)
	if reminded, dms := len(s.reached("A reminder")), fake.Requests(fakediscord.OpenDM); reminded != 25 || dms != 5 {
		t.Errorf("%d are reminded at once, with %d new DMs; want 20 in threads and 5 by DM", reminded, dms)
	}
	s.pass(time.Hour)
	// One goes every 30 seconds until the close, and the rest are dropped.
	if dms := fake.Requests(fakediscord.OpenDM); dms < 120 || dms > 125 {
		t.Errorf("%d DMs were opened in an hour", dms)
	}
	s.wait(time.Hour).lacks("A reminder")
}

func TestStaffHearOfAQuarantineOnce(t *testing.T) {
	s, fake := limitedDiscord(t)
	fake.Configure(func(s *fakediscord.Settings) { s.Quarantined = true })
	s.log.expect("quarantined")
	s.teacher().do("admin apply", attach(file("course.yaml", remindedCourse))).says("quick")
	students := s.hall(10, "list")
	s.wait(2*time.Hour + time.Minute).to(s.teacher()).saysOnce("quarantined").says("appeal")
	students[0].do("list").says("could not reach you earlier", "A reminder")
	s.pass(time.Hour)
	students[1].do("list").lacks("A reminder")
}

func TestAStrangersServerGetsNoCourse(t *testing.T) {
	s, fake := limitedDiscord(t)
	restart := func(public bool) {
		fake.Configure(func(s *fakediscord.Settings) { s.Public = public })
		s.stop()
		s.start()
	}
	apply := func(where fakechat.Channel) heard {
		return s.teacher().in(where).do("admin apply", attach(file("course.yaml", ethics)))
	}
	// A draft that was begun before the first course is no way in.
	s.teacher().in(fakediscord.Elsewhere).do("admin apply", attach(file("course.yaml", "nonsense: [")))
	s.createCourse()
	apply("second").says("week1")
	apply(fakediscord.Elsewhere).says("No course can be started here", fakediscord.OtherGuildID, "AGON_DISCORD_SERVERS")
	s.person("ana").in(fakediscord.Elsewhere).do("start week1").lacks(opening)

	restart(false)
	apply(fakediscord.Elsewhere).says("week1")
	restart(true)
	s.teacher().in(fakediscord.Elsewhere).do("admin apply", attach(file("course.yaml", remindedCourse))).says("quick")
}

func TestAForwardedAnswerIsATurn(t *testing.T) {
	s, fake := limitedDiscord(t)
	ana := s.studying()
	forwarded := s.fromNow()
	fake.Forward(ana.name, firstTurn)
	forwarded.says(answerTo(1))
	fake.Forward(ana.name, "", file("answer.txt", secondTurn))
	forwarded.says(answerTo(2))
}

func TestAnExportThatDiscordRefusesIsReported(t *testing.T) {
	s, fake := limitedDiscord(t)
	s.studying().say(firstTurn)
	fake.Configure(func(s *fakediscord.Settings) { s.MaxFile = 10 })
	s.teacher().do("admin export week1").says("could not be sent", "larger than Discord takes")
}

func TestStarsBetweenNumbersAreShownOnDiscord(t *testing.T) {
	s, _ := limitedDiscord(t)
	course := strings.ReplaceAll(ethics, scenario, "The shed is 2*3*4 metres, and *small*.")
	s.teacher().do("admin apply", attach(file("course.yaml", course)))
	card, _ := s.ever().in(general).post("The shed")
	if !strings.Contains(card.Raw, `2\*3\*4 metres, and *small*.`) {
		t.Errorf("sent %q", card.Raw)
	}
}
