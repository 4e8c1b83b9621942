package record

import "github.com/agon-chat/agon/bot/internal/core/course"

// DropSummaries leaves a course as format 1 of the store had it, with no summaries.
func DropSummaries(s *course.Scope) {
	for _, at := range Everything(s) {
		at.deleteSummaries(s)
	}
	for _, as := range Assignments(s) {
		as.Summarized = false
		as.Save(s)
	}
}
