package calibrate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/session"
)

func near(a, b float64) bool { return math.Abs(a-b) < 0.001 }

func TestStatisticsWorkedByHand(t *testing.T) {
	// The ranks are 1, 2.5, 2.5, 4 and 1, 3, 2, 4.
	if got := spearman([]float64{0, 20, 20, 90}, []float64{1, 50, 7, 51}); !near(got, 4.5/math.Sqrt(4.5*5)) {
		t.Errorf("rank correlation %v", got)
	}
	if got := wilson(1, 10); !near(got.Low, 10/(10+1.96*1.96)) || !near(got.High, 1) {
		t.Errorf("10 of 10: %v", got)
	}
	// Each point is predicted by the line through the other two.
	if got := predictEach([]float64{1, 2, 3}, []float64{10, 20, 50}); !slices.EqualFunc(got, []float64{0, 30, 30}, near) {
		t.Errorf("predicted %v", got)
	}
}

// simulated returns a class whose teacher's scores run from 20 to 90, in answers of the given lengths.
func simulated(size int, random *rand.Rand, judge, words func(teacher int) int) Result {
	r := Result{Repeats: 1}
	for i := range size {
		teacher := 20 + random.IntN(71)
		c := graded(fmt.Sprint(i), teacher, nil, judge(teacher))
		c.Session.Transcript = []session.Line{{Speaker: session.Student, Text: strings.Repeat("word ", words(teacher))}}
		r.Cases = append(r.Cases, c)
	}
	return r
}

func TestTheVerdict(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	off := func(bias, noise int) func(int) int {
		return func(teacher int) int { return teacher + bias + random.IntN(2*noise+1) - noise }
	}
	anything := func(int) int { return 1 + random.IntN(100) }
	byScore := func(teacher int) int { return int(math.Exp(float64(teacher)/20) * 10) }
	for _, c := range []struct {
		result       Result
		note         string
		trust, cause string
	}{
		{simulated(40, random, off(0, 5), anything), "", "Yes", "Still read flagged grades"},
		{simulated(40, random, off(0, 5), anything), "Model-labelled.", "Not yet", "not a teacher's"},
		{simulated(12, random, off(0, 5), anything), "", "Not yet", "Score 18 more"},
		{simulated(6, random, anything, anything), "", "Not yet", "Score 24 more"},
		{simulated(40, random, off(5, 5), anything), "", "Not yet", "could be more than 5 points"},
		{simulated(40, random, off(-12, 0), anything), "", "No", "12 points harsher"},
		{simulated(40, random, anything, anything), "", "No", "agrees with you too little"},
		{simulated(40, random, off(0, 9), byScore), "", "No", "Counting the student's words comes closer"},
	} {
		_, got, _ := strings.Cut(c.result.Report(c.note), "Can this judge be trusted? ")
		if !strings.HasPrefix(got, c.trust+".") || !strings.Contains(got, c.cause) {
			t.Errorf("got %s\nwant %s: %s", got, c.trust, c.cause)
		}
	}
}

func TestIntervalsHoldTheTrueBias(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	held := 0
	for range 100 {
		r := simulated(30, random, func(teacher int) int { return teacher + 3 + random.IntN(21) - 10 }, func(int) int { return 1 })
		bias := bootstrap(r.Cases, func(sample []Case) []float64 {
			sum := 0
			for _, c := range sample {
				sum += c.Grades[0].Score - c.Teacher.Score
			}
			return []float64{float64(sum) / 30}
		})[0]
		if bias.Low <= 3 && 3 <= bias.High {
			held++
		}
	}
	if held < 88 || held > 99 {
		t.Errorf("%d of 100 intervals held it", held)
	}
}

func TestRepeatsDoNotNarrowAnInterval(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	r := simulated(20, random, func(teacher int) int { return teacher + random.IntN(11) }, func(int) int { return 1 })
	once := r.Certainty().Bias
	for i, c := range r.Cases {
		r.Cases[i].Grades = slices.Repeat(c.Grades, 4)
	}
	if again := r.Certainty().Bias; !near(once.Low, again.Low) || !near(once.High, again.High) {
		t.Errorf("%v became %v", once, again)
	}
}

func TestARubricIsMeasuredRowByRow(t *testing.T) {
	steps := []session.Level{{Points: 0, Means: "None."}, {Points: 1, Means: "Some."}, {Points: 2, Means: "All."}}
	m := session.Materials{Rubric: session.Rubric{{ID: "logic", Title: "Logic", Levels: steps}, {ID: "style", Title: "Style", Levels: steps}}}
	var file transcripts.File
	// The scripted judge gives both rows level 2, or level 0 to a student who is stuck.
	for i := range 13 {
		s := said([]string{"dunno at all ", "A sound answer "}[i%2] + fmt.Sprint(i))
		marked, _ := m.Mark([]session.RowGrade{{ID: "logic", Level: 2 * (i % 2)}, {ID: "style", Level: 2 - 2*(i%2)}})
		s.Materials, s.Overrides = "t@1", []transcripts.Override{{Score: marked.Score, Rows: marked.Rows}}
		file.Sessions = append(file.Sessions, s)
	}
	m.Examples = []session.Example{{Transcript: file.Sessions[12].Transcript, Score: 50}}
	file.Materials = []transcripts.Materials{{ID: "t@1", Materials: m}}
	r, err := Run(t.Context(), &scripted.Model{}, file, Options{Repeats: 1, Calls: 2, Progress: func(int, int) {}})
	if err != nil {
		t.Fatal(err)
	}
	report := strings.Join(strings.Fields(r.Report("")), " ")
	for _, want := range []string{
		"t@1 logic 12 100% 100% +0.0 1.00 [1.00 to 1.00]", "t@1 style 12 0% 0% +0.0 -1.00", "1 that the judge is shown as marked examples",
		"style: 0 points, not 2. This is in line with the rest of your work. “dunno at all 0”", `does not read the row "style" as you do`,
	} {
		if !strings.Contains(report, want) {
			t.Errorf("%q is missing from\n%s", want, r.Report(""))
		}
	}
}
