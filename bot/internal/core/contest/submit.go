package contest

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/upload"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/notation"
)

// A Submission is a program that someone sends to a challenge, or to all of a contest's.
type Submission struct {
	Target
	Program upload.Upload
	Agent   challenge.Agent // what helped, as they report it
	// ReplyTo is handed back in the [ScoredNotice] or [RefundedNotice] that follows.
	ReplyTo course.Address
}

// ProgramField is the field of a refusal of a program's text. If the mistake
// has a line and a column, the refusal wraps a *notation.Error.
const ProgramField = "program"

// The causes for which [Submit] refuses. See also [DisqualifiedError].
const (
	ErrNotOpen refusal.Cause = "not yet open"
	ErrClosed  refusal.Cause = "closed"
	ErrQuota   refusal.Cause = "no entries left"
)

// A DisqualifiedError is the cause of a refusal of an entry from someone who is disqualified.
type DisqualifiedError struct{ Reason string }

func (DisqualifiedError) Error() string { return "disqualified" }

// Submit fixes an entry's time, reserves its share of the quota, and leaves the
// scoring to a job. It returns the challenges entered, which are those named that have an entry left.
func Submit(by course.Participant, in Submission) ([]challenge.ID, error) {
	k, err := find(by, in.Target)
	if err != nil {
		return nil, err
	}
	if err := activity.OpenIfDue(by.Scope, Kind{}, &k.Activity); err != nil {
		return nil, err
	}
	k = load(by.Scope, k.Activity)
	if err := k.checkOpen(by); err != nil {
		return nil, err
	}
	if err := k.start(); err != nil { // the bot may have been off since before it opened
		return nil, err
	}
	in.Program.What, in.Program.Limit = ProgramField, habitat.MaxProgramFile
	if err := in.Program.Check(); err != nil {
		return nil, err
	}
	named := k.ChallengesOn(in.Challenge)
	if in.Program.File == nil { // refuse at once, so that a form can show the mistake beside the text
		if _, err := readProgram([]byte(in.Program.Text), named); err != nil {
			return nil, err
		}
	}
	user := by.ID
	ids := slices.DeleteFunc(slices.Clone(named), func(id challenge.ID) bool { return !k.hasEntryLeft(user, id) })
	if len(ids) == 0 {
		return nil, refusal.Limit("You have no entries left on `%s`: the limit is %d per challenge.", in.Target, k.Quota).
			Because(ErrQuota)
	}
	k.ensureEntrant(user)
	sent := arrival{
		Contest: k.ID, Board: in.Challenge, Upload: in.Program, Agent: in.Agent,
		Platform: by.Caller.Platform, ReplyTo: in.ReplyTo,
		Reservation: reservation{User: user, Challenges: ids, At: by.At, Arrival: by.Tx.Next("contest.arrival")},
	}
	reservations.Put(by.Tx, k.reservationKey(sent.Reservation), sent.Reservation)
	scoreJob.Add(by.Tx, k.laneFor(sent), sent)
	return ids, nil
}

// checkOpen refuses an entry that is early, late or from someone disqualified.
func (k *contest) checkOpen(by course.Participant) error {
	terms := k.s.Terms(k.Activity, by.ID)
	who, _ := k.entrant(by.ID)
	switch {
	case !k.Opened || by.At.Before(terms.Opens):
		return refusal.Conflict("*%s* opens %s.", k.Title, k.s.Date(terms.Opens)).Because(ErrNotOpen)
	case k.Ended || terms.Closed(by.At):
		return refusal.Conflict("*%s* closed %s.", k.Title, k.s.Date(terms.Closes)).Because(ErrClosed)
	case who.Disqualified != "":
		return refusal.Forbidden("You are disqualified from *%s*. Ask the staff if that is a mistake.", k.Title).
			Because(DisqualifiedError{who.Disqualified})
	}
	return nil
}

// lanes returns where a person's entries may be waiting: to be scored, and on each platform to be downloaded first.
func (k *contest) lanes(user course.MemberID) []job.Lane {
	lanes := []job.Lane{k.lane(job.Compute, user)}
	for _, v := range append(k.s.Course.Venues(), k.s.Course.Others...) {
		lanes = append(lanes, k.lane(course.Requests(v.Platform), user))
	}
	return lanes
}

func (k *contest) lane(pool job.Pool, user course.MemberID) job.Lane {
	return k.s.Lane(pool, "contest.score", string(k.ID), string(user))
}

// laneFor keeps slow downloads away from the scoring pool, unless that would
// let one of a person's entries overtake another.
func (k *contest) laneFor(sent arrival) job.Lane {
	typed := k.lane(job.Compute, sent.Reservation.User)
	files := k.lane(course.Requests(sent.Platform), sent.Reservation.User)
	if job.Pending(k.s.Tx, files) || sent.Upload.File != nil && !job.Pending(k.s.Tx, typed) {
		return files
	}
	return typed
}

// readProgram reads a program that is to run on those challenges.
func readProgram(data []byte, ids []challenge.ID) (notation.File, error) {
	file, err := notation.Read(data)
	for i := 0; err == nil && i < len(ids); i++ {
		_, err = file.For(ids[i])
	}
	if e, ok := errors.AsType[*notation.Error](err); ok {
		return file, refusal.Invalid("Line %d, column %d: %s", e.Line, e.Column, e.Message).At(ProgramField).Because(e)
	}
	if err != nil {
		return file, refusal.Invalid("%s", err).At(ProgramField)
	}
	return file, nil
}

const longestAgent = 40

// reported returns what an entrant says of their agent, with the submission or
// else in the program's file, or nil for nothing. A file's notes are not kept.
func reported(typed challenge.Agent, file *challenge.Agent) *challenge.Agent {
	if file != nil {
		typed.Name, typed.Tokens = cmp.Or(typed.Name, file.Name), cmp.Or(typed.Tokens, file.Tokens)
	}
	typed.Name = strings.TrimSpace(phrase.Shorten(typed.Name, longestAgent))
	if typed == (challenge.Agent{}) {
		return nil
	}
	return &typed
}
