package modelapi_test

import (
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/anthropic"
	"github.com/agon-chat/agon/adapters/internal/fakemodel"
	"github.com/agon-chat/agon/adapters/internal/modelapi"
	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/session"
)

func hurried(t *testing.T) context.Context {
	return pace.With(t.Context(), pace.Override{Backoff: time.Nanosecond})
}

func TestAddressesAsPeoplePasteThem(t *testing.T) {
	server := fakemodel.Start(t)
	for p, endings := range map[fakemodel.Provider][]string{
		fakemodel.OpenAI:    {"", "/", "/chat/completions", "?api-version=preview", " "},
		fakemodel.Anthropic: {"", "/v1", "/v1/messages/"},
		fakemodel.Ollama:    {"", "/v1/", "/api", "/api/chat"},
	} {
		for _, ending := range endings {
			model := open(t, p, settings{url: server.URL(p) + ending, key: fakemodel.Key + "\n"})
			if _, err := model.Complete(t.Context(), question); err != nil {
				t.Errorf("%s with %q: %v", p, ending, err)
			}
		}
	}
}

func TestUnusableAddressesAndKeys(t *testing.T) {
	for _, address := range []string{"localhost:11434", "127.0.0.1:8080", "ftp://models.test", "http://", "http://me:sk-secret@bad host"} {
		if _, err := modelapi.Address(address, "/api/chat"); err == nil || strings.Contains(err.Error(), "sk-") {
			t.Errorf("%q: got %v", address, err)
		}
	}
	if _, err := anthropic.New(anthropic.Config{Key: "“sk-secret”"}); err == nil || strings.Contains(err.Error(), "sk-") {
		t.Errorf("a key in curly quotes: got %v", err)
	}
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	elsewhere := fakemodel.Start(t)
	moved := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, elsewhere.URL(fakemodel.Anthropic)+r.URL.Path, http.StatusTemporaryRedirect)
	}))
	defer moved.Close()
	for _, p := range providers {
		_, err := open(t, p, settings{url: moved.URL + "/v1"}).Complete(t.Context(), question)
		wantFailure(t, err, session.FailSetup, "redirects")
	}
	if got := elsewhere.Received(); len(got) > 0 {
		t.Errorf("the other server received %v", got)
	}
}

func TestBrokenConnections(t *testing.T) {
	drop := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	dropping := httptest.NewServer(drop)
	selfSigned := httptest.NewUnstartedServer(drop)
	stopped := httptest.NewServer(drop)
	defer dropping.Close()
	selfSigned.Config.ErrorLog = log.New(io.Discard, "", 0)
	selfSigned.StartTLS()
	defer selfSigned.Close()
	stopped.Close()

	for _, c := range []struct {
		url     string
		kind    session.Failure
		mention string
	}{
		{strings.Replace(stopped.URL, "//", "//me:sk-password@", 1), session.FailUnavailable, "nothing takes connections"},
		{dropping.URL, session.FailUnavailable, "connection was lost"},
		{selfSigned.URL, session.FailSetup, "certificate"},
		{strings.Replace(dropping.URL, "http:", "https:", 1), session.FailSetup, "http://"},
	} {
		for _, p := range providers {
			_, err := open(t, p, settings{url: c.url}).Complete(hurried(t), question)
			wantFailure(t, err, c.kind, c.mention)
		}
	}
}
