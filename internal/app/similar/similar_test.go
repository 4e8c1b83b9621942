package similar

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/session"
)

func author(i int) Author { return Author{Student: fmt.Sprint(i), At: time.Unix(int64(i), 0)} }

func said(i int, texts ...string) Dialogue {
	d := Dialogue{Author: author(i)}
	for _, text := range texts {
		d.Transcript = append(d.Transcript, session.Line{Speaker: session.Student, Text: text})
	}
	return d
}

const (
	original = "The controls were stomach patients who had been told to give up coffee, so they drank less than ordinary people do, and that alone would push the ratio above one even if coffee were harmless"
	reworded = "Well, the CONTROLS were stomach patients who had been advised to give up coffee; so they drank less than normal people do and that alone would push the ratio above one even if coffee were harmless"
	chinese  = "对照组都是胃病患者，医生早就让他们戒掉咖啡，所以他们喝得比普通人少，这本身就会把比值比抬高"
)

func TestASmallRewordingIsSeenThrough(t *testing.T) {
	got := Dialogues([]Dialogue{said(2, "Hello there.", reworded), said(1, original), said(3, "Smokers drink more coffee, and smoking is the real cause.")})
	if len(got) != 1 || got[0].First != 1 || got[0].Second != 0 || !slices.Equal(got[0].Shared, []Match{{original, strings.TrimPrefix(reworded, "Well, ")}}) {
		t.Errorf("got %+v", got)
	}
	if got := Dialogues([]Dialogue{said(1, chinese), said(2, "我觉得"+strings.Replace(chinese, "普通人", "一般人", 1))}); len(got) != 1 {
		t.Errorf("in Chinese: %+v", got)
	}
}

func TestWhatIsDiscounted(t *testing.T) {
	a, b := said(1, original), said(2, original)
	teamA, teamB, again, echo := a, b, b, b
	teamA.Team, teamB.Team, again.Student = "red", "red", a.Student
	echo.Transcript = []session.Line{{Speaker: session.Agent, Text: original}, b.Transcript[0]}
	for name, got := range map[string][]Pair{
		"a reading":         Dialogues([]Dialogue{a, b}, "It says: "+original),
		"teammates":         Dialogues([]Dialogue{teamA, teamB}),
		"a second attempt":  Dialogues([]Dialogue{a, again}),
		"the agent's words": Dialogues([]Dialogue{a, echo}),
		"a short answer":    Dialogues([]Dialogue{said(1, "I do not know, sorry"), said(2, "I do not know, sorry"), said(3)}),
	} {
		if len(got) > 0 {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestAWholeClassOfCopiesPointsToTheFirst(t *testing.T) {
	var class []Dialogue
	for i := range 200 {
		class = append(class, said(i, original))
		class[i].At = time.Time{} // ties go by the order given
	}
	pairs := Dialogues(class)
	if slices.ContainsFunc(pairs, func(p Pair) bool { return p.First >= p.Second }) || len(pairs) > 400 ||
		len(slices.DeleteFunc(pairs, func(p Pair) bool { return p.First != 0 })) != 199 {
		t.Errorf("%d pairs", len(pairs))
	}
}

// A writer makes up honest work on one topic: words of very unequal
// frequency, the topic's stock phrases, and sentences quoted from the reading.
type writer struct {
	*rand.Rand
	vocabulary, stock *rand.Zipf
	phrases, reading  []string
}

func newWriter(seed uint64) *writer {
	r := rand.New(rand.NewPCG(seed, 1))
	w := &writer{Rand: r, vocabulary: rand.NewZipf(r, 1.1, 2, 3000), stock: rand.NewZipf(r, 1.1, 3, 299)}
	for range 300 {
		w.phrases = append(w.phrases, w.words(3+r.IntN(6)))
		w.reading = append(w.reading, w.words(20))
	}
	return w
}

func (w *writer) words(n int) string {
	list := make([]string, n)
	for i := range list {
		list[i] = fmt.Sprintf("w%da", w.vocabulary.Uint64())
	}
	return strings.Join(list, " ")
}

func (w *writer) turn() string {
	var parts []string
	for range 3 + w.IntN(12) {
		parts = append(parts, w.words(2+w.IntN(6)), w.phrases[w.stock.Uint64()])
	}
	if w.IntN(3) == 0 {
		parts = append(parts, w.reading[w.IntN(10)])
	}
	return strings.Join(parts, " ")
}

// reword replaces, drops or adds about one word in six.
func (w *writer) reword(text string) string {
	list := strings.Fields(text)
	for i := range list {
		if w.IntN(6) == 0 {
			list[i] = []string{w.words(1), "", list[i] + " " + w.words(1)}[w.IntN(3)]
		}
	}
	return strings.Join(list, " ")
}

// class makes every twentieth student copy most turns of the student ten before.
func (w *writer) class(size int) []Dialogue {
	class := make([]Dialogue, size)
	for i := range class {
		class[i].Author = author(i)
		for turn := range 2 + w.IntN(7) {
			text := w.turn()
			if copies(i) && 2*turn+1 < len(class[i-10].Transcript) && turn != 2 {
				text = w.reword(class[i-10].Transcript[2*turn+1].Text)
			}
			class[i].Transcript = append(class[i].Transcript,
				session.Line{Speaker: session.Agent, Text: w.words(50)}, session.Line{Speaker: session.Student, Text: text})
		}
	}
	return class
}

func copies(i int) bool { return i%20 == 19 }

func checkRates(t *testing.T, size int, pairs []Pair) {
	t.Helper()
	found, accused := 0, map[int]bool{}
	for _, p := range pairs {
		if copies(p.Second) && p.First == p.Second-10 {
			found++
		}
		for _, i := range []int{p.First, p.Second} {
			if !copies(i) && !copies(i+10) {
				accused[i] = true
			}
		}
	}
	planted, honest := size/20, size-size/20*2
	t.Logf("found %d of %d copies; %d of %d honest students are in a pair", found, planted, len(accused), honest)
	if found*100 < planted*95 || len(accused)*100 >= honest {
		t.Fail()
	}
}

func TestPlantedDialogues(t *testing.T) {
	for _, size := range []int{40, 180, 1500} {
		w := newWriter(uint64(size))
		checkRates(t, size, Dialogues(w.class(size), w.reading...))
	}
}

func program(text string) habitat.Program {
	f, err := notation.Read([]byte(text))
	if err != nil {
		panic(err)
	}
	return f.Program
}

const starter = "if at_beacon and carrying: drop; if at_source and not carrying: pickup; if not blocked forward: move forward"

func TestRenamedSlotsAndReorderedRulesAreSeenThrough(t *testing.T) {
	const own = "if m0 = 1 and heading east: turn back, remember m1 = 2; if m1 = 2 and carrying: write m0 = 3; if m0 = 3 and m1 = 0: move left"
	const disguised = "if m2 = 0 and m3 = 3: move left; if carrying and m2 = 2: write m3 = 3; if heading east and m3 = 1: turn back, remember m2 = 2"
	got := Programs([]Program{
		{author(0), program(starter)}, {author(1), program(starter)},
		{author(2), program(own + ";" + starter)}, {author(3), program(starter + ";" + disguised)},
	}, program(starter))
	if len(got) != 1 || got[0].First != 2 || got[0].Share != 1 || !slices.Contains(got[0].Shared, Match{"if m0 = 3 and m1 = 0: move left", "if m2 = 0 and m3 = 3: move left"}) {
		t.Errorf("got %+v", got)
	}
	if shape(program("if m0 = 1: wait, remember m0 = 2").Rules[0]) == shape(program("if m0 = 1: wait, remember m1 = 2").Rules[0]) {
		t.Error("one slot was taken for two")
	}
}

func (w *writer) rule() string {
	pick := func(list ...string) string { return list[w.IntN(len(list))] }
	direction := func() string { return pick("forward", "right", "back", "left") }
	conditions := []string{
		pick("", "not ") + "carrying", pick("", "not ") + "blocked " + direction(),
		"heading " + pick("north", "east", "south", "west"), fmt.Sprintf("m%d = %d", w.IntN(2), w.IntN(3)),
	}
	w.Shuffle(len(conditions), func(i, j int) { conditions[i], conditions[j] = conditions[j], conditions[i] })
	return "if " + strings.Join(conditions[:1+w.IntN(3)], " and ") + ": " + pick("move ", "move ", "turn ") + direction() +
		pick("", "", fmt.Sprintf(", remember m%d = %d", w.IntN(2), w.IntN(3)))
}

// programs gives each honest student the starter, one of five well-known methods, and 4 to 12 rules of their own.
// A copier renames the slots, shuffles the rules and adds one.
func (w *writer) programs(size int) []Program {
	var methods [5][]string
	for i := range 25 {
		methods[i%5] = append(methods[i%5], w.rule())
	}
	texts, class := make([][]string, size), make([]Program, size)
	for i := range class {
		rules := slices.Clone(methods[w.IntN(5)])
		for range 4 + w.IntN(9) {
			rules = append(rules, w.rule())
		}
		if copies(i) {
			rules = strings.Split(strings.NewReplacer("m0", "m3", "m1", "m0").Replace(strings.Join(texts[i-10], ";"))+";"+w.rule(), ";")
			w.Shuffle(len(rules), func(i, j int) { rules[i], rules[j] = rules[j], rules[i] })
		}
		texts[i], class[i] = rules, Program{author(i), program(strings.Join(rules, ";") + ";" + starter)}
	}
	return class
}

func TestPlantedPrograms(t *testing.T) {
	for _, size := range []int{40, 180, 1500} {
		checkRates(t, size, Programs(newWriter(uint64(size)).programs(size), program(starter)))
	}
}

func FuzzDialogues(f *testing.F) {
	f.Add(original, reworded)
	f.Add(chinese, chinese+"\xff a")
	f.Fuzz(func(t *testing.T, a, b string) {
		for _, p := range Dialogues([]Dialogue{said(1, a), said(2, b)}) {
			if p.Share <= 0 || p.Share > 1 || len(p.Shared) == 0 {
				t.Fatalf("got %+v", p)
			}
		}
	})
}

func BenchmarkDialogues(b *testing.B) {
	for _, size := range []int{1500, 6000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			w := newWriter(1)
			class := w.class(size)
			b.ReportAllocs()
			for b.Loop() {
				Dialogues(class, w.reading...)
			}
		})
	}
}

func BenchmarkPrograms(b *testing.B) {
	class := newWriter(1).programs(1500)
	b.ReportAllocs()
	for b.Loop() {
		Programs(class, program(starter))
	}
}
