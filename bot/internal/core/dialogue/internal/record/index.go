package record

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/store"
)

// An ActiveSession is what the indexes hold of a session under way: enough to tell
// whether its transcript needs to be read at all.
type ActiveSession struct {
	Ref
	Course       int64             `json:"course"`
	Live         bool              `json:"live,omitempty"`
	Conversation chat.ChannelID    `json:"conversation,omitempty"`
	Platform     chat.PlatformName `json:"platform,omitempty"`   // of the conversation, if the session has a Via
	TimeLimit    time.Duration     `json:"time_limit,omitempty"` // the version's
	Allowed      time.Duration     `json:"allowed,omitempty"`    // the session's
	Closes       time.Time         `json:"closes,omitzero"`
}

// An AttemptRef names an attempt in any course.
type AttemptRef struct {
	Ref
	Course int64 `json:"course"`
}

// A person and a conversation may have sessions of several courses, so two of
// these are keyed by platform.
var (
	sessions       = store.NewTable[ActiveSession]("dialogue.seat")
	activeByPerson = store.NewTable[ActiveSession]("dialogue.seat.person")
	conversations  = store.NewTable[AttemptRef]("dialogue.conversation")
	untold         = store.NewTable[Ref]("dialogue.untold")
)

func (at *Attempt) active(s *course.Scope) ActiveSession {
	return ActiveSession{
		Ref: at.Ref, Course: s.Course.ID, Live: at.Live(), Conversation: at.Link.Conversation, Platform: at.Link.Via.Platform,
		TimeLimit: at.TimeLimit, Allowed: at.Session.Terms.TimeLimit, Closes: at.Session.Terms.Closes.UTC(),
	}
}

func (r Ref) personKey(s *course.Scope) store.Key {
	return loginKey(s.Course.LoginOf(r.User)).Int(r.ID)
}

func loginKey(l course.Login) store.Key {
	return store.K(string(l.Platform), string(l.User))
}

// index writes only what has changed, which in most turns is nothing.
func (at *Attempt) index(s *course.Scope, underWay, isUntold bool) {
	key, active := at.key(s), at.active(s)
	switch old, had := sessions.Get(s.Tx, key); {
	case underWay && old != active:
		sessions.Put(s.Tx, key, active)
		activeByPerson.Put(s.Tx, at.personKey(s), active)
	case !underWay && had:
		sessions.Delete(s.Tx, key)
		activeByPerson.Delete(s.Tx, at.personKey(s))
	}
	if isUntold {
		untold.Put(s.Tx, key, at.Ref)
	} else if !underWay && untold.Has(s.Tx, key) {
		untold.Delete(s.Tx, key)
	}
}

// Active returns an assignment's sessions under way.
func Active(s *course.Scope, id course.ActivityID) []ActiveSession {
	return sessions.All(s.Tx, s.Key(string(id)))
}

// ActiveOf returns a person's sessions under way in all courses, under any of their logins, oldest first.
func ActiveOf(tx *store.Tx, l course.Login) (sessions []ActiveSession) {
	for _, l := range course.Account(tx, l) {
		sessions = append(sessions, activeByPerson.All(tx, loginKey(l))...)
	}
	slices.SortFunc(sessions, func(a, b ActiveSession) int { return cmp.Compare(a.ID, b.ID) })
	return sessions
}

// LiveConversations lists a platform's conversations of live sessions.
func LiveConversations(tx *store.Tx, p chat.PlatformName) []chat.ChannelID {
	var live []chat.ChannelID
	for key, active := range activeByPerson.Scan(tx, store.K()) {
		here := active.Platform == p || active.Platform == "" && strings.HasPrefix(string(key), string(store.K(string(p))))
		if here && active.Live && active.Conversation != "" {
			live = append(live, active.Conversation)
		}
	}
	return live
}

// Untold returns the attempts whose students have yet to hear of their grades.
func Untold(s *course.Scope, id course.ActivityID) []Ref { return untold.All(s.Tx, s.Key(string(id))) }

// InConversation returns the attempt that was last played in a conversation.
func InConversation(tx *store.Tx, p chat.PlatformName, id chat.ChannelID) (AttemptRef, bool) {
	return conversations.Get(tx, store.K(string(p), string(id)))
}

// TakeConversation makes a conversation the attempt's.
func (at *Attempt) TakeConversation(s *course.Scope, id chat.ChannelID) {
	at.Link.Conversation = id
	conversations.Put(s.Tx, store.K(string(at.Address(s).Platform), string(id)), AttemptRef{at.Ref, s.Course.ID})
}

// LoseConversation leaves the attempt with none.
func (at *Attempt) LoseConversation(s *course.Scope) {
	if place, _ := InConversation(s.Tx, at.Address(s).Platform, at.Link.Conversation); place.Ref == at.Ref {
		conversations.Delete(s.Tx, store.K(string(at.Address(s).Platform), string(at.Link.Conversation)))
	}
	at.Link.Conversation = ""
}

// Check returns an error if a course's attempts and indexes contradict one another.
func Check(s *course.Scope) error {
	var underWay, untoldCount int
	for key, at := range Everything(s) {
		if err := at.check(s, key); err != nil {
			return fmt.Errorf("attempt %d of %s at %q %w", at.Number, at.User, at.Assignment, err)
		}
		if at.UnderWay() {
			underWay++
		}
		if at.Untold {
			untoldCount++
		}
	}
	for _, at := range direct.Scan(s.Tx, s.Key()) {
		if at.Untold {
			untoldCount++
		}
	}
	if sessions.Count(s.Tx, s.Key()) != underWay || untold.Count(s.Tx, s.Key()) != untoldCount {
		return fmt.Errorf("the indexes do not have %d sessions under way and %d grades untold", underWay, untoldCount)
	}
	return nil
}

func (at *Attempt) check(s *course.Scope, key store.Key) error {
	before, after := at.Ref, at.Ref
	before.Number, after.Number = at.Number-1, at.Number+1
	active, _ := sessions.Get(s.Tx, key)
	personal, listed := activeByPerson.Get(s.Tx, at.personKey(s))
	live := 0
	for _, other := range activeByPerson.All(s.Tx, loginKey(s.Course.LoginOf(at.User))) {
		if other.Live {
			live++
		}
	}
	for fault, found := range map[string]bool{
		"is misfiled":                         key != at.key(s) || at.Number > 1 && !attempts.Has(s.Tx, before.key(s)),
		"has no assignment":                   !at.Preview() && !assignments.Has(s.Tx, s.Key(string(at.Assignment))),
		"has a later one, but was not played": !at.Played() && attempts.Has(s.Tx, after.key(s)),
		"differs from its index":              listed != at.UnderWay() || listed && (active != at.active(s) || personal != active),
		"differs from its summary":            !at.matchesSummaries(s),
		"belongs to someone with two live":    live > 1,
		"has a score, but was not played":     at.Marked() && !at.Played(),
		"has lost its grade":                  at.Session.Grade != nil && len(at.Grades) == 0,
	} {
		if found {
			return errors.New(fault)
		}
	}
	return nil
}
