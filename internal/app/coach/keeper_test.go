package coach

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/notation"
)

var relay = notation.FormatPrograms(challenge.ID(2001).Par())

// In world 2 of challenge 2002, the chart is north, south, south, south, the bit
// is 0, the run has 45 ticks, and static takes port 0's signals of ticks 1 and 2.
func TestExplanationsWithAKeeper(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{"", "", "The spark reached beacon 0 at tick 45, and both beacons stayed lit."},
		{"route 30 message 0", "route 30 1", "Its bit is 0, but the courier's rule 2 (route 30 1) sent it to the other beacon."},
		{"route 30 message 0", "route 30 message 1", "rule 2 found no signal at port 1"},
		{"route 30 message 0", "wait", "did not route: the first rule to match was rule 2 (wait)"},
		{"heading west: route 30 message 0", "heading west: move back", "can reach it only from the depot"},
		{"carrying: drop", "carrying: move back", "was on the depot with the spark, but the first rule to match was rule 1 (move back)"},
		{"if m0 = 12: send 0 1", "if m0 = 12: send 0 0", "It took the wrong arm at fork 1 (tick 6). Static took the keeper's signals of ticks 1 and 2."},
		{"if m0 = 12: send 0 1", "if m0 = 12: wait", "never fetched the spark. From tick 2 the courier stood at (1, 4), because rule 4 (wait) kept matching first."},
	} {
		if got := watch(t, 2002, 2, strings.Replace(relay, c.old, c.replacement, 1)).Explanation; !strings.Contains(got, c.want) {
			t.Errorf("%s\ngot  %s\nwant %s", c.replacement, got, c.want)
		}
	}
}

func TestATraceShowsTheKeeperAndEachSignal(t *testing.T) {
	trace := watch(t, 2002, 2, relay).Trace()
	for _, want := range []string{
		"3 0 K # .", "4 V D . .", "The chart is 12 22 0 0: north, south, south, south. The spark's bit is 0.",
		"keeper's 1 to port 0: lost to static", "keeper's 1 to port 0: heard next tick", "out of reach", "depot's 0 to port 1", "The valve opened.",
	} {
		if !strings.Contains(trace, want) {
			t.Errorf("the trace lacks %q:\n%s", want, trace)
		}
	}
}

func TestEveryFailureWithAKeeperHasACause(t *testing.T) {
	actions := rapid.SampledFrom([]string{"wait", "move left", "move back", "drop", "send 0 1", "send 1 m0", "send 3 0", "route 30 1", "take_message 0 m0"})
	rapid.Check(t, func(t *rapid.T) {
		lines := strings.Split(relay, "\n")
		i := rapid.IntRange(1, len(lines)-2).Draw(t, "line")
		if conditions, _, isRule := strings.Cut(lines[i], ":"); isRule {
			lines[i] = conditions + ": " + actions.Draw(t, "action")
		}
		id := challenge.ID(rapid.IntRange(2001, 2004).Draw(t, "id"))
		c := watch(t, id, rapid.IntRange(1, Cases).Draw(t, "world"), strings.Join(lines, "\n"))
		if c.Passed == strings.Contains(c.Explanation, "courier") || strings.Contains(c.Explanation+c.Trace(), "rule 0") {
			t.Fatalf("passed is %v, and the explanation is: %s", c.Passed, c.Explanation)
		}
	})
}

func TestNotesNameTheCell(t *testing.T) {
	got := try(t, 2001, programs(t, "[courier] wait [keeper] if carrying: wait; else: move left")...).Notes()
	want := []string{"Never fired: the keeper's rule 1. A rule costs work even so.", "Failed every time: the keeper's rule 2."}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestAMeasurementAgreesWithScoring(t *testing.T) {
	mine, par := challenge.Programs{example(t, "warren")}, challenge.ID(1002).Par()
	sample := Sample{Fresh: 150, Seed: 9}
	m := must(sample.Measure(t.Context(), 1002, mine, par))
	cases := must(challenge.Fresh(1002, 9, 0, 150))
	myScore, parScore := must(cases.ScorePrograms(mine)), must(cases.ScorePrograms(par))
	if m.Mine.Passed != myScore.CasesPassed || m.Mine.Work != myScore.TotalWork || m.Other.Passed != parScore.CasesPassed ||
		m.Mine.Alone-m.Other.Alone != m.Mine.Passed-m.Other.Passed {
		t.Errorf("measured %+v, but the scores are %+v and %+v", m, myScore, parScore)
	}
	for n := 1; n <= m.Failed[len(m.Failed)-1]; n++ {
		if must(sample.Watch(1002, n, mine)).Passed == slices.Contains(m.Failed, n) {
			t.Errorf("world %d disagrees with the list of failures %v", n, m.Failed)
		}
	}
}

func TestIntervals(t *testing.T) {
	for _, c := range []struct{ got, want Estimate }{
		{wilson(50, 100), Estimate{0.5, 0.4038, 0.5962}},
		{wilson(0, 20), Estimate{0, 0, 0.1611}},
		{pairedDifference(30, 10, 98), Estimate{0.2041, 0.0807, 0.3193}},
	} {
		if math.Abs(c.got.Value-c.want.Value)+math.Abs(c.got.Low-c.want.Low)+math.Abs(c.got.High-c.want.High) > 0.0003 {
			t.Errorf("got %+v, want %+v", c.got, c.want)
		}
	}
}

func TestPilotTutorial(t *testing.T) {
	page := readFile(t, "docs/pilot.md")
	pilot := programs(t, readFile(t, "examples/programs/pilot.txt"))
	claims := []string{relay, notation.FormatPrograms(pilot), try(t, 2001, challenge.ID(2001).Par()...).Example.Explanation}
	for id := challenge.ID(2001); id <= 2004; id++ {
		r := try(t, id, pilot...)
		claims = append(claims, fmt.Sprintf("| %d | %d | %d |", int(id), r.Score.CasesPassed, r.Par.CasesPassed))
	}
	for _, claim := range claims {
		if !strings.Contains(page, claim) {
			t.Errorf("the tutorial should say:\n%s", claim)
		}
	}
}

// The target is a second, on all cores.
func BenchmarkFreshWorlds(b *testing.B) {
	mine := challenge.Programs{example(b, "warren")}
	for id := challenge.ID(1001); id <= 1004; id++ {
		b.Run(id.String(), func(b *testing.B) {
			for b.Loop() {
				must(Sample{Fresh: 10_000}.Measure(b.Context(), id, mine, id.Par()))
			}
		})
	}
}
