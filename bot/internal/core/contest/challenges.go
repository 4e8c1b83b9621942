package contest

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/season"
)

var (
	// rangeMark is whatever people put between the ends of a range.
	rangeMark = regexp.MustCompile(`[\s\p{Z}]*(\p{Pd}|−|\.\.+|…|\bto\b)[\s\p{Z}]*`)
	filler    = strings.NewReplacer("challenge-", "", "and", " ", "[", " ", "]", " ", ",", " ", ";", " ")
)

// parseChallenges reads ranges and numbers, such as "1-3, 7", into rising order.
func parseChallenges(text string) ([]challenge.ID, error) {
	var ids []challenge.ID
	for word := range strings.FieldsFuncSeq(rangeMark.ReplaceAllString(filler.Replace(strings.ToLower(text)), "-"), unicode.IsSpace) {
		more, err := parseRange(word)
		if err != nil {
			return nil, err
		}
		ids = append(ids, more...)
		slices.Sort(ids)
		if ids = slices.Compact(ids); len(ids) > season.MaxChallenges {
			return nil, view.Refuse("A contest may have at most %d challenges.", season.MaxChallenges)
		}
	}
	if len(ids) == 0 {
		return nil, view.Refuse("`challenges` takes a range or a list, such as `1001-1004` or `1, 3, 7`.")
	}
	return ids, nil
}

func parseRange(word string) ([]challenge.ID, error) {
	from, to, isRange := strings.Cut(word, "-")
	if !isRange {
		to = from
	}
	first, err := challenge.ParseID(from)
	if err != nil {
		return nil, err
	}
	last, err := challenge.ParseID(to)
	if err != nil {
		return nil, err
	}
	if last < first {
		return nil, view.Refuse("The range `%d-%d` runs backwards. Did you mean `%d-%d`?", first, last, last, first)
	}
	var ids []challenge.ID
	for id := first; id <= last; id++ {
		if err := id.Validate(); err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// formatChallenges writes rising ids as parseChallenges reads them.
func formatChallenges(ids []challenge.ID) string {
	var runs []string
	for len(ids) > 0 {
		n := 1
		for n < len(ids) && ids[n] == ids[n-1]+1 {
			n++
		}
		if n == 1 {
			runs = append(runs, strconv.Itoa(int(ids[0])))
		} else {
			runs = append(runs, fmt.Sprintf("%d-%d", ids[0], ids[n-1]))
		}
		ids = ids[n:]
	}
	return strings.Join(runs, ", ")
}
