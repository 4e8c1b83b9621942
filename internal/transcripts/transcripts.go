// Package transcripts is the file that `export ID json` writes for an
// assignment, and that `agon calibrate` reads.
//
// Each session carries the brief that it was played under, so that sessions
// of many files can be put in one. Later releases may add fields under the
// same schema name; none changes its meaning.
package transcripts

import (
	"time"

	"github.com/agon-chat/agon/session"
)

// Schema names this format.
const Schema = "agon-transcripts-v1"

// A File is an assignment's sessions.
type File struct {
	Schema     string    `json:"schema"`
	Course     string    `json:"course,omitempty"` // its title
	Assignment string    `json:"assignment,omitempty"`
	Note       string    `json:"note,omitempty"` // where the scores come from, if not from a teacher
	Sessions   []Session `json:"sessions"`
}

// A Session is one attempt. Its plain fields are the CSV export's columns.
type Session struct {
	Name      string `json:"name"`
	UserID    string `json:"user_id"`
	StudentID string `json:"student_id"`
	Email     string `json:"email"`
	Section   string `json:"section"`

	Attempt   int            `json:"attempt"`
	Counts    bool           `json:"counts"`
	Version   int            `json:"version"`
	Status    session.Status `json:"status"`
	Score     *int           `json:"score"` // the one that stands; nil if there is none
	Passed    *bool          `json:"passed"`
	Turns     int            `json:"turns"`
	HintLevel int            `json:"hint_level"`
	Minutes   float64        `json:"minutes"`
	EndedAt   time.Time      `json:"ended_at,omitzero"`

	Brief       session.Brief  `json:"brief"`
	Transcript  []session.Line `json:"transcript"`
	Checkpoints []Checkpoint   `json:"checkpoints,omitempty"`
	Grades      []Grade        `json:"grades,omitempty"`    // a model's, oldest first
	Overrides   []Override     `json:"overrides,omitempty"` // a teacher's, oldest first
}

// A Checkpoint says whether, when and with what words one was met.
type Checkpoint struct {
	ID       string `json:"id"`
	Optional bool   `json:"optional,omitempty"`
	Met      bool   `json:"met"`
	Turn     int    `json:"turn,omitempty"`
	Quote    string `json:"quote,omitempty"`
}

// A Grade is one grading by a model.
type Grade struct {
	session.Grade
	Version int       `json:"version,omitempty"` // whose criteria were used
	At      time.Time `json:"at,omitzero"`
}

// An Override is a teacher's score.
type Override struct {
	Score  int       `json:"score"`
	Passed *bool     `json:"passed,omitempty"` // nil if the teacher did not say
	Reason string    `json:"reason,omitempty"`
	By     string    `json:"by,omitempty"`
	At     time.Time `json:"at,omitzero"`
}

// Override returns the teacher's latest score, if there is one.
func (s Session) Override() (Override, bool) {
	if len(s.Overrides) == 0 {
		return Override{}, false
	}
	return s.Overrides[len(s.Overrides)-1], true
}
