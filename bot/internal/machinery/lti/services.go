package lti

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4/jwt"
)

// Services calls one LMS's services for rosters and grades.
type Services struct {
	tool     *Tool
	platform Platform
	keys     Keys
}

// Services returns the client for an LMS.
func (t *Tool) Services(p Platform, keys Keys) Services { return Services{t, p, keys} }

type tokenKey struct {
	platform Platform
	scope    Scope
}

type token struct {
	text    string
	expires time.Time
}

func (s Services) token(ctx context.Context, scope Scope, renew bool) (string, error) {
	t, key := s.tool, tokenKey{s.platform, scope}
	t.mu.Lock()
	cached := t.tokens[key]
	t.mu.Unlock()
	if !renew && t.now().Before(cached.expires) {
		return cached.text, nil
	}
	audience := jwt.Audience{cmp.Or(s.platform.TokenAudience, s.platform.TokenURL)}
	assertion, err := s.keys.sign(t.now(), jwt.Claims{Issuer: s.platform.ClientID, Subject: s.platform.ClientID, Audience: audience}, nil)
	if err != nil {
		return "", err
	}
	form := url.Values{
		"grant_type": {"client_credentials"}, "scope": {string(scope)},
		"client_assertion_type": {"urn:ietf:params:oauth:client-assertion-type:jwt-bearer"}, "client_assertion": {assertion},
	}
	var answer struct {
		Token   string      `json:"access_token"`
		Seconds json.Number `json:"expires_in"`
	}
	r := request{method: http.MethodPost, url: s.platform.TokenURL, media: "application/x-www-form-urlencoded", body: []byte(form.Encode())}
	if _, err := t.do(ctx, r, &answer); err != nil {
		return "", &TokenError{err}
	}
	seconds, _ := answer.Seconds.Int64()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.tokens[key] = token{answer.Token, t.now().Add(time.Duration(cmp.Or(seconds, 600))*time.Second - skew)}
	return answer.Token, nil
}

// A TokenError says that the LMS gave no access token. It is about no one request.
type TokenError struct{ cause error }

func (e *TokenError) Error() string { return "no access token: " + e.cause.Error() }

// call makes a request with a token, and once more with a new one if that is refused.
func (s Services) call(ctx context.Context, scope Scope, r request, result any) (next string, err error) {
	for _, renew := range []bool{false, true} {
		if r.bearer, err = s.token(ctx, scope, renew); err != nil {
			return "", err
		}
		next, err = s.tool.do(ctx, r, result)
		if refused, ok := errors.AsType[*Error](err); !ok || refused.Status != http.StatusUnauthorized {
			break
		}
	}
	return next, err
}

// mostPages bounds a list whose pages never end.
const mostPages = 500

// pages hands over each page of a list. It fails unless it has read them all.
func pages[P any](ctx context.Context, s Services, scope Scope, address, media string, take func(P)) (err error) {
	for n := 0; address != ""; n++ {
		if n == mostPages {
			return fmt.Errorf("the list has more than %d pages", mostPages)
		}
		var page P
		if address, err = s.call(ctx, scope, request{method: http.MethodGet, url: address, accept: media}, &page); err != nil {
			return err
		}
		take(page)
	}
	return nil
}

// extend adds to an address's path and to its query, which Moodle uses too.
func extend(address, path string, query url.Values) string {
	base, old, _ := strings.Cut(address, "?")
	return strings.TrimSuffix(strings.TrimSuffix(base, "/")+path+"?"+strings.Trim(old+"&"+query.Encode(), "&"), "?")
}

// Roster returns the active people of a course.
func (s Services) Roster(ctx context.Context, address string) (people []Person, err error) {
	type page struct {
		Members []struct {
			ID         string `json:"user_id"`
			Status     string `json:"status"`
			Roles      Roles  `json:"roles"`
			Name       string `json:"name"`
			GivenName  string `json:"given_name"`
			FamilyName string `json:"family_name"`
			Email      string `json:"email"`
			StudentID  string `json:"lis_person_sourcedid"`
		} `json:"members"`
	}
	err = pages(ctx, s, ScopeRoster, address, "application/vnd.ims.lti-nrps.v2.membershipcontainer+json", func(p page) {
		for _, m := range p.Members {
			if m.ID != "" && cmp.Or(m.Status, "Active") == "Active" {
				people = append(people, Person{m.ID, fullName(m.Name, m.GivenName, m.FamilyName), m.Email, m.StudentID, m.Roles.InCourse()})
			}
		}
	})
	return people, err
}

// A Column is a column of an LMS's gradebook, which the protocol calls a line item.
type Column struct {
	URL      string  `json:"id,omitempty"`
	Label    string  `json:"label"`
	OutOf    float64 `json:"scoreMaximum"`
	Resource string  `json:"resourceId"` // the tool's own name for it
}

const columnMedia = "application/vnd.ims.lis.v2.lineitem"

// EnsureColumn returns the address of a course's column for a resource, and makes one if there is none.
func (s Services) EnsureColumn(ctx context.Context, columnsURL string, want Column) (address string, err error) {
	search := extend(columnsURL, "", url.Values{"resource_id": {want.Resource}})
	err = pages(ctx, s, ScopeColumns, search, columnMedia+"container+json", func(found []Column) {
		for _, c := range found {
			if c.Resource == want.Resource {
				address = cmp.Or(address, c.URL)
			}
		}
	})
	if err != nil || address != "" {
		return address, err
	}
	body, _ := json.Marshal(want) // it is plain data
	_, err = s.call(ctx, ScopeColumns, request{method: http.MethodPost, url: columnsURL, accept: columnMedia + "+json", media: columnMedia + "+json", body: body}, &want)
	if err == nil && want.URL == "" {
		err = errors.New("the LMS gave the new column no address")
	}
	return want.URL, err
}

// Result returns a person's mark in a column, out of 100, or nil if they have none.
func (s Services) Result(ctx context.Context, columnURL, user string) (mark *float64, err error) {
	type result struct {
		User  string   `json:"userId"`
		Score *float64 `json:"resultScore"`
		OutOf float64  `json:"resultMaximum"`
	}
	address := extend(columnURL, "/results", url.Values{"user_id": {user}})
	err = pages(ctx, s, ScopeResults, address, "application/vnd.ims.lis.v2.resultcontainer+json", func(page []result) {
		for _, r := range page {
			if r.User == user && r.Score != nil {
				mark = new(100 * *r.Score / cmp.Or(r.OutOf, 1))
			}
		}
	})
	return mark, err
}

// A Score is a mark for an LMS.
type Score struct {
	User    string
	Percent *float64 // nil clears the mark
	Comment string
	// At must be at least a second after that of the person's last score, since Moodle compares whole seconds.
	At time.Time
	// Overwrite asks Canvas to replace a mark that a teacher gave there.
	Overwrite bool
}

// Send puts a score in a column.
func (s Services) Send(ctx context.Context, columnURL string, score Score) error {
	fields := map[string]any{
		"userId": score.User, "timestamp": score.At.UTC().Format("2006-01-02T15:04:05.000Z07:00"),
		"activityProgress": "Completed", "gradingProgress": "FullyGraded",
		"https://canvas.instructure.com/lti/submission": map[string]bool{"new_submission": false, "prioritize_non_tool_grade": !score.Overwrite},
	}
	if score.Percent != nil {
		fields["scoreGiven"], fields["scoreMaximum"] = *score.Percent, 100
	} else {
		fields["gradingProgress"] = "NotReady"
	}
	if score.Comment != "" {
		fields["comment"] = score.Comment
	}
	body, _ := json.Marshal(fields) // it is plain data
	r := request{method: http.MethodPost, url: extend(columnURL, "/scores", nil), media: "application/vnd.ims.lis.v1.score+json", body: body}
	_, err := s.call(ctx, ScopeScores, r, nil)
	return err
}
