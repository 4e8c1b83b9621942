package api

import (
	"fmt"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/upload"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/internal/app/apiv1"
)

func (s *server) addEntries() {
	const path = "/contests/{id}/challenges/{n}/entries"
	add(s, course.AsParticipant, huma.Operation{
		OperationID: "submit", Method: http.MethodPost, Path: path, DefaultStatus: http.StatusAccepted,
		Summary: "Enter a program",
		Description: "The answer comes once the entry is on disk. Fetch its Location until the status is not pending. " +
			"A 409 means that the contest is not open, that you have no entries left, or that the key came with another submission.",
		Errors: []int{http.StatusConflict, http.StatusRequestEntityTooLarge},
	}, submit)
	add(s, course.AsParticipant, huma.Operation{
		OperationID: "get-entry", Method: http.MethodGet, Path: path + "/{entry}",
		Summary: "See what has become of an entry of yours",
	}, getEntry)
}

// InChallenge is the part of a route's input that names a challenge of a contest.
type InChallenge struct {
	InContest
	Challenge int `path:"n" minimum:"1" example:"1001" doc:"The challenge's number."`
}

type submitInput struct {
	InChallenge
	Key  string `header:"Idempotency-Key" maxLength:"255" doc:"Any text that is new for each submission. Sent again with the same submission, it gets the same Location and enters nothing."`
	Body apiv1.Submission
}

type accepted struct {
	Location string `header:"Location" doc:"The path of the entry."`
	Body     apiv1.Entry
}

func submit(r *request, in *submitInput) (*accepted, error) {
	var receipt contest.Receipt
	err := r.update(func(pass course.Pass) (err error) {
		by := pass.Participant()
		receipt, err = contest.Submit(by, contest.Submission{
			Target: in.target(in.Challenge), Program: upload.Upload{Text: in.Body.Program}, Key: in.Key,
			Agent: challenge.Agent{Name: in.Body.Agent, Tokens: in.Body.Tokens}, ReplyTo: by.SiteAddress(),
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	return &accepted{fmt.Sprintf("%s/challenges/%d/entries/%s", in.path(), in.Challenge, receipt.ID), entryOf(receipt)}, nil
}

type entryInput struct {
	InChallenge
	Entry string `path:"entry" maxLength:"40" doc:"The end of the Location that the entry was given."`
}

func getEntry(r *request, in *entryInput) (*answer[apiv1.Entry], error) {
	t := in.target(in.Challenge)
	var receipt contest.Receipt
	err := r.view(func(pass course.Pass) (err error) {
		receipt, err = contest.ReceiptOf(pass.Participant(), t.Contest, in.Entry)
		return err
	})
	if err != nil {
		return nil, err
	}
	if receipt.Challenge != t.Challenge {
		return nil, refusal.NotFound("That entry was not sent to `%s`.", t)
	}
	return &answer[apiv1.Entry]{entryOf(receipt)}, nil
}

// entryOf describes a submission to one challenge.
func entryOf(r contest.Receipt) apiv1.Entry {
	e := r.Entries[0]
	entry := apiv1.Entry{
		Status: string(r.Status), Reason: r.Reason, EntriesLeft: e.Left,
		CasesPassed: e.Score.CasesPassed, CasesTotal: e.Score.CasesTotal, TotalWork: e.Score.TotalWork,
	}
	if e.Repeat {
		entry.Reason = "You had entered this program before, so it used no entry."
	}
	return entry
}
