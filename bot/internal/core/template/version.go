// Package template keeps the exercises that teachers write for dialogues.
//
// A template has numbered versions, which never change, so that a session can
// always be graded by the words that it was played under. It may also have one
// draft, which is edited freely and previewed, and which publishing
// turns into the next version. A course file publishes directly, and leaves
// any draft alone.
package template

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/feature"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/session"
	"github.com/agon-chat/agon/store"
)

// A Version is a template as it was published, or its draft.
type Version struct {
	Template    string        `json:"template"` // the template's id
	Number      int           `json:"number"`   // from 1; 0 for a draft
	Title       string        `json:"title"`
	Description string        `json:"description,omitempty"`
	Brief       session.Brief `json:"brief"`
	TimeLimit   time.Duration `json:"time_limit,omitempty"` // 0 means none

	// Materials lacks its readings and examples, which are stored apart. [Version.Exercise] puts them together.
	Materials session.Materials `json:"materials,omitzero"`
	Readings  []Reading         `json:"readings,omitempty"`
	Examples  []int64           `json:"examples,omitempty"` // their ids
}

// The draft is stored as version 0, so a template's last record is its newest
// version unless it has none.
var (
	versions = store.NewTable[Version]("template.version")
	ids      = store.NewTable[string]("template.id")
)

func key(s *course.Scope, id string, number int) store.Key { return s.Key(id).Int(int64(number)) }

func put(s *course.Scope, v Version) {
	ids.Put(s.Tx, s.Key(v.Template), v.Template)
	versions.Put(s.Tx, key(s, v.Template, v.Number), v)
}

// Name returns how a person names exactly this version: "night-bus@2".
func (v Version) Name() string { return fmt.Sprintf("%s@%d", v.Template, v.Number) }

// IDs lists the course's templates, published or not.
func IDs(s *course.Scope) []string { return ids.All(s.Tx, s.Key()) }

// Get returns a published version.
func Get(s *course.Scope, id string, number int) (Version, bool) {
	if number < 1 {
		return Version{}, false
	}
	return versions.Get(s.Tx, key(s, id, number))
}

// Newest returns the version of a template that was published last.
func Newest(s *course.Scope, id string) (Version, bool) {
	if v, _ := versions.Last(s.Tx, s.Key(id)); v.Number > 0 {
		return v, true
	}
	return Version{}, false
}

func getDraft(s *course.Scope, id string) (Version, bool) { return versions.Get(s.Tx, key(s, id, 0)) }

func exists(s *course.Scope, id string) bool { return ids.Has(s.Tx, s.Key(id)) }

// Find returns the published version that a person means: "night-bus" is the
// newest, and "night-bus@2" is pinned. It refuses at the key "template".
func Find(s *course.Scope, typed string) (v Version, pinned bool, err error) {
	id, number, pinned := strings.Cut(normalizeName(typed), "@")
	newest, published := Newest(s, id)
	switch {
	case !exists(s, id):
		return v, false, refuseUnknown(s, id).At("template")
	case !published:
		return v, false, refusal.Conflict("`%s` is only a draft. Publish it first.", id).
			At("template").Because(Problem{id, ErrOnlyDraft})
	case !pinned:
		return newest, false, nil
	}
	n, _ := strconv.Atoi(strings.TrimPrefix(number, "v")) // 0 if it is no number, and no version has that
	if v, ok := Get(s, id, n); ok {
		return v, true, nil
	}
	r := refusal.NotFound("`%s` has no version `%s`. Its newest is `%s`.", id, phrase.Shorten(number, 20), newest.Name())
	if n == newest.Number+1 && HasDraft(s, id) {
		r = r.And("Its draft becomes version %d once it is published.", n).Because(Problem{id, ErrStillDraft})
	}
	return v, false, r.At("template")
}

// Draft returns a template's draft if it has one, and otherwise the version that [Find] returns.
func Draft(s *course.Scope, typed string) (Version, error) {
	if v, ok := getDraft(s, normalizeName(typed)); ok {
		return v, nil
	}
	v, _, err := Find(s, typed)
	return v, err
}

func normalizeName(typed string) string { return strings.ToLower(strings.TrimSpace(typed)) }

func refuseUnknown(s *course.Scope, id string) *refusal.Error {
	known := IDs(s)
	id = phrase.Shorten(id, 60)
	if len(known) == 0 {
		return refusal.NotFound("There is no template `%s`: this course has none yet.", id).
			Because(Problem{id, ErrNoTemplates})
	}
	return refusal.NotFound("There is no template `%s`. %s", id, phrase.Hint(id, known)).Because(Problem{id, ErrUnknown})
}

// Feature returns the check of the templates' records, and what their marked examples hold of people.
func Feature() feature.Feature {
	return feature.Feature{Name: "templates", Check: check, Data: exampleData, Erase: eraseExamples}
}

func check(s *course.Scope) error {
	for _, id := range IDs(s) {
		if _, ok := versions.First(s.Tx, s.Key(id)); !ok {
			return fmt.Errorf("template %s has neither a draft nor a version", id)
		}
	}
	for at, v := range versions.Scan(s.Tx, s.Key()) {
		if at != key(s, v.Template, v.Number) || !exists(s, v.Template) {
			return fmt.Errorf("%s is misfiled", v.Name())
		}
		if err := v.Exercise(s).Validate(); err != nil {
			return fmt.Errorf("%s: %w", v.Name(), err)
		}
	}
	return nil
}
