package session

import (
	"cmp"
	"strings"

	"github.com/agon-chat/agon/internal/base/language"
)

const (
	turnsPerHint = 3
	maxLeaks     = 2 // after this many leaks the plain move is withheld, so that the student is not kept waiting
)

// withheld replaces a plain move that would reveal the theme. A plain move is the agent's reply
// without its theme, which is what judges read.
const withheld = "(The agent replied. Its words are not available.)"

// A plan is what code has decided that the next reply must do.
type plan struct {
	Kind   ReplyKind
	Met    []string // the labels of the checkpoints that the turn met
	Ending Ending
	Hint   int
	Warn   bool
}

func (s *Session) plan() plan {
	switch s.flow.Stage {
	case opening:
		return plan{Kind: ReplyOpening}
	case warning:
		return plan{Kind: ReplyWarning, Warn: true}
	case closing:
		return plan{Kind: ReplyClosing, Ending: s.ending()}
	}
	if why := s.ending(); why != "" {
		return plan{Kind: ReplyClosing, Ending: why, Met: s.justMet()}
	}
	mark := s.warningMark()
	p := plan{Kind: ReplyTurn, Met: s.justMet(), Warn: mark > 0 && s.clock.Used >= mark}
	if stalled := s.Stalled(); stalled%turnsPerHint == 0 && !s.Terms.Worksheet {
		p.Hint = stalled / turnsPerHint
	}
	return p
}

// An agentInput is all that the agent is told. It has no criteria, rubric,
// examples or misconceptions, and nothing of a teacher's met_when.
type agentInput struct {
	Task         task
	Manner       string // the agent's manner as the teacher wrote it, for the Custom type
	Theme        string
	Language     string // the English name of the student's language, unless that is English
	Conversation []quotation
	Abridged     bool
	Plan         plan
	Move         string // from the type's prompt file
	Aim          string // what would meet the checkpoint, for a hint
	Again        bool   // the turn did not meet the checkpoint that it was asked for
	Stalled      int    // turns in a row that met no required checkpoint
	Shortfall    string // the judge's reason why the checkpoint is not met, as a JSON string
	Unlabelled   bool   // a revision lacks its labels
	OnlyLabels   bool   // the judge found the revision good, and only its labels are lacking
	Copied       bool   // the turn would have met the checkpoint, had its words been the student's own
	Leaked       bool
}

func (s *Session) agentRequest() Request {
	e := s.exercise()
	input := agentInput{
		Task: e.task(), Manner: strings.TrimSpace(e.Materials.Agent), Theme: strings.TrimSpace(s.Terms.Theme),
		Plan: s.plan(), Leaked: s.flow.Leaks > 0,
	}
	if l := language.ByTag(s.Terms.Language); l != nil {
		input.Language = l.EnglishName
	}
	input.Conversation, input.Abridged = s.recent(asSpoken(s.Transcript))
	focus, _ := s.focus(s.Turns)
	// A built-in type's opening prompt says what to ask first. In a custom exercise, the first
	// checkpoint does.
	if input.Plan.Kind == ReplyOpening && len(s.Outline) > 0 {
		input.Move = e.passage(focus, "move", "")
	}
	if input.Plan.Kind == ReplyTurn {
		part := "move"
		if before, _ := s.focus(s.Turns - 1); before.id == focus.id {
			part = "again"
			input.Again = true
			input.Stalled = s.Stalled()
			input.Copied = s.flow.Copied
			input.Unlabelled = focus.labelled && !hasLabels(s.said(s.Turns))
			input.OnlyLabels = input.Unlabelled && s.flow.JudgeAccepted
			if s.flow.Shortfall != "" {
				input.Shortfall = asData(s.flow.Shortfall)
			}
		}
		input.Move = e.passage(focus, part, "")
		input.Aim = e.passage(focus, "met when", "")
	}
	return request(s.Brief.Type, CallAgent, input.Conversation, input, objectSchema(field{"reply", stringSchema}, field{"plain", stringSchema}))
}

func (s *Session) takeReply(text string) error {
	answer, err := decode[struct{ Reply, Plain string }](text)
	if err != nil {
		return err
	}
	reply, plain := cleanText(answer.Reply), cleanText(answer.Plain)
	if strings.TrimFunc(reply, blank) == "" {
		return badAnswer("has no reply")
	}
	if strings.TrimSpace(s.Terms.Theme) == "" {
		plain = cmp.Or(plain, reply)
	}
	if plain == "" || repeatsTheme(plain, s.Terms.Theme, s.exercise().public()) {
		if s.flow.Leaks < maxLeaks {
			s.flow.Leaks++
			s.flow.Revision++
			return nil
		}
		plain = withheld
	}
	s.say(reply, plain)
	return nil
}

// say adds the agent's reply to the transcript, and applies the plan: its hint level, warning and
// ending.
func (s *Session) say(text, plain string) {
	p := s.plan()
	s.HintLevel = max(s.HintLevel, p.Hint)
	s.clock.Warned = s.clock.Warned || p.Warn
	s.Transcript = append(s.Transcript, Line{Speaker: Agent, Turn: s.Turns, Text: text, Plain: plain})
	s.flow.Reply = &Reply{Kind: p.Kind, Text: text, Turn: s.Turns, Milestones: p.Met}
	if p.Ending != "" {
		s.end(p.Ending)
	}
	s.enter(delivering)
}
