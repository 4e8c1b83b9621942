package webtest

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A Client is a browser with no JavaScript. It keeps cookies and follows redirects.
type Client struct {
	HTTP *http.Client
	// Header is added to each request.
	Header http.Header

	site *Site
}

// Stranger returns a client that is not signed in.
func (s *Site) Stranger() *Client {
	jar, _ := cookiejar.New(nil) // it never fails
	return &Client{HTTP: &http.Client{Jar: jar, Transport: s.server.Client().Transport}, Header: http.Header{}, site: s}
}

// A Page is an answer. Its methods fail the test unless they hold, and return the page.
type Page struct {
	Status int
	Header http.Header
	Path   string // after any redirects
	Body   string

	t testing.TB
}

// Get fetches a path.
func (c *Client) Get(path string) Page {
	c.site.t.Helper()
	return c.Do(http.MethodGet, path, "", nil)
}

// Post sends a form of names and values. It lets the bot do all that is due before it follows a redirect.
func (c *Client) Post(path string, fields ...string) Page {
	c.site.t.Helper()
	form := url.Values{}
	for pair := range slices.Chunk(fields, 2) {
		form.Add(pair[0], pair[1])
	}
	return c.Do(http.MethodPost, path, "application/x-www-form-urlencoded", strings.NewReader(form.Encode()))
}

// Do sends any request.
func (c *Client) Do(method, path, contentType string, body io.Reader) Page {
	t := c.site.t
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, c.site.URL+path, body)
	if err != nil {
		t.Fatal(err)
	}
	request.Header = c.Header.Clone()
	request.Header.Set("Content-Type", contentType)
	client := *c.HTTP
	if client.CheckRedirect == nil {
		client.CheckRedirect = func(*http.Request, []*http.Request) error {
			_, err := c.site.Bot.Settle(t.Context())
			return err
		}
	}
	response, err := client.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	p := Page{Status: response.StatusCode, Header: response.Header, Path: response.Request.URL.RequestURI(), t: t}
	if response.Header.Get("Content-Type") == "text/event-stream" { // which has no end
		return p
	}
	data, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	p.Body = string(data)
	return p
}

var (
	inlineTag = regexp.MustCompile(`</?(strong|em|code|mark|time)\b[^>]*>`)
	anyTag    = regexp.MustCompile(`<[^>]*>`)
)

// Text returns the page's words, without tags.
func (p Page) Text() string {
	text := anyTag.ReplaceAllString(inlineTag.ReplaceAllString(p.Body, ""), " ")
	return strings.Join(strings.Fields(html.UnescapeString(text)), " ")
}

// Is checks the status.
func (p Page) Is(status int) Page {
	p.t.Helper()
	if p.Status != status {
		p.t.Fatalf("%s has the status %d, not %d:\n%s", p.Path, p.Status, status, p.Text())
	}
	return p
}

// Says checks that the page's words include each text.
func (p Page) Says(texts ...string) Page {
	p.t.Helper()
	for _, text := range texts {
		if !strings.Contains(p.Text(), text) {
			p.t.Fatalf("%s does not say %q:\n%s", p.Path, text, p.Text())
		}
	}
	return p
}

// Lacks checks that no text is anywhere in the page, even in its markup.
func (p Page) Lacks(texts ...string) Page {
	p.t.Helper()
	for _, text := range texts {
		if strings.Contains(p.Body, text) || strings.Contains(p.Text(), text) {
			p.t.Fatalf("%s has %q:\n%s", p.Path, text, p.Text())
		}
	}
	return p
}

// Refuses checks that the page has a message with that text at a field.
func (p Page) Refuses(field, text string) Page {
	p.t.Helper()
	if message := p.Find(`(?s)id="problem-` + field + `".*?<span>(.*?)</span>`); !strings.Contains(message, text) {
		p.t.Fatalf("%s says %q at the field %s, and not %q", p.Path, message, field, text)
	}
	return p
}

// Find returns the first group of a pattern in the page's markup.
func (p Page) Find(pattern string) string {
	p.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(p.Body)
	if match == nil {
		p.t.Fatalf("%s has nothing like %s:\n%s", p.Path, pattern, p.Text())
		return ""
	}
	return html.UnescapeString(match[1])
}
