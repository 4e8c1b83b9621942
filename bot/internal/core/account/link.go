// Package account joins a person's logins into one account, and a course's
// channels into one course. Both go by one-time codes, never by name or address.
package account

import (
	"cmp"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/feature"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/store"
)

// Accounts has the use cases. It asks the features whether a member has work.
type Accounts struct {
	features []feature.Feature
	kinds    activity.Kinds
	guesses  *course.Limiter
}

// New makes the Accounts.
func New(kinds activity.Kinds, features []feature.Feature) Accounts {
	return Accounts{features, kinds, new(course.Limiter)}
}

// mostLogins bounds an account.
const mostLogins = 6

// A Party is one of the two logins that are being joined.
type Party struct {
	Login     course.Login `json:"login"`
	Space     chat.SpaceID `json:"space,omitempty"`
	Name      string       `json:"name"`
	Confirmed bool         `json:"confirmed,omitempty"`
}

func partyOf(by course.Visitor) Party {
	return Party{Login: by.MemberLogin(), Space: by.Space, Name: cmp.Or(by.User.Name, string(by.User.ID))}
}

// Address reaches the party in private.
func (p Party) Address() course.Address {
	return course.Address{Address: chat.Address{Space: p.Space, User: p.Login.User}, Platform: p.Login.Platform}
}

// A request to join two logins waits for both to confirm it.
type request struct {
	Parties [2]Party  `json:"parties"`
	Expires time.Time `json:"expires"`
}

var requests = store.NewTable[request]("account.request")

// LinkCode returns a code with which another login can ask to be joined to the caller's.
func LinkCode(by course.Visitor) (string, error) {
	if err := by.WholeAccount(); err != nil {
		return "", err
	}
	return issue(by.Scope, code{Party: new(partyOf(by))}), nil
}

// A Proposal shows one login who the other is, so that they can confirm.
type Proposal struct {
	Request int64
	Other   Party
}

// A ProposalNotice asks the login that got the code to confirm.
type ProposalNotice struct {
	To Party
	Proposal
}

// mayJoin refuses a sign-in for one course, which must not get anyone into another login's account.
// It makes an exception for a launch from an LMS whose member has no other login.
func mayJoin(by course.Visitor) error {
	if by.Login().Platform != course.LMS {
		return by.WholeAccount()
	}
	own := by.MemberLogin()
	if len(course.Account(by.Tx, own)) > 1 || own != by.Login() && by.SiteMemberOf(by.Person(by.ID).Student) != by.ID {
		return refusal.Conflict("You are already one person with your other login in this course.")
	}
	return nil
}

// Propose takes a code from another login. Nothing is joined until both have confirmed.
func (a Accounts) Propose(by course.Visitor, typed string) (Proposal, error) {
	if err := mayJoin(by); err != nil {
		return Proposal{}, err
	}
	c, err := a.redeem(by, typed, false)
	switch {
	case err != nil:
		return Proposal{}, err
	case c.Party.Login == by.Login():
		return Proposal{}, refusal.Invalid("That code is this login's own. Use it from your other login.").At("code")
	case slices.Contains(course.Account(by.Tx, by.Login()), c.Party.Login):
		return Proposal{}, refusal.Conflict("These two logins are joined already.")
	}
	for key, old := range requests.Scan(by.Tx, store.K()) {
		if by.Now.After(old.Expires) {
			requests.Delete(by.Tx, key)
		}
	}
	id := by.Tx.Next("account.request")
	requests.Put(by.Tx, store.K().Int(id), request{[2]Party{*c.Party, partyOf(by)}, by.Now.Add(CodeLife)})
	by.Notify(ProposalNotice{*c.Party, Proposal{id, partyOf(by)}})
	return Proposal{id, *c.Party}, nil
}

// An Outcome is how a request stands after an answer.
type Outcome struct {
	Other Party
	// Joined and Declined are both false while the other login has yet to confirm.
	Joined, Declined bool
	// Undecided has the titles of the courses in which a teacher must say whose work counts.
	Undecided []string
}

// An OutcomeNotice tells the other login that a request has ended.
type OutcomeNotice struct {
	To Party
	Outcome
}

// Answer confirms or declines a request. The second confirmation joins the two logins' accounts.
func (a Accounts) Answer(by course.Visitor, id int64, confirm bool) (o Outcome, err error) {
	key := store.K().Int(id)
	r, ok := requests.Get(by.Tx, key)
	me := slices.IndexFunc(r.Parties[:], func(p Party) bool { return p.Login == by.MemberLogin() })
	if !ok || me < 0 || by.Now.After(r.Expires) {
		return o, refusal.NotFound("That request has expired, or has been answered. To join two logins, start again with a new code.")
	}
	r.Parties[me].Confirmed = true
	o = Outcome{Other: r.Parties[1-me], Declined: !confirm}
	if confirm && !o.Other.Confirmed {
		requests.Put(by.Tx, key, r)
		return o, nil
	}
	requests.Delete(by.Tx, key)
	if confirm {
		o.Joined = true
		o.Undecided, err = a.join(by.Scope, r.Parties[0].Login, r.Parties[1].Login)
	}
	by.Notify(OutcomeNotice{o.Other, Outcome{r.Parties[me], o.Joined, o.Declined, o.Undecided}})
	return o, err
}

// Logins returns the logins of the caller's account. A caller who is held to one course gets only their own.
func Logins(by course.Visitor) []course.Login {
	if by.Confined() {
		return []course.Login{by.Login()}
	}
	return course.Account(by.Tx, by.Login())
}

// Unlink takes the caller's login out of its account. It is refused while they
// have work in anything that is open, since it would give them a second quota.
func (a Accounts) Unlink(by course.Visitor) error {
	logins := Logins(by)
	if len(logins) == 1 {
		return refusal.Conflict("This login is joined to no other.")
	}
	courses := coursesOf(by.Scope, logins)
	for _, s := range courses {
		for _, id := range s.MembersOf(logins) {
			if _, open := a.work(s, id); open && !s.Course.Archived {
				return refusal.Conflict("You have work in *%s* that is still open, so your logins stay joined until it closes.", s.Course.Title)
			}
		}
	}
	for _, s := range courses {
		s.Separate(by.Login())
	}
	course.SaveAccount(by.Tx, by.Login())
	course.SaveAccount(by.Tx, slices.DeleteFunc(logins, func(l course.Login) bool { return l == by.Login() })...)
	return nil
}

// Forget deletes the account of a person whom no course has any longer, with their codes and requests.
func Forget(tx *store.Tx, logins []course.Login) {
	for _, l := range logins {
		course.SaveAccount(tx, l)
	}
	course.SaveLanguage(tx, "", logins...)
	theirs := func(p Party) bool { return slices.Contains(logins, p.Login) }
	for key, c := range codes.Scan(tx, store.K()) {
		if c.Party != nil && theirs(*c.Party) {
			codes.Delete(tx, key)
		}
	}
	for key, r := range requests.Scan(tx, store.K()) {
		if slices.ContainsFunc(r.Parties[:], theirs) {
			requests.Delete(tx, key)
		}
	}
}
