package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/internal/base/spell"
)

type challengeCmd struct {
	Bundle    bundleCmd          `cmd:"" default:"withargs" help:"Print a challenge's training and eval cases. The word bundle may be left out."`
	Reference referenceCmd       `cmd:"" help:"Print a reference submission."`
	Try       tryCmd             `cmd:"" help:"Run a program on training or fresh worlds, and explain what went wrong."`
	Eval      evalCmd            `cmd:"" help:"Score a program on the eval cases, and print the result."`
	Verify    challengeVerifyCmd `cmd:"" help:"Check a result by running it again."`
	Board     challengeBoardCmd  `cmd:"" help:"Verify a folder of results and rank them."`
}

// challengeArg is an argument that names a challenge.
type challengeArg struct{ challenge.ID }

func (a *challengeArg) UnmarshalText(text []byte) (err error) {
	a.ID, err = challenge.ParseID(string(text))
	return err
}

// bundleArg is the word after "challenge" when it is not a subcommand: a challenge's name, or a
// mistyped subcommand.
type bundleArg struct{ challengeArg }

func (a *bundleArg) UnmarshalText(text []byte) error {
	err := a.challengeArg.UnmarshalText(text)
	if word, near := spell.Nearest(string(text), []string{"bundle", "reference", "try", "eval", "verify", "board"}); err != nil && near {
		return fmt.Errorf("there is no command %q. Did you mean %q?", text, word)
	}
	return err
}

type bundleCmd struct {
	Challenge bundleArg `arg:"" name:"id" help:"A challenge: 7 or challenge-0007."`
}

func (c *bundleCmd) Run(t *terminal) error {
	bundle, err := challenge.NewBundle(c.Challenge.ID)
	if err != nil {
		return err
	}
	return t.printRecord(bundle)
}

type referenceCmd struct {
	Challenge challengeArg `arg:"" name:"id" help:"A challenge: 7 or challenge-0007."`
	Name      string       `arg:"" help:"resilient (which is par), compact or idle; for pilot, relay (which is par) or idle."`
}

func (c *referenceCmd) Run(t *terminal) error {
	programs, err := c.Challenge.Reference(c.Name)
	if err != nil {
		return err
	}
	agent := &challenge.Agent{Name: "reference:" + strings.ToLower(c.Name)}
	return t.printRecord(challenge.NewSubmission(c.Challenge.ID, programs, agent))
}

type evalCmd struct {
	Challenge challengeArg `arg:"" name:"id" help:"A challenge: 7 or challenge-0007."`
	File      string       `arg:"" help:"A program or a submission, or - for standard input."`
}

func (c *evalCmd) Run(t *terminal) error {
	submission, err := t.readSubmission(c.File, c.Challenge.ID)
	if err != nil {
		return err
	}
	cases, err := challenge.Eval(c.Challenge.ID)
	if err != nil {
		return err
	}
	result, score, err := cases.Evaluate(submission)
	if err != nil {
		return err
	}
	summary := fmt.Sprintf("Passed %d of %d cases: %d work, %d bytes.",
		score.CasesPassed, score.CasesTotal, score.TotalWork, score.ProgramBytes)
	return t.printRun(result, score.Passed(), summary)
}

type challengeVerifyCmd struct {
	File string `arg:"" help:"A result, or - for standard input."`
}

func (c *challengeVerifyCmd) Run(t *terminal) error {
	return printVerified(t, c.File, "a result file", challenge.Verify)
}

type challengeBoardCmd struct {
	boardArgs
}

func (c *challengeBoardCmd) Run(ctx context.Context, t *terminal) error {
	return c.print(ctx, t, challenge.ReadBoard)
}
