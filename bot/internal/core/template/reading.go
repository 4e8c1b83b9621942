package template

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/session"
	"github.com/agon-chat/agon/store"
)

// A Reading is a file that a version sets. Its text and its bytes are stored apart, once for the course.
type Reading struct {
	Name string `json:"name"`
	// Digest identifies the file and its pages. It is empty while the reading is awaited:
	// a course file has named it, and nobody has uploaded it yet.
	Digest     string `json:"digest,omitempty"`
	Pages      string `json:"pages,omitempty"` // such as "3-9"; empty for all
	Characters int    `json:"characters,omitempty"`
}

// Awaited reports whether the reading has yet to be uploaded.
func (r Reading) Awaited() bool { return r.Digest == "" }

const mostReadings = 8

var (
	readingTexts = store.NewTable[[]string]("template.reading.text") // by digest
	readingFiles = store.NewTable[[]byte]("template.reading.file")   // by digest
	// uploads has the latest upload under each template and name, which is what that name means in a course file.
	uploads = store.NewTable[upload]("template.reading")
)

type upload struct {
	Template string `json:"template"`
	Reading
}

func uploadKey(s *course.Scope, id, name string) store.Key { return s.Key(id, strings.ToLower(name)) }

// A File is a reading as it was uploaded.
type File struct {
	Name string
	Data []byte
}

// Files returns the files of some readings, but for those that are awaited.
func Files(s *course.Scope, readings []Reading) (files []File) {
	for _, r := range readings {
		if data, ok := readingFiles.Get(s.Tx, s.Key(r.Digest)); ok {
			files = append(files, File{r.Name, data})
		}
	}
	return files
}

// Awaited names the version's readings that have yet to be uploaded. No session can start until there are none.
func (v Version) Awaited() (names []string) {
	for _, r := range v.Readings {
		if r.Awaited() {
			names = append(names, r.Name)
		}
	}
	return names
}

// RefuseAwaited refuses to play a version that awaits a reading.
func (v Version) RefuseAwaited() error {
	if awaited := v.Awaited(); len(awaited) > 0 {
		return refusal.Conflict("*%s* cannot be played until the staff have uploaded its reading `%s`.", v.Title, awaited[0])
	}
	return nil
}

// NumberedReadings returns the version's readings as the models read and cite them.
func (v Version) NumberedReadings(s *course.Scope) string {
	return session.Materials{Readings: v.readingTexts(s)}.NumberedReadings()
}

func (v Version) readingTexts(s *course.Scope) (texts []session.Reading) {
	for _, r := range v.Readings {
		if paragraphs, ok := readingTexts.Get(s.Tx, s.Key(r.Digest)); ok {
			texts = append(texts, session.Reading{Name: r.Name, Paragraphs: paragraphs})
		}
	}
	return texts
}

func (v Version) readingNames() (names []string) {
	for _, r := range v.Readings {
		names = append(names, r.Name)
	}
	return names
}

// readingIndex returns the place of the reading with that name in any letter case, or -1.
func (v Version) readingIndex(name string) int {
	return slices.IndexFunc(v.Readings, func(r Reading) bool { return strings.EqualFold(r.Name, name) })
}

// setReadings takes names, one to a line. A name that v has keeps its file, and any other means the latest upload.
func (v *Version) setReadings(s *course.Scope, text string) error {
	before := *v
	v.Readings = nil
	for line := range strings.Lines(text) {
		name := strings.TrimSpace(line)
		if v.readingIndex(name) >= 0 {
			return refusal.Invalid("`readings` names `%s` twice.", phrase.Shorten(name, 80)).At("readings")
		}
		r := Reading{Name: name}
		if i := before.readingIndex(name); i >= 0 {
			r = before.Readings[i]
		} else if uploaded, ok := uploads.Get(s.Tx, uploadKey(s, v.Template, name)); ok {
			r = uploaded.Reading
		}
		v.Readings = append(v.Readings, r)
		if len(v.Readings) > mostReadings {
			return refuseMoreReadings()
		}
	}
	return nil
}

func refuseMoreReadings() error {
	return refusal.Limit("A template may have %d readings.", mostReadings).At("readings")
}

// A ReadingInput is an uploaded file, with the text that package reading found in it.
type ReadingInput struct {
	Template string
	Text     session.Reading
	Pages    string
	File     []byte
}

// AddReading gives a reading to the versions that await it, which nobody can have played.
// If none does, it goes in the draft, in place of any reading of the same name. It returns the draft, or else the newest version.
func AddReading(by course.Teacher, in ReadingInput) (Details, error) {
	base, err := ShowEditable(by, in.Template)
	if err != nil {
		return Details{}, err
	}
	r := storeReading(by.Scope, base.Template, in)
	for _, v := range versions.All(by.Tx, by.Key(base.Template)) {
		if i := v.readingIndex(r.Name); i >= 0 && v.Readings[i].Awaited() {
			v.Readings[i] = r
			if err := cmp.Or(refuseMistakes(v.Exercise(by.Scope)), v.checkFits(by.Scope)); err != nil {
				return Details{}, err
			}
			put(by.Scope, v)
		}
	}
	draft := base.Version
	draft.Readings = slices.Clone(draft.Readings)
	switch i := draft.readingIndex(r.Name); {
	case i >= 0:
		draft.Readings[i] = r
	case len(draft.Readings) == mostReadings:
		return Details{}, refuseMoreReadings()
	default:
		draft.Readings = append(draft.Readings, r)
	}
	return draftFrom(by.Scope, draft, nil)
}

func storeReading(s *course.Scope, id string, in ReadingInput) Reading {
	hash := sha256.New()
	hash.Write([]byte(in.Pages + "\n"))
	hash.Write(in.File)
	r := Reading{
		Name: strings.Join(strings.Fields(in.Text.Name), " "), Digest: hex.EncodeToString(hash.Sum(nil)[:16]), Pages: in.Pages,
		Characters: utf8.RuneCountInString(strings.Join(in.Text.Paragraphs, "")),
	}
	// Sessions under way depend on the text, so it is never replaced by another extraction of the same file.
	if !readingTexts.Has(s.Tx, s.Key(r.Digest)) {
		readingTexts.Put(s.Tx, s.Key(r.Digest), in.Text.Paragraphs)
		readingFiles.Put(s.Tx, s.Key(r.Digest), in.File)
	}
	uploads.Put(s.Tx, uploadKey(s, id, r.Name), upload{id, r})
	return r
}

// RemoveReading takes a reading out of a template's draft.
func RemoveReading(by course.Teacher, name, reading string) (Details, error) {
	base, err := ShowEditable(by, name)
	if err != nil {
		return Details{}, err
	}
	i := base.readingIndex(strings.TrimSpace(reading))
	switch {
	case len(base.Readings) == 0:
		return Details{}, refusal.NotFound("`%s` has no readings.", base.Template)
	case i < 0:
		return Details{}, refusal.NotFound("`%s` has no reading `%s`. %s",
			base.Template, phrase.Shorten(reading, 80), phrase.Hint(reading, base.readingNames())).At("name")
	}
	base.Readings = slices.Delete(slices.Clone(base.Readings), i, i+1)
	return draftFrom(by.Scope, base.Version, nil)
}

// CopyReadings gives one course the uploads of another, so that a course file which names them finds them there.
func CopyReadings(from, to *course.Scope) {
	for _, u := range uploads.All(from.Tx, from.Key()) {
		text, _ := readingTexts.Get(from.Tx, from.Key(u.Digest))
		readingTexts.Put(to.Tx, to.Key(u.Digest), text)
		data, _ := readingFiles.Get(from.Tx, from.Key(u.Digest))
		readingFiles.Put(to.Tx, to.Key(u.Digest), data)
		uploads.Put(to.Tx, uploadKey(to, u.Template, u.Name), u)
	}
}
