package lti

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// A Registered tool is what dynamic registration yields.
type Registered struct {
	Platform
	Deployment string // if the LMS gave one
	Product    string // such as "canvas"
}

// Register registers the tool with the LMS whose configuration is at an address.
func (t *Tool) Register(ctx context.Context, configURL, token string) (Registered, error) {
	var config struct {
		Issuer        string `json:"issuer"`
		AuthURL       string `json:"authorization_endpoint"`
		TokenURL      string `json:"token_endpoint"`
		KeysURL       string `json:"jwks_uri"`
		RegisterURL   string `json:"registration_endpoint"`
		TokenAudience string `json:"authorization_server"`
		Platform      struct {
			Product string `json:"product_family_code"`
		} `json:"https://purl.imsglobal.org/spec/lti-platform-configuration"`
	}
	if _, err := t.do(ctx, request{method: http.MethodGet, url: configURL, bearer: token}, &config); err != nil {
		return Registered{}, err
	}
	if !issues(config.Issuer, configURL) {
		return Registered{}, fmt.Errorf("the configuration names the issuer %.100q, but is not on that site", config.Issuer)
	}
	body, err := json.Marshal(t.description())
	if err != nil {
		return Registered{}, err
	}
	var answer struct {
		ClientID any `json:"client_id"` // Canvas has sent a number
		Tool     struct {
			Deployment string `json:"deployment_id"`
		} `json:"https://purl.imsglobal.org/spec/lti-tool-configuration"`
	}
	var raw json.RawMessage
	if _, err := t.do(ctx, request{method: http.MethodPost, url: config.RegisterURL, bearer: token, media: "application/json", body: body}, &raw); err != nil {
		return Registered{}, err
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if err := decoder.Decode(&answer); err != nil || answer.ClientID == nil {
		return Registered{}, errors.New("the LMS gave no client id")
	}
	p := Platform{config.Issuer, fmt.Sprint(answer.ClientID), config.AuthURL, config.TokenURL, config.KeysURL, config.TokenAudience}
	return Registered{p, answer.Tool.Deployment, config.Platform.Product}, nil
}

// issues reports whether a configuration's address belongs to its issuer. All of
// Canvas's and Blackboard's schools share one issuer each, whatever their own address.
func issues(issuer, configURL string) bool {
	shared := []string{"https://canvas.instructure.com", "https://canvas.beta.instructure.com", "https://canvas.test.instructure.com", "https://blackboard.com"}
	return Origin(issuer) != "" && (Origin(issuer) == Origin(configURL) || slices.Contains(shared, issuer))
}

func (t *Tool) description() map[string]any {
	_, domain, _ := strings.Cut(Origin(t.URL), "://")
	return map[string]any{
		"application_type": "web", "client_name": "Agon",
		"response_types": []string{"id_token"}, "grant_types": []string{"implicit", "client_credentials"},
		"token_endpoint_auth_method": "private_key_jwt",
		"initiate_login_uri":         t.URL + LoginPath, "redirect_uris": []string{t.URL + LaunchPath}, "jwks_uri": t.URL + KeysPath,
		"scope": string(ScopeColumns + " " + ScopeScores + " " + ScopeResults + " " + ScopeRoster),
		spec + "lti-tool-configuration": map[string]any{
			"domain": domain, "target_link_uri": t.URL + LaunchPath, "description": "Dialogue assignments and programming contests",
			"claims": []string{"iss", "sub", "name", "given_name", "family_name", "email"},
			"https://canvas.instructure.com/lti/privacy_level": "public",
			"messages": []map[string]any{
				{"type": "LtiResourceLinkRequest", "label": "Agon", "target_link_uri": t.URL + LaunchPath, "placements": []string{"course_navigation"}},
				{"type": "LtiDeepLinkingRequest", "label": "Agon", "target_link_uri": t.URL + LaunchPath, "placements": []string{"ContentArea", "assignment_selection", "link_selection"}},
			},
		},
	}
}
