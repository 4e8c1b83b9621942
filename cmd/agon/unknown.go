package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/agon-chat/agon/internal/base/spell"
)

// settingsOf lists the settings that a command and those under it read.
func settingsOf(command *kong.Node) (names []string) {
	for _, flag := range command.Flags {
		names = append(names, flag.Envs...)
	}
	for _, child := range command.Children {
		names = append(names, settingsOf(child)...)
	}
	return names
}

// warnOfUnknownSettings warns of each AGON_ setting that nothing reads. That is not an error, since
// the setting may be for another release. Settings that start with AGON_TEST_ are skipped.
func warnOfUnknownSettings(t *terminal, root *kong.Node) {
	known := settingsOf(root)
	for _, setting := range slices.Sorted(slices.Values(os.Environ())) {
		name, _, _ := strings.Cut(setting, "=")
		if !strings.HasPrefix(name, "AGON_") || strings.HasPrefix(name, "AGON_TEST_") || slices.Contains(known, name) {
			continue
		}
		hint := "See agon serve --help."
		if nearest, ok := spell.Nearest(name, known); ok {
			hint = fmt.Sprintf("Did you mean %s?", nearest)
		}
		fmt.Fprintf(t.err, "agon: %s is no setting, and is ignored. %s\n", name, hint)
	}
}
