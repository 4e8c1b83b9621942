package session

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

// TestConversations plays each section of testdata/*.txtar. The session is
// saved and restored after every line. Times count from the start.
//
//	start TYPE [limit= closes= rounds= depth= theme worksheet]
//	student[@TIME] TEXT [-> HEARD]   a message, by default sent now and beginning a turn
//	judge [ID: QUOTE | ...]          the judge finds these met
//	unmet ID: REASON                 the judge finds this one not met
//	write [PLAIN], deliver [KIND]    the agent answers; its reply arrives
//	agent [KIND]                     both
//	turn TEXT [=> ID ...]            student, judge (quoting it all) and agent
//	stall N                          so many turns that meet nothing
//	asked TEXT, unasked TEXT         the last prompt answered has, or lacks, the text
//	reads TEXT                       the last reply has the text
//	wait D, lag D                    time passes, with timers or with the bot behind
//	note, stale                      notes the step; answers it after it is overtaken
//	expect KEY=VALUE ...             see facts
//	grade, leave, resume, abandon [refused], reschedule ..., drop-model, shorten [refused]
func TestConversations(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txtar")
	if len(files) == 0 {
		t.Fatal("no conversations")
	}
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, section := range archive.Files {
			t.Run(section.Name, func(t *testing.T) {
				p := &player{t: t, now: epoch}
				for line := range strings.Lines(string(section.Data)) {
					line = strings.TrimSpace(line)
					if line != "" && line[0] != '#' {
						t.Log(line)
						p.play(line)
						p.s = restored(t, p.s)
					}
				}
			})
		}
	}
}

type player struct {
	t      *testing.T
	s      *Session
	now    time.Time
	prompt string
	reply  Reply
	noted  int
}

func (p *player) play(line string) {
	verb, rest, _ := strings.Cut(line, " ")
	if stamp, ok := strings.CutPrefix(verb, "student"); ok {
		p.student(strings.TrimPrefix(stamp, "@"), rest)
		return
	}
	do, ok := map[string]func(){
		"start": func() { p.start(strings.Fields(rest)) },
		"judge": func() { p.judge(rest) },
		"unmet": func() {
			id, reason, _ := strings.Cut(rest, ": ")
			p.answer(CallCheckpoints, fmt.Sprintf(`{"checkpoints":[{"id":%q,"reason":%q,"quote":"","met":false}]}`, id, reason))
		},
		"write":      func() { p.write(rest) },
		"deliver":    func() { p.deliver(rest) },
		"agent":      func() { p.write(""); p.deliver(rest) },
		"turn":       func() { p.turn(rest) },
		"stall":      func() { p.stall(rest) },
		"asked":      func() { p.check(strings.Contains(p.prompt, rest), p.prompt) },
		"unasked":    func() { p.check(!strings.Contains(p.prompt, rest), p.prompt) },
		"reads":      func() { p.check(strings.Contains(p.reply.Text, rest), p.reply.Text) },
		"wait":       func() { p.wait(p.now.Add(p.duration(rest))) },
		"lag":        func() { p.now = p.now.Add(p.duration(rest)) },
		"note":       func() { p.noted = p.s.Next().Revision },
		"stale":      p.stale,
		"expect":     func() { p.expect(strings.Fields(rest)) },
		"grade":      func() { p.answer(CallVerdict, verdictJSON(80)); p.answer(CallDimensions, ratingsJSON(70, 70, 70, 70)) },
		"leave":      func() { p.s.Leave(p.now) },
		"resume":     func() { p.s.Resume(p.now) },
		"abandon":    func() { p.check(p.s.Abandon(p.now) == (rest == ""), "the opposite") },
		"shorten":    func() { p.check(p.s.Shorten(p.s.Next().Revision) == (rest == ""), "the opposite") },
		"drop-model": func() { p.s.DropModel() },
		"reschedule": func() {
			terms := p.s.Terms
			p.settings(strings.Fields(rest), &Brief{}, &terms)
			p.s.Reschedule(terms.TimeLimit, terms.Closes, p.now)
		},
	}[verb]
	p.check(ok, "an unknown verb")
	do()
}

func (p *player) check(ok bool, got string) {
	if !ok {
		p.t.Fatalf("got %s", got)
	}
}

func (p *player) duration(text string) time.Duration {
	d, err := time.ParseDuration(text)
	p.check(err == nil, "a bad duration")
	return d
}

func (p *player) start(args []string) {
	brief := Brief{Type: Type(args[0]), Scenario: "One bus must go.", Criteria: "Reward care for nurses."}
	terms := Terms{}
	p.settings(args[1:], &brief, &terms)
	var err error
	p.s, err = New(brief, terms, p.now)
	p.check(err == nil, fmt.Sprint(err))
}

func (p *player) settings(args []string, brief *Brief, terms *Terms) {
	for _, arg := range args {
		switch key, value, _ := strings.Cut(arg, "="); key {
		case "limit":
			terms.TimeLimit = p.duration(value)
		case "closes":
			terms.Closes = epoch.Add(p.duration(value))
		case "rounds":
			brief.Rounds, _ = strconv.Atoi(value)
		case "depth":
			brief.Depth, _ = strconv.Atoi(value)
		case "theme":
			terms.Theme = "You advise the queen of a sunken city."
		case "worksheet":
			terms.Worksheet = true
		default:
			p.t.Fatalf("unknown setting %q", key)
		}
	}
}

func (p *player) student(stamp, rest string) {
	text, want, ok := strings.Cut(rest, "-> ")
	if !ok {
		want = string(HeardTurn)
	}
	sent := p.now
	if stamp != "" {
		sent = epoch.Add(p.duration(stamp))
	}
	heard := p.s.Hear(text, sent)
	p.check(string(heard) == want, string(heard))
}

func (p *player) answer(call Call, text string) {
	step := p.s.Next()
	p.check(step.Call == call, "a step that calls "+strconv.Quote(string(step.Call)))
	p.prompt = whole(p.s.Request())
	err := p.s.Answer(step.Revision, Response{Text: text, Model: "fake/judge"})
	p.check(err == nil, fmt.Sprint(err))
}

func (p *player) judge(claims string) {
	var pairs []string
	for claim := range strings.SplitSeq(claims, " | ") {
		if id, quote, ok := strings.Cut(claim, ": "); ok {
			pairs = append(pairs, id, quote)
		}
	}
	p.answer(CallCheckpoints, findingsJSON(pairs...))
}

func (p *player) write(plain string) {
	if plain == "" {
		plain = "Asks for more."
	}
	p.answer(CallAgent, replyJSON("By the tides, go on!", plain))
}

func (p *player) deliver(kind string) {
	step := p.s.Next()
	p.check(step.Reply != nil, "no reply")
	p.reply = *step.Reply
	p.check(kind == "" || kind == string(p.reply.Kind), string(p.reply.Kind))
	p.s.Delivered(step.Revision, p.now)
}

func (p *player) turn(rest string) {
	text, ids, _ := strings.Cut(rest, " => ")
	p.student("", text)
	var pairs []string
	for id := range strings.FieldsSeq(ids) {
		pairs = append(pairs, id, text)
	}
	p.answer(CallCheckpoints, findingsJSON(pairs...))
	p.write("")
	p.deliver("")
}

func (p *player) stall(count string) {
	n, _ := strconv.Atoi(count)
	for range n {
		p.turn("I am not sure.")
	}
}

func (p *player) wait(until time.Time) {
	for wake := p.s.Next().Wake; due(wake, until); wake = p.s.Next().Wake {
		p.s.Tick(wake)
		p.check(!p.s.Next().Wake.Equal(wake), "a timer that is due for ever")
	}
	p.now = until
}

func (p *player) stale() {
	before, _ := json.Marshal(p.s)
	err := p.s.Answer(p.noted, Response{Text: `{"reply":"Stale.","plain":"Stale.","checkpoints":[]}`})
	p.s.Delivered(p.noted, p.now)
	after, _ := json.Marshal(p.s)
	p.check(err == nil && string(before) == string(after), string(after))
}

func (p *player) expect(wants []string) {
	facts := p.facts()
	for _, want := range wants {
		key, value, _ := strings.Cut(want, "=")
		got, known := facts[key]
		p.check(known && got == value, key+"="+got)
	}
}

func (p *player) facts() map[string]string {
	s := p.s
	step := p.s.Next()
	var met, lines []string
	for _, m := range s.Milestones {
		met = append(met, fmt.Sprintf("%s@%d", m.ID, m.Turn))
	}
	for _, l := range s.Transcript {
		if l.Uncounted {
			lines = append(lines, "-")
		} else if l.Speaker == Student {
			lines = append(lines, strconv.Itoa(l.Turn))
		}
	}
	facts := map[string]string{
		"status": string(s.Status), "turns": strconv.Itoa(s.Turns), "hint": strconv.Itoa(s.HintLevel),
		"met": strings.Join(met, ","), "lines": strings.Join(lines, ","), "markers": strconv.Itoa(len(p.reply.Milestones)),
		"used": s.TimeUsed(p.now).String(), "pending": strconv.FormatBool(s.Pending()), "abridged": strconv.FormatBool(s.Abridged),
		"call": string(step.Call), "reply": string(p.reply.Kind), "wake": "", "score": "",
		"flagged": strconv.FormatBool(s.Grade != nil && s.Grade.Flagged),
	}
	if !step.Wake.IsZero() {
		facts["wake"] = step.Wake.Sub(epoch).String()
	}
	if s.Grade != nil {
		facts["score"] = strconv.Itoa(s.Grade.Score)
	}
	return facts
}
