package bolt

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/agon-chat/agon/store/internal/kv"
)

// Create makes a store at path, in place of any file there that is not in use.
// The file appears only once fill has succeeded and it is all on the disk.
func Create(path string, fill func(kv.Backend) error) error {
	return replace(path, func(draft string) error {
		b, err := openWritable(draft)
		if err != nil {
			return err
		}
		return errors.Join(fill(b), b.Close())
	})
}

// CopyLive copies a file that another process has open, as Create would.
//
// A commit writes only to pages that the header does not lead to, and changes
// the header last. So a copy is whole if the header was the same before and
// after it.
func CopyLive(ctx context.Context, from, to string) error {
	return replace(to, func(draft string) error {
		for range 20 {
			unchanged, err := copyIfUnchanged(from, draft)
			if err = errors.Join(err, ctx.Err()); err != nil {
				return explain(err)
			}
			if unchanged {
				b, err := OpenReadOnly(draft)
				if err != nil {
					return err
				}
				return b.Close()
			}
		}
		return errors.New(from + ": the server is writing too often for a copy; try again when it is quieter, or set AGON_BACKUP_DIR")
	})
}

func copyIfUnchanged(from, to string) (unchanged bool, err error) {
	source, err := os.Open(from)
	if err != nil {
		return false, err
	}
	defer source.Close()
	draft, err := os.Create(to)
	if err != nil {
		return false, err
	}
	defer draft.Close()
	before, err := header(source)
	if err != nil {
		return false, err
	}
	if _, err := io.Copy(draft, source); err != nil {
		return false, err
	}
	after, err := header(source)
	if err != nil || !bytes.Equal(before, after) {
		return false, err
	}
	return true, draft.Sync()
}

// header returns enough of the file to include its header: two pages of the largest size.
func header(f *os.File) ([]byte, error) { return io.ReadAll(io.NewSectionReader(f, 0, 2*65536)) }

func replace(path string, write func(draft string) error) error {
	if err := CheckFolder(path); err != nil {
		return err
	}
	if inUse(path) {
		return guard(path, func() error { return ErrLocked })
	}
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".part-*")
	if err != nil {
		return explain(err)
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(draft.Close(), write(draft.Name())); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync() // some systems cannot sync a folder
		folder.Close()
	}
	return nil
}

func inUse(path string) bool {
	if IsNew(path) {
		return false
	}
	db, err := bbolt.Open(path, 0, &bbolt.Options{Timeout: lockWait, ReadOnly: true})
	if err == nil {
		db.Close()
	}
	return errors.Is(err, bolterrors.ErrTimeout)
}
