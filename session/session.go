package session

import (
	"slices"
	"time"

	"github.com/agon-chat/agon/internal/base/fastjson"
)

// The limits of a dialogue.
const (
	MaxTurns      = 12   // student turns in a session
	MaxTurnLength = 8000 // characters in a turn
)

// Terms are what an assignment, and any extension, add to a brief.
type Terms struct {
	Theme     string        `json:"theme,omitempty"`      // read by the agent only
	TimeLimit time.Duration `json:"time_limit,omitempty"` // 0 means none
	Closes    time.Time     `json:"closes,omitzero"`      // the first instant that is too late; zero means never
	Worksheet bool          `json:"worksheet,omitempty"`  // there is no model
	// Language is the tag of the student's language, such as "es", or empty for English. A worksheet's own
	// questions are in it, and so is the opening under Brief.StudentsLanguage.
	Language string `json:"language,omitempty"`
}

// A Record is what has happened in a session. Only the session changes it.
type Record struct {
	Brief      Brief       `json:"brief"`
	Outline    []Outline   `json:"outline,omitempty"` // the checkpoints of the Custom type
	Terms      Terms       `json:"terms"`
	Status     Status      `json:"status"`
	Ending     Ending      `json:"ending,omitempty"`
	Started    time.Time   `json:"started"`
	Ended      time.Time   `json:"ended,omitzero"`
	Turns      int         `json:"turns"` // a session with none uses no attempt
	Transcript []Line      `json:"transcript,omitempty"`
	Milestones []Milestone `json:"milestones,omitempty"`
	HintLevel  int         `json:"hint_level,omitempty"` // the highest given, up to 3
	Abridged   bool        `json:"abridged,omitempty"`   // a prompt was cut to fit the model
	Grade      *Grade      `json:"grade,omitempty"`
}

// A Session is one student's attempt at a dialogue. It is not safe for
// concurrent use.
type Session struct {
	Record
	flow  flow
	clock clock

	materials *Materials // never stored; nil until attached
}

// A stage is what a session is waiting for.
type stage string

const (
	opening    stage = "opening"    // waiting for the agent's first words
	listening  stage = "listening"  // waiting for the student
	judging    stage = "judging"    // waiting for the judge to check a turn
	replying   stage = "replying"   // waiting for the agent's answer to a turn
	warning    stage = "warning"    // waiting for the agent's warning to a silent student
	closing    stage = "closing"    // waiting for the agent's last words to a silent student
	delivering stage = "delivering" // waiting for confirmation that the reply has arrived
	grading    stage = "grading"    // waiting for the rubric, or for the verdict and then the dimensions
	finished   stage = "finished"
)

// flow is the part of a session's state that is not in its Record.
type flow struct {
	Stage    stage `json:"stage"`
	Revision int   `json:"revision"`

	Materials string `json:"materials,omitempty"` // the digest of the materials that the session began with
	ByRubric  bool   `json:"by_rubric,omitempty"`

	Restarts int    `json:"restarts,omitempty"` // how often a further message has restarted this turn
	Held     []int  `json:"held,omitempty"`     // the transcript indices of messages that wait for the next turn
	Crossed  bool   `json:"crossed,omitempty"`  // a held message came after the reply was written
	Leaks    int    `json:"leaks,omitempty"`    // answers in this stage whose plain move gave the theme away
	Reply    *Reply `json:"reply,omitempty"`
	Verdict  *Grade `json:"verdict,omitempty"` // the verdict, while the dimensions are still to be scored
	Retry    retry  `json:"retry,omitzero"`    // why the grading call is being made again

	// What the judge last said of the checkpoint that the agent pursues:
	Shortfall string `json:"shortfall,omitempty"` // why it is not met
	// the judge said that it is met, but code did not accept the claim
	JudgeAccepted bool `json:"judge_accepted,omitempty"`
	// the judge said that it is met, but quoted words copied from the scenario or a reading
	Copied bool `json:"copied,omitempty"`

	Cutoff   time.Time `json:"cutoff,omitzero"`     // a deadline that has passed
	CutoffBy Ending    `json:"cutoff_by,omitempty"` // which deadline Cutoff is

	Window       int  `json:"window,omitempty"`        // how many turns fit in a prompt; 0 means all
	StudentsOnly bool `json:"students_only,omitempty"` // the agent's moves do not fit in a grading prompt

	Announced bool     `json:"announced,omitempty"` // the student knows that this is a worksheet
	Answered  []string `json:"answered,omitempty"`  // the worksheet's questions, by checkpoint
}

// New is [Exercise.Start] for a brief with no materials.
func New(brief Brief, terms Terms, at time.Time) (*Session, error) {
	return Exercise{Brief: brief}.Start(terms, at)
}

// OpenAs gives a new session the opening of an earlier session with the same exercise and theme, if
// that had an opening. This saves model calls when a student starts again and again.
func (s *Session) OpenAs(earlier *Session) {
	alike := s.Brief == earlier.Brief && s.flow.Materials == earlier.flow.Materials && s.Terms.Theme == earlier.Terms.Theme &&
		s.Terms.Language == earlier.Terms.Language && !earlier.Terms.Worksheet
	if i := slices.IndexFunc(earlier.Transcript, func(l Line) bool { return l.Speaker == Agent }); alike && i >= 0 && s.flow.Stage == opening {
		s.say(earlier.Transcript[i].Text, earlier.Transcript[i].Plain)
	}
}

// enter moves to a new stage and raises the revision, so that late model answers are ignored.
func (s *Session) enter(next stage) {
	s.flow.Stage = next
	s.flow.Leaks = 0
	s.flow.Retry = retry{}
	s.flow.Revision++
	if s.Terms.Worksheet && s.call() != "" {
		s.fillWorksheet()
	}
}

// proceed decides what comes next when no turn or delivery is under way.
func (s *Session) proceed() {
	switch over := s.ending() != ""; {
	case s.Pending():
		s.enter(grading)
	case s.Status != InProgress:
		s.enter(finished)
	case s.flow.Crossed, over && len(s.flow.Held) > 0: // what was sent in time counts, even before the opening
		s.beginTurn()
	case over && s.Turns == 0: // the student said nothing, so no closing reply is needed
		s.end(s.ending())
		s.enter(finished)
	case over:
		s.enter(closing)
	default:
		s.enter(listening)
	}
}

// reconsider updates the stage after a change in whether the session must end.
func (s *Session) reconsider() {
	switch s.flow.Stage {
	case listening, warning, closing:
		s.proceed()
	case replying:
		s.enter(replying)
	case opening:
		if s.ending() != "" {
			s.proceed()
		}
	}
}

type stored struct {
	*Record
	Flow  *flow  `json:"flow"`
	Clock *clock `json:"clock"`
}

// MarshalJSON saves the whole of s, the step under way included.
func (s Session) MarshalJSON() ([]byte, error) {
	return fastjson.Marshal(&stored{&s.Record, &s.flow, &s.clock})
}

// UnmarshalJSON restores what MarshalJSON saved.
func (s *Session) UnmarshalJSON(data []byte) error {
	*s = Session{}
	if err := fastjson.Unmarshal(data, &stored{&s.Record, &s.flow, &s.clock}); err != nil {
		return err
	}
	if s.Brief.Type.Guide().Title == "" {
		return s.Brief.Validate() // a later release's type, for which there are no prompts
	}
	return nil
}
