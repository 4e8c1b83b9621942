package report

import (
	"cmp"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/session"
)

// A Card presents an assignment.
type Card struct {
	ID                 course.ActivityID
	Title, Description string
	Task               *Task // nil for a student before it opens
	// Rubric and Readings are empty whenever Task is nil, and Rubric also if the assignment hides it.
	Rubric       session.Rubric
	PassMark     int       // the least score that passes by the Rubric
	Readings     []Reading // [Readings] returns their files
	Terms        course.Terms
	TimeLimit    time.Duration
	Points, Late float64 // as in a course.Activity
	// Held says that grades are not shown at once. ReleaseAtClose is as in a [Result].
	Held, ReleaseAtClose bool
}

// An OpenedNotice tells the class that an assignment has opened.
type OpenedNotice struct {
	Card
	// ReadingsCame says that the class has had the card before, when a reading was still awaited and nobody could start.
	ReadingsCame bool
}

// CardOf returns an assignment's card under some terms.
func CardOf(s *course.Scope, as record.Assignment, terms course.Terms) Card {
	v := as.Version(s)
	c := Card{
		ID: as.ID, Title: v.Title, Description: v.Description, Task: new(TaskOf(v.Brief, as.Theme)),
		Terms: terms, Points: as.Points, Late: as.Late, TimeLimit: record.Allowed(v.TimeLimit, terms),
		Held: as.Release != record.AtOnce, ReleaseAtClose: releasesAtClose(as),
		Readings: v.Readings,
	}
	if !as.HideRubric && len(v.Materials.Rubric) > 0 {
		c.Rubric, c.PassMark = v.Materials.Rubric, cmp.Or(v.Materials.PassMark, session.PassMark)
	}
	return c
}

// Shown is an assignment as one person finds it.
type Shown struct {
	Card
	Standing activity.Standing
	Version  string // such as "night-bus@2"; empty unless they are staff
}

// Show returns an assignment's card, and the caller's standing. Only staff read the task before it opens.
func Show(by course.Participant, id course.ActivityID) (Shown, error) {
	as, err := record.Named(by.Scope, by.FindActivity, id)
	if err != nil {
		return Shown{}, err
	}
	shown := Shown{Card: CardOf(by.Scope, as, by.Terms(as.Activity, by.ID)), Standing: StandingOf(by.Scope, as, by.ID)}
	if by.IsTeacher() {
		shown.Version = as.Version(by.Scope).Name()
	} else if by.Now.Before(shown.Terms.Opens) {
		shown.Task, shown.Rubric, shown.Readings = nil, nil, nil
	}
	return shown, nil
}

// A Standing is the Detail of an assignment's activity.Standing.
type Standing struct {
	// Main is the attempt that counts, or else the latest. It is nil if none has begun and staff have given no score.
	Main *Result
	// Used says that an attempt has had a turn.
	Used bool
	// UnderWay is the latest attempt, if it has yet to end. It may be Main.
	UnderWay *Session
	// MayStart says that the person is not done, and can start an attempt now.
	MayStart bool
}

// StandingOf says how a person is doing, in terms that they may see.
func StandingOf(s *course.Scope, as record.Assignment, user course.MemberID) activity.Standing {
	return standing(s, as, user, as.ShownTo(s, user))
}

// StandingForStaff is like [StandingOf], but includes a grade that is held back.
func StandingForStaff(s *course.Scope, as record.Assignment, user course.MemberID) (_ activity.Standing, held, needsReview bool) {
	all := record.WorkOf(s, as.ID, user)
	best, scored := all.Counting()
	return standing(s, as, user, all), scored && as.Holds(s, best), studentOf(all).NeedsReview
}

func standing(s *course.Scope, as record.Assignment, user course.MemberID, mine record.Attempts) activity.Standing {
	terms := s.Terms(as.Activity, user)
	latest, begun := mine.Latest()
	main, _ := mine.Begun().Main()

	detail := Standing{Used: mine.Used() > 0}
	underWay := begun && latest.UnderWay()
	noneLeft := mine.Used() >= terms.Attempts
	done := detail.Used && (!underWay || latest != main) && (main.HandedIn() || main.Marked() || noneLeft)
	if best, scored := mine.Counting(); scored {
		detail.Main = new(describe(s, as, best, mine))
		done = done || detail.Main.Mark.Excused
	} else if detail.Used || underWay {
		detail.Main = new(describe(s, as, main, mine))
	}
	if underWay {
		detail.UnderWay = new(SessionOf(s, latest))
	}
	detail.MayStart = !underWay && !noneLeft && !done && terms.Open(s.Now)
	return activity.Standing{Done: done, Spent: !underWay && noneLeft, Detail: detail}
}
