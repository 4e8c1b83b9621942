package main

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/template"
	"time"

	"github.com/agon-chat/agon/adapters/console"
	"github.com/agon-chat/agon/examples"
)

type demoCmd struct {
	modelFlags
	Web bool `help:"Serve the site, with an invented class, in place of the tour."`
}

// tour is what the demo's people type. All that the bot says is its own.
//
//go:embed tour.txt
var tour string

func (c *demoCmd) Run(ctx context.Context, t *terminal) error {
	if c.Web {
		return demoWeb(ctx, t)
	}
	cfg, err := botFlags{modelFlags: c.modelFlags}.config()
	if err != nil {
		return err
	}
	// The folder outlasts the demo, so that its pictures can still be opened.
	dir, err := os.MkdirTemp("", "agon-demo-")
	if err != nil {
		return err
	}
	data := filepath.Join(dir, "agon.db")
	course := filepath.Join(dir, "course.yaml")
	defer os.Remove(data)
	if err := os.CopyFS(dir, examples.Files); err != nil {
		return err
	}
	var script strings.Builder
	err = template.Must(template.New("tour").Parse(tour)).Execute(&script, struct {
		Program                string
		Worksheet, Interactive bool
	}{filepath.Join(dir, "programs", "warren.txt"), cfg.Agent == nil, t.interactive()})
	if err != nil {
		return err
	}

	// Applying the course posts a card for everything in it, which would bury the tour.
	clock := &clock{base: time.Now, movable: true}
	screen := console.Config{In: strings.NewReader(""), Out: io.Discard, Script: ":attach " + course + "\n/challenge-admin apply"}
	if err := runConsole(ctx, t, data, cfg, screen, clock); err != nil {
		return err
	}
	fmt.Fprintf(t.out, "The teacher has applied %s.\n\n", course)
	screen.Out = t.out
	screen.Script = script.String()
	screen.Files = dir
	if t.interactive() {
		screen.In = t.in
		screen.Terminal = true
	}
	return runConsole(ctx, t, data, cfg, screen, clock)
}
