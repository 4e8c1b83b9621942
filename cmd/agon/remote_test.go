package main

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/internal/base/npmtest"
	"github.com/agon-chat/agon/store"
)

// serveCourse runs a bot with one course on the site, and returns its address and its teacher's token.
func serveCourse(t *testing.T) (address, token string) {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "agon.db"))
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewUnstartedServer(nil)
	address = "http://" + server.Listener.Addr().String()
	b := bot.New(bot.Config{Store: db, URL: address, Log: slog.New(slog.DiscardHandler)})
	server.Config.Handler = b.Handler()
	server.Start()
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { _ = b.Run(ctx) }) // with the site on, it runs until ctx ends
	t.Cleanup(func() {
		server.Close()
		stop()
		running.Wait()
		db.Close()
	})

	link, err := b.OperatorLink(ctx, true)
	if err != nil {
		t.Fatal(err)
	}
	jar, _ := cookiejar.New(nil) // it never fails
	post := func(to string, form url.Values) string {
		response, err := (&http.Client{Jar: jar}).PostForm(to, form)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		page, _ := io.ReadAll(response.Body) // a page that is cut short has no token
		return string(page)
	}
	post(link, nil)
	post(address+"/operator", url.Values{"title": {"Games"}, "timezone": {"UTC"}, "name": {"Tess"}, "email": {"tess@example.edu"}})
	return address, regexp.MustCompile(`agon_\w+`).FindString(post(address+"/account/token", url.Values{"course": {"1"}}))
}

func runRemote(t *testing.T, script string, settings ...string) {
	address, token := serveCourse(t)
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/remote/" + script + ".txtar"},
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Vars = append(env.Vars, "SITE="+address, "HOME="+home, "XDG_CONFIG_HOME="+home, "AppData="+home, "TOKEN="+token)
			env.Vars = append(env.Vars, settings...)
			return os.WriteFile(filepath.Join(env.WorkDir, "token"), []byte(token+"\n"), 0o600)
		},
	})
}

func TestAPipedTokenMayBeSavedOnWindows(t *testing.T) {
	for _, saved := range []string{"agon_A", "\ufeffagon_A\r\n", "\xff\xfea\x00g\x00o\x00n\x00_\x00A\x00\r\x00\n\x00"} {
		path := filepath.Join(t.TempDir(), "token")
		if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		in, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		typed, err := askForToken(t.Context(), &terminal{in: in}, "")
		in.Close()
		if token, _ := parseToken(typed); err != nil || token != "agon_A" {
			t.Errorf("%q is read as %q: %v", saved, typed, err)
		}
	}
}

func TestRemoteCommands(t *testing.T) { runRemote(t, "commands") }

func TestMCPWithNpmsClient(t *testing.T) {
	runRemote(t, "mcp", "TOOLS="+npmtest.Dir(t, "@modelcontextprotocol/sdk"))
}

func FuzzATargetIsOnePartOfAPath(f *testing.F) {
	for _, typed := range []string{"cup/1001", " Cup ", "7", "challenge-0007", "/", "cup/", "a/b/c", ".."} {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		got, err := parseTarget(typed)
		if err == nil && (got == target{} || strings.ContainsAny(got.contest, "/.")) {
			t.Errorf("%q was read as %#v", typed, got)
		}
	})
}
