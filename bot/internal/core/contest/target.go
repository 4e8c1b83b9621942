package contest

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/challenge"
)

// The names under which commands take a contest or a challenge.
const (
	challengeArg = "challenge"
	contestArg   = "contest"
	idArg        = "id" // in package activity's commands
)

// target returns the contest that a call's argument names, and the challenge
// or standings.All. Where a bare number could mean several contests, it
// refuses with a button for each.
func target(c *command.Call, arg string) (*contest, challenge.ID, error) {
	found, id, err := candidates(c)
	switch {
	case err != nil:
		return nil, 0, err
	case len(found) > 1:
		return nil, 0, view.RefuseWith(askWhich(c, arg, found, id))
	}
	return found[0], id, nil
}

func askWhich(c *command.Call, arg string, found []*contest, id challenge.ID) *view.Message {
	m := view.Say("Challenge %d is in more than one contest. Which do you mean?", id)
	for _, k := range slices.Backward(found) {
		m.Offer(k.Title, chat.Plain, c.Again(arg, k.ref(id)))
	}
	return m
}

// strays are the words that a beginner types where the challenge belongs.
var strays = []string{"if", "else", "else:", "challenge"}

// candidates returns the contests that a call may mean, at least one.
func candidates(c *command.Call) (found []*contest, id challenge.ID, err error) {
	named := c.Ref()
	if named.ID == "" && named.Part == "" {
		return []*contest{likeliest(c.Scope)}, standings.All, nil
	}
	a, err := c.ActivityArg()
	if err != nil && c.Has(programArg) && slices.Contains(strays, strings.ToLower(string(named.ID))) {
		return nil, 0, view.Refuse("Put the challenge's number first and then the program, as in `/challenge %s 1 if carrying: drop`.", c.Line).Then("What is open", "list")
	} else if err != nil {
		return nil, 0, err
	}
	k := load(c.Scope, a)
	if found = []*contest{k}; named.Part == "" {
		return found, standings.All, nil
	}
	if named.Bare {
		found = visible(c.Scope)
	}
	id, _ = challenge.ParseID(named.Part) // no contest has what is no challenge
	if found = slices.DeleteFunc(found, func(k *contest) bool { return !slices.Contains(k.Challenges, id) }); len(found) == 0 {
		return nil, 0, view.Refuse("*%s* has no challenge `%s`. It has %s.", k.Title, phrase.Shorten(named.Part, 40), formatChallenges(k.Challenges)).
			At(challengeArg).Then("Show "+string(k.ID), "show "+string(k.ID))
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

// completeChallenges lists the newest contests first, and practice last.
func completeChallenges(c *command.Call) []string {
	var refs []string
	for _, k := range slices.Backward(visible(c.Scope)) {
		refs = append(refs, string(k.ID))
		for _, id := range k.Challenges {
			refs = append(refs, k.ref(id))
		}
	}
	return refs
}

// few keeps a long list of challenges from becoming a wall of buttons. Its two
// ends have both families, if there are two.
func few(ids []challenge.ID) []challenge.ID {
	const end = 4
	if len(ids) > 2*end {
		return slices.Concat(ids[:end], ids[len(ids)-end:])
	}
	return ids
}

func challengeLabel(id challenge.ID) string { return "Challenge " + strconv.Itoa(int(id)) }

// offerChallenges adds buttons that run a command on the challenges.
func (k *contest) offerChallenges(m *view.Message, name string, ids []challenge.ID) *view.Message {
	for _, id := range few(ids) {
		m.Button(challengeLabel(id), name+" "+k.ref(id))
	}
	return m
}
