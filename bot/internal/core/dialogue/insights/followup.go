package insights

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

// followUpsOf returns the assignments, but for withdrawn ones, that follow up one of an assignment's misconceptions.
func followUpsOf(s *course.Scope, id course.ActivityID, misconception string) []record.Assignment {
	return slices.DeleteFunc(record.Assignments(s), func(as record.Assignment) bool {
		return as.Withdrawn || as.Follows == nil || as.Follows.Assignment != id || as.Follows.Misconception.ID != misconception
	})
}

// A Plan is a follow-up that has not been set: an error, and the students who make it.
type Plan struct {
	Assignment course.ActivityID
	Misconception
}

// PlanFollowUp finds the students who make an error. It only reads, and reads all of the assignment's attempts.
func PlanFollowUp(by course.Teacher, id course.ActivityID, misconception string) (Plan, error) {
	r, err := Of(by.Staff(), id, "")
	if err != nil {
		return Plan{}, err
	}
	var known []string
	for _, m := range r.Misconceptions {
		switch {
		case !strings.EqualFold(m.ID, misconception):
			known = append(known, m.ID)
		case len(m.Students) == 0:
			return Plan{}, refusal.Conflict("Nobody's work on `%s` has shown `%s` so far, so there is nobody to follow up.", id, m.ID).At("misconception")
		default:
			return Plan{id, m}, nil
		}
	}
	if len(known) == 0 {
		return Plan{}, refusal.NotFound("`%s` has no misconceptions. List some in its template, or have them discovered.", id).At("misconception")
	}
	return Plan{}, refusal.NotFound("`%s` has no misconception `%s`. %s",
		id, phrase.Shorten(misconception, 60), phrase.Hint(misconception, known)).At("misconception")
}

// A FollowUpNotice tells one student that an assignment has opened which is not for the whole class. It does not say why.
type FollowUpNotice struct {
	User course.MemberID
	report.Card
}

// Announce tells some of a follow-up's students that it is open, unless it has closed for them.
func Announce(s *course.Scope, as record.Assignment, students []course.MemberID) {
	for _, user := range students {
		if terms := s.Terms(as.Activity, user); !terms.Closed(s.Now) {
			s.Notify(FollowUpNotice{user, report.CardOf(s, as, terms)})
		}
	}
}

// FollowedUp is what setting a follow-up did.
type FollowedUp struct {
	activity.Change
	Added, Students int // those for whom it is newly set, and all of them
}

// SetFollowUp sets an assignment of that kind for just a plan's students. If the plan's error has a
// follow-up of that id, or with no id has any, the students who have made the error since are added to it.
func SetFollowUp(by course.Teacher, kind activity.Kind, p Plan, id string, settings setting.Values) (FollowedUp, error) {
	id = strings.ToLower(strings.TrimSpace(id))
	earlier := followUpsOf(by.Scope, p.Assignment, p.ID)
	if id == "" && len(earlier) > 0 {
		id = string(earlier[len(earlier)-1].ID)
	}
	id = cmp.Or(id, freeID(by.Scope, p.Assignment))
	old, taken := by.Activity(course.ActivityID(id))
	if taken && !slices.ContainsFunc(earlier, func(as record.Assignment) bool { return as.ID == old.ID }) {
		return FollowedUp{}, refusal.Conflict("`%s` is taken. Give this follow-up another id.", id).At("id")
	}
	if was := record.Of(by.Scope, old).Template; taken && strings.EqualFold(settings["template"], was) {
		delete(settings, "template") // so that it keeps its version
	} else if taken {
		return FollowedUp{}, refusal.Conflict("`%s` already follows up this error, with the template `%s`. "+
			"Name that template to add students to it, or give a second follow-up an `id` of its own.", id, was).At("template")
	}
	change, err := activity.Configure(by, limited{kind, record.Origin{Assignment: p.Assignment, Misconception: p.Count.Misconception}}, id, settings)
	if err != nil {
		return FollowedUp{}, err
	}
	as := record.Of(by.Scope, change.Activity)
	var added []course.MemberID
	for _, student := range p.Students {
		if _, exists := by.Member(student.User); exists && !by.IsSetFor(as.Activity, student.User) {
			by.AddToAudience(as.ID, student.User)
			added = append(added, student.User)
		}
	}
	if as.Opened {
		Announce(by.Scope, as, added)
	}
	return FollowedUp{change, len(added), len(by.Audience(as.ID))}, nil
}

// freeID makes an id for a follow-up. Students read it, so it does not name the error.
func freeID(s *course.Scope, of course.ActivityID) string {
	stem := fmt.Sprintf("%.26s-followup", of)
	for id, n := stem, 2; ; id, n = fmt.Sprintf("%s-%d", stem, n), n+1 {
		if _, taken := s.Activity(course.ActivityID(id)); !taken {
			return id
		}
	}
}

// limited is the kind of assignments, but marks one as a follow-up before it can open and be posted to the class.
type limited struct {
	activity.Kind
	origin record.Origin
}

func (k limited) Configure(s *course.Scope, a *course.Activity, isNew bool, settings setting.Values) error {
	a.Limited = true
	if err := k.Kind.Configure(s, a, isNew, settings); err != nil {
		return err
	}
	as := record.Of(s, *a)
	as.Follows = &k.origin
	as.Save(s)
	return nil
}
