package session

import (
	"slices"
	"strings"
)

// A Milestone is a checkpoint that has been met.
type Milestone struct {
	ID     string `json:"id"`
	Turn   int    `json:"turn"`
	Quote  string `json:"quote"`         // the student's words, as the judge copied them
	Reason string `json:"reason"`        // the judge's reason
	Via    string `json:"via,omitempty"` // the id of another checkpoint, if meeting that met this checkpoint too
}

// Milestone returns the milestone for a checkpoint, if it has been met.
func (r *Record) Milestone(id string) (Milestone, bool) {
	for _, m := range r.Milestones {
		if m.ID == id {
			return m, true
		}
	}
	return Milestone{}, false
}

func (s *Session) metBy(id string, turn int) bool {
	m, met := s.Milestone(id)
	return met && m.Turn <= turn
}

// focus returns the checkpoint that the agent pursues after a turn: the first required checkpoint that
// is not yet met.
func (s *Session) focus(turn int) (rule, bool) {
	for _, r := range s.rules() {
		if s.unanswered(r, turn) {
			return r, true
		}
	}
	return rule{}, false
}

func (s *Session) unanswered(r rule, turn int) bool {
	return !r.optional && !s.metBy(r.id, turn) && !slices.Contains(s.flow.Answered, r.id)
}

// opens returns the first turn in which r could be met, if that is known yet.
func (s *Session) opens(r rule) (int, bool) {
	before, met := s.Milestone(r.after)
	return before.Turn + 1, met || r.after == ""
}

// open lists the checkpoints that the current turn could meet.
func (s *Session) open() []rule {
	return slices.DeleteFunc(s.rules(), func(r rule) bool {
		from, known := s.opens(r)
		return !known || from > s.Turns || s.metBy(r.id, s.Turns) || r.meets != "" && len(s.unmet(r.meets)) == 0
	})
}

func (s *Session) unmet(series string) []rule {
	return slices.DeleteFunc(s.rules(), func(r rule) bool { return r.topic != series || s.metBy(r.id, s.Turns) })
}

// Stalled counts the turns since a required checkpoint was last met.
func (s *Session) Stalled() int {
	last := 0
	for _, r := range s.rules() {
		if m, met := s.Milestone(r.id); met && !r.optional {
			last = max(last, m.Turn)
		}
	}
	return s.Turns - last
}

func (s *Session) checkpointsRequest() Request {
	type question struct {
		ID, MetWhen string
		From        int
		Optional    bool
	}
	e := s.exercise()
	input := struct {
		judgeInput
		Secret bool // what meets a checkpoint is the teacher's secret
		Open   []question
		Used   []string // quotes that have met a required checkpoint
	}{judgeInput: judgeInput{Task: e.task()}, Secret: len(e.Materials.Checkpoints) > 0}
	input.Conversation, input.Abridged = s.recent(asJudged(s.Transcript))
	for _, r := range s.rules() {
		if m, met := s.Milestone(r.id); met && !r.optional && m.Via == "" {
			input.Used = append(input.Used, asData(m.Quote))
		}
	}
	var ids []string
	for _, r := range s.open() {
		from, _ := s.opens(r)
		input.Open = append(input.Open, question{r.id, e.passage(r, "met when", e.Materials.metWhen(r.id)), from, r.optional})
		ids = append(ids, r.id)
	}
	finding := objectSchema(
		field{"id", enumSchema(ids)},
		field{"reason", stringSchema}, field{"quote", stringSchema}, field{"met", booleanSchema})
	return request(s.Brief.Type, CallCheckpoints, input.Conversation, input,
		objectSchema(field{"checkpoints", listSchema(finding)}))
}

type finding struct {
	ID, Reason, Quote string
	Met               *bool

	copied bool // the quote is the scenario's or a reading's
}

// screen marks the findings whose quotes are copied, and takes the teacher's
// secrets out of the reasons, which the agent reads and the session stores.
func (s *Session) screen(findings []finding) {
	if s.flow.Materials == "" {
		return
	}
	e := s.exercise()
	var secrets []string
	for _, c := range e.Materials.Checkpoints {
		secrets = append(secrets, c.MetWhen)
	}
	public := e.public()
	for i, f := range findings {
		findings[i].copied = *f.Met && copied(f.Quote, s.sources())
		findings[i].Reason = withoutSecret(f.Reason, strings.Join(secrets, "\n"), public)
	}
}

// takeCheckpoints reads the judge's answer and records the checkpoints met. It ignores a claim whose
// quote it cannot verify: the checkpoint stays open, and the student's words can still meet it on a
// later turn.
func (s *Session) takeCheckpoints(text string) error {
	answer, err := decode[struct{ Checkpoints []finding }](text)
	if err != nil {
		return err
	}
	if answer.Checkpoints == nil || slices.ContainsFunc(answer.Checkpoints, func(f finding) bool { return f.ID == "" || f.Met == nil }) {
		return badAnswer("lacks the list of checkpoints, or an id or met in it")
	}
	s.screen(answer.Checkpoints)
	for _, r := range s.open() {
		i := slices.IndexFunc(answer.Checkpoints, func(f finding) bool {
			return *f.Met && !f.copied && strings.EqualFold(cleanText(f.ID), r.id) && s.supports(cleanText(f.Quote), r)
		})
		if i >= 0 {
			s.meet(r, answer.Checkpoints[i])
		}
	}
	s.noteShortfall(answer.Checkpoints)
	s.enter(replying)
	return nil
}

// longestShortfall is the longest reason, in bytes, that is passed to the agent. The judge is asked
// for one sentence.
const longestShortfall = 600

// noteShortfall keeps, for the agent, what the judge said of the next required checkpoint.
func (s *Session) noteShortfall(findings []finding) {
	s.flow.Shortfall = ""
	s.flow.JudgeAccepted = false
	s.flow.Copied = false
	focus, _ := s.focus(s.Turns)
	for _, f := range findings {
		switch reason := cleanText(f.Reason); {
		case !strings.EqualFold(cleanText(f.ID), focus.id):
		case f.copied:
			s.flow.Copied = true
		case *f.Met:
			s.flow.JudgeAccepted = quotes(cleanText(f.Quote), s.said(s.Turns))
		case len(reason) <= longestShortfall:
			s.flow.Shortfall = reason
		}
	}
}

func (s *Session) supports(quote string, r rule) bool {
	from, _ := s.opens(r)
	for turn := from; turn <= s.Turns; turn++ {
		if said := s.said(turn); quotes(quote, said) && (!r.labelled || hasLabels(said)) {
			return true
		}
	}
	return false
}

func (s *Session) meet(r rule, f finding) {
	m := Milestone{ID: r.id, Turn: s.Turns, Quote: cleanText(f.Quote), Reason: cleanText(f.Reason)}
	s.Milestones = append(s.Milestones, m)
	for _, rest := range s.unmet(r.meets) {
		m.ID, m.Via = rest.id, r.id
		s.Milestones = append(s.Milestones, m)
	}
}

// justMet returns the labels of what the student did in the current turn.
func (s *Session) justMet() []string {
	var labels []string
	for _, r := range s.rules() {
		if m, met := s.Milestone(r.id); met && m.Turn == s.Turns && m.Via == "" {
			labels = append(labels, r.label)
		}
	}
	return labels
}
