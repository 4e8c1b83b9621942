package contest

import (
	"crypto/rand"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/boardname"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/store"
)

// A team enters a contest as one. Its ID takes the place of a person's in all of an entrant's records.
type team struct {
	ID      course.MemberID   `json:"id"`
	Name    string            `json:"name"`
	Code    string            `json:"code"`
	Members []course.MemberID `json:"members"`
}

// teamPrefix begins a team's id, and no person's.
const teamPrefix = "(team)"

var (
	teams = store.NewTable[team]("contest.team") // by contest and id
	// A seat names a person's team. A login that was merged into another keeps its seat, though
	// it is no longer among the Members, so that the team's entries still count against its account.
	seats = store.NewTable[course.MemberID]("contest.seat") // by contest and person
)

func (k *contest) team(id course.MemberID) (team, bool) {
	if !strings.HasPrefix(string(id), teamPrefix) {
		return team{}, false
	}
	return teams.Get(k.s.Tx, k.key(string(id)))
}

func (k *contest) teamOf(user course.MemberID) (team, bool) {
	if !k.HasTeams() {
		return team{}, false
	}
	id, _ := seats.Get(k.s.Tx, k.key(string(user)))
	t, _ := k.team(id)
	return t, slices.Contains(t.Members, user)
}

// holder returns the id under which a person's entries are stored: their team's, or else their own.
func (k *contest) holder(user course.MemberID) course.MemberID {
	if t, ok := k.teamOf(user); ok {
		return t.ID
	}
	return user
}

// holders returns every id whose entries and tokens count against a person: the holder of each login of their account.
func (k *contest) holders(user course.MemberID) (ids []course.MemberID) {
	for _, id := range k.idsOf(user) {
		ids = append(ids, k.holder(id))
		if seat, ok := seats.Get(k.s.Tx, k.key(string(id))); ok {
			ids = append(ids, seat)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// checkOneTeam refuses a person whose other login is in a team that they are not in. What they
// spent would not come out of that team's quota, so their account would have two.
func (k *contest) checkOneTeam(user course.MemberID) error {
	for _, id := range k.idsOf(user) {
		if t, ok := k.teamOf(id); ok && t.ID != k.holder(user) {
			return refusal.Conflict("Your other login is in the team *%s*, so this one must wait until the staff have chosen whose work counts.", t.Name)
		}
	}
	return nil
}

// people returns the people whom a holder stands for.
func (k *contest) people(holder course.MemberID) []course.MemberID {
	if t, ok := k.team(holder); ok {
		return t.Members
	}
	return []course.MemberID{holder}
}

// hasBegun reports whether a holder has entered, has used the model, or has read others' entries.
func (k *contest) hasBegun(holder course.MemberID) bool {
	who, _ := k.entrant(holder)
	_, waiting := reservations.First(k.s.Tx, k.key(string(holder)))
	return who.Entries > 0 || who.Unranked || waiting || k.spentBy(holder).total() > 0 || job.Pending(k.s.Tx, k.askLane(holder))
}

// isFixed reports whether only staff may now change who a holder stands for.
func (k *contest) isFixed(holder course.MemberID) bool {
	who, _ := k.entrant(holder)
	return who.Disqualified != "" || k.hasBegun(holder)
}

// A Team is what its members may know of a team.
type Team struct {
	Name, Code string
	Members    []string // as boards name them
	Most       int      // how many it may have
	Fixed      bool     // nobody can join or leave, unless staff move them
}

func (k *contest) describeTeam(t team) Team {
	described := Team{Name: t.Name, Code: t.Code, Most: k.Teams, Fixed: k.Ended || k.isFixed(t.ID)}
	for _, user := range t.Members {
		described.Members = append(described.Members, k.name(user))
	}
	return described
}

// The causes for which the use cases of teams refuse.
const (
	ErrNoTeam    refusal.Cause = "not in a team"
	ErrInTeam    refusal.Cause = "already in a team"
	ErrTeamFixed refusal.Cause = "the team can no longer change"
)

func findWithTeams(by course.Participant, id course.ActivityID) (*contest, error) {
	k, err := find(by, Target{Contest: id})
	if err == nil && !k.HasTeams() {
		err = refusal.Conflict("*%s* has no teams: everyone enters alone.", k.Title)
	}
	return k, err
}

// findToJoin loads a contest in which the caller is free to be in a new team.
func findToJoin(by course.Participant, id course.ActivityID) (*contest, error) {
	k, err := findWithTeams(by, id)
	if err != nil {
		return nil, err
	}
	if k.Ended {
		return nil, refusal.Conflict("*%s* is over.", k.Title).Because(ErrClosed)
	}
	for _, holder := range k.holders(by.ID) {
		if t, ok := k.team(holder); ok {
			return nil, refusal.Conflict("You are in the team *%s* already.", t.Name).Because(ErrInTeam)
		}
		if k.isFixed(holder) {
			return nil, refusal.Conflict("You have already taken part in *%s* alone, so only its staff can put you in a team.", k.Title).
				Because(ErrTeamFixed)
		}
	}
	return k, nil
}

// CreateTeam makes a team with the caller in it.
func CreateTeam(by course.Participant, id course.ActivityID, typedName string) (Team, error) {
	k, err := findToJoin(by, id)
	if err != nil {
		return Team{}, err
	}
	name, err := boardname.ForTeam(by.Scope, typedName, k.teamNames())
	if err != nil {
		return Team{}, refusal.OfField("name", err)
	}
	code := rand.Text()
	t := team{ID: course.MemberID(teamPrefix + randomID()), Name: name, Code: code[:5] + "-" + code[5:10]}
	return k.describeTeam(k.addMember(t, by.ID)), nil
}

func (k *contest) teamNames() (names []string) {
	for _, t := range teams.All(k.s.Tx, k.key()) {
		names = append(names, t.Name)
	}
	return names
}

func (k *contest) findTeam(match func(team) bool) (team, bool) {
	for _, t := range teams.Scan(k.s.Tx, k.key()) {
		if match(t) {
			return t, true
		}
	}
	return team{}, false
}

// A TeamNotice tells people that someone has joined or left their team, or that staff have moved them.
type TeamNotice struct {
	Info
	To     []course.MemberID
	Team   string
	Member string // as boards name them
	Joined bool
}

// JoinTeam puts the caller in the team that has a code.
func JoinTeam(by course.Participant, id course.ActivityID, code string) (Team, error) {
	k, err := findToJoin(by, id)
	if err != nil {
		return Team{}, err
	}
	plain := strings.NewReplacer("-", "", "`", "", " ", "").Replace
	t, ok := k.findTeam(func(t team) bool { return strings.EqualFold(plain(t.Code), plain(code)) })
	switch {
	case !ok:
		return Team{}, refusal.NotFound("No team in *%s* has that code. Ask one of its members for it.", k.Title).At("code")
	case k.isFixed(t.ID):
		return Team{}, k.teamFixed(t)
	case len(t.Members) >= k.Teams:
		return Team{}, k.teamFull(t)
	}
	by.Notify(TeamNotice{k.info(), t.Members, t.Name, k.name(by.ID), true})
	return k.describeTeam(k.addMember(t, by.ID)), nil
}

func (k *contest) teamFixed(t team) error {
	return refusal.Conflict("*%s* has already taken part in *%s*, so only the staff can change who is in it.", t.Name, k.Title).
		Because(ErrTeamFixed)
}

func (k *contest) teamFull(t team) error {
	return refusal.Limit("*%s* is full: a team has at most %d people.", t.Name, k.Teams)
}

func findOwnTeam(by course.Participant, id course.ActivityID) (*contest, team, error) {
	k, err := findWithTeams(by, id)
	if err != nil {
		return nil, team{}, err
	}
	t, ok := k.teamOf(by.ID)
	if !ok {
		return nil, team{}, refusal.NotFound("You are in no team in *%s*.", k.Title).Because(ErrNoTeam)
	}
	return k, t, nil
}

// ShowTeam returns the caller's team.
func ShowTeam(by course.Participant, id course.ActivityID) (Team, error) {
	k, t, err := findOwnTeam(by, id)
	if err != nil {
		return Team{}, err
	}
	return k.describeTeam(t), nil
}

// LeaveTeam takes the caller out of their team, and returns its name.
func LeaveTeam(by course.Participant, id course.ActivityID) (string, error) {
	k, t, err := findOwnTeam(by, id)
	if err != nil {
		return "", err
	}
	if k.isFixed(t.ID) {
		return "", k.teamFixed(t)
	}
	t = k.removeMember(t, by.ID)
	by.Notify(TeamNotice{k.info(), t.Members, t.Name, k.name(by.ID), false})
	return t.Name, nil
}

// MoveToTeam puts a person in the team with a name or, for "none", in no team, whether or not anyone has entered.
// Entries stay with whoever made them: those that the person sent alone are off the boards while they are in a team.
// It returns the team's name.
func MoveToTeam(by course.Teacher, id course.ActivityID, user course.MemberID, name string) (string, error) {
	k, err := findWithTeams(by.Participant(), id)
	if err != nil {
		return "", err
	}
	if _, known := by.Member(user); !known {
		return "", refusal.NotFound("There is no such person here.").At("user")
	}
	from, inTeam := k.teamOf(user)
	to, found := k.findTeam(func(t team) bool { return strings.EqualFold(t.Name, boardname.Normalize(name)) })
	switch {
	case !found && !setting.Unset(name):
		return "", refusal.NotFound("*%s* has no team called %q. %s", k.Title, phrase.Shorten(name, 40),
			phrase.Hint(name, append(k.teamNames(), "none"))).At("team")
	case !found && !inTeam, found && inTeam && from.ID == to.ID:
		return to.Name, nil
	case found && len(to.Members) >= k.Teams:
		return "", k.teamFull(to)
	}
	by.Concerns(user)
	if inTeam {
		by.Notify(TeamNotice{k.info(), from.Members, from.Name, k.name(user), false})
		k.removeMember(from, user)
	}
	if found {
		to = k.addMember(to, user)
		by.Notify(TeamNotice{k.info(), to.Members, to.Name, k.name(user), true})
	}
	return to.Name, nil
}

func (k *contest) saveTeam(t team) {
	teams.Put(k.s.Tx, k.key(string(t.ID)), t)
	k.s.NoteGrades(k.ID)
}

func (k *contest) addMember(t team, user course.MemberID) team {
	t.Members = append(t.Members, user)
	k.saveTeam(t)
	seats.Put(k.s.Tx, k.key(string(user)), t.ID)
	if own, entered := k.entrant(user); entered {
		k.changeEntrant(user, func(who *entrant) { who.InTeam = true })
		if own.Unranked {
			k.unrank(user)
		}
	}
	return t
}

// removeMember takes a person out of a team, and deletes a team that is left with nobody and nothing.
func (k *contest) removeMember(t team, user course.MemberID) team {
	t.Members = slices.DeleteFunc(slices.Clone(t.Members), func(m course.MemberID) bool { return m == user })
	k.saveTeam(t)
	seats.Delete(k.s.Tx, k.key(string(user)))
	if len(t.Members) == 0 && !k.hasBegun(t.ID) {
		teams.Delete(k.s.Tx, k.key(string(t.ID)))
		entrants.Delete(k.s.Tx, k.key(string(t.ID)))
	}
	if _, entered := k.entrant(user); entered {
		k.changeEntrant(user, func(who *entrant) { who.InTeam = false })
	}
	return t
}

// handOverSeat follows the merging of one member into another, who takes their place in a team if they are free to.
func (k *contest) handOverSeat(merged, kept course.MemberID) {
	t, ok := k.teamOf(merged)
	if !ok {
		return
	}
	if k.holder(kept) == kept && !k.isFixed(kept) {
		k.removeMember(k.addMember(t, kept), merged)
		return
	}
	t = k.removeMember(t, merged)
	if !k.hasBegun(t.ID) {
		return
	}
	seats.Put(k.s.Tx, k.key(string(merged)), t.ID)
	if len(t.Members) == 0 {
		k.setDisqualified(t.ID, retiredReason)
	}
}

// largestTeam returns how many people the largest team has.
func (k *contest) largestTeam() (n int) {
	for _, t := range teams.All(k.s.Tx, k.key()) {
		n = max(n, len(t.Members), 1)
	}
	return n
}
