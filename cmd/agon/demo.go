package main

import (
	"context"
	_ "embed"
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
}

// tour is what the demo's people type. All that the bot says is its own.
//
//go:embed tour.txt
var tour string

func (c *demoCmd) Run(ctx context.Context, t *terminal) error {
	cfg, err := botFlags{modelFlags: c.modelFlags}.config()
	if err != nil {
		return err
	}
	// The folder outlasts the demo, so that its pictures can still be opened.
	dir, err := os.MkdirTemp("", "agon-demo-")
	if err != nil {
		return err
	}
	data, course := filepath.Join(dir, "agon.db"), filepath.Join(dir, "course.yaml")
	defer os.Remove(data)
	if err := os.WriteFile(course, []byte(examples.Course), 0o600); err != nil {
		return err
	}
	var script strings.Builder
	err = template.Must(template.New("tour").Parse(tour)).Execute(&script, struct {
		Course                 string
		Worksheet, Interactive bool
	}{course, cfg.Agent == nil, t.interactive()})
	if err != nil {
		return err
	}
	screen := console.Config{In: strings.NewReader(""), Out: t.out, Script: script.String(), Files: dir}
	if t.interactive() {
		screen.In, screen.Terminal = t.in, true
	}
	return runConsole(ctx, t, data, cfg, screen, &clock{base: time.Now, movable: true})
}
