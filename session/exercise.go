package session

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// An Exercise is all that a teacher wrote for the models to read. With no
// Materials it is played and graded as its Brief alone is.
type Exercise struct {
	Brief     Brief
	Materials Materials
}

// Materials are what a teacher may add to a brief. They are large and partly
// secret, so a [Session] never stores them: see [Session.Attach].
type Materials struct {
	Readings []Reading `json:"readings,omitempty"` // read by every model

	// For the Custom type only:
	Agent       string             `json:"agent,omitempty"` // the agent's manner, read by the agent only
	Checkpoints []CustomCheckpoint `json:"checkpoints,omitempty"`

	// Read in grading only:
	Rubric   Rubric    `json:"rubric,omitempty"`
	PassMark int       `json:"pass_mark,omitempty"` // the least score that passes by the rubric; 0 means [PassMark]
	Examples []Example `json:"examples,omitempty"`

	Misconceptions []Misconception `json:"misconceptions,omitempty"` // read by [Exercise.Tag] and [Exercise.Discover] only
}

// An Outline is the part of a teacher's checkpoint that a student may see.
type Outline struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Ask      string `json:"ask,omitempty"`   // the agent's move, and the worksheet's question
	After    string `json:"after,omitempty"` // the id of an earlier checkpoint; empty means open from the start
	Optional bool   `json:"optional,omitempty"`
}

// A CustomCheckpoint is a checkpoint that a teacher wrote.
type CustomCheckpoint struct {
	Outline
	MetWhen string `json:"met_when"` // read by judges only
}

// Start begins a session with e attached, or says what is wrong with e.
func (e Exercise) Start(terms Terms, at time.Time) (*Session, error) {
	if err := e.Validate(); err != nil {
		return nil, err
	}
	s := &Session{
		Record:    Record{Brief: e.Brief, Outline: e.Materials.outline(), Terms: terms, Status: InProgress, Started: at},
		flow:      flow{Materials: e.Materials.digest(), ByRubric: len(e.Materials.Rubric) > 0},
		materials: &e.Materials,
	}
	s.enter(opening)
	return s, nil
}

// Attach gives a restored session the materials that it began with, which
// [Session.Request] and [Session.Answer] need. No other method does. Their
// examples and misconceptions may have changed since; any other change is an error.
func (s *Session) Attach(m Materials) error {
	if m.digest() != s.flow.Materials {
		return errors.New("session: these are not the materials that the session began with")
	}
	s.materials = &m
	return nil
}

// detached reports whether the session began with materials that it now lacks.
func (s *Session) detached() bool { return s.materials == nil && s.flow.Materials != "" }

func (s *Session) exercise() Exercise {
	if s.materials == nil {
		return Exercise{Brief: s.Brief}
	}
	return Exercise{s.Brief, *s.materials}
}

// digest identifies the materials that must not change during a session. It is
// empty if there are none. Sessions store it, so its recipe must not change.
func (m Materials) digest() string {
	if len(m.Readings)+len(m.Checkpoints)+len(m.Rubric) == 0 {
		return ""
	}
	hash := sha256.New()
	m.Examples, m.Misconceptions = nil, nil
	_ = json.NewEncoder(hash).Encode(m) // fails only for points that are NaN or infinite, which Validate refuses
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

func (m Materials) outline() []Outline {
	var outline []Outline
	for _, c := range m.Checkpoints {
		outline = append(outline, c.Outline)
	}
	return outline
}

// metWhen returns what meets the teacher's checkpoint with that id, if there is one.
func (m Materials) metWhen(id string) string {
	for _, c := range m.Checkpoints {
		if c.ID == id {
			return c.MetWhen
		}
	}
	return ""
}

// Checkpoints lists e's checkpoints in order, whatever its type.
func (e Exercise) Checkpoints() []Checkpoint { return listed(e.rules()) }

// Checkpoints lists the session's checkpoints in order, whatever its type.
func (r *Record) Checkpoints() []Checkpoint { return listed(r.rules()) }

func (e Exercise) rules() []rule { return e.Brief.rules(e.Materials.outline()) }
func (r *Record) rules() []rule  { return r.Brief.rules(r.Outline) }

// public returns what everyone reads of e: people, agent and judge.
func (e Exercise) public() string {
	task := e.task()
	return fmt.Sprintln(task.Scenario, task.Constraints, task.Goal, task.Steps, task.Readings)
}
