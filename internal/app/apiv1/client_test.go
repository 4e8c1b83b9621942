package apiv1

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAProxysAnswerIsExplained(t *testing.T) {
	for status, want := range map[int]string{
		http.StatusPermanentRedirect: "Check the address",
		http.StatusNotFound:          "Check the address",
		http.StatusBadGateway:        "may be down",
	} {
		proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }))
		_, err := Client{Server: proxy.URL}.Contests(t.Context())
		proxy.Close()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("after a %d the error is %v; want %q in it", status, err, want)
		}
	}
}
