package lti

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// AuthURL returns where to send a browser that has come to the tool's login with those parameters.
func (t *Tool) AuthURL(p Platform, login url.Values, state, nonce string) (string, error) {
	u, err := url.Parse(p.AuthURL)
	if err != nil {
		return "", err
	}
	query := u.Query()
	for name, value := range map[string]string{
		"scope": "openid", "response_type": "id_token", "response_mode": "form_post", "prompt": "none",
		"client_id": p.ClientID, "redirect_uri": t.URL + LaunchPath, "state": state, "nonce": nonce,
		"login_hint": login.Get("login_hint"), "lti_message_hint": login.Get("lti_message_hint"),
	} {
		if value != "" {
			query.Set(name, value)
		}
	}
	u.RawQuery = query.Encode()
	return u.String(), nil
}

// A Launch is what an LMS has signed.
type Launch struct {
	Nonce      string
	Expires    time.Time
	Deployment string
	Person     Person
	Locale     string
	// Origins are those of the LMS's own pages, as far as the launch shows them.
	Origins []string

	Context      string // the id of the LMS's course
	ContextTitle string
	Custom       map[string]string
	Services     Endpoints
	Column       string // the link's own grade column, if it has just one

	// DeepLink is set if the LMS asks the teacher to choose something.
	DeepLink *DeepLink
}

// Endpoints are a course's services. An LMS may offer none.
type Endpoints struct {
	Columns string  `json:"columns,omitempty"`
	Roster  string  `json:"roster,omitempty"`
	Scopes  []Scope `json:"scopes,omitempty"` // for grades
}

// A DeepLink is a request to choose what a link in the LMS leads to.
type DeepLink struct {
	ReturnURL string `json:"deep_link_return_url"`
	Multiple  any    `json:"accept_multiple"` // a boolean or, from some LMSs, its name
	Data      string `json:"data,omitempty"`
}

// AcceptsMany reports whether the answer may have several items.
func (d DeepLink) AcceptsMany() bool { return fmt.Sprint(d.Multiple) == "true" }

type launchClaims struct {
	jwt.Claims
	Party      string `json:"azp"`
	Nonce      string `json:"nonce"`
	Name       string `json:"name"`
	GivenName  string `json:"given_name"`
	FamilyName string `json:"family_name"`
	Email      string `json:"email"`
	Locale     string `json:"locale"`

	Version    string         `json:"https://purl.imsglobal.org/spec/lti/claim/version"`
	Type       string         `json:"https://purl.imsglobal.org/spec/lti/claim/message_type"`
	Deployment string         `json:"https://purl.imsglobal.org/spec/lti/claim/deployment_id"`
	Roles      *Roles         `json:"https://purl.imsglobal.org/spec/lti/claim/roles"`
	Custom     map[string]any `json:"https://purl.imsglobal.org/spec/lti/claim/custom"`
	Link       struct {
		ID string `json:"id"`
	} `json:"https://purl.imsglobal.org/spec/lti/claim/resource_link"`
	Context struct {
		ID    string `json:"id"`
		Title string `json:"title"`
	} `json:"https://purl.imsglobal.org/spec/lti/claim/context"`
	Presentation struct {
		Locale    string `json:"locale"`
		ReturnURL string `json:"return_url"`
	} `json:"https://purl.imsglobal.org/spec/lti/claim/launch_presentation"`
	School struct {
		Person string `json:"person_sourcedid"`
	} `json:"https://purl.imsglobal.org/spec/lti/claim/lis"`
	Grades struct {
		Scopes  []Scope `json:"scope"`
		Columns string  `json:"lineitems"`
		Column  string  `json:"lineitem"`
	} `json:"https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"`
	Roster struct {
		URL string `json:"context_memberships_url"`
	} `json:"https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"`
	DeepLink *DeepLink `json:"https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"`
}

// skew is how far an LMS's clock may be from the tool's.
const skew = time.Minute

// Verify checks a launch's token, but for its nonce and its deployment. Its error is a refusal that names the cause.
func (t *Tool) Verify(ctx context.Context, p Platform, idToken string) (Launch, error) {
	_, err := jose.ParseSignedCompact(idToken, []jose.SignatureAlgorithm{jose.RS256})
	if _, wrong := errors.AsType[*jose.ErrUnexpectedSignatureAlgorithm](err); wrong {
		return Launch{}, refusal.Forbidden("The launch is signed with the wrong algorithm. LTI needs RS256.")
	}
	if err != nil {
		return Launch{}, refusal.Invalid("The launch has no token that can be read.")
	}
	payload, err := t.keysOf(p).VerifySignature(ctx, idToken)
	if err != nil {
		return Launch{}, refusal.Forbidden("The launch's signature does not match any key that could be fetched from the LMS.")
	}
	return readLaunch(p, payload, t.now())
}

func readLaunch(p Platform, payload []byte, now time.Time) (Launch, error) {
	var c launchClaims
	if err := json.Unmarshal(payload, &c); err != nil {
		return Launch{}, refusal.Invalid("The launch's claims cannot be read.")
	}
	deep := c.Type == "LtiDeepLinkingRequest" && c.DeepLink != nil && Origin(c.DeepLink.ReturnURL) != ""
	switch err := c.ValidateWithLeeway(jwt.Expected{Issuer: p.Issuer, AnyAudience: jwt.Audience{p.ClientID}, Time: now}, skew); {
	case errors.Is(err, jwt.ErrInvalidIssuer):
		return Launch{}, refusal.Forbidden("The launch's issuer is not the one that was registered.")
	case errors.Is(err, jwt.ErrInvalidAudience), c.Party != "" && c.Party != p.ClientID:
		return Launch{}, refusal.Forbidden("The launch's audience is another tool, or another registration of this one.")
	case errors.Is(err, jwt.ErrExpired), c.Expiry == nil:
		return Launch{}, refusal.Forbidden("The launch has expired.")
	case err != nil:
		return Launch{}, refusal.Forbidden("The launch is dated in the future. The LMS's clock or this server's is wrong.")
	case c.Version != "1.3.0", c.Roles == nil, c.Nonce == "", !deep && (c.Type != "LtiResourceLinkRequest" || c.Link.ID == ""):
		return Launch{}, refusal.Invalid("The launch is no LTI 1.3 resource link or deep link, or lacks a claim that one needs.")
	case c.Subject == "":
		return Launch{}, refusal.Invalid("The launch is anonymous. Sign in to the LMS, or have its administrator let it say who launches.")
	case c.Context.ID == "":
		return Launch{}, refusal.Invalid("The launch comes from no course. Open Agon from inside one.")
	}
	l := Launch{
		Nonce: c.Nonce, Expires: c.Expiry.Time().Add(skew), Deployment: c.Deployment, Locale: cmp.Or(c.Presentation.Locale, c.Locale),
		Person:  Person{c.Subject, fullName(c.Name, c.GivenName, c.FamilyName), c.Email, substituted(c.School.Person), c.Roles.InCourse()},
		Context: c.Context.ID, ContextTitle: c.Context.Title, Custom: map[string]string{},
		Services: Endpoints{c.Grades.Columns, c.Roster.URL, c.Grades.Scopes}, Column: c.Grades.Column,
	}
	for name, value := range c.Custom {
		l.Custom[name] = substituted(fmt.Sprint(value))
	}
	addresses := []string{p.Issuer, p.AuthURL, c.Presentation.ReturnURL, c.Grades.Columns, c.Roster.URL}
	if deep {
		l.DeepLink = c.DeepLink
		addresses = append(addresses, c.DeepLink.ReturnURL)
	}
	for _, address := range addresses {
		if origin := Origin(address); origin != "" && !slices.Contains(l.Origins, origin) {
			l.Origins = append(l.Origins, origin)
		}
	}
	return l, nil
}

func fullName(name, given, family string) string {
	return cmp.Or(name, strings.TrimSpace(given+" "+family))
}

// substituted drops a variable such as $Person.sourcedId, which an LMS that has no value for it sends as it is.
func substituted(value string) string {
	if strings.HasPrefix(value, "$") {
		return ""
	}
	return value
}

// plainOrigin matches an origin that is safe in a header.
var plainOrigin = regexp.MustCompile(`^(https?://[A-Za-z0-9.-]+(?::\d+)?)(?:[/?#]|$)`)

// Origin returns the origin of an http or https address, or "" if it is none.
func Origin(address string) string {
	if match := plainOrigin.FindStringSubmatch(address); match != nil {
		return match[1]
	}
	return ""
}

// An Item is something that a teacher has chosen to link to.
type Item struct {
	Title  string
	Custom map[string]string // comes back in each launch of the link, also in a copy of the course
	Column Column
}

// DeepLinkResponse returns the token that the browser is to post, as the field JWT, to the request's ReturnURL. With no items it cancels.
func (t *Tool) DeepLinkResponse(p Platform, keys Keys, deployment string, request DeepLink, items []Item) (string, error) {
	content := []map[string]any{}
	for _, item := range items {
		content = append(content, map[string]any{
			"type": "ltiResourceLink", "title": item.Title, "url": t.URL + LaunchPath, "custom": item.Custom, "lineItem": item.Column,
		})
	}
	claims := map[string]any{
		"nonce":                             rand.Text(),
		spec + "lti/claim/deployment_id":    deployment,
		spec + "lti/claim/version":          "1.3.0",
		spec + "lti/claim/message_type":     "LtiDeepLinkingResponse",
		spec + "lti-dl/claim/content_items": content,
	}
	if request.Data != "" {
		claims[spec+"lti-dl/claim/data"] = request.Data
	}
	return keys.sign(t.now(), jwt.Claims{Issuer: p.ClientID, Audience: jwt.Audience{p.Issuer}}, claims)
}
