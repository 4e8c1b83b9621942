package view

import (
	"fmt"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

var markdownParser = goldmark.New(
	goldmark.WithExtensions(extension.Strikethrough, extension.Table),
	goldmark.WithParserOptions(parser.WithInlineParsers(util.Prioritized(operators{}, 0))),
).Parser()

// Markdown adds what a model or a teacher wrote. It can make neither small
// print nor a milestone, and each link shows its real address.
func (m *Message) Markdown(source string) *Message {
	r := markdown{m: m, source: []byte(source)}
	r.blocks(markdownParser.Parse(text.NewReader(r.source)), chat.Paragraph, "")
	return m
}

type markdown struct {
	m      *Message
	source []byte
	marker string // the bullet or number that the next text starts with
}

// blocks adds the children of parent, setting their paragraphs as kind.
func (r *markdown) blocks(parent ast.Node, kind chat.BlockKind, indent string) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Heading:
			r.text(kind, n, chat.Bold)
		case *ast.Paragraph, *ast.TextBlock:
			r.text(kind, n, 0)
		case *ast.Blockquote:
			r.blocks(n, chat.Quote, indent)
		case *ast.List:
			r.list(n, indent)
		case *ast.HTMLBlock:
			r.m.Line("%s", strings.TrimSpace(string(n.Text(r.source)))) //nolint:staticcheck // no other method includes the block's closing line
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			r.m.Listing(string(n.Lines().Value(r.source)))
		case *extast.Table:
			r.table(n)
		}
	}
}

func (r *markdown) text(kind chat.BlockKind, n ast.Node, style chat.Style) {
	r.m.add(kind, r.inline(phrase.AppendText(nil, r.marker, 0), n, style))
	r.marker = ""
}

func (r *markdown) list(list *ast.List, indent string) {
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		r.marker = indent + bullet
		if list.IsOrdered() {
			r.marker = fmt.Sprintf("%s%d. ", indent, number)
			number++
		}
		if !item.HasChildren() { // such as the whole answer "42."
			r.text(chat.Item, item, 0)
		}
		r.blocks(item, chat.Item, indent+"  ")
	}
}

func (r *markdown) table(table *extast.Table) {
	var t chat.Table
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []string
		for c := row.FirstChild(); c != nil; c = c.NextSibling() {
			cells = append(cells, phrase.Text(r.inline(nil, c, 0)))
		}
		if t.Columns != nil {
			t.Rows = append(t.Rows, cells)
			continue
		}
		for _, title := range cells {
			t.Columns = append(t.Columns, chat.Column{Title: title})
		}
	}
	r.m.Blocks = append(r.m.Blocks, Block{Block: chat.Block{Table: &t}})
}

func (r *markdown) inline(out []chat.Span, parent ast.Node, style chat.Style) []chat.Span {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Text:
			out = phrase.AppendText(out, r.literal(n), style)
		case *ast.CodeSpan:
			out = r.inline(out, n, style|chat.Code)
		case *ast.Emphasis:
			emphasis := chat.Italic
			if n.Level > 1 {
				emphasis = chat.Bold
			}
			out = r.inline(out, n, style|emphasis)
		case *extast.Strikethrough:
			out = r.inline(out, n, style|chat.Strike)
		case *ast.Link:
			out = phrase.AppendText(r.inline(out, n, style), " ("+string(n.Destination)+")", style)
		case *ast.Image:
			out = phrase.AppendText(r.inline(out, n, style), " ("+string(n.Destination)+")", style)
		case *ast.AutoLink:
			out = phrase.AppendText(out, string(n.Label(r.source)), style)
		case *ast.RawHTML:
			out = phrase.AppendText(out, string(n.Segments.Value(r.source)), style)
		}
	}
	return out
}

func (r *markdown) literal(n *ast.Text) string {
	value := n.Value(r.source)
	if !n.IsRaw() {
		value = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))
	}
	if n.SoftLineBreak() || n.HardLineBreak() {
		return string(value) + "\n"
	}
	return string(value)
}
