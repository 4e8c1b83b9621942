package session

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

var epoch = time.Date(2027, 1, 11, 9, 0, 0, 0, time.UTC)

// restored returns s as it would be after a restart.
func restored(t interface{ Fatal(...any) }, s *Session) *Session {
	data, err := json.Marshal(s)
	if err != nil {
		t.Fatal(err)
	}
	var again Session
	if err := json.Unmarshal(data, &again); err != nil {
		t.Fatal(err)
	}
	return &again
}

func whole(req Request) string {
	parts := []string{req.System}
	for _, m := range req.Messages {
		parts = append(parts, m.Text)
	}
	return strings.Join(append(parts, string(req.Schema)), "\n")
}

func jsonString(text string) []byte {
	data, _ := json.Marshal(text)
	return data
}

func replyJSON(reply, plain string) string {
	return fmt.Sprintf(`{"reply":%s,"plain":%s}`, jsonString(reply), jsonString(plain))
}

// findingsJSON takes ids and quotes in turn.
func findingsJSON(pairs ...string) string {
	var list []string
	for i := 0; i < len(pairs); i += 2 {
		list = append(list, fmt.Sprintf(`{"id":%q,"reason":"It does.","quote":%s,"met":true}`, pairs[i], jsonString(pairs[i+1])))
	}
	return `{"checkpoints":[` + strings.Join(list, ",") + `]}`
}

func verdictJSON(score int) string {
	return fmt.Sprintf(`{"feedback":"Sound.","passed":true,"score":%d}`, score)
}

func ratingsJSON(scores ...int) string {
	var list []string
	for i, score := range scores {
		list = append(list, fmt.Sprintf(`%q:{"rationale":"Fair.","score":%d}`, Dimensions()[i], score))
	}
	return "{" + strings.Join(list, ",") + "}"
}

// listener is a model that notes each request, and is down.
type listener struct{ heard []Request }

func (l *listener) Complete(_ context.Context, req Request) (Response, error) {
	l.heard = append(l.heard, req)
	return Response{}, &ModelError{Failure: FailUnavailable, Reason: "down"}
}
