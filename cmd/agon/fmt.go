package main

import (
	"encoding/json"
	"fmt"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/notation"
)

type fmtCmd struct {
	JSON bool   `help:"Print canonical JSON in place of text."`
	File string `arg:"" help:"A program as text or JSON, or a submission; - for standard input."`
}

func (c *fmtCmd) Run(t *terminal) error {
	file, err := t.readProgram(c.File)
	if err != nil {
		return err
	}
	if c.JSON {
		return json.NewEncoder(t.out).Encode(file.Program) // never indented: these are the bytes that are charged
	}
	_, err = fmt.Fprint(t.out, notation.Format(file.Program))
	return err
}

// readProgram reads a program in any of its forms.
func (t *terminal) readProgram(path string) (notation.File, error) {
	return readRecord(t, path, "a program file", habitat.MaxProgramFile, notation.Read)
}

// readSubmission reads a program that is meant for the given challenge.
func (t *terminal) readSubmission(path string, id challenge.ID) (challenge.Submission, error) {
	file, err := t.readProgram(path)
	if err != nil {
		return challenge.Submission{}, err
	}
	return file.For(id)
}
