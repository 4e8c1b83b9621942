package calibrate

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/session"
)

func said(text string, scores ...int) transcripts.Session {
	s := transcripts.Session{
		Name:  "Secret Name",
		Brief: session.Brief{Type: session.Socratic, Scenario: "The ward or the unit?", Criteria: "Reward candour."},
		Transcript: []session.Line{
			{Speaker: session.Agent, Text: "Secret theme: which?", Plain: "Asks which."},
			{Speaker: session.Student, Turn: 1, Text: text},
		},
	}
	for _, score := range scores {
		s.Overrides = append(s.Overrides, transcripts.Override{Score: score, Reason: "Secret reason"})
	}
	return s
}

var class = []transcripts.Session{said("The unit.", 10, 90), said("dunno", 30), said("Nobody scored this."), said("", 50)}

func run(ctx context.Context, t *testing.T, judge session.Model, calls int) Result {
	t.Helper()
	var steps []int
	r, err := Run(ctx, judge, transcripts.File{Sessions: class}, Options{Repeats: 2, Calls: calls, Progress: func(done, total int) { steps = append(steps, total-done) }})
	if err != nil || !slices.Equal(steps, []int{4, 3, 2, 1, 0}) {
		t.Fatalf("error %v, with gradings left %v", err, steps)
	}
	return r
}

func TestOnlyScoredSessionsAreGradedAndBlind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var judge scripted.Model
		judge.SetDelay(time.Second)
		r := run(t.Context(), t, &judge, 3)
		if f := r.Figures(); f.Judged != 4 || f.MeanError != 10 || f.Bias != -10 || r.Unscored != 2 || judge.Peak() != 3 {
			t.Errorf("got %+v, with %d left out and %d calls at once", f, r.Unscored, judge.Peak())
		}
		var input int64
		for _, req := range judge.Requests() {
			prompt := scripted.Prompt(req)
			input += scripted.Tokens(prompt)
			if strings.Contains(prompt, "Secret") || !strings.Contains(prompt, "Reward candour.") {
				t.Errorf("the judge read:\n%s", prompt)
			}
		}
		if r.Usage.Input != input {
			t.Errorf("usage = %+v, want %d in", r.Usage, input)
		}
	})
}

func TestAFailureIsNotAZero(t *testing.T) {
	for name, c := range map[string]struct {
		faults []scripted.Fault
		judged int
	}{
		"bad answers":            {[]scripted.Fault{scripted.Score140, scripted.Refusal, scripted.CutOff}, 3},
		"an error":               {[]scripted.Fault{scripted.ServerError}, 3},
		"too long":               {[]scripted.Fault{scripted.Overflow}, 3},
		"a passing rate limit":   {[]scripted.Fault{scripted.RateLimit, scripted.RateLimit}, 4},
		"a lasting rate limit":   {slices.Repeat([]scripted.Fault{scripted.RateLimit}, patientTries), 3},
		"no credit for the rest": {[]scripted.Fault{scripted.Fenced, scripted.Quota}, 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			var judge scripted.Model
			judge.Fail(session.CallVerdict, c.faults...)
			r := run(t.Context(), t, &judge, 1)
			if f := r.Figures(); f.Judged != c.judged || f.NotJudged != 4-c.judged || f.MeanError != 10 || len(r.Failures) != min(1, f.NotJudged) {
				t.Errorf("%s: got %+v, %v", name, f, r.Failures)
			}
		})
	}
}

func TestAnInterruptKeepsWhatWasPaidFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var judge scripted.Model
		judge.SetDelay(time.Second)
		ctx, cancel := context.WithTimeout(t.Context(), 4500*time.Millisecond)
		defer cancel()
		if f := run(ctx, t, &judge, 1).Figures(); f.Judged != 2 || f.Repeated != 0 {
			t.Errorf("got %+v, want each transcript judged once", f)
		}
	})
}
