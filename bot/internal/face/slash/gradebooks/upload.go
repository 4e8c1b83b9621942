package gradebooks

import (
	"context"
	"strconv"

	"github.com/agon-chat/agon/bot/internal/core/gradebook"
	"github.com/agon-chat/agon/bot/internal/core/gradebook/sheet"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/cell"
)

func (g commands) upload(ctx context.Context, c *command.Call) error {
	data, err := c.Read(ctx)
	if err != nil {
		return err
	}
	// Without the directory, each person is still matched at their next command.
	people, directoryErr := gradebook.ListPeople(ctx, c.Scope)
	err = g.core.WithFile(data, func(f gradebook.File) error {
		described := Describe(f.Roster, notesShown)
		return c.Update(ctx, func() error {
			change, err := g.core.Upload(c.Teacher(), f, people)
			if err != nil {
				return err
			}
			m := new(view.Message).Append(described).Append(describeChange(change))
			if directoryErr != nil {
				m.Line("The workspace's members could not be listed just now, so each is matched by address at their next command.")
			}
			m.Append(linkSummary(c.Teacher())).Append(allNotes(f.Roster))
			return c.Reply(m.Primary("Claims", "admin roster claims").Button("Export grades", "admin export grades"))
		})
	})
	return view.Advise(err, gradebook.ErrUnreadable, view.Next("Send it again", "admin roster upload"))
}

// notesShown is how many skipped rows, doubtful rows or differing marks a reply lists.
const notesShown = 5

// Describe says what was understood of a roster, and what was not, with
// at most that many rows of each kind.
func Describe(r *sheet.Roster, most int) *view.Message {
	students := phrase.Count(len(r.Students), "student", "students")
	m := view.Say("Read *%s* from a %s export.", students, r.Format)
	if r.Format == sheet.Plain {
		m = view.Say("Read *%s* from a table.", students)
	}
	for _, use := range r.Columns {
		m.Item("%s: from %q", use.As, phrase.Shorten(use.Header, 40))
	}
	if !r.HasNames() {
		m.Line("No column has names, so addresses or ids stand in for them.")
	} else if r.HasColumn(sheet.GivenName) != r.HasColumn(sheet.FamilyName) {
		m.Line("Warning: only one part of each name was found. Head the columns First Name and Last Name to have both read.")
	}
	var sections []string
	for _, s := range gradebook.Sections(r.Students) {
		sections = append(sections, phrase.Shorten(s.Name, 40)+" ("+phrase.Number(s.Size)+")")
	}
	if len(sections) > 0 {
		m.Line("Sections: %s.", phrase.Few(sections))
	}
	if r.Encoding != "" {
		m.Line("Warning: the file is not Unicode, so its encoding was assumed to be %s. "+
			"If names look wrong, save it as CSV (UTF-8) and send it again.", r.Encoding)
	}
	listNotes(m, phrase.New("Skipped %s:", phrase.Count(len(r.Skipped), "row", "rows")), r.Skipped, most)
	listNotes(m, phrase.New("Have a look at %s:", phrase.Count(len(r.Doubts), "row", "rows")), r.Doubts, most)
	return m
}

func listNotes(m *view.Message, heading phrase.Phrase, notes []sheet.Note, most int) {
	if len(notes) == 0 {
		return
	}
	m.Line("%s", heading)
	var items []phrase.Phrase
	for _, n := range notes {
		items = append(items, n.Phrase())
	}
	addFirst(m, items, most)
}

// allNotes attaches the notes, if there are more than a reply lists.
func allNotes(r *sheet.Roster) *view.Message {
	m := new(view.Message)
	if max(len(r.Skipped), len(r.Doubts)) <= notesShown {
		return m
	}
	var rows [][]string
	for _, n := range r.Skipped {
		rows = append(rows, []string{strconv.Itoa(n.Row), "yes", n.Text.String()})
	}
	for _, n := range r.Doubts {
		rows = append(rows, []string{strconv.Itoa(n.Row), "no", n.Text.String()})
	}
	return m.File("roster-notes.csv", cell.CSV([]string{"row", "skipped", "note"}, rows))
}

func describeChange(ch gradebook.Change) *view.Message {
	m := new(view.Message)
	if len(ch.Added) > 0 {
		m.Line("New: %s.", phrase.Few(ch.Added))
	}
	if len(ch.Renamed) > 0 {
		var renames []string
		for _, r := range ch.Renamed {
			renames = append(renames, r.Before+" → "+r.After)
		}
		m.Line("Still linked, by address, but under another name: %s. If that is another student, use `roster unlink`.",
			phrase.Few(renames))
	}
	if len(ch.Moved) > 0 {
		m.Line("In another section: %s.", phrase.Few(ch.Moved))
	}
	if len(ch.Sectionless) > 0 {
		m.Line("No longer in a section, as this file gives them none: %s.", phrase.Few(ch.Sectionless))
	}
	if len(ch.Gone) > 0 {
		m.Line("No longer listed: %s. Their work is kept, and their links come back with a file that lists them.",
			phrase.Few(ch.Gone))
	}
	return m
}
