package chat

import "time"

// A Message is what the bot says. It has at least one block.
type Message struct {
	Blocks  []Block      `json:"blocks"`
	Buttons []Button     `json:"buttons,omitempty"` // at most 25, with distinct ids
	Files   []Attachment `json:"files,omitempty"`
}

// A Block is a part of a message that starts on a line of its own.
type Block struct {
	Kind  BlockKind `json:"kind,omitempty"`
	Spans []Span    `json:"spans,omitempty"`
	Table *Table    `json:"table,omitempty"` // in place of Spans
}

// A BlockKind says how a block is set.
type BlockKind string

// The kinds of block. No text in another kind can be made to look like a
// Note or a Milestone.
const (
	Paragraph BlockKind = ""
	Heading   BlockKind = "heading"
	Item      BlockKind = "item" // a line of a list; its bullet or number is part of its text
	Quote     BlockKind = "quote"
	Listing   BlockKind = "listing" // fixed-width text, with no styles
	Note      BlockKind = "note"    // small print
	Milestone BlockKind = "milestone"
)

// A Span is a run of literal text, which may hold line breaks.
type Span struct {
	Text  string `json:"text"`
	Style Style  `json:"style,omitempty"`
	// Time, if set, is shown in the reader's zone, with its weekday. Text
	// stands in where the platform cannot do that.
	Time time.Time `json:"time,omitzero"`
	// Channel, if set, is shown as a link to it. Text stands in likewise.
	Channel ChannelID `json:"channel,omitempty"`
}

// String returns the span's text.
func (s Span) String() string { return s.Text }

// A Style is a set of text styles.
type Style uint8

// The styles.
const (
	Bold Style = 1 << iota
	Italic
	Strike
	Code
)

// A Table is rows of plain text, to be laid out for a phone.
type Table struct {
	Columns []Column   `json:"columns"`
	Rows    [][]string `json:"rows"`
}

// A Column is the head of a table's column.
type Column struct {
	Title  string `json:"title"`
	Number bool   `json:"number,omitempty"` // set flush right, and never shortened
}

// A Button comes back as a [Press].
type Button struct {
	ID    ActionID `json:"id"`
	Label string   `json:"label"`
	Tone  Tone     `json:"tone,omitempty"`
}

// A Tone says how much a button stands out.
type Tone string

// The tones.
const (
	Plain   Tone = ""
	Primary Tone = "primary"
	Danger  Tone = "danger"
)

// An Attachment is a file from the bot. It is never empty.
type Attachment struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
	Alt  string `json:"alt,omitempty"` // what a picture shows, in words
}
