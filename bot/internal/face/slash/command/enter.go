package command

import (
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// enter puts a call in its course, and checks that the person may use the
// command there. Chosen is the course of a button or form, or 0.
func (c *Call) enter(chosen int64) error {
	found, err := c.findCourse(chosen)
	if err != nil {
		return err
	}
	if c.mayFound() && (found.ID == 0 || found.Draft) {
		if err := course.MayStart(c.Tx, c.Platform, c.ReplyTo.Space); err != nil {
			return err
		}
	}
	switch {
	case found.ID == 0 && c.mayFound():
		found = course.Found(c.Tx, c.Course.Platform, c.ReplyTo.Space, c.Channel)
	case found.ID == 0 && c.command.Admin() && !c.command.isHelp():
		return c.noCourse()
	case found.ID == 0:
		found = course.Commons(c.Tx, c.Course.Platform, c.ReplyTo.Space)
	}
	c.Course = found
	m := c.meet()
	if found.Draft && c.mayFound() {
		m.Staff = true
		c.SaveMember(m)
	}
	c.IsStaff = c.isStaff(found, m)
	return c.authorise(m)
}

func (c *Command) isHelp() bool { return c.Name == "help" }

// meet records the person, unless the course has ended.
func (c *Call) meet() course.Member {
	if c.Course.Archived {
		m, _ := c.Member(c.User.ID)
		return m
	}
	return c.Meet(c.User, c.Channel != "" && c.Channel == c.Course.Channel)
}

// isStaff counts an administrator only in the space that they administer.
func (c *Call) isStaff(in course.Course, m course.Member) bool {
	return m.Staff || c.User.Admin && in.Space == c.ReplyTo.Space
}

func (c *Call) authorise(m course.Member) error {
	switch who := c.command.Who; {
	case c.Course.Archived && !c.command.Archives && who != Anyone:
		return view.Refuse("*%s* has ended.", c.Course.Title).Then("What is open", "list")
	case c.IsStaff, who <= Visitor, c.command.isHelp():
		return nil
	case who >= Staff:
		return view.Refuse("Only the staff of *%s* can do that.", c.Course.Title).Then("Your commands", "help")
	case c.Course.Admits(m):
		return nil
	case c.Ref().ID == course.Practice:
		c.Course = course.Commons(c.Tx, c.Course.Platform, c.ReplyTo.Space)
		c.meet()
		return nil
	case c.Course.Members == course.ByRoster:
		return view.Refuse("*%s* is for those on its roster. Claim your place with `/challenge join` and your school e-mail address or student number.", c.Course.Title)
	}
	return view.Refuse("To take part in *%s*, first use any command in %s.", c.Course.Title, view.Link(c.Course.Channel, "its channel"))
}

func (c *Call) noCourse() error {
	if !c.User.Admin && c.ReplyTo.Space != "" {
		return view.Refuse("That is for a course's staff. An administrator can start a course, and add you with `/challenge-admin staff add`.").Then("Your commands", "help")
	}
	r := view.Refuse("There is no course here yet. In the channel where it is to live, start one with `/challenge-admin apply` and a course file, or with `/challenge-admin template new` or `/challenge-admin contest`.")
	if c.Channel != "" {
		r.Button("New template", "admin template new").Button("Apply a file", "admin apply")
	}
	return r.Then("Help", "admin help")
}

func (c *Call) channelCourse() (course.Course, bool) {
	if c.Channel == "" {
		return course.Course{}, false
	}
	here, ok := course.InChannel(c.Tx, c.Course.Platform, c.ReplyTo.Space, c.Channel)
	return here, ok && (!here.Draft || c.mayFound())
}

func (c *Call) mayFound() bool {
	return c.command != nil && c.command.Who == Founder && c.User.Admin && c.Channel != ""
}

// findCourse returns the course that a call means, with id 0 if there is none.
func (c *Call) findCourse(chosen int64) (course.Course, error) {
	if found, ok := course.Get(c.Tx, chosen); ok && c.reaches(found) && !c.outgrew(found) {
		return found, nil
	}
	if here, ok := c.channelCourse(); ok {
		return here, nil
	}
	if c.mayFound() {
		return course.Course{}, nil
	}
	candidates := c.candidates()
	switch {
	case len(candidates) == 0:
		return course.Course{}, nil
	case len(candidates) == 1, c.command.Who == Anyone, c.command.isHelp():
		return candidates[0], nil
	}
	r := view.Refuse("Which course is that for?")
	for _, candidate := range candidates {
		a := c.action()
		a.Course = candidate.ID
		r.Offer(label(candidate), chat.Plain, a)
	}
	return course.Course{}, r
}

// outgrew reports whether a button's course is one that the command should
// not be held to: the commons, one that has ended, or one never founded.
func (c *Call) outgrew(found course.Course) bool {
	_, named := c.command.activity()
	return found.Draft && c.command.Who != Founder || (found.IsCommons() || found.Archived) && !named && !c.command.Archives
}

func label(c course.Course) string {
	if c.Archived {
		return c.Title + " (ended)"
	}
	return c.Title
}

// reaches reports whether a course is on the call's platform and in its
// space. A DM that has no space reaches the courses of any.
func (c *Call) reaches(other course.Course) bool {
	return other.Platform == c.Course.Platform && (c.ReplyTo.Space == "" || other.Space == c.ReplyTo.Space)
}

// candidates returns the courses that a command outside any course's channel may mean.
func (c *Call) candidates() []course.Course {
	all := course.InSpace(c.Tx, c.Course.Platform, c.ReplyTo.Space)
	if c.ReplyTo.Space == "" {
		all = course.Knowing(c.Tx, c.Course.Platform, c.User.ID)
	}
	all = slices.DeleteFunc(all, func(other course.Course) bool { return !c.belongs(other) })
	if ref := c.Ref(); ref.ID != "" {
		all = prefer(all, func(other course.Course) bool {
			_, ok := c.in(other).Activity(ref.ID)
			return ok
		})
	}
	all = prefer(all, func(other course.Course) bool { return other.Channel == c.Channel })
	if c.command.Archives && c.Ref().ID != "" && c.Ref().ID != course.Practice {
		return all
	}
	return prefer(all, func(other course.Course) bool { return !other.Archived })
}

func (c *Call) in(other course.Course) *course.Scope {
	return &course.Scope{Tx: c.Tx, Now: c.Now, Course: other}
}

func (c *Call) belongs(other course.Course) bool {
	s := c.in(other)
	m, known := s.Member(c.User.ID)
	switch {
	case other.Archived && !c.command.Archives:
		return false
	case c.isStaff(other, m):
		return true
	case c.command.Admin():
		return false
	}
	_, onRoster := s.StudentByEmail(strings.ToLower(c.User.Email))
	return other.Admits(m) || onRoster || known && c.command.Who == Visitor
}

// prefer returns the courses that match, or all of them if none does.
func prefer(all []course.Course, match func(course.Course) bool) []course.Course {
	if !slices.ContainsFunc(all, match) {
		return all
	}
	return slices.DeleteFunc(all, func(c course.Course) bool { return !match(c) })
}
