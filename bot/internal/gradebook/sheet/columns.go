package sheet

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// writer builds an Export.
type writer struct {
	*file
	others  []Person
	columns []column
	export  Export
}

// column is a column of the result.
type column struct {
	from   int     // where it is in the original, or -1 if it is new
	header string  // of a new one
	grades *Grades // nil if it is only copied
	outOf  float64
}

func (w *writer) warn(format string, args ...any) {
	w.export.Warnings = append(w.export.Warnings, fmt.Sprintf(format, args...))
}

// plan chooses the columns: those about people, the grades, and then whatever
// the format wants last.
func (w *writer) plan(grades []Grades) {
	filled := map[int]column{}
	var added []column
	var addedNames []string
	for i := range grades {
		if c, ok := w.existing(&grades[i], filled); ok {
			filled[c.from] = c
			continue
		}
		added = append(added, column{from: -1, header: w.newHeader(grades[i].Title), grades: &grades[i], outOf: 100})
		addedNames = append(addedNames, quote(grades[i].Title))
	}
	if advice, ok := newColumnAdvice[w.Format]; ok && added != nil {
		w.warn(advice, few(addedNames))
	}

	var last []column
	var unknown []string
	for i := range w.width() {
		c, isFilled := filled[i]
		switch {
		case isFilled:
			w.columns = append(w.columns, c)
		case w.isDownloadTime(i):
			// With new columns alone it guards nothing, and would make Moodle
			// refuse every import after the first.
			if len(filled) > 0 {
				last = append(last, column{from: i})
			}
		case fold(w.title(i)) == endOfLine, w.isOld(i), w.Format != Plain && w.title(i) == "":
		default:
			w.columns = append(w.columns, column{from: i})
			if w.Format == Plain && !w.isField(i) && w.title(i) != "" && w.mostly(w.body, i, isNumber) {
				unknown = append(unknown, quote(w.title(i)))
			}
		}
	}
	if unknown != nil {
		w.warn("The file still has its old numbers under %s. If you import it, leave those out, or they may undo newer grades.", few(unknown))
	}
	if w.Format == Brightspace {
		last = append(last, column{from: -1, header: "End-of-Line Indicator"})
	}
	if w.Format == Canvas {
		slices.SortStableFunc(w.columns, func(a, b column) int { return w.canvasPlace(a) - w.canvasPlace(b) })
	}
	w.columns = slices.Concat(w.columns, added, last)
}

func (w *writer) canvasPlace(c column) int {
	if c.grades != nil {
		return len(canvasPeople)
	}
	return slices.Index(canvasPeople, fold(w.title(c.from)))
}

// width counts a plain table's notes beyond its header too.
func (w *writer) width() int {
	if w.Format == Plain {
		return w.widest
	}
	return len(w.header.cells)
}

// existing finds the column that the file already has for g.
func (w *writer) existing(g *Grades, taken map[int]column) (column, bool) {
	for _, title := range append([]string{g.Title}, g.Aliases...) {
		if c, ok := w.titled(tidy(title), g, taken); ok {
			return c, true
		}
	}
	return column{}, false
}

func (w *writer) titled(title string, g *Grades, taken map[int]column) (column, bool) {
	for i := range w.header.cells {
		header := strings.TrimPrefix(w.title(i), "'")
		m := gradeHeaders[w.Format].FindStringSubmatch(header)
		if m == nil { // one of Agon's own, not yet imported
			m = []string{header, header}
		}
		if _, isTaken := taken[i]; isTaken || w.isField(i) || w.isCanvasTotal(i) || !w.isTitle(m[1], title) {
			continue
		}
		c := column{from: i, grades: g, outOf: 100}
		if points := w.points(i, m); points > 0 && points != 100 {
			c.outOf = points
			w.warn("%s is out of %s in %s, so its scores were scaled to that.", quote(title), formatScore(points), w.Format)
		} else if points <= 0 && w.Format != Plain {
			w.warn("The scores for %s are out of 100: check that its item in %s is too.", quote(title), w.Format)
		}
		if w.keepsOldGrades(c) {
			w.warn("Under %s, those with no grade in Agon keep what the roster file had. "+
				"If that has changed since, upload a fresh export first.", quote(title))
		}
		return c, true
	}
	return column{}, false
}

func (w *writer) isCanvasTotal(i int) bool {
	return w.Format == Canvas && (!w.isOld(i) || canvasReserved.MatchString(w.title(i)) && !canvasItemID.MatchString(w.title(i)))
}

func (w *writer) isTitle(found, title string) bool {
	found = strings.ToLower(found)
	if found == strings.ToLower(title) || found == strings.ToLower(w.newHeader(title)) {
		return true
	}
	// Moodle puts the kind of activity in front: "Assignment: Essay".
	kind, name, _ := strings.Cut(found, ": ")
	return w.Format == Moodle && name == strings.ToLower(title) && !strings.ContainsAny(kind, "0123456789")
}

// points returns what a grade column is out of, or 0 if the file does not say.
func (w *writer) points(i int, header []string) float64 {
	var text string
	if len(header) > 2 {
		text = header[2]
	} else if r := w.pointsRow(); r != nil {
		text = w.text(r, i)
	}
	points, _ := parseNumber(text)
	return points
}

func (f *file) pointsRow() *row {
	if i := slices.IndexFunc(f.rows, func(r *row) bool { return r.kind == pointsRow }); i >= 0 {
		return f.rows[i]
	}
	return nil
}

// keepsOldGrades reports whether c has grades that Agon has none to put over.
// They stay, because a blank would wipe them out.
func (w *writer) keepsOldGrades(c column) bool {
	return slices.ContainsFunc(w.rows, func(r *row) bool {
		_, graded := c.grades.Scores[r.key]
		return r.kind == studentRow && !graded && strings.Trim(w.text(r, c.from), noGrade) != ""
	})
}

func (c column) score(key string) (float64, bool) {
	if c.grades == nil || key == "" {
		return 0, false
	}
	score, ok := c.grades.Scores[key]
	return math.Round(score*c.outOf) / 100, ok
}

func formatScore(score float64) string {
	return strconv.FormatFloat(math.Round(score*100)/100, 'f', -1, 64)
}

// parseNumber takes a last point or comma for the decimal mark, unless exactly
// three digits follow it: gradebooks show two, or five.
func parseNumber(text string) (float64, bool) {
	whole, fraction := text, ""
	if i := strings.LastIndexAny(text, ".,"); i >= 0 && len(text)-i != 4 {
		whole, fraction = text[:i], text[i+1:]
	}
	digits := strings.NewReplacer(",", "", ".", "", " ", "").Replace(whole) + "." + fraction
	n, err := strconv.ParseFloat(digits, 64)
	return n, err == nil
}

func isNumber(text string) bool {
	_, ok := parseNumber(text)
	return ok
}
