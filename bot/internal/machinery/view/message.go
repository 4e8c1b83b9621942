// Package view builds chat messages out of phrases. It knows no feature.
//
// Its formats are those of package phrase. A message stays unrendered until it
// is sent, when its reader is known.
package view

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/internal/base/language"
)

// A Message is a chat.Message whose buttons have no ids yet. Its methods add
// to it and return it. The zero Message is empty and ready to use.
type Message struct {
	Blocks  []Block           `json:"blocks"`
	Buttons []Button          `json:"buttons,omitempty"`
	Files   []chat.Attachment `json:"files,omitempty"`
}

// A Block is a chat.Block whose text may still be a phrase.
type Block struct {
	chat.Block
	phrase *phrase.Phrase
	// continues says that the block belongs to the paragraph before it.
	continues bool
}

// Say starts a message with a paragraph.
func Say(format string, values ...any) *Message { return new(Message).Line(format, values...) }

// Title starts a message with a heading.
func Title(format string, values ...any) *Message { return new(Message).Heading(format, values...) }

// Line adds a paragraph.
func (m *Message) Line(format string, values ...any) *Message {
	return m.addPhrase(chat.Paragraph, phrase.New(format, values...))
}

// Also adds a sentence to the last paragraph.
func (m *Message) Also(format string, values ...any) *Message {
	m.Line(format, values...)
	m.Blocks[len(m.Blocks)-1].continues = true
	return m
}

// Heading adds a heading.
func (m *Message) Heading(format string, values ...any) *Message {
	return m.addPhrase(chat.Heading, phrase.New(format, values...))
}

// Item adds a line of a bulleted list.
func (m *Message) Item(format string, values ...any) *Message {
	return m.addPhrase(chat.Item, phrase.New(bullet+"%s", phrase.New(format, values...)))
}

const bullet = "• "

// Note adds small print.
func (m *Message) Note(format string, values ...any) *Message {
	return m.addPhrase(chat.Note, phrase.New(format, values...))
}

// Milestone adds the marker of something achieved.
func (m *Message) Milestone(format string, values ...any) *Message {
	return m.addPhrase(chat.Milestone, phrase.New(format, values...))
}

// Quote adds someone's words, set off from the bot's.
func (m *Message) Quote(text string) *Message {
	return m.add(chat.Quote, []chat.Span{{Text: text}})
}

// Listing adds fixed-width text.
func (m *Message) Listing(text string) *Message {
	return m.add(chat.Listing, []chat.Span{{Text: strings.TrimRight(text, "\n")}})
}

// Table adds a table, unless it has no rows. A title that ends in ">" heads a
// column of numbers.
func (m *Message) Table(titles []string, rows [][]string) *Message {
	if len(rows) == 0 {
		return m
	}
	t := &chat.Table{Rows: rows}
	for _, title := range titles {
		title, number := strings.CutSuffix(title, ">")
		t.Columns = append(t.Columns, chat.Column{Title: title, Number: number})
	}
	m.Blocks = append(m.Blocks, Block{Block: chat.Block{Table: t}})
	return m
}

// File attaches a file.
func (m *Message) File(name string, data []byte) *Message { return m.Picture(name, data, "") }

// Picture attaches a picture, with what it shows in words.
func (m *Message) Picture(name string, data []byte, alt string) *Message {
	m.Files = append(m.Files, chat.Attachment{Name: name, Data: data, Alt: alt})
	return m
}

// Append adds all of another message.
func (m *Message) Append(more *Message) *Message {
	m.Blocks = append(m.Blocks, more.Blocks...)
	m.Buttons = append(m.Buttons, more.Buttons...)
	m.Files = append(m.Files, more.Files...)
	return m
}

// ReadIn returns the language in which to render the message for a reader of l. That is
// English if one of its sentences has no translation, as staff's and cups' have not, so that no message mixes two.
func (m *Message) ReadIn(l *language.Language) *language.Language {
	if slices.ContainsFunc(m.Blocks, func(b Block) bool { return b.phrase != nil && !b.phrase.IsIn(l) }) {
		return nil
	}
	return l
}

// Render returns the message's blocks in a reader's language. It leaves out
// those with nothing to show, which platforms refuse.
func (m *Message) Render(l *language.Language) (blocks []chat.Block) {
	for _, b := range m.Blocks {
		if b.phrase != nil {
			b.Spans = b.phrase.Render(l)
		}
		switch last := len(blocks) - 1; {
		case b.Table == nil && blank(b.Spans):
		case b.continues && last >= 0:
			blocks[last].Spans = slices.Concat(blocks[last].Spans, []chat.Span{{Text: " "}}, b.Spans)
		default:
			blocks = append(blocks, b.Block)
		}
	}
	return blocks
}

// Rendered returns a copy of the message in a reader's language. Only such a message can be stored.
func (m *Message) Rendered(l *language.Language) *Message {
	rendered := &Message{Buttons: slices.Clone(m.Buttons), Files: m.Files}
	for _, b := range m.Render(l) {
		rendered.Blocks = append(rendered.Blocks, Block{Block: b})
	}
	for i, b := range m.Buttons {
		rendered.Buttons[i].Label = l.Translate(b.Label)
	}
	return rendered
}

// MarshalJSON refuses a block that has not been rendered, whose words would be lost.
func (b Block) MarshalJSON() ([]byte, error) {
	if b.phrase != nil {
		return nil, errors.New("a message is stored before it is rendered")
	}
	return json.Marshal(b.Block)
}

// Text returns the message in English without styles or tables, a block to a line.
func (m *Message) Text() string {
	var lines []string
	for _, b := range m.Render(nil) {
		if b.Table == nil {
			lines = append(lines, phrase.Text(b.Spans))
		}
	}
	return strings.Join(lines, "\n")
}

func (m *Message) addPhrase(kind chat.BlockKind, p phrase.Phrase) *Message {
	m.Blocks = append(m.Blocks, Block{Block: chat.Block{Kind: kind}, phrase: &p})
	return m
}

func (m *Message) add(kind chat.BlockKind, spans []chat.Span) *Message {
	if !blank(spans) {
		m.Blocks = append(m.Blocks, Block{Block: chat.Block{Kind: kind, Spans: spans}})
	}
	return m
}

func blank(spans []chat.Span) bool { return strings.TrimSpace(phrase.Text(spans)) == "" }

// Link returns a span that links to a channel. Where a platform cannot link, it shows text.
func Link(channel chat.ChannelID, text string) chat.Span {
	return chat.Span{Text: text, Channel: channel}
}
