package store

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.etcd.io/bbolt"
)

func manyNotes(n int) (texts []string) {
	for i := range n {
		texts = append(texts, fmt.Sprintf("note %05d", i))
	}
	return texts
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	ok(t, err)
	return data
}

func goodFile(t *testing.T) []byte {
	path := newFile(t)
	db := mustOpen(t, path)
	ok(t, db.Update(t.Context(), put(manyNotes(500)...)))
	ok(t, db.Close())
	return read(t, path)
}

func TestPlacesThatCannotBeOpened(t *testing.T) {
	dir, locked := t.TempDir(), newFile(t)
	mustOpen(t, locked)
	for location, want := range map[string]string{
		locked:                                "in use by another process",
		dir:                                   "is a folder",
		filepath.Join(dir, "gone", "agon.db"): "gone does not exist",
		"":                                    "this is neither",
		"mysql://u:hunter2@127.0.0.1/db":      "this is neither",
		"postgres:/u:hunter2@127.0.0.1/db":    "this is neither",
		"host=127.0.0.1 password=hunter2":     "this is neither",
		"postgres://u:hunter2%@127.0.0.1/db":  "cannot be read",
		"postgres://u:1/hunter2@127.0.0.1/db": "cannot be read",
		"postgres://u:1?hunter2@127.0.0.1/db": "cannot be read",
		"postgres://u:1#hunter2@127.0.0.1/db": "cannot be read",
		"postgres://u:hunter2@127.0.0.1/db?password=hunter2&sslmode=maybe": "sslmode",
	} {
		_, err := Open(t.Context(), location)
		says(t, err, want)
		if strings.Contains(err.Error(), "hunter2") {
			t.Errorf("the password is in %q", err)
		}
	}
}

func TestBadFilesAreRefusedAndLeftAlone(t *testing.T) {
	good, other := goodFile(t), newFile(t)
	foreign, err := bbolt.Open(other, 0o600, nil)
	ok(t, err)
	ok(t, foreign.Update(func(tx *bbolt.Tx) error { _, err := tx.CreateBucket([]byte("other")); return err }))
	ok(t, foreign.Close())
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"a line of text":    {[]byte("course: logic\n"), "not an Agon data file"},
		"pages of text":     {bytes.Repeat([]byte("name,email\n"), 5000), "not an Agon data file"},
		"another program's": {read(t, other), "not an Agon data file"},
		"half a header":     {good[:os.Getpagesize()+10], "damaged"},
		"cut short":         {good[:5*os.Getpagesize()], "cut short"},
		"a changed value":   {bytes.ReplaceAll(good, []byte(`"note 00250"`), []byte(`"note 00251"`)), "checksum"},
	} {
		t.Run(name, func(t *testing.T) {
			path := newFile(t)
			ok(t, os.WriteFile(path, c.data, 0o600))
			_, err := Open(t.Context(), path)
			says(t, err, c.want)
			equal(t, bytes.Equal(read(t, path), c.data), true)
		})
	}
}

func TestALostPageIsNoticedOrHarmless(t *testing.T) {
	good, size := goodFile(t), os.Getpagesize()
	refused := 0
	for page := 2; page < min(len(good)/size, 24); page++ {
		for _, filler := range []byte{0, 0xff} {
			data, path := bytes.Clone(good), newFile(t)
			copy(data[page*size:], bytes.Repeat([]byte{filler}, size))
			ok(t, os.WriteFile(path, data, 0o600))
			db, err := Open(t.Context(), path)
			if err != nil {
				says(t, err, "damaged")
				refused++
				continue
			}
			holds(t, db, manyNotes(500)...)
			ok(t, db.Close())
		}
	}
	equal(t, refused > 0, true)
}

// The file was written by the first release. Never write it again.
func TestFormat1StillOpens(t *testing.T) {
	path := newFile(t)
	ok(t, os.WriteFile(path, read(t, "testdata/format-1.db"), 0o600))
	db := mustOpen(t, path)
	holds(t, db, "Zoë", "a b")
	ok(t, db.Update(t.Context(), func(tx *Tx) error {
		equal(t, notes.Has(tx, K("Zoë")), true)
		equal(t, tx.Next("id"), 2)
		return nil
	}))
}
