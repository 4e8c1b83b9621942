package insight

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/session"
)

var (
	odds  = session.Misconception{ID: "odds-as-risk", Means: "Reads odds as risk."}
	cause = session.Misconception{ID: "link-as-cause", Means: "Reads a link as a cause."}
)

func work(student string, stance session.Stance, quote string) Work {
	return Work{Student: student, Tags: []session.Tag{{ID: odds.ID, Stance: stance, Quote: quote}}}
}

func TestEachStudentIsCountedOnce(t *testing.T) {
	const long = "Coffee drinkers are twice as likely to fall ill."
	class := []Work{
		work("a", session.StanceMistaken, "Double."), work("b", session.StanceMistaken, long),
		work("c", session.StanceMistaken, strings.ToUpper(long)), work("d", session.StanceSound, "Those are odds."),
		work("e", session.StanceSilent, ""), work("f", session.StanceUnsupported, ""), {Student: "g"},
	}
	want := []Count{
		{odds, []string{"a", "b", "c"}, 1, 1, 1, 1, []string{strings.ToUpper(long), "Double."}},
		{Misconception: cause, Unread: 7},
	}
	if diff := cmp.Diff(want, Misconceptions([]session.Misconception{cause, odds}, class)); diff != "" {
		t.Error(diff)
	}
}

func TestQuotesDoNotFollowTheOrderOfTheClass(t *testing.T) {
	class := largeClass(40)
	first := Misconceptions([]session.Misconception{{ID: "m0"}}, class)[0].Quotes
	slices.Reverse(class)
	if again := Misconceptions([]session.Misconception{{ID: "m0"}}, class)[0].Quotes; len(first) != 3 || !slices.Equal(first, again) {
		t.Errorf("%q, then %q", first, again)
	}
}

func TestSpreads(t *testing.T) {
	row := session.Row{ID: "evidence", Levels: []session.Level{{Points: 6}, {Points: 0}, {Points: 3}}}
	var class []Work
	for _, points := range []float64{6, 6, 3, 4} { // 4 is from another version
		class = append(class, Work{Rows: []session.RowGrade{{ID: "style"}, {ID: "evidence", Points: points}}})
	}
	if diff := cmp.Diff([]Spread{{row, []int{0, 1, 2}, 3, 5}}, Spreads(session.Rubric{row}, append(class, Work{}))); diff != "" {
		t.Error(diff)
	}
}

func TestSilenceIsNotAChangedMind(t *testing.T) {
	var first []Work
	for _, student := range []string{"a", "b", "c", "d"} {
		first = append(first, work(student, session.StanceMistaken, "Twice the risk, says "+student))
	}
	second := []Work{
		work("a", session.StanceSound, "Only the odds."), work("b", session.StanceMistaken, "Still twice."),
		work("c", session.StanceSilent, ""), work("stranger", session.StanceSound, "Odds."),
	}
	want := Outcome{[]string{"a"}, []string{"b"}, []string{"c"}, []string{"d"}, []Turnaround{{"Twice the risk, says a", "Only the odds."}}}
	if diff := cmp.Diff(want, FollowUp(odds.ID, first, second)); diff != "" {
		t.Error(diff)
	}
}

func TestDiscoveryAcrossBatches(t *testing.T) {
	e := session.Exercise{
		Brief:     session.Brief{Type: session.Socratic, Scenario: "Coffee?"},
		Materials: session.Materials{Misconceptions: []session.Misconception{odds}},
	}
	var class []Dialogue
	for i := range 30 {
		text := map[int]string{0: "myth: rare", 3: "myth: odds-as-risk"}[i]
		if i%10 == 1 {
			text = "myth: big-is-true"
		}
		class = append(class, Dialogue{fmt.Sprint("Secret", i), []session.Line{{Speaker: session.Student, Turn: 1, Text: "I say this. " + text}}})
	}
	var judge scripted.Model
	judge.Fail(session.CallDiscover, scripted.Overflow)
	var d Discovery
	var batches []int
	for rest := class; len(rest) > 0; {
		taken, _, err := d.Read(t.Context(), e, &judge, rest)
		if err != nil {
			t.Fatal(err)
		}
		batches = append(batches, taken)
		rest = rest[taken:]
	}
	if !slices.Equal(batches, []int{6, 12, 12}) || len(d.Candidates) != 2 || d.Candidates[0].ID != "big-is-true" || len(d.Candidates[0].Evidence) != 3 {
		t.Fatalf("batches %v found %+v", batches, d)
	}
	if last := scripted.Prompt(judge.Requests()[3]); !strings.Contains(last, `{"id":"rare"`) || strings.Contains(last, "Secret") {
		t.Errorf("the judge read:\n%s", last)
	}
	d.Erase("Secret0")
	d.Erase("Secret11")
	if len(d.Candidates) != 1 || len(d.Candidates[0].Evidence) != 2 || len(d.Candidates[0].Quotes()) != 1 {
		t.Errorf("after erasing: %+v", d)
	}

	judge.Fail(session.CallDiscover, scripted.Outage, scripted.Overflow, scripted.InventedQuote)
	for i, want := range []int{0, 1, 1} {
		if taken, _, err := d.Read(t.Context(), e, &judge, class[:1]); taken != want || (err == nil) != (i == 2) || len(d.Candidates) != 1 {
			t.Errorf("fault %d: took %d with %v, leaving %+v", i, taken, err, d)
		}
	}
}

func largeClass(size int) []Work {
	class := make([]Work, size)
	for i := range class {
		class[i].Student = fmt.Sprint(i)
		for j := range session.MaxMisconceptions {
			id := fmt.Sprint("m", j)
			quote := fmt.Sprintf("Student %d says that the odds and the risk are one and the same thing.", i)
			class[i].Tags = append(class[i].Tags, session.Tag{ID: id, Stance: session.StanceMistaken, Quote: quote})
			class[i].Rows = append(class[i].Rows, session.RowGrade{ID: id, Points: float64(i % 2)})
		}
	}
	return class
}

// BenchmarkInsights is the worst case: 1,500 students who all hold all 12 misconceptions, with 12 rows.
func BenchmarkInsights(b *testing.B) {
	class := largeClass(1500)
	var list []session.Misconception
	var rubric session.Rubric
	for _, tag := range class[0].Tags {
		list = append(list, session.Misconception{ID: tag.ID})
		rubric = append(rubric, session.Row{ID: tag.ID, Levels: []session.Level{{Points: 0}, {Points: 1}}})
	}
	b.ReportAllocs()
	for b.Loop() {
		Misconceptions(list, class)
		Spreads(rubric, class)
		FollowUp("m0", class, class)
	}
}
