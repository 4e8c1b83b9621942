package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/term"

	"github.com/agon-chat/agon/internal/app/apiv1"
	"github.com/agon-chat/agon/internal/base/plaintext"
	"github.com/agon-chat/agon/internal/base/spell"
)

type loginCmd struct {
	URL string `arg:"" name:"url" help:"The address of the course's site, such as https://agon.example.edu."`
}

func (c *loginCmd) Run(ctx context.Context, t *terminal) (err error) {
	var client apiv1.Client
	if client.Server, err = parseServer(c.URL); err != nil {
		return err
	}
	typed, err := askForToken(ctx, t, client.Server)
	if err != nil {
		return err
	}
	if client.Token, err = parseToken(typed); err != nil {
		return err
	}
	open, err := client.Contests(ctx)
	if err != nil {
		return err
	}
	path, err := saveLogin(savedLogin(client))
	if err != nil {
		return err
	}
	fmt.Fprintf(t.out, "You are logged in to %s. The token is kept in %s.\n", client.Server, path)
	if len(open.Contests) == 0 {
		return nil
	}
	var ids []string
	for _, k := range open.Contests {
		ids = append(ids, k.ID)
	}
	first := open.Contests[0]
	fmt.Fprintf(t.out, "Open now: %s. To enter: agon submit %s FILE\n", spell.List(ids, "and"), target{first.ID, first.Challenges[0].ID})
	return nil
}

// askForToken reads a line. On a terminal it asks first, and hides what is typed.
func askForToken(ctx context.Context, t *terminal, server string) (string, error) {
	if !isTerminal(t.in) {
		piped, err := bufio.NewReader(io.LimitReader(t.in, 1<<10)).ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			err = nil
		}
		// In UTF-16 the line's end is cut in half, so it is dropped before decoding.
		return plaintext.Decode(bytes.TrimSuffix(piped, []byte("\n"))), err
	}
	fmt.Fprintf(t.err, "Get a token at %s/account, or with /challenge account token in chat.\nPaste it here (it stays hidden): ", server)
	defer fmt.Fprintln(t.err)
	keyboard := int(t.in.Fd())
	before, err := term.GetState(keyboard)
	if err != nil {
		return "", err
	}
	defer term.Restore(keyboard, before) //nolint:errcheck // it shows typing again after Ctrl-C, if it can
	typed := make(chan []byte, 1)
	go func() {
		line, _ := term.ReadPassword(keyboard) // after an error the line is empty, and is refused
		typed <- line
	}()
	select {
	case line := <-typed:
		return string(line), nil
	case <-ctx.Done():
		return "", errors.New("no token was given")
	}
}

// saveLogin writes a file that only its owner can read, and returns its path.
func saveLogin(l savedLogin) (string, error) {
	path, err := loginPath()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	data, _ := json.Marshal(l) // it is plain data
	return path, os.WriteFile(path, append(data, '\n'), 0o600)
}
