// Package view builds what the bot says. It knows no feature.
//
// Text is made as fmt makes it, from a format and values, with one addition:
// in the format, and only there, *stars* make bold and `backticks` make code.
// Values are always literal, so nothing that a person wrote is ever markup.
// A value that is a [chat.Span], such as a [Date], is put in as it is.
package view

import (
	"strings"

	"github.com/agon-chat/agon/bot/chat"
)

// A Message is a chat.Message whose buttons have no ids yet. Its methods add
// to it and return it. The zero Message is empty and ready to use.
type Message struct {
	Blocks  []chat.Block      `json:"blocks"`
	Buttons []Button          `json:"buttons,omitempty"`
	Files   []chat.Attachment `json:"files,omitempty"`
}

// Say starts a message with a paragraph.
func Say(format string, values ...any) *Message { return new(Message).Line(format, values...) }

// Title starts a message with a heading.
func Title(format string, values ...any) *Message { return new(Message).Heading(format, values...) }

// Line adds a paragraph.
func (m *Message) Line(format string, values ...any) *Message {
	return m.add(chat.Paragraph, spans(format, values...))
}

// Heading adds a heading.
func (m *Message) Heading(format string, values ...any) *Message {
	return m.add(chat.Heading, spans(format, values...))
}

// Item adds a line of a bulleted list.
func (m *Message) Item(format string, values ...any) *Message {
	return m.add(chat.Item, append([]chat.Span{{Text: bullet}}, spans(format, values...)...))
}

const bullet = "• "

// Note adds small print.
func (m *Message) Note(format string, values ...any) *Message {
	return m.add(chat.Note, spans(format, values...))
}

// Milestone adds the marker of something achieved.
func (m *Message) Milestone(format string, values ...any) *Message {
	return m.add(chat.Milestone, spans(format, values...))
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
	m.Blocks = append(m.Blocks, chat.Block{Table: t})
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

// Text returns the message's words without styles or tables, a block to a line.
func (m *Message) Text() string {
	var lines []string
	for _, b := range m.Blocks {
		if b.Table == nil {
			lines = append(lines, textOf(b.Spans))
		}
	}
	return strings.Join(lines, "\n")
}

// add leaves out a block with nothing to show, which platforms refuse.
func (m *Message) add(kind chat.BlockKind, spans []chat.Span) *Message {
	if strings.TrimSpace(textOf(spans)) != "" {
		m.Blocks = append(m.Blocks, chat.Block{Kind: kind, Spans: spans})
	}
	return m
}

func textOf(spans []chat.Span) string {
	var b strings.Builder
	for _, s := range spans {
		b.WriteString(s.Text)
	}
	return b.String()
}
