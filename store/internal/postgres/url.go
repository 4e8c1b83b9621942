package postgres

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"
)

// IsURL reports whether location names a PostgreSQL database.
func IsURL(location string) bool {
	scheme, _, ok := strings.Cut(strings.ToLower(strings.TrimSpace(location)), "://")
	return ok && (scheme == "postgres" || scheme == "postgresql")
}

// parse reads a PostgreSQL URL. Its errors never quote the URL, which may hold a password.
func parse(location string) (*pgxpool.Config, error) {
	u, err := url.Parse(strings.TrimSpace(location))
	if err != nil || hasStrayPassword(u) {
		return nil, errors.New("the PostgreSQL URL cannot be read: write postgres://USER:PASSWORD@HOST:PORT/DATABASE, " +
			"with any / ? # % or space in the password as %2F %3F %23 %25 or %20")
	}
	config, err := pgxpool.ParseConfig(u.String())
	if err != nil {
		// pgx says: cannot parse `URL`: cause.
		text := err.Error()
		return nil, fmt.Errorf("the PostgreSQL URL cannot be used%s", text[strings.LastIndex(text, "`")+1:])
	}
	return config, nil
}

// hasStrayPassword reports whether an unescaped character ended the password
// early. The rest would pass for a database's name, which errors do quote.
func hasStrayPassword(u *url.URL) bool {
	for setting := range strings.SplitSeq(u.RawQuery, "&") {
		if name, _, _ := strings.Cut(setting, "="); strings.Contains(name, "@") {
			return true
		}
	}
	return strings.Contains(u.EscapedPath(), "@") || u.Fragment != ""
}
