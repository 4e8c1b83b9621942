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
	// ReplyTo is handed back in the [ScoredNotice] or [RefundedNotice] that follows. If it is empty, chat sends nothing.
	ReplyTo course.Address
	// Key, if set, is an idempotency key. The same submission with the same key,
	// from the same person to the same contest, gets the first one's receipt and enters nothing.
	Key string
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

// Submit fixes an entry's time, reserves its share of the quota, and leaves the scoring to a job.
// Of the challenges named, it enters those that the program fits and that have an entry left.
func Submit(by course.Participant, in Submission) (Receipt, error) {
	k, err := find(by, in.Target)
	if err != nil {
		return Receipt{}, err
	}
	receipt := newReceipt(in, by.At)
	if earlier, retried := k.findReceipt(by.ID, receipt.ID); retried {
		if earlier.Digest != receipt.Digest {
			return Receipt{}, refusal.Conflict("That idempotency key came before with a different submission. Use a new key.").
				Because(ErrKeyReused)
		}
		return k.withEntriesLeft(by.ID, earlier.Receipt), nil
	}
	if k, err = k.openFor(by); err != nil {
		return Receipt{}, err
	}
	in.Program.What, in.Program.Limit = ProgramField, habitat.MaxProgramFile
	if err := in.Program.Check(); err != nil {
		return Receipt{}, err
	}
	ids := slices.Clone(k.ChallengesOn(in.Challenge))
	if in.Program.File == nil { // refuse at once, so that a form can show the mistake beside the text
		if _, ids, err = k.readEntry(k.holder(by.ID), []byte(in.Program.Text), in.Challenge); err != nil {
			return Receipt{}, err
		}
	}
	user := by.ID
	ids = slices.DeleteFunc(ids, func(id challenge.ID) bool { return !k.hasEntryLeft(user, id) })
	if len(ids) == 0 {
		return Receipt{}, k.noEntriesLeft(in.Challenge)
	}
	if err := k.checkOneTeam(user); err != nil {
		return Receipt{}, err
	}
	who := k.ensureEntrant(k.holder(user))
	if !who.Unranked && k.isUnranked(user) { // another login of theirs read entries before it was joined to this one
		k.unrank(user)
	}
	sent := arrival{
		Contest: k.ID, Board: in.Challenge, Upload: in.Program, Agent: in.Agent,
		Sender: user, Receipt: receipt.ID, Platform: by.Caller.Platform, ReplyTo: in.ReplyTo,
		Reservation: reservation{
			User: who.User, Challenges: ids, At: by.At, Arrival: by.Tx.Next("contest.arrival"),
			Tokens: k.spentBy(k.holders(user)...).Measured,
		},
	}
	reservations.Put(by.Tx, k.reservationKey(sent.Reservation), sent.Reservation)
	scoreJob.Add(by.Tx, k.laneFor(sent), sent)
	for _, id := range ids {
		receipt.Entries = append(receipt.Entries, ReceiptEntry{Challenge: id})
	}
	receipts.Put(by.Tx, k.key(string(user), receipt.ID), receipt)
	return k.withEntriesLeft(user, receipt.Receipt), nil
}

func (k *contest) noEntriesLeft(board challenge.ID) error {
	return refusal.Limit("You have no entries left on `%s`: the limit is %d per challenge.", k.target(board), k.Quota).
		Because(ErrQuota)
}

// openFor returns the contest, opened and started if that is due, or refuses as checkOpen does.
func (k *contest) openFor(by course.Participant) (*contest, error) {
	if err := activity.OpenIfDue(by.Scope, Kind{}, &k.Activity); err != nil {
		return nil, err
	}
	k = load(by.Scope, k.Activity)
	if err := k.checkOpen(by); err != nil {
		return nil, err
	}
	return k, k.start() // the bot may have been off since before it opened
}

// checkOpen refuses an entry that is early, late or from someone disqualified.
func (k *contest) checkOpen(by course.Participant) error {
	terms := k.s.Terms(k.Activity, by.ID)
	who, _ := k.entrant(k.holder(by.ID))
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

// lanes returns where a holder's entries may be waiting: to be scored, and on each platform to be downloaded first.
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

// laneFor keeps slow downloads away from the scoring pool, unless that would let one of
// a holder's entries overtake another. A team's members may send from different platforms.
func (k *contest) laneFor(sent arrival) job.Lane {
	holder := sent.Reservation.User
	for _, lane := range k.lanes(holder) {
		if job.Pending(k.s.Tx, lane) {
			return lane
		}
	}
	if sent.Upload.File != nil {
		return k.lane(course.Requests(sent.Platform), holder)
	}
	return k.lane(job.Compute, holder)
}

// readEntry reads a program that a holder enters, and returns those of a board's challenges that it fits.
func (k *contest) readEntry(holder course.MemberID, data []byte, board challenge.ID) (notation.File, []challenge.ID, error) {
	file, fits, err := readProgram(data, k.ChallengesOn(board))
	if err != nil {
		return file, nil, err
	}
	return file, fits, k.checkWritten(holder, file.Programs())
}

// readProgram reads a program, and returns those of the challenges that it fits. It refuses one that fits none.
func readProgram(data []byte, ids []challenge.ID) (file notation.File, fits []challenge.ID, err error) {
	file, err = notation.Read(data)
	if err != nil {
		return file, nil, ProgramRefusal(err)
	}
	var first error
	for _, id := range ids {
		_, err := file.For(id)
		if err == nil {
			fits = append(fits, id)
		}
		first = cmp.Or(first, err)
	}
	if len(fits) == 0 {
		return file, nil, ProgramRefusal(first)
	}
	return file, fits, nil
}

// ProgramRefusal turns a mistake that package notation found into a refusal at [ProgramField].
func ProgramRefusal(mistake error) error {
	if e, ok := errors.AsType[*notation.Error](mistake); ok {
		return refusal.Invalid("Line %d, column %d: %s", e.Line, e.Column, e.Message).At(ProgramField).Because(e)
	}
	return refusal.Invalid("%s", mistake).At(ProgramField)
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
