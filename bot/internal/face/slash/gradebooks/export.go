package gradebooks

import (
	"context"
	"fmt"
	"slices"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/gradebook"
	"github.com/agon-chat/agon/bot/internal/core/gradebook/sheet"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

func (g commands) export(ctx context.Context, c *command.Call) error {
	if c.Arg("format") == "json" {
		return view.Refuse("The gradebook is a table. For JSON, export one assignment or contest.").
			Then("Export grades", "admin export grades")
	}
	gather := func() (b *gradebook.Book, err error) {
		err = c.View(ctx, func() error {
			b, err = g.core.Gather(c.Teacher())
			return err
		})
		return b, err
	}
	x, err := g.core.Export(gather, c.Has("keep"))
	if err != nil {
		return view.Advise(err, gradebook.ErrUnreadable, view.Next("Upload a roster", "admin roster upload"))
	}
	m := describeExport(x).Append(describeDifferences(c, x))
	if slices.ContainsFunc(x.Caveats, func(caveat gradebook.Caveat) bool { return caveat.Flagged > 0 }) {
		m.Button("Review", "admin review")
	}
	if !c.Course.Archived {
		m.Button("Claims", "admin roster claims").Button("Upload a roster", "admin roster upload")
	}
	return c.Reply(m)
}

func describeExport(x gradebook.Exported) *view.Message {
	m := new(view.Message).File("grades"+x.Extension, x.Data)
	columns := phrase.Count(x.Columns, "column", "columns")
	switch x.Format {
	case "":
		m.Line("Here is the gradebook, with %s of grades, out of 100 unless noted below. A blank is no grade.", columns)
		addCaveats(m, x.Caveats)
		return m.Note("With your LMS's gradebook as the roster, you get that file back, ready to import.")
	case sheet.Plain:
		m.Line("Here is your roster with %s of grades, out of 100 unless noted below. A blank is no grade.", columns)
	default:
		m.Line("Here is your %s file with %s of grades, ready to import.", x.Format, columns)
	}
	if len(x.Unstored) > 0 {
		var rows []string
		for _, s := range x.Unstored {
			rows = append(rows, fmt.Sprintf("row %d (%s)", s.Row, s.Name))
		}
		m.Line("*Check the roster before you import this.* When it was uploaded, these rows were missed, "+
			"or merged with another student's for having the same id or address: %s. "+
			"They get no grade here, and earlier exports may have given them the other student's. "+
			"Upload the roster again, and check who is linked to which row.", phrase.Few(rows))
	}
	addCaveats(m, x.Caveats)
	for _, warning := range x.Warnings {
		m.Item("%s", warning)
	}
	if len(x.Unlisted) > 0 {
		var names []string
		for _, p := range x.Unlisted {
			names = append(names, "“"+p.Name+"”")
		}
		m.Item("Not on the roster, so listed in a file of their own: %s.", phrase.Few(names))
		m.File("not-on-roster.csv", x.UnlistedCSV)
	}
	return m
}

func addCaveats(m *view.Message, caveats []gradebook.Caveat) {
	for _, caveat := range caveats {
		if caveat.Blank != nil {
			m.Item("`%s` is blank. %s", caveat.Activity, caveat.Blank.Phrase)
		}
		if caveat.Points > 0 {
			m.Item("`%s` is worth %g points.", caveat.Activity, caveat.Points)
		}
		if caveat.Held > 0 {
			m.Item("`%s` includes %s still held back from students. An import may show them.",
				caveat.Activity, phrase.Count(caveat.Held, "grade", "grades"))
		}
		if caveat.Flagged > 0 {
			m.Item("`%s` includes %s flagged for review.", caveat.Activity, phrase.Count(caveat.Flagged, "grade", "grades"))
		}
	}
}

// describeDifferences lists the marks in the uploaded file that are not the
// same as Agon's, and offers to keep those that the export replaced.
func describeDifferences(c *command.Call, x gradebook.Exported) *view.Message {
	var kept, replaced []phrase.Phrase
	for _, d := range x.Differences {
		name, title, old := phrase.Shorten(d.Name, 60), phrase.Shorten(d.Title, 60), phrase.Shorten(d.Old, 20)
		if d.Kept {
			kept = append(kept, phrase.New("%s, %s: %s, though Agon has %s", name, title, old, d.New))
		} else {
			replaced = append(replaced, phrase.New("%s, %s: %s → %s", name, title, old, d.New))
		}
	}
	m := new(view.Message)
	if len(kept) > 0 {
		m.Line("Kept %s from the uploaded file:", phrase.Count(len(kept), "mark", "marks"))
		addFirst(m, kept, notesShown)
	}
	if len(replaced) > 0 {
		m.Line("Replaced %s from the uploaded file:", phrase.Count(len(replaced), "mark", "marks"))
		addFirst(m, replaced, notesShown)
		m.Offer("Keep the LMS's marks", chat.Plain, c.Again("keep", "yes"))
	}
	if max(len(kept), len(replaced)) > notesShown {
		m.File("differing-marks.csv", x.DifferencesCSV())
	}
	return m
}

// addFirst lists at most that many items, and says how many more there are.
func addFirst(m *view.Message, items []phrase.Phrase, most int) {
	for _, item := range items[:min(len(items), most)] {
		m.Item("%s", item)
	}
	if len(items) > most {
		m.Item("and %s more", phrase.Number(len(items)-most))
	}
}
