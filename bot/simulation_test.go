package bot_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/internal/app/scripted"
)

var seeds = flag.Int("seeds", 4, "how many simulations to run")

const simulatedCourse = `
title: Simulated
timezone: Europe/Berlin
templates:
  - {id: bus, title: Bus, type: socratic, scenario: Which route stays?, criteria: SECRET-CRITERIA, time_limit: 20m}
  - {id: vote, title: Vote, type: revision, scenario: Must people vote?, rounds: 1}
assignments:
  - {id: a1, template: bus, closes: 2027-01-12 18:00, remind: 2h, attempts: 4}
  - {id: a2, template: vote, closes: 2027-01-13 18:00, release: review, attempts: 4}
contests:
  - {id: cup, challenges: 1-2, cases: 4, entries: 3, closes: 2027-01-13 18:00, freeze: 6h, post: live}
  - {id: own, challenges: 1001, worlds: personal, entries: 3, closes: 2027-01-12 18:00, post: day 12:00}
`

// In these lines, a word such as ID stands for one of its fillers.
var (
	studentLines = []string{
		"start TASK", "start TASK", "start TASK", "resume", "leave", "abandon", "status", "report TASK", "list", "show ID",
		"appeal TASK Please look again.", "submit PUZZLE PROGRAM", "submit PUZZLE PROGRAM", "submit PUZZLE", "board PUZZLE", "board cup",
		"entries cup", "alias NAME", "mydata", "join WHO@example.edu",
	}
	staffLines = []string{
		"extend ID @WHO closes=+1d", "extend TASK @WHO attempts=+1 time=1.5x", "set ID closes=+3h", "set TASK release=now", "close ID", "withdraw ID",
		"override TASK @WHO 70 Fair.", "regrade TASK", "release TASK", "review", "report TASK @WHO", "preview bus", "progress ID", "export ID",
		"export ID json", "export grades", "post cup", "disqualify cup @WHO Copied.", "reinstate cup @WHO", "erase @WHO",
		"roster claims", "course usage", "course set timezone=Asia/Tokyo", "template show bus",
	}
	fillers = map[string][]string{
		"TASK":   {"a1", "a2"},
		"ID":     {"a1", "a2", "cup", "own"},
		"PUZZLE": {"cup/1", "cup/2", "cup", "own/1001", "practice/1", "1"},
		"WHO":    {"ana", "ben", "cy"},
		"NAME":   {"Nyx", "Ares", "none"},
		"PROGRAM": {
			"else: wait", "else: move forward", "else: turn left", "else: mvoe",
			"if at_receiver and carrying: drop; if at_source and not carrying: pickup; if not blocked left: move left; if not blocked forward: move forward; if not blocked right: move right; else: move back",
		},
	}
	modelFaults = []scripted.Fault{
		scripted.RateLimit, scripted.ServerError, scripted.Quota, scripted.Refusal, scripted.OutOfTokens,
		scripted.CutOff, scripted.Fenced, scripted.Score140, scripted.InventedQuote,
	}
)

type simulation struct {
	*bottest.World
	rng     *rand.Rand
	model   *scripted.Model
	offered []bottest.Post // the latest posts that had buttons
	last    chat.Event
	steps   []string
}

// TestSimulation plays seeded runs of commands, faults and clock jumps. The
// World checks the store's invariants after each step.
func TestSimulation(t *testing.T) {
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			s := &simulation{rng: rand.New(rand.NewPCG(seed, 0)), model: new(scripted.Model)}
			s.World = bottest.New(t, bot.Config{Agent: s.model})
			t.Cleanup(func() {
				if t.Failed() {
					t.Log("the last steps:\n" + strings.Join(s.steps[max(0, len(s.steps)-40):], "\n"))
				}
			})
			s.Teacher().Do("/challenge-admin apply", bottest.File{Name: "course.yaml", Data: simulatedCourse}).Says("cup")
			s.Teacher().Do("/challenge-admin roster upload", bottest.File{Name: "r.csv", Data: "name,email\nAna A,ana@example.edu\nBen B,ben@example.edu\n"}).Says("2")
			for range 300 {
				s.inspect(s.step())
			}
			s.finish(t)
		})
	}
}

func pick[T any](rng *rand.Rand, from []T) T { return from[rng.IntN(len(from))] }

func (s *simulation) fill(line string) string {
	for _, word := range []string{"TASK", "ID", "PUZZLE", "WHO", "NAME", "PROGRAM"} {
		line = strings.ReplaceAll(line, word, pick(s.rng, fillers[word]))
	}
	return line
}

func (s *simulation) act(p bottest.Person, action chat.Action) bottest.Heard {
	// A platform's stamp may be a little older than the event's arrival.
	s.last = p.At(s.Now().Add(-time.Duration(s.rng.IntN(5)) * time.Second)).Event(action)
	s.steps = append(s.steps, fmt.Sprintf("%s %s: %+v", s.Now().Format(time.DateTime), p.User.ID, action))
	return p.Deliver(s.last)
}

func (s *simulation) step() bottest.Heard {
	student := s.Person(s.fill("WHO"))
	switch n := s.rng.IntN(100); {
	case n < 28:
		return s.act(student, chat.Command{Text: s.fill(pick(s.rng, studentLines))})
	case n < 56:
		return s.act(student.In(""), chat.Text{Text: pick(s.rng, []string{"What changed: the fine. Why: it hurts the poor.", "I dunno, really."})})
	case n < 66:
		return s.act(s.Teacher(), chat.Command{Admin: true, Text: s.fill(pick(s.rng, staffLines))})
	case n < 78 && len(s.offered) > 0:
		post := pick(s.rng, s.offered)
		button := pick(s.rng, post.Buttons)
		if post.To == "teacher" {
			student = s.Teacher()
		} else if post.To != "" {
			student = s.Person(post.To)
		}
		s.steps = append(s.steps, "["+button.Label+"]")
		// Whatever has changed since a button was offered, its line must still be a command.
		return s.act(student, chat.Press{Button: button.ID}).Lacks("There is no command", "There is no key", "more than this command takes")
	case n < 80 && s.last.ID != "":
		s.steps = append(s.steps, "the last event again")
		s.inspect(s.Settle())
		student.Deliver(s.last).Silent()
		return s.Settle()
	case n < 90:
		d := pick(s.rng, []time.Duration{5 * time.Second, time.Minute, 9 * time.Minute, time.Hour, 6 * time.Hour})
		s.steps = append(s.steps, fmt.Sprint("jump ", d))
		s.Jump(d)
		return s.Settle()
	}
	return s.fault()
}

func (s *simulation) fault() bottest.Heard {
	n := s.rng.IntN(10)
	s.steps = append(s.steps, fmt.Sprint("fault ", n))
	switch n {
	case 0:
		return s.Restart()
	case 1:
		return s.SetState(pick(s.rng, []chat.State{chat.Disconnected, chat.CatchingUp}))
	case 2:
		s.model.SetOutage(true)
	case 3:
		s.model.Fail(scripted.AnyCall, pick(s.rng, modelFaults), pick(s.rng, modelFaults))
	case 4:
		failure := pick(s.rng, []error{errors.New("502"), &chat.Error{Cause: chat.Gone, Text: "Gone."}, &chat.Error{Cause: chat.Forbidden, Text: "Closed."}})
		s.FailSends(func(d chat.Delivery) error {
			if d.To.Token == "" {
				return failure
			}
			return nil
		})
	default:
		return s.mend()
	}
	return s.Settle()
}

func (s *simulation) mend() bottest.Heard {
	s.model.SetOutage(false)
	s.FailSends(nil)
	return s.SetState(chat.Ready)
}

func (s *simulation) inspect(heard bottest.Heard) {
	heard.Says() // no format is at odds with its values
	for _, name := range fillers["WHO"] {
		heard.To(name).Lacks("SECRET-CRITERIA")
	}
	heard.In("general").Lacks("SECRET-CRITERIA")
	for _, post := range heard.Posts {
		if len(post.Buttons) > 0 {
			s.offered = append(s.offered[max(0, len(s.offered)-8):], post)
		}
	}
}

// finish mends all faults and lets every date pass. Nothing may then be left undone.
func (s *simulation) finish(t *testing.T) {
	s.mend()
	s.Wait(30 * 24 * time.Hour)
	for _, task := range fillers["TASK"] {
		for _, row := range rowsOf(t, s.Teacher().Do("/challenge-admin export "+task).File(".csv")) {
			if row["attempt"] == "0" { // a score that staff gave with no session
				continue
			}
			score, err := strconv.Atoi(row["score"])
			due := row["turns"] != "0" && !strings.EqualFold(row["status"], "abandoned")
			if row["ended_at"] == "" || due && (err != nil || score < scripted.StuckScore || score > scripted.FullScore) {
				t.Errorf("%s has a session that is open, or is not graded as it was played: %v", task, row)
			}
		}
	}
	if next, err := s.Bot.Settle(t.Context()); err != nil || !next.IsZero() {
		t.Errorf("a job is still due, at %v (%v)", next, err)
	}
}
