package account

import (
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// mostVenues bounds how many channels each post goes to.
const mostVenues = 10

// VenueCode returns a code with which an administrator can add their channel to the course.
func VenueCode(by course.Teacher) string { return issue(by.Scope, code{Course: by.Course.ID}) }

// A VenueNotice tells teachers that their course has a further venue.
type VenueNotice struct {
	Venue course.Venue
	By    string // the administrator's name
}

// AddVenue adds the channel in which an administrator gives a code to that code's course, and returns the course.
func (a Accounts) AddVenue(by course.Visitor, typed string, channel chat.ChannelID) (course.Course, error) {
	v := course.Venue{Platform: by.Caller.Platform, Space: by.Space, Channel: channel}
	if !by.User.Admin || channel == "" {
		return course.Course{}, refusal.Forbidden("Only an administrator can add a channel to a course, by giving the code in that channel.")
	}
	if here, taken := course.InChannel(by.Tx, v.Platform, v.Space, v.Channel); taken && !here.Draft {
		return here, refusal.Conflict("This channel has a course already: *%s*.", here.Title)
	}
	if err := course.MayStart(by.Tx, by.Scope.Platform(v.Platform), v.Space); err != nil {
		return course.Course{}, err
	}
	c, err := a.redeem(by, typed, true)
	if err != nil {
		return course.Course{}, err
	}
	s, err := by.Enter(c.Course)
	switch {
	case err != nil:
		return course.Course{}, err
	case s.Course.Archived:
		return s.Course, refusal.Conflict("*%s* has ended.", s.Course.Title)
	case len(s.Course.Venues()) >= mostVenues:
		return s.Course, refusal.Limit("A course may have at most %d channels.", mostVenues)
	}
	s.AddVenue(v)
	s.RecordAs(s.UpsertMember(v.Platform, by.User).User, "course venue")
	s.Notify(VenueNotice{v, partyOf(by).Name})
	return s.Course, a.kinds.Refresh(s) // so that live boards come to it
}

// RemoveVenue takes one of the course's further venues away. Those who came by it keep their work.
func (a Accounts) RemoveVenue(by course.Teacher, number int) error {
	venues := by.Course.Venues()
	if number < 2 || number > len(venues) {
		return refusal.NotFound("The course has no further channel with that number. Its first channel cannot be removed.").At("remove")
	}
	by.RemoveVenue(venues[number-1])
	return a.kinds.Refresh(by.Scope)
}
