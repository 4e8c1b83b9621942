package slack

import (
	"fmt"
	"regexp"
	"strings"

	slackapi "github.com/slack-go/slack"

	"github.com/agon-chat/agon/bot/chat"
)

// dateFormat has the weekday, in the reader's zone and language.
const dateFormat = "{date_long} at {time}"

// A richText gathers neighbouring blocks into one rich text block.
type richText struct {
	elements []slackapi.RichTextElement
	prose    *slackapi.RichTextSection // the last element, if more text can be added to it
	last     chat.BlockKind
}

func (t *richText) add(b chat.Block) {
	switch b.Kind {
	case chat.Listing:
		text := slackapi.NewRichTextSectionTextElement(plain(b.Spans), nil)
		t.prose = nil
		t.elements = append(t.elements, &slackapi.RichTextPreformatted{Type: slackapi.RTEPreformatted, Elements: []slackapi.RichTextSectionElement{text}})
	case chat.Quote:
		t.prose = nil
		t.elements = append(t.elements, &slackapi.RichTextQuote{Type: slackapi.RTEQuote, Elements: inline(b.Spans, 0)})
	case chat.Heading, chat.Milestone:
		t.addProse(b, chat.Bold)
	default:
		t.addProse(b, 0)
	}
	t.last = b.Kind
}

func (t *richText) addProse(b chat.Block, style chat.Style) {
	if t.prose == nil {
		t.prose = slackapi.NewRichTextSection()
		t.elements = append(t.elements, t.prose)
	} else {
		gap := "\n\n"
		if b.Kind == chat.Item || b.Kind == chat.Milestone || t.last == chat.Heading {
			gap = "\n"
		}
		t.prose.Elements = append(t.prose.Elements, slackapi.NewRichTextSectionTextElement(gap, nil))
	}
	t.prose.Elements = append(t.prose.Elements, inline(b.Spans, style)...)
}

// appendTo adds what has been gathered, if anything, and starts afresh.
func (t *richText) appendTo(blocks []slackapi.Block) []slackapi.Block {
	if len(t.elements) > 0 {
		blocks = append(blocks, slackapi.NewRichTextBlock("", t.elements...))
	}
	*t = richText{}
	return blocks
}

func inline(spans []chat.Span, style chat.Style) []slackapi.RichTextSectionElement {
	var elements []slackapi.RichTextSectionElement
	for _, s := range spans {
		text := spanText(s)
		switch {
		case !s.Time.IsZero():
			elements = append(elements, slackapi.NewRichTextSectionDateElement(s.Time.Unix(), dateFormat, nil, &text))
		case isLink(s):
			elements = append(elements, slackapi.NewRichTextSectionChannelElement(string(s.Channel), nil))
		default:
			elements = append(elements, linked(text, s.Style|style)...)
		}
	}
	return elements
}

// address matches a web address that is what it seems: in ASCII, and with no
// "name@" before its host.
var address = regexp.MustCompile(`https?://[a-zA-Z0-9-]+(\.[a-zA-Z0-9-]+)+(/[\w./?#&=%+~:-]*[\w/=])?`)

// maxLinks is the most links made in one span, so that a list of addresses cannot make a part too
// large.
const maxLinks = 10

// linked makes the addresses in text tappable. Each is its own label.
func linked(text string, s chat.Style) []slackapi.RichTextSectionElement {
	var style *slackapi.RichTextSectionTextStyle
	if s != 0 {
		style = &slackapi.RichTextSectionTextStyle{Bold: s&chat.Bold != 0, Italic: s&chat.Italic != 0, Strike: s&chat.Strike != 0, Code: s&chat.Code != 0}
	}
	var elements []slackapi.RichTextSectionElement
	from := 0
	literal := func(to int) {
		if from < to {
			elements = append(elements, slackapi.NewRichTextSectionTextElement(text[from:to], style))
		}
	}
	if s&chat.Code == 0 {
		for _, at := range address.FindAllStringIndex(text, maxLinks) {
			literal(at[0])
			elements = append(elements, slackapi.NewRichTextSectionLinkElement(text[at[0]:at[1]], "", style))
			from = at[1]
		}
	}
	literal(len(text))
	return elements
}

func isLink(s chat.Span) bool { return s.Channel != "" && !isDM(s.Channel) }

// note converts small print to a context block, which cannot hold rich text. Dates, channels and code
// need mrkdwn there. Since mrkdwn cannot escape its style marks, a note that contains any is sent as
// plain text.
func note(spans []chat.Span) slackapi.Block {
	var marked strings.Builder
	special := false
	for _, s := range spans {
		text := escaper.Replace(spanText(s))
		switch {
		case !s.Time.IsZero():
			text = fmt.Sprintf("<!date^%d^%s|%s>", s.Time.Unix(), dateFormat, text)
			special = true
		case isLink(s):
			text = "<#" + escaper.Replace(string(s.Channel)) + ">"
			special = true
		case s.Style&chat.Code != 0 && text != "" && !strings.Contains(text, "\n"):
			text = "`" + text + "`"
			special = true
		}
		marked.WriteString(text)
	}
	text := plain(spans)
	if !special || strings.ContainsAny(text, "*_~`") {
		return slackapi.NewContextBlock("", plainText(text, partRoom))
	}
	return slackapi.NewContextBlock("", slackapi.NewTextBlockObject(slackapi.MarkdownType, marked.String(), false, true))
}
