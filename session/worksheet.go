package session

import (
	"strconv"
	"strings"

	"github.com/agon-chat/agon/internal/base/language"
)

const (
	worksheetWarning = "Your time is nearly up."
	worksheetThanks  = "Your answers are saved for staff to review."
)

var worksheetEndings = map[Ending]string{
	EndDone:   "That was the last question.",
	EndTurns:  "That was your last turn.",
	EndTime:   "Your time is up.",
	EndClosed: "The assignment has closed.",
}

// DropModel goes on as a worksheet, from the first checkpoint that is left,
// for when the model has been taken away. A session that has ended keeps
// waiting for its grade. There is no way back: a worksheet stays one even if a
// model is configured later, though [Assess] can grade its transcript.
func (s *Session) DropModel() {
	if s.Status != InProgress || s.Terms.Worksheet {
		return
	}
	s.Terms.Worksheet = true
	if s.call() != "" {
		s.enter(s.flow.Stage)
	}
}

// fillWorksheet does the current stage's work without a model, using the worksheet's fixed questions.
func (s *Session) fillWorksheet() {
	focus, more := s.focus(s.Turns)
	if s.flow.Stage == judging {
		if more {
			s.flow.Answered = append(s.flow.Answered, focus.id)
		}
		s.enter(replying)
		return
	}
	var parts []string
	in := language.ByTag(s.Terms.Language).Translate
	if !s.flow.Announced {
		parts = append(parts, in(s.worksheetNotice()))
		s.flow.Announced = true
	}
	p := s.plan()
	if p.Warn {
		parts = append(parts, in(worksheetWarning))
	}
	switch p.Kind {
	case ReplyOpening, ReplyTurn:
		parts = append(parts, in(focus.question))
	case ReplyClosing:
		parts = append(parts, in(worksheetEndings[p.Ending])+" "+in(worksheetThanks))
	}
	text := strings.Join(parts, "\n\n")
	s.say(text, text)
}

// worksheetNotice says how many questions are left, as the turn count would suggest more.
func (s *Session) worksheetNotice() string {
	left := 0
	for _, r := range s.rules() {
		if s.unanswered(r, s.Turns) {
			left++
		}
	}
	switch left {
	case 0:
		return "Worksheet mode: no model is available, so staff will read your answers."
	case 1:
		return "Worksheet mode: no model is available, so you get one fixed question, to be answered in one message, and staff will read your answers."
	}
	const several = "Worksheet mode: no model is available, so you get # fixed questions, each to be answered in one message, and staff will read your answers."
	return strings.Replace(several, "#", strconv.Itoa(left), 1)
}
