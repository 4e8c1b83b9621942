package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/agon-chat/agon/store/internal/kv"
)

// PostgreSQL's error codes.
const (
	lockTimedOut = "55P03"
	idleTimedOut = "25P03"
)

// changesPerStatement keeps a large commit's statements short.
const changesPerStatement = 2000

// A writer is a write transaction. It caches scans and counts, which cannot change while it holds the
// lock.
type writer struct {
	*reader
	scans  map[kv.Query][]kv.Pair
	counts map[kv.Range]int
}

func (d *database) Write(ctx context.Context) (kv.Writer, error) {
	r, err := d.begin(ctx, d.writer, d.lock)
	return &writer{r, map[kv.Query][]kv.Pair{}, map[kv.Range]int{}}, err
}

// evict ends the session of a lock holder that froze halfway through a message. The server's own
// time-out ends only sessions that are idle between statements.
const evict = `
	SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
	WHERE locktype = 'advisory' AND granted AND classid = 0 AND objid = ` + lockID + `
	AND datname = current_database() AND wait_event_type = 'Client' AND state_change < now() - $1::interval`

func (d *database) lock(ctx context.Context, conn *pgxpool.Conn) (string, error) {
	for {
		revision, err := revisionAfter(ctx, conn, "BEGIN ISOLATION LEVEL READ COMMITTED", "SELECT pg_advisory_xact_lock("+lockID+")")
		if err == nil {
			d.cache.keepIfAt(revision)
		}
		if refusal, ok := errors.AsType[*pgconn.PgError](err); !ok || refusal.Code != lockTimedOut {
			return revision, err
		}
		if _, err := conn.Exec(ctx, "ROLLBACK"); err != nil {
			return "", err
		}
		_, _ = conn.Exec(ctx, evict, d.silence) // fails for another user's session, which must be waited for
	}
}

func (w *writer) Scan(q kv.Query) ([]kv.Pair, error) { return remember(w.scans, q, w.reader.Scan) }
func (w *writer) Count(r kv.Range) (int, error)      { return remember(w.counts, r, w.reader.Count) }

func remember[Q comparable, A any](answers map[Q]A, question Q, ask func(Q) (A, error)) (A, error) {
	if answer, ok := answers[question]; ok {
		return answer, nil
	}
	answer, err := ask(question)
	if err == nil {
		answers[question] = answer
	}
	return answer, err
}

func (w *writer) Commit(changes []kv.Pair) error {
	// A copy of a whole store needs longer: allow a millisecond a change.
	ctx, cancel := context.WithTimeout(w.ctx, queryTimeout+time.Duration(len(changes))*time.Millisecond)
	defer cancel()
	var b pgx.Batch
	for chunk := range slices.Chunk(changes, changesPerStatement) {
		queueChanges(&b, chunk)
	}
	revision := rand.Text()
	b.Queue("UPDATE agon_revision SET revision = $1 RETURNING pg_notify('"+channel+"', $2)", revision, w.db.id)
	b.Queue("COMMIT")
	if err := w.conn.SendBatch(ctx, &b).Close(); err != nil {
		if !certainlyFailed(err) {
			err = fmt.Errorf("%w: %w", kv.ErrUncertain, err)
		}
		return w.db.explain(err)
	}
	w.db.cache.advance(revision, changes)
	w.db.wrote(len(changes))
	return nil
}

func queueChanges(b *pgx.Batch, changes []kv.Pair) {
	var deleted, keys, values [][]byte
	for _, c := range changes {
		if c.Value == nil {
			deleted = append(deleted, []byte(c.Key))
		} else {
			keys, values = append(keys, []byte(c.Key)), append(values, c.Value)
		}
	}
	if deleted != nil {
		b.Queue("DELETE FROM agon_records WHERE key = ANY($1)", deleted)
	}
	if keys != nil {
		b.Queue(`INSERT INTO agon_records SELECT * FROM unnest($1::bytea[], $2::bytea[])
			ON CONFLICT (key) DO UPDATE SET value = excluded.value`, keys, values)
	}
}

// certainlyFailed reports whether the server refused a commit. Any other
// error, even a shutdown, may have come after the commit was made.
func certainlyFailed(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (refusal.SeverityUnlocalized == "ERROR" || refusal.Code == idleTimedOut)
}
