package sheet

import (
	"regexp"
	"slices"
	"strings"
)

// noGrade is Moodle's blank.
const noGrade = "-"

// The grade columns of each system. The first group is the title, and the
// second, if any, the points that it is out of.
var gradeHeaders = map[Format]*regexp.Regexp{
	Plain:       regexp.MustCompile(`^(.*)$`),
	Canvas:      regexp.MustCompile(`^(.*?)(?: \([0-9]+\))?$`),
	Moodle:      regexp.MustCompile(`(?i)^(.*) \((?:real|brut|punkte|reale|cijfer)\)$`),
	Blackboard:  regexp.MustCompile(`^(.*?) ?(?:\[[^\[0-9]*([0-9.,]*)[^\[]*\])? ?\|[0-9]+$`),
	Brightspace: regexp.MustCompile(`(?i)^(.*) Points Grade(?: <.*?(?:MaxPoints:([0-9.,]+).*)?>)?$`),
}

// canvasPeople are the columns that Canvas's import wants first, in its order.
var canvasPeople = []string{"student", "lastname", "firstname", "id", "sisuserid", "sisloginid", "integrationid", "rootaccount", "section"}

var (
	moodleDownloaded = regexp.MustCompile(`(?i)^(last downloaded|zuletzt aus diesem kurs|dernier téléchargement|última descarga)`)
	unixTime         = regexp.MustCompile(`^[12][0-9]{9}$`)
	brightspaceGrade = regexp.MustCompile(`(?i)<.*>|\b(grade|numerator|denominator|symbol)\b`)
)

const endOfLine = "endoflineindicator"

func isPointsRow(name string) bool { return fold(name) == "pointspossible" }

// find returns the column whose header folds to name, or -1.
func (f *file) find(name string) int {
	return f.findTitle(func(title string) bool { return fold(title) == name })
}

func (f *file) anyHeader(pattern *regexp.Regexp) bool { return f.findTitle(pattern.MatchString) >= 0 }

func (f *file) findTitle(pass func(string) bool) int {
	for column := range f.header.cells {
		if pass(f.title(column)) {
			return column
		}
	}
	return -1
}

// recognise tells the format, and sets Canvas's own id apart from a student's.
func (f *file) recognise() Format {
	has := func(name string) bool { return f.find(name) >= 0 }
	below := f.rows[f.body:min(f.body+3, len(f.rows))]
	switch {
	case has("id") && (has("sisloginid") || has("sisuserid") || slices.ContainsFunc(below, func(r *row) bool { return isPointsRow(f.name(r)) })):
		if f.fields[canvasID] = f.find("id"); f.column(ID) == f.find("id") {
			delete(f.fields, ID)
		}
		return Canvas
	case has(endOfLine), has("orgdefinedid"):
		return Brightspace
	case f.has(Login) && (f.anyHeader(gradeHeaders[Blackboard]) || has("lastaccess") && has("availability")):
		return Blackboard
	case f.anyHeader(moodleDownloaded), f.has(GivenName) && f.anyHeader(gradeHeaders[Moodle]),
		has("idnumber") && has("institution") && has("department"):
		return Moodle
	}
	return Plain
}

// isDownloadTime finds, in any language, the column by which Moodle refuses to
// import over grades that are newer than the export.
func (f *file) isDownloadTime(column int) bool {
	return f.Format == Moodle && !f.isField(column) && (moodleDownloaded.MatchString(f.title(column)) ||
		column == len(f.header.cells)-1 && unixTime.MatchString(f.text(f.rows[f.body], column)))
}

// isOld reports whether a column holds grades that an import would write again.
func (f *file) isOld(column int) bool {
	title := f.title(column)
	switch {
	case f.Format == Canvas:
		return !slices.Contains(canvasPeople, fold(title))
	case f.isField(column):
		return false
	case f.Format == Moodle:
		return strings.HasSuffix(title, ")")
	case f.Format == Blackboard:
		return gradeHeaders[Blackboard].MatchString(title)
	}
	return f.Format == Brightspace && brightspaceGrade.MatchString(title)
}

var (
	canvasReserved = regexp.MustCompile(`(?i)\b(current|final|override) (score|points|grade)`)
	canvasItemID   = regexp.MustCompile(`\(([0-9]+)\)$`)
)

// newHeader returns the header under which the system will take a new column.
func (f *file) newHeader(title string) string {
	if f.Format == Brightspace {
		return title + " Points Grade"
	}
	if _, ofStudent := meaningOf(title); ofStudent || slices.Contains(canvasPeople, fold(title)) {
		title += " (Agon grade)"
	}
	if f.Format == Canvas {
		// Canvas drops the first as one of its totals, and reads the second
		// as the id of some other assignment.
		title = canvasReserved.ReplaceAllString(title, "$1-$2")
		title = canvasItemID.ReplaceAllString(title, "[$1]")
	}
	return title
}

// newColumnAdvice says what the teacher must do for a column the LMS lacks.
var newColumnAdvice = map[Format]string{
	Moodle:      "When importing, map %s to a new grade item, or to one that is out of 100.",
	Brightspace: "When importing, let Brightspace create %s as numeric, with a maximum of 100 points.",
	Blackboard: "Blackboard may import %s as text worth 0 points. To avoid that, create the column there first, " +
		"with the same name, and upload a fresh export as the roster.",
}
