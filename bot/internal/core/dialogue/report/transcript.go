package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/session"
)

// transcript returns the conversation as a file. Each message is set as a
// quotation, so that none can pass for another speaker's or for a milestone.
func transcript(s *course.Scope, at *record.Attempt, student string) (name string, data []byte) {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\nAttempt %d, begun %s. %s.\n", at.Title, at.Number, s.Date(at.Session.Started).Text, state(at))
	marked := 0
	for _, l := range at.Session.Transcript {
		heading := "Agent"
		switch {
		case l.Uncounted:
			heading = student + ", not counted"
		case l.Speaker == session.Student:
			heading = fmt.Sprintf("%s, turn %d", student, l.Turn)
		case l.Turn > marked:
			marked = l.Turn
			writeMilestones(&b, at.Session, l.Turn)
		}
		fmt.Fprintf(&b, "\n## %s\n\n> %s\n", heading, strings.ReplaceAll(l.Text, "\n", "\n> "))
	}
	return fmt.Sprintf("%s-attempt-%d.md", cmp.Or(at.Assignment, "preview"), at.Number), []byte(b.String())
}

func writeMilestones(b *strings.Builder, s *session.Session, turn int) {
	for _, c := range s.Brief.Checkpoints() {
		if met, ok := s.Milestone(c.ID); ok && met.Turn == turn && met.Via == "" {
			fmt.Fprintf(b, "\nMilestone: %s.\n", c.Label)
		}
	}
}
