package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/apiv1"
	"github.com/agon-chat/agon/internal/app/coach"
)

type challengeList struct {
	Contests []apiv1.Contest            `json:"contests,omitempty"`
	Families map[challenge.Family][]int `json:"challenges_by_family"`
	Note     string                     `json:"note"`
}

func (f remoteFlags) listChallenges(ctx context.Context, _ struct{}) (challengeList, error) {
	list := challengeList{Families: map[challenge.Family][]int{}}
	for _, id := range append(challenge.Published(), 1001, 1002, 1003, 1004, 2001, 2002, 2003, 2004) {
		list.Families[id.Family()] = append(list.Families[id.Family()], int(id))
	}
	client, err := f.client()
	var open apiv1.Contests
	if err == nil {
		open, err = client.Contests(ctx)
	}
	if err != nil {
		list.Note = "get_challenge, try_program and trace_world work with any of these numbers; 1 is the easiest. " +
			"No contest can be listed or entered: " + forAgent(err).Error()
		return list, nil
	}
	list.Contests = open.Contests
	list.Note = `Name a challenge by its contest's id and its own, such as "practice/1". Next, call get_challenge. ` +
		"Where entries_left is null, there is no limit."
	return list, nil
}

// forAgent adds to a server's refusal what an agent can do about it.
func forAgent(err error) error {
	problem, ok := errors.AsType[*apiv1.Problem](err)
	switch {
	case errors.Is(err, errNoLogin), ok && problem.Status == http.StatusUnauthorized:
		return fmt.Errorf("%w\nOnly the user can log in: ask them to run `agon login URL` in a terminal, then call this tool again.", err)
	case ok && problem.Status == http.StatusNotFound:
		return fmt.Errorf("%w\nlist_challenges shows the open contests and their challenges.", err)
	case ok && problem.Status == http.StatusUnprocessableEntity:
		return fmt.Errorf("%w\nNo entry was used. get_challenge describes the language, and try_program checks a program for free.", err)
	}
	return err
}

type challengeInput struct {
	Challenge targetArg `json:"challenge" jsonschema:"A challenge from list_challenges: its number, such as 1001, or with its contest, such as cup/1001."`
}

func (in challengeInput) id() (challenge.ID, error) {
	t, err := parseTarget(string(in.Challenge))
	if err == nil && t.challenge == 0 {
		err = fmt.Errorf("%.60q has no challenge's number in it. Write it like 1001 or cup/1001.", in.Challenge)
	}
	if err != nil {
		return 0, fmt.Errorf("%w\nlist_challenges shows the challenges.", err)
	}
	return challenge.ID(t.challenge), nil
}

func getChallenge(_ context.Context, in challengeInput) (string, error) {
	id, err := in.id()
	if err != nil {
		return "", err
	}
	rules, err := coach.Rules(id)
	if err != nil {
		return "", err
	}
	primer, err := coach.Introduce(id)
	return fmt.Sprintf("%s\n## Where to start\n\nPar passes %d of the %d training worlds, with %d work. %s\n\n"+
		"Give try_program par's text, then change one thing at a time.\n",
		rules, primer.Par.CasesPassed, primer.Par.CasesTotal, primer.Par.TotalWork, primer.Hint), err
}

type programInput struct {
	challengeInput
	Program string `json:"program" jsonschema:"The program's text, not a file's name: one rule to a line, such as 'if not blocked forward: move forward'. get_challenge describes the language."`
}

func (in programInput) read() (challenge.ID, challenge.Programs, error) {
	id, err := in.id()
	if err != nil {
		return 0, nil, err
	}
	file, err := notation.Read([]byte(in.Program))
	if err == nil {
		_, err = file.For(id)
	}
	if err != nil {
		return 0, nil, fmt.Errorf("%w\nThe program was not run. get_challenge describes the language, and has a program that works.", err)
	}
	return id, file.Programs(), nil
}

type trial struct {
	Verdict     string          `json:"verdict"`
	CasesPassed int             `json:"cases_passed"`
	CasesTotal  int             `json:"cases_total"`
	TotalWork   int             `json:"total_work"`
	BeatsPar    bool            `json:"beats_par"`
	Work        []coach.Share   `json:"work"`
	Rules       []coach.RuleUse `json:"rules"`
	Failed      []int           `json:"failed_worlds,omitempty"`
	Notes       []string        `json:"notes,omitempty"`
}

func tryProgram(_ context.Context, in programInput) (trial, error) {
	id, programs, err := in.read()
	if err != nil {
		return trial{}, err
	}
	r, err := coach.Try(id, programs...)
	if err != nil {
		return trial{}, err
	}
	notes := r.Notes()
	if len(r.Failed) > 0 {
		notes = append(notes, fmt.Sprintf("World %d: %s trace_world shows it tick by tick.", r.Example.Number, r.Example.Explanation))
	}
	return trial{r.Verdict(), r.Score.CasesPassed, r.Score.CasesTotal, r.Score.TotalWork, r.BeatsPar, r.Work, r.Rules, r.Failed, notes}, nil
}

type traceInput struct {
	programInput
	World *int `json:"world,omitempty" jsonschema:"The training world's number, from 1 to 64. By default, the first that the program fails, or else 1."`
}

func traceWorld(_ context.Context, in traceInput) (string, error) {
	id, programs, err := in.read()
	if err != nil {
		return "", err
	}
	if in.World == nil {
		r, err := coach.Try(id, programs...)
		if err != nil {
			return "", err
		}
		in.World = &r.Example.Number
	}
	run, err := coach.Watch(id, *in.World, programs...)
	if err != nil {
		return "", err
	}
	return run.Trace() + "\n" + run.Explanation, nil
}

type submitInput struct {
	programInput
	Agent  string  `json:"agent,omitempty" jsonschema:"Your name as a model or an agent. The board shows it as self-reported."`
	Tokens *uint64 `json:"tokens,omitempty" jsonschema:"The model tokens spent on the program. Leave it out unless you know."`
}

func (f remoteFlags) submitProgram(ctx context.Context, in submitInput) (entry apiv1.Entry, err error) {
	client, err := f.client()
	if err != nil {
		return entry, forAgent(err)
	}
	to, err := findChallenge(ctx, client, string(in.Challenge))
	if err != nil {
		return entry, forAgent(err)
	}
	entry, err = client.Submit(ctx, to.contest, to.challenge, apiv1.Submission{Program: in.Program, Agent: in.Agent, Tokens: in.Tokens})
	if entry.Status == apiv1.Refused {
		return entry, fmt.Errorf("%s No entry was used.", entry.Reason)
	}
	return entry, forAgent(err)
}

type boardInput struct {
	Challenge targetArg `json:"challenge" jsonschema:"A contest's id, such as cup, for its overall board, or one of its challenges, such as cup/1001."`
	Rows      uint      `json:"rows,omitempty" jsonschema:"The most rows to return. The default is 20."`
}

func (f remoteFlags) getBoard(ctx context.Context, in boardInput) (board apiv1.Board, err error) {
	client, err := f.client()
	if err != nil {
		return board, forAgent(err)
	}
	of, err := findBoard(ctx, client, string(in.Challenge))
	if err != nil {
		return board, forAgent(err)
	}
	const mostRows = 10_000
	board, err = client.Board(ctx, of.contest, of.challenge, int(min(cmp.Or(in.Rows, 20), mostRows)))
	return board, forAgent(err)
}
