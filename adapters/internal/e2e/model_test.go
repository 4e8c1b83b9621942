package e2e

import (
	"encoding/json"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/fakemodel"
	"github.com/agon-chat/agon/adapters/openai"
	"github.com/agon-chat/agon/session"
)

func (w *world) client(name string) session.Model {
	model, err := openai.New(openai.Config{Model: name, URL: w.model.URL(fakemodel.OpenAI), Key: fakemodel.Key, Transport: &w.line})
	w.must(err)
	return model
}

// A line is a proxy for the model's server, on which a request can be made to hang.
type line struct {
	hangNext atomic.Bool
	hanging  fakechat.Gate
}

func (l *line) RoundTrip(r *http.Request) (*http.Response, error) {
	if !l.hangNext.Swap(false) {
		return http.DefaultTransport.RoundTrip(r)
	}
	defer r.Body.Close()
	l.hanging.Set(true)
	<-r.Context().Done()
	return nil, r.Context().Err()
}

// lastRead returns the student's words in the model's latest request.
func (w *world) lastRead() string {
	requests := w.model.Requests()
	var said []string
	for _, m := range requests[len(requests)-1].Messages {
		for text := range strings.Lines(m.Text) {
			var line session.Line
			if json.Unmarshal([]byte(text), &line) == nil && line.Speaker == session.Student {
				said = append(said, line.Text)
			}
		}
	}
	return strings.Join(said, "\n")
}

// agentSays sets the agent's next reply.
func (w *world) agentSays(reply string) {
	answer, err := json.Marshal(fields{"reply": reply, "plain": "Asks a further question."})
	w.must(err)
	w.model.Say(session.CallAgent, string(answer))
}
