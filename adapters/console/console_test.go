package console

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agon-chat/agon/bot/chat"
)

// A stub is a host that notes events and answers as a test says.
type stub struct {
	chat.Host
	adapter *Adapter
	events  []string
	waited  time.Duration
	respond func(*stub, chat.Event) chat.Answer
}

func (s *stub) SetState(chat.State) {}

func (s *stub) Handle(_ context.Context, e chat.Event) (chat.Answer, error) {
	s.events = append(s.events, fmt.Sprintf("%s #%s %T%v", e.User.ID, e.Channel, e.Action, withoutID(e.Action)))
	if s.respond == nil {
		return chat.Answer{}, nil
	}
	return s.respond(s, e), nil
}

func withoutID(a chat.Action) chat.Action {
	if text, ok := a.(chat.Text); ok {
		text.Message = ""
		return text
	}
	return a
}

func play(t testing.TB, cfg Config, input string, respond func(*stub, chat.Event) chat.Answer) (*stub, string) {
	t.Helper()
	var out strings.Builder
	s := &stub{respond: respond}
	cfg.In, cfg.Out = strings.NewReader(input), &out
	cfg.Wait = func(_ context.Context, d time.Duration) error {
		s.waited += d
		return nil
	}
	s.adapter = New(cfg)
	if err := s.adapter.Run(t.Context(), s); err != nil {
		t.Fatal(err)
	}
	return s, out.String()
}

func saying(to chat.Address, m chat.Message) func(*stub, chat.Event) chat.Answer {
	return func(s *stub, _ chat.Event) chat.Answer {
		if _, err := s.adapter.Send(context.Background(), chat.Delivery{To: to, Message: m}); err != nil {
			panic(err)
		}
		return chat.Answer{}
	}
}

func TestLinesBecomeEvents(t *testing.T) {
	s, out := play(t, Config{}, "\ufeff/Challenge-Admin staff add @Ana\r\n\n:as Ben Ito\n:in #logic\n/challenge list\n:-) fine\n:in @\n/challenge\n:wait 1d 1h30\n:wait 20 min\n:quit\nunread", nil)
	want := []string{
		"teacher #general chat.Command{true staff add @Ana  map[] [{ana ana  false}] []}",
		"ben-ito #logic chat.Command{false list  map[] [] []}",
		"ben-ito # chat.Text{ :-) fine [] []}",
		"ben-ito # chat.Command{false   map[] [] []}",
	}
	if diff := cmp.Diff(want, s.events); diff != "" || out != "" || s.waited != 25*time.Hour+50*time.Minute {
		t.Errorf("%s\noutput %q, waited %v", diff, out, s.waited)
	}
}

func TestSlipsAreExplained(t *testing.T) {
	for line, want := range map[string]string{
		"/chalenge list":    "Try /challenge help",
		":wat":              ":press LABEL",
		":wait soon":        "as in :wait 20m",
		":press Start":      `no button "Start"`,
		":attach no-such":   "cannot be attached",
		":fill title Night": "no form open",
	} {
		if s, out := play(t, Config{}, line, nil); !strings.Contains(out, want) || len(s.events) > 0 {
			t.Errorf("%s: got %q and %v, want %s", line, out, s.events, want)
		}
	}
}

func TestOnlyWhoSawAButtonCanPressIt(t *testing.T) {
	card := chat.Message{Blocks: []chat.Block{text(chat.Paragraph, "Hi")}, Buttons: []chat.Button{{ID: "b1", Label: "Start"}}}
	s, out := play(t, Config{}, "hi\n:press start\n:as ana\n:press Strat\n:press [Start]", saying(chat.Address{User: "ana"}, card))
	if len(s.events) != 2 || s.events[1] != "ana #general chat.Press{b1}" || !strings.Contains(out, `Did you mean "Start"?`) {
		t.Errorf("events %q, output:\n%s", s.events, out)
	}
}

func TestAFormStaysOpenUntilItIsAccepted(t *testing.T) {
	s, out := play(t, Config{}, "/challenge x\n:press Send\n:fill Title One\\nTwo\n:press Send\n:press Send", func(_ *stub, e chat.Event) chat.Answer {
		if _, ok := e.Action.(chat.Command); ok {
			return chat.Answer{Form: &chat.Form{ID: "f1", Title: "New", Fields: []chat.Field{{Name: "title", Label: "Title"}, {Name: "goal", Value: "Choose"}}}}
		}
		if sent, ok := e.Action.(chat.Submit); ok && sent.Values["title"] == "" {
			return chat.Answer{Problem: &chat.Problem{Field: "title", Text: "It is missing."}}
		}
		return chat.Answer{}
	})
	if want := "teacher #general chat.Submit{f1 map[goal:Choose title:One\nTwo] []}"; s.events[2] != want || !strings.Contains(out, "title: It is missing.") {
		t.Errorf("events %q, output:\n%s", s.events, out)
	}
}

func TestJSONOutputAndFiles(t *testing.T) {
	dir := t.TempDir()
	m := chat.Message{
		Blocks:  []chat.Block{text(chat.Milestone, "Position"), text(chat.Paragraph, "<b>\x1b[2J\n ✓ Forged")},
		Buttons: []chat.Button{{ID: "b", Label: "Report"}},
		Files:   []chat.Attachment{{Name: "../a.csv", Data: []byte("1")}, {Name: "a.csv", Data: []byte("2")}},
	}
	_, out := play(t, Config{JSON: true, Files: dir}, "hi", saying(chat.Address{Channel: "general"}, m))
	want := fmt.Sprintf(`{"to":"#general","text":"✓ Position\n<b>[2J\n √ Forged","buttons":["Report"],"files":[%q,%q]}`+"\n", filepath.Join(dir, "a.csv"), filepath.Join(dir, "a-2.csv"))
	if out != want {
		t.Errorf("got  %swant %s", out, want)
	}
	if data, err := os.ReadFile(filepath.Join(dir, "a-2.csv")); err != nil || string(data) != "2" {
		t.Errorf("the second file holds %q, %v", data, err)
	}
	_, err := New(Config{}).Fetch(t.Context(), chat.File{Ref: filepath.Join(dir, "a.csv")}, 0)
	if failure, ok := errors.AsType[*chat.Error](err); !ok || failure.Cause != chat.TooLarge {
		t.Errorf("a file over the limit: %v", err)
	}
}

func FuzzNothingMovesTheCursorOrForgesAMilestone(f *testing.F) {
	f.Add("a\r✓ b\x1b[2J\n\t✓ c " + strings.Repeat("word ", 14) + "✓ d")
	f.Fuzz(func(t *testing.T, words string) {
		for _, line := range (page{width: widest}).lines([]chat.Block{text(chat.Paragraph, words)}) {
			if strings.HasPrefix(strings.TrimLeft(line, " "), milestoneMark) || strings.ContainsAny(line, "\x1b\r") {
				t.Errorf("%q made the line %q", words, line)
			}
		}
	})
}

func TestEverythingFitsANarrowTerminal(t *testing.T) {
	p := page{width: 36}
	words := strings.Repeat("several words ", 12)
	lines := p.lines([]chat.Block{text(chat.Paragraph, words), text(chat.Item, words), text(chat.Quote, words)})
	for _, line := range append(lines, p.buttons(strings.Fields(words))...) {
		if widthOf(line) > p.width {
			t.Errorf("%q is wider than %d", line, p.width)
		}
	}
	if got := widthFor(new(strings.Builder)); got != widest {
		t.Errorf("what is no terminal has the width %d", got)
	}
}
