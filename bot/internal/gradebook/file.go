package gradebook

import (
	"context"
	"slices"

	"github.com/agon-chat/agon/bot/internal/course"
	"github.com/agon-chat/agon/bot/internal/gradebook/sheet"
	"github.com/agon-chat/agon/bot/internal/job"
	"github.com/agon-chat/agon/store"
)

// The file is megabytes, so the rows still to be erased from it are kept apart.
var (
	files  = store.NewTable[[]byte]("gradebook.file")
	erased = store.NewTable[string]("gradebook.erased")
)

const scrubJob job.Kind[struct{}] = "gradebook.scrub"

func scrubLane(s *course.Scope) job.Lane { return s.Lane(job.Compute, "roster") }

func hasRoster(s *course.Scope) bool { return files.Has(s.Tx, s.Key()) }

// saveFile replaces the file, and stops any work on the old one.
func saveFile(s *course.Scope, data []byte) {
	job.Cancel(s.Tx, scrubLane(s))
	erased.DeleteAll(s.Tx, s.Key())
	files.Put(s.Tx, s.Key(), data)
}

// eraseRow has a row taken out of the file, by a job because that means parsing it.
func eraseRow(s *course.Scope, row course.StudentKey) {
	erased.Put(s.Tx, s.Key(string(row)), string(row))
	scrubJob.Add(s.Tx, scrubLane(s), struct{}{})
}

// A storedFile is the roster's file as a transaction found it.
type storedFile struct {
	data   []byte
	erased []string
}

func loadFile(s *course.Scope) storedFile {
	data, _ := files.Get(s.Tx, s.Key())
	return storedFile{data, erased.All(s.Tx, s.Key())}
}

// scrubbed returns the file without its erased rows, or nil if no student is left.
func (f storedFile) scrubbed() ([]byte, error) {
	if f.data == nil || len(f.erased) == 0 {
		return f.data, nil
	}
	return sheet.Without(f.data, f.erased)
}

func scrub(ctx context.Context, r *job.Run, _ struct{}) error {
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
		for key, row := range erased.Scan(s.Tx, s.Key()) {
			if slices.Contains(f.erased, row) {
				erased.Delete(s.Tx, key)
			}
		}
		if data == nil {
			files.Delete(s.Tx, s.Key())
		} else {
			files.Put(s.Tx, s.Key(), data)
		}
		return nil
	})
}
