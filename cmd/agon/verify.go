package main

import "github.com/agon-chat/agon/engine/habitat"

type verifyCmd struct {
	File string `arg:"" help:"A receipt, or - for standard input."`
}

func (c *verifyCmd) Run(t *terminal) error {
	return printVerified(t, c.File, "a receipt", habitat.Verify)
}
