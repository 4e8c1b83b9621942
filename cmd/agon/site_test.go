package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/agon-chat/agon/cmd/agon/internal/sample"
)

// start runs a command until the test ends, and returns the first links that it prints.
func start(t *testing.T, links int, args ...string) (found []string) {
	t.Helper()
	printed, out, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	running.Go(func() {
		defer out.Close()
		if code := run(t.Context(), args, &terminal{in: os.Stdin, out: out, err: log}); code != exitOK {
			t.Errorf("agon %v: exit code %d", args, code)
		}
	})
	t.Cleanup(func() {
		running.Wait()
		printed.Close()
		log.Close()
		data, _ := os.ReadFile(log.Name())
		if text := string(data); strings.Contains(text, "/login/") || strings.Contains(text, "ERROR") {
			t.Errorf("the log has a link or an error:\n%s", text)
		}
	})
	for lines := bufio.NewScanner(printed); len(found) < links && lines.Scan(); {
		found = append(found, captures(`(http\S+/login/\w+)`, lines.Text())...)
	}
	if len(found) < links {
		t.Fatalf("agon %v printed the links %v", args, found)
	}
	return found
}

// signIn presses a link's button, and returns the page that it leads to.
func signIn(t *testing.T, link string) string {
	t.Helper()
	jar, _ := cookiejar.New(nil)
	response, err := (&http.Client{Jar: jar}).PostForm(link, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestServeNeedsNoChatTokenWithTheSite(t *testing.T) {
	link := start(t, 1, "serve", "--web=127.0.0.1:0", "--data="+filepath.Join(t.TempDir(), "agon.db"))[0]
	if page := signIn(t, link); !strings.Contains(page, "Courses and teachers") {
		t.Errorf("the operator gets:\n%s", page)
	}
}

func TestTheWebDemoHasAClassInMidTerm(t *testing.T) {
	links := start(t, 3, "demo", "--web")
	for i, want := range [][]string{{"Maren Holt"}, {"Theo Brandt"}, {"Ana Lima", "Paused", "Passed", "2 entries", "Coming up"}} {
		page := signIn(t, links[i])
		for _, text := range want {
			if !strings.Contains(page, text) {
				t.Errorf("link %d leads to a page without %q", i, text)
			}
		}
	}
	site, _, _ := strings.Cut(links[0], "/login/")
	for path, text := range map[string]string{sample.CupPath: "Kestrel", "/play": "of 64 worlds"} {
		response, err := http.Get(site + path)
		if err != nil {
			t.Fatal(err)
		}
		page, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if !strings.Contains(string(page), text) {
			t.Errorf("%s has no %q", path, text)
		}
	}
}

func TestSiteSettings(t *testing.T) {
	for typed, want := range map[string]string{
		"https://Agon.example.edu/": "https://agon.example.edu", "http://localhost:8080": "http://localhost:8080",
		"agon.example.edu": "", "https://example.edu/agon": "", "https://": "", "ftp://example.edu": "",
	} {
		if got, err := parseSiteURL(typed); got != want || (err != nil) != (want == "") {
			t.Errorf("parseSiteURL(%q) = %q, %v", typed, got, err)
		}
	}
	if got, err := parseProxies("127.0.0.1, 10.0.0.0/8,::1"); err != nil || fmt.Sprint(got) != "[127.0.0.1/32 10.0.0.0/8 ::1/128]" {
		t.Errorf("parseProxies() = %v, %v", got, err)
	}
	if _, err := parseProxies("proxy.example.edu"); err == nil {
		t.Error("a host's name is taken as a proxy")
	}
}
