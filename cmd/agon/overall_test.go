package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agon-chat/agon/engine/challenge"
)

func TestTheOverallBoardByCases(t *testing.T) {
	var results []challenge.Verified
	for _, r := range []struct {
		name            string
		id, cases, work int
	}{
		{"clearer", 1001, 64, 900}, {"steady", 1001, 50, 500}, {"steady", 1002, 50, 500},
		{"twin", 1001, 60, 300}, {"twin", 1002, 40, 700}, {"lean", 1001, 64, 800}, {"idle", 1001, 0, 1},
	} {
		score := challenge.Score{CasesPassed: r.cases, CasesTotal: 64, TotalWork: r.work}
		results = append(results, challenge.Verified{Entrant: r.name, Challenge: challenge.ID(r.id), Score: score})
	}
	var got []string
	for _, r := range rankByCases(challenge.NewBoard(results)) {
		got = append(got, fmt.Sprint(r.Rank, " ", r.Entrant, " ", r.CasesPassed, " ", r.TotalWork))
	}
	if want := "1 steady 100 1000, 1 twin 100 1000, 3 lean 64 800, 4 clearer 64 900, 0 idle 0 1"; strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
}
