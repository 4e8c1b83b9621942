package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/internal/base/cell"
	"github.com/agon-chat/agon/session"
)

// ExportFile returns an assignment's sessions, with their transcripts and every grade.
func ExportFile(by course.Staff, id course.ActivityID) (transcripts.File, error) {
	as, err := record.Named(by.Scope, by.FindActivity, id)
	if err != nil {
		return transcripts.File{}, err
	}
	sessions, materials := allSessions(by, as, true)
	return transcripts.File{Schema: transcripts.Schema, Course: by.Course.Title, Assignment: string(id), Materials: materials, Sessions: sessions}, nil
}

// ExportTable returns an assignment's sessions as a CSV file, and how many there are.
func ExportTable(by course.Staff, id course.ActivityID) (csv []byte, n int, err error) {
	as, err := record.Named(by.Scope, by.FindActivity, id)
	if err != nil {
		return nil, 0, err
	}
	sessions, _ := allSessions(by, as, false)
	present := as.Version(by.Scope).Outline()
	present.Materials.Misconceptions = as.Watched(by.Scope)
	return table(sessions, as.Activity, present, by.Course.Zone()), len(sessions), nil
}

func allSessions(by course.Staff, as record.Assignment, withTranscripts bool) ([]transcripts.Session, []transcripts.Materials) {
	materials := materialList{ids: map[string]string{}}
	sessions := []transcripts.Session{}
	for user, theirs := range record.AllWork(by.Scope, as.ID) {
		if !by.Covers(user) {
			continue
		}
		for i, one := range exported(by.Scope, theirs) {
			one.Materials = materials.idOf(by.Scope, theirs[i])
			if !withTranscripts {
				one.Transcript = nil
			}
			sessions = append(sessions, one)
		}
	}
	slices.SortStableFunc(sessions, func(a, b transcripts.Session) int {
		return course.ByName(course.Person{Name: a.Name, User: course.MemberID(a.UserID)}, course.Person{Name: b.Name, User: course.MemberID(b.UserID)})
	})
	// Marked examples may be the work of students whom an assistant does not cover.
	for i := range materials.list {
		if !by.IsTeacher() {
			materials.list[i].Examples = nil
		}
	}
	return sessions, materials.list
}

// exported returns one person's attempts in the form of the file.
func exported(s *course.Scope, theirs record.Attempts) []transcripts.Session {
	var list []transcripts.Session
	best, _ := theirs.Counting()
	for _, at := range theirs {
		p, played := s.Person(at.User), at.Session
		m, _ := s.Member(at.User)
		e := transcripts.Session{
			Name: p.Name, UserID: string(p.User), StudentID: p.StudentID, Email: p.Email, Section: p.Section,
			Attempt: at.Number, Counts: at == best && m.MergedInto == "", Version: at.Version, Status: at.Status(), Turns: played.Turns, HintLevel: played.HintLevel,
			Minutes: math.Round(played.TimeUsed(s.Now).Minutes()*10) / 10, EndedAt: played.Ended,
			Brief: played.Brief, Transcript: append([]session.Line{}, played.Transcript...), Grades: at.Grades, Overrides: at.Overrides,
			Points: rubricPoints(at.Rows()), Misconceptions: at.Tags,
		}
		mark, marked := at.Mark()
		e.Excused, e.DaysLate, e.LatePenalty = mark.Excused, at.DaysLate, mark.Penalty
		if marked && !mark.Excused {
			e.Score, e.Passed = &mark.Score, &mark.Passed
		}
		if at.Direct() {
			list = append(list, e)
			continue
		}
		for _, c := range played.Checkpoints() {
			m, met := played.Milestone(c.ID)
			e.Checkpoints = append(e.Checkpoints, transcripts.Checkpoint{ID: c.ID, Optional: c.Optional, Met: met, Turn: m.Turn, Quote: m.Quote})
		}
		list = append(list, e)
	}
	return list
}

// table has a column for each checkpoint of the present brief, and of any that a session had.
func table(sessions []transcripts.Session, a course.Activity, present session.Exercise, zone *time.Location) []byte {
	header := append(course.PersonColumns(), "attempt", "counts", "version", "status", "score", "passed", "model_score", "turns", "hint_level", "minutes", "ended_at")
	if a.Points > 0 {
		header = append(header, "gradebook_points")
	}
	if !a.Due.IsZero() {
		header = append(header, "days_late", "late_penalty")
	}
	for _, d := range session.Dimensions() {
		header = append(header, string(d))
	}
	for _, c := range present.Checkpoints() {
		header = append(header, c.ID)
	}
	for _, s := range sessions {
		for _, c := range s.Checkpoints {
			if !slices.Contains(header, c.ID) {
				header = append(header, c.ID)
			}
		}
	}
	header = append(header, materialColumns(sessions, present.Materials)...)
	rows := make([][]string, len(sessions))
	for i, s := range sessions {
		values := cells(s, a, zone)
		addMaterialCells(values, s)
		for _, column := range header {
			rows[i] = append(rows[i], values[column])
		}
	}
	return cell.CSV(header, rows)
}

// cells returns a session's row by column. What it lacks is blank, never 0.
func cells(s transcripts.Session, a course.Activity, zone *time.Location) map[string]string {
	row := map[string]string{
		"name": s.Name, "user_id": s.UserID, "student_id": s.StudentID, "email": s.Email, "section": s.Section,
		"attempt": strconv.Itoa(s.Attempt), "counts": strconv.FormatBool(s.Counts), "version": strconv.Itoa(s.Version), "status": s.Status.Label(),
		"turns": strconv.Itoa(s.Turns), "hint_level": strconv.Itoa(s.HintLevel), "minutes": strconv.FormatFloat(s.Minutes, 'f', -1, 64),
	}
	if s.Score != nil {
		row["score"], row["passed"] = fmt.Sprint(*s.Score), strconv.FormatBool(*s.Passed)
		row["gradebook_points"] = fmt.Sprint(record.Round(*s.Score * a.Points / 100))
	}
	if s.Excused {
		row["score"], row["gradebook_points"] = "EX", "EX"
	}
	if s.Attempt == 0 {
		row["status"] = "No attempt"
	}
	row["days_late"], row["late_penalty"] = strconv.Itoa(s.DaysLate), fmt.Sprint(s.LatePenalty)
	if !s.EndedAt.IsZero() {
		row["ended_at"] = s.EndedAt.In(zone).Format(time.RFC3339)
	}
	if len(s.Grades) > 0 {
		g := s.Grades[len(s.Grades)-1]
		row["model_score"] = strconv.Itoa(g.Score)
		for _, r := range g.Dimensions {
			row[string(r.Dimension)] = strconv.Itoa(r.Score)
		}
	}
	for _, c := range s.Checkpoints {
		if c.Met {
			row[c.ID] = strconv.Itoa(c.Turn)
		}
	}
	return row
}

// Data returns a person's dialogues as they may see them.
func Data(s *course.Scope, user course.MemberID) (json.RawMessage, error) {
	type dialogue struct {
		Assignment course.ActivityID `json:"assignment"`
		transcripts.Session
		Appeals []record.Appeal `json:"appeals,omitempty"`
	}
	list := []dialogue{}
	for _, as := range append(record.Assignments(s), record.Find(s, "")) {
		mine := as.ShownTo(s, user)
		if user.IsRow() { // the rest is listed under their own id
			mine = nil
			for _, at := range record.DirectUnder(s, user) {
				if at.Assignment == as.ID && !as.Holds(s, at) {
					mine = append(mine, as.Shown(s, at))
				}
			}
		}
		for i, e := range exported(s, mine) {
			list = append(list, dialogue{cmp.Or(as.ID, "(preview)"), e, mine[i].Appeals})
		}
	}
	return json.Marshal(list)
}
