package gradebook

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/gradebook/sheet"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/cell"
)

func (g gradebook) upload(ctx context.Context, c *command.Call) error {
	data, err := c.Read(ctx)
	if err != nil {
		return err
	}
	// Without the directory, each person is still matched at their next command.
	people, unlisted := directory(ctx, c)
	g.working.Lock()
	defer g.working.Unlock()
	roster, err := sheet.Read(data)
	if err != nil {
		return view.Refuse("The roster was not changed: %s.", err).Then("Send it again", "admin roster upload")
	}
	described := Describe(roster, notesShown)
	return c.Update(ctx, func() error {
		change := replaceRows(c.Scope, roster.Students)
		saveFile(c.Scope, data)
		matchAddresses(c, people)
		if err := g.kinds.Refresh(c.Scope); err != nil {
			return err
		}
		c.Staff().Audit("%s", phrase.Count(len(roster.Students), "student", "students"))
		m := new(view.Message).Append(described).Append(change.report())
		if unlisted != nil {
			m.Line("The workspace's members could not be listed just now, so each is matched by address at their next command.")
		}
		return c.Reply(m.Append(linkSummary(c.Scope)).Append(allNotes(roster)).
			Primary("Claims", "admin roster claims").Button("Export grades", "admin export grades"))
	})
}

func directory(ctx context.Context, c *command.Call) ([]chat.User, error) {
	if d, ok := c.Platform.(chat.Directory); ok {
		return d.People(ctx, c.Course.Space)
	}
	return nil, nil
}

// matchAddresses links those on the roster, and records nothing of anyone else.
func matchAddresses(c *command.Call, people []chat.User) {
	for _, u := range people {
		if _, ok := c.StudentByEmail(strings.ToLower(u.Email)); ok {
			c.UpsertMember(u, false)
		}
	}
	for _, m := range c.Members() {
		if m.Student == "" {
			c.UpsertMember(chat.User{ID: m.User}, false)
		}
	}
	for _, cl := range claims.All(c.Tx, c.Key()) { // they were promised a message
		if row, linked := c.Student(c.Person(cl.User).Student); linked {
			grant(c.Scope, cl.User, row)
		}
	}
}

// notesShown is how many skipped or doubtful rows a reply lists.
const notesShown = 5

// Describe says what was understood of a roster, and what was not, with
// at most that many rows of each kind.
func Describe(r *sheet.Roster, most int) *view.Message {
	source := "a " + string(r.Format) + " export"
	if r.Format == sheet.Plain {
		source = "a table"
	}
	m := view.Say("Read *%s* from %s.", phrase.Count(len(r.Students), "student", "students"), source)
	for _, use := range r.Columns {
		m.Item("%s: from %q", use.As, phrase.Shorten(use.Header, 40))
	}
	has := func(field sheet.Field) bool {
		return slices.ContainsFunc(r.Columns, func(u sheet.Use) bool { return u.As == field })
	}
	if !slices.ContainsFunc(r.Students, func(s sheet.Student) bool { return s.Name != s.Email && s.Name != s.ID }) {
		m.Line("No column has names, so addresses or ids stand in for them.")
	} else if has(sheet.GivenName) != has(sheet.FamilyName) {
		m.Line("Warning: only one part of each name was found. Head the columns First Name and Last Name to have both read.")
	}
	if names := sections(r.Students); len(names) > 0 {
		m.Line("Sections: %s.", few(names))
	}
	if r.Encoding != "" {
		m.Line("Warning: the file is not Unicode, so its encoding was assumed to be %s. If names look wrong, save it as CSV (UTF-8) and send it again.", r.Encoding)
	}
	listNotes(m, "Skipped", r.Skipped, most)
	listNotes(m, "Have a look at", r.Doubts, most)
	return m
}

func sections(students []sheet.Student) []string {
	var values, names []string
	for _, s := range students {
		values = append(values, phrase.Shorten(s.Section, longestSections))
	}
	sectionsOf, sizes := course.SplitSections(values), map[string]int{}
	for _, value := range values {
		for _, name := range sectionsOf[value] {
			sizes[name]++
			if sizes[name] == 1 && name != "" {
				names = append(names, name)
			}
		}
	}
	for i, name := range names {
		names[i] = phrase.Shorten(name, 40) + " (" + phrase.Number(sizes[name]) + ")"
	}
	return names
}

func listNotes(m *view.Message, lead string, notes []sheet.Note, most int) {
	if len(notes) == 0 {
		return
	}
	m.Line("%s %s:", lead, phrase.Count(len(notes), "row", "rows"))
	for _, n := range notes[:min(len(notes), most)] {
		m.Item("%s", n.String())
	}
	if len(notes) > most {
		m.Item("and %s more", phrase.Number(len(notes)-most))
	}
}

// allNotes attaches the notes, if there are more than a reply lists.
func allNotes(r *sheet.Roster) *view.Message {
	m := new(view.Message)
	if max(len(r.Skipped), len(r.Doubts)) <= notesShown {
		return m
	}
	var rows [][]string
	for _, n := range r.Skipped {
		rows = append(rows, []string{strconv.Itoa(n.Row), "yes", n.Text})
	}
	for _, n := range r.Doubts {
		rows = append(rows, []string{strconv.Itoa(n.Row), "no", n.Text})
	}
	return m.File("roster-notes.csv", cell.CSV([]string{"row", "skipped", "note"}, rows))
}
