package sheet

import (
	"cmp"
	"regexp"
	"strings"
)

// listItem matches `"Vell, Ida" <ida@example.edu>` with or without the quotation
// marks, a bare address, or else all up to the next separator.
var listItem = regexp.MustCompile(`^(?:(?:"[^"]{0,200}" *|[^\s<>,;]+@[^\s<>,;]+ +|[^<>@";\t]{0,200})<[^\s<>]+>|` +
	`[^\s<>,;"]+@[^\s<>,;"]+|"|[^,;\t]+)`)

var (
	mailHeader = regexp.MustCompile(`(?i)^\s*(to|b?cc): *`)
	// tableCells matches the start of a table's row, which is no name.
	tableCells = regexp.MustCompile(`[0-9].*[,|]|[,|].*[0-9]`)
)

// eachListItem cuts a line that was pasted from a mail program into its items.
func eachListItem(line string, visit func(item string)) {
	if cell, rest, ok := cutCell(line, ','); ok && rest == "" { // a spreadsheet may have quoted the line
		line = cell
	}
	line = mailHeader.ReplaceAllString(line, "")
	for {
		line = strings.TrimLeft(line, ",; \t")
		item := listItem.FindString(line[:min(len(line), longestText)])
		if item == "" {
			return
		}
		line = line[len(item):]
		if item != `"` {
			visit(item)
		}
	}
}

// isAddressList tells a list of addresses from a table, which has either a
// header of several cells or other cells beside its addresses.
func isAddressList(text string) bool {
	lines, addresses, others := 0, 0, 0
	for line := range strings.SplitSeq(text, "\n") {
		if addresses == 0 && !strings.Contains(line, "@") {
			if strings.ContainsAny(strings.Trim(line, ",;\t: "), ",;\t|:") {
				return false
			}
			continue
		}
		lines += min(1, len(line))
		eachListItem(line, func(item string) {
			name, _, hasName := strings.Cut(item, "<")
			if isAddress(item) && (!hasName || item[0] == '"' || !tableCells.MatchString(name)) && !strings.Contains(item, "|") {
				addresses++
			} else {
				others++
			}
		})
	}
	return addresses >= max(1, 2*others) && others < max(2, lines)
}

// splitAddresses adds a row to t for each item of a list.
func (t *table) splitAddresses(text string) (err error) {
	number := 0
	for line := range strings.SplitSeq(text, "\n") {
		number++
		eachListItem(line, func(item string) { err = cmp.Or(err, t.add(number, []string{item})) })
	}
	return err
}
