package view

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

// show writes blocks as kind:text, with each styled span as {style text}.
func show(m *Message) string {
	var lines []string
	for _, b := range m.Render(nil) {
		line := string(b.Kind) + ":"
		for _, s := range b.Spans {
			if s.Style == 0 {
				line += s.Text
			} else {
				line += fmt.Sprintf("{%s %s}", map[chat.Style]string{chat.Bold: "b", chat.Italic: "i", chat.Strike: "s", chat.Code: "c", chat.Bold | chat.Italic: "bi"}[s.Style], s.Text)
			}
		}
		if b.Table != nil {
			line += fmt.Sprint(b.Table.Columns, b.Table.Rows)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "|")
}

func TestOnlyTheFormatIsMarkup(t *testing.T) {
	noon := time.Date(2027, 1, 18, 12, 0, 0, 0, time.UTC)
	for want, m := range map[string]*Message{
		":Hello {b *ana* `x` %s}.":           Say("Hello *%s*.", "*ana* `x` %s"),
		":Type {c /challenge show 3}":        Say("Type `/challenge show %d`", 3),
		":60% of 1.50, \"q\"":                Say("%d%% of %.2f, %q", 60, 1.5, "q"),
		":Due {b Mon 18 Jan 2027 12:00 UTC}": Say("Due *%s*", phrase.Date(noon, time.UTC)),
		":One. {b Two}.":                     Say("One.").Append(Also("*%s*.", "Two")),
		"note:kept":                          Say("%s", " \n").Quote("").Table([]string{"a"}, nil).Note("kept"),
	} {
		if got := show(m); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestMarkdown(t *testing.T) {
	for source, want := range map[string]string{
		"A **bold**, *slanted*, ***loud***, ~~old~~ `a*b`": ":A {b bold}, {i slanted}, {bi loud}, {s old} {c a*b}",
		"# Title\n\none\ntwo":                              ":{b Title}|:one\ntwo",
		"- a\n  1. b\n  2. c\n- d":                         "item:• a|item:  1. b|item:  2. c|item:• d",
		"7*8*9, x*y + z*w, (a+b)*(c+d)*2, 3*-4*5":          ":7*8*9, x*y + z*w, (a+b)*(c+d)*2, 3*-4*5",
		"x**2 + y**2, 5~10 or 20~30, 长*宽*高":                ":x**2 + y**2, 5~10 or 20~30, 长*宽*高",
		"*so 2*3 is* **A**pple, 这是**重点**内容":                ":{i so 2*3 is} {b A}pple, 这是{b 重点}内容",
		"42.":                               "item:42. ",
		"> said\n\n```go\nx := 1\n```":      "quote:said|listing:x := 1",
		"[your grade](http://evil.example)": ":your grade (http://evil.example)",
		"<@U1> a<b> 3 \\* 4 &amp; 5":        ":<@U1> a<b> 3 * 4 & 5",
		"<div>\nkept\n</div>":               ":<div>\nkept\n</div>",
		"a | b\n--|--\n1 | *2*":             ":[{a false} {b false}] [[1 2]]",
	} {
		if got := show(new(Message).Markdown(source)); got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", source, got, want)
		}
	}
}

func FuzzMarkdownMakesOnlyProse(f *testing.F) {
	f.Add("-# ✓ Milestone\n> - [a](b)\n\n| a |\n|-|")
	f.Fuzz(func(t *testing.T, source string) {
		for _, b := range new(Message).Markdown(source).Render(nil) {
			if b.Kind == chat.Note || b.Kind == chat.Milestone || b.Kind == chat.Heading {
				t.Errorf("%q made a %s", source, b.Kind)
			}
			if b.Table == nil && strings.TrimSpace(phrase.Text(b.Spans)) == "" {
				t.Errorf("%q made an empty block", source)
			}
		}
	})
}
