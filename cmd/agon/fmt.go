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
	file, err := t.readProgramFor(c.File)
	if err != nil {
		return err
	}
	if c.JSON {
		var record any = file.Program
		if len(file.Others) > 0 {
			record = file.Programs()
		}
		return json.NewEncoder(t.out).Encode(record) // never indented, since a program's size is counted in these bytes
	}
	_, err = fmt.Fprint(t.out, notation.FormatPrograms(file.Programs()))
	return err
}

// readProgramFor reads programs in any of their forms, and checks that they fit
// each of the given challenges.
func (t *terminal) readProgramFor(path string, ids ...challenge.ID) (notation.File, error) {
	return readRecord(t, path, "a program file", habitat.MaxProgramFile, func(data []byte) (notation.File, error) {
		file, err := notation.Read(data)
		for i := 0; err == nil && i < len(ids); i++ {
			_, err = file.For(ids[i])
		}
		return file, err
	})
}

// readSubmission reads a program that is meant for the given challenge.
func (t *terminal) readSubmission(path string, id challenge.ID) (challenge.Submission, error) {
	file, err := t.readProgramFor(path, id)
	if err != nil {
		return challenge.Submission{}, err
	}
	return file.For(id)
}
