// Package contest runs program contests: their settings, entries, boards,
// posts and reveal. Scoring is the engine's, and ranking is package standings'.
//
// [Submit] fixes an entry's time and reserves its share of the quota. One job
// then downloads the program, scores it, and in one more transaction stores it
// and moves the standings. A holder's entries share a lane, so they are
// numbered in order and with no gaps.
//
// Entries, tokens and rows belong to a holder: a person, or the team that they
// are in. Each limit is counted over the holders of all of a person's logins.
//
// Two things are kept secret, each in one place. The salt has a table of its
// own, which only worlds.go reads. Entries sent during a freeze are left out of
// the standings index, from which all that entrants see is made, so no use case
// needs to remember to hide them.
//
// Use cases that change nothing may count ranks or derive worlds, so call them in a transaction that only reads.
package contest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/feature"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/store"
)

// New returns the kind of activity that contests are, and their jobs.
// Programs that come as files are downloaded from the platforms.
func New(platforms map[chat.PlatformName]chat.Platform, writer Writer) (activity.Kind, feature.Feature) {
	return Kind{}, feature.Feature{
		Name: "contests",
		Jobs: []job.Handler{
			scorer{platforms}.handler(),
			writer.handler(),
			course.Step(freezeJob, announceFreeze),
			course.Deadline(endJob, end),
			postJob.Handle(job.Worker[PostingID]{Run: runPost}),
			course.Step(newsJob, tellNews),
		},
		Names:   allTeamNames,
		Renamed: renamed,
		Data:    data,
		Work:    work,
		Retire:  retire,
		Erase:   erase,
		Check:   check,
	}
}

// Rules are the settings that staff choose. Entrants may see them all.
type Rules struct {
	Challenges []challenge.ID    `json:"challenges"`        // in rising order
	Quota      int               `json:"entries,omitempty"` // for each entrant and challenge; 0 in practice
	Worlds     WorldsKind        `json:"worlds"`
	Cases      int               `json:"cases"`
	Overall    standings.Overall `json:"overall,omitempty"`   // empty to follow the challenges
	PassMark   int               `json:"pass_mark,omitempty"` // per cent; 0 for beating par
	Freeze     time.Duration     `json:"freeze,omitempty"`
	Programs   Visibility        `json:"programs"`

	Description string `json:"description,omitempty"` // in Markdown
	Teams       int    `json:"teams,omitempty"`       // the most in a team; 0 where there are none
	Series      string `json:"series,omitempty"`
	Public      bool   `json:"public,omitempty"` // anyone may see its board: see PublicBoard

	// Allowance is the model tokens that each entrant may spend on prompts, and Budget the most for all together.
	// With no allowance there are no prompts; with no budget there is no cap.
	Allowance   int       `json:"allowance,omitempty"`
	Budget      int       `json:"budget,omitempty"`
	EntryBy     EntryKind `json:"entry_by,omitempty"`     // empty for ByProgram
	PromptLimit int       `json:"prompt_limit,omitempty"` // 0 for the default: see LongestPrompt
}

// An EntryKind says where an entry may come from.
type EntryKind string

// The kinds of entry.
const (
	ByProgram EntryKind = "program" // anywhere
	ByPrompt  EntryKind = "prompt"  // only from Writer.Ask
)

const (
	defaultPromptLimit = 280
	mostPromptLimit    = 3000
)

// LongestPrompt returns how many characters a prompt may have.
func (r Rules) LongestPrompt() int {
	if r.EntryBy == ByPrompt {
		return cmp.Or(r.PromptLimit, defaultPromptLimit)
	}
	return cmp.Or(r.PromptLimit, mostPromptLimit)
}

// HasTeams reports whether people may enter together.
func (r Rules) HasTeams() bool { return r.Teams > 1 }

// A WorldsKind says which worlds an entry is scored on.
type WorldsKind string

// The kinds of worlds.
const (
	SharedWorlds   WorldsKind = "shared"   // secret, and the same for everyone
	PersonalWorlds WorldsKind = "personal" // secret, and drawn for each entry
	PublicWorlds   WorldsKind = "public"   // published
)

// A Visibility says whether entrants may read one another's best programs after the end.
type Visibility string

// The visibilities.
const (
	PrivatePrograms Visibility = "private"
	PublicPrograms  Visibility = "public"
)

// fewCases is how many worlds a personal or a public entry meets.
const fewCases = 4

// Secret reports whether the worlds are kept secret until the end.
func (r Rules) Secret() bool { return r.Worlds != PublicWorlds }

// Has reports whether any of the challenges is of a family.
func (r Rules) Has(family challenge.Family) bool {
	return slices.ContainsFunc(r.Challenges, func(id challenge.ID) bool { return id.Family() == family })
}

func (r Rules) overall() standings.Overall {
	switch {
	case r.Overall != "":
		return r.Overall
	case r.Has(challenge.Warren), r.Has(challenge.Pilot): // where few clear anything
		return standings.Cases
	}
	return standings.Clears
}

// CountsClears reports whether a board ranks by challenges cleared, and not by cases passed.
func (r Rules) CountsClears(board challenge.ID) bool {
	return board == standings.All && r.overall() == standings.Clears
}

// MainBoard is the board that decides the contest.
func (r Rules) MainBoard() challenge.ID {
	if len(r.Challenges) == 1 {
		return r.Challenges[0]
	}
	return standings.All
}

// ChallengesOn returns the challenges that a board covers.
func (r Rules) ChallengesOn(board challenge.ID) []challenge.ID {
	if board == standings.All {
		return r.Challenges
	}
	return []challenge.ID{board}
}

// A record is a contest's rules, and how far it has got.
type record struct {
	Rules
	// Started says that its worlds are fixed. It may since have been put off.
	Started bool `json:"started,omitempty"`
	// Season and Commitment are set when a secret contest starts.
	Season     int    `json:"season,omitempty"`
	Commitment string `json:"commitment,omitempty"`
	// Cutoff is the moment from which entries stay off the boards, or zero.
	Cutoff time.Time `json:"cutoff,omitzero"`
	// LastCutoff is what Cutoff was when the contest ended.
	LastCutoff time.Time `json:"last_cutoff,omitzero"`
	// Ended says that the standings are final, and any salt is revealed.
	Ended bool `json:"ended,omitempty"`
}

var records = store.NewTable[record]("contest")

var practice = record{Started: true, Rules: Rules{
	Challenges: slices.Concat(challenge.Published(), firstWarrens, firstPilots),
	Worlds:     PublicWorlds, Cases: fewCases, Programs: PrivatePrograms,
}}

// These have one challenge of each band.
var (
	firstWarrens = []challenge.ID{1001, 1002, 1003, 1004}
	firstPilots  = []challenge.ID{2001, 2002, 2003, 2004}
)

// A contest is the activity and the record of one contest, in one transaction.
type contest struct {
	course.Activity
	record
	s *course.Scope
	// forPublic says that the reader has not signed in, and so learns nobody's own name.
	forPublic bool
}

func load(s *course.Scope, a course.Activity) *contest {
	k := &contest{Activity: a, record: practice, s: s}
	if !k.isPractice() {
		k.record, _ = records.Get(s.Tx, k.key())
	}
	return k
}

func loadID(s *course.Scope, id course.ActivityID) *contest {
	a, _ := s.Activity(id)
	return load(s, a)
}

// loadAll returns the course's contests, withdrawn ones too: practice, then
// the others from the oldest.
func loadAll(s *course.Scope) []*contest {
	all := []*contest{loadID(s, course.Practice)}
	for _, a := range s.Activities() {
		if a.Kind == course.Contest {
			all = append(all, load(s, a))
		}
	}
	return all
}

// find loads a contest that is not withdrawn.
func find(by course.Participant, t Target) (*contest, error) {
	a, err := by.FindActivity(t.Contest, course.Contest)
	if err != nil {
		return nil, err
	}
	k := load(by.Scope, a)
	return k, k.checkBoard(t.Challenge)
}

// findForStaff loads a contest, withdrawn or not.
func findForStaff(by course.Staff, t Target) (*contest, error) {
	a, err := by.FindActivity(t.Contest, course.Contest)
	if err != nil {
		return nil, err
	}
	k := load(by.Scope, a)
	return k, k.checkBoard(t.Challenge)
}

// checkBoard refuses a challenge that the contest does not have.
func (k *contest) checkBoard(board challenge.ID) error {
	if board == standings.All || slices.Contains(k.Challenges, board) {
		return nil
	}
	return k.noChallenge(strconv.Itoa(int(board)))
}

// ErrNoChallenge is the cause of a refusal of a challenge that the contest does not have.
const ErrNoChallenge refusal.Cause = "no such challenge"

func (k *contest) noChallenge(typed string) error {
	return refusal.NotFound("*%s* has no challenge `%s`. It has %s.",
		k.Title, phrase.Shorten(typed, 40), FormatChallenges(k.Challenges)).At("challenge").Because(ErrNoChallenge)
}

func (k *contest) save() { records.Put(k.s.Tx, k.key(), k.record) }

func (k *contest) key(parts ...string) store.Key { return k.s.Key(string(k.ID)).Str(parts...) }

func (k *contest) isPractice() bool { return k.ID == course.Practice }

func (k *contest) index() standings.Index {
	return standings.Index{Tx: k.s.Tx, Contest: k.key(), Overall: k.overall()}
}

// hiddenByFreeze reports whether an entry sent at that moment stays off the boards.
func (k *contest) hiddenByFreeze(sent time.Time) bool {
	return !k.Cutoff.IsZero() && !sent.Before(k.Cutoff)
}

func (k *contest) frozen() bool { return k.hiddenByFreeze(k.s.Now) }

// A Target names one challenge of a contest or, if Challenge is [All], the whole contest.
type Target struct {
	Contest   course.ActivityID
	Challenge challenge.ID
}

// All stands in place of a challenge for the whole contest and its overall board.
const All = standings.All

// String returns the target as people type it: "cup" or "cup/1001".
func (t Target) String() string {
	if t.Challenge == All {
		return string(t.Contest)
	}
	return fmt.Sprintf("%s/%d", t.Contest, t.Challenge)
}

func (k *contest) target(board challenge.ID) Target { return Target{k.ID, board} }

// Info is what anyone in the course may know of a contest.
type Info struct {
	ID    course.ActivityID
	Title string
	Rules
	// Terms are the reader's, in a result that is made for one person.
	Terms course.Terms
	// LastClose is when the last extension ends. It is set only between the close in Terms and the final standings.
	LastClose time.Time
	// FrozenSince is zero unless the boards are frozen.
	FrozenSince time.Time
	Commitment  string // to the salt, once a secret contest has started
	Started     bool   // its worlds are fixed
	Ended       bool   // its standings are final
}

// Target names one of the contest's boards.
func (i Info) Target(board challenge.ID) Target { return Target{i.ID, board} }

// IsPractice reports whether this is the practice contest, which every course has.
func (i Info) IsPractice() bool { return i.ID == course.Practice }

// Frozen reports whether new entries stay off the boards.
func (i Info) Frozen() bool { return !i.FrozenSince.IsZero() }

// ProgramsOut reports whether entrants may read one another's best programs.
func (i Info) ProgramsOut() bool { return i.Ended && i.Programs == PublicPrograms }

// info describes the contest for those with no extension.
func (k *contest) info() Info { return k.infoWith(k.Terms()) }

// infoFor describes the contest with one person's dates.
func (k *contest) infoFor(user course.MemberID) Info { return k.infoWith(k.s.Terms(k.Activity, user)) }

func (k *contest) infoWith(terms course.Terms) Info {
	i := Info{
		ID: k.ID, Title: k.Title, Rules: k.Rules, Terms: terms,
		Commitment: k.Commitment, Started: k.Started, Ended: k.Ended,
	}
	if k.running() && terms.Closed(k.s.Now) {
		i.LastClose = k.s.LastClose(k.Activity)
	}
	if k.frozen() {
		i.FrozenSince = k.Cutoff
	}
	return i
}
