// Package reading takes the text out of a text, Markdown, PDF or Word file, as
// paragraphs for models to cite. Its errors are sentences for a teacher.
package reading

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/encoding/charmap"

	"github.com/agon-chat/agon/internal/base/plaintext"
	"github.com/agon-chat/agon/session"
)

// MaxSize is the largest file, in bytes.
const MaxSize = 20 << 20

// A Text is what was read from a file.
type Text struct {
	session.Reading
	Warnings []string // sentences on what may be missing or wrong
}

var errTooLong = fmt.Errorf("It has more than %d characters, which is the most for a template's readings. "+
	"Upload a part of it; from a PDF, choose pages, such as pages=3-9.", session.MaxReadingLength)

// Read extracts a file's text. For a PDF, pages may choose some, as "3-9" or
// "1, 4-6"; empty means all. A PDF takes seconds, so read it in a job. If ctx
// ends, the error is ctx's; no other error goes away by trying again.
func Read(ctx context.Context, name string, data []byte, pages string) (Text, error) {
	isPDF := bytes.HasPrefix(bytes.TrimSpace(data[:min(len(data), 1024)]), []byte("%PDF-"))
	var t Text
	var err error
	switch extension := strings.ToLower(path.Ext(name)); {
	case len(data) > MaxSize:
		err = fmt.Errorf("The file has %.1f MiB. The most is %d MiB.", float64(len(data))/(1<<20), MaxSize>>20)
	case isPDF || extension == ".pdf":
		t, err = readPDF(ctx, data, pages)
	case strings.TrimSpace(pages) != "":
		err = errors.New("Only a PDF has fixed pages. Leave out the pages, or save the file as a PDF.")
	case extension == ".docx":
		t, err = readWord(data)
	case slices.Contains([]string{"", ".txt", ".text", ".md", ".markdown"}, extension):
		t, err = readPlain(data)
	default:
		err = fmt.Errorf("A reading cannot be a %.20s file. Save it as PDF, Word (.docx), Markdown or text.", extension)
	}
	if err != nil {
		return Text{}, err
	}
	t.Name, t.Paragraphs = name, normalize(t.Paragraphs)
	switch length := utf8.RuneCountInString(strings.Join(t.Paragraphs, "")); {
	case length == 0:
		return Text{}, errors.New("The file has no text.")
	case length > session.MaxReadingLength:
		return Text{}, errTooLong
	}
	return t, nil
}

// mostBytes stops the work on a text that is far too long.
const mostBytes = 8 * session.MaxReadingLength

var blankLine = regexp.MustCompile(`\n\s*\n`)

// readPlain leaves Markdown's marks in place, since models read them well.
func readPlain(data []byte) (Text, error) {
	text := plaintext.Decode(data)
	switch {
	case strings.ContainsRune(text, 0):
		return Text{}, errors.New("The file is not text. Save it as PDF, Word (.docx), Markdown or text, with the ending that fits.")
	case len(text) > mostBytes:
		return Text{}, errTooLong
	}
	var t Text
	t.Paragraphs = blankLine.Split(text, -1)
	if plaintext.Encoding(data) == charmap.Windows1252 {
		t.Warnings = []string{"The file is not Unicode, so it was read as Western (Windows-1252). If the text looks wrong, save it as UTF-8."}
	}
	return t, nil
}

// longestParagraph, in bytes, keeps a paragraph's number useful as a citation.
const longestParagraph = 2000

// normalize drops control characters and empty paragraphs, and splits long paragraphs between sentences.
func normalize(paragraphs []string) (clean []string) {
	add := func(text string) {
		if text = strings.TrimSpace(text); text != "" {
			clean = append(clean, text)
		}
	}
	for _, rest := range paragraphs {
		rest = strings.Map(func(r rune) rune {
			if unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\u00ad' {
				return -1
			}
			return r
		}, rest)
		var part strings.Builder
		for state := -1; rest != ""; {
			var sentence string
			sentence, rest, state = uniseg.FirstSentenceInString(rest, state)
			if part.Len()+len(sentence) > longestParagraph {
				add(part.String())
				part.Reset()
			}
			part.WriteString(sentence)
		}
		add(part.String())
	}
	return clean
}

var pageRange = regexp.MustCompile(`^\s*(\d{1,6})\s*(?:-\s*(\d{1,6})\s*)?$`)

// choosePages returns page numbers, from 1, in rising order.
func choosePages(choice string, count int) ([]int, error) {
	if strings.TrimSpace(choice) == "" {
		choice = "1-" + strconv.Itoa(count)
	}
	chosen := make([]bool, count+1)
	for part := range strings.SplitSeq(plaintext.Straighten(choice), ",") {
		match := pageRange.FindStringSubmatch(part)
		if match == nil {
			return nil, fmt.Errorf("I can't read the pages %.40q. Write them like 3-9, or 1,4-6.", choice)
		}
		first, _ := strconv.Atoi(match[1]) // the pattern admits only digits
		last, err := strconv.Atoi(match[2])
		if err != nil {
			last = first
		}
		if first < 1 || last < first || last > count {
			return nil, fmt.Errorf("The file has the pages 1 to %d, not %s. Count from its first page, whatever number is printed there.", count, strings.TrimSpace(part))
		}
		for page := first; page <= last; page++ {
			chosen[page] = true
		}
	}
	var pages []int
	for page, wanted := range chosen {
		if wanted {
			pages = append(pages, page)
		}
	}
	return pages, nil
}
