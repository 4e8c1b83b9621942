package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"github.com/agon-chat/agon/internal/base/plaintext"
)

// loadDotEnv adds the settings in ./.env to the environment, without overriding any. A blank setting
// counts as unset.
func loadDotEnv() error {
	for _, setting := range os.Environ() {
		if name, value, _ := strings.Cut(setting, "="); value == "" && strings.HasPrefix(name, "AGON_") {
			os.Unsetenv(name)
		}
	}
	data, err := os.ReadFile(".env")
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	settings, err := parseDotEnv(plaintext.Straighten(plaintext.Decode(data)))
	if err != nil {
		return err
	}
	for name, value := range settings {
		name = strings.ToUpper(name)
		if value == "" || os.Getenv(name) != "" {
			continue
		}
		if err := os.Setenv(name, value); err != nil {
			return fmt.Errorf(".env: %w", err)
		}
	}
	return nil
}

// parseDotEnv parses a .env file. Its error gives only a line number, since the parser's own message
// would quote tokens.
func parseDotEnv(text string) (map[string]string, error) {
	if settings, ok := settingsIn(text); ok {
		return settings, nil
	}
	line := 1 + slices.IndexFunc(strings.Split(text, "\n"), func(line string) bool {
		_, ok := settingsIn(line)
		return !ok
	})
	return nil, fmt.Errorf(".env: line %d is not NAME=value, or its quotation mark is not closed", line)
}

// settingsIn parses text and reports whether it is valid. It refuses "set NAME=value", which the
// parser takes for a name with a space.
func settingsIn(text string) (map[string]string, bool) {
	settings, err := godotenv.Unmarshal(text + "\n")
	for name := range settings {
		if strings.ContainsAny(name, " \t") {
			return nil, false
		}
	}
	return settings, err == nil
}
