package slack

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	slackapi "github.com/slack-go/slack"

	"github.com/agon-chat/agon/adapters/internal/layout"
	"github.com/agon-chat/agon/bot/chat"
)

// A part is one Slack message.
type part struct {
	text   string // escaped, for notifications and screen readers
	blocks []slackapi.Block
}

// partRoom is the size limit of a part, and the costs are what each element adds to its characters.
// Notes and milestones cost enough that a part has at most 47 of Slack's 50 blocks, before buttons and
// a closing note.
const (
	partRoom      = 3000
	spanCost      = 12
	dateCost      = 60
	noteCost      = 130
	milestoneCost = 200
	maxButtons    = 25
)

// render converts a message to parts. The last part has the buttons.
func render(m chat.Message) []part {
	var parts []part
	for _, blocks := range layout.Split(m.Blocks, partRoom, measure) {
		if p := renderPart(blocks); len(p.blocks) > 0 {
			parts = append(parts, p)
		}
	}
	if len(parts) == 0 {
		parts = []part{notice("…")} // Slack takes no empty message
	}
	parts[len(parts)-1].addButtons(m.Buttons)
	return parts
}

// renderShort converts as much of a message as fits in one part.
func renderShort(m chat.Message) part {
	parts := render(m)
	if len(parts) == 1 {
		return parts[0]
	}
	first := parts[0].withNote("… shortened to fit")
	first.addButtons(m.Buttons)
	return first
}

// notice returns a part with one line of plain text, for the adapter's own messages.
func notice(text string) part {
	return renderPart([]chat.Block{{Spans: []chat.Span{{Text: text}}}})
}

func measure(blocks []chat.Block) int {
	size := 0
	for _, b := range blocks {
		b = layout.Flat(b)
		switch b.Kind {
		case chat.Note:
			size += noteCost
		case chat.Milestone:
			size += milestoneCost
		}
		for _, s := range b.Spans {
			size += spanCost + width(escaper.Replace(s.Text))
			if !s.Time.IsZero() || s.Channel != "" {
				size += dateCost
			}
		}
	}
	return size
}

// width counts text in UTF-16 units, in case Slack does: an emoji is two.
func width(text string) int {
	n := 0
	for _, r := range text {
		n += 1 + utf8.RuneLen(r)/4
	}
	return n
}

// renderPart converts blocks to one Slack message. Only notes become context blocks, and only
// milestones get dividers, so that no other text can imitate them.
func renderPart(blocks []chat.Block) part {
	var p part
	var lines []string
	var body richText
	for i, b := range blocks {
		b = layout.Flat(b)
		text := plain(b.Spans)
		if strings.TrimSpace(text) == "" {
			continue
		}
		lines = append(lines, text)
		switch b.Kind {
		case chat.Note:
			p.blocks = append(body.appendTo(p.blocks), note(b.Spans))
		case chat.Milestone: // neighbours share a pair of dividers
			if i == 0 || blocks[i-1].Kind != chat.Milestone {
				p.blocks = append(body.appendTo(p.blocks), slackapi.NewDividerBlock())
			}
			body.add(b)
			if i == len(blocks)-1 || blocks[i+1].Kind != chat.Milestone {
				p.blocks = append(body.appendTo(p.blocks), slackapi.NewDividerBlock())
			}
		default:
			body.add(b)
		}
	}
	p.blocks = body.appendTo(p.blocks)
	p.text = escaper.Replace(strings.Join(lines, "\n"))
	return p
}

func (p part) withNote(text string) part {
	p.blocks = append(slices.Clip(p.blocks), note([]chat.Span{{Text: text}}))
	return p
}

func (p *part) addButtons(buttons []chat.Button) {
	var row []slackapi.BlockElement
	for _, b := range buttons[:min(len(buttons), maxButtons)] {
		button := slackapi.NewButtonBlockElement(string(b.ID), "", plainText(layout.Line(b.Label), labelLength))
		row = append(row, button.WithStyle(slackapi.Style(b.Tone))) // Slack names the tones as chat does
	}
	if len(row) > 0 {
		p.blocks = append(p.blocks, slackapi.NewActionBlock("", row...))
	}
}

func plainText(text string, limit int) *slackapi.TextBlockObject {
	return slackapi.NewTextBlockObject(slackapi.PlainTextType, cmp.Or(layout.Clip(text, limit), "…"), false, false)
}

// plain returns the words of spans, with the stand-ins for dates and channels.
func plain(spans []chat.Span) string {
	var text strings.Builder
	for _, s := range spans {
		text.WriteString(spanText(s))
	}
	return text.String()
}

// spanText returns a span as plain text, without control characters or characters that reverse the
// text's direction.
func spanText(s chat.Span) string {
	if s.Text == "" && !s.Time.IsZero() {
		return s.Time.Format("Mon 2 Jan 2006 15:04 MST")
	}
	if isDM(s.Channel) { // Slack documents no way to link to a DM
		return "your direct messages with me"
	}
	if s.Text == "" && s.Channel != "" {
		return "#" + string(s.Channel)
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\u202d' || r == '\u202e' {
			return -1
		}
		return r
	}, s.Text)
}
