package contest_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/coretest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/session"
)

// ask sends a prompt to the first challenge, and returns its draft once all jobs that are due have run.
func ask(w *coretest.World, user chat.UserID, prompt string) (contest.Draft, error) {
	d, err := as(w, user, func(by course.Participant) (contest.Draft, error) {
		return w.Writer.Ask(by, contest.AskInput{Target: first, Prompt: prompt})
	})
	if err != nil {
		return d, err
	}
	return as(w, user, func(by course.Participant) (contest.Draft, error) { return contest.DraftOf(by, "cup", d.ID) })
}

func tokensLeft(w *coretest.World, user chat.UserID) int {
	card, err := as(w, user, func(by course.Participant) (contest.ChallengeCard, error) { return contest.ShowChallenge(by, first) })
	w.Must(err)
	return card.TokensLeft
}

func TestPromptsAreOffWithoutAnAllowance(t *testing.T) {
	w := newCup(t, "budget: 90000")
	if _, err := ask(w, "ana", "Go."); !errors.Is(err, contest.ErrNoPrompts) || len(w.Model.Requests()) > 0 {
		t.Errorf("Ask() = %v", err)
	}
}

func TestAProgramIsRepairedAtMostThreeTimes(t *testing.T) {
	w := newCup(t, "allowance: 100000")
	for _, bad := range []string{`{"program":"if carying: drop"}`, "Sure!", `{"program":"else: route 30 1"}`} {
		w.Model.Say(session.CallProgram, bad)
	}
	d, err := ask(w, "ana", "Follow the wall.")
	requests := w.Model.Requests()
	if err != nil || d.Program == nil || len(requests) != 4 || tokensLeft(w, "ana") != 100000-d.Tokens {
		t.Fatalf("after %d calls: %+v, %v", len(requests), d, err)
	}
	if last := scripted.Prompt(requests[3]); !strings.Contains(last, "Line 1, column 4") || !strings.Contains(last, "no valves") {
		t.Errorf("the model was not told its mistakes:\n%s", last)
	}

	w.Model.Fail(session.CallProgram, slices.Repeat([]scripted.Fault{scripted.CutOff}, 9)...)
	d, err = ask(w, "ben", "Follow the wall.")
	if err != nil || d.Program != nil || d.Reason == "" || len(w.Model.Requests()) != 8 || tokensLeft(w, "ben") != 100000-d.Tokens {
		t.Errorf("after %d calls: %+v, %v", len(w.Model.Requests()), d, err)
	}
}

func TestAnOutageCostsNoTokens(t *testing.T) {
	w := newCup(t, "allowance: 20000")
	w.Model.SetOutage(true)
	if d, err := ask(w, "ana", "Go."); err != nil || d.Program != nil || d.Reason != "" {
		t.Fatalf("during the outage: %+v, %v", d, err)
	}
	w.Wait(time.Minute)
	if left := tokensLeft(w, "ana"); left != 20000 {
		t.Errorf("%d tokens are left", left)
	}
	w.Model.SetOutage(false)
	w.Wait(10 * time.Minute)
	if n := coretest.Notices[contest.DraftNotice](w); len(n) != 1 || n[0].Program == nil || n[0].TokensLeft != 20000-n[0].Tokens {
		t.Errorf("afterwards: %+v", n)
	}
}

func TestNoCallCouldCostMoreThanIsLeft(t *testing.T) {
	const allowance, budget = 9000, 12000
	w := newCup(t, fmt.Sprintf("allowance: %d, budget: %d", allowance, budget))
	all := 0
	for _, user := range []chat.UserID{"ana", "ben"} {
		for own := 0; ; {
			d, err := ask(w, user, strings.Repeat("迷", 100))
			if errors.Is(err, contest.ErrTokens) && own > 0 {
				break
			}
			w.Must(err)
			req := w.Model.Requests()[len(w.Model.Requests())-1]
			most := int(scripted.Tokens(scripted.Prompt(req))) + req.MaxOutput
			if req.MaxOutput == 0 || own+most > allowance || all+most > budget {
				t.Fatalf("%s, having spent %d of %d in all, made a call of up to %d", user, own, all, most)
			}
			own += d.Tokens
			all += d.Tokens
		}
	}
	if ana, ben := tokensLeft(w, "ana"), tokensLeft(w, "ben"); ben <= ana || ana+ben != 2*allowance-all {
		t.Errorf("ana has %d left and ben %d, after %d in all", ana, ben, all)
	}
}

func TestEntryByPromptTakesOnlyOnesOwnUnchangedProgram(t *testing.T) {
	w := newCup(t, `allowance: 50000, entry_by: prompt, prompt_limit: 20, programs: public, closes: "2027-01-11 12:00"`)
	if _, err := ask(w, "ana", strings.Repeat("é", 21)); !errors.Is(err, refusal.CodeInvalid) {
		t.Errorf("a long prompt: %v", err)
	}
	prompt := strings.Repeat("é", 20)
	d, err := ask(w, "ana", prompt)
	w.Must(err)
	text := notation.FormatPrograms(d.Program)
	for user, program := range map[chat.UserID]string{"ana": text + "else: wait", "ben": text} {
		if _, err := send(w, user, "", program); !errors.Is(err, contest.ErrNotWritten) {
			t.Errorf("from %s: %v", user, err)
		}
	}
	if r, err := send(w, "ana", "", text); err != nil || *r.Entries[0].Left != 15 {
		t.Fatalf("her own: %+v, %v", r, err)
	}
	w.Wait(4 * time.Hour)
	out, err := as(w, "ben", func(by course.Participant) (contest.Published, error) { return contest.Programs(by, "cup") })
	if err != nil || out.Programs[0].Prompt != prompt || out.Programs[0].Tokens != d.Tokens || d.Tokens == 0 {
		t.Errorf("published: %+v, %v", out.Programs, err)
	}
	if _, err := ask(w, "ben", "Go."); !errors.Is(err, contest.ErrClosed) {
		t.Errorf("a prompt after the close: %v", err)
	}
}

// docs/contests.md gives these figures.
func TestTheRoomThatAPromptNeeds(t *testing.T) {
	for id, most := range map[challenge.ID]int{1001: 3500, 2004: 4500} {
		if got := (contest.Rules{Challenges: []challenge.ID{id}}).LeastAllowance(); got > most || got < most-1000 {
			t.Errorf("challenge %d needs %d tokens", id, got)
		}
	}
}
