package coursefile

import (
	"errors"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

// The parser's time and memory grow with the product of these, so they are
// checked before it runs.
const (
	mostSigns  = 150_000
	mostTokens = 20_000
	deepest    = 32
	longestKey = 60
)

// A node is text, a list or a mapping. An alias shares its anchor's node, so
// that aliases of aliases take no room.
type node struct {
	line  int
	text  string
	items []*node
	pairs []pair
}

type pair struct {
	key   string // as foldKey returns it
	line  int
	value *node
}

func (n *node) isEmpty() bool { return n.text == "" && n.items == nil && n.pairs == nil }

// parse reads YAML that has been repaired.
func parse(text string) (*node, error) {
	tokens, err := scan(text)
	if err != nil {
		return nil, err
	}
	parsed, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		return nil, explainSyntax(text, err)
	}
	b := builder{anchors: map[string]*node{}, unused: map[string]int{}}
	root := &node{line: 1}
	for _, doc := range parsed.Docs {
		if _, directive := doc.Body.(*ast.DirectiveNode); doc.Body == nil || directive {
			continue
		}
		if n := b.build(doc.Body); root.isEmpty() {
			root = n
		} else if !n.isEmpty() {
			b.add(n.line, "A second document starts here. Remove the `---` above, so that the file is one.")
		}
	}
	for name, line := range b.unused {
		b.add(line, "%q is read as an anchor, which nothing uses. "+
			"Remove it, or put the whole text in \"quotation marks\".", phrase.Shorten("&"+name, 30))
	}
	return root, b.err()
}

// scan splits text into tokens, and refuses what would be too much to parse.
func scan(text string) (token.Tokens, error) {
	// The scanner cannot be stopped halfway, so it gets no more than is safe.
	safe := text[:scannableLength(text)]
	tokens := lexer.Tokenize(safe)
	if err := checkTokens(tokens[:min(len(tokens), mostTokens)]); err != nil {
		return nil, err
	}
	const tooMuch = "The file has too many keys and values for one course."
	switch {
	case len(tokens) > mostTokens:
		return nil, mistake(tokens[mostTokens].Position.Line, tooMuch)
	case len(safe) < len(text):
		return nil, mistake(strings.Count(safe, "\n")+1, tooMuch)
	}
	return tokens, nil
}

// scannableLength returns the length of the start of text that holds at most
// mostSigns of the characters and line ends at which a token can start.
func scannableLength(text string) int {
	signs := 0
	for i := 1; i < len(text); i++ {
		if strings.IndexByte(`[]{},:-?&*!%#|>"'`, text[i]) >= 0 || text[i] == '\n' && text[i-1] != '\n' {
			signs++
			if signs > mostSigns {
				return i
			}
		}
	}
	return len(text)
}

func checkTokens(tokens token.Tokens) error {
	var (
		brackets int
		columns  []int // at which the lists and mappings under way start
	)
	nest := func(column int) {
		if brackets == 0 {
			columns = append(slices.DeleteFunc(columns, func(c int) bool { return c >= column }), column)
		}
	}
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(0, brackets-1)
		case token.SequenceEntryType:
			nest(t.Position.Column)
		case token.MappingValueType:
			if t.Prev == nil || len(t.Prev.Value) > longestKey {
				return mistake(t.Position.Line, "What comes before this colon is no key. "+
					"Put text that has a colon in \"quotation marks\".")
			}
			nest(t.Prev.Position.Column)
		case token.TagType, token.MappingKeyType:
			return mistake(t.Position.Line, "Text that starts with `%s` needs \"quotation marks\" around it.",
				phrase.Shorten(t.Value, 20))
		}
		if brackets+len(columns) > deepest {
			return mistake(t.Position.Line, "This is nested more than %d levels deep.", deepest)
		}
	}
	return nil
}

// explainSyntax explains the parser's error by its likeliest cause.
func explainSyntax(text string, err error) error {
	line, reason := 1, err.Error()
	if e, ok := errors.AsType[yaml.Error](err); ok && e.GetToken() != nil {
		line, reason = e.GetToken().Position.Line, e.GetMessage()
	}
	lines := strings.Split(text, "\n")
	line = max(1, min(line, len(lines)))
	return mistake(line, "%q cannot be read (%s). Each line is `key: value`, lined up under the key above. "+
		"Text that starts with a quotation mark or another sign needs 'single quotation marks' around all of it.",
		phrase.Shorten(lines[line-1], 40), phrase.Shorten(reason, 80))
}

type builder struct {
	Mistakes
	anchors map[string]*node
	unused  map[string]int // the line of each anchor that no alias has used yet
}

func (b *builder) build(from ast.Node) *node {
	n := &node{line: from.GetToken().Position.Line}
	switch from := from.(type) {
	case *ast.NullNode:
	case *ast.LiteralNode:
		n.text = strings.TrimSpace(from.Value.Value)
	case *ast.SequenceNode:
		for _, item := range from.Values {
			n.items = append(n.items, b.build(item))
		}
	case *ast.MappingNode:
		b.mapping(n, from.Values)
	case *ast.MappingValueNode:
		b.mapping(n, []*ast.MappingValueNode{from})
	case *ast.AnchorNode:
		name := from.Name.GetToken().Value
		b.unused[name] = n.line
		n = b.build(from.Value)
		b.anchors[name] = n
	case *ast.AliasNode:
		name := from.Value.GetToken().Value
		if shared, ok := b.anchors[name]; ok {
			delete(b.unused, name)
			return shared
		}
		b.add(n.line, "Text that starts with `%s` needs \"quotation marks\" around it, or an anchor of that name above.",
			phrase.Shorten("*"+name, 30))
	default:
		n.text = strings.TrimSpace(from.GetToken().Value)
	}
	return n
}

// mapping fills n with its own pairs, and then those that "<<" brings in.
func (b *builder) mapping(n *node, values []*ast.MappingValueNode) {
	const mostKeys = 64
	var merged []*node
	for _, v := range values {
		p := pair{foldKey(v.Key.GetToken().Value), v.Key.GetToken().Position.Line, b.build(v.Value)}
		switch first, twice := n.find(p.key); {
		case v.Key.IsMergeKey():
			merged = append(append(merged, p.value), p.value.items[:min(len(p.value.items), mostKeys)]...)
		case twice:
			b.add(p.line, "`%s` is here twice: it is on line %d too. Keep one, or start a new entry with `- `.", p.key, first.line)
		case len(n.pairs) == mostKeys:
			b.add(p.line, "There are far more keys here than a course file has.")
			return
		default:
			n.pairs = append(n.pairs, p)
		}
	}
	for _, from := range merged[:min(len(merged), mostKeys)] {
		for _, p := range from.pairs {
			if _, own := n.find(p.key); !own && len(n.pairs) < mostKeys {
				n.pairs = append(n.pairs, p)
			}
		}
	}
}

func (n *node) find(key string) (pair, bool) {
	if i := slices.IndexFunc(n.pairs, func(p pair) bool { return p.key == key }); i >= 0 {
		return n.pairs[i], true
	}
	return pair{}, false
}
