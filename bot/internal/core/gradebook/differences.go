package gradebook

import (
	"slices"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/gradebook/sheet"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/cell"
)

// differences lists the marks in the uploaded file that are not the same as
// Agon's, and offers to keep those that the export replaced.
func differences(c *command.Call, f *sheet.File, all []sheet.Difference) *view.Message {
	names := map[string]string{}
	for _, s := range slices.Concat(f.Students, f.Left) {
		names[s.Key] = s.Name
	}
	var kept, replaced []sheet.Difference
	for _, d := range all {
		if d.Kept {
			kept = append(kept, d)
		} else {
			replaced = append(replaced, d)
		}
	}
	m := new(view.Message)
	list := func(format string, marks []sheet.Difference) {
		for _, d := range marks[:min(len(marks), notesShown)] {
			m.Item(format, phrase.Shorten(names[d.Key], 60), phrase.Shorten(d.Title, 60), phrase.Shorten(d.Old, 20), d.New)
		}
		if len(marks) > notesShown {
			m.Item("and %s more", phrase.Number(len(marks)-notesShown))
		}
	}
	if len(kept) > 0 {
		m.Line("Kept %s from the uploaded file:", phrase.Count(len(kept), "mark", "marks"))
		list("%s, %s: %s, though Agon has %s", kept)
	}
	if len(replaced) > 0 {
		m.Line("Replaced %s from the uploaded file:", phrase.Count(len(replaced), "mark", "marks"))
		list("%s, %s: %s → %s", replaced)
		m.Offer("Keep the LMS's marks", chat.Plain, c.Again("keep", "yes"))
	}
	if max(len(kept), len(replaced)) > notesShown {
		var rows [][]string
		for _, d := range all {
			exported := d.New
			if d.Kept {
				exported = d.Old
			}
			rows = append(rows, []string{names[d.Key], d.Title, d.Old, d.New, exported})
		}
		m.File("differing-marks.csv", cell.CSV([]string{"name", "column", "uploaded", "agon", "exported"}, rows))
	}
	return m
}
