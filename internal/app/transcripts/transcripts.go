// Package transcripts is the file that `export ID json` writes for an
// assignment, and that `agon calibrate` reads.
//
// Each session carries the brief that it was played under, so that sessions
// of many files can be put in one. Materials are too large for that: the file
// lists them once, and a session names its own. Later releases may add fields under the
// same schema name; none changes its meaning.
package transcripts

import (
	"cmp"
	"time"

	"github.com/agon-chat/agon/session"
)

// Schema names this format.
const Schema = "agon-transcripts-v1"

// A File is an assignment's sessions.
type File struct {
	Schema     string      `json:"schema"`
	Course     string      `json:"course,omitempty"` // its title
	Assignment string      `json:"assignment,omitempty"`
	Note       string      `json:"note,omitempty"` // where the scores come from, if not from a teacher
	Materials  []Materials `json:"materials,omitempty"`
	Sessions   []Session   `json:"sessions"`
}

// Materials are the readings, rubric and so on of one version of a template.
type Materials struct {
	ID string `json:"id"` // such as "coffee@2"
	session.Materials
}

// Exercise returns what one of f's sessions is graded against.
func (f File) Exercise(s Session) session.Exercise {
	e := session.Exercise{Brief: s.Brief}
	for _, m := range f.Materials {
		if m.ID == s.Materials {
			e.Materials = m.Materials
		}
	}
	return e
}

// A Session is one attempt or, as attempt 0, a score that staff gave without one.
// Its plain fields are the CSV export's columns.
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
	Score     *float64       `json:"score"`            // the one that stands; nil if there is none
	Points    *float64       `json:"points,omitempty"` // with a rubric, those that stand
	Passed    *bool          `json:"passed"`
	Turns     int            `json:"turns"`
	HintLevel int            `json:"hint_level"`
	Minutes   float64        `json:"minutes"`
	EndedAt   time.Time      `json:"ended_at,omitzero"`

	Excused     bool    `json:"excused,omitempty"`
	DaysLate    int     `json:"days_late,omitempty"`
	LatePenalty float64 `json:"late_penalty,omitempty"` // already taken off Score

	Brief       session.Brief  `json:"brief"`
	Materials   string         `json:"materials,omitempty"` // the id of one of the file's
	Transcript  []session.Line `json:"transcript"`
	Checkpoints []Checkpoint   `json:"checkpoints,omitempty"`
	Grades      []Grade        `json:"grades,omitempty"`    // a model's, oldest first
	Overrides   []Override     `json:"overrides,omitempty"` // a teacher's, oldest first

	Misconceptions []session.Tag `json:"misconceptions,omitempty"`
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

	Rows    []session.RowGrade `json:"rows,omitempty"`    // with a rubric, a level for every row, if the teacher set any
	Excused bool               `json:"excused,omitempty"` // Score means nothing

	Exact     float64 `json:"exact,omitempty"`     // a score such as 87.5, which Score has rounded
	Confirmed bool    `json:"confirmed,omitempty"` // the teacher let the model's grade stand, and gave no reason
}

// Value returns the score as the teacher gave it.
func (o Override) Value() float64 { return cmp.Or(o.Exact, float64(o.Score)) }

// Override returns the teacher's latest score, if there is one.
func (s Session) Override() (Override, bool) {
	if len(s.Overrides) == 0 {
		return Override{}, false
	}
	return s.Overrides[len(s.Overrides)-1], true
}
