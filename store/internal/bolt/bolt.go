// Package bolt keeps the store in one bbolt file.
package bolt

import (
	"context"
	"fmt"
	"time"

	"go.etcd.io/bbolt"

	"github.com/agon-chat/agon/store/internal/kv"
)

var bucket = []byte("agon")

type file struct {
	path string
	db   *bbolt.DB
}

// Open opens the file at path, and creates it if there is none.
func Open(path string) (kv.Backend, error) {
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{Timeout: time.Second})
	if err != nil {
		return nil, err
	}
	return &file{path, db}, db.Update(func(t *bbolt.Tx) error { _, err := t.CreateBucketIfNotExists(bucket); return err })
}

func (f *file) Read(context.Context) (kv.Reader, error)  { return f.begin(false) }
func (f *file) Write(context.Context) (kv.Writer, error) { return f.begin(true) }
func (f *file) Close() error                             { return f.db.Close() }

func (f *file) begin(write bool) (kv.Writer, error) {
	t, err := f.db.Begin(write)
	if err != nil {
		return nil, err
	}
	return &tx{f.path, t.Bucket(bucket)}, nil
}

func guard(path string, fn func() error) error {
	if err := fn(); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
