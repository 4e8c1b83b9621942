package e2e

import (
	"bytes"
	"fmt"
	"image"
	_ "image/gif"
	_ "image/png"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/fakediscord"
)

func TestAutocomplete(t *testing.T) {
	on(t, []platform{onDiscord}, func(t *testing.T, s *site) {
		s.createCourse()
		s.teacher().do("admin assign night-bus id=hidden opens=2027-02-01")
		for _, c := range []struct {
			who     person
			typed   string
			offered []string
		}{
			{s.person("ana"), "start ee", []string{"week1"}},
			{s.person("ana"), "help sub", []string{"submit"}},
			{s.person("ana").in("elsewhere"), "start ee", nil},
			{s.person("ana"), "admin close ee", nil},
			{s.teacher(), "admin close ee", []string{"week1"}},
			{s.teacher(), "admin assign night", []string{"night-bus"}},
			{s.teacher(), "admin export gr", []string{"grades"}},
		} {
			got, err := s.service.(*fakediscord.Server).Complete(s.context(), c.who.name, c.who.channel, s.compose(c.typed))
			if err != nil || !slices.Equal(got, c.offered) {
				t.Errorf("%s, typing %q in #%s, is offered %q (%v), want %q", c.who.name, c.typed, c.who.channel, got, err, c.offered)
			}
		}
	})
}

func TestPicturesArriveWholeAndDescribed(t *testing.T) {
	on(t, all, func(t *testing.T, s *site) {
		ana := s.person("ana")
		for _, f := range []fakechat.File{ana.do("show 1").file(".png"), ana.do("try 1", rest("program", idler)).file(".gif")} {
			if _, _, err := image.Decode(bytes.NewReader(f.Data)); err != nil {
				t.Errorf("%s: %v", f.Name, err)
			}
			if f.Alt == "" && s.service != nil {
				t.Errorf("%s has no description", f.Name)
			}
		}
	})
}

// essay returns distinct sentences, in paragraphs of five.
func essay(sentences int) (text string, each []string) {
	for n := range sentences {
		each = append(each, fmt.Sprintf("Reason %d is that the night bus carries people who dunno another way.", n))
		text += each[n] + map[bool]string{false: " ", true: "\n\n"}[n%5 == 4]
	}
	return strings.TrimSpace(text), each
}

// Discord turns a message of over 2,000 characters into a file.
func TestALongPasteIsATurn(t *testing.T) {
	on(t, all, func(t *testing.T, s *site) {
		ana := s.studying()
		tooLong, _ := essay(130)
		ana.say(tooLong).says("8,000").lacks(answerTo(1))
		long, _ := essay(100)
		ana.say(long).saysOnce(answerTo(1))
		if got := s.lastRead(); !slices.Equal(strings.Fields(got), strings.Fields(long)) {
			t.Errorf("the model read %d bytes of %d", len(got), len(long))
		}
	})
}

func TestALongPasteIsACommand(t *testing.T) {
	on(t, services, func(_ *testing.T, s *site) {
		notes := strings.Repeat("# Keep a hand on the wall, and the exit will come.\n", 50)
		ana := s.person("ana")
		answer := ana.say("submit 1\n" + notes + wallFollower)
		if s.name == "discord" { // the command went into the file too
			answer.says("as its caption")
			answer = ana.say("submit 1", file("message.txt", notes+wallFollower))
		}
		answer.says("4 of 4")
	})
}

func TestALongReplyIsSplitBetweenSentences(t *testing.T) {
	on(t, services, func(t *testing.T, s *site) {
		ana := s.studying()
		long, sentences := essay(70)
		s.agentSays(long)
		reply := ana.say(weakTurn)
		rest := reply.text()
		for _, sentence := range sentences {
			reply.saysOnce(sentence)
			var found bool
			_, rest, found = strings.Cut(rest, sentence)
			if !found {
				t.Fatalf("%q is out of order", sentence)
			}
		}
		if n := len(reply.posts()); n < 2 || n > 4 {
			t.Errorf("%d characters took %d posts", len(long), n)
		}
	})
}

func TestAModelsMarkdownIsRendered(t *testing.T) {
	native := map[string][]string{
		"slack":   {`"text":"heavy","style":{"bold":true}`, `"text":"slanted","style":{"italic":true}`, `"text":"a_b*c","style":{"code":true}`, "rich_text_quote", "rich_text_preformatted"},
		"discord": {"**heavy**", "*slanted*", "`a_b*c`", "> quoted", "```\nx < y && z\n```"},
	}
	on(t, all, func(t *testing.T, s *site) {
		ana := s.studying()
		s.agentSays("A __heavy__ and _slanted_ point, `a_b*c`, 2 * 3 * 4.\n\n- one\n- two\n\n> quoted\n\n```go\nx < y && z\n```")
		reply, _ := ana.say(weakTurn).says("A heavy and slanted point, a_b*c, 2 * 3 * 4.", "• one\n• two", "quoted", "x < y && z").post("heavy")
		for _, markup := range native[s.name] {
			if !strings.Contains(reply.Raw, markup) {
				t.Errorf("%s is not in %s", markup, reply.Raw)
			}
		}
	})
}

func TestDatesAreLeftToTheReadersZone(t *testing.T) {
	due := time.Date(2027, 1, 18, 22, 59, 59, 0, time.UTC).Unix()
	native := map[string]string{
		"slack":   fmt.Sprintf(`"type":"date","timestamp":%d`, due),
		"discord": fmt.Sprintf("<t:%d:", due),
		"console": "18 Jan 2027 23:59 CET", // which has only the course's
	}
	on(t, all, func(t *testing.T, s *site) {
		s.createCourse()
		s.teacher().do("admin course set timezone=Europe/Berlin")
		s.teacher().do("admin set week1", key("closes", "2027-01-18 23:59"))
		if list, _ := s.person("ana").do("list").post("week1"); !strings.Contains(list.Raw, native[s.name]) {
			t.Errorf("%s is not in %s", native[s.name], list.Raw)
		}
	})
}

func TestATableFitsAPhone(t *testing.T) {
	const phone = 40 // fixed-width characters
	on(t, services, func(t *testing.T, s *site) {
		s.createCourse()
		long := s.person("Maximiliana Wolkenstein-Rodenegg von Hohenberg")
		long.do("submit 1", rest("program", wallFollower))
		board, _ := long.do("board 1").post("Maximil")
		for line := range strings.Lines(board.Text) {
			if strings.Contains(line, "Maximil") && len([]rune(strings.TrimSpace(line))) > phone {
				t.Errorf("this row would wrap: %q", line)
			}
		}
	})
}
