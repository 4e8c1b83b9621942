package coursefile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// A Remark is something to say about a line of the file.
type Remark struct {
	Line int
	Text phrase.Phrase
}

// Remarks is a list of remarks, in any order.
type Remarks []Remark

// add records a remark, up to the first 100, since a file can be wrong on 100,000 lines.
func (r *Remarks) add(line int, format string, values ...any) {
	if len(*r) < 100 {
		*r = append(*r, Remark{line, phrase.New(format, values...)})
	}
}

// First returns the first few remarks in the order of the file, each with its line, and whether there are more.
func (r Remarks) First() (first []phrase.Phrase, more bool) {
	const most = 10
	sorted := slices.SortedStableFunc(slices.Values(r), func(a, b Remark) int { return cmp.Compare(a.Line, b.Line) })
	for _, one := range sorted[:min(most, len(r))] {
		first = append(first, phrase.New("Line %d: %s", one.Line, one.Text))
	}
	return first, len(r) > most
}

// Mistakes are the remarks for which a file is refused. They are the cause of its refusal.
type Mistakes struct{ Remarks }

func (m Mistakes) Error() string {
	first, more := m.First()
	if more {
		first = append(first, phrase.New("…and more after these."))
	}
	return phrase.Join("\n", first...).String()
}

func mistake(line int, format string, values ...any) error {
	var m Mistakes
	m.add(line, format, values...)
	return m.err()
}

func (m Mistakes) err() error {
	if len(m.Remarks) == 0 {
		return nil
	}
	return refusal.Invalid("%s", m.Error()).Because(m)
}

// addRefusal records a refusal under the line of its key. It returns any other error.
func (m *Mistakes) addRefusal(e entry, err error) error {
	r, ok := refusal.As(err)
	if !ok {
		return fmt.Errorf("applying line %d: %w", e.line, err)
	}
	found, several := errors.AsType[template.Mistakes](err)
	for _, one := range found {
		m.add(e.lineOf(one.Path), "%s", one.Message)
	}
	if !several {
		m.Remarks = append(m.Remarks, Remark{e.lineOf(r.Field), r.Phrase})
	}
	return nil
}
