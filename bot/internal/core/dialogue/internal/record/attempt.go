package record

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/session"
	"github.com/agon-chat/agon/store"
)

// A Ref names an attempt.
type Ref struct {
	Assignment course.ActivityID `json:"assignment,omitempty"` // empty for a preview
	User       course.MemberID   `json:"user"`
	// Number counts a person's attempts from 1. A session with no turn uses
	// none, so the next takes its number and its place. ID tells them apart.
	// The number 0 is for a score that was given without an attempt; see [Ref.Direct].
	Number int   `json:"number"`
	ID     int64 `json:"id"`
}

// Preview reports whether the attempt is staff's trial of a template.
func (r Ref) Preview() bool { return r.Assignment == "" }

func (r Ref) key(s *course.Scope) store.Key {
	return s.Key(string(r.Assignment), string(r.User)).Int(int64(r.Number))
}

// Lane names the lane for one kind of the attempt's jobs.
func (r Ref) Lane(s *course.Scope, pool job.Pool, purpose string) job.Lane {
	return s.Lane(pool, "dialogue", purpose, strconv.FormatInt(r.ID, 10))
}

// An Attempt is a session, with all that the bot keeps beside it.
type Attempt struct {
	Ref
	Title    string `json:"title"`
	Template string `json:"template"`
	Version  int    `json:"version"` // 0 for a draft
	// TimeLimit is the version's, before any extension.
	TimeLimit time.Duration    `json:"time_limit,omitempty"`
	Session   *session.Session `json:"session"`
	// Draft is the draft that a preview began with, which may have been edited since.
	Draft *template.Version `json:"draft,omitempty"`
	// Tags say which misconceptions the transcript shows. They are for staff only.
	Tags []session.Tag `json:"tags,omitempty"`

	Link    Link    `json:"line,omitzero"`
	Trouble Trouble `json:"trouble,omitzero"`

	Grades    []transcripts.Grade    `json:"grades,omitempty"` // the model's, oldest first
	Overrides []transcripts.Override `json:"overrides,omitempty"`
	Appeals   []Appeal               `json:"appeals,omitempty"`
	Released  bool                   `json:"released,omitempty"` // by staff
	Untold    bool                   `json:"untold,omitempty"`   // the student has yet to hear of the grade that stands
	Restored  bool                   `json:"restored,omitempty"` // staff have made up for a close that cut it short

	// Withheld says that this is a student's view, from which a grade was taken.
	Withheld bool `json:"-"`
	// DaysLate and Penalty follow from the student's present terms, and are set when the attempt is loaded.
	DaysLate int     `json:"-"`
	Penalty  float64 `json:"-"` // out of 100

	isSummary bool // it comes from [Assignment.Summaries]
	stuck     bool // set only for a summary
}

// A Link is the state of the connection between a session and its student.
type Link struct {
	// Via is the login with which the session is played. It is zero for the student's own, at the course's home.
	Via          course.Address `json:"via,omitzero"`
	Conversation chat.ChannelID `json:"conversation,omitempty"` // empty until it is open, and if it is lost
	Greeting     bool           `json:"greeting,omitempty"`     // the message that opens or resumes it is on its way
	Sending      int            `json:"sending,omitempty"`      // the revision of the reply that is on its way
	Unread       int            `json:"unread,omitempty"`       // messages that wait for a download
	Flooded      bool           `json:"flooded,omitempty"`      // the student was told to wait for the reply
	Left         time.Time      `json:"left,omitzero"`          // when they last left
	Wake         time.Time      `json:"wake,omitzero"`          // what the timer is set for
	Waiting      bool           `json:"waiting,omitempty"`      // the timer for a long wait on the model is set
	Ended        bool           `json:"ended,omitempty"`        // advance has already handled the end of the session
}

// Trouble is how the model is failing a session.
type Trouble struct {
	Reason     string          `json:"reason,omitempty"` // for staff
	Failure    session.Failure `json:"failure,omitempty"`
	BadAnswers int             `json:"bad_answers,omitempty"`
	Told       bool            `json:"told,omitempty"`    // the student has heard why they wait
	GaveUp     bool            `json:"gave_up,omitempty"` // the model is asked no more
}

// UnderWay reports whether the session has yet to end.
func (at *Attempt) UnderWay() bool { return at.Session.Status == session.InProgress }

// Live reports whether the student's messages are its turns.
func (at *Attempt) Live() bool { return at.UnderWay() && !at.Session.Away() }

// Played reports whether it has ended, and used an attempt.
func (at *Attempt) Played() bool { return !at.UnderWay() && at.Session.Turns > 0 }

// HandedIn reports whether it has ended in a way that earns a grade.
func (at *Attempt) HandedIn() bool { return at.Played() && at.Session.Status != session.Abandoned }

// stuckAfter is how many turns with no progress make a student stuck, as for the first hint.
const stuckAfter = 3

// Stuck reports whether the session is under way, and has made no progress for some turns.
func (at *Attempt) Stuck() bool {
	if at.isSummary {
		return at.stuck
	}
	return at.UnderWay() && !at.Session.Terms.Worksheet && at.Session.Stalled() >= stuckAfter
}

// Status is the session's, but that a worksheet awaits review only until it has had one.
func (at *Attempt) Status() session.Status {
	if at.Session.Status == session.AwaitingReview && at.Marked() {
		return at.Session.Ending.Status()
	}
	return at.Session.Status
}

var attempts = store.NewTable[*Attempt]("dialogue.attempt")

// Get returns an attempt, or false if it has been erased or replaced.
func Get(s *course.Scope, r Ref) (*Attempt, bool) {
	if r.Direct() {
		d, ok := direct.Get(s.Tx, r.key(s))
		return d.attempt(), ok && d.ID == r.ID
	}
	at, ok := attempts.Get(s.Tx, r.key(s))
	if ok {
		at.setLateness(s)
	}
	return at, ok && at.ID == r.ID
}

// AttemptsOf returns a person's attempts at an assignment.
func AttemptsOf(s *course.Scope, id course.ActivityID, user course.MemberID) Attempts {
	all := attempts.All(s.Tx, s.Key(string(id), string(user)))
	for _, at := range all {
		at.setLateness(s)
	}
	return all
}

// ByPerson yields each person's attempts at an assignment, holding only theirs in memory.
func ByPerson(s *course.Scope, id course.ActivityID) iter.Seq[Attempts] {
	return groupByPerson(func(yield func(*Attempt) bool) {
		a, _ := s.Activity(id)
		for _, at := range attempts.Scan(s.Tx, s.Key(string(id))) {
			at.setPenalty(s, a, at.lastTurn())
			if !yield(at) {
				return
			}
		}
	})
}

func groupByPerson(all iter.Seq[*Attempt]) iter.Seq[Attempts] {
	return func(yield func(Attempts) bool) {
		var theirs Attempts
		for at := range all {
			if len(theirs) > 0 && theirs[0].User != at.User {
				if !yield(theirs) {
					return
				}
				theirs = nil
			}
			theirs = append(theirs, at)
		}
		if len(theirs) > 0 {
			yield(theirs)
		}
	}
}

// Everything yields all the course's attempts, previews too.
func Everything(s *course.Scope) iter.Seq2[store.Key, *Attempt] { return attempts.Scan(s.Tx, s.Key()) }

// EverythingOf returns all of a person's attempts in the course, any preview first.
func EverythingOf(s *course.Scope, user course.MemberID) Attempts {
	all := AttemptsOf(s, "", user)
	for _, id := range s.ActivityIDs(course.Assignment, true) {
		all = append(all, AttemptsOf(s, id, user)...)
	}
	return all
}

// Save stores an attempt, and keeps the indexes true to it.
func (at *Attempt) Save(s *course.Scope) {
	if at.isSummary {
		panic("record: a summary is saved in place of its attempt")
	}
	if at.Direct() {
		direct.Put(s.Tx, at.key(s), directScore{at.Ref, at.Title, at.Overrides, at.Released, at.Untold})
	} else {
		attempts.Put(s.Tx, at.key(s), at)
		at.summarize(s)
	}
	at.index(s, at.UnderWay(), at.Untold)
	if at.Marked() {
		s.NoteGrades(at.Assignment)
	}
	if at.OnSite() {
		s.WorkChanged(at.User)
	}
}

// Delete removes an attempt from the store.
func (at *Attempt) Delete(s *course.Scope) {
	if at.Direct() {
		direct.Delete(s.Tx, at.key(s))
	} else {
		attempts.Delete(s.Tx, at.key(s))
		at.deleteSummaries(s)
	}
	at.index(s, false, false)
	at.LoseConversation(s)
}

// Exists reports whether a person still has an attempt of that number, which may be a later session.
func Exists(s *course.Scope, r Ref) bool { return attempts.Has(s.Tx, r.key(s)) }

// MayArchive reports whether the session has ended, and no live dialogue of the
// student's may be using its conversation.
func (at *Attempt) MayArchive(s *course.Scope) bool {
	otherLive := func(other ActiveSession) bool { return other.Live && other.Course == s.Course.ID && other.ID != at.ID }
	return !at.UnderWay() && !slices.ContainsFunc(ActiveOf(s.Tx, s.Course.LoginOf(at.User)), otherLive)
}

// Address reaches the student in the attempt's conversation or, if it has none, by DM.
func (at *Attempt) Address(s *course.Scope) course.Address {
	a := cmp.Or(at.Link.Via, s.Course.OwnAddress(at.User))
	a.Channel = at.Link.Conversation
	return a
}

// OnSite reports whether the session is played on the site, and not in chat.
func (at *Attempt) OnSite() bool { return at.Link.Via.Platform == course.Web }
