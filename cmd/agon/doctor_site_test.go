package main

import (
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
)

func TestDoctorChecksTheSitesAddress(t *testing.T) {
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().String()
	free.Close()
	for site, want := range map[string]string{
		"http://" + address: "answers; an LMS would need https",
		other.URL:           "404 Not Found, but not as Agon does",
		"agon.example.edu":  "its settings cannot be used",
	} {
		doctor := doctorCmd{dataFlag: dataFlag{Data: filepath.Join(t.TempDir(), "agon.db")}, siteFlags: siteFlags{Web: address, URL: site}}
		found := doctor.checkStoreAndSite(t.Context())
		if len(found) != 2 || !strings.Contains(found[1].Detail, want) || (found[1].Fix == "") != (site == "http://"+address) {
			t.Errorf("for %s it finds %+v", site, found)
		}
	}
}

func TestDoctorRefusesTheSettingsThatServeDoes(t *testing.T) {
	for setting, flags := range map[string]siteFlags{
		"AGON_WEB":             {Web: "8080"},
		"AGON_TRUSTED_PROXIES": {Web: "127.0.0.1:0", TrustedProxies: "caddy"},
	} {
		doctor := doctorCmd{siteFlags: flags}
		if found := doctor.checkSite(t.Context()); len(found) != 1 || !strings.Contains(found[0].Fix, setting) {
			t.Errorf("for a wrong %s it finds %+v", setting, found)
		}
	}
}
