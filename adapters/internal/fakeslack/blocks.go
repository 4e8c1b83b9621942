package fakeslack

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A node is any block, element or text object of Block Kit.
type node struct {
	Type     string  `json:"type"`
	Text     words   `json:"text"`
	Verbatim bool    `json:"verbatim"`
	Elements []*node `json:"elements"`
	BlockID  string  `json:"block_id"`
	ActionID string  `json:"action_id"`
	Value    string  `json:"value"`
	// Style is a word on a button, and an object in rich text.
	Style json.RawMessage `json:"style"`

	URL       string `json:"url"`
	Channel   string `json:"channel_id"`
	Timestamp int64  `json:"timestamp"`
	Format    string `json:"format"`
	Fallback  string `json:"fallback"`

	Label         *node   `json:"label"`
	Hint          *node   `json:"hint"`
	Element       *node   `json:"element"`
	Optional      bool    `json:"optional"`
	InitialValue  string  `json:"initial_value"`
	InitialOption *node   `json:"initial_option"`
	Options       []*node `json:"options"`
	MaxLength     int     `json:"max_length"`
	MaxFiles      int     `json:"max_files"`
}

// words is a "text" field, which is a string or a text object.
type words struct {
	literal string
	object  *node
}

func (w *words) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &w.literal)
	}
	return json.Unmarshal(data, &w.object)
}

// A checker walks blocks, and returns them as a reader sees them.
type checker struct {
	err     error    // the first thing that Slack would refuse
	harms   []string // what Slack would accept, but the bot should never send
	buttons []button
	divided bool
}

const channelMark = "\x00#"

func (c *checker) require(ok bool, format string, args ...any) bool {
	if !ok && c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
	return ok
}

func (c *checker) length(text, what string, least, most int) {
	n := utf8.RuneCountInString(text)
	c.require(n >= least && n <= most, "%s has %d characters, not %d to %d", what, n, least, most)
}

func (c *checker) blocks(blocks []*node, most int) string {
	c.require(len(blocks) <= most, "%d blocks", len(blocks))
	var lines, ids []string
	for _, b := range blocks {
		c.length(b.BlockID, "a block_id", 0, 255)
		c.require(b.BlockID == "" || !slices.Contains(ids, b.BlockID), "two blocks have the id %q", b.BlockID)
		ids = append(ids, b.BlockID)
		switch b.Type {
		case "rich_text":
			lines = append(lines, c.each(b, 1000, "\n", c.section))
		case "context":
			lines = append(lines, c.each(b, 10, " ", func(n *node) string { return c.text(n, "a context", 3000) }))
		case "section":
			lines = append(lines, c.text(b.Text.object, "a section", 3000))
		case "header":
			lines = append(lines, c.label(b.Text.object, "a header", 150))
		case "actions":
			c.each(b, 25, "", c.button)
		case "input":
			c.input(b)
		case "divider":
			c.divided = true
		default:
			c.require(false, "a block of type %q", b.Type)
		}
	}
	return strings.Join(lines, "\n")
}

func (c *checker) each(parent *node, most int, between string, read func(*node) string) string {
	c.require(len(parent.Elements) > 0 && len(parent.Elements) <= most, "%s has %d elements", parent.Type, len(parent.Elements))
	var texts []string
	for _, n := range parent.Elements {
		texts = append(texts, read(n))
	}
	return strings.Join(texts, between)
}

func (c *checker) section(n *node) string {
	c.require(slices.Contains([]string{"rich_text_section", "rich_text_quote", "rich_text_preformatted"}, n.Type), "rich text of type %q", n.Type)
	return c.each(n, 1000, "", c.inline)
}

func (c *checker) inline(n *node) string {
	switch n.Type {
	case "text":
		c.length(n.Text.literal, "a text element", 1, 4000)
		return n.Text.literal
	case "link":
		return c.link(n.URL, n.Text.literal)
	case "channel":
		c.require(n.Channel != "", "a channel element has no id")
		return channelMark + n.Channel
	case "date":
		c.require(n.Timestamp != 0 && n.Format != "", "a date element lacks its timestamp or format")
		return n.Fallback
	case "user", "usergroup", "broadcast":
		c.harms = append(c.harms, "pings with a "+n.Type+" element")
	default:
		c.require(false, "an element of type %q", n.Type)
	}
	return ""
}

func (c *checker) link(address, label string) string {
	if label != "" && label != address {
		c.harms = append(c.harms, "has a link whose label is not its address")
		return label
	}
	return address
}

func (c *checker) label(n *node, what string, most int) string {
	c.require(n == nil || n.Type == "plain_text", "%s is not plain text", what)
	return c.text(n, what, most)
}

func (c *checker) text(n *node, what string, most int) string {
	if !c.require(n != nil && (n.Type == "plain_text" || n.Type == "mrkdwn"), "%s has no text object", what) {
		return ""
	}
	c.length(n.Text.literal, what, 1, most)
	if n.Type == "plain_text" {
		return n.Text.literal
	}
	if !n.Verbatim {
		c.harms = append(c.harms, "has mrkdwn that is not verbatim, where a bare @here pings")
	}
	return c.mrkdwn(n.Text.literal)
}

var (
	markup    = regexp.MustCompile(`<[^<>]+>`)
	code      = regexp.MustCompile("`([^`\n]+)`")
	unescaper = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">")
)

func (c *checker) mrkdwn(text string) string {
	return unescaper.Replace(markup.ReplaceAllStringFunc(code.ReplaceAllString(text, "$1"), func(m string) string {
		target, label, _ := strings.Cut(m[1:len(m)-1], "|")
		switch {
		case strings.HasPrefix(target, "!date^"):
			return label
		case m[1] == '#':
			return channelMark + target[1:]
		case m[1] == '@' || m[1] == '!':
			c.harms = append(c.harms, "pings with "+m)
			return m
		}
		return c.link(target, label)
	}))
}

func (c *checker) button(n *node) string {
	c.require(n.Type == "button", "an action of type %q", n.Type)
	c.require(slices.Contains([]string{"", `"primary"`, `"danger"`}, string(n.Style)), "a button of style %s", n.Style)
	c.require(!slices.ContainsFunc(c.buttons, func(b button) bool { return b.id == n.ActionID }), "two buttons have the id %q", n.ActionID)
	c.length(n.ActionID, "an action_id", 1, 255)
	c.length(n.Value, "a button's value", 0, 2000)
	c.buttons = append(c.buttons, button{n.ActionID, c.label(n.Text.object, "a button", 75)})
	return ""
}

func (c *checker) input(b *node) {
	c.label(b.Label, "a field's label", 2000)
	if b.Hint != nil {
		c.label(b.Hint, "a hint", 2000)
	}
	e := b.Element
	if !c.require(e != nil, "a field has no element") {
		return
	}
	switch e.Type {
	case "plain_text_input":
		c.length(e.InitialValue, "a field's value", 0, 3000)
		c.require(e.MaxLength <= 3000, "a field takes %d characters", e.MaxLength)
	case "file_input":
		c.require(e.MaxFiles <= 10, "a field takes %d files", e.MaxFiles)
	case "static_select":
		c.require(len(e.Options) > 0 && len(e.Options) <= 100, "a menu has %d options", len(e.Options))
		for _, o := range e.Options {
			c.label(o.Text.object, "an option", 75)
			c.length(o.Value, "an option's value", 1, 150)
		}
	default:
		c.require(false, "a field of type %q", e.Type)
	}
}
