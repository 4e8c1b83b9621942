package crash

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/agon-chat/agon/adapters/internal/e2e/rig"
	"github.com/agon-chat/agon/internal/app/apiv1"
)

// serveSite starts a process that serves the site too. A class that starts afterwards has students who use it.
func (s *school) serveSite() *rig.Process {
	s.t.Helper()
	p := s.serve(rig.WithSite)
	s.frontsMu.Lock()
	defer s.frontsMu.Unlock()
	s.fronts = append(s.fronts, p)
	return p
}

// siteURL returns the address of each live process in turn, as a load balancer would, or "" if there is none.
func (s *school) siteURL() string {
	s.frontsMu.Lock()
	defer s.frontsMu.Unlock()
	for range s.fronts {
		s.fronts = append(s.fronts[1:], s.fronts[0])
		if address := s.fronts[0].SiteURL(); address != "" {
			return address
		}
	}
	return ""
}

// errWrong marks an answer that no fault excuses.
var errWrong = errors.New("a wrong answer")

// insist repeats a request until it works, or until the server answers that it never will.
func (c *class) insist(ctx context.Context, s *student, request func(server string) error) error {
	defer c.step(s)
	for err := errors.New("no process serves the site"); ; {
		if server := c.siteURL(); server != "" {
			err = request(server)
		}
		if err == nil {
			return nil
		}
		if ctx.Err() != nil || errors.Is(err, errWrong) || apiv1.IsRefusal(err) {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		time.Sleep(120 * time.Millisecond) // which keeps within the limits on requests
	}
}

// keys is how many programs a caller enters.
const keys = 2

// call enters programs by the API. It sends each until it is acknowledged, and then once more.
func (c *class) call(ctx context.Context, s *student) error {
	for n := range keys {
		if err := c.insist(ctx, s, func(server string) error { return s.send(ctx, server, n) }); err != nil {
			return err
		}
		if err := c.insist(ctx, s, func(server string) error { return s.send(ctx, server, n) }); err != nil {
			return err
		}
	}
	return nil
}

// send sends program n with its own idempotency key, which must always get the same location.
func (s *student) send(ctx context.Context, server string, n int) error {
	client := apiv1.Client{Server: server, Token: s.token}
	location, err := client.Send(ctx, rig.Contest, rig.ChallengeNumber, fmt.Sprint("key-", n), apiv1.Submission{Program: rig.Program(n)})
	switch {
	case err != nil:
		return err
	case n == len(s.locations):
		s.locations = append(s.locations, location)
	case location != s.locations[n]:
		return fmt.Errorf("%w: one key got %s and %s", errWrong, s.locations[n], location)
	}
	return nil
}

// auditCalls checks that each of a caller's keys was scored, and has cost one entry even when it is sent yet again.
// An entry that was made twice would have a reason, which says that the program had been entered before.
func (c *class) auditCalls(ctx context.Context, s *student) {
	c.t.Helper()
	for n, location := range s.locations {
		c.report(c.insist(ctx, s, func(server string) error {
			client := apiv1.Client{Server: server, Token: s.token}
			if _, err := client.Entry(ctx, location); err != nil { // sending first would hide a loss
				return err
			}
			if err := s.send(ctx, server, n); err != nil {
				return err
			}
			entry, err := client.Entry(ctx, location)
			switch {
			case err != nil:
				return err
			case entry.Status == apiv1.Pending:
				return errors.New("an entry is still pending")
			case entry.Status != apiv1.Scored || entry.Reason != "" || *entry.EntriesLeft != rig.Quota-keys:
				return fmt.Errorf("%w: %+v, with %d entries left", errWrong, entry, *entry.EntriesLeft)
			}
			return nil
		}))
	}
}

var (
	coursePath = regexp.MustCompile(`^/courses/\d+`)
	turnForm   = regexp.MustCompile(`action="([^"]+/turn\?session=\d+)"[^>]*>\s*<input type="hidden" name="once" value="([^"]+)"`)
)

// browse signs in with a link, and has the dialogue on the site. Like an impatient person, it sends each turn's form twice.
func (c *class) browse(ctx context.Context, s *student, link string) error {
	jar, _ := cookiejar.New(nil) // it never fails
	s.browser = &http.Client{Jar: jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	landing, err := c.visit(ctx, s, link, url.Values{}, "")
	if landing.status == http.StatusGone { // a kill lost the answer to the link's one use
		s.acknowledged = false
		return nil
	}
	if err != nil {
		return err
	}
	path := coursePath.FindString(landing.location) + "/dialogues/" + rig.Assignment
	if _, err := c.visit(ctx, s, path+"/start", url.Values{}, ""); err != nil {
		return err
	}
	heard := rig.Opening
	for turn := 1; turn <= turns; turn++ {
		shown, err := c.visit(ctx, s, path, nil, heard)
		if err != nil {
			return err
		}
		form := turnForm.FindStringSubmatch(shown.body)
		if form == nil {
			return fmt.Errorf("%s has no form for turn %d:\n%s", s.name, turn, shown.body)
		}
		text := fmt.Sprintf("Thought %d of %s: on balance, %s.", turn, s.name, words)
		s.said = append(s.said, text)
		for range 2 {
			if _, err := c.visit(ctx, s, form[1], url.Values{"once": {form[2]}, "text": {text}}, ""); err != nil {
				return err
			}
		}
		heard = rig.Reply(turn)
	}
	_, err = c.visit(ctx, s, path+"/report", nil, rig.Graded)
	return err
}

type page struct {
	status         int
	location, body string
}

// visit posts a form or, with none, gets a page, until the answer has that text.
func (c *class) visit(ctx context.Context, s *student, path string, form url.Values, text string) (p page, err error) {
	method := http.MethodPost
	if form == nil {
		method = http.MethodGet
	}
	err = c.insist(ctx, s, func(server string) error {
		request, err := http.NewRequestWithContext(ctx, method, server+path, strings.NewReader(form.Encode()))
		if err != nil {
			return err
		}
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		response, err := s.browser.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		p = page{response.StatusCode, response.Header.Get("Location"), string(body)}
		switch {
		case err != nil:
			return err
		case p.status >= http.StatusInternalServerError, !strings.Contains(p.body, text):
			return fmt.Errorf("%s has the status %d, and not %q", path, p.status, text)
		case p.status >= http.StatusBadRequest:
			return fmt.Errorf("%w: %s has the status %d:\n%s", errWrong, path, p.status, p.body)
		}
		return nil
	})
	return p, err
}
