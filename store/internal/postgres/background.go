package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	channel     = "agon"
	pingEvery   = 10 * time.Second
	redialEvery = 500 * time.Millisecond
	vacuumAfter = 10_000 // the number of changes between vacuums
)

func (d *database) subscribe(ctx context.Context) (*pgx.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	conn, err := pgx.ConnectConfig(ctx, d.readers.Config().ConnConfig)
	if err != nil {
		return nil, err
	}
	if _, err := conn.Exec(ctx, "LISTEN "+channel); err != nil {
		conn.Close(ctx)
		return nil, err
	}
	return conn, nil
}

// listen calls changed for other processes' commits, until ctx ends.
func (d *database) listen(ctx context.Context, conn *pgx.Conn, changed func()) {
	for conn != nil {
		for d.receive(ctx, conn, changed) {
		}
		conn.Close(ctx)
		conn = d.resubscribe(ctx)
		if conn != nil {
			changed() // notifications may have been missed while disconnected
		}
	}
}

// receive waits for a notification, and reports whether conn is still alive.
func (d *database) receive(ctx context.Context, conn *pgx.Conn, changed func()) bool {
	wait, cancel := context.WithTimeout(ctx, pingEvery)
	defer cancel()
	if note, err := conn.WaitForNotification(wait); err == nil {
		if note.Payload != d.id {
			changed()
		}
		return true
	}
	ping, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	return conn.Ping(ping) == nil
}

// resubscribe tries to subscribe until it succeeds. It returns nil only when ctx has ended.
func (d *database) resubscribe(ctx context.Context) *pgx.Conn {
	for {
		if conn, err := d.subscribe(ctx); err == nil {
			return conn
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(redialEvery):
		}
	}
}

func (d *database) wrote(changes int) {
	unvacuumed := d.unvacuumed.Add(int64(changes))
	if unvacuumed >= vacuumAfter {
		select {
		case d.vacuumDue <- struct{}{}:
		default:
		}
	}
}

// vacuum vacuums the tables after every vacuumAfter changes. Autovacuum waits for a fifth of a table
// to change; until then each scan of a queue would read its dead rows, and a count would visit every
// new row.
func (d *database) vacuum(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-d.vacuumDue:
		}
		if d.unvacuumed.Load() >= vacuumAfter {
			d.unvacuumed.Store(0)
			// A failure only slows queries until the next vacuum.
			_, _ = d.readers.Exec(ctx, "VACUUM (SKIP_LOCKED, TRUNCATE false) agon_records, agon_revision")
		}
	}
}
