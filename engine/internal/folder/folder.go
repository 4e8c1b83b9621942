// Package folder checks a folder of result files on all cores, in bounded memory.
package folder

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/internal/jsondoc"
)

var limit = jsondoc.Limit{What: "a result file", Bytes: habitat.MaxRecordFile}

// Read returns what check makes of each .json file in and under dir, in the
// order of their paths. Hidden files and folders are passed over. Check is
// called concurrently and may not keep its data; progress may be nil. The error
// lists the files that failed, so that one run finds them all.
func Read[T any](ctx context.Context, dir fs.FS, progress func(done, total int), check func(path string, data []byte) (T, error)) ([]T, error) {
	paths, err := list(dir)
	if err != nil {
		return nil, err
	}
	var (
		r        = reader{dir: dir, room: semaphore.NewWeighted(habitat.MaxRecordFile)}
		records  = make([]T, len(paths))
		failures = make([]error, len(paths))
		workers  errgroup.Group
		mu       sync.Mutex
		done     int
	)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < len(paths) && ctx.Err() == nil; i++ {
		workers.Go(func() error {
			failures[i] = r.with(ctx, paths[i], func(data []byte) (err error) {
				records[i], err = check(paths[i], data)
				return err
			})
			mu.Lock()
			defer mu.Unlock()
			done++
			if progress != nil {
				progress(done, len(paths))
			}
			return nil
		})
	}
	if err := errors.Join(workers.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	return records, summarise(paths, failures)
}

func list(dir fs.FS) (paths []string, err error) {
	err = fs.WalkDir(dir, ".", func(p string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := p != "." && strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if !hidden && !entry.IsDir() && strings.EqualFold(path.Ext(p), ".json") {
			paths = append(paths, p)
		}
		return nil
	})
	return paths, err
}

type reader struct {
	dir     fs.FS
	room    *semaphore.Weighted // limits the bytes in memory at once, so that large files take turns
	buffers sync.Pool
}

// with reads a file and calls use with its contents, which use must not keep.
func (r *reader) with(ctx context.Context, path string, use func([]byte) error) error {
	// Opening a named pipe would wait for ever, so look first.
	info, err := fs.Stat(r.dir, path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() || info.Size() < 0 {
		return errors.New("this is not an ordinary file")
	}
	if err := limit.Check(info.Size()); err != nil {
		return err
	}
	if err := r.room.Acquire(ctx, info.Size()); err != nil {
		return err
	}
	defer r.room.Release(info.Size())

	f, err := r.dir.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	data, release := r.buffer(int(info.Size()))
	defer release()
	if _, err := io.ReadFull(f, data); err != nil {
		return err
	}
	return use(data)
}

// buffer returns room for a file, and the way to give it back.
func (r *reader) buffer(size int) (data []byte, release func()) {
	const ordinary = 4 << 20
	if size > ordinary {
		// Collect now, or several large buffers could be in memory at once.
		runtime.GC()
		return make([]byte, size), func() {}
	}
	kept, ok := r.buffers.Get().(*[]byte)
	if !ok {
		kept = new([]byte)
	}
	*kept = slices.Grow((*kept)[:0], size)
	return (*kept)[:size], func() { r.buffers.Put(kept) }
}

func summarise(paths []string, failures []error) error {
	const most = 10
	var lines []error
	failed := 0
	for i, err := range failures {
		if err == nil {
			continue
		}
		failed++
		if failed <= most {
			lines = append(lines, fmt.Errorf("%s: %w", Name(paths[i]), err))
		}
	}
	if failed == 0 {
		return nil
	}
	if failed > most {
		lines = append(lines, fmt.Errorf("and %d more", failed-most))
	}
	return fmt.Errorf("%d of %d files did not verify. Mend or remove them:\n%w", failed, len(paths), errors.Join(lines...))
}

// Name returns a path for a message, quoted if a terminal might act on it.
func Name(path string) string {
	if strings.ContainsFunc(path, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(path)
	}
	return path
}

// Memo returns derive with its answers kept, for the files of a folder to share.
func Memo[K comparable, V any](derive func(K) (V, error)) func(K) (V, error) {
	var answers sync.Map
	return func(key K) (V, error) {
		answer, _ := answers.LoadOrStore(key, sync.OnceValues(func() (V, error) { return derive(key) }))
		return answer.(func() (V, error))()
	}
}
