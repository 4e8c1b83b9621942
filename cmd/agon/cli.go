package main

import (
	"runtime/debug"

	"github.com/alecthomas/kong"
)

// cli lists the commands. Each has a method Run, which may ask for a
// context.Context and a *terminal.
type cli struct {
	Version kong.VersionFlag `help:"Print the version."`
}

func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "agon (unknown version)"
	}
	return "agon " + info.Main.Version + " " + info.GoVersion
}
