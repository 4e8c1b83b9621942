package session

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/agon-chat/agon/internal/base/language"
)

// maxRestarts is how often further messages may restart a turn, so that a student who types in bursts
// still gets an answer.
const maxRestarts = 2

// Heard says what became of a student's message.
type Heard string

// What can become of a message. The last three leave the session untouched.
const (
	HeardTurn    Heard = "turn"     // it begins a turn, now or once the reply that it crossed is delivered
	HeardJoined  Heard = "joined"   // it joins the turn under way
	HeardHeld    Heard = "held"     // it will go with the student's next message
	HeardLate    Heard = "late"     // it is in the transcript, but counts for nothing
	HeardEmpty   Heard = "empty"    // there is nothing in it
	HeardCommand Heard = "command"  // see [CommandWord]
	HeardTooLong Heard = "too-long" // it is past MaxTurnLength, alone or with those held
)

// CommandWord returns "help", "status" or "leave" if text is only that word, in
// any of Agon's languages, and however a phone has capitalised or punctuated it.
func CommandWord(text string) (string, bool) {
	const longest = 60
	word := strings.TrimFunc(text, func(r rune) bool { return blank(r) || unicode.IsPunct(r) || r == '`' })
	if len(word) > longest {
		return "", false
	}
	return language.Word(word)
}

func blank(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

// Hear takes a student's message. Whether it is in time depends on when it was
// sent, not on when it is heard: one that was sent before a deadline reopens a
// session which that deadline ended, unless the grade is already given.
func (s *Session) Hear(text string, sent time.Time) Heard {
	text = cleanText(text)
	length := utf8.RuneCountInString(text)
	switch _, command := CommandWord(text); {
	case command:
		return HeardCommand
	case strings.TrimFunc(text, blank) == "":
		return HeardEmpty
	case length+s.heldLength() > MaxTurnLength:
		return HeardTooLong
	}

	s.reopen(sent)
	s.catchUp(sent)
	s.Transcript = append(s.Transcript, Line{Speaker: Student, Turn: s.Turns, Text: text, At: sent, Uncounted: true})
	if s.Status != InProgress || due(s.flow.Cutoff, sent) {
		return HeardLate
	}
	s.Resume(sent)
	s.clock.Used = s.TimeUsed(sent)
	s.clock.Since = time.Time{}
	s.clock.LastTurn = false
	s.flow.Held = append(s.flow.Held, len(s.Transcript)-1)
	return s.assignTurn()
}

// assignTurn finds a turn for the message that was held last.
func (s *Session) assignTurn() Heard {
	switch s.flow.Stage {
	case opening:
		return HeardHeld
	case delivering:
		// The student may have read the reply before its delivery was confirmed. Holding their answer
		// would leave both sides waiting.
		s.flow.Crossed = true
	case judging, replying:
		if s.flow.Restarts == maxRestarts || utf8.RuneCountInString(s.said(s.Turns))+s.heldLength() > MaxTurnLength {
			return HeardHeld
		}
		s.flow.Restarts++
		s.countHeld()
		s.judge()
		return HeardJoined
	default:
		s.beginTurn()
	}
	return HeardTurn
}

func (s *Session) reopen(sent time.Time) {
	if s.Ending == "" || s.Ending != s.flow.CutoffBy || s.Grade != nil || !sent.Before(s.flow.Cutoff) {
		return
	}
	s.Status = InProgress
	s.Ending = ""
	s.Ended = time.Time{}
	s.flow.Verdict = nil
	if s.flow.Stage != delivering {
		s.flow.Stage = listening
	}
}

func (s *Session) beginTurn() {
	s.Turns++
	s.flow.Restarts = 0
	s.countHeld()
	s.judge()
}

func (s *Session) judge() {
	if len(s.open()) == 0 { // the turn met every open checkpoint before it was restarted
		s.enter(replying)
		return
	}
	s.enter(judging)
}

// countHeld makes the held messages part of the current turn.
func (s *Session) countHeld() {
	for _, i := range s.flow.Held {
		s.Transcript[i].Turn, s.Transcript[i].Uncounted = s.Turns, false
	}
	s.flow.Held = nil
	s.flow.Crossed = false
}

func (s *Session) heldLength() int {
	length := 0
	for _, i := range s.flow.Held {
		length += utf8.RuneCountInString(s.Transcript[i].Text)
	}
	return length
}

// said returns the student's words in a turn.
func (s *Session) said(turn int) string {
	var words []string
	for _, l := range s.Transcript {
		if l.Speaker == Student && l.Turn == turn && !l.Uncounted {
			words = append(words, l.Text)
		}
	}
	return strings.Join(words, "\n")
}
