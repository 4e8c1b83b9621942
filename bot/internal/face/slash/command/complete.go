package command

import (
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
)

const maxChoices = 25

// complete lists an option's likely values, from the courses in which the
// person could use the command. It only reads.
func (r *Router) complete(c *Call, asked chat.Complete) []chat.Choice {
	var ok bool
	if c.command, ok = r.Table.Get(asked.Admin, asked.Command); !ok {
		return nil
	}
	arg, _ := c.command.find(func(a Arg) bool { return a.Name == asked.Option })
	typed, offered := strings.ToLower(asked.Typed), map[string]bool{}
	var choices []chat.Choice
	for _, in := range c.completable() {
		c.Course = in
		for _, value := range arg.values(c) {
			if len(choices) < maxChoices && !offered[value] && strings.Contains(value, typed) {
				offered[value] = true
				choices = append(choices, chat.Choice{Label: value, Value: value})
			}
		}
	}
	return choices
}

// completable returns the courses whose ids the person may see. The last is
// an empty one, for what needs no course.
func (c *Call) completable() []course.Course {
	none := course.Course{Platform: c.ReplyTo.Platform, Space: c.ReplyTo.Space}
	here, ok := c.channelCourse()
	switch {
	case !ok:
		return append(c.candidates(), none)
	case c.belongs(here), !c.command.Admin() && here.Members == course.ByChannel:
		return []course.Course{here}
	}
	return []course.Course{none}
}

func (a Arg) values(c *Call) []string {
	if a.Complete != nil {
		return a.Complete(c)
	}
	var values []string
	if a.Type == Activity {
		for _, id := range c.visibleIDs(a.Of, c.command.Admin()) {
			values = append(values, string(id))
		}
	}
	return values
}
