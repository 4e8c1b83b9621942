package reading

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
)

// mostXML bounds what one part of a Word file may unpack to.
const mostXML = 32 << 20

var errNotWord = errors.New("The file is damaged, has a password, or is not a Word (.docx) file. Open it, and save it again as .docx or PDF.")

// readWord reads the body, and then the footnotes and endnotes.
func readWord(data []byte) (Text, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return Text{}, errNotWord
	}
	var w wordText
	for i, name := range []string{"word/document.xml", "word/footnotes.xml", "word/endnotes.xml"} {
		part, err := archive.Open(name)
		if i > 0 && errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return Text{}, errNotWord
		}
		limited := &io.LimitedReader{R: part, N: mostXML}
		err = w.read(xml.NewDecoder(limited))
		part.Close()
		switch {
		case limited.N == 0 || w.size > mostBytes:
			return Text{}, errTooLong
		case err != nil:
			return Text{}, errNotWord
		}
	}
	t := Text{}
	t.Paragraphs = w.paragraphs
	if w.pictures {
		t.Warnings = append(t.Warnings, "The file has pictures or charts, which the models will not see.")
	}
	if w.equations {
		t.Warnings = append(t.Warnings, "The file has equations, which lose their layout. Check them in the text.")
	}
	return t, nil
}

// A wordText gathers the text of WordprocessingML. A table's row is one paragraph.
type wordText struct {
	paragraphs          []string
	pictures, equations bool

	current []byte
	size    int
	rows    int    // how many table rows are open
	raised  string // "^" or "_", if the present run is above or below the line
}

// unread names the elements whose content is not in the text as it is shown:
// tracked deletions, the second copy of a text box, tab stops and phonetic guides.
var unread = []string{"del", "moveFrom", "Fallback", "pPr", "rPrChange", "rt"}

func (w *wordText) read(d *xml.Decoder) error {
	for w.size <= mostBytes {
		token, err := d.Token()
		switch element := token.(type) {
		case xml.StartElement:
			err = w.open(d, element)
		case xml.EndElement:
			w.close(element.Name.Local)
		}
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var (
	characters = map[string]string{"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
	alignments = map[string]string{"superscript": "^", "subscript": "_"}
)

func (w *wordText) open(d *xml.Decoder, element xml.StartElement) error {
	switch name := element.Name.Local; name {
	case "t":
		var text string
		err := d.DecodeElement(&text, &element)
		w.write(w.raised + text)
		w.raised = ""
		return err
	case "vertAlign":
		for _, attribute := range element.Attr {
			w.raised = alignments[attribute.Value]
		}
	case "tr":
		w.rows++
	case "drawing", "pict", "object":
		w.pictures = true
	case "oMath":
		w.equations = true
	default:
		if slices.Contains(unread, name) {
			return d.Skip()
		}
		w.write(characters[name])
	}
	return nil
}

func (w *wordText) close(name string) {
	switch {
	case name == "r":
		w.raised = ""
	case name == "tc":
		w.write("| ")
	case name == "p" && w.rows > 0:
		w.write(" ")
	case name == "tr":
		w.rows--
		w.endParagraph()
	case name == "p":
		w.endParagraph()
	}
}

func (w *wordText) write(text string) {
	w.current = append(w.current, text...)
	w.size += len(text)
}

func (w *wordText) endParagraph() {
	if len(w.current) > 0 {
		w.paragraphs = append(w.paragraphs, strings.TrimSuffix(string(w.current), "| "))
	}
	w.current = w.current[:0]
}
