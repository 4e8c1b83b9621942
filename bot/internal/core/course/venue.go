package course

import (
	"cmp"
	"slices"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/store"
)

// A Venue is a channel in which a course takes place.
type Venue struct {
	Platform chat.PlatformName `json:"platform"`
	Space    chat.SpaceID      `json:"space"`
	Channel  chat.ChannelID    `json:"channel"`
	// Removed keeps the platform known for the ids of those who came from it.
	Removed bool `json:"removed,omitempty"`
}

// Home returns the venue in which the course was started.
func (c Course) Home() Venue { return Venue{Platform: c.Platform, Space: c.Space, Channel: c.Channel} }

// Venues returns the course's venues, its home first.
func (c Course) Venues() []Venue {
	return slices.DeleteFunc(append([]Venue{c.Home()}, c.Others...), func(v Venue) bool { return v.Removed })
}

// VenueIn returns the course's first venue in a space or, if that is empty, on the platform.
func (c Course) VenueIn(p chat.PlatformName, space chat.SpaceID) (Venue, bool) {
	for _, v := range c.Venues() {
		if v.Platform == p && (space == "" || v.Space == space) {
			return v, true
		}
	}
	return Venue{}, false
}

// HasVenue reports whether a channel is one of the course's.
func (c Course) HasVenue(v Venue) bool { return v.Channel != "" && slices.Contains(c.Venues(), v) }

// AddVenue has the course take place in a further channel, which has no course.
func (s *Scope) AddVenue(v Venue) {
	s.Course.Others = append(slices.Clone(s.Course.Others), v)
	s.SaveCourse()
	channels.Put(s.Tx, v.key(), s.Course.ID)
	bySpace.Put(s.Tx, store.K(string(v.Platform), string(v.Space)).Int(s.Course.ID), s.Course.ID)
}

// RemoveVenue frees a channel that is not the course's home.
func (s *Scope) RemoveVenue(v Venue) {
	s.Course.Others = slices.Clone(s.Course.Others)
	s.Course.Others[slices.Index(s.Course.Others, v)].Removed = true
	s.SaveCourse()
	channels.Delete(s.Tx, v.key())
	if _, stays := s.Course.VenueIn(v.Platform, v.Space); !stays {
		bySpace.Delete(s.Tx, store.K(string(v.Platform), string(v.Space)).Int(s.Course.ID))
	}
}

// Address reaches the venue's channel.
func (v Venue) Address() Address {
	return Address{chat.Address{Space: v.Space, Channel: v.Channel}, v.Platform}
}

func (v Venue) key() store.Key { return channelKey(v.Platform, v.Space, v.Channel) }

// An Address reaches a person, or a channel, on a platform.
type Address struct {
	chat.Address
	Platform chat.PlatformName `json:"platform,omitempty"` // empty for the course's home platform
}

// Complete fills in the platform and the space that an address leaves to the course.
func (c Course) Complete(a Address) Address {
	a.Platform = cmp.Or(a.Platform, c.Platform)
	if v, ok := c.VenueIn(a.Platform, a.Space); ok {
		a.Space = v.Space
	}
	return a
}

// AddressOf returns where a member is told things: by the login with which they
// last spoke to the course. It has no User for a roster row that nobody has claimed.
func (s *Scope) AddressOf(id MemberID) Address {
	id = s.Person(id).User
	if id == "" {
		return Address{}
	}
	if m, _ := s.Member(id); m.Via.User != "" {
		return m.Via
	}
	return s.Course.OwnAddress(id)
}

// OwnAddress reaches a member by the login from which their id was made.
func (c Course) OwnAddress(id MemberID) Address {
	l := c.LoginOf(id)
	return c.Complete(Address{chat.Address{User: l.User}, l.Platform})
}
