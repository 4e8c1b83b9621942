package fakelms

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

// Issuer returns the LMS's issuer.
func (l *LMS) Issuer() string {
	return cmp.Or(map[Vendor]string{Canvas: "https://canvas.instructure.com", Blackboard: "https://blackboard.com"}[l.Vendor], l.URL)
}

// AuthURL returns the address of the LMS's authorization, which has a query of its own.
func (l *LMS) AuthURL() string { return l.URL + "/auth?site=1" }

// TokenAudience returns the audience of the assertions that the LMS takes.
func (l *LMS) TokenAudience() string {
	if l.Vendor == Brightspace {
		return "https://api.brightspace.com/auth/token"
	}
	return l.URL + "/token"
}

// Invite adds to a tool's address for dynamic registration what the LMS adds when an administrator gives it.
func (l *LMS) Invite(address string) string {
	separator := "?"
	if strings.Contains(address, "?") {
		separator = "&"
	}
	return address + separator + url.Values{"openid_configuration": {l.URL + "/openid-configuration"}, "registration_token": {RegistrationToken}}.Encode()
}

func hasRegistrationToken(r *http.Request) bool {
	return r.Header.Get("Authorization") == "Bearer "+RegistrationToken
}

func (l *LMS) configuration(r *http.Request) (any, error) {
	if l.Vendor == Canvas && !hasRegistrationToken(r) {
		return nil, violation("the configuration needs the registration token")
	}
	config := map[string]any{
		"issuer": l.Issuer(), "authorization_endpoint": l.AuthURL(), "token_endpoint": l.URL + "/token",
		"jwks_uri": l.URL + "/jwks", "registration_endpoint": l.URL + "/register",
		spec + "lti-platform-configuration": map[string]any{"product_family_code": l.Vendor},
	}
	if l.Vendor == Brightspace {
		config["authorization_server"] = l.TokenAudience()
	}
	return config, nil
}

func (l *LMS) register(r *http.Request) (any, error) {
	var asked struct {
		Tool
		Type      string   `json:"application_type"`
		Name      string   `json:"client_name"`
		Responses []string `json:"response_types"`
		Grants    []string `json:"grant_types"`
		Method    string   `json:"token_endpoint_auth_method"`
		LTI       struct {
			Domain string   `json:"domain"`
			Target string   `json:"target_link_uri"`
			Claims []string `json:"claims"`
		} `json:"https://purl.imsglobal.org/spec/lti-tool-configuration"`
	}
	err := json.NewDecoder(r.Body).Decode(&asked)
	switch {
	case !hasRegistrationToken(r):
		return nil, refusal{http.StatusUnauthorized, "The registration token is wrong."}
	case err != nil, r.Header.Get("Content-Type") != "application/json":
		return nil, violation("the registration is no JSON: %v", err)
	case asked.Type != "web", asked.Name == "", asked.Method != "private_key_jwt", !slices.Contains(asked.Responses, "id_token"),
		!slices.Contains(asked.Grants, "implicit"), !slices.Contains(asked.Grants, "client_credentials"),
		asked.LoginURL == "", asked.KeysURL == "", len(asked.Redirects) == 0, !strings.Contains(asked.LTI.Target, "://"+asked.LTI.Domain):
		return nil, violation("the registration lacks something: %+v", asked)
	}
	l.tool = asked.Tool
	answer := map[string]any{"client_id": ClientID, "scope": asked.Scope}
	if l.Vendor == Canvas {
		answer["client_id"] = json.Number(ClientID)
	} else {
		answer[spec+"lti-tool-configuration"] = map[string]any{"deployment_id": Deployment}
	}
	return answer, nil
}

func (l *LMS) keys(*http.Request) (any, error) {
	key := l.key.Public()
	if l.Vendor != Brightspace {
		key.Algorithm = string(jose.RS256)
	}
	return jose.JSONWebKeySet{Keys: []jose.JSONWebKey{key}}, nil
}

// verify reads a token that the tool has signed, with the key that it publishes.
func (l *LMS) verify(signed, audience string, more any) (claims jwt.Claims, err error) {
	token, err := jwt.ParseSigned(signed, []jose.SignatureAlgorithm{jose.RS256})
	if err != nil {
		return claims, violation("the tool's token cannot be read: %v", err)
	}
	resp, err := http.Get(l.tool.KeysURL)
	if err != nil {
		return claims, refusal{http.StatusBadGateway, "The tool's keys cannot be fetched."}
	}
	defer resp.Body.Close()
	var set jose.JSONWebKeySet
	if err := json.NewDecoder(resp.Body).Decode(&set); err != nil {
		return claims, refusal{http.StatusBadGateway, "The tool's keys cannot be read."}
	}
	keys := set.Key(token.Headers[0].KeyID)
	if len(keys) != 1 || !keys[0].IsPublic() || keys[0].Algorithm == "" || keys[0].Use != "sig" {
		return claims, violation("the tool publishes no proper key %q", token.Headers[0].KeyID)
	}
	err = token.Claims(keys[0], &claims, more)
	if err == nil {
		err = claims.Validate(jwt.Expected{Issuer: ClientID, AnyAudience: jwt.Audience{audience}, Time: l.now()})
	}
	if err != nil || claims.Expiry == nil || claims.IssuedAt == nil {
		return claims, violation("the tool's token is wrong: %v", err)
	}
	return claims, nil
}

func (l *LMS) token(r *http.Request) (any, error) {
	if r.PostFormValue("grant_type") != "client_credentials" || r.PostFormValue("client_assertion_type") != "urn:ietf:params:oauth:client-assertion-type:jwt-bearer" {
		return nil, violation("the grant is wrong: %v", r.PostForm)
	}
	claims, err := l.verify(r.PostFormValue("client_assertion"), l.TokenAudience(), new(struct{}))
	if err != nil {
		return nil, err
	}
	if claims.Subject != ClientID || claims.ID == "" || l.seen[claims.ID] {
		return nil, violation("the assertion has the wrong subject, or an id that was used")
	}
	l.seen[claims.ID] = true
	scopes := slices.DeleteFunc(strings.Fields(r.PostFormValue("scope")), func(scope string) bool { return !l.grants(scope) })
	if len(scopes) == 0 {
		return nil, refusal{http.StatusBadRequest, "invalid_scope"}
	}
	token := rand.Text()
	l.tokens[token] = strings.Join(scopes, " ")
	return map[string]any{"access_token": token, "token_type": "Bearer", "expires_in": 3600, "scope": l.tokens[token]}, nil
}

func (l *LMS) grants(scope string) bool { return slices.Contains(strings.Fields(l.tool.Scope), scope) }
