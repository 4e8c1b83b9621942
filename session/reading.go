package session

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agon-chat/agon/internal/base/memo"
)

// A Reading is a text that the students have been set.
type Reading struct {
	Name       string   `json:"name"`
	Paragraphs []string `json:"paragraphs"`
}

// NumberedReadings returns the readings as every model reads them. The third
// paragraph of the first reading is numbered [1.3].
func (m Materials) NumberedReadings() string {
	var b strings.Builder
	for i, r := range m.Readings {
		fmt.Fprintf(&b, "### Reading %d: %s\n\n", i+1, r.Name)
		for j, paragraph := range r.Paragraphs {
			fmt.Fprintf(&b, "[%d.%d] %s\n\n", i+1, j+1, paragraph)
		}
	}
	return strings.TrimSpace(b.String())
}

const (
	copiedRun      = 5 // this many matching words in a row count as a copy
	leastCopiedRun = 3 // a shorter quote is a term, which anyone would use
)

// foldedSources caches the result of sources, which is slow for long readings. Its key is a scenario
// and a digest of materials.
var foldedSources = memo.New[[2]string, string](32)

// sources returns what the student could copy from, as letters and digits only.
func (s *Session) sources() string {
	folded, _ := foldedSources.Get([2]string{s.Brief.Scenario, s.flow.Materials}, func() (string, error) {
		texts := []string{s.Brief.Scenario}
		for _, r := range s.exercise().Materials.Readings {
			texts = append(texts, r.Paragraphs...)
		}
		return strings.Join(words(strings.Join(texts, "\n")), ""), nil
	})
	return folded
}

// copied reports whether a quote has too few words of its own to be evidence,
// once those that it shares in runs with the sources are taken away.
func copied(quote, sources string) bool {
	list := words(quote)
	run := min(copiedRun, len(list))
	if run < leastCopiedRun {
		return false
	}
	own := slices.Clone(list)
	for i := range len(list) - run + 1 {
		if strings.Contains(sources, strings.Join(list[i:i+run], "")) {
			clear(own[i : i+run])
		}
	}
	return len(slices.DeleteFunc(own, func(word string) bool { return word == "" })) < leastQuoteWords
}
