package grade

import (
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/bot/internal/machinery/when"
)

const (
	// timeToReturn is added to the time that a student lost, since they have to notice the message first.
	timeToReturn = 24 * time.Hour
	// mostNamed is how many of those cut short a message names. Its file has all.
	mostNamed = 20
)

// cutShort returns each person's latest attempt, if a close ended it after long waits for the bot.
func cutShort(s *course.Scope, as record.Assignment) (found record.Attempts) {
	for theirs := range record.ByPerson(s, as.ID) {
		latest, _ := theirs.Latest()
		if _, ok := latest.CutShort(); ok {
			found = append(found, latest)
		}
	}
	return found
}

// offerRestore names those whom an assignment's close cut short. It is empty if there are none.
func offerRestore(s *course.Scope, as record.Assignment) *view.Message {
	var (
		names []string
		rows  [][]string
	)
	for _, at := range cutShort(s, as) {
		waited, _ := at.CutShort()
		person, duration := s.Person(at.User), when.FormatDuration(waited)
		names = append(names, person.Name+" ("+duration+")")
		rows = append(rows, append(person.Cells(), duration))
	}
	if len(names) == 0 || s.Course.Archived {
		return new(view.Message)
	}
	m := view.Say("The close of `%s` cut short %s who had waited long for the bot: %s.",
		as.ID, view.Count(len(names), "student", "students"), strings.Join(names[:min(len(names), mostNamed)], ", "))
	if len(names) > mostNamed {
		m.Line("The file names them all.").File(string(as.ID)+"-cut-short.csv", view.CSV(append(course.PersonColumns(), "waited"), rows))
	}
	m.Note("The button gives each their attempt back, and the time that they waited plus a day in which to use it. The best attempt counts.")
	return m.Offer("Give back time in "+string(as.ID), chat.Primary, view.Action{Line: "admin review", Args: chat.Args{"assignment": string(as.ID), "restore": "yes"}})
}

// restore gives those whom a close cut short a later date, and back the attempt that they used.
func (g Grader) restore(c *command.Call) error {
	a, err := c.ActivityArg()
	if err != nil {
		return err
	}
	review := "admin review " + string(a.ID)
	found := cutShort(c.Scope, record.Of(c.Scope, a))
	if len(found) == 0 || c.Course.Archived {
		return view.Refuse("Nobody in `%s` is still owed time.", a.ID).Then("Review", review)
	}
	for _, at := range found {
		waited, _ := at.CutShort()
		e := c.Extension(a.ID, course.Extension{User: at.User})
		if closes := c.Now.Add(waited + timeToReturn).Truncate(time.Minute).Add(time.Minute); closes.After(e.Closes) {
			e.Closes = closes
		}
		if at.Played() {
			e.Attempts = c.Terms(a, at.User).Attempts - a.Attempts + 1
		}
		c.SaveExtension(a.ID, e)
		at.Restored = true
		at.Save(c.Scope)
		m := view.Say("*%s* closed after you had waited long for the bot, so that attempt is given back. You can start again until %s, and your best attempt counts.",
			at.Title, c.Date(e.Closes))
		at.Tell(c.Scope, m.Primary("Start", "start "+string(a.ID)), true)
	}
	if err := g.Extended(c.Scope, a); err != nil {
		return err
	}
	m := view.Say("Gave %s their time and attempt back in `%s`, and they are being told.", view.Count(len(found), "student", "students"), a.ID)
	return c.Reply(m.Button("Review", review))
}
