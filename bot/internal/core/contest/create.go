package contest

import (
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/activities"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/challenge"
)

func create(c *command.Call) error {
	change, err := activity.Configure(c.Staff(), kind{}, c.Arg("id"), c.Keys())
	if err != nil {
		return err
	}
	id := string(change.Activity.ID)
	return c.Reply(activities.Report(c.Staff(), chatKind{}, change).Primary("Show", "show "+id).Button("Settings", "admin set "+id))
}

func (chatKind) Advice(by course.Staff, a course.Activity) *view.Message {
	s := by.Scope
	k := load(s, a)
	m := view.Say("%s, with %s per person and challenge. Scored on %s.", challengesText(k.Challenges), phrase.Count(k.Quota, "entry", "entries"), k.worldsText())
	if k.has(challenge.Crossing) {
		m.Note("`crossing` (1-999) is the warm-up: par passes every world, and the best known program saves only 3%% of its work, so expect ties. For a cup choose `warren` (1001-1999).")
	} else {
		m.Note("`warren` suits a cup: par passes about a quarter of its worlds, so there is room to climb.")
	}
	switch k.Worlds {
	case personal:
		m.Note("With personal worlds, luck moves the ranking. To rank fairly, use shared ones.")
	case public:
		m.Note("Anyone can study public worlds and write a program around them. To rank fairly, use shared ones.")
	}
	if a.Closes.IsZero() {
		m.Note("Final standings and any freeze need a close: `/challenge-admin set %s closes=+2w`.", a.ID)
	}
	if k.Freeze > 0 && !a.Closes.IsZero() && !a.Closes.Add(-k.Freeze).After(a.Opens) {
		m.Line("The freeze is as long as the contest, so the board stays empty until the end. To shorten it: `/challenge-admin set %s freeze=1h`.", a.ID)
	}
	return m
}
