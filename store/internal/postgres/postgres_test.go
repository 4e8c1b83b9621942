package postgres

import (
	"bytes"
	"errors"
	"io"
	"net"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/agon-chat/agon/internal/base/pgtest"
	"github.com/agon-chat/agon/store/internal/kv"
)

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type replica struct {
	kv.Backend
	t       *testing.T
	changed chan struct{}
}

func start(t *testing.T, url string, silence time.Duration) replica {
	t.Helper()
	changed := make(chan struct{}, 100)
	b, err := open(t.Context(), url, func() { changed <- struct{}{} }, silence)
	ok(t, err)
	t.Cleanup(func() { b.Close() })
	return replica{b, t, changed}
}

func pair(value string) []kv.Pair { return []kv.Pair{{Key: "k", Value: []byte(value)}} }

func (r replica) set(value string) error {
	w, err := r.Write(r.t.Context())
	if err != nil {
		return err
	}
	defer w.End()
	return w.Commit(pair(value))
}

// sees checks what a reader and the writer, with its cache, each find.
func (r replica) sees(want string) {
	r.t.Helper()
	reader, err := r.Read(r.t.Context())
	ok(r.t, err)
	defer reader.End()
	writer, err := r.Write(r.t.Context())
	ok(r.t, err)
	defer writer.End()
	for _, tx := range []kv.Reader{reader, writer} {
		if got, err := tx.Get("k"); string(got) != want || err != nil {
			r.t.Fatalf("got %q, %v, want %q", got, err, want)
		}
	}
}

func TestADatabaseThatPublishesAllItsTables(t *testing.T) {
	for _, before := range []string{"SELECT 1", schema} { // new, and as the first release left it
		url := pgtest.URL(t)
		pgtest.Exec(t, url, before)
		pgtest.Exec(t, url, "CREATE PUBLICATION everything FOR ALL TABLES")
		r := start(t, url, silence)
		ok(t, r.set("a"))
		r.sees("a")
	}
}

func TestAUserWithNoRightsOnTheSchemaIsToldWhatToGrant(t *testing.T) {
	for _, revoked := range []string{"CREATE", "ALL"} {
		admin := pgtest.URL(t)
		u, err := url.Parse(admin)
		ok(t, err)
		user := u.Path[1:]
		pgtest.Exec(t, admin, "CREATE USER "+user+" PASSWORD 'pw'; REVOKE "+revoked+" ON SCHEMA public FROM PUBLIC")
		t.Cleanup(func() { pgtest.Exec(t, admin, "DROP OWNED BY "+user+"; DROP USER "+user) })
		u.User = url.UserPassword(user, "pw")

		if _, err := Open(t.Context(), u.String(), func() {}); err == nil || !strings.Contains(err.Error(), "GRANT USAGE, CREATE ON SCHEMA public") {
			t.Errorf("without %s: %v", revoked, err)
		}
		pgtest.Exec(t, admin, "GRANT USAGE, CREATE ON SCHEMA public TO "+user)
		ok(t, start(t, u.String(), silence).set("a"))
	}
}

func TestReplicasHearOfEachOthersWrites(t *testing.T) {
	url := pgtest.URL(t)
	a, b := start(t, url, silence), start(t, url, silence)
	for _, value := range []string{"1", "2"} {
		ok(t, a.set(value))
		<-b.changed
		b.sees(value)
	}
}

func TestAnOldSnapshotNeitherReadsNorFillsTheCache(t *testing.T) {
	url := pgtest.URL(t)
	a, b := start(t, url, silence), start(t, url, silence)
	for _, writer := range []replica{a, b} {
		ok(t, a.set("old"))
		snapshot, err := a.Read(t.Context())
		ok(t, err)
		ok(t, writer.set("new"))
		a.sees("new")
		got, err := snapshot.Get("k")
		snapshot.End()
		if string(got) != "old" || err != nil {
			t.Errorf("the snapshot has %q, %v", got, err)
		}
		a.sees("new")
	}
}

func TestAFrozenWriterLosesTheLockAndItsCommit(t *testing.T) {
	url := pgtest.URL(t)
	frozen, other := start(t, url, 300*time.Millisecond), start(t, url, silence)
	w, err := frozen.Write(t.Context())
	ok(t, err)
	ok(t, other.set("other"))
	if w.Commit(pair("frozen")) == nil {
		t.Error("a commit without the lock succeeded")
	}
	w.End()
	frozen.sees("other")
}

func TestAHolderThatTheServerDoesNotTimeOutIsEvicted(t *testing.T) {
	url := pgtest.URL(t)
	r := start(t, url, 300*time.Millisecond)
	holder, err := pgx.Connect(t.Context(), url)
	ok(t, err)
	defer holder.Close(t.Context())
	_, err = holder.Exec(t.Context(), "BEGIN; SELECT pg_advisory_xact_lock("+lockID+")")
	ok(t, err)
	ok(t, r.set("free"))
}

// network stands between a replica and the server.
type network struct {
	url         string
	down        atomic.Bool
	loseCommits atomic.Bool // drop the server's answer to a commit, though the commit is made
}

func newNetwork(t *testing.T, server string) *network {
	u, err := url.Parse(server)
	ok(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	ok(t, err)
	t.Cleanup(func() { listener.Close() })
	host := u.Host
	u.Host, u.RawQuery = listener.Addr().String(), "sslmode=disable"
	n := &network{url: u.String()}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go n.carry(client, host)
		}
	}()
	return n
}

func (n *network) carry(client net.Conn, host string) {
	defer client.Close()
	server, err := net.Dial("tcp", host)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(server, client)
		server.Close()
	}()
	for buffer := make([]byte, 1<<16); ; {
		size, err := server.Read(buffer)
		if err != nil || n.down.Load() || n.loseCommits.Load() && bytes.Contains(buffer[:size], []byte("COMMIT\x00")) {
			return
		}
		_, _ = client.Write(buffer[:size])
	}
}

func TestLosingTheDatabaseForAWhile(t *testing.T) {
	url := pgtest.URL(t)
	n := newNetwork(t, url)
	r := start(t, n.url, silence)
	ok(t, r.set("before"))
	r.sees("before")

	n.down.Store(true)
	pgtest.Exec(t, url, "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'agon'")
	if err := r.set("during"); err == nil || errors.Is(err, kv.ErrUncertain) {
		t.Fatalf("got %v, want a plain refusal", err)
	}
	n.down.Store(false)
	r.sees("before")

	<-r.changed // on listening again
	ok(t, start(t, url, silence).set("after"))
	<-r.changed
	r.sees("after")
}

func TestALostAnswerToACommitIsUncertain(t *testing.T) {
	n := newNetwork(t, pgtest.URL(t))
	r := start(t, n.url, silence)
	ok(t, r.set("old"))
	n.loseCommits.Store(true)
	if err := r.set("new"); !errors.Is(err, kv.ErrUncertain) {
		t.Fatalf("got %v, want ErrUncertain", err)
	}
	r.sees("new")
}

func TestErrorsNameTheDatabaseButNoPassword(t *testing.T) {
	u, err := url.Parse(pgtest.URL(t))
	ok(t, err)
	_, err = OpenReadOnly(t.Context(), "postgresql://nobody:hun@ter2@"+u.Host+u.Path)
	if err == nil || !strings.Contains(err.Error(), u.Path) || strings.Contains(err.Error(), "ter2") {
		t.Fatalf("got %v", err)
	}
}
