package challenge

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/internal/digest"
	check "github.com/agon-chat/agon/engine/internal/enginetest"
	"github.com/agon-chat/agon/engine/internal/splitmix"
)

func TestPilotWorldsAndResultsNeverChange(t *testing.T) {
	var got strings.Builder
	for _, id := range []ID{2001, 2002, 2003, 2004, 2500, 2999} {
		result, s, err := check.Must(Eval(id)).Evaluate(NewSubmission(id, id.Par(), nil))
		check.Check(t, err)
		check.Equal(t, check.Must(Verify(result)).Score, s)
		check.Equal(t, check.Must(Replay(result)).Score, s)
		fmt.Fprintf(&got, "%v band %d, par passes %d with %d work\n\tbundle %s\n\tresult %s\n",
			id, id.Band(), s.CasesPassed, s.TotalWork, bundleHash(id), digest.Of(result))
	}
	check.Golden(t, "pilot.golden", got.String())
}

// A witness that failed would make Derive skip a world that the format keeps.
func TestThePilotWitnessPassesEveryChartInTheLeastTime(t *testing.T) {
	for _, shape := range pilotShapes {
		for choice := range 2 << shape.forks {
			turns := make([]int, shape.forks)
			bit := choice>>shape.forks == 1
			for i := range turns {
				turns[i] = chartNorth + choice>>i&1
			}
			s := splitmix.Stream(choice)
			e := pilotWorld(turns, bit, 8*shape.forks+8+shape.least, drawStatic(&s, shape.static))
			if !check.Must(graft(check.Must(habitat.NewWorld(e)), pilotWitness(turns, bit))).Score().Outcome.Passed {
				t.Fatalf("the witness fails the turns %v with the bit %v", turns, bit)
			}
		}
	}
}

func TestRelayPassesItsPublishedShareOfFreshWorlds(t *testing.T) {
	const sets = 8
	for id, want := range map[ID]float64{2001: 22, 2002: 25, 2003: 10, 2004: 18} {
		passed := 0
		for i := range uint64(sets) {
			passed += check.Must(check.Must(Fresh(id, 1, i*MaxCases, MaxCases)).ScorePrograms(relay())).CasesPassed
		}
		if got := 100 * float64(passed) / (sets * MaxCases); math.Abs(got-want) > 3 {
			t.Errorf("%v: relay passes %.1f%%, want about %.0f%%", id, got, want)
		}
	}
}

func TestFreshWorldsDoNotDependOnHowTheyAreSplit(t *testing.T) {
	whole := check.Must(Fresh(1004, 7, 0, 9)).experiments
	check.Equal(t, check.Must(Fresh(1004, 7, 5, 4)).experiments, whole[5:])
	check.Equal(t, check.Must(Fresh(1004, 8, 0, 1)).experiments[0].Seed == whole[0].Seed, false)
}

func TestProgramsMustFitTheFamily(t *testing.T) {
	_, err := check.Must(Eval(2001)).Score(Par())
	check.Refused(t, err, "Write [courier] before the courier's rules and [keeper] before the keeper's rules.")
	_, err = check.Must(Eval(7)).ScorePrograms(Programs{Par(), idle()})
	check.Refused(t, err, "only for the courier")
	_, err = ParseSubmission(check.Must(json.Marshal(NewSubmission(2001, Programs{Par()}, nil))))
	check.Refused(t, err, "at programs: Challenge 2001 needs 2 programs")
}

func TestReplayNoticesASecondKeeper(t *testing.T) {
	cases := check.Must(Derive(2001, 5, 2))
	result, _, err := cases.Evaluate(NewSubmission(2001, relay(), nil))
	check.Check(t, err)
	honest, _ := check.Must(cases.Graft(relay()))[1].AppendReceipt(nil)
	other, _ := check.Must(cases.Graft(Programs{relay()[0], idle()}))[1].AppendReceipt(nil)
	_, err = Replay(check.Edit(t, result, string(honest), string(other)))
	check.Refused(t, err, "cells[1].program: this is not the program that the first receipt ran")
}

func TestProgramsReadBackFromJSON(t *testing.T) {
	for _, stored := range []any{relay(), Programs{Par()}, Par()} {
		var got Programs
		check.Check(t, json.Unmarshal(check.Must(json.Marshal(stored)), &got))
		want, isList := stored.(Programs)
		if !isList {
			want = Programs{Par()}
		}
		check.Equal(t, got, want)
	}
}
