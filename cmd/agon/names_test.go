package main

import (
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/agon-chat/agon/internal/base/pinned"
)

func TestCommandsFlagsAndSettingsAreKept(t *testing.T) {
	var (
		names []string
		walk  func(*kong.Node)
	)
	walk = func(node *kong.Node) {
		command := strings.TrimSpace("command agon " + node.Path())
		names = append(names, command)
		for _, flag := range node.Flags {
			names = append(names, command+" --"+flag.Name)
			for _, setting := range flag.Envs {
				names = append(names, "setting "+setting)
			}
		}
		for _, child := range node.Children {
			walk(child)
		}
	}
	walk(kong.Must(&cli{}, kong.Vars{"version": ""}).Model.Node)
	pinned.Check(t, "testdata/names.txt", names)
}
