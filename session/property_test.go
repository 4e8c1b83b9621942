package session

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// A world does random things to a session, in any order.
type world struct {
	s    *Session
	now  time.Time
	said []string
	last Record
	// What was delivered.
	warnings int
	reply    ReplyKind
}

func minutes(t *rapid.T, choices ...time.Duration) time.Duration {
	return rapid.SampledFrom(choices).Draw(t, "minutes") * time.Minute
}

func (w *world) hear(t *rapid.T) {
	text := fmt.Sprintf("What changed: point %d. Why: it is better.", len(w.said))
	w.s.Hear(text, w.now.Add(-minutes(t, 0, 0, 0, 2, 20)))
	w.said = append(w.said, text)
}

func (w *world) work(t *rapid.T) {
	step := w.s.Next()
	if step.Reply != nil {
		w.s.Delivered(step.Revision, w.now)
		w.reply = step.Reply.Kind
		if w.reply == ReplyWarning {
			w.warnings++
		}
	}
	if step.Call == "" {
		return
	}
	prompt := whole(w.s.Request())
	if strings.Contains(prompt, "THEME") != (step.Call == CallAgent) {
		t.Fatalf("the theme's wall fails for %s", step.Call)
	}
	if strings.Contains(prompt, "CRITERIA") != (step.Call == CallVerdict || step.Call == CallDimensions) {
		t.Fatalf("the criteria's wall fails for %s", step.Call)
	}
	var claims []string
	for _, c := range w.s.Brief.Checkpoints() {
		if step.Call == CallCheckpoints && rapid.Bool().Draw(t, c.ID) {
			claims = append(claims, c.ID, w.said[max(0, len(w.said)-rapid.IntRange(1, 2).Draw(t, "back"))])
		}
	}
	text := map[Call]string{
		CallCheckpoints: findingsJSON(claims...),
		CallAgent:       replyJSON("THEME", rapid.SampledFrom([]string{"Asks.", "Asks.", "The THEME."}).Draw(t, "plain")),
		CallVerdict:     verdictJSON(50),
		CallDimensions:  ratingsJSON(1, 2, 3, 4),
	}[step.Call]
	if err := w.s.Answer(step.Revision, Response{Text: text}); err != nil {
		t.Fatal(err)
	}
}

func (w *world) settle(t *rapid.T) {
	for range 40 {
		if step := w.s.Next(); step.Call == "" && step.Reply == nil {
			return
		}
		w.work(t)
	}
	t.Fatal("the session never rests")
}

func (w *world) upset(t *rapid.T) {
	switch rapid.IntRange(0, 9).Draw(t, "upset") {
	case 1, 2:
		w.s.Leave(w.now)
	case 3, 4:
		w.s.Resume(w.now)
	case 5, 6:
		w.s.Reschedule(minutes(t, 0, 5, 30), w.now.Add(minutes(t, 600, 10, 0, -5)), w.now)
	case 7:
		w.s.DropModel()
	case 8:
		w.s.Abandon(w.now)
	default:
		w.s.Shorten(w.s.Next().Revision)
	}
}

func (w *world) check(t *rapid.T) {
	w.s = restored(t, w.s)
	s := w.s
	step := w.s.Next()
	var kept []string
	for _, l := range s.Transcript {
		if l.Speaker == Student {
			kept = append(kept, l.Text)
		}
	}
	ordered := true
	for _, r := range s.rules() {
		if m, met := s.Milestone(r.id); met && r.after != "" && m.Via == "" {
			ordered = ordered && s.metBy(r.after, m.Turn-1)
		}
	}
	_, more := s.focus(s.Turns)
	for law, holds := range map[string]bool{
		"every word is kept, in order":        slices.Equal(kept, w.said),
		"turns only rise, up to the cap":      w.last.Turns <= s.Turns && s.Turns <= MaxTurns,
		"milestones stay":                     slices.Equal(w.last.Milestones, s.Milestones[:len(w.last.Milestones)]),
		"milestones come in order":            ordered,
		"one thing is asked at a time":        step.Call == "" || step.Reply == nil,
		"a worksheet calls no model":          step.Call == "" || !s.Terms.Worksheet,
		"there is one warning at most":        w.warnings <= 1,
		"completed means all are met":         s.Status != Completed || !more,
		"a turn has words":                    s.Turns == 0 || s.said(s.Turns) != "",
		"grading follows the closing reply":   step.Call != CallVerdict || w.reply == ReplyClosing,
		"a grade is final":                    w.last.Grade == nil || s.Grade != nil && s.Status == w.last.Status && s.Turns == w.last.Turns,
		"an abandoned session stays ungraded": w.last.Status != Abandoned || s.Status == Abandoned && s.Grade == nil,
		"an ending has its time":              (s.Status == InProgress) == s.Ended.IsZero(),
	} {
		if !holds {
			t.Fatalf("broken: %s\n%+v", law, s)
		}
	}
	w.last = restored(t, s).Record
}

func TestAnyOrderOfEvents(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		brief := Brief{Type: rapid.SampledFrom(Types()).Draw(t, "type"), Scenario: "A choice.", Criteria: "CRITERIA"}
		s, err := New(brief, Terms{Theme: "THEME", TimeLimit: minutes(t, 0, 10, 20), Closes: epoch.Add(minutes(t, 6000, 30))}, epoch)
		if err != nil {
			t.Fatal(err)
		}
		w := &world{s: s, now: epoch}
		t.Repeat(map[string]func(*rapid.T){
			"": w.check, "hear": w.hear, "work": w.work, "settle": w.settle, "upset": w.upset,
			"turn": func(t *rapid.T) { w.hear(t); w.settle(t) },
			"time": func(t *rapid.T) { w.now = w.now.Add(minutes(t, 1, 4, 9, 20)) },
			"tick": func(*rapid.T) { w.s.Tick(w.now) },
		})

		// Left alone, any session ends by its closing date, graded if that is due.
		for range 3 {
			w.settle(t)
			w.s.Tick(w.s.Next().Wake)
		}
		w.settle(t)
		w.check(t)
		if w.s.Status == InProgress || w.s.Pending() {
			t.Fatalf("stuck: %+v", w.s)
		}
	})
}
