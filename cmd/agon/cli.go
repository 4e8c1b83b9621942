package main

import (
	"runtime/debug"

	"github.com/alecthomas/kong"
)

// cli lists the commands. Each has a method Run, which may ask for a
// context.Context and a *terminal.
type cli struct {
	Version kong.VersionFlag `help:"Print the version."`

	Demo   demoCmd   `cmd:"" help:"Play a short tour on throw-away data, then hand over the prompt."`
	Chat   chatCmd   `cmd:"" help:"Run the bot in the terminal."`
	Serve  serveCmd  `cmd:"" help:"Run the bot on Slack, Discord and its own site."`
	Setup  setupCmd  `cmd:"" help:"Set up the bot on a platform."`
	Doctor doctorCmd `cmd:"" help:"Try the tokens, the model and the store, and say how to fix what fails."`

	Check     checkCmd     `cmd:"" help:"Check a course file, a roster or a program, and print what was understood."`
	Calibrate calibrateCmd `cmd:"" help:"Grade transcripts that a teacher has scored, and report the agreement."`

	Login  loginCmd     `cmd:"" help:"Keep a token for a course's server."`
	Submit submitCmd    `cmd:"" help:"Enter a program in a contest on that server, and print its score."`
	Board  liveBoardCmd `cmd:"" help:"Print a contest's board from that server."`
	Apply  applyCmd     `cmd:"" help:"Apply a course file on that server."`
	Export exportCmd    `cmd:"" help:"Print results, the gradebook or the course from that server."`
	MCP    mcpCmd       `cmd:"" name:"mcp" help:"Give a coding agent tools to play with, over standard input and output."`

	Backup  backupCmd  `cmd:"" help:"Save the data in a file, even while the server runs."`
	Restore restoreCmd `cmd:"" help:"Bring back a backup."`
	Copy    copyCmd    `cmd:"" help:"Copy the data between a file and PostgreSQL."`

	Challenges challengesCmd `cmd:"" help:"List the published challenges."`
	Challenge  challengeCmd  `cmd:"" help:"Get a challenge's worlds, score a program on them, check and rank results."`
	Run        runCmd        `cmd:"" help:"Run an experiment, and print its receipt."`
	Verify     verifyCmd     `cmd:"" help:"Check a receipt by running it again."`
	Fmt        fmtCmd        `cmd:"" help:"Print a program as text, or as canonical JSON."`
	Season     seasonCmd     `cmd:"" help:"Check and rank the entries of a contest with secret worlds."`
}

func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "agon (unknown version)"
	}
	return "agon " + info.Main.Version + " " + info.GoVersion
}
