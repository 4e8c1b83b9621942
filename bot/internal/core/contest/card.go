package contest

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/activities"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/bot/internal/machinery/when"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/coach"
)

const (
	game = "Write the rules by which a courier carries sparks to a beacon before it goes dark."
	luck = "No two entries meet the same worlds, so luck moves the ranking."
)

func (chatKind) Show(ctx context.Context, c *command.Call, _ course.Activity) error {
	var (
		m  *view.Message
		id challenge.ID
	)
	err := c.View(ctx, func() error {
		k, board, err := target(c, idArg)
		if err != nil {
			return err
		}
		if id = board; id == standings.All {
			m, err = k.ownCard(c.User.ID)
		} else {
			m = k.challengeCard(c.Request, id)
		}
		return err
	})
	if err == nil && id != standings.All {
		err = addPrimer(m, id)
	}
	if err != nil {
		return err
	}
	return c.Reply(m)
}

// ownCard is the card as it is for one person.
func (k *contest) ownCard(user chat.UserID) (*view.Message, error) {
	m := k.card(k.s.Terms(k.Activity, user))
	if _, entered := k.entrant(user); entered {
		m.Line("You: %s.", k.standing(user).Detail.(standingText).Text).Button("Your entries", "entries "+string(k.ID))
	}
	if k.Ended && k.secret() {
		return m, k.addReveal(m)
	}
	return m, nil
}

// card describes a contest, the same for all who have those terms.
func (k *contest) card(terms course.Terms) *view.Message {
	m := view.Title("%s", k.Title).Line(game)
	if k.isPractice() {
		m.Item("`crossing`, 1-32: open ground. Start here.").Item("`warren`, 1001-1004: tunnels, against the clock.")
		m.Line("Always open, with no limit on entries. They are scored on %s.", k.worldsText())
	} else {
		m.Item("%s", challengesText(k.Challenges)).Item("Scored on %s", k.worldsText())
		m.Item("%s per challenge: your best counts, and trying is free", phrase.Count(k.Quota, "entry", "entries"))
		k.addRules(m)
		m.Append(k.dates(terms))
	}
	if k.Commitment != "" && !k.Ended {
		m.Note("The worlds are fixed by this commitment, and revealed at the end: `%s`", k.Commitment)
	}
	return k.offerChallenges(m, "show", k.Challenges).Button("Board", "board "+string(k.ID))
}

// dates tells someone with those terms what comes next.
func (k *contest) dates(terms course.Terms) *view.Message {
	switch {
	case !k.running() || !terms.Closed(k.s.Now):
		return activities.Dates(k.s, terms)
	case k.over():
		return view.Say("Closed %s. The standings are not final yet: the last entries are being counted.", k.s.Date(terms.Closes))
	}
	return view.Say("Closed %s. The standings are not final until the last extension ends, %s.", k.s.Date(terms.Closes), k.s.Date(k.s.LastClose(k.Activity)))
}

func (k *contest) addRules(m *view.Message) {
	if k.PassMark > 0 {
		m.Item("Pass mark: %d%% of a challenge's cases", k.PassMark)
	}
	if k.Freeze > 0 {
		m.Item("The board freezes %s before the close", when.FormatDuration(k.Freeze))
	}
	if k.Programs == publicPrograms {
		m.Item("Best programs are published at the end")
	}
	if k.Worlds == personal {
		m.Line(luck)
	}
}

func challengesText(ids []challenge.ID) string {
	if len(ids) == 1 {
		return challengeLabel(ids[0])
	}
	return "Challenges " + formatChallenges(ids)
}

func (r rules) worldsText() string {
	switch r.Worlds {
	case personal:
		return fmt.Sprintf("%d secret worlds drawn for each entry", r.Cases)
	case public:
		return fmt.Sprintf("%d published worlds", r.Cases)
	default:
		return phrase.Count(r.Cases, "secret world", "secret worlds").String() + ", the same for everyone"
	}
}

// challengeCard has what a challenge's card needs from its contest.
func (k *contest) challengeCard(r command.Request, id challenge.ID) *view.Message {
	m := view.Title("%s · challenge %d", k.Title, id).Line(game + " On each tick, the first rule that matches is followed.")
	try := "try " + k.ref(id)
	edit, _ := editor(try, notation.Format(challenge.Par()))
	m.Offer("Edit the starter", chat.Primary, edit).Offer("Try the starter", chat.Plain, withProgram(try, challenge.Par())).Button("Try a program", try)
	terms := fmt.Sprintf("Entries are scored on %s.", k.worldsText())
	if k.Worlds == personal {
		terms += " " + luck
	}
	if k.admits(r) == nil {
		if m.Button("Submit", "submit "+k.ref(id)); k.Quota > 0 {
			terms += " You have " + phrase.Count(k.left(r.User.ID, id), "entry", "entries").String() + " left."
		}
	}
	m.Line("%s", terms).Line("Each world is a *case*. Pass more to rank higher, then use less *work*: every rule, test and step costs some.")
	return m.Button("Board", "board "+k.ref(id))
}

// addPrimer gives a newcomer all they need, made of training worlds alone.
func addPrimer(m *view.Message, id challenge.ID) error {
	primer, err := coach.Introduce(id)
	if err != nil {
		return err
	}
	bundle, err := challenge.NewBundle(id)
	if err != nil {
		return err
	}
	training, err := json.Marshal(bundle.Train)
	par := primer.Par
	m.Line("This starter is *par*. It passes %d of %d training worlds, with %s work.", par.CasesPassed, par.CasesTotal, phrase.Number(par.TotalWork))
	m.Listing(primer.Starter).Line("%s", primer.Hint).Note("The files have the full rules and the training cases, for you or your coding agent.")
	m.Picture(primer.Worlds.Name, primer.Worlds.Data, primer.Worlds.Alt).File("rules.md", primer.Rules).File(id.String()+"-training.json", training)
	return err
}
