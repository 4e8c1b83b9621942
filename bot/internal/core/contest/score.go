package contest

import (
	"cmp"
	"context"
	"slices"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/upload"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/internal/app/coach"
)

// A ScoredNotice tells an entrant how their program did.
type ScoredNotice struct {
	Info
	Board    challenge.ID // as they named it
	User     course.MemberID
	ReplyTo  course.Address
	Program  challenge.Programs
	Outcomes []Outcome
	Overall  Rank           // on the overall board
	Skipped  []challenge.ID // the challenges named on which they had no entry left
	Unfit    []challenge.ID // the challenges named that the program does not fit
	Unranked bool           // they are off the boards for having read others' entries
	Hidden   bool           // a freeze keeps it off the boards
}

// An Outcome is how a program did on one challenge.
type Outcome struct {
	Entry
	Repeat bool            // they had sent the program before, and Entry is that earlier entry
	Par    challenge.Score // on the same worlds
	Best   int             // the number of their best entry on the board
	Rank   Rank            // of their best entry
	Left   int             // entries left, if there is a quota
}

// A Rank is a place on a board, such as 3 of 20. Place is 0 if there is none to tell.
type Rank struct{ Place, Of int }

// A RefundedNotice tells an entrant that their program could not be scored, and used no entry.
type RefundedNotice struct {
	Submission
	User    course.MemberID
	Refusal *refusal.Error
}

// An arrival is a program that has its reservation and waits to be scored.
type arrival struct {
	Contest     course.ActivityID `json:"contest"`
	Board       challenge.ID      `json:"challenge,omitempty"` // as it was named
	Reservation reservation       `json:"place"`
	Upload      upload.Upload     `json:"upload"`
	Agent       challenge.Agent   `json:"agent,omitzero"`
	Platform    chat.PlatformName `json:"platform"`
	ReplyTo     course.Address    `json:"reply_to"`
	Sender      course.MemberID   `json:"sender,omitempty"`
	Receipt     string            `json:"receipt,omitempty"`
}

// sender returns the person who sent the program. An earlier release stored them only in the reservation.
func (a arrival) sender() course.MemberID { return cmp.Or(a.Sender, a.Reservation.User) }

const scoreJob job.Kind[arrival] = "contest.score"

// maxScoreFailures outlasts about a quarter of an hour of failed downloads, since
// an entry that is given up after the close cannot be sent again.
const maxScoreFailures = 24

type scorer struct {
	platforms map[chat.PlatformName]chat.Platform
}

func (sc scorer) handler() job.Handler {
	return scoreJob.Handle(job.Worker[arrival]{
		Run:         sc.run,
		MaxFailures: maxScoreFailures,
		Parked: course.OnParked(func(s *course.Scope, sent arrival) error {
			why := refusal.Conflict("Your program could not be scored, through no fault of yours.")
			loadID(s, sent.Contest).refund(sent, why)
			return nil
		}),
	})
}

func (sc scorer) run(ctx context.Context, r *job.Run, sent arrival) error {
	v, err := sc.judge(ctx, r, sent)
	why, refused := refusal.As(err)
	if err != nil && !refused {
		return err
	}
	return course.Finish(ctx, r, func(s *course.Scope) error {
		k := loadID(s, sent.Contest)
		if refused {
			k.refund(sent, why)
			return nil
		}
		k.release(sent)
		if made := v.newEntries(); len(made) > 0 {
			k.storeEntries(v.program, made)
		}
		sent.ReplyTo = k.settleReceipt(sent, v.fillReceipt)
		s.Notify(k.scoredNotice(sent, v))
		return nil
	})
}

// release deletes an arrival's reservation, for which the contest's end may be waiting.
func (k *contest) release(sent arrival) {
	reservations.Delete(k.s.Tx, k.reservationKey(sent.Reservation))
	if k.Terms().Closed(k.s.Now) {
		k.planEnd()
	}
}

// refund releases an arrival that cannot be scored, and tells its sender why.
func (k *contest) refund(sent arrival, why *refusal.Error) {
	k.release(sent)
	sent.ReplyTo = k.settleReceipt(sent, func(r *Receipt) { r.Status, r.Reason = Refused, why.Error() })
	k.s.Notify(RefundedNotice{
		Submission: Submission{Target: k.target(sent.Board), Program: sent.Upload, Agent: sent.Agent, ReplyTo: sent.ReplyTo},
		User:       sent.sender(),
		Refusal:    why,
	})
}

// A verdict is how a program did on each challenge of its reservation, before that is stored.
type verdict struct {
	program     challenge.Programs
	fits        []challenge.ID // of those named, with an entry left or not
	entries     []judged
	overallRank int // 0 if there is none to tell
}

// judged is an entry with the facts that its [Outcome] needs.
type judged struct {
	standings.Entry
	repeat     bool
	par        challenge.Score
	best, rank int
}

// newEntries returns the entries that are not repeats.
func (v verdict) newEntries() (made []standings.Entry) {
	for _, e := range v.entries {
		if !e.repeat {
			made = append(made, e.Entry)
		}
	}
	return made
}

func (v verdict) fillReceipt(r *Receipt) {
	r.Status, r.Entries = Scored, nil
	for _, e := range v.entries {
		r.Entries = append(r.Entries, ReceiptEntry{Challenge: e.Challenge, Score: e.Score, Repeat: e.repeat})
	}
}

// judge does all that is slow, outside any transaction that writes. What it reads of
// the entrant stays true until the job ends, since their lane runs one job at a time.
func (sc scorer) judge(ctx context.Context, r *job.Run, sent arrival) (v verdict, err error) {
	data, err := sent.Upload.Read(ctx, sc.platforms[sent.Platform])
	if err != nil {
		return v, err
	}
	var w worlds
	err = course.View(ctx, r, func(s *course.Scope) error {
		k := loadID(s, sent.Contest)
		file, fits, err := k.readEntry(sent.Reservation.User, data, sent.Board)
		if err != nil {
			return err
		}
		v.program, v.fits = file.Programs(), fits
		place := sent.Reservation
		unfit := func(id challenge.ID) bool { return !slices.Contains(fits, id) }
		place.Challenges = slices.DeleteFunc(slices.Clone(place.Challenges), unfit)
		if len(place.Challenges) == 0 {
			return k.noEntriesLeft(sent.Board)
		}
		v.entries = k.numberEntries(place, v.program, reported(sent.Agent, file.Agent))
		w, err = k.worlds()
		return err
	})
	if err != nil {
		return v, err
	}
	for i := range v.entries {
		e := &v.entries[i]
		if e.repeat {
			continue
		}
		if e.Score, e.par, err = w.score(e.Entry, v.program); err != nil {
			return v, err
		}
		e.BeatsPar = coach.BeatsPar(e.Score, e.par)
	}
	err = course.View(ctx, r, func(s *course.Scope) error {
		loadID(s, sent.Contest).addRanks(&v)
		return nil
	})
	return v, err
}

// numberEntries makes an entry, as yet with no score, on each challenge that has not
// had the program. Only those take a number, so a refund leaves a person's next worlds as they were.
func (k *contest) numberEntries(p reservation, program challenge.Programs, agent *challenge.Agent) (all []judged) {
	who, _ := k.entrant(p.User)
	_, hash := program.Identify()
	origin := standings.Origin{User: who.User, Entrant: who.ID, At: p.At, Arrival: p.Arrival, Tokens: p.Tokens}
	for _, id := range p.Challenges {
		e, repeat := entries.Get(k.s.Tx, k.entriesKey(who.User, id).Str(hash))
		if !repeat {
			who.Entries++
			e = standings.Entry{Origin: origin, Challenge: id, Number: who.Entries, Agent: agent}
		}
		all = append(all, judged{Entry: e, repeat: repeat})
	}
	return all
}

// addRanks counts the ranks that the entries are about to take. It runs
// before they are stored, because counting would hold up every other writer.
func (k *contest) addRanks(v *verdict) {
	made := v.newEntries()
	who, _ := k.entrant(v.entries[0].User)
	if len(made) == 0 || !k.mayShow(who, made[0]) {
		return
	}
	x := k.index()
	sheet := x.Sheet(who.User).With(made...)
	for i, e := range v.entries {
		row, _ := x.Find(e.Challenge, sheet)
		best, _ := sheet.Best(e.Challenge)
		v.entries[i].best, v.entries[i].rank = best.Number, row.Rank
	}
	if k.MainBoard() == All && !k.isPractice() {
		row, _ := x.Find(All, sheet)
		v.overallRank = row.Rank
	}
}

// scoredNotice reports a verdict that has been stored.
func (k *contest) scoredNotice(sent arrival, v verdict) ScoredNotice {
	rank := func(board challenge.ID, place int) Rank {
		if place == 0 {
			return Rank{}
		}
		return Rank{place, max(place, k.index().Size(board))}
	}
	n := ScoredNotice{
		Info: k.info(), Board: sent.Board, User: sent.sender(), ReplyTo: sent.ReplyTo, Program: v.program,
		Overall: rank(All, v.overallRank), Hidden: k.hiddenByFreeze(sent.Reservation.At),
	}
	who, _ := k.entrant(sent.Reservation.User)
	n.Unranked = who.Unranked
	for _, e := range v.entries {
		o := Outcome{Entry: entryFrom(e.Entry), Repeat: e.repeat, Par: e.par, Best: e.best, Rank: rank(e.Challenge, e.rank)}
		o.IsBest = e.best == e.Number
		if k.Quota > 0 {
			o.Left = k.entriesLeft(sent.sender(), e.Challenge)
		}
		n.Outcomes = append(n.Outcomes, o)
	}
	for _, id := range k.ChallengesOn(sent.Board) {
		if !slices.Contains(v.fits, id) {
			n.Unfit = append(n.Unfit, id)
		} else if !slices.Contains(sent.Reservation.Challenges, id) {
			n.Skipped = append(n.Skipped, id)
		}
	}
	return n
}
