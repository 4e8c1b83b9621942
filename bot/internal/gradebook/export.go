package gradebook

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/command"
	"github.com/agon-chat/agon/bot/internal/course"
	"github.com/agon-chat/agon/bot/internal/gradebook/sheet"
	"github.com/agon-chat/agon/bot/internal/view"
)

// A book is a course's grades, as one transaction found them.
type book struct {
	file    storedFile
	columns []sheet.Grades
	people  map[chat.UserID]course.Person
	notes   view.Message
}

func (g gradebook) export(ctx context.Context, c *command.Call) error {
	if c.Arg("format") == "json" {
		return view.Refuse("The gradebook is a table. For JSON, export one assignment or contest.").Then("Export grades", "admin export grades")
	}
	var b *book
	err := c.View(ctx, func() (err error) {
		b, err = g.gather(c.Scope)
		return err
	})
	if err != nil {
		return err
	}
	m, err := b.write()
	if err != nil {
		return err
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
		if refusal, ok := errors.AsType[*view.Refusal](err); ok {
			b.notes.Item("`%s` is blank. %s", a.ID, strings.TrimSpace(refusal.Text()))
		} else if err != nil {
			return nil, err
		}
		column := columnOf(a, activities)
		for user, grade := range grades {
			if _, ok := b.people[user]; !ok {
				b.people[user] = s.Person(user)
			}
			column.Scores[rowKey(b.people[user])] = grade
		}
		b.columns = append(b.columns, column)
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

// columnOf heads a column with the id too, since assignments of one template
// share a title. A column that the teacher made may go by either.
func columnOf(a course.Activity, all []course.Activity) sheet.Grades {
	id := string(a.ID)
	column := sheet.Grades{Title: a.Title + " (" + id + ")", Aliases: []string{id}, Scores: map[string]float64{}}
	if strings.EqualFold(a.Title, id) {
		column.Title = a.Title
	} else if !slices.ContainsFunc(all, func(o course.Activity) bool { return o.ID != a.ID && strings.EqualFold(o.Title, a.Title) }) {
		column.Aliases = append(column.Aliases, a.Title)
	}
	return column
}

func rowKey(p course.Person) string {
	if p.Student != "" {
		return string(p.Student)
	}
	return "user:" + string(p.User)
}

// rowless returns those who have no roster row, by name.
func (b *book) rowless() []sheet.Person {
	var people []course.Person
	for _, p := range b.people {
		if p.Student == "" {
			people = append(people, p)
		}
	}
	slices.SortFunc(people, course.ByName)
	rows := make([]sheet.Person, len(people))
	for i, p := range people {
		rows[i] = sheet.Person{UserID: string(p.User), Student: sheet.Student{Key: rowKey(p), Name: p.Name, Email: p.Email, ID: p.StudentID, Section: p.Section}}
	}
	return rows
}

func (b *book) write() (*view.Message, error) {
	columns := view.Count(len(b.columns), "column", "columns")
	original, err := b.file.scrubbed()
	if err != nil {
		return nil, err
	}
	if original == nil {
		m := view.Say("Here is the gradebook, with %s of grades out of 100. A blank is no grade.", columns).Append(&b.notes)
		m.Note("With your LMS's gradebook as the roster, you get that file back, ready to import.")
		return m.File("grades.csv", sheet.Table(b.columns, b.rowless())), nil
	}
	filled, err := sheet.Fill(original, b.columns, b.rowless())
	if err != nil {
		return nil, err
	}
	m := view.Say("Here is your %s file with %s of grades, ready to import.", filled.Format, columns)
	if filled.Format == sheet.Plain {
		m = view.Say("Here is your roster with %s of grades out of 100. A blank is no grade.", columns)
	}
	m.Append(&b.notes)
	for _, warning := range filled.Warnings {
		m.Item("%s", warning)
	}
	m.File("grades"+filled.Extension, filled.Data)
	if filled.Unlisted != nil {
		m.File("not-on-roster.csv", filled.Unlisted)
	}
	return m, nil
}
