package bolt

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"runtime/debug"
	"strings"
	"syscall"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

var (
	// ErrLocked means that another process has the file open.
	ErrLocked = errors.New("the file is in use by another process; stop the other agon first, or use another file")
	// ErrUnreadable means that the file is damaged, or is not Agon's.
	ErrUnreadable = errors.New("it was left as it is; name another file, or bring back a backup with agon restore --force")

	errFull     = errors.New("the disk is full; make room and try again")
	errNotAgon  = fmt.Errorf("this is not an Agon data file, or its beginning is damaged: %w", ErrUnreadable)
	errCutShort = damaged("it has been cut short")
)

// minHeader is the smallest size of a bbolt header: two pages of 4 KiB.
const minHeader = 2 * 4096

func damaged(how any) error { return fmt.Errorf("the file is damaged (%v): %w", how, ErrUnreadable) }

// guard calls fn, and explains its error, panic or memory fault.
func guard(path string, fn func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			err = damaged("a page cannot be read")
		}
		if err != nil {
			err = fmt.Errorf("%s: %w", path, explain(err))
		}
	}()
	return fn()
}

func explain(err error) error {
	if errors.Is(err, bolterrors.ErrTimeout) {
		return ErrLocked
	}
	for _, full := range []error{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG} {
		// bbolt passes some of these on as text.
		if strings.Contains(err.Error(), full.Error()) {
			return fmt.Errorf("%w (%w)", errFull, err)
		}
	}
	return err
}

// asHeaderError blames the file for any failure to open it that is not the
// system's: bbolt has no one error for a header that it cannot accept.
func asHeaderError(err error) error {
	_, ofPath := errors.AsType[*fs.PathError](err)
	_, ofSystem := errors.AsType[syscall.Errno](err)
	if ofPath || ofSystem || errors.Is(err, bolterrors.ErrTimeout) {
		return err
	}
	return errNotAgon
}

// check reads every record, and verifies the file's size, the keys' order and the checksums.
func check(t *bbolt.Tx) error {
	size, err := readThrough(t.DB().Path())
	if err != nil {
		return err
	}
	if size < t.Size() {
		return errCutShort
	}
	records := t.Bucket(bucket)
	if records == nil {
		// A file with no buckets is a store whose creation was interrupted. Any other bucket means
		// another program's file.
		return t.ForEach(func([]byte, *bbolt.Bucket) error { return errNotAgon })
	}
	var last []byte
	return records.ForEach(func(key, stored []byte) error {
		if bytes.Compare(last, key) >= 0 {
			return damaged("its records are out of order")
		}
		last = key
		_, err := stripChecksum(key, stored)
		return err
	})
}

// readThrough returns a file's size, and leaves it in the system's cache:
// after a reboot that is far quicker than fetching it page by page.
func readThrough(path string) (int64, error) {
	f, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	return io.Copy(io.Discard, f)
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(key, value []byte) uint32 {
	return crc32.Update(crc32.Checksum(key, castagnoli), castagnoli, value)
}

// addChecksum returns value followed by a checksum of it and its key.
func addChecksum(key, value []byte) []byte {
	stored := append(make([]byte, 0, len(value)+crc32.Size), value...)
	return binary.BigEndian.AppendUint32(stored, checksum(key, value))
}

func stripChecksum(key, stored []byte) ([]byte, error) {
	n := len(stored) - crc32.Size
	if n < 0 || binary.BigEndian.Uint32(stored[n:]) != checksum(key, stored[:n]) {
		return nil, damaged("a record does not match its checksum")
	}
	return stored[:n], nil
}
