package contest

import (
	"cmp"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/internal/app/coach"
)

// Resolve returns the contests that a typed reference may mean, oldest first,
// and the challenge that it names, or [All]. Only a bare number, such as "3",
// can mean several. An empty reference means the likeliest contest.
func Resolve(by course.Participant, ref course.Ref) (found []Info, id challenge.ID, err error) {
	if ref.ID == "" && ref.Part == "" {
		return []Info{likeliest(by.Scope).info()}, All, nil
	}
	a, _ := by.Activity(ref.ID)
	if !by.IsTeacher() || a.Kind != course.Contest { // staff also reach withdrawn contests
		if a, err = by.FindActivity(ref.ID, course.Contest); err != nil {
			return nil, 0, err
		}
	}
	named := load(by.Scope, a)
	if ref.Part == "" {
		return []Info{named.info()}, All, nil
	}
	candidates := []*contest{named}
	if ref.Bare {
		candidates = visible(by.Scope)
	}
	id, _ = challenge.ParseID(ref.Part) // an id that cannot be read is in no contest
	for _, k := range candidates {
		if slices.Contains(k.Challenges, id) {
			found = append(found, k.info())
		}
	}
	if len(found) == 0 {
		return nil, 0, named.noChallenge(ref.Part)
	}
	return found, id, nil
}

// visible returns the contests that are not withdrawn, practice first.
func visible(s *course.Scope) []*contest {
	return slices.DeleteFunc(loadAll(s), func(k *contest) bool { return k.Withdrawn })
}

// likeliest returns the newest contest that is under way, else the newest that
// has started, which may be practice.
func likeliest(s *course.Scope) *contest {
	var newest *contest
	for _, k := range slices.Backward(visible(s)) {
		switch {
		case k.running() && !k.isPractice():
			return k
		case k.Started && newest == nil:
			newest = k
		}
	}
	return newest
}

// Targets lists the course's contests and their challenges, to complete what
// someone is typing. The newest contest is first, and practice is last.
func Targets(s *course.Scope) (all []Target) {
	for _, k := range slices.Backward(visible(s)) {
		all = append(all, k.target(All))
		for _, id := range k.Challenges {
			all = append(all, k.target(id))
		}
	}
	return all
}

// Describe returns a contest's rules and state, even if it is withdrawn.
func Describe(by course.Teacher, id course.ActivityID) (Info, error) {
	k, err := findForStaff(by.Staff(), Target{Contest: id})
	if err != nil {
		return Info{}, err
	}
	return k.info(), nil
}

// A Card is a contest as it is for one person.
type Card struct {
	Info
	Team     *Team     // nil if they are in none
	Standing *Standing // nil if they have no part in it
	Reveal   *Reveal   // nil until a secret contest has ended
}

// Show returns a contest's card.
func Show(by course.Participant, id course.ActivityID) (Card, error) {
	k, err := find(by, Target{Contest: id})
	if err != nil {
		return Card{}, err
	}
	card := Card{Info: k.infoFor(by.ID)}
	if _, entered := k.entrant(k.holder(by.ID)); entered {
		card.Standing = new(k.standing(by.ID))
	}
	if t, ok := k.teamOf(by.ID); ok {
		card.Team = new(k.describeTeam(t))
	}
	card.Reveal, err = k.reveal()
	return card, err
}

// A ChallengeCard is one challenge of a contest as it is for one person.
type ChallengeCard struct {
	Info
	Challenge  challenge.ID
	Open       bool // the contest takes their entries now
	Left       int  // how many entries they have left, if there is a quota
	TokensLeft int  // of their allowance
}

// ShowChallenge returns a challenge's card. For a whole contest, it refuses unless that has just one challenge.
func ShowChallenge(by course.Participant, t Target) (ChallengeCard, error) {
	k, err := find(by, t)
	if err != nil {
		return ChallengeCard{}, err
	}
	id := cmp.Or(t.Challenge, k.MainBoard())
	if id == All {
		return ChallengeCard{}, refusal.Invalid("*%s* has several challenges. Name one.", k.Title).
			At("challenge").Because(ErrWhichChallenge)
	}
	card := ChallengeCard{Info: k.infoFor(by.ID), Challenge: id, Open: k.checkOpen(by) == nil}
	if k.Quota > 0 {
		card.Left = k.entriesLeft(by.ID, id)
	}
	if k.Allowance > 0 {
		card.TokensLeft = k.tokensLeft(by.ID)
	}
	return card, nil
}

// ErrWhichChallenge is the cause of a refusal of a whole contest where one challenge is needed.
const ErrWhichChallenge refusal.Cause = "no challenge is named"

// A Trial runs programs on a challenge's training worlds. It needs no transaction.
type Trial struct{ ChallengeCard }

// Try returns the Trial of a challenge. Trying is free, and stores nothing.
func Try(by course.Participant, t Target) (Trial, error) {
	card, err := ShowChallenge(by, t)
	return Trial{card}, err
}

// Tried is how a program did on the training worlds.
type Tried struct {
	coach.Report
	Program challenge.Programs
	Agent   *challenge.Agent // what the program's file says of its agent, if anything
}

// Run reads a program, as text or JSON, and scores it. A mistake in it is refused as [Submit] refuses it.
// The report's example is the training world with that number or, for 0, the first that failed.
func (t Trial) Run(data []byte, world int) (Tried, error) {
	if world < 0 || world > coach.Cases {
		return Tried{}, refusal.Invalid("The training worlds are numbered from 1 to %d.", coach.Cases).At("case")
	}
	file, _, err := readProgram(data, []challenge.ID{t.Challenge})
	if err != nil {
		return Tried{}, err
	}
	report, err := coach.Try(t.Challenge, file.Programs()...)
	if err == nil && world > 0 {
		report.Example, err = coach.Watch(t.Challenge, world, file.Programs()...)
	}
	return Tried{report, file.Programs(), reported(challenge.Agent{}, file.Agent)}, err
}
