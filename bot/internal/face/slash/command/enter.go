package command

import (
	"errors"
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
	if c.mayCreate() && (found.ID == 0 || found.Draft) {
		if err := course.MayStart(c.Tx, c.Platform, c.ReplyTo.Space); err != nil {
			return err
		}
	}
	switch {
	case found.ID == 0 && c.mayCreate():
		found = course.Create(c.Tx, c.ReplyTo.Platform, c.ReplyTo.Space, c.Channel)
	case found.ID == 0 && c.command.Admin() && !c.command.isHelp():
		return c.noCourse()
	case found.ID == 0:
		found = course.Commons(c.Tx, c.ReplyTo.Platform, c.ReplyTo.Space)
	}
	c.Course = found
	c.recordMember()
	err = c.admit()
	if errors.Is(err, course.ErrNotAdmitted) && c.Ref().ID == course.Practice { // which is open to all
		c.Course = course.Commons(c.Tx, c.ReplyTo.Platform, c.ReplyTo.Space)
		c.recordMember()
		err = c.admit()
	}
	return err
}

func (c *Command) isHelp() bool { return c.Name == "help" }

// recordMember stores what the platform says of the caller, unless the course has ended.
func (c *Call) recordMember() {
	if !c.Course.Archived {
		c.RecordVisit(c.caller(), c.Channel)
	}
}

func (c *Call) caller() course.Caller {
	return course.Caller{Platform: c.ReplyTo.Platform, User: c.User, Space: c.ReplyTo.Space, At: c.At, Request: c.request}
}

// need returns what the core is to check before the command runs.
func (c *Command) need() course.Need {
	switch {
	case c == nil, c.Who == Anyone:
		return course.Need{Role: course.AsVisitor, Archives: true}
	case c.Who == Visitor, c.isHelp():
		return course.Need{Role: course.AsVisitor, Archives: c.Archives}
	case c.Who == Member:
		return course.Need{Role: course.AsParticipant, Archives: c.Archives}
	case c.Who == Staff:
		return course.Need{Role: course.AsStaff, Archives: c.Archives}
	}
	return course.Need{Role: course.AsTeacher, Archives: c.Archives}
}

// admit has the core check the caller's rights, in the present transaction.
func (c *Call) admit() (err error) {
	c.staff = nil
	need := c.command.need()
	if c.teacherOnly {
		need.Role = course.AsTeacher
	}
	c.pass, err = c.Admit(c.caller(), need)
	c.IsTeacher = c.pass.IsTeacher()
	switch {
	case errors.Is(err, course.ErrArchived):
		return view.Advise(err, nil, view.Next("What is open", "list"))
	case errors.Is(err, course.ErrNotStaff):
		return view.Advise(err, nil, view.Next("Your commands", "help"))
	case errors.Is(err, course.ErrNotAdmitted) && c.Course.Members == course.ByRoster:
		return view.Advise(err, nil, view.Also("Claim your place with `/challenge join` and your school e-mail address or student number."))
	case errors.Is(err, course.ErrNotAdmitted):
		venue, _ := c.Course.VenueIn(c.ReplyTo.Platform, c.ReplyTo.Space)
		return view.Reword(err, view.Say("To take part in *%s*, first use any command in %s.", c.Course.Title, view.Link(venue.Channel, "its channel")))
	}
	return err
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
	here, ok := course.InChannel(c.Tx, c.ReplyTo.Platform, c.ReplyTo.Space, c.Channel)
	return here, ok && (!here.Draft || c.mayCreate())
}

func (c *Call) mayCreate() bool {
	return c.command != nil && c.command.Who == Founder && c.User.Admin && c.Channel != ""
}

// findCourse returns the course that a call means, with id 0 if there is none.
func (c *Call) findCourse(chosen int64) (course.Course, error) {
	if found, ok := course.Get(c.Tx, chosen); ok && c.canAccess(found) && !c.isStale(found) {
		return found, nil
	}
	if here, ok := c.channelCourse(); ok {
		return here, nil
	}
	if c.mayCreate() {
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

// isStale reports whether a button's course is one that the command should
// not be held to: the commons, one that has ended, or one never founded.
func (c *Call) isStale(found course.Course) bool {
	_, named := c.command.activity()
	return found.Draft && c.command.Who != Founder || (found.IsCommons() || found.Archived) && !named && !c.command.Archives
}

func label(c course.Course) string {
	if c.Archived {
		return c.Title + " (ended)"
	}
	return c.Title
}

// canAccess reports whether a course has a venue on the call's platform and in
// its space. A DM that has no space reaches the courses of any.
func (c *Call) canAccess(other course.Course) bool {
	_, ok := other.VenueIn(c.ReplyTo.Platform, c.ReplyTo.Space)
	return ok
}

// Here returns the channel of the call as a venue.
func (c *Call) Here() course.Venue {
	return course.Venue{Platform: c.ReplyTo.Platform, Space: c.ReplyTo.Space, Channel: c.Channel}
}

// candidates returns the courses that a command outside any course's channel may mean.
func (c *Call) candidates() []course.Course {
	all := course.InSpace(c.Tx, c.ReplyTo.Platform, c.ReplyTo.Space)
	if c.ReplyTo.Space == "" {
		all = course.ForUser(c.Tx, c.caller().Login())
	}
	all = slices.DeleteFunc(all, func(other course.Course) bool { return !c.canAccess(other) || !c.belongs(other) })
	if ref := c.Ref(); ref.ID != "" {
		all = prefer(all, func(other course.Course) bool {
			_, ok := c.In(other).Activity(ref.ID)
			return ok
		})
	}
	all = prefer(all, func(other course.Course) bool { return other.HasVenue(c.Here()) })
	if c.command.Archives && c.Ref().ID != "" && c.Ref().ID != course.Practice {
		return all
	}
	return prefer(all, func(other course.Course) bool { return !other.Archived })
}

func (c *Call) belongs(other course.Course) bool {
	s := c.In(other)
	m, known := s.Member(s.MemberOf(c.caller().Login()))
	switch {
	case other.Archived && !c.command.Archives:
		return false
	case other.HasOnStaff(m, c.caller()):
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
