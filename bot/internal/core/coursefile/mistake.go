package coursefile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// A remark is something to say about a line of the file.
type remark struct {
	line int
	text *view.Message
}

type remarks []remark

// add keeps only so many, since a file can be wrong on 100,000 lines.
func (r *remarks) add(line int, format string, values ...any) {
	if len(*r) < 100 {
		*r = append(*r, remark{line, view.Say(format, values...)})
	}
}

// message lists the first few remarks in the order of the file.
func (r remarks) message() *view.Message {
	const most = 10
	sorted := slices.SortedStableFunc(slices.Values(r), func(a, b remark) int { return cmp.Compare(a.line, b.line) })
	m := new(view.Message)
	for _, one := range sorted[:min(most, len(r))] {
		m.Item("Line %d: ", one.line)
		item := &m.Blocks[len(m.Blocks)-1]
		item.Spans = append(item.Spans, one.text.Blocks[0].Spans...)
		m.Blocks = append(m.Blocks, one.text.Blocks[1:]...)
	}
	if len(r) > most {
		m.Line("…and more after these.")
	}
	return m
}

// mistakes are remarks for which a file is refused.
type mistakes struct{ remarks }

func (m mistakes) Error() string { return strings.ReplaceAll(m.message().Text(), "• Line", "Line") }

func mistake(line int, format string, values ...any) error {
	var m mistakes
	m.add(line, format, values...)
	return m
}

func (m mistakes) err() error {
	if len(m.remarks) == 0 {
		return nil
	}
	return m
}

// place files a refusal under the line of its key. It returns any other error.
func (m *mistakes) place(e entry, err error) error {
	r, ok := errors.AsType[*view.Refusal](err)
	if !ok {
		return fmt.Errorf("applying line %d: %w", e.line, err)
	}
	m.remarks = append(m.remarks, remark{cmp.Or(e.lines[r.Key], e.line), r.Message})
	return nil
}

// refusal puts a file's mistakes as chat shows them.
func refusal(err error) error {
	m, ok := errors.AsType[mistakes](err)
	if !ok {
		return err
	}
	r := view.Refuse("Nothing was applied. Please mend the course file:")
	r.Append(m.message())
	return r.Then("Send it again", "admin apply")
}
