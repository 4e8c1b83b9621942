package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot"
)

// siteFlags say whether and where the site is served.
type siteFlags struct {
	Web            string   `group:"Site" env:"AGON_WEB" placeholder:"HOST:PORT" help:"An address for the site, such as :8080. With it, no chat token is needed."`
	URL            string   `group:"Site" env:"AGON_URL" name:"url" placeholder:"URL" help:"The address that people use (default: http:// and AGON_WEB)."`
	TrustedProxies string   `group:"Site" env:"AGON_TRUSTED_PROXIES" placeholder:"IP,…" help:"The addresses or ranges of proxies whose X-Forwarded-For is believed."`
	LTIAllow       []string `group:"Site" env:"AGON_LTI_ALLOW" name:"lti-allow" placeholder:"HOST" help:"The hosts of LMSs that may be called though they are not public, or have no https."`
	AdminLink      bool     `group:"Site" help:"Print a link to the operator's account, even if one has been used."`
}

// configure checks the settings, and puts them in cfg.
func (f siteFlags) configure(cfg *bot.Config) (err error) {
	if f.Web == "" && f.AdminLink {
		return errors.New("--admin-link needs the site: set AGON_WEB to an address such as :8080")
	}
	if _, err := net.ResolveTCPAddr("tcp", f.Web); err != nil {
		return fmt.Errorf("AGON_WEB takes an address such as :8080: %w", err)
	}
	if cfg.URL, err = parseSiteURL(f.URL); err != nil {
		return err
	}
	cfg.LTIAllow = f.LTIAllow
	cfg.TrustedProxies, err = parseProxies(f.TrustedProxies)
	return err
}

// listen opens the site's address and puts its settings in cfg. It returns nil if the site is off.
func (f siteFlags) listen(cfg *bot.Config) (listener net.Listener, err error) {
	if err := f.configure(cfg); err != nil {
		return nil, err
	}
	if f.Web == "" { // with AGON_URL alone, this replica gives links to a site that others serve
		return nil, nil
	}
	if listener, err = net.Listen("tcp", f.Web); err != nil {
		return nil, fmt.Errorf("AGON_WEB takes a free address such as :8080: %w", err)
	}
	cfg.URL = cmp.Or(cfg.URL, defaultURL(f.Web, listener))
	return listener, nil
}

func defaultURL(address string, listener net.Listener) string {
	host, _, _ := net.SplitHostPort(address) // net.Listen has read it
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	return "http://" + net.JoinHostPort(host, port)
}

func parseSiteURL(typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	u, err := url.Parse(typed)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return "", fmt.Errorf("AGON_URL takes an address such as https://agon.example.edu, not %q", typed)
	}
	if u.User != nil || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "" {
		return "", errors.New("AGON_URL takes only a scheme and a host, such as https://agon.example.edu: the site cannot live under a path")
	}
	return u.Scheme + "://" + strings.ToLower(u.Host), nil
}

func parseProxies(typed string) (proxies []netip.Prefix, err error) {
	for word := range strings.FieldsFuncSeq(typed, func(r rune) bool { return r == ',' || r == ' ' }) {
		prefix, err := netip.ParsePrefix(word)
		if address, notAddress := netip.ParseAddr(word); notAddress == nil {
			prefix, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("AGON_TRUSTED_PROXIES takes addresses and ranges such as 127.0.0.1,10.0.0.0/8, not %q", word)
		}
		proxies = append(proxies, prefix)
	}
	return proxies, nil
}

// serveSite serves the site until stop is called, which lets the requests under way finish.
func serveSite(listener net.Listener, handler http.Handler, log *slog.Logger) (stop func()) {
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			log.Error("the site has stopped", "error", err)
		}
	}()
	return func() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		if server.Shutdown(ctx) != nil {
			server.Close()
		}
	}
}
