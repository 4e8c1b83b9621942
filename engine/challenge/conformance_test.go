package challenge

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agon-chat/agon/engine/internal/digest"
	check "github.com/agon-chat/agon/engine/internal/enginetest"
)

func scoreReference(id ID, name string) Score {
	return check.Must(check.Must(Eval(id)).ScorePrograms(check.Must(id.Reference(name))))
}

func bundleHash(id ID) string {
	return digest.Of(check.Must(check.Must(NewBundle(id)).MarshalJSON()))
}

func TestPublishedBoard(t *testing.T) {
	for _, row := range check.Table(t, "board.tsv") {
		s := scoreReference(check.Must(ParseID(row[0])), row[1])
		got := fmt.Sprintln(row[0], row[1], s.CasesPassed, s.TotalWork, s.ProgramBytes, s.SubmissionHash)
		check.Equal(t, strings.Fields(got), row)
	}
}

func TestPublishedWarrens(t *testing.T) {
	for _, row := range check.Table(t, "warren.tsv") {
		id := check.Must(ParseID(row[0]))
		s := scoreReference(id, row[3])
		got := fmt.Sprintln(id, id.Band(), bundleHash(id), row[3], s.CasesPassed, s.TotalWork)
		check.Equal(t, strings.Fields(got), row)
	}
}

func TestPublishedPilots(t *testing.T) {
	for _, row := range check.Table(t, "pilot.tsv") {
		id := check.Must(ParseID(row[0]))
		s := scoreReference(id, row[3])
		got := fmt.Sprintln(id, id.Band(), bundleHash(id), row[3], s.CasesPassed, s.TotalWork, s.SubmissionHash)
		check.Equal(t, strings.Fields(got), row)
	}
}
