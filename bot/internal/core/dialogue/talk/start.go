package talk

import (
	"cmp"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/session"
)

// Started is what came of starting or resuming a dialogue. Unless one of its
// flags is set, a [GreetedNotice] will answer at the address that the caller gave.
type Started struct {
	Title string
	// Opening says that an earlier request is still opening its conversation.
	Opening bool
	// OverBudget says that nothing was started, and that staff have been told why.
	OverBudget bool
	// Paused is the title of the dialogue that was left for this one. It is set only on the site, where no notice follows.
	Paused string
}

// A BarredError is the cause of a refusal to start: it is too early or too late, or no attempt is left.
type BarredError struct{ HasReport bool }

func (BarredError) Error() string { return "no attempt can start" }

// Start begins an attempt at an assignment, or goes back to the one under way.
func (d Dialogues) Start(by course.Participant, id course.ActivityID, replyTo course.Address) (Started, error) {
	as, err := record.Named(by.Scope, by.FindActivity, id)
	if err != nil {
		return Started{}, err
	}
	terms := by.Terms(as.Activity, by.ID)
	mine := record.AttemptsOf(by.Scope, id, by.ID)
	latest, begun := mine.Latest()
	barred := BarredError{HasReport: mine.Used() > 0}
	switch {
	case begun && latest.UnderWay():
		return d.takeUp(by, latest, Greeting{ReplyTo: replyTo})
	case by.At.Before(terms.Opens):
		return Started{}, refusal.Conflict("*%s* opens %s.", as.Title, by.Date(terms.Opens)).Because(barred)
	case terms.Closed(by.At):
		return Started{}, refusal.Conflict("*%s* closed %s. The staff can give you an extension.", as.Title, by.Date(terms.Closes)).Because(barred)
	case mine.Used() >= terms.Attempts:
		used := phrase.Count(mine.Used(), "attempt", "attempts")
		return Started{}, refusal.Conflict("You have used %s at *%s*, and have none left. The staff can give you another.", used, as.Title).Because(barred)
	case d.Agent != nil && as.OverBudget(by.Scope):
		as.BudgetReached(by.Scope) // a refusal would undo this
		return Started{Title: as.Title, OverBudget: true}, nil
	}
	v := as.Version(by.Scope)
	ref := record.Ref{Assignment: id, User: by.ID, Number: mine.Used() + 1}
	return d.begin(by, ref, v, session.Terms{Theme: as.Theme, TimeLimit: record.Allowed(v.TimeLimit, terms), Closes: terms.Closes}, replyTo)
}

// Preview has staff play a template's draft, or a version, as a student would. It counts nowhere.
func (d Dialogues) Preview(by course.Teacher, name, theme string, replyTo course.Address) (Started, error) {
	v, err := template.Draft(by.Scope, name)
	if err != nil {
		return Started{}, err
	}
	return d.begin(by.Participant(), record.Ref{User: by.ID, Number: 1}, v, session.Terms{Theme: theme, TimeLimit: v.TimeLimit}, replyTo)
}

// begin makes a session. It takes the place, and the conversation, of one that used no attempt.
func (d Dialogues) begin(by course.Participant, ref record.Ref, v template.Version, terms session.Terms, replyTo course.Address) (Started, error) {
	terms.Worksheet = d.Agent == nil
	if err := v.RefuseAwaited(); err != nil {
		return Started{}, err
	}
	if l := by.LanguageOf(by.Caller); l != nil {
		terms.Language = l.Tag()
	}
	e := v.Exercise(by.Scope)
	e.Brief.StudentsLanguage = !ref.Preview() && record.Find(by.Scope, ref.Assignment).StudentsLanguage
	played, err := e.Start(terms, by.At)
	if err != nil {
		return Started{}, err
	}
	ref.ID = by.Tx.Next("dialogue.session")
	at := &record.Attempt{Ref: ref, Title: v.Title, Template: v.Template, Version: v.Number, TimeLimit: v.TimeLimit, Session: played}
	if v.IsDraft() {
		at.Draft = &v
	}
	if old, ok := record.AttemptsOf(by.Scope, ref.Assignment, ref.User).Latest(); ok && old.Number == ref.Number {
		at.Link.Via, at.Link.Conversation = old.Link.Via, old.Link.Conversation
		if !ref.Preview() {
			at.Session.OpenAs(old.Session)
		}
		discard(by.Scope, old)
	}
	return d.takeUp(by, at, Greeting{ReplyTo: replyTo})
}

// A ResumeInput says which of the caller's sessions in the course to go back to. It need name none.
type ResumeInput struct {
	Assignment course.ActivityID
	Session    int64
	Anew       bool // in a new conversation
	ReplyTo    course.Address
}

// Resume makes a session the caller's live one again.
func (d Dialogues) Resume(by course.Participant, in ResumeInput) (Started, error) {
	sessions := slices.DeleteFunc(activeSessions(by.Visitor(), in.Session), func(active record.ActiveSession) bool {
		return active.Course != by.Course.ID || in.Assignment != "" && active.Assignment != in.Assignment
	})
	if in.Assignment != "" && len(sessions) == 0 {
		a, err := by.FindActivity(in.Assignment, course.Assignment)
		return Started{}, cmp.Or(err, error(refusal.NotFound("You have no attempt under way at *%s*.", a.Title).Because(ErrNoneAt)))
	}
	// Whoever says "resume" beside a live dialogue and a paused one means the paused one.
	if paused := slices.DeleteFunc(slices.Clone(sessions), func(active record.ActiveSession) bool { return active.Live }); len(paused) > 0 {
		sessions = paused
	}
	active, err := only(by.Scope, sessions, in.Session != 0)
	if err != nil {
		return Started{}, err
	}
	at, _ := record.Get(by.Scope, active.Ref)
	return d.takeUp(by, at, Greeting{ReplyTo: in.ReplyTo, Anew: in.Anew && at.Link.Conversation != ""})
}

// takeUp makes an attempt the person's live one.
func (d Dialogues) takeUp(by course.Participant, at *record.Attempt, g Greeting) (Started, error) {
	if closes := at.Session.Terms.Closes; !closes.IsZero() && !by.At.Before(closes) {
		return Started{}, refusal.Conflict("*%s* closed %s. What you wrote before then counts, and is being wrapped up.", at.Title, by.Date(closes)).Because(ErrTooLate)
	}
	g.Paused = d.pauseOthers(by, at)
	at.Session.Resume(slices.MaxFunc([]time.Time{by.At, at.Link.Left}, time.Time.Compare)) // stamps may be out of order
	if by.OnSite {
		moveToSite(by, at)
		d.advance(by.Scope, at)
		return Started{Title: at.Title, Paused: g.Paused}, nil
	}
	if at.OnSite() {
		by.WorkChanged(at.User) // its page says that it has moved
	}
	via := by.Course.Complete(course.Address{Address: chat.Address{Space: by.Space, User: by.User.ID}, Platform: by.Caller.Platform})
	switch was := at.Address(by.Scope); {
	case at.Link.Greeting:
	case via.Platform != was.Platform || via.User != was.User || by.Space != "" && via.Space != was.Space:
		// The session follows its student to another login. The old conversation worked, so its gap is not forgiven.
		g.Anew = was.Channel != "" && len(at.Session.Transcript) > 0
		at.LoseConversation(by.Scope)
		at.Link.Via, at.Link.Sending = via, 0
	case g.Anew:
		at.LoseConversation(by.Scope)
	}
	if at.Link.Conversation != "" {
		at.TakeConversation(by.Scope, at.Link.Conversation)
	}
	started := Started{Title: at.Title, Opening: at.Link.Greeting}
	if !started.Opening {
		greet(by.Scope, at, g)
	}
	d.advance(by.Scope, at)
	return started, nil
}

// pauseOthers pauses the person's live dialogue, in whichever course it is, and returns its title.
func (d Dialogues) pauseOthers(by course.Participant, keep *record.Attempt) (paused string) {
	for _, active := range record.ActiveOf(by.Tx, by.MemberLogin()) {
		if active.Live && active.ID != keep.ID {
			s, at := load(by.Scope, active)
			pause(at, by.At)
			d.advance(s, at)
			if by.Reaches(active.Course) {
				paused = at.Title
			}
		}
	}
	return paused
}
