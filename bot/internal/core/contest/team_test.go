package contest_test

import (
	"errors"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/coretest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/notation"
)

func create(w *coretest.World, user chat.UserID, name string) (contest.Team, error) {
	return as(w, user, func(by course.Participant) (contest.Team, error) { return contest.CreateTeam(by, "cup", name) })
}

func join(w *coretest.World, user chat.UserID, code string) error {
	_, err := as(w, user, func(by course.Participant) (contest.Team, error) { return contest.JoinTeam(by, "cup", code) })
	return err
}

func leave(w *coretest.World, user chat.UserID) error {
	_, err := as(w, user, func(by course.Participant) (string, error) { return contest.LeaveTeam(by, "cup") })
	return err
}

func move(w *coretest.World, user course.MemberID, team string) error {
	return w.Teacher("teacher", func(by course.Teacher) error {
		_, err := contest.MoveToTeam(by, "cup", user, team)
		return err
	})
}

func set(w *coretest.World, key, value string) error {
	return w.Teacher("teacher", func(by course.Teacher) error {
		_, err := w.Kinds.Set(by, "cup", setting.Values{key: value})
		return err
	})
}

func wantGrades(t *testing.T, w *coretest.World, want map[course.MemberID]float64) {
	t.Helper()
	w.Must(w.Teacher("teacher", func(by course.Teacher) error {
		a, _ := by.Activity("cup")
		got, err := contest.Kind{}.Grades(by.Scope, a)
		if !maps.Equal(got.Scores, want) {
			t.Errorf("the grades are %v, want %v", got.Scores, want)
		}
		return err
	}))
}

func owls(w *coretest.World, members ...chat.UserID) contest.Team {
	team, err := create(w, members[0], "Owls")
	w.Must(err)
	for _, user := range members[1:] {
		w.Must(join(w, user, team.Code))
	}
	return team
}

func TestATeamHasOneQuotaOneRowAndOneGrade(t *testing.T) {
	w := newCup(t, "teams: 2, entries: 2, pass_mark: 50")
	team := owls(w, "ana", "ben")
	if err := join(w, "teacher", team.Code); !errors.Is(err, refusal.CodeLimit) {
		t.Errorf("a third member: %v", err)
	}
	mustSubmit(w, "ana", first, 1)
	_, err := send(w, "ben", "", notation.Format(challenge.Par()))
	w.Must(err)
	if _, err := submit(w, "ana", first, 3); !errors.Is(err, contest.ErrQuota) {
		t.Errorf("a third entry: %v", err)
	}
	wantBoard(t, w, "Owls")
	wantGrades(t, w, map[course.MemberID]float64{"ana": 50, "ben": 50})
	if err := set(w, "teams", "1"); !errors.Is(err, refusal.CodeConflict) {
		t.Errorf("ending teams: %v", err)
	}

	w.Must(w.Teacher("teacher", func(by course.Teacher) error {
		_, err := w.Classroom.Erase(by, "ana")
		return err
	}))
	wantBoard(t, w, "Owls")
	wantGrades(t, w, map[course.MemberID]float64{"ben": 50})
}

func TestNobodyChangesTeamsAfterAnEntryOrAPrompt(t *testing.T) {
	for name, begin := range map[string]func(*coretest.World, chat.UserID){
		"entry": func(w *coretest.World, user chat.UserID) { mustSubmit(w, user, first, 1) },
		"prompt": func(w *coretest.World, user chat.UserID) {
			_, err := ask(w, user, "Go.")
			w.Must(err)
		},
		"waiting prompt": func(w *coretest.World, user chat.UserID) {
			w.Model.SetOutage(true)
			_, err := ask(w, user, "Go.")
			w.Must(err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newCup(t, "teams: 3, allowance: 50000")
			team := owls(w, "ana")
			begin(w, "ben")
			_, createErr := create(w, "ben", "Larks")
			joinErr := join(w, "ben", team.Code)
			begin(w, "ana")
			for i, err := range []error{createErr, joinErr, leave(w, "ana"), join(w, "teacher", team.Code)} {
				if !errors.Is(err, contest.ErrTeamFixed) {
					t.Errorf("change %d: %v", i, err)
				}
			}
		})
	}
}

func TestStaffMovePeopleAndEntriesStayWithWhoeverMadeThem(t *testing.T) {
	w := newCup(t, "teams: 2, entries: 1")
	owls(w, "ana")
	mustSubmit(w, "ana", first, 1)
	mustSubmit(w, "ben", first, 1)
	w.Must(move(w, "ben", "owls"))
	wantBoard(t, w, "Owls")
	w.Must(move(w, "ben", "none"))
	wantBoard(t, w, "Owls", "ben")
	if _, err := submit(w, "ben", first, 2); !errors.Is(err, contest.ErrQuota) {
		t.Errorf("his second entry alone: %v", err)
	}
}

func TestThePublicBoardHasOnlyChosenNames(t *testing.T) {
	w := newCup(t, `teams: 2, closes: "2027-01-11 12:00", freeze: 1h`)
	names := func() (names []string, err error) {
		err = w.As("stranger", course.AsVisitor, func(p course.Pass) error {
			page, err := contest.PublicBoard(p.Visitor().Scope, first, 1)
			for _, r := range page.Rows {
				if !r.IsPar {
					names = append(names, r.Name)
				}
			}
			return err
		})
		return names, err
	}
	want := func(want ...string) {
		t.Helper()
		if got, err := names(); err != nil || !slices.Equal(got, want) {
			t.Errorf("the public board has %q, %v; want %q", got, err, want)
		}
	}
	alias := func(name string) error {
		_, err := as(w, "ben", func(by course.Participant) (string, error) { return w.Classroom.SetAlias(by, name) })
		return err
	}
	if _, err := names(); !errors.Is(err, refusal.CodeNotFound) {
		t.Errorf("a contest that is not public: %v", err)
	}
	w.Must(set(w, "public", "yes"))
	owls(w, "ana")
	mustSubmit(w, "ana", first, 1)
	mustSubmit(w, "ben", first, 1)
	want("Owls", "entrant 2")
	if err := set(w, "public", "no"); !errors.Is(err, refusal.CodeConflict) {
		t.Errorf("changing public: %v", err)
	}
	for _, name := range []string{"entrant 1", "Entrant #12", "еntrant l0", "ENTRANT-٣", "0wls"} {
		if alias(name) == nil {
			t.Errorf("the alias %q was taken", name)
		}
	}
	w.Must(alias("Lark"))
	w.Wait(150 * time.Minute)
	mustSubmit(w, "teacher", first, 1) // during the freeze
	want("Owls", "Lark")
	for _, name := range []string{"lark", "Owls"} {
		w.Must(w.Staff("teacher", func(by course.Staff) error { return contest.ClearName(by, name) }))
	}
	want("entrant 1", "entrant 2")
}
