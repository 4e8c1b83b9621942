package rig

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/internal/app/transcripts"
)

// The course's assignment, and the one challenge of its contest.
const (
	Assignment = "week1"
	Challenge  = "cup/1001"
)

// The contest is the kind that costs most to score: warren, on 64 secret worlds.
const courseFile = `
title: Ethics 101
members: anyone
templates:
  - id: night-bus
    title: The night bus
    type: socratic
    scenario: The council can fund the night bus or the school route, not both.
assignments:
  - id: week1
    template: night-bus
    closes: 2099-01-01
contests:
  - id: cup
    challenges: [1001]
    closes: 2099-01-01
`

// CreateCourse applies the course, and waits until its contest is announced.
func (s *Site) CreateCourse() {
	s.t.Helper()
	s.Ask(fakechat.Admin, fakechat.Command{Admin: true, Name: "apply", File: &fakechat.File{Name: "course.yaml", Data: []byte(courseFile)}}, "")
	for from, cards := 0, 0; cards < 2; cards++ {
		_, index, err := s.Await(Context(s.t), from, func(p fakechat.Post) bool { return p.To == "" })
		from = index + 1
		if err != nil {
			s.t.Fatalf("the course was not announced:\n%s", s.Shown(fakechat.Admin))
		}
	}
}

// Start is the command that opens the dialogue.
func Start() fakechat.Command {
	return fakechat.Command{Name: "start", Args: []fakechat.Arg{{Name: "assignment", Value: Assignment}}}
}

// Submit is the command that enters Program(n).
func Submit(n int) fakechat.Command {
	return fakechat.Command{Name: "submit", Args: []fakechat.Arg{{Name: "challenge", Value: Challenge}, {Name: "program", Value: Program(n)}}}
}

// Program returns one of 65,536 programs that all walk as par does.
func Program(n int) string {
	return fmt.Sprintf("if at_receiver and carrying: drop, remember m0 = %d; if at_source and not carrying: pickup, remember m1 = %d; "+
		"if not blocked right: move right; if not blocked forward: move forward; if not blocked left: move left; else: move back", n%256, n/256%256)
}

// What a person is told.
const (
	Opening  = "Where would you begin?" // by the fake model
	Graded   = "You gave your reasons." // by the fake model
	Scored   = "of 64"
	NotSaved = "NOT saved"
)

// Reply is what the fake model says to a turn.
func Reply(turn int) string { return fmt.Sprintf("I have weighed your answer %d.", turn) }

// Sessions exports the assignment.
func (s *Site) Sessions() []transcripts.Session {
	s.t.Helper()
	var file transcripts.File
	Must(s.t, json.Unmarshal(s.download(export(Assignment, "json")), &file))
	return file.Sessions
}

// Standings exports the challenge: each entrant's row, by the names of its columns.
func (s *Site) Standings() map[fakechat.Person]map[string]string {
	s.t.Helper()
	lines, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(s.download(export(Challenge, "csv")), []byte("\ufeff")))).ReadAll()
	Must(s.t, err)
	rows := map[fakechat.Person]map[string]string{}
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, column := range lines[0] {
			row[column] = line[i]
		}
		who := fakechat.Person(row["name"])
		if rows[who] != nil {
			s.t.Errorf("%s has two rows in the standings", who)
		}
		rows[who] = row
	}
	return rows
}

func export(id, format string) fakechat.Command {
	return fakechat.Command{Admin: true, Name: "export", Args: []fakechat.Arg{{Name: "id", Value: id}, {Name: "format", Value: format}}}
}
