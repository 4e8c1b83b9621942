package contest

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/store"
)

// An entrant is a holder's part in one contest.
type entrant struct {
	User    course.MemberID `json:"user"`
	ID      string          `json:"id"` // names them in a season's files
	Entries int             `json:"entries,omitempty"`
	Latest  time.Time       `json:"latest,omitzero"` // when their newest entry was sent
	// Disqualified is the reason, if they are.
	Disqualified string `json:"disqualified,omitempty"`
	Number       int    `json:"number,omitempty"` // names them on a public board
	// Unranked says that they, or one of the team, have read another entrant's programs as staff.
	Unranked bool `json:"unranked,omitempty"`
	// InTeam says that they are now in a team, whose entries count in place of these.
	InTeam bool `json:"in_team,omitempty"`
}

// counts reports whether their entries earn a grade.
func (e entrant) counts() bool { return e.Disqualified == "" && !e.InTeam }

// A reservation counts against the quota from when a program is sent until it is scored or refunded.
type reservation struct {
	User       course.MemberID `json:"user"`
	Challenges []challenge.ID  `json:"challenges"`
	At         time.Time       `json:"at"`
	Arrival    int64           `json:"arrival"`
	Tokens     int             `json:"tokens,omitempty"` // measured, up to then
}

// These tables are keyed by contest and holder first.
var (
	entrants     = store.NewTable[entrant]("contest.entrant")
	reservations = store.NewTable[reservation]("contest.place")      // then by arrival
	entries      = store.NewTable[standings.Entry]("contest.entry")  // then by challenge and hash
	programs     = store.NewTable[storedPrograms]("contest.program") // then by hash
)

// storedPrograms are an entry's programs in the store.
type storedPrograms struct{ challenge.Programs }

// MarshalJSON writes a lone program as {"rules": …}, which is how released data has it.
func (ps storedPrograms) MarshalJSON() ([]byte, error) {
	if len(ps.Programs) == 1 {
		return ps.Programs[0].MarshalJSON()
	}
	return ps.Programs.MarshalJSON()
}

func (k *contest) reservationKey(p reservation) store.Key {
	return k.key(string(p.User)).Int(p.Arrival)
}

func (k *contest) entriesKey(user course.MemberID, id challenge.ID) store.Key {
	return k.key(string(user)).Int(int64(id))
}

func (k *contest) entrant(user course.MemberID) (entrant, bool) {
	return entrants.Get(k.s.Tx, k.key(string(user)))
}

func (k *contest) saveEntrant(e entrant) { entrants.Put(k.s.Tx, k.key(string(e.User)), e) }

// ensureEntrant returns a person's record, and stores a new one if there is none.
func (k *contest) ensureEntrant(user course.MemberID) entrant {
	e, ok := k.entrant(user)
	if !ok {
		e = entrant{User: user, ID: "entrant-" + strings.ToLower(rand.Text()[:12])}
	}
	if e.Number == 0 {
		e.Number = int(k.s.Tx.Next("contest.entrant " + string(k.key())))
		k.saveEntrant(e)
	}
	return e
}

// changeEntrant changes what decides whether a holder is on the boards, and moves the boards.
func (k *contest) changeEntrant(holder course.MemberID, change func(*entrant)) {
	who := k.ensureEntrant(holder)
	change(&who)
	k.saveEntrant(who)
	k.s.NoteGrades(k.ID)
	k.index().Set(holder, k.shownSheet(who))
	k.refreshLive()
}

// entriesOf returns a person's entries, oldest first.
func (k *contest) entriesOf(user course.MemberID) []standings.Entry {
	all := entries.All(k.s.Tx, k.key(string(user)))
	slices.SortFunc(all, func(a, b standings.Entry) int { return cmp.Compare(a.Number, b.Number) })
	return all
}

func (k *contest) submission(e standings.Entry) challenge.Submission {
	program, _ := programs.Get(k.s.Tx, k.key(string(e.User), e.Score.SubmissionHash))
	return challenge.NewSubmission(e.Challenge, program.Programs, e.Agent)
}

// entriesLeft returns how many more entries a person may send to a challenge that has a quota.
func (k *contest) entriesLeft(user course.MemberID, id challenge.ID) int {
	left := k.Quota
	for _, holder := range k.holders(user) {
		left -= k.entriesUsed(holder, id)
	}
	return max(left, 0)
}

func (k *contest) entriesUsed(holder course.MemberID, id challenge.ID) int {
	used := entries.Count(k.s.Tx, k.entriesKey(holder, id))
	for _, p := range reservations.All(k.s.Tx, k.key(string(holder))) {
		if slices.Contains(p.Challenges, id) {
			used++
		}
	}
	return used
}

func (k *contest) hasEntryLeft(user course.MemberID, id challenge.ID) bool {
	return k.Quota == 0 || k.entriesLeft(user, id) > 0
}

// storeEntries stores the entries that one program made, and moves the boards.
func (k *contest) storeEntries(program challenge.Programs, made []standings.Entry) {
	last := made[len(made)-1]
	programs.Put(k.s.Tx, k.key(string(last.User), last.Score.SubmissionHash), storedPrograms{program})
	for _, e := range made {
		entries.Put(k.s.Tx, k.entriesKey(e.User, e.Challenge).Str(e.Score.SubmissionHash), e)
	}
	who, _ := k.entrant(last.User)
	who.Entries = last.Number
	who.Latest = later(who.Latest, last.At)
	k.saveEntrant(who)
	if !k.mayShow(who, last) {
		return
	}
	x := k.index()
	changed := x.Set(who.User, x.Sheet(who.User).With(made...))
	if changed {
		k.refreshLive()
		k.planNews()
	}
}

// mayShow reports whether an entry may be on the boards.
func (k *contest) mayShow(who entrant, e standings.Entry) bool {
	return who.counts() && !who.Unranked && !k.hiddenByFreeze(e.At)
}

// shownSheet returns what the boards should hold of an entrant.
func (k *contest) shownSheet(who entrant) standings.Sheet {
	hidden := func(e standings.Entry) bool { return !k.mayShow(who, e) }
	return standings.Sheet{}.With(slices.DeleteFunc(k.entriesOf(who.User), hidden)...)
}

// rebuildBoards makes the boards anew for each entrant who has sent anything since
// that moment.
func (k *contest) rebuildBoards(since time.Time) {
	for _, who := range entrants.Scan(k.s.Tx, k.key()) {
		if !who.Latest.Before(since) {
			k.index().Set(who.User, k.shownSheet(who))
		}
	}
}

// entriesByUser returns the entries of each holder whose entries count,
// whatever the freeze. It is for staff, and for a contest that has ended.
func (k *contest) entriesByUser() map[course.MemberID][]standings.Entry {
	all := map[course.MemberID][]standings.Entry{}
	for _, who := range entrants.Scan(k.s.Tx, k.key()) {
		if who.counts() && who.Entries > 0 {
			all[who.User] = k.entriesOf(who.User)
		}
	}
	return all
}

// An Entry is a scored entry, as its sender or staff may see it.
type Entry struct {
	Number    int // their count across the contest, from 1
	Challenge challenge.ID
	At        time.Time
	Score     challenge.Score
	BeatsPar  bool
	IsBest    bool               // it is the one that counts on its challenge
	Program   challenge.Programs // set for a best entry in the result of Entries, and for all in that of Inspect
	Prompt    string             // set with Program, if the model wrote that
}

func (k *contest) withProgram(e standings.Entry) Entry {
	entry := entryFrom(e)
	entry.Program = k.submission(e).Programs()
	entry.Prompt, _ = prompts.Get(k.s.Tx, k.key(string(e.User), e.Score.SubmissionHash))
	return entry
}

func entryFrom(e standings.Entry) Entry {
	return Entry{Number: e.Number, Challenge: e.Challenge, At: e.At, Score: e.Score, BeatsPar: e.BeatsPar}
}

// OwnEntries are all that one person, or their team, has sent to a contest, or to one challenge of it.
type OwnEntries struct {
	Info
	Entries      []Entry // oldest first
	Unscored     int     // programs that are still being scored, in the whole contest
	Left         int     // entries left, if one challenge is named and there is a quota
	Disqualified string  // the reason, if they are
	Unranked     bool    // they are off the boards for having read others' entries
	Reveal       *Reveal // nil until a secret contest has ended
}

// Entries returns the caller's entries.
func Entries(by course.Participant, t Target) (OwnEntries, error) {
	k, err := find(by, t)
	if err != nil {
		return OwnEntries{}, err
	}
	user := by.ID
	holder := k.holder(user)
	who, _ := k.entrant(holder)
	own := OwnEntries{
		Info: k.infoFor(user), Unscored: reservations.Count(by.Tx, k.key(string(holder))),
		Disqualified: who.Disqualified, Unranked: who.Unranked,
	}
	sent := k.entriesOn(holder, t.Challenge)
	sheet := standings.Sheet{}.With(sent...)
	for _, e := range sent {
		entry := entryFrom(e)
		if best, _ := sheet.Best(e.Challenge); best.Number == e.Number {
			entry = k.withProgram(e)
			entry.IsBest = true
		}
		own.Entries = append(own.Entries, entry)
	}
	if t.Challenge != All && k.Quota > 0 {
		own.Left = k.entriesLeft(user, t.Challenge)
	}
	own.Reveal, err = k.reveal()
	return own, err
}

// entriesOn returns a person's entries to the challenges of one board, oldest first.
func (k *contest) entriesOn(user course.MemberID, board challenge.ID) []standings.Entry {
	elsewhere := func(e standings.Entry) bool { return board != All && e.Challenge != board }
	return slices.DeleteFunc(k.entriesOf(user), elsewhere)
}

// Entered returns the contests in which the caller has entries, the one with their latest entry first.
func Entered(by course.Participant) (entered []Info) {
	own := func(k *contest) entrant {
		who, _ := k.entrant(k.holder(by.ID))
		return who
	}
	all := slices.DeleteFunc(visible(by.Scope), func(k *contest) bool { return own(k).Entries == 0 })
	slices.Reverse(all)
	slices.SortStableFunc(all, func(a, b *contest) int { return own(b).Latest.Compare(own(a).Latest) })
	for _, k := range all {
		entered = append(entered, k.infoFor(by.ID))
	}
	return entered
}

// A DisqualifiedNotice tells a person that staff have taken them off a contest's boards.
type DisqualifiedNotice struct {
	Info
	User   course.MemberID
	Reason string
}

// A ReinstatedNotice tells a person that they are back on a contest's boards.
type ReinstatedNotice struct {
	Info
	User course.MemberID
}

// ErrNotDisqualified is the cause for which [Reinstate] refuses.
const ErrNotDisqualified refusal.Cause = "not disqualified"

// Disqualify takes a member, with any team of theirs, off a contest's boards and out of its grades, and tells them why. Their entries are kept.
func Disqualify(by course.Teacher, id course.ActivityID, user course.MemberID, reason string) (Info, error) {
	k, err := findForStaff(by.Staff(), Target{Contest: id})
	if err != nil {
		return Info{}, err
	}
	if _, known := by.Member(user); !known {
		return Info{}, refusal.NotFound("There is no such person here.").At("user")
	}
	reason = phrase.Shorten(reason, 500)
	if reason == "" {
		return Info{}, refusal.Invalid("Give a reason, which they will be told.").At("reason")
	}
	by.Concerns(user)
	k.setDisqualified(k.holder(user), reason)
	for _, member := range k.people(k.holder(user)) {
		by.Notify(DisqualifiedNotice{k.info(), member, reason})
	}
	return k.info(), nil
}

// Reinstate undoes [Disqualify], and tells the person.
func Reinstate(by course.Teacher, id course.ActivityID, user course.MemberID) (Info, error) {
	k, err := findForStaff(by.Staff(), Target{Contest: id})
	if err != nil {
		return Info{}, err
	}
	if who, _ := k.entrant(k.holder(user)); who.Disqualified == "" {
		return Info{}, refusal.Conflict("%s is not disqualified from `%s`.", by.Person(user).Name, k.ID).
			Because(ErrNotDisqualified)
	}
	by.Concerns(user)
	k.setDisqualified(k.holder(user), "")
	for _, member := range k.people(k.holder(user)) {
		by.Notify(ReinstatedNotice{k.info(), member})
	}
	return k.info(), nil
}

// setDisqualified takes a holder off the boards for a reason or, with no reason, puts them back.
func (k *contest) setDisqualified(holder course.MemberID, reason string) {
	k.changeEntrant(holder, func(who *entrant) { who.Disqualified = reason })
}
