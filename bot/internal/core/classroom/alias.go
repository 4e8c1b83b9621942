package classroom

import (
	"github.com/agon-chat/agon/bot/internal/core/boardname"
	"github.com/agon-chat/agon/bot/internal/core/course"
)

// SetAlias chooses the caller's name on boards, or with "none" drops it. It returns the name that boards now show.
func (r Classroom) SetAlias(by course.Participant, typed string) (string, error) {
	var taken []string
	for _, f := range r.Features {
		if f.Names != nil {
			taken = append(taken, f.Names(by.Scope)...)
		}
	}
	name, err := boardname.ForPerson(by.Scope, by.ID, typed, taken)
	if err != nil {
		return "", err
	}
	me, _ := by.Member(by.ID)
	me.Alias = name
	by.SaveMember(me)
	for _, f := range r.Features {
		if f.Renamed != nil {
			f.Renamed(by.Scope)
		}
	}
	return by.Person(me.User).Public, nil
}
