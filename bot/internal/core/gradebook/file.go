package gradebook

import (
	"context"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/gradebook/sheet"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/store"
)

// The file can be megabytes, so erasing a person only lists their row in erased, and scrubJob rewrites the file.
var (
	files  = store.NewTable[[]byte]("gradebook.file")
	erased = store.NewTable[course.Student]("gradebook.erased.row")
	// erasedKeys is what earlier releases wrote in place of erased.
	erasedKeys = store.NewTable[course.StudentKey]("gradebook.erased")
)

const scrubJob job.Kind[struct{}] = "gradebook.scrub"

func scrubLane(s *course.Scope) job.Lane { return s.Lane(job.Compute, "roster") }

func hasFile(s *course.Scope) bool { return files.Has(s.Tx, s.Key()) }

func hasRoster(s *course.Scope) bool { return hasFile(s) || s.HasRoster() }

// saveFile replaces the file, and stops any work on the old one.
func saveFile(s *course.Scope, data []byte) {
	job.Cancel(s.Tx, scrubLane(s))
	erased.DeleteAll(s.Tx, s.Key())
	erasedKeys.DeleteAll(s.Tx, s.Key())
	files.Put(s.Tx, s.Key(), data)
}

// eraseRow has a row taken out of the file, by a job because that means parsing it.
func eraseRow(s *course.Scope, row course.Student) {
	erased.Put(s.Tx, s.Key(string(row.Key)), row)
	scrubJob.Add(s.Tx, scrubLane(s), struct{}{})
}

// A storedFile is the roster's file as a transaction found it.
type storedFile struct {
	data   []byte
	rows   []course.Student // the roster
	erased []course.Student
}

func loadFile(s *course.Scope) storedFile {
	f := storedFile{rows: s.Students(), erased: erased.All(s.Tx, s.Key())}
	f.data, _ = files.Get(s.Tx, s.Key())
	for _, key := range erasedKeys.All(s.Tx, s.Key()) {
		_, value, _ := strings.Cut(string(key), ":")
		f.erased = append(f.erased, course.Student{Key: key, Name: value, ID: value})
	}
	return f
}

// keysIn maps the keys of stored rows to those of the same students in a file.
// The two differ if an earlier release read the file, or once a student who
// shared an id is erased from it.
func keysIn(f *sheet.File, stored []course.Student) map[course.StudentKey]string {
	students := slices.Concat(f.Students, f.Left)
	keys := map[course.StudentKey]string{}
	for i, j := range pair(stored, rowsOf(students)) {
		keys[stored[j].Key] = students[i].Key
	}
	return keys
}

// scrubbed returns the file without its erased rows, or nil if no student is left.
func (f storedFile) scrubbed() ([]byte, error) {
	if f.data == nil || len(f.erased) == 0 {
		return f.data, nil
	}
	parsed, err := sheet.Parse(f.data)
	if err != nil {
		return nil, err
	}
	keys := keysIn(parsed, slices.Concat(f.rows, f.erased))
	var gone []string
	for _, row := range f.erased {
		if key, ok := keys[row.Key]; ok {
			gone = append(gone, key)
		}
	}
	return parsed.Without(gone), nil
}

// scrub rewrites the stored file without its erased rows.
func (g Gradebook) scrub(ctx context.Context, r *job.Run, _ struct{}) error {
	g.fileLock.Lock()
	defer g.fileLock.Unlock()
	var f storedFile
	err := course.View(ctx, r, func(s *course.Scope) error {
		f = loadFile(s)
		return nil
	})
	if err != nil || len(f.erased) == 0 {
		return err
	}
	data, err := f.scrubbed()
	if err != nil {
		return err
	}
	return course.Finish(ctx, r, func(s *course.Scope) error {
		for _, row := range f.erased {
			erased.Delete(s.Tx, s.Key(string(row.Key)))
			erasedKeys.Delete(s.Tx, s.Key(string(row.Key)))
		}
		if data == nil {
			files.Delete(s.Tx, s.Key())
		} else {
			files.Put(s.Tx, s.Key(), data)
		}
		return nil
	})
}
