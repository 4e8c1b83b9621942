package api_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/bot/internal/face/web/webtest"
	"github.com/agon-chat/agon/internal/app/apiv1"
	"github.com/agon-chat/agon/internal/base/npmtest"
	"github.com/agon-chat/agon/internal/base/pinned"
)

const (
	root    = apiv1.Root
	entries = root + "/contests/cup/challenges/1/entries"
)

var tokenPattern = regexp.MustCompile(`agon_[A-Z2-7]{26}`)

func tokenIn(t *testing.T, text string) string {
	t.Helper()
	token := tokenPattern.FindString(text)
	if token == "" {
		t.Fatalf("there is no token in:\n%s", text)
	}
	return token
}

func bearing(s *webtest.Site, token string) *webtest.Client {
	c := s.Stranger()
	c.Header.Set("Authorization", "Bearer "+token)
	return c
}

// fromChat returns a client with a token from chat, and fromSite one with a token for course 1 from the account page.
func fromChat(t *testing.T, s *webtest.Site, p bottest.Person) *webtest.Client {
	t.Helper()
	return bearing(s, tokenIn(t, p.Do("/challenge account token").String()))
}

func fromSite(t *testing.T, s *webtest.Site, browser *webtest.Client) *webtest.Client {
	t.Helper()
	return bearing(s, tokenIn(t, browser.Post("/account/token", "course", "1").Is(http.StatusOK).Body))
}

func program(n int) string { return fmt.Sprintf("else: write m0 = %d", n) }

func send(c *webtest.Client, key, text string) webtest.Page {
	body, _ := json.Marshal(apiv1.Submission{Program: text})
	c.Header.Set("Idempotency-Key", key)
	return c.Do(http.MethodPost, entries, "application/json", strings.NewReader(string(body)))
}

func decode[T any](t *testing.T, p webtest.Page) (body T) {
	t.Helper()
	if err := json.Unmarshal([]byte(p.Body), &body); err != nil {
		t.Fatalf("%s: %v:\n%s", p.Path, err, p.Body)
	}
	return body
}

// refused checks that an answer is a problem with that status, whose detail has the text.
func refused(t *testing.T, p webtest.Page, status int, text string) {
	t.Helper()
	problem := decode[apiv1.Problem](t, p.Is(status))
	if p.Header.Get("Content-Type") != "application/problem+json" || problem.Status != status || !strings.Contains(problem.Error(), text) {
		t.Errorf("%s: want a problem with %q, got %s: %s", p.Path, text, p.Header.Get("Content-Type"), p.Body)
	}
}

type openAPI struct {
	Paths map[string]map[string]struct {
		Parameters []struct{ Name string }
	}
	Components struct {
		Schemas map[string]struct{ Properties map[string]any }
	}
}

func TestEveryRouteAsEveryone(t *testing.T) {
	s := webtest.NewClass(t)
	clients := map[string]*webtest.Client{
		"stranger": s.Stranger(), "wrong": bearing(s, "agon_WRONG"), "cookie": s.SignIn(s.Teacher()),
		"outsider": fromChat(t, s, s.Outsider()), "cai": fromSite(t, s, s.Open(s.Invited("Cai"))),
		"ana": fromChat(t, s, s.Person("ana")), "tia": fromChat(t, s, s.Person("tia")), "teacher": fromChat(t, s, s.Teacher()),
	}
	anasEntry := send(clients["ana"], "", program(1)).Is(http.StatusAccepted).Header.Get("Location")
	// The statuses are for the teacher of another course, cai (by a roster link), ana, the assistant and the teacher.
	routes := map[string]struct {
		path, body string
		statuses   [5]int
	}{
		"get /contests":                                     {"/contests", "", [5]int{200, 200, 200, 200, 200}},
		"get /contests/{id}":                                {"/contests/cup", "", [5]int{404, 200, 200, 200, 200}},
		"get /contests/{id}/board":                          {"/contests/cup/board", "", [5]int{404, 200, 200, 200, 200}},
		"post /contests/{id}/challenges/{n}/entries":        {entries, `{"program": "else: drop"}`, [5]int{404, 202, 202, 202, 202}},
		"get /contests/{id}/challenges/{n}/entries/{entry}": {anasEntry, "", [5]int{404, 404, 200, 404, 404}},
		"put /course":                                       {"/course", "contests: [{id: more, challenges: 3}]", [5]int{200, 403, 403, 403, 200}},
		"get /exports/{id}":                                 {"/exports/week1", "", [5]int{404, 403, 403, 403, 200}},
	}
	for path, methods := range decode[openAPI](t, s.Stranger().Get(root+"/openapi.json")).Paths {
		for method := range methods {
			route, listed := routes[method+" "+strings.TrimPrefix(path, root)]
			if !listed {
				t.Fatalf("%s %s has no row", method, path)
			}
			for who, c := range clients {
				want := http.StatusUnauthorized
				if i := slices.Index([]string{"outsider", "cai", "ana", "tia", "teacher"}, who); i >= 0 {
					want = route.statuses[i]
				}
				p := c.Do(strings.ToUpper(method), root+strings.TrimPrefix(route.path, root), "application/json", strings.NewReader(route.body))
				if p.Status != want {
					t.Fatalf("%s %s as %s: got %d, want %d: %s", method, path, who, p.Status, want, p.Body)
				}
				if want >= http.StatusBadRequest {
					refused(t, p, want, "")
				}
				if who == "outsider" {
					p.Lacks("crossing cup", "Reasoning Well", "Ana")
				}
			}
		}
	}
	refused(t, clients["ana"].Get(root+"/nothing"), http.StatusNotFound, "openapi.json")
}

func TestRoutesAndFieldsAreKept(t *testing.T) {
	file := decode[openAPI](t, webtest.NewClass(t).Stranger().Get(root+"/openapi.json"))
	var names []string
	for path, methods := range file.Paths {
		for method, op := range methods {
			names = append(names, "route "+method+" "+path)
			for _, p := range op.Parameters {
				names = append(names, "route "+method+" "+path+": "+p.Name)
			}
		}
	}
	for name, schema := range file.Components.Schemas {
		for field := range schema.Properties {
			names = append(names, "field "+name+"."+field)
		}
	}
	pinned.Check(t, "testdata/names.txt", names)
}

func TestRedoclyAcceptsTheOpenAPIFile(t *testing.T) {
	tools := npmtest.Dir(t, "@redocly/cli")
	file := filepath.Join(t.TempDir(), "openapi.json")
	s := webtest.NewClass(t)
	body := strings.ReplaceAll(s.Stranger().Get(root+"/openapi.json").Is(http.StatusOK).Body, s.URL, "https://agon.example.edu")
	if err := os.WriteFile(file, []byte(body), 0o600); err != nil {
		t.Fatal(err)
	}
	lint := exec.CommandContext(t.Context(), filepath.Join(tools, "node_modules/.bin/redocly"), "lint", "--config", filepath.Join(tools, "redocly.yaml"), file)
	lint.Env = append(os.Environ(), "REDOCLY_TELEMETRY=off", "REDOCLY_SUPPRESS_UPDATE_NOTICE=true")
	if out, err := lint.CombinedOutput(); err != nil {
		t.Errorf("%v:\n%s", err, out)
	}
}

func TestAKeyCostsOneEntry(t *testing.T) {
	s := webtest.NewClass(t)
	ben := fromChat(t, s, s.Person("ben"))
	first := send(ben, "k", program(1)).Is(http.StatusAccepted)
	if e := decode[apiv1.Entry](t, first); e.Status != apiv1.Pending || *e.EntriesLeft != 15 {
		t.Errorf("at first it is %s", first.Body)
	}
	s.Restart()
	again := send(ben, "k", program(1)).Is(http.StatusAccepted)
	location := first.Header.Get("Location")
	e := decode[apiv1.Entry](t, ben.Get(location))
	if again.Header.Get("Location") != location || e.Status != apiv1.Scored || e.CasesTotal != 4 || e.TotalWork == 0 || *e.EntriesLeft != 15 {
		t.Errorf("sent again, it is at %s and %+v", again.Header.Get("Location"), e)
	}
	refused(t, send(ben, "k", program(2)), http.StatusConflict, "Use a new key")
	refused(t, ben.Get(strings.Replace(location, "challenges/1", "challenges/2", 1)), http.StatusNotFound, "cup/2")

	repeat := send(ben, "other", program(1)).Header.Get("Location")
	s.Settle().To("ben").Silent()
	ben.Get(repeat).Says("used no entry", `"entries_left":15`)

	for n := range 15 {
		s.Person("ben").Do("/challenge submit cup/1 " + program(100+n))
	}
	refused(t, send(ben, "third", program(4)), http.StatusConflict, "the limit is 16")
	ben.Get(root + "/contests/cup").Says(`{"id":1,"entries_left":0},{"id":2,"entries_left":16}`)
}

func TestFreezeAndClose(t *testing.T) {
	s := webtest.NewClass(t)
	s.Teacher().Do("/challenge-admin set cup freeze=1h").Says("1 h")
	ben := fromChat(t, s, s.Person("ben"))
	s.Wait(time.Date(2027, 2, 1, 22, 30, 0, 0, time.UTC).Sub(s.Now()))
	send(ben, "k", program(1)).Is(http.StatusAccepted)
	s.Settle()
	if b := decode[apiv1.Board](t, ben.Get(root+"/contests/cup/board?challenge=1")); !b.Frozen || len(b.Rows) != 1 {
		t.Errorf("the frozen board is %+v", b)
	}
	s.Wait(time.Hour)
	refused(t, send(ben, "late", program(2)), http.StatusConflict, "closed")
	send(ben, "k", program(1)).Is(http.StatusAccepted).Says("scored")
	ben.Get(root + "/contests").Says("practice").Lacks("cup")
	if b := decode[apiv1.Board](t, ben.Get(root+"/contests/cup/board?challenge=1")); b.Frozen || len(b.Rows) != 2 {
		t.Errorf("the final board is %+v", b)
	}
}

func TestBoardPagesHaveEachRowOnce(t *testing.T) {
	s := webtest.NewClass(t)
	const others = 104
	s.Teacher().Do("/challenge-admin course set members=anyone")
	for i := range others {
		s.Person(fmt.Sprint("p", i)).Hurried().Do("/challenge submit cup/1 " + program(i))
	}
	s.Settle()
	client := apiv1.Client{Server: s.URL, Token: tokenIn(t, s.Person("ana").Do("/challenge account token").String())}
	board, err := client.Board(t.Context(), "cup", 1, 1000)
	names := map[string]bool{}
	for _, row := range board.Rows {
		names[row.Name] = true
	}
	if err != nil || len(board.Rows) != others+1 || len(names) != others+1 {
		t.Errorf("got %d rows and %d names: %v", len(board.Rows), len(names), err)
	}
}

func TestLimitsAndBadInput(t *testing.T) {
	s := webtest.NewClass(t)
	ben := fromChat(t, s, s.Person("ben"))
	refused(t, send(ben, "", strings.Repeat("#", 300<<10)), http.StatusRequestEntityTooLarge, "256 KiB")
	refused(t, send(ben, "", "else: jump"), http.StatusUnprocessableEntity, "Line 1, column 7")
	refused(t, send(ben, "", ""), http.StatusUnprocessableEntity, "")
	refused(t, ben.Do(http.MethodPost, entries, "application/json", strings.NewReader(`{"code": ""}`)), http.StatusUnprocessableEntity, "program")
	refused(t, ben.Do(http.MethodPost, entries, "application/json", strings.NewReader(`{`)), http.StatusBadRequest, "end of JSON")
	refused(t, ben.Do(http.MethodPost, entries, "application/json", strings.NewReader("")), http.StatusBadRequest, "is empty")
	refused(t, ben.Do(http.MethodPost, entries, "text/plain", strings.NewReader("wait")), http.StatusUnsupportedMediaType, "Content-Type: application/json")
	refused(t, ben.Get(root+"/contests/cup/board?challenge=x"), http.StatusUnprocessableEntity, "query.challenge: invalid integer")
	ben.Do(http.MethodPost, entries, "application/json", strings.NewReader("\ufeff{\"program\": \"wait\"}\r\n")).Is(http.StatusAccepted)
	ofUnknownLength := io.MultiReader(strings.NewReader(strings.Repeat(" ", 1<<20+1)))
	refused(t, ben.Do(http.MethodPost, entries, "application/json", ofUnknownLength), http.StatusRequestEntityTooLarge, "1 MiB")
	refused(t, ben.Get(root+"/contests/%00%ff"), http.StatusNotFound, "")
	refused(t, ben.Get(entries+"/%00"), http.StatusNotFound, "")
	refused(t, ben.Get(root+"/contests/cup/board?challenge=9"), http.StatusNotFound, "no challenge 9")
	refused(t, send(ben, "", strings.Repeat("#", 1<<20)), http.StatusRequestEntityTooLarge, "1 MiB")

	s.Wait(time.Minute)
	for range 29 {
		s.Person("ben").Do("/challenge list")
	}
	send(ben, "", program(1)).Is(http.StatusAccepted)
	refused(t, send(ben, "", program(2)), http.StatusTooManyRequests, "30 commands")
	s.Person("ben").Do("/challenge list").Says("30 commands")

	s.Wait(time.Minute)
	for range 600 {
		ben.Get(root + "/contests/cup").Is(http.StatusOK)
	}
	last := ben.Get(root + "/contests/cup")
	refused(t, last, http.StatusTooManyRequests, "600 requests")
	if last.Header.Get("Retry-After") == "" {
		t.Error("a 429 has no Retry-After")
	}
}

func TestApplyAndExport(t *testing.T) {
	s := webtest.NewClass(t)
	teacher := fromChat(t, s, s.Teacher())
	put := func(file string) webtest.Page {
		return teacher.Do(http.MethodPut, root+"/course", "application/yaml", strings.NewReader(file))
	}
	refused(t, put("contests:\n  - {id: good, challenges: 3}\n  - {id: bad, challenges: nine}"), http.StatusUnprocessableEntity, "Line 3")
	teacher.Get(root + "/contests/good").Is(http.StatusNotFound)
	put("contests: [{id: good, challenges: 3}]").Is(http.StatusOK).Says(`"changed":["good"]`, `"week1"`)
	put("contests: [{id: good, challenges: 3}]").Is(http.StatusOK).Says(`"changed":[]`)

	refused(t, teacher.Get(root+"/exports/cup?format=json"), http.StatusConflict, "")
	for _, path := range []string{"course?format=json", "grades?format=json", "grades?challenge=1"} {
		refused(t, teacher.Get(root+"/exports/"+path), http.StatusUnprocessableEntity, "has one form")
	}
	s.Teacher().Do("/challenge-admin close cup")
	s.Wait(time.Minute)
	for _, x := range []struct{ path, line, file string }{
		{"week1", "week1", "week1.csv"}, {"week1?format=json", "week1 json", "week1.json"}, {"cup", "cup", "cup.csv"},
		{"cup?challenge=1", "cup/1", ".csv"}, {"cup?format=json", "cup json", "cup.zip"},
		{"grades", "grades", "grades.csv"}, {"course", "course", "course.yaml"},
	} {
		got := teacher.Get(root + "/exports/" + x.path).Is(http.StatusOK)
		want := s.Teacher().Do("/challenge-admin export " + x.line).File(x.file)
		if got.Body != string(want) || !strings.HasSuffix(got.Header.Get("Content-Disposition"), x.file) {
			t.Errorf("%s (%s) differs from chat's:\n%s\n%s", x.path, got.Header.Get("Content-Disposition"), got.Body, want)
		}
	}
	audit := func() int {
		return strings.Count(string(s.Teacher().Do("/challenge-admin course audit").File(".csv")), "export")
	}
	before := audit()
	teacher.Get(root + "/exports/grades")
	if after := audit(); after != before+1 {
		t.Errorf("an export added %d lines to the audit record", after-before)
	}
}
