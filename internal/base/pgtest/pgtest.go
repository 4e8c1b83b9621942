// Package pgtest gives each test a PostgreSQL database of its own.
package pgtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// URL returns the address of a new, empty database, which is dropped when the
// test ends. It skips the test unless AGON_TEST_POSTGRES holds the URL of a
// user who may create databases.
func URL(t testing.TB) string {
	t.Helper()
	admin := os.Getenv("AGON_TEST_POSTGRES")
	if admin == "" {
		t.Skip("no PostgreSQL to test on: export AGON_TEST_POSTGRES=$(.ci/postgres)")
	}
	u, err := url.Parse(admin)
	if err != nil {
		t.Fatal("AGON_TEST_POSTGRES is not a URL")
	}
	name := "agon_test_" + strings.ToLower(rand.Text())
	Exec(t, admin, "CREATE DATABASE "+name)
	t.Cleanup(func() { Exec(t, admin, "DROP DATABASE "+name+" WITH (FORCE)") })
	u.Path = "/" + name
	return u.String()
}

// Exec runs SQL in the database at address, on a connection of its own.
func Exec(t testing.TB, address, sql string) {
	t.Helper()
	ctx := context.Background() // t.Context has ended by the time that clean-up runs
	conn, err := pgx.Connect(ctx, address)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, sql); err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
}
