package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/internal/app/apiv1"
	"github.com/agon-chat/agon/internal/base/spell"
)

// remoteFlags say which server a command calls, and as whom.
type remoteFlags struct {
	Server string `env:"AGON_SERVER" placeholder:"URL" help:"The server, in place of that of agon login."`
	// Token is hidden as a flag, because other users of a machine can read a command's arguments.
	Token string `env:"AGON_TOKEN" hidden:""`
}

// A savedLogin is what agon login keeps.
type savedLogin struct {
	Server string `json:"server"`
	Token  string `json:"token"`
}

func loginPath() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "agon", "login.json"), err
}

// readLogin returns the zero savedLogin if none is kept.
func readLogin() (saved savedLogin, err error) {
	path, err := loginPath()
	if err != nil {
		return saved, nil //nolint:nilerr // with no config folder, nothing is kept
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return saved, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &saved)
	}
	if err != nil {
		return saved, fmt.Errorf("%s cannot be read: %w. Run agon login again.", path, err)
	}
	return saved, nil
}

var errNoLogin = errors.New("you are not logged in to a server. In a terminal, run agon login URL with the address of the " +
	"course's site, or set AGON_SERVER and AGON_TOKEN. A token comes from the site's account page, or from /challenge account token in chat.")

// client returns a client with the settings and, for what they leave out, the saved login.
// The saved token goes only to the server for which it was saved.
func (f remoteFlags) client() (c apiv1.Client, err error) {
	var saved savedLogin
	if f.Server == "" || f.Token == "" {
		if saved, err = readLogin(); err != nil {
			return c, err
		}
	}
	if cmp.Or(f.Server, saved.Server) == "" {
		return c, errNoLogin
	}
	if c.Server, err = parseServer(cmp.Or(f.Server, saved.Server)); err != nil {
		return c, err
	}
	if f.Token == "" && c.Server != saved.Server {
		return c, fmt.Errorf("there is no token for %[1]s. Run agon login %[1]s, or set AGON_TOKEN.", c.Server)
	}
	c.Token, err = parseToken(cmp.Or(f.Token, saved.Token))
	return c, err
}

// parseServer takes the address of any of a site's pages, and returns its scheme and host.
func parseServer(typed string) (string, error) {
	u, err := url.Parse(strings.TrimSpace(typed))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return "", errors.New("the server's address must look like https://agon.example.edu")
	}
	return u.Scheme + "://" + strings.ToLower(u.Host), nil
}

// parseToken does not quote what it refuses, since that may be some other secret.
func parseToken(typed string) (string, error) {
	token := strings.TrimSpace(typed)
	if !strings.HasPrefix(token, apiv1.TokenPrefix) || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fmt.Errorf("that is not a token: a token is one word that begins %s", apiv1.TokenPrefix)
	}
	return token, nil
}

// A target names a contest, a challenge or both. The part that is not named is zero.
type target struct {
	contest   string
	challenge int
}

// parseTarget reads "cup/1001", "cup" or "1001".
func parseTarget(typed string) (target, error) {
	typed = strings.ToLower(strings.TrimSpace(typed))
	contest, number, both := strings.Cut(typed, "/")
	if !both && strings.Trim(strings.TrimPrefix(typed, "challenge-"), "0123456789") == "" {
		contest, number = "", typed
	}
	switch {
	case typed == "" || both && contest == "" || strings.Contains(contest, "."):
		return target{}, fmt.Errorf("%.60q names no contest or challenge. Write it like cup/1001.", typed)
	case number == "":
		return target{contest: contest}, nil
	}
	id, err := challenge.ParseID(number)
	return target{contest, int(id)}, err
}

func (t target) String() string {
	if t.challenge == 0 {
		return t.contest
	}
	return fmt.Sprint(t.contest, "/", t.challenge)
}

// findBoard reads a target. For a challenge alone, it finds the one open contest that has it.
func findBoard(ctx context.Context, c apiv1.Client, typed string) (target, error) {
	t, err := parseTarget(typed)
	if err != nil || t.contest != "" {
		return t, err
	}
	open, err := c.Contests(ctx)
	if err != nil {
		return t, err
	}
	var found []target
	for _, k := range open.Contests {
		for _, one := range k.Challenges {
			if one.ID == t.challenge {
				found = append(found, target{k.ID, one.ID})
			}
		}
	}
	if len(found) == 0 {
		return t, fmt.Errorf("no open contest has challenge %d", t.challenge)
	}
	return onlyOne(found)
}

// findChallenge is like findBoard. For a contest alone, it finds that contest's one challenge.
func findChallenge(ctx context.Context, c apiv1.Client, typed string) (target, error) {
	t, err := findBoard(ctx, c, typed)
	if err != nil || t.challenge != 0 {
		return t, err
	}
	k, err := c.Contest(ctx, t.contest)
	if err != nil {
		return t, err
	}
	var found []target
	for _, one := range k.Challenges {
		found = append(found, target{k.ID, one.ID})
	}
	return onlyOne(found)
}

func onlyOne(found []target) (target, error) {
	if len(found) == 1 {
		return found[0], nil
	}
	const most = 8
	var names []string
	for _, t := range found[:min(len(found), most)] {
		names = append(names, t.String())
	}
	if len(found) > most {
		names = append(names, "others")
	}
	return target{}, fmt.Errorf("that could mean %s. Say which.", spell.List(names, "or"))
}

// formFlags choose between text for a person and JSON.
type formFlags struct {
	JSON  bool `xor:"form" help:"Print JSON, even on a terminal."`
	Table bool `xor:"form" help:"Print for a person, even into a file or a pipe."`
}

func (f formFlags) forPerson(t *terminal) bool { return f.Table || isTerminal(t.out) && !f.JSON }
