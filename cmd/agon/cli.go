package main

import (
	"runtime/debug"

	"github.com/alecthomas/kong"
)

// cli lists the commands. Each has a method Run, which may ask for a
// context.Context and a *terminal.
type cli struct {
	Version kong.VersionFlag `help:"Print the version."`

	Backup  backupCmd  `cmd:"" help:"Save the data in a file, even while the server runs."`
	Restore restoreCmd `cmd:"" help:"Bring back a backup."`
	Copy    copyCmd    `cmd:"" help:"Copy the data between a file and PostgreSQL."`
}

func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "agon (unknown version)"
	}
	return "agon " + info.Main.Version + " " + info.GoVersion
}
