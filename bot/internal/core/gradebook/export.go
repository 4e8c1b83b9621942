package gradebook

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/gradebook/sheet"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// A book is a course's grades, as one transaction found them.
type book struct {
	file    storedFile
	columns []column
	people  map[chat.UserID]course.Person
	notes   view.Message
	flagged bool // whether any grade awaits review
}

// A column holds the grades of one assignment or contest.
type column struct {
	title   string
	aliases []string
	scores  map[chat.UserID]float64
}

func (g gradebook) export(ctx context.Context, c *command.Call) error {
	if c.Arg("format") == "json" {
		return view.Refuse("The gradebook is a table. For JSON, export one assignment or contest.").Then("Export grades", "admin export grades")
	}
	g.working.Lock()
	defer g.working.Unlock()
	var b *book
	err := c.View(ctx, func() (err error) {
		b, err = g.gather(c.Scope)
		return err
	})
	if err != nil {
		return err
	}
	m, err := b.write(c)
	if err != nil {
		return err
	}
	if b.flagged {
		m.Button("Review", "admin review")
	}
	if !c.Course.Archived {
		m.Button("Claims", "admin roster claims").Button("Upload a roster", "admin roster upload")
	}
	return c.Reply(m)
}

func (g gradebook) gather(s *course.Scope) (*book, error) {
	b := &book{file: loadFile(s), people: map[chat.UserID]course.Person{}}
	activities := slices.DeleteFunc(s.Activities(), func(a course.Activity) bool { return a.Withdrawn })
	for _, a := range activities {
		grades, err := g.kinds.Of(a).Grades(s, a)
		if refusal, ok := view.AsRefusal(err); ok {
			b.notes.Item("`%s` is blank. %s", a.ID, strings.TrimSpace(refusal.Text()))
		} else if err != nil {
			return nil, err
		}
		for user := range grades {
			if _, ok := b.people[user]; !ok {
				b.people[user] = s.Person(user)
			}
		}
		b.columns = append(b.columns, columnOf(a, activities, grades))
		if kind, ok := g.kinds.Of(a).(activity.Reviewed); ok {
			b.noteUnsettled(s, kind, a)
		}
	}
	if b.file.data == nil { // a plain table lists those with no grade too
		for _, p := range s.Class() {
			b.people[p.User] = p
		}
	}
	for _, row := range former.All(s.Tx, s.Key()) {
		if p, ok := b.people[row.User]; ok && p.Student == "" {
			b.people[row.User] = course.Person{User: row.User, Name: row.Name, StudentID: row.ID, Email: row.Email, Section: row.Section}
		}
	}
	return b, nil
}

func (b *book) noteUnsettled(s *course.Scope, kind activity.Reviewed, a course.Activity) {
	held, flagged := kind.Unsettled(s, a)
	if held > 0 {
		b.notes.Item("`%s` includes %s still held back from students. An import may show them.", a.ID, phrase.Count(held, "grade", "grades"))
	}
	if flagged > 0 {
		b.notes.Item("`%s` includes %s flagged for review.", a.ID, phrase.Count(flagged, "grade", "grades"))
		b.flagged = true
	}
}

// columnOf heads a column with the id too, since assignments of one template
// share a title. A column that the teacher made may go by either.
func columnOf(a course.Activity, all []course.Activity, scores map[chat.UserID]float64) column {
	id := string(a.ID)
	c := column{title: a.Title + " (" + id + ")", aliases: []string{id}, scores: scores}
	if strings.EqualFold(a.Title, id) {
		c.title = a.Title
	} else if !slices.ContainsFunc(all, func(o course.Activity) bool { return o.ID != a.ID && strings.EqualFold(o.Title, a.Title) }) {
		c.aliases = append(c.aliases, a.Title)
	}
	return c
}

// table returns the grades of some people as a plain CSV file.
func (b *book) table(people []course.Person) []byte {
	rows := [][]string{course.PersonColumns()}
	for _, c := range b.columns {
		rows[0] = append(rows[0], c.title)
	}
	for _, p := range people {
		cells := p.Cells()
		for _, c := range b.columns {
			text := ""
			if score, ok := c.scores[p.User]; ok {
				text = sheet.FormatScore(score)
			}
			cells = append(cells, text)
		}
		rows = append(rows, cells)
	}
	return sheet.CSV(rows)
}

// inFile returns the grades of those who have a row in the file, given the
// key there of each stored row.
func (b *book) inFile(keys map[course.StudentKey]string) []sheet.Grades {
	var all []sheet.Grades
	for _, c := range b.columns {
		grades := sheet.Grades{Title: c.title, Aliases: c.aliases, Scores: map[string]float64{}}
		for user, score := range c.scores {
			if key, ok := keys[b.people[user].Student]; ok {
				grades.Scores[key] = score
			}
		}
		all = append(all, grades)
	}
	return all
}

func (b *book) write(c *command.Call) (*view.Message, error) {
	columns := phrase.Count(len(b.columns), "column", "columns")
	people := slices.SortedFunc(maps.Values(b.people), course.ByName)
	original, err := b.file.scrubbed()
	if err != nil {
		return nil, err
	}
	if original == nil {
		m := view.Say("Here is the gradebook, with %s of grades out of 100. A blank is no grade.", columns).Append(&b.notes)
		m.Note("With your LMS's gradebook as the roster, you get that file back, ready to import.")
		return m.File("grades.csv", b.table(people)), nil
	}
	f, err := sheet.Parse(original)
	if err != nil {
		return nil, view.Refuse("The stored roster can no longer be read: %s.", err).Then("Upload a roster", "admin roster upload")
	}
	keys := keysIn(f, b.file.rows)
	filled := f.Fill(b.inFile(keys), c.Has("keep"))
	m := view.Say("Here is your %s file with %s of grades, ready to import.", f.Format, columns)
	if f.Format == sheet.Plain {
		m = view.Say("Here is your roster with %s of grades, out of 100 unless noted below. A blank is no grade.", columns)
	}
	m.Append(mergedRows(f, keys)).Append(&b.notes)
	for _, warning := range filled.Warnings {
		m.Item("%s", warning)
	}
	m.File("grades"+filled.Extension, filled.Data)

	// Those with no row stay out of an LMS's file: Moodle would refuse all of
	// it, and Canvas would hand their grades to any student of the same name.
	unlisted := slices.DeleteFunc(people, func(p course.Person) bool { return keys[p.Student] != "" })
	if len(unlisted) > 0 {
		var names []string
		for _, p := range unlisted {
			names = append(names, "“"+p.Name+"”")
		}
		m.Item("Not on the roster, so listed in a file of their own: %s.", few(names)).File("not-on-roster.csv", b.table(unlisted))
	}
	return m.Append(differences(c, f, filled.Differences)), nil
}

// mergedRows points out the students of a file who have no stored row, because
// an earlier release took them for someone else.
func mergedRows(f *sheet.File, keys map[course.StudentKey]string) *view.Message {
	stored := map[string]bool{}
	for _, key := range keys {
		stored[key] = true
	}
	var missing []string
	for _, s := range f.Students {
		if !stored[s.Key] {
			missing = append(missing, fmt.Sprintf("row %d (%s)", s.Row, s.Name))
		}
	}
	if len(missing) == 0 {
		return new(view.Message)
	}
	return view.Say("*Check the roster before you import this.* When it was uploaded, these rows were missed, "+
		"or merged with another student's for having the same id or address: %s. "+
		"They get no grade here, and earlier exports may have given them the other student's. "+
		"Upload the roster again, and check who is linked to which row.", few(missing))
}
