package lti

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/base/fakelms"
)

func TestOnlyRolesInTheCourseCount(t *testing.T) {
	for want, lists := range map[Role][]Roles{
		Teacher:   {{fakelms.Instructor}, {"Instructor"}, {fakelms.Learner, vocab + "membership/Instructor#Lecturer"}},
		Assistant: {{fakelms.Instructor, fakelms.Assistant}, {vocab + "membership/Instructor#Grader"}},
		Student:   {{fakelms.Learner}, {fakelms.Lecturer, fakelms.Learner}, {vocab + "membership/Learner#Instructor"}, {"Learner", fakelms.Mentor}},
		Observer:  {nil, {fakelms.Mentor}, {fakelms.Lecturer}, {vocab + "system/person#Administrator"}, {"urn:example:Instructor"}},
	} {
		for _, roles := range lists {
			if got := roles.InCourse(); got != want {
				t.Errorf("%q is role %d, want %d", roles, got, want)
			}
		}
	}
}

func TestANewKeyIsPublishedBeforeItSigns(t *testing.T) {
	start := time.Date(2027, 1, 11, 9, 0, 0, 0, time.UTC)
	first, _ := NewKey(start)
	second, _ := NewKey(start.AddDate(0, 1, 0))
	keys := Keys{first, second}
	for after, want := range map[time.Duration]struct {
		signs     Key
		published int
	}{0: {first, 2}, Overlap: {second, 2}, 2 * Overlap: {second, 1}} {
		now := second.Made.Add(after)
		if set := keys.Public(now); keys.signing(now).JWK.KeyID != want.signs.JWK.KeyID || len(set.Keys) != want.published || !set.Keys[0].IsPublic() {
			t.Errorf("after %v, %s signs and %d are published", after, keys.signing(now).JWK.KeyID, len(set.Keys))
		}
	}
}

func TestOnlyPublicHTTPSAddressesAreFetched(t *testing.T) {
	var reached atomic.Int64
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reached.Add(1)
		http.Redirect(w, r, "/elsewhere", http.StatusFound)
	})
	plain, secure := httptest.NewServer(handler), httptest.NewTLSServer(handler)
	defer plain.Close()
	defer secure.Close()
	fetch := func(address string, allowed ...string) error {
		_, err := NewTool("https://agon.example.edu", allowed, time.Now).do(t.Context(), request{method: http.MethodGet, url: address + "?token=secret"}, nil)
		return err
	}
	for _, address := range []string{plain.URL, secure.URL, strings.Replace(secure.URL, "127.0.0.1", "localhost", 1)} {
		if err := fetch(address); !errors.Is(err, ErrNotPublic) || strings.Contains(err.Error(), "secret") || reached.Load() != 0 {
			t.Errorf("%s: %v", address, err)
		}
	}
	if answer, ok := errors.AsType[*Error](fetch(plain.URL, "127.0.0.1")); !ok || answer.Status != http.StatusFound || reached.Load() != 1 {
		t.Errorf("an allowed host gave %v, and was reached %d times", answer, reached.Load())
	}
}

func TestAnAddressKeepsItsQuery(t *testing.T) {
	for address, want := range map[string]string{
		"https://a.example/items/1":            "https://a.example/items/1/scores",
		"https://a.example/items/1/?type_id=3": "https://a.example/items/1/scores?type_id=3",
	} {
		if got := extend(address, "/scores", nil); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzReadLaunch(f *testing.F) {
	f.Add([]byte(`{"iss": "i", "aud": "c", "exp": 9999999999, "sub": "s", "nonce": "n", "` + spec + `lti/claim/version": "1.3.0", "` +
		spec + `lti/claim/roles": [], "` + spec + `lti/claim/message_type": "LtiResourceLinkRequest", "` + spec + `lti/claim/resource_link": {"id": "1"}, "` +
		spec + `lti/claim/context": {"id": "1"}, "` + spec + `lti/claim/launch_presentation": {"return_url": "https://a.example/x"}}`))
	f.Fuzz(func(t *testing.T, payload []byte) {
		l, err := readLaunch(Platform{Issuer: "i", ClientID: "c"}, payload, time.Unix(0, 0))
		if _, refused := refusal.As(err); err != nil && !refused {
			t.Errorf("the error is no refusal: %v", err)
		}
		if err == nil && (l.Person.ID == "" || l.Nonce == "" || strings.ContainsAny(strings.Join(l.Origins, ""), " ;*'\n")) {
			t.Errorf("took %+v", l)
		}
	})
}
