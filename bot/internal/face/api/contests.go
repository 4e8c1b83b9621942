package api

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/internal/app/apiv1"
)

func (s *server) addContests() {
	add(s, course.AsParticipant, huma.Operation{
		OperationID: "list-contests", Method: http.MethodGet, Path: "/contests",
		Summary: "List the contests that take your entries now",
	}, listContests)
	add(s, course.AsParticipant, huma.Operation{
		OperationID: "get-contest", Method: http.MethodGet, Path: "/contests/{id}",
		Summary: "Get a contest, with your entries left",
	}, getContest)
	add(s, course.AsParticipant, huma.Operation{
		OperationID: "get-board", Method: http.MethodGet, Path: "/contests/{id}/board",
		Summary: "Get a page of a board", Description: "A frozen board leaves out the entries sent since it froze.",
	}, getBoard)
}

// InContest is the part of a route's input that names a contest. It is exported so that huma can fill it in.
type InContest struct {
	ID string `path:"id" maxLength:"40" example:"cup" doc:"The contest's id."`
}

func (in InContest) target(number int) contest.Target {
	return contest.Target{Contest: course.ActivityID(strings.ToLower(in.ID)), Challenge: challenge.ID(number)}
}

func (in InContest) path() string { return apiv1.Root + "/contests/" + url.PathEscape(in.ID) }

func listContests(r *request, _ *struct{}) (*answer[apiv1.Contests], error) {
	open := []apiv1.Contest{}
	err := r.view(func(pass course.Pass) error {
		by := pass.Participant()
		for _, t := range contest.Targets(by.Scope) {
			if t.Challenge != contest.All {
				continue
			}
			k, err := describe(by, t.Contest)
			if err != nil {
				return err
			}
			if k.Open {
				open = append(open, k)
			}
		}
		return nil
	})
	return &answer[apiv1.Contests]{apiv1.Contests{Contests: open}}, err
}

func getContest(r *request, in *InContest) (*answer[apiv1.Contest], error) {
	var k apiv1.Contest
	err := r.view(func(pass course.Pass) (err error) {
		k, err = describe(pass.Participant(), in.target(0).Contest)
		return err
	})
	return &answer[apiv1.Contest]{k}, err
}

func describe(by course.Participant, id course.ActivityID) (apiv1.Contest, error) {
	card, err := contest.Show(by, id)
	if err != nil {
		return apiv1.Contest{}, err
	}
	k := apiv1.Contest{ID: string(card.ID), Title: card.Title, Closes: card.Terms.Closes.UTC()}
	for _, number := range card.Challenges {
		one, err := contest.ShowChallenge(by, card.Target(number))
		if err != nil {
			return k, err
		}
		listed := apiv1.Challenge{ID: int(number)}
		if card.Quota > 0 {
			listed.EntriesLeft = &one.Left
		}
		k.Challenges = append(k.Challenges, listed)
		k.Open = one.Open && !by.Course.Archived
	}
	return k, nil
}

type boardInput struct {
	InContest
	Challenge int `query:"challenge" minimum:"0" doc:"One challenge's board, in place of the contest's."`
	Offset    int `query:"offset" minimum:"0" maximum:"1000000000" doc:"How many rows to skip. The path in next has it."`
}

const pageRows = 100

func getBoard(r *request, in *boardInput) (*answer[apiv1.Board], error) {
	var found contest.RowRange
	err := r.view(func(pass course.Pass) (err error) {
		found, err = contest.Rows(pass.Participant(), in.target(in.Challenge), in.Offset, pageRows)
		return err
	})
	board := apiv1.Board{Rows: []apiv1.Row{}, Frozen: found.Frozen}
	for _, row := range found.Rows {
		board.Rows = append(board.Rows, apiv1.Row{Rank: row.Rank, Name: row.Name, CasesPassed: row.CasesPassed, TotalWork: row.Work})
	}
	if next := in.Offset + pageRows; next < found.Entrants {
		board.Next = fmt.Sprintf("%s/board?challenge=%d&offset=%d", in.path(), in.Challenge, next)
	}
	return &answer[apiv1.Board]{board}, err
}
