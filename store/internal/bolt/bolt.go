// Package bolt keeps the store in one bbolt file.
//
// bbolt trusts its file: it panics on a damaged page, faults on a missing one,
// and cannot notice a changed value. So each value carries a checksum, a file
// is checked whole before anything is written to it, and every access turns
// panics and faults into errors.
package bolt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/bits"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"go.etcd.io/bbolt"

	"github.com/agon-chat/agon/store/internal/kv"
)

var bucket = []byte("agon")

// lockWait is enough for a process that was just killed to let go of the file.
const lockWait = 500 * time.Millisecond

type file struct {
	path string
	db   *bbolt.DB
}

// Open opens the file at path for this process alone. A file that is missing
// or empty becomes a new store.
func Open(path string) (kv.Backend, error) {
	if err := CheckFolder(path); err != nil {
		return nil, err
	}
	if !IsNew(path) {
		checked, err := OpenReadOnly(path)
		if err != nil {
			return nil, err
		}
		if err := checked.Close(); err != nil {
			return nil, err
		}
		return openWritable(path)
	}
	f, err := openWritable(path)
	if errors.Is(err, errFull) {
		// Empty the file, or a partly written header would be reported as damage at the next start.
		_ = os.Truncate(path, 0)
	}
	return f, err
}

// IsNew reports whether path names no file, or an empty one.
func IsNew(path string) bool {
	info, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && info.Size() == 0
}

// CheckFolder reports a path at which no file can be made.
func CheckFolder(path string) error {
	folder := filepath.Dir(path)
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: the folder %s does not exist; create it, or choose another place", path, folder)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is a folder or a device; name a file, such as agon.db", path)
	}
	return nil
}

func openWritable(path string) (kv.Backend, error) {
	options := &bbolt.Options{Timeout: lockWait, FreelistType: bbolt.FreelistMapType}
	if bits.UintSize == 64 && runtime.GOOS != "windows" {
		// Growing the map makes a writer wait for every reader. Address space
		// is free, except on Windows, where the file would grow to match.
		options.InitialMmapSize = 1 << 30
	}
	f := &file{path: path}
	err := guard(path, func() (err error) {
		f.db, err = bbolt.Open(path, 0o600, options)
		if err != nil {
			return err
		}
		f.db.AllocSize = 256 << 10
		return f.makeBucket()
	})
	return f.orClose(err)
}

func (f *file) makeBucket() error {
	t, err := f.db.Begin(true)
	if err != nil {
		return err
	}
	defer t.Rollback() //nolint:errcheck // fails only after Commit
	if t.Bucket(bucket) != nil {
		return nil
	}
	// Someone else may have created the empty file with wider permissions.
	_ = os.Chmod(f.path, 0o600)
	if _, err := t.CreateBucket(bucket); err != nil {
		return err
	}
	return t.Commit()
}

// OpenReadOnly opens and checks a file that exists, and never changes it.
func OpenReadOnly(path string) (kv.Backend, error) {
	if err := CheckFolder(path); err != nil {
		return nil, err
	}
	if IsNew(path) {
		return nil, fmt.Errorf("%s: there is no such file, or it is empty", path)
	}
	f := &file{path: path}
	err := guard(path, func() (err error) {
		f.db, err = bbolt.Open(path, 0, &bbolt.Options{Timeout: lockWait, ReadOnly: true})
		if err != nil {
			return asHeaderError(err)
		}
		return f.db.View(check)
	})
	return f.orClose(err)
}

func (f *file) orClose(err error) (kv.Backend, error) {
	if err == nil {
		return f, nil
	}
	if f.db != nil {
		_ = f.db.Close()
	}
	return nil, err
}

func (f *file) Read(context.Context) (kv.Reader, error)  { return f.begin(false) }
func (f *file) Write(context.Context) (kv.Writer, error) { return f.begin(true) }
func (f *file) Close() error                             { return f.db.Close() }

func (f *file) begin(write bool) (kv.Writer, error) {
	t := &tx{path: f.path}
	err := guard(f.path, func() (err error) {
		// Check the size first: a fault while bbolt reads the header would leave its locks held for
		// ever.
		if info, err := os.Stat(f.path); err == nil && info.Size() < minHeader {
			return errCutShort
		}
		t.Tx, err = f.db.Begin(write)
		if err != nil {
			return err
		}
		t.records = t.Bucket(bucket)
		if t.records == nil {
			return errors.New("it holds no data")
		}
		return nil
	})
	if err != nil && t.Tx != nil {
		t.End()
	}
	return t, err
}
