package template

import "github.com/agon-chat/agon/bot/internal/core/course"

// CopyAll gives one course every version and draft of another, with their readings, and returns how many
// templates that is. It leaves out marked examples, which are students' work, and reports whether there were any.
func CopyAll(from, to *course.Scope) (n int, hadExamples bool) {
	CopyReadings(from, to)
	for _, v := range versions.All(from.Tx, from.Key()) {
		for _, r := range v.Readings { // an older version may set a file that a later upload has replaced
			if text, ok := readingTexts.Get(from.Tx, from.Key(r.Digest)); ok && !readingTexts.Has(to.Tx, to.Key(r.Digest)) {
				readingTexts.Put(to.Tx, to.Key(r.Digest), text)
				data, _ := readingFiles.Get(from.Tx, from.Key(r.Digest))
				readingFiles.Put(to.Tx, to.Key(r.Digest), data)
			}
		}
		hadExamples = hadExamples || len(v.Examples) > 0
		v.Examples = nil
		put(to, v)
	}
	return len(IDs(to)), hadExamples
}
