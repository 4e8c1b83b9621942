package season

import (
	"context"
	"fmt"
	"io/fs"
	"slices"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/internal/folder"
	"github.com/agon-chat/agon/engine/internal/jsondoc"
)

type fileRecord struct {
	Verified
	path string
}

// ReadBoard is [challenge.ReadBoard] for a season's results and entry records.
// It passes over copies of the manifest, and fails if the records show that
// someone had more tries than the season allows.
func (m Manifest) ReadBoard(ctx context.Context, dir fs.FS, progress func(done, total int)) (challenge.Board, error) {
	r := newVerifier(m)
	files, err := folder.Read(ctx, dir, progress, func(path string, data []byte) (*fileRecord, error) {
		return jsondoc.Read(data, recordLimit, func(v jsondoc.Value) *fileRecord {
			if v.Field("schema").Text() == manifestSchema {
				return nil
			}
			return &fileRecord{r.verify(v), folder.Name(path)}
		})
	})
	if err != nil {
		return challenge.Board{}, err
	}
	results, err := m.admit(slices.DeleteFunc(files, func(f *fileRecord) bool { return f == nil }))
	if err != nil {
		return challenge.Board{}, err
	}
	return challenge.NewBoard(results), nil
}

// admit checks the records against the season's rules, and returns those that count.
func (m Manifest) admit(files []*fileRecord) ([]challenge.Verified, error) {
	type quota struct {
		entrant   string
		challenge challenge.ID
	}
	slices.SortStableFunc(files, func(a, b *fileRecord) int { return a.Entry - b.Entry })
	counted := map[quota][]*fileRecord{}
	var results []challenge.Verified
	for _, f := range files {
		q := quota{f.Entrant, f.Challenge}
		earlier := counted[q]
		// Skip a program that was sent before, or it would get a second draw of personal worlds.
		if slices.ContainsFunc(earlier, func(e *fileRecord) bool { return e.Score.SubmissionHash == f.Score.SubmissionHash }) {
			continue
		}
		if n := len(earlier); n > 0 && earlier[n-1].Entry == f.Entry {
			return nil, fmt.Errorf("%s and %s are different programs, but both are entry %d of %.40q",
				earlier[n-1].path, f.path, f.Entry, f.Entrant)
		}
		if len(earlier) == m.MaxEntries {
			return nil, fmt.Errorf("%s: %.40q has more entries for %v than the %d that %s allows",
				f.path, f.Entrant, f.Challenge, m.MaxEntries, m.ID)
		}
		counted[q] = append(earlier, f)
		results = append(results, f.Verified.Verified)
	}
	return results, nil
}
