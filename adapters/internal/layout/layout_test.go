package layout_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/rivo/uniseg"
	"pgregory.net/rapid"

	"github.com/agon-chat/agon/adapters/internal/layout"
	"github.com/agon-chat/agon/bot/chat"
)

var board = []chat.Column{{Title: "#", Number: true}, {Title: "Name"}, {Title: "Cases passed", Number: true}, {Title: "Work", Number: true}}

func TestTable(t *testing.T) {
	for name, c := range map[string]struct {
		rows  [][]string
		width int
		want  []string
	}{
		"roomy, with wide characters and a short row": {[][]string{{"1", "山田", "64", "1,200"}, {"2", "Bo"}}, 38, []string{
			"#  Name  Cases passed   Work",
			"1  山田            64  1,200",
			"2  Bo"}},
		"text and titles wrap": {[][]string{{"10", "Ana Maria de la Cruz", "64", "1,234,567"}}, 30, []string{
			" # Name        Cases      Work",
			"              passed",
			"10 Ana            64 1,234,567",
			"   Maria de",
			"   la Cruz"}},
		"a name cannot forge a row": {[][]string{{"2", "x\n1 \u202eme\x1b", "3", "4"}}, 38, []string{
			"#  Name    Cases passed  Work",
			"2  x 1 me             3     4"}},
		"too narrow for columns": {[][]string{{"10", "Ana Maria", "64", "1,234,567"}}, 24, []string{
			"# 10 · Name Ana Maria",
			"  Cases passed 64",
			"  Work 1,234,567"}},
	} {
		if diff := cmp.Diff(c.want, layout.Table(chat.Table{Columns: board, Rows: c.rows}, c.width)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestTableFitsAndKeepsNumbers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := strconv.Itoa(rapid.Int().Draw(t, "number"))
		name := rapid.StringOf(rapid.RuneFrom([]rune("ab 山😀\n\u202e"))).Draw(t, "name")
		lines := layout.Table(chat.Table{Columns: board, Rows: [][]string{{"1", name, number, number}}}, layout.Phone)
		for _, line := range lines {
			if uniseg.StringWidth(line) > layout.Phone || strings.ContainsAny(line, "\n\u202e") {
				t.Fatalf("bad line %q", line)
			}
		}
		if strings.Count(strings.Join(lines, "\n"), number) < 2 {
			t.Fatalf("%s is not whole in %q", number, lines)
		}
	})
}

func text(blocks []chat.Block) string {
	var lines []string
	for _, b := range blocks {
		if b.Table != nil {
			b = layout.Flat(b)
		}
		line := ""
		for _, s := range b.Spans {
			line += s.Text
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func size(blocks []chat.Block) int { return utf8.RuneCountInString(text(blocks)) }

func block(kind chat.BlockKind, text string) chat.Block {
	return chat.Block{Kind: kind, Spans: []chat.Span{{Text: text}}}
}

func TestSplitChoosesWhereToCut(t *testing.T) {
	p := func(text string) chat.Block { return block(chat.Paragraph, text) }
	table := chat.Block{Table: &chat.Table{Columns: []chat.Column{{Title: "Name"}}, Rows: [][]string{{"Amelia"}, {"Bernie"}, {"Carlos"}}}}
	date := chat.Block{Spans: []chat.Span{{Text: "closes at "}, {Text: "Mon 18 Jan 17:00", Time: time.Unix(1, 0)}}}
	for name, c := range map[string]struct {
		blocks []chat.Block
		want   []string
	}{
		"blocks":     {[]chat.Block{p("one two three"), p("four five six")}, []string{"one two three", "four five six"}},
		"lines":      {[]chat.Block{p("one two three\nfour. five six")}, []string{"one two three", "four. five six"}},
		"sentences":  {[]chat.Block{p("One two three. Go on and on")}, []string{"One two three. ", "Go on and on"}},
		"words":      {[]chat.Block{p("one two three fourteenth")}, []string{"one two three ", "fourteenth"}},
		"characters": {[]chat.Block{p("abcdefghijklmnopqrse\u0301z")}, []string{"abcdefghijklmnopqrs", "e\u0301z"}},
		"listing":    {[]chat.Block{block(chat.Listing, "a\n  b c d e f g h i j")}, []string{"a", "  b c d e f g h i j"}},
		"heading":    {[]chat.Block{p("one two"), block(chat.Heading, "Next"), p("three or four")}, []string{"one two", "Next\nthree or four"}},
		"table":      {[]chat.Block{table}, []string{"Name\nAmelia\nBernie", "Name\nCarlos"}},
		"date":       {[]chat.Block{date}, []string{"closes at ", "Mon 18 Jan 17:00"}},
	} {
		var got []string
		for _, part := range layout.Split(c.blocks, 20, size) {
			got = append(got, text(part))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestSplitLosesNothing(t *testing.T) {
	type character struct {
		Rune  rune
		Style chat.Style
		Kind  chat.BlockKind
	}
	characters := func(blocks []chat.Block) (all []character) {
		for _, b := range blocks {
			for _, s := range b.Spans {
				for _, r := range strings.ReplaceAll(s.Text, "\n", "") {
					all = append(all, character{r, s.Style, b.Kind})
				}
			}
		}
		return all
	}
	span := rapid.Custom(func(t *rapid.T) chat.Span {
		return chat.Span{
			Text:  rapid.StringOf(rapid.RuneFrom([]rune("ab. \n山\u0301"))).Draw(t, "text"),
			Style: chat.Style(rapid.IntRange(0, 15).Draw(t, "style")),
		}
	})
	blocks := rapid.SliceOf(rapid.Custom(func(t *rapid.T) chat.Block {
		kind := rapid.SampledFrom([]chat.BlockKind{chat.Paragraph, chat.Heading, chat.Listing}).Draw(t, "kind")
		return chat.Block{Kind: kind, Spans: rapid.SliceOf(span).Draw(t, "spans")}
	}))
	rapid.Check(t, func(t *rapid.T) {
		message := blocks.Draw(t, "blocks")
		limit := rapid.IntRange(1, 40).Draw(t, "limit")
		want := characters(message)
		parts := layout.Split(message, limit, size)
		for _, part := range parts {
			if len(part) == 0 || size(part) > limit {
				t.Fatalf("part %q breaks the limit %d", text(part), limit)
			}
		}
		if !slices.Equal(want, characters(slices.Concat(parts...))) || !slices.Equal(want, characters(message)) {
			t.Fatalf("the text changed: %v", parts)
		}
	})
}
