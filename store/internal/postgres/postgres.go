// Package postgres keeps the store in one table of a PostgreSQL database, which
// any number of processes may share.
//
// Readers use REPEATABLE READ. A writer holds an advisory lock for the length
// of its transaction, sends its changes with the COMMIT in one round trip, and
// tells the other processes with NOTIFY.
package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/agon-chat/agon/store/internal/kv"
)

const (
	// lockID is "agon" in ASCII.
	lockID = "1634168686"
	// silence is how long an idle writer may keep the lock.
	silence = 8 * time.Second
	// A server that takes longer than these time-outs is treated as unreachable.
	connectTimeout = 5 * time.Second
	queryTimeout   = 20 * time.Second
)

const schema = `
	SELECT pg_advisory_xact_lock(` + lockID + `);
	CREATE TABLE IF NOT EXISTS agon_records (key bytea PRIMARY KEY, value bytea NOT NULL);
	CREATE TABLE IF NOT EXISTS agon_revision AS SELECT ''::text AS revision`

// A table with no key cannot be updated while a publication covers it, unless
// its whole row is its identity. Only the table's owner may set that.
const replicaIdentity = `DO $$ BEGIN
	IF (SELECT relreplident = 'd' AND pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = 'agon_revision'::regclass) THEN
		ALTER TABLE agon_revision REPLICA IDENTITY FULL;
	END IF;
END $$`

// settings makes every query a plain index scan of the primary key. Otherwise a plan made while the
// table was small would stay in use as it grows. Also, only a plain index scan marks dead entries for
// later scans to skip.
const settings = `
	SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off;
	SET max_parallel_workers_per_gather = 0; SET plan_cache_mode = force_generic_plan;
	SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3;
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';`

type database struct {
	name string // for messages
	id   string // tells this process's notifications from others'
	// The writer has a pool of one to itself, so readers cannot starve it,
	// and commits reach the cache in their order.
	readers, writer *pgxpool.Pool
	cache           cache
	silence         time.Duration
	unvacuumed      atomic.Int64
	vacuumDue       chan struct{}
	stop            context.CancelFunc
	background      sync.WaitGroup
}

// Open connects to the database at url and creates the tables if they are
// missing. It calls changed whenever another process may have written.
func Open(ctx context.Context, url string, changed func()) (kv.Backend, error) {
	return open(ctx, url, changed, silence)
}

func open(ctx context.Context, url string, changed func(), silence time.Duration) (kv.Backend, error) {
	d, err := connect(url, silence)
	if err != nil {
		return nil, err
	}
	exists, err := d.hasTables(ctx)
	if err == nil && !exists {
		_, err = d.writer.Exec(ctx, schema)
	}
	if err == nil {
		_, err = d.writer.Exec(ctx, replicaIdentity)
	}
	var listener *pgx.Conn
	if err == nil {
		listener, err = d.subscribe(ctx)
	}
	if err != nil {
		return nil, errors.Join(d.explain(err), d.Close())
	}
	ctx, d.stop = context.WithCancel(context.WithoutCancel(ctx))
	d.background.Go(func() { d.listen(ctx, listener, changed) })
	d.background.Go(func() { d.vacuum(ctx) })
	return d, nil
}

// OpenReadOnly connects to a database that has a store, and creates nothing.
func OpenReadOnly(ctx context.Context, url string) (kv.Backend, error) {
	d, err := connect(url, silence)
	if err != nil {
		return nil, err
	}
	exists, err := d.hasTables(ctx)
	if err == nil && !exists {
		err = errors.New("it holds no Agon data")
	}
	if err != nil {
		return nil, errors.Join(d.explain(err), d.Close())
	}
	return d, nil
}

// connect prepares the pools, which dial when they are first used.
func connect(url string, silence time.Duration) (*database, error) {
	config, err := parse(url)
	if err != nil {
		return nil, err
	}
	c := config.ConnConfig
	if c.ConnectTimeout == 0 {
		c.ConnectTimeout = connectTimeout
	}
	if c.RuntimeParams["application_name"] == "" {
		c.RuntimeParams["application_name"] = "agon"
	}
	d := &database{
		name:      fmt.Sprintf("PostgreSQL at %s:%d/%s", c.Host, c.Port, c.Database),
		id:        rand.Text(),
		silence:   silence,
		vacuumDue: make(chan struct{}, 1),
		stop:      func() {},
	}
	d.readers, err = newPool(config, max(config.MaxConns, 2), settings)
	if err != nil {
		return nil, err
	}
	limits := fmt.Sprintf("SET idle_in_transaction_session_timeout = %d; SET lock_timeout = %d",
		silence.Milliseconds(), (silence / 2).Milliseconds())
	d.writer, err = newPool(config, 1, settings+limits)
	if err != nil {
		d.readers.Close()
		return nil, err
	}
	return d, nil
}

func newPool(config *pgxpool.Config, size int32, setup string) (*pgxpool.Pool, error) {
	config = config.Copy()
	config.MinConns, config.MaxConns = 0, size
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		ctx, cancel := context.WithTimeout(ctx, connectTimeout)
		defer cancel()
		_, err := conn.Exec(ctx, setup)
		return err
	}
	return pgxpool.NewWithConfig(context.Background(), config)
}

func (d *database) hasTables(ctx context.Context) (exists bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	err = d.readers.QueryRow(ctx, "SELECT to_regclass('agon_revision') IS NOT NULL").Scan(&exists)
	return exists, err
}

func (d *database) Close() error {
	d.stop()
	d.background.Wait()
	d.writer.Close()
	d.readers.Close()
	return nil
}

func (d *database) explain(err error) error {
	if err == nil {
		return nil
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && advice[refusal.Code] != "" {
		return fmt.Errorf("%s: %w. %s", d.name, err, advice[refusal.Code])
	}
	return fmt.Errorf("%s: %w", d.name, err)
}

const grantRights = "Make Agon's user the owner of the database and of its agon_ tables, " +
	"or have the owner run GRANT USAGE, CREATE ON SCHEMA public TO that user"

// advice says how to mend what the server refuses, by SQLSTATE.
var advice = map[string]string{
	"42501": grantRights, // insufficient_privilege
	"3F000": grantRights, // invalid_schema_name: the user may use no schema
	"3D000": "Create the database first, with createdb",
	"25006": "The server is read-only: connect to the primary",
}
