package bot_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/internal/app/scripted"
)

func expect(t *testing.T, w *bottest.World, path string, status int, texts ...string) {
	t.Helper()
	answer := httptest.NewRecorder()
	w.Bot.Monitor().ServeHTTP(answer, httptest.NewRequest(http.MethodGet, path, nil))
	if answer.Code != status {
		t.Errorf("%s answered %d, want %d: %s", path, answer.Code, status, answer.Body)
	}
	for _, text := range texts {
		if !strings.Contains(answer.Body.String(), text) {
			t.Errorf("%s lacks %q:\n%s", path, text, answer.Body)
		}
	}
}

func TestHealthFollowsThePlatform(t *testing.T) {
	w := bottest.New(t, bot.Config{})
	expect(t, w, "/healthz", http.StatusOK, "ok")
	w.SetState(chat.Disconnected)
	expect(t, w, "/healthz", http.StatusServiceUnavailable, "test: not connected")
	w.SetState(chat.CatchingUp)
	expect(t, w, "/healthz", http.StatusOK)
}

func TestMetricsCountEventsJobsAndModelCalls(t *testing.T) {
	model := new(scripted.Model)
	w := bottest.New(t, bot.Config{Agent: model})
	w.Teacher().Do("/challenge-admin apply", bottest.File{Name: "course.yaml", Data: simulatedCourse})
	w.Person("ana").Do("/challenge start a1")
	model.SetOutage(true)
	w.Person("ana").Say("Keep the night bus.")
	expect(t, w, "/metrics", http.StatusOK,
		`agon_platform_state{platform="test"} 2`,
		`agon_event_seconds_count{outcome="stored",platform="test"} 3`,
		`agon_job_tries_total{kind="command",outcome="done"} 1`,
		`agon_jobs{pool="model"} 1`,
		`agon_model_queue{pool="model"} 1`,
		`agon_model_call_limit 16`,
		`agon_model_call_seconds_count{call="agent",outcome="answered"} 1`,
		`agon_model_call_seconds_count{call="checkpoints",outcome="unavailable"} 1`,
	)
}
