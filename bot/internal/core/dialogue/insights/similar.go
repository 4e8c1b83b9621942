package insights

import (
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/internal/app/similar"
)

// Similar finds students whose dialogues are much alike. It only reads, and reads all of the assignment's attempts.
func Similar(by course.Staff, id course.ActivityID) (activity.Similarities, error) {
	as, err := record.Named(by.Scope, by.FindActivity, id)
	if err != nil {
		return activity.Similarities{}, err
	}
	var (
		works   []similar.Dialogue
		authors []similar.Author
		given   = []string{as.Theme}
		seen    = map[[2]any]bool{} // the templates and versions whose texts are in given
	)
	eachWork(record.ByPerson(by.Scope, id), course.ByID(by.Class()), func(at *record.Attempt) {
		author := similar.Author{Student: string(at.User), At: at.Session.Ended}
		authors = append(authors, author)
		works = append(works, similar.Dialogue{Author: author, Transcript: at.Session.Transcript})
		if version := [2]any{at.Template, at.Version}; !seen[version] {
			seen[version] = true
			e := at.PlayedUnder(by.Scope).Exercise(by.Scope)
			given = append(given, e.Brief.Scenario, e.Brief.Constraints, e.Brief.Goal)
			for _, reading := range e.Materials.Readings {
				given = append(given, reading.Paragraphs...)
			}
		}
	})
	return activity.SimilaritiesOf(by.Scope, authors, similar.Dialogues(works, given...), by.Covers), nil
}
