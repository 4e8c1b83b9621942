package contest

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/agon-chat/agon/bot/internal/activity"
	"github.com/agon-chat/agon/bot/internal/command"
	"github.com/agon-chat/agon/bot/internal/contest/standings"
	"github.com/agon-chat/agon/bot/internal/course"
	"github.com/agon-chat/agon/bot/internal/view"
	"github.com/agon-chat/agon/bot/internal/when"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/internal/coach"
)

const (
	game = "Write the rules by which a courier carries sparks to a beacon before it goes dark."
	luck = "Each entry meets its own worlds, so luck moves the ranking."
)

func (kd kind) Show(ctx context.Context, c *command.Call, _ course.Activity) error {
	return c.View(ctx, func() error {
		k, id, err := target(c, idArg)
		if err != nil {
			return err
		}
		if id != standings.All {
			return k.showChallenge(c, id)
		}
		m := k.card(c.Terms(k.Activity, c.User.ID))
		if _, entered := k.entrant(c.User.ID); entered {
			m.Line("You: %s.", kd.Standing(c.Scope, k.Activity, c.User.ID).Text).Button("Your entries", "entries "+string(k.ID))
		}
		if k.Ended && k.secret() {
			if err := k.addReveal(m); err != nil {
				return err
			}
		}
		return c.Reply(m)
	})
}

// card describes a contest, the same for all who have those terms.
func (k *contest) card(terms course.Terms) *view.Message {
	m := view.Title("%s", k.Title).Line(game)
	if k.isPractice() {
		m.Item("`crossing`, 1-32: open ground. Start here.").Item("`warren`, 1001-1004: tunnels, against the clock.")
		m.Line("Always open, with no limit on entries. They are scored on %s.", k.worldsText())
	} else {
		m.Item("%s", k.challengesText()).Item("Scored on %s", k.worldsText())
		m.Item("%s to each; your best counts, and trying is free", view.Count(k.Quota, "entry", "entries"))
		k.addRules(m)
		m.Append(activity.Dates(k.s, terms))
	}
	if k.Commitment != "" && !k.Ended {
		m.Note("The worlds are fixed by this commitment, and revealed at the end: `%s`", k.Commitment)
	}
	return k.offerChallenges(m, "show", k.Challenges).Button("Board", "board "+string(k.ID))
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

func (r rules) challengesText() string {
	if len(r.Challenges) == 1 {
		return challengeLabel(r.Challenges[0])
	}
	return "Challenges " + formatChallenges(r.Challenges)
}

func (r rules) worldsText() string {
	switch r.Worlds {
	case personal:
		return fmt.Sprintf("%d secret worlds drawn for each entry", r.Cases)
	case public:
		return fmt.Sprintf("%d published worlds", r.Cases)
	default:
		return view.Count(r.Cases, "secret world", "secret worlds") + ", the same for everyone"
	}
}

// showChallenge gives a newcomer all they need. It is made of training worlds alone.
func (k *contest) showChallenge(c *command.Call, id challenge.ID) error {
	primer, err := coach.Introduce(id)
	if err != nil {
		return err
	}
	training, err := trainingFile(id)
	if err != nil {
		return err
	}
	m := view.Title("%s · challenge %d", k.Title, id).Line(game + " On each tick, the first rule that matches is followed.")
	m.Line("This starter is *par*. It passes %d of %d training worlds, with %s work.", primer.Par.CasesPassed, primer.Par.CasesTotal, view.Number(primer.Par.TotalWork))
	m.Listing(primer.Starter).Line("%s", primer.Hint)
	note := fmt.Sprintf("Entries are scored on %s.", k.worldsText())
	if k.Worlds == personal {
		note += " " + luck
	}
	open := k.admits(c.Request) == nil
	if open && k.Quota > 0 {
		note += " You have " + view.Count(k.left(c.User.ID, id), "entry", "entries") + " left."
	}
	m.Note("%s The files have the full rules and training cases, for you or your coding agent.", note)
	m.Picture(primer.Worlds.Name, primer.Worlds.Data, primer.Worlds.Alt).File("rules.md", primer.Rules).File(id.String()+"-training.json", training)
	m.Primary("Try a program", "try "+k.ref(id)).Offer("Try the starter", "", withProgram("try "+k.ref(id), challenge.Par()))
	if open {
		m.Button("Submit", "submit "+k.ref(id))
	}
	return c.Reply(m.Button("Board", "board "+k.ref(id)))
}

// trainingFile returns a list of the bundle's training cases.
func trainingFile(id challenge.ID) ([]byte, error) {
	bundle, err := challenge.NewBundle(id)
	if err != nil {
		return nil, err
	}
	return json.Marshal(bundle.Train)
}
