package session

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

const (
	studyText   = "Patients and controls were asked how much coffee they drank before they fell ill."
	exampleText = "Smokers pour far more espresso than their abstaining neighbours ever do."
	ownWords    = "It compares odds among cases and controls"
)

// coffee has every kind of material. Each secret has a word that nothing else has.
func coffee() Exercise {
	return Exercise{
		Brief{Type: Custom, Scenario: "A study reports an odds ratio of 2.1. Advise the minister.", Criteria: "Reward any mention of zebras."},
		Materials{
			Readings: []Reading{{"study.pdf", []string{"Methods", studyText, "病例和对照都被问到患病之前喝多少咖啡。"}}},
			Agent:    "You are a brusque minister. {{.Theme}}",
			Checkpoints: []CustomCheckpoint{
				{Outline{ID: "measure", Title: "Says what the figure means", Ask: "What does 2.1 tell me?"}, "Explains the figure without any walrus."},
				{Outline{ID: "confounder", Title: "Finds another explanation", Ask: "Could something else explain it?", After: "measure"}, "Names a walrus as confounder."},
				{Outline{ID: "recall", Title: "Doubts memory", Optional: true}, "Says that a walrus forgets."},
			},
			Rubric: Rubric{
				{"evidence", "Use of evidence", "", []Level{{6, "Cites the quokka."}, {0, "Cites nothing."}, {3, "Misreads it."}}},
				{"advice", "Advice", "", []Level{{0, "None."}, {1.5, "Some."}}},
			},
			Examples: []Example{{
				Transcript: []Line{{Speaker: Agent, Text: "By the sunken city!", Plain: "Asks why."}, {Speaker: Student, Turn: 1, Text: exampleText}},
				Score:      100, Rows: []RowGrade{{ID: "evidence", Level: 2}, {ID: "advice", Level: 1}},
			}},
			Misconceptions: []Misconception{{"odds-as-risk", "Reads odds as a narwhal would."}},
		},
	}
}

func rubricJSON(feedback, quote string, evidence, advice int) string {
	return fmt.Sprintf(`{"rows":[{"id":"advice","reason":"So-so.","quote":%[1]q,"level":%[3]d},{"id":"evidence","reason":"Fair.","quote":%[1]q,"level":%[2]d}],"feedback":%[4]q}`,
		quote, evidence, advice, feedback)
}

func tagJSON(quote string, shown bool) string {
	return fmt.Sprintf(`{"misconceptions":[{"id":"odds-as-risk","reason":"So.","quote":%q,"shown":%t}]}`, quote, shown)
}

// custom plays lines of a conversation, storing, restoring and attaching after each.
type custom struct {
	player
	e Exercise
}

func startCustom(t *testing.T, e Exercise, terms Terms) *custom {
	s, err := e.Start(terms, epoch)
	if err != nil {
		t.Fatal(err)
	}
	return &custom{player{t: t, s: s, now: epoch}, e}
}

func (c *custom) run(lines ...string) {
	for _, line := range lines {
		c.t.Log(line)
		c.play(line)
		c.restart()
	}
}

func (c *custom) restart() {
	c.s = restored(c.t, c.s)
	c.check(c.s.Attach(c.e.Materials) == nil, "other materials")
}

func finishedCoffee(t *testing.T) *custom {
	c := startCustom(t, coffee(), Terms{})
	c.run("agent opening", "turn "+ownWords+" => measure", "turn Smoking would raise it => confounder", "expect status=completed call=rubric")
	return c
}

func TestACustomExerciseFollowsTheSameRules(t *testing.T) {
	c := startCustom(t, coffee(), Terms{})
	c.run("agent opening", "asked What does 2.1 tell me?", "asked You are a brusque minister. {{.Theme}}", "asked [1.2] "+studyText,
		"stall 3", "expect hint=1", "asked They have not yet done this: Says what the figure means",
		"turn "+ownWords+" => measure confounder recall", "expect met=measure@4,recall@4", "asked Could something else explain it?",
		"stall 8", "expect status=completed-partial call=rubric")
	if got := c.s.Checkpoints(); !slices.Equal(got, coffee().Checkpoints()) || got[1] != (Checkpoint{"confounder", "Finds another explanation", false, "measure"}) {
		t.Errorf("checkpoints %v", got)
	}
}

func TestACustomWorksheetAsksTheTeachersQuestions(t *testing.T) {
	startCustom(t, coffee(), Terms{Worksheet: true}).run("deliver opening", "reads 2 fixed questions", "reads What does 2.1 tell me?",
		"student Odds.", "deliver", "reads Could something else explain it?", "student Smoking.", "deliver closing", "expect status=awaiting-review")
}

func TestCopiedWordsMeetNoCheckpoint(t *testing.T) {
	for said, met := range map[string]bool{
		studyText: false,
		"So: PATIENTS and controls were asked, how much coffee they drank":     false,
		"A study reports an odds ratio of 2.1":                                 false,
		"都被问到患病之前喝多少咖啡":                                                        false,
		"They were asked how much coffee they drank, and memory is unreliable": true,
		"odds ratio": true,
	} {
		c := startCustom(t, coffee(), Terms{})
		c.run("agent opening", "turn "+said+" => measure")
		if _, got := c.s.Milestone("measure"); got != met || strings.Contains(c.prompt, "would have counted are copied") == met {
			t.Errorf("%q: met is %t", said, got)
		}
	}
}

func TestMaterialsMustBeAttachedAndTheSame(t *testing.T) {
	c := startCustom(t, coffee(), Terms{})
	s := restored(t, c.s)
	if s.Request().Call != "" || s.Answer(s.Next().Revision, Response{Text: replyJSON("Hello.", "")}) == nil {
		t.Error("it went on without its materials")
	}
	m := coffee().Materials
	m.Examples, m.Misconceptions = nil, nil
	if err := s.Attach(m); err != nil || s.Request().Call != CallAgent {
		t.Errorf("with an example erased: %v", err)
	}
	m.Checkpoints[0].MetWhen = "Anything."
	if s.Attach(m) == nil {
		t.Error("it took other materials")
	}
	c.run("agent opening")
	other, _ := Exercise{coffee().Brief, m}.Start(Terms{}, epoch)
	other.OpenAs(c.s)
	if other.Next().Call != CallAgent {
		t.Error("it took the opening of another exercise")
	}
	if got := coffee().Materials.digest(); got != "4b9dcf0b0b96893f" {
		t.Errorf("the digest is %s, so stored sessions would refuse their materials", got)
	}
}

// TestWhoReadsWhat renders every call, and checks each secret against the list of its readers.
func TestWhoReadsWhat(t *testing.T) {
	e := coffee()
	c := startCustom(t, e, Terms{Theme: "You advise the queen of a sunken city."})
	var requests []Request
	for _, line := range []string{
		"agent opening", "stall 2", "student No idea.", "unmet measure: Not yet. Explains the figure without any walrus.", "agent",
		"student " + ownWords, "judge measure: " + ownWords, "agent", "turn Smoking would raise it => confounder", "expect call=rubric",
	} {
		c.run(line)
		requests = append(requests, c.s.Request())
	}
	c.answer(CallRubric, rubricJSON("Good. Reward any mention of zebras.", ownWords, 2, 1))
	plain := e
	plain.Materials.Rubric = nil
	plain.Materials.Examples = []Example{{Transcript: e.Materials.Examples[0].Transcript}}
	r := Rehearsal{Persona: PersonaMistaken, Session: finishedCoffee(t).s}
	listener := &listener{}
	_, _, _ = e.Discover(t.Context(), listener, nil, [][]Line{c.s.Transcript})
	requests = append(requests, listener.heard[0], e.tagRequest(c.s.Transcript, retry{}), r.studentRequest(e), r.leakRequest(e),
		(&assessment{Exercise: plain, transcript: c.s.Transcript}).request(),
		(&assessment{Exercise: plain, transcript: c.s.Transcript, verdict: &Grade{}}).request())

	grading := []Call{CallDimensions, CallRubric, CallVerdict}
	stored, _ := json.Marshal(c.s)
	for word, want := range map[string][]Call{
		"sunken":   {CallAgent},
		"brusque":  {CallAgent},
		"walrus":   {CallCheckpoints, CallLeak},
		"quokka":   {CallRubric},
		"zebras":   grading,
		"espresso": grading,
		"narwhal":  {CallDiscover, CallMisconceptions},
		studyText:  {CallAgent, CallCheckpoints, CallDimensions, CallDiscover, CallLeak, CallMisconceptions, CallRubric, CallStudent, CallVerdict},
	} {
		var readers []Call
		for _, req := range requests {
			if strings.Contains(whole(req), word) {
				readers = append(readers, req.Call)
			}
		}
		readers = slices.Compact(slices.Sorted(slices.Values(readers)))
		if !slices.Equal(readers, want) {
			t.Errorf("%q is read by %v, want %v", word, readers, want)
		}
		if inBriefOrTerms := word == "sunken" || word == "zebras"; strings.Contains(string(stored), word) != inBriefOrTerms {
			t.Errorf("%q and the stored session: %s", word, stored)
		}
	}
	if c.s.Grade.Feedback != "Good. […]" {
		t.Errorf("feedback %q", c.s.Grade.Feedback)
	}
}

func TestRubricPointsAreAddedByCode(t *testing.T) {
	for _, c := range []struct {
		evidence, advice, passMark, score int
		points                            float64
		passed                            bool
	}{
		{2, 1, 0, 100, 7.5, true}, {1, 1, 0, 60, 4.5, true}, {1, 1, 61, 60, 4.5, false}, {1, 0, 40, 40, 3, true}, {0, 0, 0, 0, 0, false},
	} {
		e := coffee()
		e.Materials.PassMark = c.passMark
		model := scriptedAnswers{rubricJSON("Sound.", ownWords, c.evidence, c.advice)}
		g, _, err := e.Assess(t.Context(), &model, []Line{{Speaker: Student, Text: ownWords}})
		if err != nil || g.Score != c.score || g.Points != c.points || g.OutOf != 7.5 || g.Passed != c.passed || g.Flagged || g.Rows[0].ID != "evidence" || g.Model != "fake/judge" {
			t.Errorf("%+v: got %+v, %v", c, g, err)
		}
	}
	eighths := Materials{Rubric: Rubric{{ID: "a", Levels: []Level{{Points: 0.1}, {Points: 0.8}}}}}
	if g, err := eighths.Mark([]RowGrade{{ID: "a"}}); err != nil || g.Score != 13 {
		t.Errorf("12.5 became %d, %v", g.Score, err)
	}
}

func TestALevelWithNoEvidenceIsAskedForOnceMoreAndThenFlagged(t *testing.T) {
	for second, flagged := range map[string]bool{ownWords: false, "Words of nobody at all": true, "": true} {
		c := finishedCoffee(t)
		c.answer(CallRubric, rubricJSON("Sound.", "Asks for more.", 2, 0))
		c.restart()
		c.answer(CallRubric, rubricJSON("Sound.", second, 2, 0))
		c.run(`asked student's turns for: "evidence".`, "expect score=80 call= flagged="+fmt.Sprint(flagged))
		if row := c.s.Grade.Rows[0]; row.Unsupported != flagged || (row.Quote == "") != flagged {
			t.Errorf("%q: %+v", second, row)
		}
	}
}

var badRubrics = []string{
	rubricJSON("Sound.", ownWords, 3, 0), rubricJSON("Sound.", ownWords, -1, 0), rubricJSON(" ", ownWords, 1, 0),
	strings.Replace(rubricJSON("Sound.", ownWords, 1, 0), `"level":1`, `"level":1.5`, 1),
	strings.Replace(rubricJSON("Sound.", ownWords, 1, 0), `,"level":1`, ``, 1),
	strings.Replace(rubricJSON("Sound.", ownWords, 1, 0), "advice", "evidence", 1),
	strings.Replace(rubricJSON("Sound.", ownWords, 1, 0), "[", `[{"id":"advice","reason":"Or.","level":1},`, 1),
	`{"rows":[],"feedback":"Sound."}`, verdictJSON(80),
}

func TestABadRubricAnswerIsNoGrade(t *testing.T) {
	s := finishedCoffee(t).s
	for _, text := range badRubrics {
		if err := s.Answer(s.Next().Revision, Response{Text: text}); failure(err) != FailBadAnswer || !s.Pending() {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestAJudgeCannotQuoteAMarkedExample(t *testing.T) {
	echo := rubricJSON("Say that smokers pour far more espresso than their abstaining friends.", ownWords, 1, 1)
	c := finishedCoffee(t)
	c.answer(CallRubric, echo)
	c.restart()
	if err := c.s.Answer(c.s.Next().Revision, Response{Text: echo}); failure(err) != FailBadAnswer {
		t.Errorf("the second time: %v", err)
	}
	c.answer(CallRubric, rubricJSON("Sound.", ownWords, 1, 1))
	c.run("asked Use nothing from the examples", "expect score=60")

	model := scriptedAnswers{echo}
	if _, _, err := coffee().Assess(t.Context(), &model, []Line{{Speaker: Student, Text: ownWords + ". " + exampleText}}); err != nil {
		t.Errorf("the student wrote those words too: %v", err)
	}
}

func TestOnlyAFoundQuoteMakesATag(t *testing.T) {
	const invented = "Words of nobody at all"
	for _, c := range []struct {
		answers scriptedAnswers
		want    Stance
	}{
		{scriptedAnswers{tagJSON(ownWords, true)}, StanceMistaken},
		{scriptedAnswers{tagJSON(ownWords, false)}, StanceSound},
		{scriptedAnswers{tagJSON(invented, false)}, StanceSilent},
		{scriptedAnswers{tagJSON(invented, true), tagJSON(ownWords, true)}, StanceMistaken},
		{scriptedAnswers{tagJSON(invented, true), tagJSON("", true)}, StanceUnsupported},
		{scriptedAnswers{`{"misconceptions":[]}`, tagJSON("", false)}, StanceSilent},
	} {
		calls := int64(len(c.answers))
		tags, usage, err := coffee().Tag(t.Context(), &c.answers, []Line{{Speaker: Student, Text: ownWords}})
		if err != nil || tags[0].Stance != c.want || tags[0].Quote == invented || usage.Input != 10*calls {
			t.Errorf("want %s: got %+v, %+v, %v", c.want, tags, usage, err)
		}
	}
}

const sightingsJSON = `{"errors":[{"means":"New words.","id":"Big Study","evidence":[{"student":2,"quote":"so it is true"},{"student":2,"quote":"It is big, so"},{"student":1,"quote":"so it is true"},{"student":3,"quote":"so it is true"}]},
	{"means":"Άλλο.","id":"άλλο","evidence":[{"student":1,"quote":"compares odds among cases"}]}]}`

var batch = [][]Line{{{Speaker: Student, Text: ownWords}}, {{Speaker: Student, Text: "It is big, so it is true."}}}

func TestADiscoveryNeedsTheRightStudentsWords(t *testing.T) {
	known := Misconception{"big-study", "Trusts size."}
	model := scriptedAnswers{"{\"other\":1}", sightingsJSON}
	got, _, err := coffee().Discover(t.Context(), &model, []Misconception{known}, batch)
	if err != nil || len(got) != 2 || got[0] != (Sighting{known, 1, "so it is true"}) || !validID.MatchString(got[1].ID) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestMistakesAreNamedWithTheirPlace(t *testing.T) {
	for want, spoil := range map[string]func(*Exercise, *Materials){
		"checkpoints: A custom exercise needs 1 to 8":  func(_ *Exercise, m *Materials) { m.Checkpoints = nil },
		"checkpoints: The socratic type has its own":   func(e *Exercise, _ *Materials) { e.Brief.Type = Socratic },
		"checkpoints: Every checkpoint is optional":    func(_ *Exercise, m *Materials) { m.Checkpoints = m.Checkpoints[2:] },
		"checkpoints[2].id: Checkpoint 3 has the id":   func(_ *Exercise, m *Materials) { m.Checkpoints[2].ID = "measure" },
		`checkpoints[0].ask: Checkpoint 1 needs "ask"`: func(_ *Exercise, m *Materials) { m.Checkpoints[0].Ask = " " },
		`Did you mean "measure"?`:                      func(_ *Exercise, m *Materials) { m.Checkpoints[1].After = "mesure" },
		"checkpoints[0].after: The first":              func(_ *Exercise, m *Materials) { m.Checkpoints[0].After = "confounder" },
		"so it might never open":                       func(_ *Exercise, m *Materials) { m.Checkpoints[0].Optional = true },
		"rubric[1].levels: Rubric row 2 needs 2 to 7":  func(_ *Exercise, m *Materials) { m.Rubric[1].Levels, m.Examples = nil, nil },
		"rubric[0].levels[2].points: Level 3":          func(_ *Exercise, m *Materials) { m.Rubric[0].Levels[2].Points = 6 },
		"has NaN points":                               func(_ *Exercise, m *Materials) { m.Rubric[0].Levels[2].Points = math.NaN() },
		"at most two decimals":                         func(_ *Exercise, m *Materials) { m.Rubric[0].Levels[2].Points = 0.001 },
		"pass_mark: Set the pass mark to 1% to 100%":   func(_ *Exercise, m *Materials) { m.PassMark = 101 },
		"examples[0]: Marked example 1 was marked by":  func(_ *Exercise, m *Materials) { m.Rubric = m.Rubric[:1] },
		"misconceptions[0].id: Misconception 1":        func(_ *Exercise, m *Materials) { m.Misconceptions[0].ID = "Odds as risk" },
		"readings: The readings have 100001": func(_ *Exercise, m *Materials) {
			m.Readings[0].Paragraphs = []string{strings.Repeat("咖", MaxReadingLength+1)}
		},
	} {
		e := coffee()
		spoil(&e, &e.Materials)
		if found := e.Mistakes(); len(found) != 1 || !strings.Contains(found[0].Path+": "+found[0].Message, want) {
			t.Errorf("got %+v, want %q", found, want)
		}
	}
}

func longReading() Exercise {
	e := coffee()
	e.Materials.Readings[0].Paragraphs = slices.Repeat([]string{studyText}, MaxReadingLength/len(studyText))
	return e
}

func TestAnEstimateCountsTheReadingsInEveryCall(t *testing.T) {
	short, long := coffee().Estimate(), longReading().Estimate()
	const calls = 1 + 2*4 + 2
	extra := long.Session - short.Session
	if extra < calls*25_000 || extra > calls*30_000 || math.Abs(float64(long.Readings-short.Readings-extra)) > calls || long.Context < 25_000 || short.Context > 8000 {
		t.Errorf("short %+v, long %+v", short, long)
	}
	if got := tokens("abcdαβ咖"); got != 3 {
		t.Errorf("%d tokens", got)
	}
}

// BenchmarkTurnWithReadings is the work that the longest readings add to the answer of a turn's judge.
func BenchmarkTurnWithReadings(b *testing.B) {
	e := longReading()
	s, _ := e.Start(Terms{}, epoch)
	s.Turns = 1
	for b.Loop() {
		_ = s.Attach(e.Materials)
		s.checkpointsRequest()
		s.screen([]finding{{Quote: ownWords, Met: new(true)}})
	}
}

func FuzzClassAnswer(f *testing.F) {
	for _, text := range append(badRubrics, rubricJSON("Sound.", ownWords, 2, 1), tagJSON(ownWords, true), sightingsJSON) {
		f.Add(text)
	}
	m := coffee().Materials
	turns := studentTurns(batch[0])
	f.Fuzz(func(t *testing.T, text string) {
		var quoted []string
		g, err := m.parseRubric(text, turns)
		if err == nil && (len(g.Rows) != 2 || g.Score < 0 || g.Score > 100) {
			t.Fatalf("grade %+v", g)
		}
		for _, row := range g.Rows {
			quoted = append(quoted, row.Quote)
		}
		tags, _ := parseTags(text, m.Misconceptions, turns)
		for _, tag := range tags {
			quoted = append(quoted, tag.Quote)
		}
		sightings, _ := parseSightings(text, nil, batch[:1])
		for _, s := range sightings {
			quoted = append(quoted, s.Quote)
		}
		for _, quote := range quoted {
			if quote != "" && !quotes(quote, ownWords) {
				t.Fatalf("kept the quote %q", quote)
			}
		}
	})
}
