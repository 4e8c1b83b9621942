package sheet

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

// writer builds an Export.
type writer struct {
	*File
	pointsRow *row
	keep      bool // the marks that the file has
	columns   []column
	Export
}

// column is a column of the result.
type column struct {
	from   int     // where it is in the original, or -1 if it is new
	header string  // of a new one
	grades *Grades // nil if it is only copied
	outOf  float64
	kept   map[*row]bool // the rows whose old marks stay
}

func (w *writer) warn(format string, args ...any) {
	w.Warnings = append(w.Warnings, phrase.New(format, args...))
}

// plan chooses the columns: those about people, the grades, and then whatever
// the format wants last.
func (w *writer) plan(grades []Grades) {
	filled := map[int]column{}
	var added []column
	addedNames := map[float64][]string{} // by their points
	for i := range grades {
		w.warnOfExcused(&grades[i])
		if c, ok := w.existing(&grades[i], filled); ok {
			filled[c.from] = c
			continue
		}
		added = append(added, column{from: -1, header: w.newHeader(normalizeText(grades[i].Title)), grades: &grades[i], outOf: grades[i].outOf()})
		addedNames[grades[i].outOf()] = append(addedNames[grades[i].outOf()], quote(grades[i].Title))
	}
	if advice, ok := newColumnAdvice[w.Format]; ok {
		for _, points := range slices.Sorted(maps.Keys(addedNames)) {
			w.warn(advice, few(addedNames[points]), FormatScore(points))
		}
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
		case foldHeader(w.title(i)) == endOfLine, w.holdsOldGrades(i), w.Format != Plain && w.title(i) == "":
		default:
			w.columns = append(w.columns, column{from: i})
			if w.Format == Plain && !w.isField(i) && w.title(i) != "" && w.mostly(w.body, i, isNumber) {
				unknown = append(unknown, quote(w.title(i)))
			}
		}
	}
	if unknown != nil {
		w.warn("The file still has its old numbers under %s. "+
			"If you import it, leave those out, or they may undo newer grades.", few(unknown))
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
	return slices.Index(canvasPeople, foldHeader(w.title(c.from)))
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
		if c, ok := w.titled(normalizeText(title), g, taken); ok {
			return c, true
		}
	}
	return column{}, false
}

// titled finds a grade column with that title which is not yet taken, and compares its marks with g.
func (w *writer) titled(title string, g *Grades, taken map[int]column) (column, bool) {
	for i := range w.header.cells {
		header := strings.TrimPrefix(w.title(i), "'")
		m := gradeHeaders[w.Format].FindStringSubmatch(header)
		if m == nil || w.Format == Plain && w.isTitle(header, title) { // the header is the title alone
			m = []string{header, header}
		}
		if _, isTaken := taken[i]; isTaken || w.isField(i) || w.isCanvasTotal(i) || !w.isTitle(m[1], title) {
			continue
		}
		points := w.points(i, m)
		c := column{from: i, grades: g, outOf: cmp.Or(points, g.outOf()), kept: map[*row]bool{}}
		if points == 0 {
			w.warn("The scores for %s are out of %s: check that its column is too.", quote(title), FormatScore(g.outOf()))
		} else if points != g.outOf() {
			w.warn("%s is out of %s in the file, so its scores were scaled to that.", quote(title), FormatScore(points))
		}
		w.compare(c, title)
		return c, true
	}
	return column{}, false
}

func (w *writer) isCanvasTotal(i int) bool {
	return w.Format == Canvas && (!w.holdsOldGrades(i) ||
		canvasReserved.MatchString(w.title(i)) && !canvasItemID.MatchString(w.title(i)))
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

var (
	firstNumber = regexp.MustCompile(`[0-9]+([.,][0-9]+)*`)
	upperBound  = regexp.MustCompile(`max|possible|available|outof`)
	excused     = regexp.MustCompile(`(?i)^(exc?|excused?|exempt(ed)?)$`)
)

// points returns what a grade column is out of, or 0 if the file does not say.
// It may say so in the header, in a row of points, or in a column such as
// "Essay - Max Points", which may be just "Max Points" if it comes next.
func (w *writer) points(i int, header []string) float64 {
	places := []string{strings.Join(header[2:], "")}
	if w.pointsRow != nil {
		places = append(places, w.text(w.pointsRow, i))
	}
	for j := range w.header.cells {
		label := strings.Replace(foldHeader(w.title(j)), foldHeader(header[1]), "", 1)
		isOurs := j == i+1 || label != foldHeader(w.title(j))
		if isOurs && pointsLabel.MatchString(label) && upperBound.MatchString(label) {
			for _, r := range w.rows[w.body:] {
				places = append(places, w.text(r, j))
			}
		}
	}
	for _, text := range places {
		if points, ok := parseNumber(firstNumber.FindString(text)); ok {
			return points
		}
	}
	return 0
}

// compare finds the marks in c that differ from Agon's, and decides which stay.
// A mark also stays if Agon has none, because a blank would wipe it out.
func (w *writer) compare(c column, title string) {
	stale := false
	for _, r := range w.rows {
		old := w.text(r, c.from)
		score, graded := c.score(r)
		number, isNumber := parseNumber(old)
		switch {
		case r.kind != studentRow, strings.Trim(old, noGrade) == "":
		case w.writesExcused(c, r) && excused.MatchString(old):
		case w.writesExcused(c, r):
			c.kept[r] = w.keep
			w.Differences = append(w.Differences, Difference{r.key, title, old, Excused, c.kept[r]})
		case !graded:
			stale = true
		case !isNumber || FormatScore(number) != FormatScore(score):
			c.kept[r] = w.keep || excused.MatchString(old)
			w.Differences = append(w.Differences, Difference{r.key, title, old, FormatScore(score), c.kept[r]})
		}
	}
	if stale {
		w.warn("Under %s, those with no grade in Agon keep what the roster file had. "+
			"If that has changed since, upload a fresh export first.", quote(title))
	}
}

// writesExcused reports whether a cell is to say that its student is excused.
func (w *writer) writesExcused(c column, r *row) bool {
	_, byHand := excusalAdvice[w.Format]
	return !byHand && c.grades != nil && c.grades.Excused[r.key] && !c.kept[r]
}

// warnOfExcused names those whom the teacher must excuse by hand, where the file cannot say it.
func (w *writer) warnOfExcused(g *Grades) {
	var names []string
	for _, s := range w.Students {
		if g.Excused[s.Key] {
			names = append(names, s.Name)
		}
	}
	if advice, byHand := excusalAdvice[w.Format]; byHand && names != nil {
		w.warn(advice, quote(g.Title), strings.Join(names, "; "))
	}
}

// score returns what to write in a row, or false to leave the cell as it is.
func (c column) score(r *row) (float64, bool) {
	if c.grades == nil || r.key == "" || c.kept[r] {
		return 0, false
	}
	score, ok := c.grades.Scores[r.key]
	return math.Round(score*c.outOf) / 100, ok
}

// FormatScore writes a score with at most two decimals.
func FormatScore(score float64) string {
	return strconv.FormatFloat(math.Round(score*100)/100, 'f', -1, 64)
}

var withoutGrouping = strings.NewReplacer(",", "", ".", "", " ", "")

// parseNumber takes a last point or comma for the decimal mark, unless exactly
// three digits follow it: gradebooks show two, or five.
func parseNumber(text string) (float64, bool) {
	whole, fraction := text, ""
	if i := strings.LastIndexAny(text, ".,"); i >= 0 && len(text)-i != 4 {
		whole, fraction = text[:i], text[i+1:]
	}
	digits := withoutGrouping.Replace(whole) + "." + fraction
	n, err := strconv.ParseFloat(digits, 64)
	return n, err == nil
}

func isNumber(text string) bool {
	_, ok := parseNumber(text)
	return ok
}
