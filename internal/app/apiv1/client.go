package apiv1

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// A Client calls one server's API as one person.
type Client struct {
	Server string // such as https://agon.example.edu
	Token  string
}

// A Problem is a server's answer that is no success.
type Problem struct {
	Status int    `json:"status"`
	Detail string `json:"detail"`
}

func (p *Problem) Error() string { return p.Detail }

// IsRefusal reports whether an error says that the server turned a request down, and so did nothing.
// After any other error, the request may or may not have taken effect.
func IsRefusal(err error) bool {
	p, ok := errors.AsType[*Problem](err)
	return ok && p.Status < http.StatusInternalServerError
}

// httpClient follows no redirect, so that a token goes only to its own server.
var httpClient = &http.Client{
	Timeout:       2 * time.Minute,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// send makes one request. The path starts with Root.
func (c Client) send(ctx context.Context, method, path string, header http.Header, body []byte) ([]byte, http.Header, error) {
	if !strings.HasPrefix(path, Root+"/") {
		return nil, nil, fmt.Errorf("%s gave an address outside its API: %q", c.Server, path)
	}
	request, err := http.NewRequestWithContext(ctx, method, c.Server+path, bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	if header != nil {
		request.Header = header
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	response, err := httpClient.Do(request)
	if err != nil {
		return nil, nil, fmt.Errorf("%s did not answer: %w", c.Server, errors.Unwrap(err))
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, nil, fmt.Errorf("the answer of %s was cut short: %w", c.Server, err)
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return data, response.Header, nil
	}
	p := new(Problem)
	if json.Unmarshal(data, p) != nil || p.Detail == "" {
		advice := "and not as Agon does. Check the address, and whether it starts with https."
		if response.StatusCode >= http.StatusInternalServerError { // as a proxy does while Agon is down
			advice = "so Agon may be down or restarting. Try again in a minute."
		}
		p.Detail = fmt.Sprintf("%s answered %s, %s", c.Server, response.Status, advice)
	}
	p.Status = response.StatusCode
	return nil, nil, p
}

// call makes a request whose answer is JSON.
func call[T any](ctx context.Context, c Client, method, path string, header http.Header, body []byte) (answer T, err error) {
	data, _, err := c.send(ctx, method, path, header, body)
	if err != nil {
		return answer, err
	}
	if err := json.Unmarshal(data, &answer); err != nil {
		return answer, fmt.Errorf("%s did not answer as Agon does. Check the address.", c.Server)
	}
	return answer, nil
}

func contestPath(id string) string { return Root + "/contests/" + url.PathEscape(id) }

// Contests returns the contests that are open.
func (c Client) Contests(ctx context.Context) (Contests, error) {
	return call[Contests](ctx, c, http.MethodGet, Root+"/contests", nil, nil)
}

// Contest returns a contest, open or not.
func (c Client) Contest(ctx context.Context, id string) (Contest, error) {
	return call[Contest](ctx, c, http.MethodGet, contestPath(id), nil, nil)
}

// Board returns the first rows of a challenge's board or, for challenge 0, of the contest's.
// The answer's Next is empty.
func (c Client) Board(ctx context.Context, contest string, challenge, rows int) (Board, error) {
	board := Board{Rows: []Row{}, Next: contestPath(contest) + "/board"}
	if challenge != 0 {
		board.Next += fmt.Sprint("?challenge=", challenge)
	}
	for board.Next != "" && len(board.Rows) < rows {
		page, err := call[Board](ctx, c, http.MethodGet, board.Next, nil, nil)
		if err != nil {
			return Board{}, err
		}
		board = Board{append(board.Rows, page.Rows...), page.Frozen, page.Next}
	}
	return Board{Rows: board.Rows[:min(rows, len(board.Rows))], Frozen: board.Frozen}, nil
}

// Send sends a submission once, with an idempotency key, and returns the entry's location.
func (c Client) Send(ctx context.Context, contest string, challenge int, key string, s Submission) (location string, err error) {
	body, _ := json.Marshal(s) // a Submission is plain data
	path := fmt.Sprintf("%s/challenges/%d/entries", contestPath(contest), challenge)
	_, header, err := c.send(ctx, http.MethodPost, path, http.Header{"Content-Type": {"application/json"}, "Idempotency-Key": {key}}, body)
	return header.Get("Location"), err
}

// Entry returns the entry at a location.
func (c Client) Entry(ctx context.Context, location string) (Entry, error) {
	return call[Entry](ctx, c, http.MethodGet, location, nil, nil)
}

// How long Submit keeps trying to send a program, and then waits for its score.
const (
	longestSend = 15 * time.Second
	longestWait = 5 * time.Minute
)

// Submit enters a program, and waits until it is scored or refused. It outlasts a restart of the server.
func (c Client) Submit(ctx context.Context, contest string, challenge int, s Submission) (Entry, error) {
	const again = "It is safe to send it again: the same program never uses a second entry."
	key := rand.Text()
	location, err := retry(ctx, longestSend, func() (string, error) { return c.Send(ctx, contest, challenge, key, s) })
	if IsRefusal(err) {
		return Entry{}, err
	}
	if err != nil {
		return Entry{}, fmt.Errorf("%w\nThe program may not have arrived. %s", err, again)
	}
	entry, err := retry(ctx, longestWait, func() (Entry, error) {
		entry, err := c.Entry(ctx, location)
		if err == nil && entry.Status == Pending {
			err = errors.New("the server is still scoring it")
		}
		return entry, err
	})
	if err != nil {
		return entry, fmt.Errorf("the program is entered, but its score has not come: %w\nGET %s has it once it is scored.", err, c.Server+location)
	}
	return entry, nil
}

// retry repeats a call until it succeeds, is refused or has taken too long.
func retry[T any](ctx context.Context, longest time.Duration, try func() (T, error)) (T, error) {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = 100*time.Millisecond, 2*time.Second
	return backoff.Retry(ctx, func() (T, error) {
		result, err := try()
		if IsRefusal(err) {
			err = backoff.Permanent(err)
		}
		return result, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(longest))
}

// Apply applies a course file.
func (c Client) Apply(ctx context.Context, file []byte) (Applied, error) {
	return call[Applied](ctx, c, http.MethodPut, Root+"/course", http.Header{"Content-Type": {"application/yaml"}}, file)
}

// Export returns an export's file. The challenge is 0 unless id is a contest's, and the format may be empty.
func (c Client) Export(ctx context.Context, id string, challenge int, format string) ([]byte, error) {
	query := url.Values{}
	if challenge != 0 {
		query.Set("challenge", fmt.Sprint(challenge))
	}
	if format != "" {
		query.Set("format", format)
	}
	data, _, err := c.send(ctx, http.MethodGet, Root+"/exports/"+url.PathEscape(id)+"?"+query.Encode(), nil, nil)
	return data, err
}
