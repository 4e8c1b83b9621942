package session

import (
	"errors"
	"slices"
	"time"
)

// A Step is what a session needs next. At most one of Call and Reply is set.
// With neither, the session is waiting for the student or is finished.
type Step struct {
	Revision int       // changes whenever Call or Reply is done or superseded
	Call     Call      // put [Session.Request] to a model, then call [Session.Answer]
	Reply    *Reply    // send it, then call [Session.Delivered]
	Wake     time.Time // when to call [Session.Tick]; zero means never
}

// A Reply is a message from the agent to the student.
type Reply struct {
	Kind       ReplyKind `json:"kind"`
	Text       string    `json:"text"`
	Turn       int       `json:"turn"`
	Milestones []string  `json:"milestones,omitempty"` // the labels of the checkpoints that the turn met
}

// A ReplyKind says what prompted a reply.
type ReplyKind string

// The kinds of reply.
const (
	ReplyOpening ReplyKind = "opening"
	ReplyTurn    ReplyKind = "turn"
	ReplyWarning ReplyKind = "warning" // to a silent student; it starts no gap
	ReplyClosing ReplyKind = "closing"
)

// Next says what the session needs. It changes nothing and costs little.
func (s *Session) Next() Step {
	deadline, _ := s.deadline()
	return Step{Revision: s.flow.Revision, Call: s.call(), Reply: s.flow.Reply, Wake: earlier(deadline, s.warningTime())}
}

func (s *Session) call() Call {
	switch s.flow.Stage {
	case opening, replying, warning, closing:
		return CallAgent
	case judging:
		return CallCheckpoints
	case grading:
		return gradingCall(s.flow.ByRubric, s.flow.Verdict)
	}
	return ""
}

// Request returns the prompt for the Call of the next step, or the zero
// Request if it has none or if [Session.Attach] is needed first.
func (s *Session) Request() Request {
	if s.detached() {
		return Request{}
	}
	switch s.call() {
	case CallAgent:
		return s.agentRequest()
	case CallCheckpoints:
		return s.checkpointsRequest()
	case CallVerdict, CallDimensions, CallRubric:
		return s.assessment().request()
	}
	return Request{}
}

// Answer takes a model's answer to the step with that revision, and ignores it if the revision has
// changed. An unusable answer changes nothing and gives a *ModelError of kind FailBadAnswer: ask
// again.
func (s *Session) Answer(revision int, resp Response) error {
	if revision != s.flow.Revision {
		return nil
	}
	if s.detached() {
		return errors.New("session: its materials are not attached")
	}
	switch s.call() {
	case CallAgent:
		return s.takeReply(resp.Text)
	case CallCheckpoints:
		return s.takeCheckpoints(resp.Text)
	case CallVerdict, CallDimensions, CallRubric:
		return s.takeGrading(resp)
	}
	return nil
}

func (s *Session) assessment() *assessment {
	return &assessment{
		Exercise: s.exercise(), transcript: s.Transcript, abridged: s.flow.StudentsOnly,
		verdict: s.flow.Verdict, retry: s.flow.Retry,
	}
}

func (s *Session) takeGrading(resp Response) error {
	a := s.assessment()
	if err := a.take(resp); err != nil {
		return err
	}
	if a.grade != nil {
		a.grade.Flagged = a.grade.Flagged || s.Unearned(*a.grade)
	}
	s.Grade = a.grade
	s.flow.Verdict = a.verdict
	s.proceed()
	s.flow.Retry = a.retry
	return nil
}

// Delivered notes that the reply with that revision has reached the student,
// and starts the clock. Grading waits for the closing reply, so call it also
// on giving up a reply that cannot be sent.
func (s *Session) Delivered(revision int, at time.Time) {
	reply := s.flow.Reply
	if revision != s.flow.Revision || reply == nil {
		return
	}
	at = s.notBeforeLatest(at)
	for i, l := range slices.Backward(s.Transcript) {
		if l.Speaker == Agent {
			s.Transcript[i].At = at
			break
		}
	}
	if !s.flow.Crossed && (reply.Kind == ReplyOpening || reply.Kind == ReplyTurn) {
		s.clock.Since = at
		s.clock.grantLastTurn(s.Terms.TimeLimit, at)
	}
	s.flow.Reply = nil
	s.proceed()
}

// Shorten answers FailTooLong for the step with that revision. A turn's
// prompts lose the earliest turns, and a grading prompt loses the agent's
// moves; the prompt and [Record.Abridged] both say so. It reports false if
// nothing more can go: the step then has to wait for a larger model.
func (s *Session) Shorten(revision int) bool {
	window := s.Turns
	if s.flow.Window > 0 {
		window = s.flow.Window
	}
	switch stage := s.flow.Stage; {
	case revision != s.flow.Revision || s.call() == "":
		return true
	case stage == grading && !s.flow.StudentsOnly:
		s.flow.StudentsOnly = true
	case stage != grading && window > 1:
		s.flow.Window = window / 2
	default:
		return false
	}
	s.Abridged = true
	s.flow.Revision++
	return true
}

// recent keeps the opening, the turns that fit, and the reply that the first
// of them answers. It reports whether anything was left out.
func (s *Session) recent(all []quotation) ([]quotation, bool) {
	if s.flow.Window == 0 {
		return all, false
	}
	before := s.Turns - s.flow.Window
	count := len(all)
	kept := slices.DeleteFunc(all, func(q quotation) bool {
		return q.Turn > 0 && (q.Turn < before || q.Turn == before && byStudent(q))
	})
	return kept, len(kept) < count
}
