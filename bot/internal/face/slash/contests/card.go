package contests

import (
	"context"
	"encoding/json"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/activities"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/bot/internal/machinery/when"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/coach"
)

var (
	game = phrase.New("Write the rules by which a courier carries sparks to a beacon before it goes dark.")
	luck = phrase.New("No two entries meet the same worlds, so luck moves the ranking.")
)

// Show implements activities.Kind.
func (Kind) Show(ctx context.Context, c *command.Call, _ course.Activity) error {
	var (
		t contest.Target
		m *view.Message
	)
	err := c.View(ctx, func() (err error) {
		if _, t, err = target(c, idArg); err != nil {
			return err
		}
		if t.Challenge == contest.All {
			m, err = ownCard(c, t.Contest)
		} else {
			m, err = challengeCard(c, t)
		}
		return err
	})
	if err == nil && t.Challenge != contest.All {
		err = addPrimer(m, t.Challenge)
	}
	if err != nil {
		return err
	}
	return c.Reply(m)
}

// Standing implements activities.Kind.
func (Kind) Standing(id course.ActivityID, standing activity.Standing) (phrase.Phrase, *view.Message) {
	st := standing.Detail.(contest.Standing)
	next := new(view.Message)
	switch {
	case st.Disqualified:
	case st.Entries == 0:
		next.Primary("How to enter", "show "+string(id))
	default:
		next.Primary("Show", "show "+string(id))
	}
	return standingText(st), next
}

func standingText(st contest.Standing) phrase.Phrase {
	switch {
	case st.Disqualified:
		return phrase.New("disqualified")
	case st.Entries == 0:
		return phrase.New("not entered")
	case st.HasPassMark:
		return phrase.New("%s, reached the pass mark on %d of %d", countEntries(st.Entries), st.Earned, st.Challenges)
	}
	return phrase.New("%s, beat par on %d of %d", countEntries(st.Entries), st.Earned, st.Challenges)
}

func countEntries(n int) phrase.Phrase { return phrase.Count(n, "entry", "entries") }

// ownCard is a contest's card as it is for the caller.
func ownCard(c *command.Call, id course.ActivityID) (*view.Message, error) {
	own, err := contest.Show(c.Participant(), id)
	if err != nil {
		return nil, err
	}
	m := card(c.Scope, own.Info)
	if own.Team != nil {
		m.Line("Your team: *%s*.", own.Team.Name).Button("Your team", "team show "+string(id))
	}
	if own.Standing != nil {
		m.Line("You: %s.", standingText(*own.Standing)).Button("Your entries", "entries "+string(id))
	}
	addReveal(m, own.Reveal)
	return m, nil
}

func postCard(s *course.Scope, n contest.OpenedNotice) { send.Post(s, card(s, n.Info)) }

// card describes a contest.
func card(s *course.Scope, k contest.Info) *view.Message {
	m := view.Title("%s", k.Title).Line("%s", game).Markdown(k.Description)
	if k.IsPractice() {
		m.Item("`crossing`, 1-32: open ground. Start here.").Item("`warren`, 1001-1004: tunnels, against the clock.")
		m.Item("`pilot`, 2001-2004: two programs, which must signal to each other.")
		m.Line("Always open, with no limit on entries. They are scored on %s.", worldsText(k.Rules))
	} else {
		addRules(m, k)
		m.Append(dates(s, k))
	}
	if k.Public && s.SiteURL() != "" {
		m.Line("Anyone can follow it at %s", s.SiteURL()+contest.PublicPath(s.Course.ID, k.ID))
	}
	if k.Commitment != "" && !k.Ended {
		m.Note("The worlds are fixed by this commitment, and revealed at the end: `%s`", k.Commitment)
	}
	if k.Series != "" {
		m.Button("Series", "board "+k.Series)
	}
	return offerChallenges(m, "show", k, k.Challenges).Button("Board", "board "+string(k.ID)).Button("Learn to play", "learn")
}

// dates tells the reader what comes next.
func dates(s *course.Scope, k contest.Info) *view.Message {
	switch {
	case k.LastClose.IsZero():
		return activities.Dates(s, k.Terms)
	case k.LastClose.After(s.Now):
		return view.Say("Closed %s. The standings are not final until the last extension ends, %s.",
			s.Date(k.Terms.Closes), s.Date(k.LastClose))
	}
	return view.Say("Closed %s. The standings are not final yet: the last entries are being counted.", s.Date(k.Terms.Closes))
}

func addRules(m *view.Message, r contest.Info) {
	m.Item("%s", challengesText(r.Challenges)).Item("Scored on %s", worldsText(r.Rules))
	m.Item("%s per challenge: your best counts, and trying is free", countEntries(r.Quota))
	if r.PassMark > 0 {
		m.Item("Pass mark: %d%% of a challenge's cases", r.PassMark)
	}
	if r.Freeze > 0 {
		m.Item("The board freezes %s before the close", when.FormatDuration(r.Freeze))
	}
	if r.HasTeams() {
		m.Item("Teams of up to %d share their entries. Form yours before you enter: `/challenge team create %s NAME`", r.Teams, r.ID)
	}
	if r.EntryBy == contest.ByPrompt {
		m.Item("Entry is by prompt only: say in at most %s characters what the courier should do, and a model writes the program",
			phrase.Number(r.LongestPrompt()))
	}
	if r.Allowance > 0 {
		m.Item("Each entrant has %s model tokens for `/challenge ask`", phrase.Number(r.Allowance))
	}
	if r.Programs == contest.PublicPrograms && r.Allowance > 0 {
		m.Item("Best programs are published at the end, with their prompts")
	} else if r.Programs == contest.PublicPrograms {
		m.Item("Best programs are published at the end")
	}
	if r.Series != "" {
		m.Item("A round of the series `%s`", r.Series)
	}
	if r.Public {
		m.Item("The board is public, with no sign-in. It shows your alias or your team's name, and otherwise only a number")
	}
	if r.Worlds == contest.PersonalWorlds {
		m.Line("%s", luck)
	}
}

func challengesText(ids []challenge.ID) phrase.Phrase {
	if len(ids) == 1 {
		return phrase.New("Challenge %d", ids[0])
	}
	return phrase.New("Challenges %s", contest.FormatChallenges(ids))
}

func worldsText(r contest.Rules) phrase.Phrase {
	switch r.Worlds {
	case contest.PersonalWorlds:
		return phrase.New("%d secret worlds drawn for each entry", r.Cases)
	case contest.PublicWorlds:
		return phrase.New("%d published worlds", r.Cases)
	}
	return phrase.New("%s, the same for everyone", phrase.Count(r.Cases, "secret world", "secret worlds"))
}

// challengeCard is the part of a challenge's card that depends on its contest.
func challengeCard(c *command.Call, t contest.Target) (*view.Message, error) {
	k, err := contest.ShowChallenge(c.Participant(), t)
	if err != nil {
		return nil, err
	}
	m := view.Title("%s · challenge %d", k.Title, k.Challenge)
	m.Line("%s On each tick, the first rule that matches is followed.", game)
	if len(k.Challenge.Guide().Cells) > 1 {
		m.Also("Here you also write the rules of a keeper, who has the chart and signals to the courier.")
	}
	try := line("try", t)
	edit, _ := editor(try, notation.FormatPrograms(k.Challenge.Par()))
	editTone := chat.Primary
	if k.Open && k.Allowance > 0 {
		m.Primary("Ask the model", line("ask", t))
		editTone = chat.Plain
	}
	m.Offer("Edit the starter", editTone, edit)
	m.Offer("Try the starter", chat.Plain, withProgram(try, k.Challenge.Par())).Button("Try a program", try)
	m.Line("Entries are scored on %s.", worldsText(k.Rules))
	if k.Worlds == contest.PersonalWorlds {
		m.Also("%s", luck)
	}
	if k.Open && k.EntryBy != contest.ByPrompt {
		m.Button("Submit", line("submit", t))
	}
	if k.Open && k.Quota > 0 {
		m.Also("You have %s left.", countEntries(k.Left))
	}
	if k.Open && k.Allowance > 0 {
		m.Also("You have %s model tokens left for prompts.", phrase.Number(k.TokensLeft))
	}
	if k.EntryBy == contest.ByPrompt {
		m.Also("Only a program that the model wrote from your prompt can be entered.")
	}
	m.Line("Each world is a *case*. Pass more to rank higher, then use less *work*: every rule, test and step costs some.")
	return m.Button("Board", line("board", t)), nil
}

// addPrimer gives a newcomer all they need, made of training worlds alone.
func addPrimer(m *view.Message, id challenge.ID) error {
	primer, err := coach.Introduce(id)
	if err != nil {
		return err
	}
	worlds, err := coach.TrainingWorlds(id)
	if err != nil {
		return err
	}
	training, err := json.Marshal(worlds)
	m.Line("This starter is *par*. It passes %d of %d training worlds, with %s work.",
		primer.Par.CasesPassed, primer.Par.CasesTotal, phrase.Number(primer.Par.TotalWork))
	m.Listing(primer.Starter).Line("%s", primer.Hint)
	m.Note("The files have the full rules and all %d training worlds, for you or your coding agent.", coach.Cases)
	m.Picture(primer.Worlds.Name, primer.Worlds.Data, primer.Worlds.Alt)
	m.File("rules.md", primer.Rules).File(id.String()+"-training.json", training)
	return err
}

// addReveal adds the salt of a secret contest that has ended. It adds nothing for nil.
func addReveal(m *view.Message, r *contest.Reveal) {
	if r == nil {
		return
	}
	m.Note("The worlds came from the salt `%s`. With the manifest, `agon season verify` checks it against the commitment, and checks any entry.", r.Salt)
	m.File(contest.ManifestFile, r.Manifest)
}
