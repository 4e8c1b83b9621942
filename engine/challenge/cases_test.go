package challenge

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/internal/digest"
	check "github.com/agon-chat/agon/engine/internal/enginetest"
)

func TestMain(m *testing.M) { check.Main(m) }

func TestWorldsAndResultsNeverChange(t *testing.T) {
	var got strings.Builder
	for _, id := range []ID{1, 8, 9, 17, 25, 32, 33, 999, 1001, 1002, 1003, 1004, 1999} {
		s := scoreReference(id, "resilient")
		fmt.Fprintf(&got, "%v %s band %d, par passes %d with %d work\n\tbundle %s\n\tresult %s\n",
			id, id.Family(), id.Band(), s.CasesPassed, s.TotalWork, bundleHash(id), digest.Of(evaluate(id, "resilient", nil)))
	}
	check.Golden(t, "challenges.golden", got.String())
}

func TestParseID(t *testing.T) {
	for _, text := range []string{"7", "0007", " challenge-0007\n", "Challenge-7"} {
		check.Equal(t, check.Must(ParseID(text)), 7)
	}
	for _, text := range []string{"0", "1000", "2000", "3000"} {
		_, err := ParseID(text)
		check.Refused(t, err, "Use 1-999 (crossing), 1001-1999 (warren) or 2001-2999 (pilot).")
	}
	for _, text := range []string{"", "-7", "+7", "7.0", "seven", "99999999999999999999"} {
		_, err := ParseID(text)
		check.Refused(t, err, "is not a challenge")
	}
}

func anyID(t *rapid.T) ID {
	f := rapid.SampledFrom(families).Draw(t, "family")
	return ID(rapid.IntRange(int(f.first), int(f.last)).Draw(t, "index"))
}

// anyCourier is par with other rules among its own.
func anyCourier(t *rapid.T) habitat.Program {
	direction := rapid.Custom(func(t *rapid.T) habitat.Direction {
		return habitat.Direction(rapid.IntRange(0, 3).Draw(t, "direction"))
	})
	rules := Par().Rules
	for range rapid.IntRange(0, habitat.MaxRules-len(rules)).Draw(t, "rules") {
		rule := follow(direction.Draw(t, "way"))
		rule.When = append(rule.When, blocked(direction.Draw(t, "side"), true), habitat.Condition{Kind: habitat.Memory, Number: len(rules) % 2})
		rule.Remember = &habitat.Remember{Value: rapid.IntRange(0, 1).Draw(t, "value")}
		rules = append([]habitat.Rule{rule}, rules...)
	}
	return habitat.Program{Rules: rules}
}

func TestScoringGivesTheFiguresOfTheReceipts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		id := anyID(t)
		programs := id.Par()
		programs[0] = anyCourier(t)
		cases := check.Must(Derive(id, rapid.Uint64().Draw(t, "root"), 2))
		result, score, err := cases.Evaluate(NewSubmission(id, programs, nil))
		check.Check(t, err)
		check.Equal(t, check.Must(cases.ScorePrograms(programs)), score)
		check.Equal(t, check.Must(VerifyOn(result, func(ID) (*Cases, error) { return cases, nil })).Score, score)
		work := 0
		for _, world := range check.Must(cases.Graft(programs)) {
			frames := world.Receipt().Result.Frames
			work += frames[len(frames)-1].Costs.Total()
		}
		check.Equal(t, work, score.TotalWork)
	})
}

func TestCasesScoreConcurrently(t *testing.T) {
	cases := check.Must(Training(1004, 64))
	scores := make([]Score, 8)
	var all sync.WaitGroup
	for i := range scores {
		all.Go(func() { scores[i] = check.Must(cases.Score(Par())) })
	}
	all.Wait()
	for _, score := range scores {
		check.Equal(t, score, check.Must(cases.Score(Par())))
	}
}

func TestTrainingStartsWithTheBundle(t *testing.T) {
	check.Equal(t, check.Must(Training(9, 64)).experiments[:4], check.Must(NewBundle(9)).Train)
	_, err := Training(9, MaxCases+1)
	check.Refused(t, err, "from 1 to 256 cases")
}

func TestATakenWorldIsDrawnAgain(t *testing.T) {
	first := check.Must(Derive(1, 5, 1)).experiments
	second := check.Must(derive(1, 5, 1, first)).experiments
	check.Equal(t, first[0].Seed == second[0].Seed, false)
}

func TestMistakesInASubmission(t *testing.T) {
	text := check.Must(json.Marshal(NewSubmission(7, Programs{idle()}, &Agent{Name: "me"})))
	for _, c := range []struct{ old, replacement, want string }{
		{`"1":`, `"2":`, `at programs: there is no field "2" here`},
		{`"wait"`, `"wiat"`, `line 1, column 129, at programs.1.rules[0].action.kind: "wiat" is not valid here. Did you mean "wait"?`},
		{`challenge-0007`, `challenge-1000`, "at challenge: there is no challenge 1000"},
		{`challenge-0007`, `challenge-7`, `Did you mean "challenge-0007"?`},
		{`"name"`, `"nme"`, `Did you mean "name"?`},
	} {
		_, err := ParseSubmission(check.Edit(t, text, c.old, c.replacement))
		check.Refused(t, err, c.want)
	}
	_, _, err := check.Must(Eval(8)).Evaluate(check.Must(ParseSubmission(text)))
	check.Refused(t, err, "this submission is for challenge-0007, not challenge-0008")
}

func FuzzParseSubmission(f *testing.F) {
	f.Add(check.Must(json.Marshal(NewSubmission(1001, Programs{Par()}, &Agent{"me", new(uint64(3)), "notes"}))))
	f.Add(check.Must(json.Marshal(NewSubmission(2001, relay(), nil))))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := ParseSubmission(data)
		if err != nil {
			return
		}
		var again Submission
		check.Check(t, json.Unmarshal(check.Must(json.Marshal(s)), &again))
		check.Equal(t, again, s)
	})
}
