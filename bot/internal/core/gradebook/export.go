package gradebook

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/gradebook/sheet"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/base/cell"
)

// A Book is a course's grades, as one transaction found them.
type Book struct {
	file    storedFile
	columns []column
	people  map[course.MemberID]course.Person // only their grades are written
	caveats []Caveat
}

// A Caveat is what staff should know about the column of one assignment or contest.
type Caveat struct {
	Activity      course.ActivityID
	Blank         *refusal.Error // why the column has no grades, if they were refused
	Points        float64        // what the activity is out of, or 0 for 100
	Held, Flagged int            // how many grades are held back from students, and flagged for review
}

// Exported is a gradebook as a file.
type Exported struct {
	Data      []byte
	Extension string
	// Format is that of the uploaded roster, which has been filled in. It is empty if the course has no roster.
	Format   sheet.Format
	Columns  int
	Caveats  []Caveat
	Warnings []phrase.Phrase
	// Differences are the marks in the uploaded file that are not the same as Agon's.
	Differences []Difference
	// Unstored are the students of the file who have no stored row, and so no
	// grade, because an earlier release took them for someone else.
	Unstored []sheet.Student
	// Unlisted are the people with grades whom the file does not list. UnlistedCSV has their grades.
	Unlisted    []course.Person
	UnlistedCSV []byte
}

// A Difference is a sheet.Difference with the student's name.
type Difference struct {
	sheet.Difference
	Name string
}

// A column holds the grades of one assignment or contest.
type column struct {
	title   string
	aliases []string
	points  float64                     // what it is out of
	scores  map[course.MemberID]float64 // out of 100
	excused []course.MemberID
}

// Export writes the grades into the course's roster file, or else into a plain table. They replace the file's
// own marks, unless keepMarks is set. Gather is to open a read transaction for [Gradebook.Gather].
// Call Export outside any transaction: it is slow, and it waits until no other roster file is being worked on.
func (g Gradebook) Export(gather func() (*Book, error), keepMarks bool) (Exported, error) {
	g.fileLock.Lock()
	defer g.fileLock.Unlock()
	b, err := gather()
	if err != nil {
		return Exported{}, err
	}
	return b.write(keepMarks)
}

// Gather reads the course's grades, including those that are held back, for [Gradebook.Export].
func (g Gradebook) Gather(by course.Teacher) (*Book, error) {
	s := by.Scope
	b := &Book{file: loadFile(s), people: map[course.MemberID]course.Person{}}
	// An LMS shows a column to the whole class, who must not see what was set for only some of them.
	activities := slices.DeleteFunc(s.Activities(), func(a course.Activity) bool { return a.Withdrawn || a.Limited })
	for _, a := range activities {
		grades, err := g.kinds.Of(a).Grades(s, a)
		blank, refused := refusal.As(err)
		if err != nil && !refused {
			return nil, err
		}
		c := columnOf(a, activities, grades)
		caveat := Caveat{Activity: a.ID, Blank: blank, Points: a.Points, Held: grades.Held, Flagged: grades.Flagged}
		for _, user := range slices.AppendSeq(slices.Clone(c.excused), maps.Keys(c.scores)) {
			if _, ok := b.people[user]; ok {
				continue
			}
			if m, _ := s.Member(user); m.MergedInto == "" {
				b.people[user] = s.Person(user)
			}
		}
		b.columns = append(b.columns, c)
		if caveat != (Caveat{Activity: a.ID}) {
			b.caveats = append(b.caveats, caveat)
		}
	}
	if b.file.data == nil { // a plain table lists those with no grade too
		for _, p := range s.Class() {
			b.people[p.ID()] = p
		}
	}
	for _, row := range former.All(s.Tx, s.Key()) {
		if p, ok := b.people[row.User]; ok && p.Student == "" {
			b.people[row.User] = course.Person{
				User: row.User, Name: row.Name, StudentID: row.ID, Email: row.Email, Section: row.Section,
			}
		}
	}
	return b, nil
}

// columnOf heads a column with the id too, since assignments of one template
// share a title. A column that the teacher made may go by either.
func columnOf(a course.Activity, all []course.Activity, grades activity.Grades) column {
	id := string(a.ID)
	c := column{
		title: a.Title + " (" + id + ")", aliases: []string{id}, points: cmp.Or(a.Points, 100),
		scores: grades.Scores, excused: grades.Excused,
	}
	sharesTitle := func(o course.Activity) bool { return o.ID != a.ID && strings.EqualFold(o.Title, a.Title) }
	if strings.EqualFold(a.Title, id) {
		c.title = a.Title
	} else if !slices.ContainsFunc(all, sharesTitle) {
		c.aliases = append(c.aliases, a.Title)
	}
	return c
}

// table returns the grades of some people as a plain CSV file.
func (b *Book) table(people []course.Person) []byte {
	rows := [][]string{course.PersonColumns()}
	for _, c := range b.columns {
		rows[0] = append(rows[0], c.title)
	}
	for _, p := range people {
		cells := p.Cells()
		for _, c := range b.columns {
			text := ""
			if score, ok := c.scores[p.ID()]; ok {
				text = sheet.FormatScore(score * c.points / 100)
			} else if slices.Contains(c.excused, p.ID()) {
				text = sheet.Excused
			}
			cells = append(cells, text)
		}
		rows = append(rows, cells)
	}
	return sheet.CSV(rows)
}

// inFile returns the grades of those who have a row in the file, given the
// key there of each stored row.
func (b *Book) inFile(keys map[course.StudentKey]string) []sheet.Grades {
	var all []sheet.Grades
	for _, c := range b.columns {
		grades := sheet.Grades{Title: c.title, Aliases: c.aliases, Points: c.points, Scores: map[string]float64{}, Excused: map[string]bool{}}
		for user, score := range c.scores {
			if key, ok := keys[b.people[user].Student]; ok {
				grades.Scores[key] = score
			}
		}
		for _, user := range c.excused {
			if key, ok := keys[b.people[user].Student]; ok {
				grades.Excused[key] = true
			}
		}
		all = append(all, grades)
	}
	return all
}

func (b *Book) write(keepMarks bool) (Exported, error) {
	x := Exported{Columns: len(b.columns), Caveats: b.caveats}
	people := slices.SortedFunc(maps.Values(b.people), course.ByName)
	original, err := b.file.scrubbed()
	if err != nil {
		return Exported{}, err
	}
	if original == nil {
		x.Data, x.Extension = b.table(people), ".csv"
		return x, nil
	}
	f, err := sheet.Parse(original)
	if err != nil {
		return Exported{}, refusal.Conflict("The stored roster can no longer be read: %s.", err).Because(ErrUnreadable)
	}
	keys := keysIn(f, b.file.rows)
	filled := f.Fill(b.inFile(keys), keepMarks)
	x.Data, x.Extension, x.Warnings = filled.Data, filled.Extension, filled.Warnings
	x.Format = f.Format
	x.Differences = withNames(f, filled.Differences)
	x.Unstored = unstored(f, keys)

	// Those with no row stay out of an LMS's file: Moodle would refuse all of
	// it, and Canvas would hand their grades to any student of the same name.
	x.Unlisted = slices.DeleteFunc(people, func(p course.Person) bool { return keys[p.Student] != "" })
	if len(x.Unlisted) > 0 {
		x.UnlistedCSV = b.table(x.Unlisted)
	}
	return x, nil
}

func withNames(f *sheet.File, differences []sheet.Difference) []Difference {
	names := map[string]string{}
	for _, s := range slices.Concat(f.Students, f.Left) {
		names[s.Key] = s.Name
	}
	var named []Difference
	for _, d := range differences {
		named = append(named, Difference{d, names[d.Key]})
	}
	return named
}

// unstored returns the students of a file whom keys maps no stored row to.
func unstored(f *sheet.File, keys map[course.StudentKey]string) []sheet.Student {
	stored := map[string]bool{}
	for _, key := range keys {
		stored[key] = true
	}
	return slices.DeleteFunc(slices.Clone(f.Students), func(s sheet.Student) bool { return stored[s.Key] })
}

// DifferencesCSV returns all of the differing marks as a file.
func (x Exported) DifferencesCSV() []byte {
	var rows [][]string
	for _, d := range x.Differences {
		exported := d.New
		if d.Kept {
			exported = d.Old
		}
		rows = append(rows, []string{d.Name, d.Title, d.Old, d.New, exported})
	}
	return cell.CSV([]string{"name", "column", "uploaded", "agon", "exported"}, rows)
}
