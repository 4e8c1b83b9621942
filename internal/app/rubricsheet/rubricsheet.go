// Package rubricsheet reads a rubric from the cells of a spreadsheet: a grid
// with a row for each criterion and a column for each level, or Canvas's CSV.
// Its errors are sentences for a teacher.
package rubricsheet

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/agon-chat/agon/session"
)

const layout = `Give each criterion a row and each level a column, with the points in the heading, as in "Good (3)", or in each cell, as in "Cites the study (3 points)".`

// Read returns a valid rubric. Each row's id is made from its title.
func Read(cells [][]string) (session.Rubric, error) {
	header := slices.IndexFunc(cells, func(row []string) bool { return filled(row) >= 2 && len(row) >= 3 })
	if header < 0 {
		return nil, errors.New("The sheet has no rubric. " + layout)
	}
	title := titleColumn(cells[header:])
	readRow := grid{cells[header], title}.row
	if column(cells[header], "rating points") >= 0 {
		readRow = (&canvas{header: cells[header]}).row
	}
	var rubric session.Rubric
	for i := header + 1; i < len(cells); i++ {
		if filled(cells[i]) < 2 || total.MatchString(cell(cells[i], title)) {
			continue // a blank row, a heading or a sum
		}
		row, err := readRow(cells[i])
		if err != nil {
			return nil, fmt.Errorf("Row %d of the sheet: %w", i+1, err)
		}
		row.ID = idFor(row.Title, rubric)
		rubric = append(rubric, row)
		if err := validate(rubric); err != nil {
			return nil, fmt.Errorf("Row %d of the sheet: %w", i+1, err)
		}
	}
	if len(rubric) == 0 {
		return nil, errors.New("The sheet has headings but no criteria. " + layout)
	}
	return rubric, nil
}

// titleColumn returns the column whose heading says that it has the criteria, or else the first that is not empty.
func titleColumn(rows [][]string) int {
	if i := slices.IndexFunc(rows[0], criterion.MatchString); i >= 0 {
		return i
	}
	for i := range rows[0] {
		if slices.ContainsFunc(rows, func(row []string) bool { return cell(row, i) != "" }) {
			return i
		}
	}
	return 0
}

func validate(rubric session.Rubric) error {
	anyBrief := session.Brief{Type: session.Socratic, Scenario: "Any."}
	return session.Exercise{Brief: anyBrief, Materials: session.Materials{Rubric: rubric}}.Validate()
}

func cell(row []string, i int) string {
	if i < 0 || i >= len(row) {
		return ""
	}
	return strings.Join(strings.Fields(row[i]), " ")
}

func filled(row []string) (n int) {
	for i := range row {
		if cell(row, i) != "" {
			n++
		}
	}
	return n
}

func column(header []string, name string) int {
	return slices.IndexFunc(header, func(h string) bool { return strings.EqualFold(strings.TrimSpace(h), name) })
}

const (
	number = `(\d+(?:[.,]\d{1,2})?)`
	unit   = `\s*(?:points?|pts?|marks?)\b\.?`
)

var (
	total = regexp.MustCompile(`(?i)^totals?(?: (?:points|marks|score))?:?$`)

	criterion    = regexp.MustCompile(`(?i)^\s*criteri(?:on|a)\s*(?:$|[(\[])`)
	levelHeading = regexp.MustCompile(`(?i)[(\[]` + number + `[)\]]|` + number + unit)

	// notLevel matches the headings of a grid's other columns, and weight those that scale a row.
	notLevel = regexp.MustCompile(`(?i)^(?:description|comments?|remarks?|notes?|feedback|score|total|(?:max(?:imum)?\.? )?(?:points|pts|marks?))$`)
	weight   = regexp.MustCompile(`(?i)^weight`)

	// In a cell, a number is the points only if it has a unit and is set apart, at either end.
	cellPoints = []*regexp.Regexp{
		regexp.MustCompile(`(?i)^[(\[]?` + number + unit + `(?:\s*[)\]:–—-]+\s*|$)`),
		regexp.MustCompile(`(?i)\s*[(\[]` + number + unit + `[)\]]\.?$`),
		regexp.MustCompile(`(?i)[.:;–—]\s+` + number + unit + `$`),
	}
	barePoints    = regexp.MustCompile(`^[(\[]` + number + `[)\]]\s*|\s*[(\[]` + number + `[)\]]$`)
	headingPoints = regexp.MustCompile(`(?i)[(\[]` + number + `(?:` + unit + `)?[)\]]|` + number + unit + `|^\D*` + number + `\D*$`)
	pointsRange   = regexp.MustCompile(`(?i)\d\s*(?:[-–—]|to)\s*[>]?\d[\d.,]*(?:` + unit + `|[)\]]|$)`)
)

// pointsIn returns the number that a pattern's groups find in text.
func pointsIn(pattern *regexp.Regexp, text string) (float64, bool) {
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	return parsePoints(strings.Join(match[1:], ""))
}

func parsePoints(text string) (float64, bool) {
	points, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return points, err == nil
}

// A grid has the criterion in one column, and a level in each of the others.
type grid struct {
	header []string
	title  int // the criterion's column
}

func (g grid) row(cells []string) (session.Row, error) {
	row := session.Row{Title: cell(cells, g.title), About: cell(cells, column(g.header, "description"))}
	if heading := cell(g.header, g.title); levelHeading.MatchString(heading) && !criterion.MatchString(heading) {
		return row, fmt.Errorf(`The first column, %.40q, looks like a level. Head the column that names the criteria "Criterion".`, heading)
	}
	for i := range cells {
		heading, text := cell(g.header, i), cell(cells, i)
		if i == g.title || text == "" || notLevel.MatchString(heading) {
			continue
		}
		if weight.MatchString(heading) {
			return row, errors.New("A rubric has no weights. Multiply each level's points by the weight, write them in its cell, and remove that column.")
		}
		level, err := gridLevel(heading, text)
		if err != nil {
			return row, err
		}
		row.Levels = append(row.Levels, level)
	}
	return row, nil
}

// gridLevel prefers the points that a cell names as such, then its heading's, then a bare number in brackets.
func gridLevel(heading, text string) (session.Level, error) {
	for _, pattern := range cellPoints {
		if points, ok := pointsIn(pattern, text); ok {
			return session.Level{Points: points, Means: cmp.Or(pattern.ReplaceAllString(text, ""), heading)}, nil
		}
	}
	if pointsRange.MatchString(heading) || pointsRange.MatchString(text) && !strings.ContainsAny(heading, "0123456789") {
		return session.Level{}, fmt.Errorf("The level under %.40q has a range of points. Give it one number.", heading)
	}
	if points, ok := pointsIn(headingPoints, heading); ok {
		return session.Level{Points: points, Means: text}, nil
	}
	if points, ok := pointsIn(barePoints, text); ok {
		return session.Level{Points: points, Means: cmp.Or(barePoints.ReplaceAllString(text, ""), heading)}, nil
	}
	return session.Level{}, fmt.Errorf("The level under %.40q has no points. %s", heading, layout)
}

// canvas reads rows that have the rubric's name, the criterion, and then a name, a description and points for each level.
type canvas struct {
	header []string
	name   string // of the rubric, once a row has given it
}

func (c *canvas) row(cells []string) (session.Row, error) {
	name := cell(cells, column(c.header, "rubric name"))
	if c.name = cmp.Or(c.name, name); name != "" && name != c.name {
		return session.Row{}, fmt.Errorf("The file has two rubrics, %.40q and %.40q. Export only one.", c.name, name)
	}
	row := session.Row{Title: cell(cells, column(c.header, "criteria name"))}
	// A row may have more levels than the header has columns for.
	for i := column(c.header, "rating points"); i-2 < len(cells); i += 3 {
		words := slices.DeleteFunc([]string{cell(cells, i-2), cell(cells, i-1)}, func(text string) bool { return text == "" })
		if len(words) == 0 && cell(cells, i) == "" {
			continue
		}
		points, ok := parsePoints(cell(cells, i))
		if !ok {
			return row, fmt.Errorf("The points of the rating %.40q are %.20q, which is no number.", cell(cells, i-2), cell(cells, i))
		}
		row.Levels = append(row.Levels, session.Level{Points: points, Means: strings.Join(words, ": ")})
	}
	row.About = cell(cells, column(c.header, "criteria description"))
	return row, nil
}

var (
	accents = regexp.MustCompile(`\pM`)
	idWord  = regexp.MustCompile(`[a-z0-9]+`)
)

// longestID leaves room for a number after it.
const longestID = 30

func idFor(title string, earlier session.Rubric) string {
	plain := accents.ReplaceAllString(norm.NFKD.String(strings.ToLower(title)), "")
	base := strings.Join(idWord.FindAllString(plain, 3), "-")
	base = cmp.Or(strings.TrimRight(base[:min(longestID, len(base))], "-"), fmt.Sprint("row-", len(earlier)+1))
	id := base
	for n := 2; slices.ContainsFunc(earlier, func(r session.Row) bool { return r.ID == id }); n++ {
		id = fmt.Sprint(base, "-", n)
	}
	return id
}
