package report

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// A Conversation is an assignment with one person's latest attempt at it.
type Conversation struct {
	// Card has the task of that attempt, which may be of an older version than the assignment's.
	Card
	Latest *Result // nil if they have not begun
	// Checkpoints are the attempt's or, before one, those that it would have.
	Checkpoints []Checkpoint
	Used        int // attempts
	// OnSite says that the attempt is played on the site. Slow says that it has waited long for the model.
	OnSite, Slow bool
}

// ConversationOf returns the caller's Conversation at an assignment or, with no id, their preview.
func ConversationOf(by course.Participant, id course.ActivityID) (c Conversation, err error) {
	as := record.Find(by.Scope, id)
	if id != "" {
		shown, err := Show(by, id)
		if err != nil {
			return c, err
		}
		c.Card = shown.Card
	}
	mine := as.ShownTo(by.Scope, by.ID)
	at, begun := mine.Latest()
	switch {
	case !begun && id == "":
		return c, refusal.NotFound("You have not started *a preview*.").Because(ErrNotStarted)
	case !begun && c.Task != nil:
		for _, checkpoint := range as.Version(by.Scope).Outline().Checkpoints() {
			c.Checkpoints = append(c.Checkpoints, Checkpoint{Checkpoint: checkpoint})
		}
	case begun:
		c.Latest = new(describe(by.Scope, as, at, mine))
		c.Title, c.Task = at.Title, new(TaskOf(at.Session.Brief, at.Session.Terms.Theme))
		c.Checkpoints, c.Used, c.OnSite = c.Latest.Checkpoints, mine.Used(), at.OnSite()
		stored, _ := record.Get(by.Scope, at.Ref)
		c.Slow = stored.Trouble.Told && c.Latest.AwaitsModel
	}
	return c, nil
}
