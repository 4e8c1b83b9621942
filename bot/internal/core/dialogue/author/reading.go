package author

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/core/template"
)

// AddReading is [template.AddReading]. It also gives the class a new card for each open assignment that awaited only this reading.
func AddReading(by course.Teacher, in template.ReadingInput) (template.Details, error) {
	awaits := func(as record.Assignment) bool { return len(as.Version(by.Scope).Awaited()) > 0 }
	var waiting []record.Assignment
	for _, as := range record.Assignments(by.Scope) {
		if as.Opened && as.Terms().Open(by.Now) && !as.Withdrawn && !as.Limited && awaits(as) {
			waiting = append(waiting, as)
		}
	}
	d, err := template.AddReading(by, in)
	if err != nil {
		return d, err
	}
	for _, as := range slices.DeleteFunc(waiting, awaits) {
		by.Notify(report.OpenedNotice{Card: report.CardOf(by.Scope, as, as.Terms()), ReadingsCame: true})
	}
	return d, nil
}
