package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	xunicode "golang.org/x/text/encoding/unicode"

	"github.com/agon-chat/agon/internal/base/plaintext"
)

// dialect is how a text file is written.
type dialect struct {
	wide      encoding.Encoding // if it is UTF-16
	charset   *charmap.Charmap  // if it is not Unicode at all
	bom       bool              // before UTF-8
	separator byte
	lineEnd   string
	quoteAll  bool
}

// excelCSV is what spreadsheets open with the accents intact.
var excelCSV = dialect{bom: true, separator: ',', lineEnd: "\r\n"}

const bom = "\ufeff"

var lineEnd = regexp.MustCompile(`\r*\n|\r`)

var unixLineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

func readText(data []byte) (*table, error) {
	text, d := decodeFile(data)
	if err := checkText(data, text); err != nil {
		return nil, err
	}
	d.lineEnd = lineEnd.FindString(text)
	if d.lineEnd != "\n" && d.lineEnd != "\r" {
		d.lineEnd = "\r\n"
	}
	text = unixLineEnds.Replace(text)
	if isAddressList(text) {
		d.separator = ','
		t := &table{dialect: d}
		return t, t.splitAddresses(text)
	}

	// Counting separators is misled by titles and by "Last, First". The right
	// separator is the one that gives the best header.
	var samples []*table
	for _, d.separator = range []byte(",;\t|:") {
		sample := &table{dialect: d}
		_ = sample.split(text, headerWithin) // the rows before a fault will do
		samples = append(samples, sample)
	}
	t := &table{dialect: bestTable(samples).dialect}
	return t, t.split(text, len(text))
}

func decodeFile(data []byte) (text string, d dialect) {
	switch enc := plaintext.Encoding(data); enc {
	case xunicode.UTF8, xunicode.UTF8BOM:
		d.bom = enc == xunicode.UTF8BOM
	case charmap.Windows1252:
		d.charset = guessCharset(data)
	default:
		d.wide = enc
		data, _ = enc.NewDecoder().Bytes(data) // it replaces what it cannot read
	}
	return strings.TrimRight(strings.TrimLeft(string(data), bom), "\x00\x1a"), d
}

// guessCharset tells Excel's CSV on a Mac from that on Windows: the wrong one
// puts symbols and capitals in the middle of names.
func guessCharset(data []byte) *charmap.Charmap {
	oddities := func(charset *charmap.Charmap) (n int) {
		previous := ' '
		for _, b := range data {
			r := charset.DecodeByte(b)
			usual := unicode.In(r, unicode.Ll, unicode.Zs) || unicode.IsUpper(r) && !unicode.IsLower(previous) ||
				strings.ContainsRune("‘’“”–—…€°º", r)
			if b >= utf8.RuneSelf && !usual {
				n++
			}
			previous = r
		}
		return n
	}
	if 2*oddities(charmap.Macintosh) < oddities(charmap.Windows1252) {
		return charmap.Macintosh
	}
	return charmap.Windows1252
}

func checkText(data []byte, text string) error {
	var kind string
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return errors.New("the file is empty")
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		kind = "an Excel 97-2003 workbook, or one with a password"
	case strings.HasPrefix(text, "%PDF"):
		kind = "a PDF"
	case text[0] == '<' && !isAddressList(text):
		kind = "a web page or XML"
	case strings.Count(text, "\x00") > 3: // one or two are strays
		kind = "neither a workbook nor text in UTF-8, UTF-16 or a Western encoding"
	default:
		return nil
	}
	return fmt.Errorf("the file is %s; save it as CSV (UTF-8) or as .xlsx with no password", kind)
}

// encode returns new text in the form of the file's own cells.
func (d dialect) encode(text string) string {
	if d.charset == nil {
		return text
	}
	var raw []byte
	for _, r := range text {
		b, ok := d.charset.EncodeRune(r)
		if !ok {
			b = '?'
		}
		raw = append(raw, b)
	}
	return string(raw)
}
