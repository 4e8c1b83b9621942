package modelapi_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakemodel"
	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/internal/base/retries"
	"github.com/agon-chat/agon/session"
)

// longDialogue plays 12 turns of 500 characters, in which the 1st and the 6th
// meet a checkpoint. It returns the requests and the tokens.
func longDialogue(tb testing.TB, model session.Model) (requests []session.Request, usage session.Usage) {
	now := time.Date(2027, 1, 11, 9, 0, 0, 0, time.UTC)
	s, _ := session.New(session.Brief{Type: session.Steelman, Scenario: "Exams are the fairest way to grade."}, session.Terms{}, now)
	for s.Grade == nil {
		switch step := s.Next(); {
		case step.Reply != nil:
			s.Delivered(step.Revision, now)
		case step.Call == "":
			text := fmt.Sprint(s.Turns, strings.Repeat(" An exam asks the same of everyone, on one day.", 10))
			if s.Turns != 0 && s.Turns != 5 {
				text += scripted.Stuck
			}
			s.Hear(text, now)
		default:
			requests = append(requests, s.Request())
			resp, err := model.Complete(tb.Context(), s.Request())
			if err == nil {
				err = s.Answer(step.Revision, resp)
			}
			if err != nil {
				tb.Fatal(err)
			}
			usage.Input, usage.Cached = usage.Input+resp.Usage.Input, usage.Cached+resp.Usage.Cached
		}
	}
	return requests, usage
}

// repeatedShare returns the share of the requests' bytes that is in whole
// messages with which an earlier request began in the same way.
func repeatedShare(requests []session.Request) float64 {
	var repeated, all int
	sent := map[string]bool{}
	for _, req := range requests {
		prefix := ""
		for _, m := range append([]session.Message{{Text: req.System}}, req.Messages...) {
			prefix += m.Text + "\x00"
			if sent[prefix] {
				repeated += len(m.Text)
			}
			sent[prefix] = true
			all += len(m.Text)
		}
	}
	return float64(repeated) / float64(all)
}

func BenchmarkRepeatedInput(b *testing.B) {
	for b.Loop() {
		requests, _ := longDialogue(b, new(scripted.Model))
		b.ReportMetric(100*repeatedShare(requests), "%-repeated")
	}
}

func TestMostOfALongDialogueIsReadFromTheCache(t *testing.T) {
	for _, breakpoints := range []bool{false, true} {
		eachProvider(t, func(r rig) {
			r.server.Quirks.Breakpoints = breakpoints
			requests, usage := longDialogue(r, r.model)
			r.Logf("%.3f repeated, %d of %d tokens cached", repeatedShare(requests), usage.Cached, usage.Input)
			if repeatedShare(requests) < 0.75 || usage.Cached*100 < usage.Input*65 {
				r.Error("too little")
			}
		})
	}
}

func (r rig) lastBody() string {
	received := r.server.Received()
	return received[len(received)-1].Body
}

func TestOnlyOpenAIItselfIsToldNotToStore(t *testing.T) {
	for url, told := range map[string]bool{"": true, "https://eu.api.openai.com/v1": true, "http://localhost:8080/v1": false} {
		server := &fakemodel.Server{}
		r := rig{t, fakemodel.OpenAI, server, open(t, fakemodel.OpenAI, settings{url: url, transport: server})}
		r.answer()
		if strings.Contains(r.lastBody(), `"store":false`) != told || strings.Contains(r.lastBody(), `"store"`) != told {
			t.Errorf("%q was sent %s", url, r.lastBody())
		}
	}
}

func TestTheOutputLimitIsSmallUntilAModelNeedsMore(t *testing.T) {
	server := &fakemodel.Server{}
	r := rig{t, fakemodel.OpenAI, server, open(t, fakemodel.OpenAI, settings{url: "http://models.test/v1", transport: server})}
	r.answer()
	if !strings.Contains(r.lastBody(), `"max_completion_tokens":1024`) {
		t.Errorf("sent %s", r.lastBody())
	}
	server.Quirks.Thinking = 3000
	_, err := r.ask()
	wantFailure(t, err, session.FailBadAnswer, "cut off")
	r.answer()
	r.wantRequests(3)
	if !strings.Contains(r.lastBody(), "json_schema") {
		t.Errorf("structured output was given up: %s", r.lastBody())
	}
}

func TestAFilteredAnswerIsABadOneAndCostsNobodyTheSchema(t *testing.T) {
	eachProvider(t, func(r rig) {
		r.server.Fail(scripted.AnyCall, scripted.Filtered)
		_, err := r.ask()
		wantFailure(r.T, err, session.FailBadAnswer, "")
		r.answer()
		if got := r.server.Requests(); len(got) != 2 || got[1].System != question.System {
			r.Errorf("the model read %+v", got)
		}
	})
}

func TestEffortIsSentAndItsRefusalNamed(t *testing.T) {
	eachProvider(t, func(r rig) {
		r.model = open(r.T, r.provider, settings{effort: "low", transport: r.server})
		r.answer()
		field := map[fakemodel.Provider]string{fakemodel.OpenAI: "reasoning_effort", fakemodel.Anthropic: "effort", fakemodel.Ollama: "think"}[r.provider]
		if !strings.Contains(r.lastBody(), `"`+field+`":"low"`) {
			r.Errorf("sent %s", r.lastBody())
		}
		r.server.Quirks.NoEffort = true
		_, err := r.ask()
		wantFailure(r.T, err, session.FailSetup, "AGON_MODEL_EFFORT")
	})
}

func TestAKeyThatIsLinkedToAnIdentityNeedsItsWorkspace(t *testing.T) {
	server := &fakemodel.Server{Quirks: fakemodel.Quirks{Workspace: "wrkspc_7"}}
	_, err := open(t, fakemodel.Anthropic, settings{transport: server}).Complete(t.Context(), question)
	wantFailure(t, err, session.FailSetup, "ANTHROPIC_WORKSPACE_ID")
	rig{t, fakemodel.Anthropic, server, open(t, fakemodel.Anthropic, settings{workspace: " wrkspc_7", transport: server})}.answer()
}

func TestACallerThatRetriesSeesEachRefusal(t *testing.T) {
	eachProvider(t, func(r rig) {
		for fault, throttled := range map[scripted.Fault]bool{scripted.RateLimit: true, scripted.Outage: false} {
			r.server.Fail(scripted.AnyCall, fault)
			_, err := r.model.Complete(retries.Off(r.Context()), question)
			if failure, ok := errors.AsType[*session.ModelError](err); !ok || failure.Throttled != throttled {
				r.Errorf("%s: got %v", fault, err)
			}
		}
	})
}
