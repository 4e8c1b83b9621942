package discord

import (
	"flag"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"

	"pgregory.net/rapid"

	"github.com/agon-chat/agon/bot/chat"
)

// The property tests are the same in every run, unless -rapid.seed says otherwise.
func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

func block(kind chat.BlockKind, spans ...chat.Span) chat.Block {
	return chat.Block{Kind: kind, Spans: spans}
}

func TestMarkup(t *testing.T) {
	text := func(s string) chat.Span { return chat.Span{Text: s} }
	for want, b := range map[string]chat.Block{
		`2\*3\*4 and a\*b + c\*d`:         block("", text("2*3*4 and a*b + c*d")),
		"### Week 1":                      block(chat.Heading, text("Week 1")),
		"> a\n> \n> b":                    block(chat.Quote, text("a\r\n\r\nb")),
		"-# a\n-# b":                      block(chat.Note, text("a\nb")),
		`1\. First`:                       block(chat.Item, text("1"), text(". First")),
		"a\n  \\-# small\n\\> b\n\\# c":   block("", text("a\n  -# small\u2028> b\r# c")),
		"**a** b":                         block("", chat.Span{Text: "a ", Style: chat.Bold}, text("b")),
		"**a**\u200b*b*":                  block("", chat.Span{Text: "a", Style: chat.Bold}, chat.Span{Text: "b", Style: chat.Italic}),
		"`a*b`":                           block("", chat.Span{Text: "a*b", Style: chat.Code | chat.Bold}),
		"`` a`\u200b`b ``":                block("", chat.Span{Text: "a``b", Style: chat.Code}),
		"```\na`\u200b`\u200b`\n```":      block(chat.Listing, text("a```\n")),
		"<t:1800000000:F> in <#12>":       block("", chat.Span{Time: time.Unix(1800000000, 0)}, text(" in "), chat.Span{Channel: "12"}),
		"@\u200beveryone \\<\u200b@1>":    block("", text("@every"), text("one <@1>")),
		"\\<\u200b@\u200bhere":            block("", text("<@here")),
		`\[bank\](<https://example.edu>)`: block("", text("[bank](https://example.edu)")),
		"<https://example.edu/a_(b)>.":    block("", text("https://example.edu/a_(b).")),
	} {
		equal(t, markup([]chat.Block{b}), want)
	}
}

func TestAMilestoneIsAnEmbedInItsPlace(t *testing.T) {
	var m chat.Message
	for _, kind := range []chat.BlockKind{chat.Quote, chat.Milestone, chat.Milestone, chat.Note, chat.Heading} {
		m.Blocks = append(m.Blocks, block(kind, chat.Span{Text: string(kind)}))
	}
	posts := render(m)
	equal(t, len(posts), 2)
	equal(t, posts[0].Content, "> quote")
	equal(t, posts[0].Embeds, []embed{{"✅ milestone\n✅ milestone\n-# note", milestoneGreen}})
	equal(t, posts[1].Content, "### heading")
}

// pieces are what hostile text is made of.
var pieces = []string{
	"*", "**", "_", "__", "~~", "||", "`", "```", `\`, "\n", " ", "# ", "-# ", "> ", "- ", "1. ", "[", "]", "(", ")", "<", ">",
	"@", "everyone", "@here", "<@1>", "<@&2>", "<#3>", "<t:4:F>", "https://", "example.edu", "é", "😀", strings.Repeat("*long* ", 150),
}

// visible leaves out the spacing and ticks, which splitting and layout may change.
func visible(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '✅' }), "")
}

// The fake reads the Markdown by itself, and objects to mentions, masked
// links, previews and posts that are too long.
func TestAnyTextIsShownAsWritten(t *testing.T) {
	r := running(t)
	shown := 0
	rapid.Check(t, func(t *rapid.T) {
		d := r.delivery(r.general(), "start")
		want := "start"
		for range rapid.IntRange(1, 3).Draw(t, "blocks") {
			b := block(rapid.SampledFrom([]chat.BlockKind{"", chat.Heading, chat.Item, chat.Quote, chat.Listing, chat.Note, chat.Milestone}).Draw(t, "kind"))
			for range rapid.IntRange(1, 4).Draw(t, "spans") {
				text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(t, "text"), "")
				b.Spans = append(b.Spans, chat.Span{Text: text, Style: chat.Style(rapid.IntRange(0, 9).Draw(t, "style"))})
				want += text
			}
			d.Message.Blocks = append(d.Message.Blocks, b)
		}
		before := len(r.discord.Violations())
		r.send(d)
		var got, raw string
		for _, p := range r.discord.Posts()[shown:] {
			got = got + p.Text
			raw = raw + p.Raw
			shown = shown + 1
		}
		if visible(got) != visible(want) || len(r.discord.Violations()) > before {
			t.Fatalf("sent %q\nshown %q\nwant  %q", raw, got, want)
		}
	})
}

func FuzzParagraph(f *testing.F) {
	for _, piece := range pieces {
		f.Add(piece, uint8(0))
	}
	forged := regexp.MustCompile(`<@|@everyone|@here|(?m)^\s*(-#|#|>)`)
	f.Fuzz(func(t *testing.T, text string, style uint8) {
		for _, p := range render(chat.Message{Blocks: []chat.Block{block("", chat.Span{Text: text, Style: chat.Style(style)})}}) {
			if forged.MatchString(p.Content) || len(p.Embeds) > 0 || p.blank() || len([]rune(p.Content)) > maxContent {
				t.Errorf("%q became %q", text, p.Content)
			}
		}
	})
}

func TestLongAdviceEndsWithASentence(t *testing.T) {
	long := strings.Repeat("word ", 30)
	equal(t, shortHint("Be brief. Be kind."), "Be brief. Be kind.")
	equal(t, shortHint("Be brief. Be kind. "+long), "Be brief. Be kind.")
	equal(t, shortHint(long), long[:99]+"…")
}
