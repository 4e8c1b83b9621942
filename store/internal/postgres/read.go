package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/agon-chat/agon/store/internal/kv"
)

type reader struct {
	db       *database
	ctx      context.Context
	conn     *pgxpool.Conn
	revision string // the revision of the data that this reader sees
}

func (d *database) Read(ctx context.Context) (kv.Reader, error) {
	return d.begin(ctx, d.readers, func(ctx context.Context, conn *pgxpool.Conn) (string, error) {
		return revisionAfter(ctx, conn, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
	})
}

// revisionAfter runs statements and reads the revision, in one round trip.
func revisionAfter(ctx context.Context, conn *pgxpool.Conn, statements ...string) (revision string, err error) {
	var b pgx.Batch
	for _, sql := range statements {
		b.Queue(sql)
	}
	b.Queue("SELECT revision FROM agon_revision").QueryRow(func(row pgx.Row) error { return row.Scan(&revision) })
	err = conn.SendBatch(ctx, &b).Close()
	return revision, err
}

// begin calls start on a pooled connection, and once more on a new connection if the first was lost.
func (d *database) begin(ctx context.Context, pool *pgxpool.Pool, start func(context.Context, *pgxpool.Conn) (revision string, err error)) (*reader, error) {
	limited, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	for retried := false; ; retried = true {
		conn, err := pool.Acquire(limited)
		if err != nil {
			return nil, d.explain(err)
		}
		revision, err := start(limited, conn)
		if err == nil {
			return &reader{d, ctx, conn, revision}, nil
		}
		lost := conn.Conn().IsClosed()
		conn.Release()
		if !lost || retried || ctx.Err() != nil {
			return nil, d.explain(err)
		}
		pool.Reset() // the pool's other connections are probably lost too
	}
}

func (r *reader) End() {
	// The pool discards a connection that is still in a transaction.
	defer r.conn.Release()
	if r.conn.Conn().PgConn().TxStatus() != 'I' {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.ctx), connectTimeout)
		defer cancel()
		_, _ = r.conn.Exec(ctx, "ROLLBACK")
	}
}

func (r *reader) Get(key string) ([]byte, error) {
	value, known := r.db.cache.get(r.revision, key)
	if known {
		return value, nil
	}
	ctx, cancel := context.WithTimeout(r.ctx, queryTimeout)
	defer cancel()
	err := r.conn.QueryRow(ctx, "SELECT value FROM agon_records WHERE key = $1", []byte(key)).Scan(&value)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return nil, r.db.explain(err)
	}
	r.db.cache.learn(r.revision, kv.Pair{Key: key, Value: value})
	return value, nil
}

const inRange = " FROM agon_records WHERE key >= $1 AND key < $2 "

func (r *reader) Scan(q kv.Query) ([]kv.Pair, error) {
	ctx, cancel := context.WithTimeout(r.ctx, queryTimeout)
	defer cancel()
	order, onward := "ORDER BY key", "key < $2 AND key >="
	if q.Reverse {
		order, onward = "ORDER BY key DESC", "key >= $1 AND key <="
	}
	sql := "SELECT key, value" + inRange + order + " LIMIT $3"
	args := []any{[]byte(q.From), []byte(q.To), q.Limit}
	if q.Offset > 0 {
		// Skipping in a subquery reads the index alone.
		first := " (SELECT key" + inRange + order + " OFFSET $4 LIMIT 1) "
		sql = "SELECT key, value FROM agon_records WHERE " + onward + first + order + " LIMIT $3"
		args = append(args, q.Offset)
	}
	rows, _ := r.conn.Query(ctx, sql, args...) // rows reports the error too
	pairs, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (kv.Pair, error) {
		var key, value []byte
		err := row.Scan(&key, &value)
		return kv.Pair{Key: string(key), Value: value}, err
	})
	return pairs, r.db.explain(err)
}

func (r *reader) Count(keys kv.Range) (n int, err error) {
	ctx, cancel := context.WithTimeout(r.ctx, queryTimeout)
	defer cancel()
	err = r.conn.QueryRow(ctx, "SELECT count(*)"+inRange, []byte(keys.From), []byte(keys.To)).Scan(&n)
	return n, r.db.explain(err)
}
