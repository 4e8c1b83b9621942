// Package course holds what every feature shares: courses, their people,
// their activities and dates, extensions, and the audit record.
//
// Features work through a [Scope], which is one course in one transaction at
// one moment. Every key that it makes starts with the course's id, which is
// how nothing crosses from one course to another.
package course

import (
	"sync"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/store"
)

// A Course is one class, or one community's competitions.
type Course struct {
	ID       int64             `json:"id"`
	Platform chat.PlatformName `json:"platform"`
	Space    chat.SpaceID      `json:"space"`
	Channel  chat.ChannelID    `json:"channel"` // empty for the commons
	// Others are its further venues. The three fields above are its home.
	Others   []Venue   `json:"venues,omitempty"`
	Title    string    `json:"title"`
	Timezone string    `json:"timezone,omitempty"` // empty for UTC
	Members  Admission `json:"members"`
	Language string    `json:"language,omitempty"` // a tag, or empty for English
	Archived bool      `json:"archived,omitempty"`
	// Draft says that staff have not yet done anything in it. Until
	// they do, nothing else finds the course.
	Draft bool `json:"draft,omitempty"`
}

// An Admission says who may take part in a course.
type Admission string

// The admissions.
const (
	ByChannel Admission = "channel" // whoever has used a command in its channel
	Anyone    Admission = "anyone"
	ByRoster  Admission = "roster"
)

var (
	courses  = store.NewTable[Course]("course")
	bySpace  = store.NewTable[int64]("course.space")
	channels = store.NewTable[int64]("course.channel") // an archived course has none
)

func channelKey(p chat.PlatformName, space chat.SpaceID, channel chat.ChannelID) store.Key {
	return store.K(string(p), string(space), string(channel))
}

// Get returns a course by its id.
func Get(tx *store.Tx, id int64) (Course, bool) { return courses.Get(tx, store.K().Int(id)) }

// All returns every course of every platform, each space's commons included.
func All(tx *store.Tx) []Course { return courses.All(tx, store.K()) }

// InChannel returns the course that lives in a channel.
func InChannel(tx *store.Tx, p chat.PlatformName, space chat.SpaceID, channel chat.ChannelID) (Course, bool) {
	id, ok := channels.Get(tx, channelKey(p, space, channel))
	if !ok {
		return Course{}, false
	}
	return Get(tx, id)
}

// InSpace returns a space's courses, archived ones too, but not its commons.
func InSpace(tx *store.Tx, p chat.PlatformName, space chat.SpaceID) []Course {
	return getAll(tx, bySpace.All(tx, store.K(string(p), string(space))))
}

func getAll(tx *store.Tx, ids []int64) []Course {
	var found []Course
	for _, id := range ids {
		if c, ok := Get(tx, id); ok && !c.IsCommons() && !c.Draft {
			found = append(found, c)
		}
	}
	return found
}

// Create makes a draft course in a channel that has none.
func Create(tx *store.Tx, p chat.PlatformName, space chat.SpaceID, channel chat.ChannelID) Course {
	c := Course{ID: tx.Next("course"), Platform: p, Space: space, Channel: channel, Title: DefaultTitle, Members: ByChannel, Draft: true}
	if c.IsCommons() {
		c.Title, c.Members, c.Draft = "Practice", Anyone, false
	}
	channels.Put(tx, channelKey(p, space, channel), c.ID)
	bySpace.Put(tx, store.K(string(p), string(space)).Int(c.ID), c.ID)
	courses.Put(tx, store.K().Int(c.ID), c)
	return c
}

// MayStart returns a refusal if the platform keeps courses out of a space. It
// cannot keep them out of one that has a course, or of the first to start one.
func MayStart(tx *store.Tx, p chat.Platform, space chat.SpaceID) error {
	gatekeeper, guarded := p.(chat.Gatekeeper)
	if !guarded {
		return nil
	}
	admitted, advice := gatekeeper.Admits(space)
	if admitted || len(InSpace(tx, p.Name(), space)) > 0 {
		return nil
	}
	if onPlatform := getAll(tx, bySpace.All(tx, store.K(string(p.Name())))); len(onPlatform) == 0 {
		return nil
	}
	return refusal.Forbidden("No course can be started here. %s", advice)
}

// DefaultTitle is the title of a course that was given none.
const DefaultTitle = "Untitled course"

// Commons returns the course that stands in for those of a space who are in
// none. It has no channel and no staff, and only the practice contest.
func Commons(tx *store.Tx, p chat.PlatformName, space chat.SpaceID) Course {
	if c, ok := InChannel(tx, p, space, ""); ok {
		return c
	}
	return Create(tx, p, space, "")
}

// IsCommons reports whether c is a space's [Commons].
func (c Course) IsCommons() bool { return c.Channel == "" }

// SaveCourse stores changes made to s.Course. Archiving frees its channels.
func (s *Scope) SaveCourse() {
	c := s.Course
	courses.Put(s.Tx, store.K().Int(c.ID), c)
	for _, v := range c.Venues() {
		if id, _ := channels.Get(s.Tx, v.key()); c.Archived && id == c.ID {
			channels.Delete(s.Tx, v.key())
		}
	}
}

// zones saves reading the zone database for every date.
var zones sync.Map

// Zone returns the course's time zone.
func (c Course) Zone() *time.Location {
	if zone, ok := zones.Load(c.Timezone); ok {
		return zone.(*time.Location)
	}
	zone, err := time.LoadLocation(c.Timezone)
	if err != nil { // it was checked when it was set, and zones are not withdrawn
		zone = time.UTC
	}
	zones.Store(c.Timezone, zone)
	return zone
}
