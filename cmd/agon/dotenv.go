package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/joho/godotenv"

	"github.com/agon-chat/agon/internal/plaintext"
)

// loadDotEnv adds the settings in ./.env to the environment, which wins
// where both have one. A blank setting is no setting.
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
	settings, err := godotenv.Unmarshal(plaintext.Straighten(plaintext.Decode(data)))
	if err != nil {
		// The parser's own message quotes the file, tokens and all.
		return errors.New(".env: a line is not NAME=value, or a quotation mark is not closed")
	}
	for name, value := range settings {
		if value == "" || os.Getenv(name) != "" {
			continue
		}
		if err := os.Setenv(name, value); err != nil {
			return fmt.Errorf(".env: %w", err)
		}
	}
	return nil
}
