package activities

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

var allowArgs = []command.Arg{
	{Name: "user", Type: command.User, Help: "Who"},
	{Name: "time", Type: command.Key, Help: "Such as 1.5x"},
	{Name: "days", Type: command.Key, Help: "Extra days"},
	{Name: "attempts", Type: command.Key, Help: "Extra attempts"},
	{Name: "reason", Type: command.Text, Help: "For teachers"},
}

// keyInReason matches a key that was mistyped, or typed after the reason had begun, and so would give nothing.
var keyInReason = regexp.MustCompile(`(?:^|\s)([a-z]+)=`)

func (kinds Kinds) allow(c *command.Call) error {
	if c.Arg("user") == "" && len(c.Keys()) == 0 && c.Arg("reason") == "" {
		return listExceptions(c)
	}
	if c.Arg("user") == "" {
		return view.Refuse("Name the person who gets it.").Then("Help", "admin help class allow")
	}
	if key := keyInReason.FindStringSubmatch(strings.ToLower(c.Arg("reason"))); key != nil {
		return view.Refuse("`%s=` would be part of the reason. Put `time=`, `days=` and `attempts=` before it.", phrase.Shorten(key[1], 40)).At("reason")
	}
	p, err := c.AddMentioned("user")
	if err != nil {
		return err
	}
	ac, err := kinds.Core.Allow(c.Teacher(), activity.AllowInput{User: p.ID(), Terms: c.Keys(), Reason: c.Arg("reason")})
	if err != nil {
		return err
	}
	m := view.Say("%s has no accommodation.", p.Name)
	if ac.Gives() {
		m = view.Say("In every assignment, now and later, %s has %s.", p.Name, accommodation(ac))
		m.Note("To take a part back, give it as `none`, as in `days=none`.")
	}
	return c.Reply(m.Button("Their term", "admin class student "+command.Mention(p.ID())).Button("All exceptions", "admin class allow"))
}

func tellAccommodation(s *course.Scope, n activity.AccommodationNotice) {
	m := view.Say("In *%s* you now have the same terms as the rest of the class, but for any extension.", s.Course.Title)
	if n.Gives() {
		m = view.Say("In every assignment of *%s* you now have %s.", s.Course.Title, accommodation(n.Accommodation))
	}
	send.Private(s, n.User, m.Primary("What is open", "list"))
}

func accommodation(ac course.Accommodation) phrase.Phrase {
	var parts []phrase.Phrase
	if ac.Time > 1 {
		parts = append(parts, phrase.New("%gx the time limit", ac.Time))
	}
	if ac.Days > 0 {
		parts = append(parts, phrase.Count(ac.Days, "more day", "more days"))
	}
	if ac.Attempts > 0 {
		parts = append(parts, phrase.Count(ac.Attempts, "more attempt", "more attempts"))
	}
	return phrase.Join(", ", parts...)
}

// differences names what is better in some terms than in the activity's own.
func differences(s *course.Scope, a course.Activity, t course.Terms) (parts []phrase.Phrase) {
	if !t.Due.Equal(a.Due) {
		parts = append(parts, phrase.New("due %s", s.Date(t.Due)))
	}
	if !t.Closes.Equal(a.Closes) {
		parts = append(parts, phrase.New("until %s", s.Date(t.Closes)))
	}
	if t.Attempts != a.Attempts {
		parts = append(parts, phrase.New("%s in all", phrase.Count(t.Attempts, "attempt", "attempts")))
	}
	if t.Time > 1 {
		parts = append(parts, phrase.New("%gx the time limit", t.Time))
	}
	return parts
}

func listExceptions(c *command.Call) error {
	x, m := activity.ListExceptions(c.Teacher()), new(view.Message)
	if len(x.Accommodations) == 0 {
		m.Line("Nobody has an accommodation.")
	} else {
		m.Line("*In every assignment*")
	}
	for _, ac := range x.Accommodations {
		if ac.Reason == "" {
			m.Item("%s: %s", ac.Person.Name, accommodation(ac.Accommodation))
		} else {
			m.Item("%s: %s (%s)", ac.Person.Name, accommodation(ac.Accommodation), ac.Reason)
		}
	}
	if len(x.Extensions) > 0 {
		m.Line("*Extensions*")
	}
	for _, e := range x.Extensions {
		given := phrase.Join(", ", differences(c.Scope, e.Activity, e.Terms)...)
		if e.Section != "" {
			m.Item("`%s`, section %s: %s", e.Activity.ID, e.Section, given)
		} else {
			m.Item("`%s`, %s: %s", e.Activity.ID, e.Person.Name, given)
		}
	}
	m.Note("Give one with `/challenge-admin class allow USER time=1.5x days=2 attempts=1 REASON`.")
	return c.Reply(m.Button("Help", "admin help class allow"))
}

func (kinds Kinds) student(c *command.Call) error {
	p, err := c.PersonArg("user")
	if err != nil {
		return err
	}
	o, err := kinds.Core.OverviewOf(c.Staff(), p.ID())
	if err != nil {
		return err
	}
	m := view.Title("%s", p.Name)
	if p.Section != "" {
		m = view.Title("%s, section %s", p.Name, p.Section)
	}
	if p.User == "" {
		m.Line("They are on the roster, but have not come yet.")
	}
	if o.Accommodation.Gives() {
		m.Line("In every assignment they have %s.", accommodation(o.Accommodation))
	}
	if o.Accommodation.Reason != "" {
		m.Quote(o.Accommodation.Reason)
	}
	if len(o.Activities) == 0 {
		m.Line("The course has no assignment or contest yet.")
	}
	for i, t := range o.Activities {
		m.Item("%s", kinds.taken(c.Scope, t))
		if t.Activity.Kind == course.Assignment && t.Standing.Done && len(o.Activities)-i <= mostButtons {
			m.Button(string(t.Activity.ID), fmt.Sprintf("admin report %s %s", t.Activity.ID, command.Mention(p.ID())))
		}
	}
	return c.Reply(m.Button("Review", "admin review"))
}

// taken says in a line how a person is doing in an activity.
func (kinds Kinds) taken(s *course.Scope, t activity.Taken) phrase.Phrase {
	standing, _ := kinds.Of(t.Activity).Standing(t.Activity.ID, t.Standing)
	parts := []phrase.Phrase{name(t.Activity), standing}
	switch {
	case s.Now.Before(t.Terms.Opens):
		parts = append(parts, phrase.New("not yet open"))
	case t.Terms.Closed(s.Now):
		parts = append(parts, phrase.New("closed"))
	}
	if t.Held {
		parts = append(parts, phrase.New("not yet released"))
	}
	if t.NeedsReview {
		parts = append(parts, phrase.New("needs review"))
	}
	return phrase.Join(" · ", append(parts, differences(s, t.Activity, t.Terms)...)...)
}
