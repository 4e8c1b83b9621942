package fakelms

import (
	"cmp"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

// The links that every course has, beside those that deep linking has added.
const (
	Navigation = "(navigation)" // the tool's entry in the course's menu
	Choose     = "(choose)"     // a deep link
)

// StartURL returns the address at which a browser begins a person's launch of a link, given by its title.
func (l *LMS) StartURL(courseID, person, link string) string {
	return l.URL + "/start?" + url.Values{"course": {courseID}, "person": {person}, "link": {link}}.Encode()
}

// PageURL is like StartURL, but has the launch in a frame.
func (l *LMS) PageURL(courseID, person, link string) string {
	return strings.Replace(l.StartURL(courseID, person, link), "/start?", "/page?", 1)
}

func (l *LMS) page(r *http.Request) (any, error) {
	frame := `<!doctype html><title>LMS</title><iframe title="Tool" src="/start?%s" style="width:100%%;height:95vh"></iframe>`
	return template.HTML(fmt.Sprintf(frame, template.HTMLEscapeString(r.URL.RawQuery))), nil
}

var autoPost = template.Must(template.New("").Parse(`<!doctype html><title>LMS</title><form method="post" action="{{.Action}}">` +
	`{{range $name, $value := .Fields}}<input type="hidden" name="{{$name}}" value="{{$value}}">{{end}}</form><script>document.forms[0].submit()</script>`))

func post(action string, fields map[string]string) (any, error) {
	var b strings.Builder
	err := autoPost.Execute(&b, map[string]any{"Action": action, "Fields": fields})
	return template.HTML(b.String()), err
}

func (l *LMS) start(r *http.Request) (any, error) {
	fields := map[string]string{
		"iss": l.Issuer(), "login_hint": r.FormValue("person"), "lti_message_hint": r.URL.RawQuery,
		"target_link_uri": l.tool.Redirects[0], "lti_deployment_id": Deployment,
	}
	if l.Vendor != Blackboard {
		fields["client_id"] = ClientID
	}
	return post(l.tool.LoginURL, fields)
}

// A Token is a launch that is about to be signed.
type Token struct {
	Claims map[string]any
	Key    jose.SigningKey
	State  string
}

// ForeignKey is a key that the LMS does not publish, under the id of one that it does.
func ForeignKey() jose.SigningKey {
	return jose.SigningKey{Algorithm: jose.RS256, Key: jose.JSONWebKey{Key: rsaKeys()[1], KeyID: "first"}}
}

// Tamper changes the next launch.
func (l *LMS) Tamper(change func(*Token)) { l.change(func() { l.tamper = change }) }

func (l *LMS) authorize(r *http.Request) (any, error) {
	hint, _ := url.ParseQuery(r.FormValue("lti_message_hint"))
	for name, want := range map[string]string{
		"site": "1", "scope": "openid", "response_type": "id_token", "response_mode": "form_post", "prompt": "none",
		"client_id": ClientID, "login_hint": hint.Get("person"),
	} {
		if r.FormValue(name) != want || want == "" {
			return nil, violation("%s is %q, not %q", name, r.FormValue(name), want)
		}
	}
	if !slices.Contains(l.tool.Redirects, r.FormValue("redirect_uri")) || r.FormValue("state") == "" || r.FormValue("nonce") == "" {
		return nil, violation("the redirect is not registered, or the state or the nonce is missing")
	}
	token := Token{l.claims(hint, r.FormValue("nonce")), jose.SigningKey{Algorithm: jose.RS256, Key: l.key}, r.FormValue("state")}
	if l.tamper != nil {
		l.tamper(&token)
		l.tamper = nil
	}
	signer, err := jose.NewSigner(token.Key, new(jose.SignerOptions).WithType("JWT"))
	if err != nil {
		return nil, violation("%v", err)
	}
	signed, err := jwt.Signed(signer).Claims(token.Claims).Serialize()
	if err != nil {
		return nil, violation("%v", err)
	}
	return post(r.FormValue("redirect_uri"), map[string]string{"id_token": signed, "state": token.State})
}

func (l *LMS) claims(hint url.Values, nonce string) map[string]any {
	id, title := hint.Get("course"), hint.Get("link")
	c := l.course(id)
	m := Member{ID: hint.Get("person"), Roles: []string{}}
	if i := slices.IndexFunc(c.members, func(other Member) bool { return other.ID == m.ID }); i >= 0 {
		m = c.members[i]
	}
	grades := map[string]any{"scope": slices.DeleteFunc(strings.Fields(l.tool.Scope), func(s string) bool { return !strings.Contains(s, "lti-ags") }), "lineitems": l.service(id, "/lineitems")}
	claims := map[string]any{
		"iss": l.Issuer(), "aud": ClientID, "sub": m.ID, "nonce": nonce, "iat": l.now().Unix(), "exp": l.now().Add(5 * time.Minute).Unix(),
		"name": m.Name, "email": m.Email,
		spec + "lti/claim/version": "1.3.0", spec + "lti/claim/deployment_id": Deployment, spec + "lti/claim/roles": m.Roles,
		spec + "lti/claim/target_link_uri": l.tool.Redirects[0], spec + "lti/claim/context": map[string]any{"id": id, "title": "Course " + id},
		spec + "lti/claim/lis":                   map[string]any{"person_sourcedid": cmp.Or(m.StudentID, "$Person.sourcedId")},
		spec + "lti/claim/launch_presentation":   map[string]any{"locale": "en-GB", "return_url": l.URL + "/courses/" + id},
		spec + "lti-ags/claim/endpoint":          grades,
		spec + "lti-nrps/claim/namesroleservice": map[string]any{"context_memberships_url": l.service(id, "/members"), "service_versions": []string{"2.0"}},
	}
	if l.Vendor == Blackboard {
		claims["aud"], claims["azp"] = []string{ClientID}, ClientID
	}
	if title == Choose {
		settings := map[string]any{
			"deep_link_return_url": l.URL + "/courses/" + id + "/return", "accept_types": []string{"ltiResourceLink"},
			"accept_presentation_document_targets": []string{"iframe"}, "accept_multiple": l.Vendor != Canvas,
		}
		if data := l.deepLinkData(); data != "" {
			settings["data"] = data
		}
		claims[spec+"lti/claim/message_type"], claims[spec+"lti-dl/claim/deep_linking_settings"] = "LtiDeepLinkingRequest", settings
		return claims
	}
	claims[spec+"lti/claim/message_type"], claims[spec+"lti/claim/resource_link"] = "LtiResourceLinkRequest", map[string]any{"id": id + "/" + title}
	if i := slices.IndexFunc(c.links, func(link Link) bool { return link.Title == title }); i >= 0 {
		claims[spec+"lti/claim/custom"] = c.links[i].Custom
		if column := c.links[i].Column; column != nil {
			grades["lineitem"] = column.URL
		}
	}
	return claims
}

func (l *LMS) deepLinkData() string {
	if l.Vendor == Moodle {
		return ""
	}
	return `{"opaque": "a&b"}`
}

func (l *LMS) takeDeepLink(r *http.Request) (any, error) {
	var answer struct {
		Nonce      string `json:"nonce"`
		Deployment string `json:"https://purl.imsglobal.org/spec/lti/claim/deployment_id"`
		Version    string `json:"https://purl.imsglobal.org/spec/lti/claim/version"`
		Type       string `json:"https://purl.imsglobal.org/spec/lti/claim/message_type"`
		Data       string `json:"https://purl.imsglobal.org/spec/lti-dl/claim/data"`
		Items      []Link `json:"https://purl.imsglobal.org/spec/lti-dl/claim/content_items"`
	}
	if _, err := l.verify(r.PostFormValue("JWT"), l.Issuer(), &answer); err != nil {
		return nil, err
	}
	if answer.Nonce == "" || answer.Deployment != Deployment || answer.Version != "1.3.0" || answer.Type != "LtiDeepLinkingResponse" ||
		answer.Data != l.deepLinkData() || l.Vendor == Canvas && len(answer.Items) > 1 {
		return nil, violation("the deep link is wrong: %+v", answer)
	}
	for _, link := range answer.Items {
		if link.Type != "ltiResourceLink" || link.Column != nil && link.Column.OutOf <= 0 {
			return nil, violation("the item is wrong: %+v", link)
		}
		l.addLink(r.PathValue("course"), link)
	}
	return template.HTML("<!doctype html><title>LMS</title><p>The LMS has the links.</p>"), nil
}

func (l *LMS) addLink(courseID string, link Link) {
	if link.Column != nil {
		link.Column = l.addColumn(courseID, *link.Column)
	}
	l.course(courseID).links = append(l.course(courseID).links, link)
}
