package template

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/internal/base/spell"
)

// Publish changes some settings of a template's newest version, and publishes
// the result if it is any different. The new version's number is at least
// minNumber. It returns the newest version before, if any, and after.
func Publish(s *course.Scope, id string, minNumber int, settings setting.Values) (before, after Version, err error) {
	before, _ = Newest(s, id)
	before.Template = id
	after, err = before.with(s, settings)
	if err != nil {
		return before, after, err
	}
	if len(before.Differences(after)) == 0 && before.Number >= minNumber {
		return before, before, nil
	}
	if err := after.checkFits(s); err != nil {
		return before, after, err
	}
	after.Number = max(before.Number+1, minNumber)
	put(s, after)
	rebaseDraft(s, before, after)
	return before, after, nil
}

// rebaseDraft gives a draft the newly published values that it had not itself
// changed. Otherwise publishing the draft would undo them.
func rebaseDraft(s *course.Scope, before, after Version) {
	d, ok := getDraft(s, after.Template)
	if !ok {
		return
	}
	drafted, old, published := d.Settings(), before.Settings(), after.Settings()
	news := setting.Values{}
	for _, key := range before.Differences(after) {
		if drafted[key] == old[key] {
			news[key] = published[key]
		}
	}
	// Some keys are valid only together, such as the custom type and its checkpoints.
	if next, err := d.with(s, news); err == nil {
		saveDraft(s, next)
		return
	}
	// Skip what the draft's own type does not allow, such as a number of rounds.
	for _, key := range Keys {
		value, isNew := news[key]
		if next, err := d.with(s, setting.Values{key: value}); isNew && err == nil {
			d = next
		}
	}
	saveDraft(s, d)
}

// saveDraft stores a draft, or drops one that is the same as the newest version.
func saveDraft(s *course.Scope, d Version) {
	d.Number = 0
	if newest, ok := Newest(s, d.Template); ok && len(newest.Differences(d)) == 0 {
		dropDraft(s, d.Template)
		return
	}
	put(s, d)
}

func dropDraft(s *course.Scope, id string) {
	versions.Delete(s.Tx, key(s, id, 0))
	if _, published := Newest(s, id); !published {
		ids.Delete(s.Tx, s.Key(id))
	}
}

// HasDraft reports whether a template has changes that are not published.
func HasDraft(s *course.Scope, id string) bool { return versions.Has(s.Tx, key(s, id, 0)) }

// Restore stores a version under its own number, as is needed to carry it to
// another course. It reports false if the course has that very version already.
func Restore(s *course.Scope, id string, number int, settings setting.Values) (bool, error) {
	v, err := Version{Template: id, Number: number}.with(s, settings)
	if err != nil {
		return false, err
	}
	stored, ok := Get(s, id, number)
	if !ok {
		put(s, v)
		return true, nil
	}
	v.Examples = stored.Examples // no file has them
	if slices.Equal(v.readingNames(), stored.readingNames()) {
		v.Readings = stored.Readings // a name may mean a later upload by now
	}
	if keys := stored.Differences(v); len(keys) > 0 {
		return false, refusal.Conflict("`%s` is published, and a version never changes, but this differs in its %s. "+
			"Edit the entry `%s`, with no number, to publish the next.",
			v.Name(), spell.List(keys, "and"), id).At(keys[0])
	}
	return false, nil
}
