package webtest

import (
	"html"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/agon-chat/agon/internal/base/fakelms"
)

// A School is a site beside a fake LMS, whose course "c" has the instructor "prof".
type School struct {
	*Site
	Title string // of the course in #general
	LMS   *fakelms.LMS
}

// Connect registers the LMS, ties its course to the one in #general, and adds a link to an activity.
func (s School) Connect(activity string) {
	s.t.Helper()
	address, code := s.Invitation()
	s.Register(address)
	s.Tie("c", code).Is(http.StatusOK).Says(s.Title)
	s.AddLink(activity)
}

// Invitation returns what `course lms` gives the teacher.
func (s School) Invitation() (address, code string) {
	heard := s.Teacher().Do("/challenge-admin course lms").Says("type the code")
	return regexp.MustCompile(`http\S+invitation=\w+`).FindString(heard.String()), heard.Code()
}

// Register has the LMS's administrator use an invitation.
func (s School) Register(address string) {
	admin, path := s.Stranger(), strings.TrimPrefix(s.LMS.Invite(address), s.URL)
	admin.Get(path).Says("A teacher of " + s.Title)
	admin.Post(path).Says("Agon is registered")
}

// Tie has the instructor launch from one of the LMS's courses, and type a code.
func (s School) Tie(lmsCourse, code string) Page {
	prof := s.Stranger()
	ticket := s.Follow(prof, s.LMS.StartURL(lmsCourse, "prof", fakelms.Navigation)).Says("Connect this course").Find(`name="ticket" value="(\w+)"`)
	return prof.Post("/lti/tie", "ticket", ticket, "code", code)
}

// AddLink has the instructor choose an activity by deep linking.
func (s School) AddLink(activity string) {
	prof, choices := s.Launch("prof", fakelms.Choose)
	answer := prof.Post("/lti/choose", "ticket", choices.Find(`name="ticket" value="(\w+)"`), "activity", activity)
	s.Read(prof.HTTP.PostForm(FormOf(answer.Body)))
}

// Launch opens a link of the course "c" in a new browser.
func (s School) Launch(person, link string) (*Client, Page) {
	s.t.Helper()
	c := s.Stranger()
	return c, s.Follow(c, s.LMS.StartURL("c", person, link))
}

// Follow goes through a whole launch, from its first address in the LMS.
func (s School) Follow(c *Client, start string) Page {
	s.t.Helper()
	return c.PostLaunch(s.Signed(c, start))
}

// Signed goes through a launch up to the form that the LMS has the browser post to the tool.
func (s School) Signed(c *Client, start string) url.Values {
	s.t.Helper()
	_, fields := FormOf(s.Read(c.HTTP.PostForm(FormOf(s.Read(c.HTTP.Get(start))))))
	return fields
}

// PostLaunch posts such a form, as from another site.
func (c *Client) PostLaunch(launch url.Values) Page {
	c.Header.Set("Sec-Fetch-Site", "cross-site")
	defer c.Header.Del("Sec-Fetch-Site")
	return c.Post("/lti/launch", "id_token", launch.Get("id_token"), "state", launch.Get("state"))
}

// Read returns the body of an answer, or fails the test if its status is not 200.
func (s School) Read(response *http.Response, err error) string {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		s.t.Fatalf("%s: %s %v\n%s", response.Request.URL, response.Status, err, body)
	}
	return string(body)
}

// FormOf returns the form of a page that has one.
func FormOf(body string) (action string, fields url.Values) {
	fields = url.Values{}
	for _, m := range regexp.MustCompile(`name="(\w+)" value="([^"]*)"`).FindAllStringSubmatch(body, -1) {
		fields.Set(m[1], html.UnescapeString(m[2]))
	}
	return html.UnescapeString(regexp.MustCompile(`action="([^"]*)"`).FindStringSubmatch(body)[1]), fields
}
