package slack

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	slackapi "github.com/slack-go/slack"

	"github.com/agon-chat/agon/bot/chat"
)

const (
	// reloadEvery is how often the list of people is read again, to pick up changes made while
	// disconnected.
	reloadEvery = 10 * time.Minute
	// adminTrust is how long someone counts as an admin before Slack is asked again.
	adminTrust = 15 * time.Minute
	peoplePage = 500
	// listTime is how long People waits for the first listing to end.
	listTime = 5 * time.Second
)

// A directory remembers the workspace's people, so that an event seldom waits
// for Slack to say who sent it.
type directory struct {
	api   *slackapi.Client
	mu    sync.RWMutex
	known map[chat.UserID]person
	// listed is closed once the whole list has been read.
	listed      chan struct{}
	closeListed sync.Once
}

type person struct {
	chat.User
	member bool // belongs to this workspace, and is not just seen through Slack Connect
	human  bool // is neither a bot nor deactivated
	asOf   time.Time
}

// current reports whether p can be used without asking Slack again.
func (p person) current() bool { return p.ID != "" && (!p.Admin || time.Since(p.asOf) < adminTrust) }

// knows reports whether find can describe all these people without asking Slack.
func (d *directory) knows(sender chat.UserID, others ...chat.User) bool {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.known[sender].current() && !slices.ContainsFunc(others, func(u chat.User) bool { return !d.known[u.ID].current() })
}

// note remembers u as Slack described them at asOf, unless a newer description is known.
func (d *directory) note(u slackapi.User, team string, asOf time.Time) person {
	member := !u.IsStranger && (u.TeamID == team || slices.Contains(u.Enterprise.Teams, team))
	p := person{member: member, human: !u.Deleted && !u.IsBot && u.ID != "USLACKBOT", asOf: asOf, User: chat.User{
		ID:    chat.UserID(u.ID),
		Name:  cmp.Or(u.Profile.RealName, u.RealName, u.Profile.DisplayName, u.Name),
		Email: u.Profile.Email,
		Admin: member && !u.Deleted && (u.IsAdmin || u.IsOwner),
	}}
	d.mu.Lock()
	defer d.mu.Unlock()
	if newer := d.known[p.ID]; newer.asOf.After(asOf) {
		return newer
	}
	d.known[p.ID] = p
	return p
}

// find completes the user that an event names, and reports whether they are a member of team. from is
// their workspace, according to the event. If Slack does not answer before ctx ends, they are not
// treated as an admin.
func (d *directory) find(ctx context.Context, said chat.User, from, team string) (_ chat.User, member bool) {
	d.mu.RLock()
	p, known := d.known[said.ID]
	d.mu.RUnlock()
	if p.current() {
		return p.User, p.member
	}
	asked := time.Now()
	u, err := d.api.GetUserInfoContext(ctx, string(said.ID))
	switch {
	case err == nil:
		p = d.note(*u, team, asked)
	case known:
		p.Admin = false
	default:
		p = person{User: said, member: from == team}
	}
	return p.User, p.member
}

// load reads the whole list, calling paged after each page.
func (d *directory) load(ctx context.Context, team string, paged func()) error {
	page := d.api.GetUsersPaginated(slackapi.GetUsersOptionLimit(peoplePage))
	for {
		asked := time.Now()
		err := retryWhileBusy(ctx, func() (err error) {
			page, err = page.Next(ctx)
			return err
		})
		if page.Done(err) {
			d.closeListed.Do(func() { close(d.listed) })
			return nil
		}
		if err != nil {
			return err
		}
		for _, u := range page.Users {
			d.note(u, team, asked)
		}
		paged()
	}
}

// members returns the active human members known so far, by id.
func (d *directory) members() []chat.User {
	d.mu.RLock()
	defer d.mu.RUnlock()
	var people []chat.User
	for _, p := range d.known {
		if p.member && p.human {
			people = append(people, p.User)
		}
	}
	slices.SortFunc(people, func(a, b chat.User) int { return cmp.Compare(a.ID, b.ID) })
	return people
}

// People implements [chat.Directory]. While Run runs, it answers from the list
// that Run keeps up to date. Until that list is whole, it returns the people
// known so far together with an error.
func (a *Adapter) People(ctx context.Context, space chat.SpaceID) ([]chat.User, error) {
	self, err := a.identify(ctx)
	if err != nil {
		return nil, a.explain(err)
	}
	if string(space) != self.team {
		return nil, &chat.Error{Cause: chat.Forbidden, Text: "I am no longer installed in that workspace."}
	}
	if a.running.Load() == nil {
		err := a.people.load(ctx, self.team, func() {})
		return a.people.members(), a.explain(err)
	}
	waiting, stop := context.WithTimeout(ctx, listTime)
	defer stop()
	select {
	case <-a.people.listed:
		return a.people.members(), nil
	case <-waiting.Done():
		return a.people.members(), &chat.Error{Cause: chat.Busy, Wait: time.Minute, Text: "I am still reading the list of this workspace's members."}
	}
}

// dms remembers each person's DM with the bot, whose id never changes.
type dms struct{ byUser sync.Map }

func (d *dms) note(user chat.UserID, channel chat.ChannelID) { d.byUser.Store(user, channel) }

func (d *dms) known(user chat.UserID) chat.ChannelID {
	stored, _ := d.byUser.Load(user)
	channel, _ := stored.(chat.ChannelID)
	return channel
}

func isDM(channel chat.ChannelID) bool { return strings.HasPrefix(string(channel), "D") }

func (a *Adapter) dm(ctx context.Context, user chat.UserID) (chat.ChannelID, error) {
	if channel := a.dms.known(user); channel != "" {
		return channel, nil
	}
	opened, _, _, err := a.api.OpenConversationContext(ctx, &slackapi.OpenConversationParameters{Users: []string{string(user)}})
	if err != nil {
		return "", err
	}
	if opened == nil {
		return "", errNoAnswer
	}
	a.dms.note(user, chat.ChannelID(opened.ID))
	return chat.ChannelID(opened.ID), nil
}
