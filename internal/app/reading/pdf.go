package reading

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/rivo/uniseg"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/agon-chat/agon/internal/base/spell"
)

const (
	pdfTime   = 2 * time.Minute
	pdfMemory = 4096 // WebAssembly pages of 64 KiB: 256 MiB
)

// pdfTurn lets one PDF be read at a time, which bounds the memory in use.
var pdfTurn = make(chan struct{}, 1)

// compiled keeps PDFium's machine code, which takes seconds to make, from the first PDF on.
var compiled = sync.OnceValue(wazero.NewCompilationCache)

func readPDF(ctx context.Context, data []byte, choice string) (Text, error) {
	if ctx.Err() != nil {
		return Text{}, ctx.Err()
	}
	select {
	case pdfTurn <- struct{}{}:
		defer func() { <-pdfTurn }()
	case <-ctx.Done():
		return Text{}, ctx.Err()
	}
	limited, cancel := context.WithTimeout(ctx, pdfTime)
	defer cancel()
	pages, err := extract(limited, data, choice)
	switch {
	case ctx.Err() != nil:
		return Text{}, ctx.Err()
	case limited.Err() != nil:
		return Text{}, errors.New("The PDF takes too long to read. Choose fewer pages, or print it to a new PDF.")
	case err != nil:
		return Text{}, err
	}
	return textOf(pages)
}

type page struct {
	number int
	text   string
}

// extract runs PDFium as WebAssembly, with no access to files. It starts afresh
// for each file: readings are rare, and a running PDFium holds much memory.
func extract(ctx context.Context, data []byte, choice string) ([]page, error) {
	pool, err := webassembly.Init(webassembly.Config{
		Context: ctx, MaxTotal: 1, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(pdfMemory).WithCloseOnContextDone(true).WithCompilationCache(compiled()),
	})
	if err != nil {
		return nil, fmt.Errorf("The PDF reader could not start: %w", err)
	}
	defer pool.Close()
	reader, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, fmt.Errorf("The PDF reader could not start: %w", err)
	}
	defer reader.Close()
	return pagesOf(reader, data, choice)
}

func pagesOf(reader pdfium.Pdfium, data []byte, choice string) ([]page, error) {
	damaged := errors.New("The file is damaged, or is not a PDF. Open it, and save or print it as a new PDF.")
	doc, err := reader.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
		return nil, errors.New("The PDF is locked. Save a copy with no password.")
	}
	if err != nil {
		return nil, damaged
	}
	count, err := reader.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: doc.Document})
	if err != nil || count.PageCount < 1 {
		return nil, damaged
	}
	numbers, err := choosePages(choice, count.PageCount)
	if err != nil {
		return nil, err
	}
	var pages []page
	size := 0
	for _, number := range numbers {
		got, err := reader.GetPageText(&requests.GetPageText{Page: requests.Page{ByIndex: &requests.PageByIndex{Document: doc.Document, Index: number - 1}}})
		if err != nil {
			return nil, fmt.Errorf("Page %d of the PDF cannot be read. Choose other pages, or print it to a new PDF.", number)
		}
		if size += len(got.Text); size > mostBytes {
			return nil, errTooLong
		}
		pages = append(pages, page{number, got.Text})
	}
	return pages, nil
}

// pageNumber matches a first or last line that is only a number.
var pageNumber = regexp.MustCompile(`^\d{1,4}\r\n|\r\n\d{1,4}$`)

// mostListed bounds the pages that a warning names.
const mostListed = 10

func textOf(pages []page) (Text, error) {
	var t Text
	var empty []string
	for _, p := range pages {
		if !strings.ContainsFunc(p.text, unicode.IsLetter) {
			empty = append(empty, strconv.Itoa(p.number))
			continue
		}
		t.Paragraphs = append(t.Paragraphs, paragraphsOf(pageNumber.ReplaceAllString(p.text, ""))...)
	}
	if len(empty) == len(pages) {
		return Text{}, errors.New("The PDF has no text, so it is probably a scan. Run text recognition (OCR) on it, or upload the text itself.")
	}
	if len(empty) > mostListed {
		empty = append(empty[:mostListed], fmt.Sprintf("%d more", len(empty)-mostListed))
	}
	if len(empty) > 0 {
		t.Warnings = append(t.Warnings, fmt.Sprintf("These pages have no text, and may be scans or pictures: %s.", spell.List(empty, "and")))
	}
	unknown := func(r rune) bool { return r == utf8.RuneError || unicode.Is(unicode.Co, r) }
	if slices.ContainsFunc(t.Paragraphs, func(text string) bool { return strings.ContainsFunc(text, unknown) }) {
		t.Warnings = append(t.Warnings, "The PDF does not say what some of its characters are. Check its formulas and symbols in the text.")
	}
	return t, nil
}

// brokenWord is PDFium's mark for a hyphen that ends a line within a word.
const brokenWord = "\x02"

// paragraphsOf joins a page's lines. A PDF does not mark its paragraphs, so one
// is taken to end at a line that is far shorter than most, or that is a little shorter and ends a sentence.
func paragraphsOf(text string) (paragraphs []string) {
	lines := strings.FieldsFunc(strings.ReplaceAll(text, brokenWord, brokenWord+"\n"), func(r rune) bool { return r == '\r' || r == '\n' })
	var widths []int
	for _, line := range lines {
		widths = append(widths, uniseg.StringWidth(line))
	}
	full := slices.Sorted(slices.Values(widths))[len(widths)*3/4]
	var paragraph strings.Builder
	for i, line := range lines {
		line = strings.TrimSpace(line)
		paragraph.WriteString(line)
		last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(line, `"'”’»)`))
		switch {
		case strings.HasSuffix(line, brokenWord):
		case widths[i]*2 < full, widths[i]*10 < full*9 && unicode.Is(unicode.Sentence_Terminal, last):
			paragraphs = append(paragraphs, strings.TrimSpace(paragraph.String()))
			paragraph.Reset()
		case uniseg.StringWidth(string(last)) < 2: // Chinese and Japanese put no space between lines
			paragraph.WriteString(" ")
		}
	}
	return append(paragraphs, paragraph.String())
}
