package contests_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"testing"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
)

// On any crossing worlds, par and lean pass them all, lean with less work, and idle passes none.
const (
	stations = "if at_beacon and carrying: drop; if at_source and not carrying: pickup; "
	walk     = "if not blocked right: move right; if not blocked forward: move forward; if not blocked left: move left; "
	idle     = "else: wait"
	par      = "if at_receiver and carrying: drop; if at_source and not carrying: pickup; " + walk + "if not blocked back: move back"
	lean     = stations + walk + "else: move back"
	eastward = stations + "if carrying and heading east and not blocked forward: move forward; " +
		"if not carrying and heading west and not blocked forward: move forward; " + walk + "else: move back"
)

// variant is one of 256 programs that walk as lean does, with a little more work.
func variant(n int) string { return fmt.Sprintf("%s, remember m0 = %d", lean, n) }

// cup starts a world with the contest "cup", which has those settings.
func cup(t *testing.T, settings string) (w *bottest.World, teacher, ana, ben bottest.Person) {
	t.Helper()
	t.Parallel()
	w = bottest.New(t, bot.Config{})
	w.Teacher().Do("/challenge-admin contest cup " + settings).Says("New contest")
	return w, w.Teacher(), w.Person("ana"), w.Person("ben")
}

func file(program string) bottest.File { return bottest.File{Name: "program.txt", Data: program} }

// holdDownloads keeps every download waiting until FailDownloads(nil).
func holdDownloads(w *bottest.World) {
	w.FailDownloads(func(chat.File) error { return &chat.Error{Cause: chat.Busy, Text: "Slow down."} })
}

// exported returns a board's CSV: each person's cells, by column.
func exported(t *testing.T, w *bottest.World, board string) map[string]map[string]string {
	t.Helper()
	data := bytes.TrimPrefix(w.Teacher().Do("/challenge-admin export "+board).File(".csv"), []byte("\ufeff"))
	lines := must(csv.NewReader(bytes.NewReader(data)).ReadAll())
	rows := map[string]map[string]string{}
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, column := range lines[0] {
			row[column] = line[i]
		}
		rows[row["name"]] = row
	}
	return rows
}

func wantCells(t *testing.T, got, want map[string]string) {
	t.Helper()
	for column, cell := range want {
		if value, ok := got[column]; !ok || value != cell {
			t.Errorf("%s is %q, want %q, in %v", column, value, cell, got)
		}
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
