package activity_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/coretest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/core/gradebook"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/bot/internal/machinery/upload"
)

type grades = map[course.MemberID]activity.Grade

// A watcher follows one activity's released grades, as a copy in an LMS would.
type watcher struct {
	*coretest.World
	t     *testing.T
	id    course.ActivityID
	heard int
	last  grades
}

func watch(t *testing.T, id course.ActivityID, entries string) *watcher {
	t.Parallel()
	w := coretest.New(t, `templates: [{id: bus, title: The bus, type: socratic, scenario: "Which route stays?"}]`+"\n"+entries)
	return &watcher{World: w, t: t, id: id, heard: len(coretest.Notices[course.GradesChanged](w))}
}

// expect checks the released grades, and that any change since the last check was signalled.
func (w *watcher) expect(step string, want grades) (r activity.Released) {
	w.t.Helper()
	w.Must(w.Student("ana", func(by course.Participant) error {
		a, _ := by.Activity(w.id)
		r = w.Kinds.Released(by.Scope, a)
		return nil
	}))
	signals := coretest.Notices[course.GradesChanged](w.World)
	if !maps.Equal(r.Grades, want) {
		w.t.Fatalf("after %s, the released grades are %v; want %v", step, r.Grades, want)
	}
	if !maps.Equal(want, w.last) && !slices.Contains(signals[w.heard:], course.GradesChanged{Activity: w.id}) {
		w.t.Fatalf("%s changed the released grades with no signal", step)
	}
	w.heard, w.last = len(signals), want
	return r
}

func (w *watcher) do(fn func(course.Teacher) error) {
	w.t.Helper()
	w.Must(w.Teacher("teacher", fn))
}

func errOf[T any](_ T, err error) error { return err }

func (w *watcher) finish(user chat.UserID) {
	w.Play(user, w.id, "The night bus should stay.", "The families can share their cars.")
}

func (w *watcher) score(user course.MemberID, score grade.Score) {
	w.t.Helper()
	in := grade.OverrideInput{AttemptInput: report.AttemptInput{Assignment: w.id, User: user}, Score: score, Reason: "As agreed."}
	w.do(func(by course.Teacher) error { return errOf(grade.Override(by.Staff(), in)) })
}

func (w *watcher) release() {
	w.do(func(by course.Teacher) error { return errOf(grade.ReleaseAll(by, w.id, "")) })
}

func (w *watcher) extend(user course.MemberID, terms setting.Values) {
	w.t.Helper()
	w.do(func(by course.Teacher) error {
		return errOf(w.Kinds.Extend(by.Staff(), activity.ExtendInput{ID: w.id, User: user, Terms: terms}))
	})
}

func TestOnlyReleasedGradesAreGivenOut(t *testing.T) {
	w := watch(t, "week1", "assignments: [{id: week1, template: bus, release: review, points: 20}]")
	w.finish("ana")
	w.score("ben", grade.Score{Excused: true})
	w.expect("a held grade and a held excusal", nil)
	w.release()
	if r := w.expect("the release", grades{"ana": {Score: 80}, "ben": {Excused: true}}); r.Points != 20 {
		t.Errorf("the points are %g", r.Points)
	}
	w.score("ana", grade.Score{Percent: 87.5})
	w.expect("an override", grades{"ana": {Score: 87.5}, "ben": {Excused: true}})
	w.Model.SetScore(95)
	w.finish("ana")
	w.expect("a better attempt that is held", w.last)
	w.release()
	w.expect("the second release", grades{"ana": {Score: 95}, "ben": {Excused: true}})
	w.do(func(by course.Teacher) error { return errOf(w.Classroom.Erase(by, "ben")) })
	w.expect("an erasure", grades{"ana": {Score: 95}})
	w.do(func(by course.Teacher) error { return w.Kinds.SetWithdrawn(by, w.id, true) })
	w.expect("the withdrawal", nil)
}

func TestAReleasedGradeFollowsPenaltiesAndRegrades(t *testing.T) {
	w := watch(t, "week1", "assignments: [{id: week1, template: bus, due: 2027-01-12 09:00, late: 10% a day}]")
	w.Wait(73 * time.Hour)
	w.finish("ana")
	w.expect("work that is three days late", grades{"ana": {Score: 50}})
	w.do(func(by course.Teacher) error {
		return errOf(w.Kinds.Allow(by, activity.AllowInput{User: "ana", Terms: setting.Values{"days": "1"}}))
	})
	w.expect("an allowance", grades{"ana": {Score: 60}})
	w.extend("ana", setting.Values{"due": "+2d"})
	w.expect("an extension", grades{"ana": {Score: 80}})

	w.Model.SetScore(70)
	var regrade grade.Regrade
	w.do(func(by course.Teacher) error {
		plan, err := w.Dialogues.Grader.PlanRegrade(by, grade.RegradeInput{Assignment: w.id})
		regrade, _ = grade.StartRegrade(by, plan, course.Address{})
		return err
	})
	w.expect("a regrade that is not applied", w.last)
	w.do(func(by course.Teacher) error { return errOf(grade.ApplyRegrade(by, regrade)) })
	w.expect("the regrade", grades{"ana": {Score: 70}})
}

func TestEachCloseThatReleasesAGradeIsSignalled(t *testing.T) {
	w := watch(t, "week1", "assignments: [{id: week1, template: bus, release: close, closes: 2027-01-12 09:00}]")
	w.finish("ana")
	w.expect("a grade before the close", nil)
	w.Wait(25 * time.Hour)
	w.expect("the close", grades{"ana": {Score: 80}})
	w.extend("ana", setting.Values{"closes": "+2d"})
	w.expect("an extension, which holds the grade again", nil)
	w.Wait(48 * time.Hour)
	w.expect("the extension's end", grades{"ana": {Score: 80}})
}

func TestARosterRowsGradeGoesToWhoeverClaimsIt(t *testing.T) {
	w := watch(t, "week1", "assignments: [{id: week1, template: bus}]")
	w.Must(w.Gradebook.WithFile([]byte("Name,Email\nCleo Cruz,cleo@example.edu\n"), func(f gradebook.File) error {
		return w.Teacher("teacher", func(by course.Teacher) error { return errOf(w.Gradebook.Upload(by, f, nil)) })
	}))
	var row course.MemberID
	w.do(func(by course.Teacher) error {
		row = course.RowID(by.Students()[0].Key)
		return nil
	})
	w.score(row, grade.Score{})
	w.expect("a zero for the row", grades{row: {}})
	w.do(func(by course.Teacher) error {
		by.UpsertMember(by.Course.Platform, chat.User{ID: "cleo", Email: "cleo@example.edu"})
		return nil
	})
	w.expect("her arrival", grades{"cleo": {}})
	w.score("cleo", grade.Score{Percent: 40})
	w.expect("a new score", grades{"cleo": {Score: 40}})
}

func TestAContestsGradesAreReleasedAtItsEnd(t *testing.T) {
	w := watch(t, "cup", "contests: [{id: cup, challenges: 1, cases: 4, closes: 2027-01-12 09:00}]")
	w.Must(w.Student("ana", func(by course.Participant) error {
		return errOf(contest.Submit(by, contest.Submission{Target: contest.Target{Contest: w.id}, Program: upload.Upload{Text: "else: wait"}}))
	}))
	w.expect("an entry", nil)
	w.Wait(25 * time.Hour)
	w.expect("the end", grades{"ana": {}})
	w.do(func(by course.Teacher) error { return errOf(contest.Disqualify(by, w.id, "ana", "Copied.")) })
	w.expect("a disqualification", nil)
	w.do(func(by course.Teacher) error { return errOf(contest.Reinstate(by, w.id, "ana")) })
	w.expect("her return", grades{"ana": {}})
}

func TestAMergedMembersGradeCountsNowhere(t *testing.T) {
	w := watch(t, "week1", "assignments: [{id: week1, template: bus}]")
	w.finish("ana")
	w.score("ben", grade.Score{Percent: 30})
	w.do(func(by course.Teacher) error {
		by.Merge("ben", "ana")
		return nil
	})
	w.expect("the merger", grades{"ana": {Score: 80}})
	const want = "\ufeffname,user_id,student_id,email,section,The bus (week1)\r\nana,ana,,ana@example.edu,,80\r\n"
	if got := string(w.Export("teacher").Data); got != want {
		t.Errorf("the gradebook is %q, want %q", got, want)
	}
}

func TestAFollowUpsGradesAreNotGivenOut(t *testing.T) {
	w := watch(t, "week1", "assignments: [{id: week1, template: bus}]")
	w.finish("ana")
	w.do(func(by course.Teacher) error {
		a, _ := by.Activity(w.id)
		a.Limited = true
		return activity.Save(by.Scope, w.Kinds.Of(a), &a)
	})
	w.expect("a limit to some of the class", nil)
}
